"""What can happen in a rat's career, and why it may not."""

from typing import ClassVar

from adjudicator.games.career import Deed
from adjudicator.games.play import Event
from adjudicator.games.rat.rats import Attribute, Rat


class RatDeed(Deed, frozen=True):
    rat: str


class RatBorn(RatDeed, frozen=True):
    pass


class RatRegistered(RatDeed, frozen=True):
    sheet: Rat


class RatRaced(RatDeed, frozen=True):
    cup: str
    place: int | None
    earned: bool

    quiet: ClassVar[bool] = True


class PointSpent(RatDeed, frozen=True):
    attribute: Attribute
    value: int


class Cheesed(RatDeed, frozen=True):
    plus: int
    """What it lost."""


class Summary(Event, frozen=True):
    owner: str
    rat: Rat


class BonusCapped(Event, frozen=True):
    pass


class RosterRowKept(Event, frozen=True):
    owner: str
    rat: str


class PointsToSpend(Event, frozen=True):
    owners: tuple[str, ...]


class NoRat(Event, frozen=True):
    owner: str


class UnknownRat(Event, frozen=True):
    owner: str
    name: str
    owned: tuple[str, ...]
    joining: bool


class WhichRat(Event, frozen=True):
    owned: tuple[str, ...]


class RatExists(Event, frozen=True):
    name: str


class WrongCup(Event, frozen=True):
    rat: Rat
    cup: str
    eligible: tuple[str, ...]


class PointUnspent(Event, frozen=True):
    rat: str


class NoPoint(Event, frozen=True):
    rat: Rat


class RatEntered(Event, frozen=True):
    rat: str
    started: bool


class ImpossibleRat(Event, frozen=True):
    rat: Rat
