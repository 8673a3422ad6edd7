"""A track (P6), and the tables for its turns (P13, P15-P19)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from adjudicator.games.car.ratings import Ratings
from adjudicator.games.play import Course

Kind = Literal["straight", "corner", "curve"]
Speed = Literal["slow", "medium", "fast"]

DICE: dict[Speed, int] = {"slow": 10, "medium": 6, "fast": 4}
GAINS: dict[Kind, dict[Speed, int]] = {
    "corner": {"slow": 0, "medium": 10, "fast": 20},
    "curve": {"slow": 0, "medium": 20, "fast": 40},
}
ZONE_METRES = 5
LINE_GAIN = 5
WRECK_DAMAGE = Ratings(accel=10, top=-40, corner=-2, grip=-2)
BILLS = (0, 250, 500, 1000)
"""By Fixcar level."""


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
"""In the order of the d10."""


def fixcar_level(levels: Iterable[int]) -> int:
    counts = Counter(levels)
    for level in (1, 2):
        counts[level + 1] += counts[level] // 3
    return max((level for level, count in counts.items() if count), default=0)


class Part(Struct, frozen=True):
    kind: Kind
    difficulty: int = 0
    relative: bool = False
    """The difficulty is above the starters' median (P7)."""
    slope: str = ""


class Track(Course, frozen=True):
    parts: tuple[Part, ...]
    name: str = ""
    difficulty: int | None = None


def lay_out(
    parts: Sequence[Mapping[str, Any]], track: str = "", difficulty: int | None = None
) -> Track:
    return Track(tuple(Part(**part) for part in parts), track, difficulty)
