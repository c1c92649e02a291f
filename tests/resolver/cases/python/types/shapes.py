from dataclasses import dataclass
from typing import Callable, Dict, Generic, List, Optional, TypeVar, Union

T = TypeVar("T")


class Circle:  # @circle
    def __init__(self, radius):  # @init
        self.radius = radius  # @radius

    def area(self):  # @circle_area
    #   ^ overrides ring_area!
        self.radius = 2  # @again
        #    ^ writes radius? again!


class Square:
    def area(self):  # @square_area
        pass

    @property
    def inner(self) -> "Circle":
    #                   ^ def circle!
        pass


class Ring(Circle):
    def area(self):  # @ring_area
        return super().area()
        #              ^ def circle_area!


class Holder(Generic[T]):
    def get(self) -> T:
        pass


@dataclass
class Plan:
    shapes: Dict[str, List[Square]]  # @shapes


def each(visit: Callable[[Square], None]):
    pass


def make():
    return Ring(1)


def measure(plan: Optional[Plan], either: Union[Circle, Square], held: Holder[Ring], unknown):
    for _, squares in plan.shapes.items():
        squares[0].inner.radius
        #                ^ def radius!

    either.area()
    #      ^ def circle_area~ square_area~
    if isinstance(either, Circle):
        return either.area()
        #             ^ def circle_area!
    either.area()
    #      ^ def square_area!

    held.get().area()
    #          ^ def ring_area!
    each(lambda square: square.area())
    #                          ^ def square_area!
    Plan(shapes={})
    #    ^ def shapes!
    unknown.area()
    #       ^ def

    shape = Square()
    shape = make()
    shape.area()
    #     ^ def ring_area!
