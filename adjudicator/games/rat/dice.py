"""The course's obstacles, and what each rat roll is for."""

from msgspec import Struct

from adjudicator.games.play import Due
from adjudicator.games.rat.rats import Attribute

LENGTH = 120
OBSTACLES_AT = (50, 70, 95)


class Obstacle(Struct, frozen=True):
    name: str
    above: int
    attribute: Attribute


OBSTACLES = (
    Obstacle("water", 12, "zoomies"),
    Obstacle("rocks", 14, "gumption"),
    Obstacle("slick", 16, "rotundity"),
    Obstacle("cheese trap", 15, "guts"),
)
"""In the order of the d4."""


class Bonus(Struct, frozen=True):
    amount: int
    attributes: tuple[Attribute, ...]
    """Two are multiplied."""


class ObstacleDue(Due, frozen=True):
    distance: int


class RatDue(Due, frozen=True):
    """A d20 plus bonuses: for initiative, to advance, or for a check."""

    rat: str
    bonuses: tuple[Bonus, ...]
    obstacle: Obstacle | None = None

    def total(self, roll: int) -> int:
        for bonus in self.bonuses:
            roll += bonus.amount
        return roll
