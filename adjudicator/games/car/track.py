"""What a car race is run with: the switches, the cars' ratings, the track and its tables."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from adjudicator.games.play import Course

Credits = Annotated[int, Meta(ge=0, le=1_000_000)]


class Switches(Struct, frozen=True):
    trs: Annotated[
        Literal["driver_and_car", "driver", "car"],
        Meta(
            description='P4. What is added to a turn die: the skill of the "driver", the Corner '
            'or Grip of the "car", or both ("driver_and_car").'
        ),
    ] = "driver_and_car"
    control_penalty: Annotated[
        int,
        Meta(
            ge=0,
            le=100,
            description="P5. Taken off each turn roll of a driver whose skill is below the car's "
            "control rating.",
        ),
    ] = 2
    failed_turn: Annotated[
        Literal["keeps_gain", "loses_gain"],
        Meta(
            description='P15. Whether a car that fails a turn "keeps_gain" for its speed, or '
            '"loses_gain".'
        ),
    ] = "keeps_gain"
    starting_credits: Annotated[Credits, Meta(description="P20. What a new driver is given.")] = (
        2000
    )
    prizes: Annotated[
        tuple[Credits, ...], Meta(description="P20. Credits for first place, second, and so on.")
    ] = (1000, 600, 400)
    start_money: Annotated[
        Credits, Meta(description="P20. Credits for each starter who wins no prize.")
    ] = 250


# Cars and drivers (P2, P3)


_TIERS = (5, 25, 50, 100)
"""The last race in which each fifth of a driver's skill is the most that they can use."""


class Ratings(Struct, frozen=True, omit_defaults=True):
    """A car's ratings, or the changes that a part makes to them."""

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
    """The driver's Base Racing Skill for this race."""
    car: int
    ratings: Ratings
    percent: int = 0
    """The part of a prize that goes to a borrowed car's `lenders`, by their shares in it."""
    lenders: dict[str, int] = {}


def skill_in_use(total: int, race_number: int) -> int:
    fifths = 1 + sum(race_number > last for last in _TIERS)
    return total * fifths // 5


# Tracks (P6), and the tables for their turns (P13, P15-P19)


Kind = Literal["straight", "corner", "curve"]
Speed = Literal["slow", "medium", "fast"]

DICE: dict[Speed, int] = {"slow": 10, "medium": 6, "fast": 4}
GAINS: dict[Kind, dict[Speed, int]] = {
    "corner": {"slow": 0, "medium": 10, "fast": 20},
    "curve": {"slow": 0, "medium": 20, "fast": 40},
}
ZONE_METRES = 5
LINE_GAIN = 5
FURTHEST = 100_000
"""The most metres, gained or lost, that a host can give a car."""
WRECK_DAMAGE = Ratings(accel=10, top=-40, corner=-2, grip=-2)
BILLS = (0, 250, 500, 1000)
"""The repair bill for each Fixcar level."""


class Accident(Struct, frozen=True):
    name: str
    metres: int = 0
    level: int = 0


NONE, GRIND, SPIN = Accident("no harm"), Accident("a grind", -10, 1), Accident("a spin-out", -30)
WRECK, MAJOR = Accident("a serious wreck", -60, 2), Accident("a major accident", 0, 3)
ACCIDENTS: dict[Kind, tuple[Accident, ...]] = {
    "corner": (NONE, *[GRIND] * 5, SPIN, SPIN, WRECK, MAJOR),
    "curve": (NONE, NONE, *[GRIND] * 7, WRECK),
}
"""The accidents in each kind of turn, in the order of the d10."""


def fixcar_level(levels: Iterable[int]) -> int:
    counts = Counter(levels)
    for level in (1, 2):
        counts[level + 1] += counts[level] // 3
    return max((level for level, count in counts.items() if count), default=0)


class Part(Struct, frozen=True):
    kind: Kind
    difficulty: int = 0
    relative: bool = False
    """Whether the difficulty is counted from the starters' median (P7)."""
    slope: str = ""


class Track(Course, frozen=True):
    parts: tuple[Part, ...]
    name: str = ""
    difficulty: int | None = None


def lay_out(
    parts: Sequence[Mapping[str, Any]], track: str = "", difficulty: int | None = None
) -> Track:
    return Track(tuple(Part(**part) for part in parts), track, difficulty)
