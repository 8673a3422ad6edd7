"""A car's ratings (P3), and what a driver brings to it (P2)."""

from msgspec import Struct

_TIERS = (5, 25, 50, 100)
"""The last race in which each fifth of a driver's skill is the most that they can use."""


class Ratings(Struct, frozen=True, omit_defaults=True):
    """A car's or, as changes to them, a part's."""

    accel: float = 0
    top: int = 0
    corner: int = 0
    grip: int = 0
    control: int = 0
    sdc: str = ""

    def __add__(self, change: "Ratings") -> "Ratings":
        return Ratings(
            max(0, round(self.accel + change.accel, 2)),
            max(0, self.top + change.top),
            self.corner + change.corner,
            self.grip + change.grip,
            self.control + change.control,
            self.sdc,
        )


class Stock(Struct, frozen=True):
    """A car or a part in the league's catalogue."""

    name: str
    price: int
    ratings: Ratings


class Starter(Struct, frozen=True):
    """A driver and car as they line up."""

    skill: int
    """Their Base Racing Skill for this race."""
    car: int
    ratings: Ratings
    percent: int = 0
    """Of a prize, for the `lenders` of a borrowed car, by their shares in it."""
    lenders: dict[str, int] = {}


def skill_in_use(total: int, race_number: int) -> int:
    fifths = 1 + sum(race_number > last for last in _TIERS)
    return total * fifths // 5
