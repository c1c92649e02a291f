class Oak:
    def grow(self): pass  # @oak


class Elm:
    def grow(self): pass  # @elm


def after_a_test(tree, again):
    if isinstance(tree, Oak):
        tree.grow()
#            ^ def oak!
        if again:
            tree = Elm()
        tree.grow()
#            ^ def elm~


def in_an_outer_loop(years):
    tree = Oak()
    for year in years:
        for month in year:
            tree.grow()
#                ^ def oak~ elm~
        tree = Elm()


def from_inside():
    tree = Oak()

    def replant():
        nonlocal tree
        tree = Elm()

    replant()
    tree.grow()
#        ^ def oak~


def under_another_scope(tree):
    assert isinstance(tree, Oak)
    return [tree.grow() for tree in [Elm()]]
#                ^ def elm!


class date:  # @class
    pass


class Diary:
    def add(self, day: date): pass
#                      ^ def class!

    @property
    def date(self): pass
