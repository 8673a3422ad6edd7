"""A race as the league keeps it: plain facts, which no later release or setting can change."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from adjudicator.games.play import Result
from adjudicator.referee.acts import THREAD

RaceStatus = Literal["open", "running", "finished", "abandoned", "skipped"]
"""A race is skipped if the league has it from a log too, as well as from a spreadsheet."""
LIVE = ("open", "running")
SPREADSHEET = "spreadsheet"
"""The channel of races that have a result and nothing more."""


class Terms(Struct, frozen=True):
    """What a race is run under. It follows the league until the start, and is then fixed."""

    season: str
    switches: dict[str, Any]
    rules_version: int
    stats: dict[str, Any] = {}
    """By racer, in a game with careers."""
    dormant_teams: list[str] = []


class Sheet(Struct, frozen=True, kw_only=True):
    """A race's set-up, entrants and result."""

    number: int
    channel: str
    game: str
    name: str
    """As the host gave it, if they did."""
    course: str
    division: str | None
    """None if it scores nothing."""
    status: RaceStatus
    terms: Terms
    host: str
    opened_at: datetime
    opening: int
    """The id of the ruling that opened it, which puts races in the order that they were run."""
    entry: int
    """The id of the entry that opened it."""
    has_own_season: bool = True
    """False for a spreadsheet's race that was given no season, and so could be of any."""
    entrants: list[Result]
    """In the order of the result. They have places and points only in a finished race."""

    @property
    def is_in_thread(self) -> bool:
        return THREAD in self.channel.split()

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def title(self) -> str:
        return race_title(self.name, self.number)


def race_title(name: str, number: int) -> str:
    return name or f"Race {number}"
