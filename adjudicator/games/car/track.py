"""What a car race is run with: the switches, the cars' ratings, and the track."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from adjudicator.games.car.rulebook import STANDARD, Credits, Rulebook, Wreck
from adjudicator.games.play import Course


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


# Cars and drivers (P3)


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


def damage_of(wreck: Wreck) -> Ratings:
    return Ratings(wreck.accel, -wreck.top, -wreck.corner, -wreck.grip)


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


# Tracks (P6)


Kind = Literal["straight", "corner", "curve"]

FURTHEST = 100_000
"""The most metres, gained or lost, that a host can give a car."""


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
    book: Rulebook = STANDARD


def lay_out(
    book: Rulebook,
    parts: Sequence[Mapping[str, Any]],
    track: str = "",
    difficulty: int | None = None,
) -> Track:
    return Track(tuple(Part(**part) for part in parts), track, difficulty, book)
