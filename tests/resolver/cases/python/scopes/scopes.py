size = 1  # @global


def resize(size=size):
#          ^ @parameter
#               ^ def global!
    return size
    #      ^ def parameter!


class Box:
    size = size
#   ^ @field
    #      ^ def global!
    double = size * 2
    #        ^ def field!

    def area(self):
        return size
        #      ^ def global!


def count(rows):
#         ^ @rows
    total, (low, *others) = 0, rows
#   ^ @total
    #             ^ @others
    total = total + 1
    #       ^ def total!
    with open("a") as handle:
    #                 ^ @handle
        print(handle, others)
        #     ^ def handle!
        #             ^ def others!
    match rows:
        case [first, *_]:
        #     ^ @first
            print(first)
            #     ^ def first!
    return [rows for rows in rows]
    #       ^ def each!
    #                ^ @each
    #                        ^ def rows!


resize(size=2)
#      ^ def parameter!
