"""A race as the league keeps it, and who is placed where in it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, Literal, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.catalogue import game_of
from adjudicator.games.game import Game
from adjudicator.games.play import Position, Result
from adjudicator.race.acts import THREAD
from parsers.declarations import Join, Placing

RaceStatus = Literal["open", "running", "finished", "abandoned", "void", "skipped"]
"""A race is skipped if the league has it from a log too, as well as from a spreadsheet."""
LIVE = ("open", "running")
SPREADSHEET = "spreadsheet"
"""The channel of races that have a result and nothing more."""

_YEAR = re.compile(r"\b((?:19|20)\d\d)([-–/]\d+)?\b")


class Terms(Struct, frozen=True):
    """What a race is run under. It follows the league until the start, and is then fixed."""

    season: str
    switches: dict[str, Any]
    rules_version: int
    stats: dict[str, Any] = {}
    """By racer, in a game with careers."""
    dormant_teams: list[str] = []
    game_file: str = ""
    """The data of its game's file, as JSON. Blank for a standard game."""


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
    uncorrected: list[Result] = []
    """Its result before a host first changed it, by which another record of it is known."""

    @property
    def played(self) -> Game:
        """Its game as it was played, whatever has become of the game's file."""
        return game_of(self.game, self.terms.game_file)

    @property
    def is_in_thread(self) -> bool:
        return THREAD in self.channel.split()

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def title(self) -> str:
        return race_title(self.name, self.number)

    @property
    def scores(self) -> bool:
        """Whether it is a round of a championship."""
        return self.status == "finished" and self.division is not None

    @property
    def day(self) -> date | None:
        """None for a spreadsheet's race with no date, which only has the time of its import."""
        is_known = self.channel != SPREADSHEET or self.opened_at.time() == time.min
        return self.opened_at.date() if is_known else None


def in_order_run(sheets: Iterable[Sheet]) -> list[Sheet]:
    """Races that are in the league's order, with those from spreadsheets put back in their time.

    That is their date or, with none, the end of a year in their season's name.
    """
    timed, latest = [], datetime.min
    for sheet in sheets:
        if sheet.channel != SPREADSHEET:
            at = latest = max(latest, sheet.opened_at)
        elif sheet.day:
            at = sheet.opened_at
        else:
            at = max(latest, sheet.opened_at)
            if year := _YEAR.search(sheet.terms.season):
                at = min(at, datetime(int(year[1]) + bool(year[2]), 12, 31, 23, 59, 59))
        timed.append((at, sheet))
    return [sheet for _, sheet in sorted(timed, key=itemgetter(0))]


class _Titled(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def title(self) -> str: ...


R = TypeVar("R", bound=_Titled)


def called(wanted: str, races: Sequence[R]) -> list[R]:
    """The races that have this number, or else this name, or else a name that it is part of."""
    key = wanted.casefold()
    return (
        [race for race in races if key == str(race.number)]
        or [race for race in races if key == race.title.casefold()]
        or [race for race in races if key in race.title.casefold() and not key.isdecimal()]
    )


def race_title(name: str, number: int) -> str:
    return name or f"Race {number}"


T = TypeVar("T")


def placed(entries: Iterable[tuple[Any, T]]) -> Iterator[tuple[int, T]]:
    """Places entries by rank, lowest first. Equals share a place, and the next is skipped (G7)."""
    place, last_rank = 0, None
    for index, (rank, entry) in enumerate(sorted(entries, key=itemgetter(0)), 1):
        if rank != last_rank:
            place, last_rank = index, rank
        yield place, entry


def points_for(place: int | None, scale: Sequence[int]) -> int:
    return scale[place - 1] if place is not None and place <= len(scale) else 0


_OUT = "dnf", "dq"
Order = list[tuple[int | None, Position]]


def in_order(positions: Sequence[Position]) -> Order:
    """Finishers, then those still running by distance (G11), then those with no place (G7)."""
    out = [(None, it) for it in positions if it.status in _OUT]
    ranked = [((it.status == "running", it.rank), it) for it in positions if it.status not in _OUT]
    return [*placed(ranked), *out]


def as_entered(entrants: Mapping[str, Join]) -> list[Result]:
    return [Result(e.racer, None, "entered", 0, e.mount, e.team) for e in entrants.values()]


def as_finished(final: Order, entrants: Mapping[str, Join], scale: Sequence[int]) -> list[Result]:
    found = []
    for place, position in final:
        entry, points = entrants[position.racer], points_for(place, scale)
        status = "finished" if place else position.status
        found.append(
            Result(entry.racer, place, status, points, entry.mount, entry.team, position.extras)
        )
    return found


def as_ruled(
    results: Sequence[Result], placings: Sequence[Placing], scale: Sequence[int]
) -> list[Result]:
    """A result with some racers put where a host says. The rest fill the gaps, in their order."""
    by_racer, named = {it.racer: it for it in results}, {it.racer: it for it in placings}
    ruled = _levels(sorted((it for it in placings if it.place), key=attrgetter("place")))
    rest = _levels(it for it in results if it.place and it.racer not in named)
    final: list[Result] = []
    while ruled or rest:
        place = len(final) + 1
        is_next = ruled and (not rest or ruled[0][0] <= place)
        _, racers = (ruled if is_next else rest).pop(0)
        new = {"place": place, "status": "finished", "points": points_for(place, scale)}
        final += (replace(by_racer[racer], **new) for racer in racers)
    for result in results:
        if (placing := named.get(result.racer)) and not placing.place:
            status = "dq" if placing.is_disqualified else "dnf"
            final.append(replace(result, place=None, status=status, points=0))
        elif not (placing or result.place):
            final.append(result)
    return final


def _levels(in_order: Iterable[Result | Placing]) -> list[tuple[int, list[str]]]:
    """Each place, with the racers who share it."""
    levels = groupby(in_order, key=attrgetter("place"))
    return [(place, [it.racer for it in level]) for place, level in levels]
