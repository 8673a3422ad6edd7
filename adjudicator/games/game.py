"""What a game's folder hands to the rest of the program."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from msgspec import Struct

from adjudicator.games.play import Due, Event, Play
from parsers.commands import Dialect


class Wording(Protocol):
    """A game's words, usually a module."""

    def course(self, course: Any) -> str: ...

    def event(self, event: Event) -> str:
        """A sentence with the arithmetic or, for a refusal, with what to do instead."""

    def due(self, due: Due) -> str:
        """What the roll is for, and what it takes."""


class Game(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    rules_version: int
    """Goes up whenever the same acts could give another result."""
    switches: type[Struct]
    course: Callable[..., Any]
    """Takes the set-up that the dialect read from `!race`. Raises Illegal if it is no course."""
    start: Callable[[Any, Sequence[str], Any], Play]
    """Takes the course, the racers and the switches."""
    dialect: Dialect
    wording: Wording
    team_seats: int
