"""A race as the league keeps it: plain facts, which no later release or setting can change."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from adjudicator.games.play import Status

RaceStatus = Literal["open", "running", "finished", "abandoned", "skipped"]


class Terms(Struct, frozen=True):
    """What a race is run under. It follows the league until the start, and is then fixed."""

    season: str
    switches: dict[str, Any]
    rules_version: int
    duplicate_of: int | None = None


class Result(Struct, frozen=True):
    racer: str
    place: int | None
    status: Status | Literal["entered"]
    points: int
    mount: str
    team: str


class Sheet(Struct, frozen=True, kw_only=True):
    number: int
    channel: str
    game: str
    name: str
    """As the host gave it, if they did."""
    course: str
    status: RaceStatus
    terms: Terms
    host: str
    opened_at: datetime
    log: int | None
    series: str
    entrants: list[Result]
    """In the order of the result. They have places and points only in a finished race."""

    @property
    def title(self) -> str:
        return race_title(self.name, self.number)


def race_title(name: str, number: int) -> str:
    return name or f"Race {number}"
