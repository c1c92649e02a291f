from api import money_pb2

print(money_pb2.Price().total_cents)  # @in_python
#                       ^ def cents~
