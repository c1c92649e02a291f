from . import prices


class Shelf:  # @shelf
#     ^ uses renamed! imported! made!
    cost = prices.total
    #             ^ def total!


def join():  # @namesake
    pass
