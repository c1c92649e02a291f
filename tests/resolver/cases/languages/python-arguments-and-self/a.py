def f(x):  # @f
#     ^ @x
    return x
    #      ^ def x!


class A:
    def m(self):  # @m
        pass

    def n(self):
        self.m()
        #    ^ def m!


class B:
    def m(self):
        f(1)
    #   ^ def f!
