"""A place that keeps messages which can be edited. It needs to know nothing of any game."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct

from adjudicator.posts.screen import Reminder
from adjudicator.posts.view import RaceView
from adjudicator.referee.replay import Leg
from adjudicator.referee.sheet import Sheet
from adjudicator.league.standings import Standings
from parsers.threads.posts import Thread


class Bulletin(Struct, frozen=True):
    race: RaceView
    legs: Callable[[], Sequence[Leg]]
    standings: Standings
    """As that race left them."""
    seasons: Callable[[], Sequence[tuple[Standings, Sequence[Sheet]]]]
    """Its season as that stands now, and then the latest of each other game that has been raced."""
    thread: Thread | None
    """Where it is run, if that is by post."""


class Letter(Struct, frozen=True):
    """What one message should say. It is sent again only when `body` changes."""

    key: str
    body: dict[str, Any]
    pictures: Mapping[str, Callable[[], bytes]] = {}
    gist: str = ""
    """What it says that will last, if that is not all of it. A change that leaves this the same is
    a passing one: it can wait for an edit, and is not worth a second message in the meantime."""
    is_retraction: bool = False
    """It takes a message back, so there is nothing to say if that is gone."""
    only_edits: bool = False
    """It tidies a message up, so there is nothing to say if that cannot be edited."""
    lifetime: float = math.inf
    """After so many seconds, a change is a new message and no edit."""
    to: str = ""
    """Which channel or topic it is for, where the destination has several."""


class Destination(Protocol):
    name: str
    identity: str
    """Secret, and only ever stored as a hash."""
    pace: float
    """The least time between two rounds of edits, in seconds."""
    edit_cost: float
    """How many seconds it takes to earn one edit, where they are rationed. Otherwise 0."""

    def letters(self, bulletin: Bulletin, sent: Collection[str]) -> list[Letter]:
        """`sent` has the keys that start with "race N " and have been posted."""

    def reminder(self, reminder: Reminder, thread: Thread) -> list[Letter]:
        """One, or none. It needs no key."""

    def answer(
        self, question: str, race: RaceView | None, standings: Standings, thread: Thread | None
    ) -> list[Letter]:
        """Their keys need only differ from each other."""

    def trial(self) -> Letter: ...

    def send(self, letter: Letter, message_id: str | None) -> str:
        """Posts or edits, and gives the message's id, if it is told one. Raises a Failure."""

    def close(self) -> None: ...
