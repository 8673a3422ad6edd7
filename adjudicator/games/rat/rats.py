"""A rat's attributes (R1, R2), and the cups that it can enter (R7)."""

from typing import Literal, get_args

from msgspec import Struct

from adjudicator.games.play import Course
from adjudicator.games.rat.switches import Switches

Attribute = Literal["zoomies", "gumption", "rotundity", "guts"]
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
MOST_POINTS = 4
TOP_BONUS = 4

UNSANCTIONED = "unsanctioned"
CUPS = {"beginner": (0, 1), "intermediate": (2, 3), "champion": (4,)}
"""The Plus Values that each takes."""


class Rat(Struct, frozen=True):
    name: str
    zoomies: int = 1
    gumption: int = 1
    rotundity: int = 1
    guts: int = 1
    plus: int = 0
    """The points that it has earned, spent or not."""

    @property
    def spent(self) -> int:
        return sum(map(self.value, ATTRIBUTES)) - len(ATTRIBUTES)

    @property
    def unspent(self) -> int:
        return self.plus - self.spent

    @property
    def cup(self) -> str:
        return next(cup for cup, taken in CUPS.items() if self.plus in taken)

    def value(self, attribute: Attribute) -> int:
        return int(getattr(self, attribute))

    def bonus(self, attribute: Attribute, switches: Switches) -> int:
        return min(TOP_BONUS, self.value(attribute) - (switches.bonus == "points_added"))


class Cup(Course, frozen=True):
    cup: str = UNSANCTIONED

    @property
    def division(self) -> str | None:
        return None if self.cup == UNSANCTIONED else self.cup
