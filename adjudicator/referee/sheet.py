"""A race as the league keeps it: plain facts, which no later release or setting can change."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from adjudicator.games.play import Result
from adjudicator.referee.acts import Origin

RaceStatus = Literal["open", "running", "finished", "abandoned", "skipped"]
LIVE = ("open", "running")


class Terms(Struct, frozen=True):
    """What a race is run under. It follows the league until the start, and is then fixed."""

    season: str
    switches: dict[str, Any]
    rules_version: int
    duplicate_of: int | None = None
    stats: dict[str, Any] = {}
    """By racer, in a game with careers."""
    dormant_teams: list[str] = []


class Sheet(Struct, frozen=True, kw_only=True):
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
    log: int | None
    series: str
    entrants: list[Result]
    """In the order of the result. They have places and points only in a finished race."""

    @property
    def opening(self) -> Origin:
        return Origin("chat", self.opened_at, self.log, series=self.series)

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def title(self) -> str:
        return race_title(self.name, self.number)


def race_title(name: str, number: int) -> str:
    return name or f"Race {number}"
