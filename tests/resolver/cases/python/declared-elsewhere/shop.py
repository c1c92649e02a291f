from gettext import gettext
from typing import Callable

Visit = Callable[["Shelf"], None]


def _(text):  # @translate
    return gettext(text)


class Shelf:
    label: str  # @label


class Rack(Shelf):
    def __init__(self):
        self.label = _("rack")
#            ^ def label!
#                    ^ def translate!

    def show(self):
        return self.label
#                   ^ def label!


def each(visit: Visit):
    pass


each(lambda shelf: shelf.label)
#                        ^ def label!
