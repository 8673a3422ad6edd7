"""A race of any game answers three questions: what is owed, what an act does, and who is where."""

from collections.abc import Mapping
from typing import ClassVar, Literal, Protocol

from msgspec import Struct

Status = Literal["running", "finished", "dnf", "dq"]

HOST = "the host"
"""Stands for a racer, where a roll is the host's own to make."""


class Event(Struct, frozen=True):
    """Something that happened, or the reason that it may not, under a numbered rule."""

    rule: str

    quiet: ClassVar[bool] = False
    """It belongs in a career's history, and would only clutter a ruling."""
    is_breach: ClassVar[bool] = False
    """A racer is put out for a duty that they have skipped."""


class Illegal(Exception):
    """The rules forbid an act. Nothing has changed."""

    def __init__(self, why: Event) -> None:
        self.why = why


class RoundOpened(Event, frozen=True):
    round: int


class RoundPassed(Event, frozen=True):
    """Nobody owed a roll in it."""

    round: int


class OutOfTheRace(Event, frozen=True):
    racer: str
    status: Status


class Course(Struct, frozen=True):
    """A race's set-up, once it is checked."""

    @property
    def division(self) -> str | None:
        """The part of the championship that it is in, if any. None if it scores nothing."""
        return ""


class Due(Struct, frozen=True):
    """A roll that a racer can make now."""

    rule: str
    purpose: str
    dice: tuple[int, ...]
    """The sides of each die that would count, the usual one first."""

    @property
    def in_a_row(self) -> int:
        """How many such rolls are due one after another, so that they may be rolled at once."""
        return 1


class Position(Struct, frozen=True):
    racer: str
    status: Status
    distance: int
    rank: tuple[int, ...]
    """Among racers of one status, lower is further ahead and equal is a dead heat."""
    notes: tuple[str, ...] = ()
    """Short labels, the most pressing first."""
    details: tuple[str, ...] = ()
    """Labels that are left out where room is short."""
    extras: Mapping[str, int | None] = {}
    """What the game adds to the racer's result."""


class Result(Struct, frozen=True):
    racer: str
    place: int | None
    status: Status | Literal["entered"]
    points: int
    mount: str
    team: str
    extras: Mapping[str, int | None] = {}


class Landmark(Struct, frozen=True):
    distance: int
    name: str
    symbol: str
    """One character, to draw it by."""
    until: int = 0
    """Where it ends, if it is a stretch of the course."""


class Play(Protocol):
    """One race of one game: a state machine with no I/O, clock, randomness or words."""

    round: int
    host_rolls: bool
    """Whether the host makes the racers' rolls for them."""

    @property
    def length(self) -> int | None:
        """The distance to the line, or None if distances only say who is ahead."""

    @property
    def owed(self) -> Mapping[str, Due]:
        """The rolls that the round is waiting for. The round is closed when there are none."""

    @property
    def running(self) -> list[str]: ...

    def takes_part(self, racer: str) -> bool:
        """Whether a racer can still have a roll to make, running or not."""
        return racer in self.running

    def due(self, racer: str) -> Due | None:
        """What a racer owes, or may roll though the round would not wait for it."""
        return self.owed.get(racer)

    def excuse(self, racer: str) -> Event:
        """Why nothing is due from a racer."""

    def next_round(self) -> list[Event]: ...

    def roll(self, racer: str, value: int, sides: int) -> list[Event]:
        """Takes a die that is due."""

    def call(self, racer: str, word: str) -> list[Event]:
        """Takes one of the calls in the game's dialect."""
        raise NotImplementedError

    def skip(self, racer: str) -> list[Event]:
        """Makes a racer who owes a roll miss the turn. A game with no skips gets only deadlines."""

    def retire(self, racer: str, *, by_host: bool) -> list[Event]: ...

    def disqualify(self, racer: str) -> list[Event]: ...

    def positions(self) -> list[Position]:
        """In order of joining."""

    def landmarks(self) -> list[Landmark]:
        return []
