import shop.prices as money
from os.path import join
from shop import Rack  # @imported
from shop import total
from shop.cycle import missing

print(Rack())  # @made
#     ^ def shelf!
print(total(), money.total())
#     ^ def total!
#                    ^ def total!
print(join("a"), missing)
#     ^ def
#                ^ def
