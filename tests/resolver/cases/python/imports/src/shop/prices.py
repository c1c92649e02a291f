from .cycle import missing

__all__ = ["total"]


def total():  # @total
    pass


def hidden():
    pass
