"""A race of any game answers three questions: what is owed, what an act does, and who is where."""

from collections.abc import Mapping
from typing import Literal, Protocol

from msgspec import Struct

Status = Literal["running", "finished", "dnf", "dq"]


class Event(Struct, frozen=True):
    """Something that happened, or the reason that it may not, under a numbered rule."""

    rule: str


class Illegal(Exception):
    """The rules forbid an act. Nothing has changed."""

    def __init__(self, why: Event) -> None:
        self.why = why


class Due(Struct, frozen=True):
    """A roll that a racer can make now."""

    rule: str
    purpose: str
    dice: tuple[int, ...]
    """The sides of each die that would count, the usual one first."""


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


class Landmark(Struct, frozen=True):
    distance: int
    name: str
    symbol: str
    """One character, to draw it by."""
    news: bool = False
    """It comes and goes, so a short report should mention it."""


class Play(Protocol):
    """One race of one game: a state machine with no I/O, clock, randomness or words."""

    round: int
    length: int

    @property
    def owed(self) -> Mapping[str, Due]:
        """The rolls that the round is waiting for. The round is closed when there are none."""

    @property
    def running(self) -> list[str]: ...

    def takes_part(self, racer: str) -> bool:
        """Whether a racer can still have a roll to make, running or not."""

    def due(self, racer: str) -> Due | None:
        """What a racer owes, or may roll though the round would not wait for it."""

    def excuse(self, racer: str) -> Event:
        """Why nothing is due from a racer."""

    def next_round(self) -> list[Event]: ...

    def roll(self, racer: str, value: int, sides: int) -> list[Event]:
        """Takes a die that is due."""

    def call(self, racer: str, word: str) -> list[Event]: ...

    def skip(self, racer: str) -> list[Event]:
        """Makes a racer who owes a roll miss the turn."""

    def retire(self, racer: str, *, by_host: bool) -> list[Event]: ...

    def disqualify(self, racer: str) -> list[Event]: ...

    def positions(self) -> list[Position]:
        """In order of joining."""

    def landmarks(self) -> list[Landmark]: ...
