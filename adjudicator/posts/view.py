"""A race at one moment, as any destination shows it."""

from collections import defaultdict
from copy import copy
from datetime import datetime
from itertools import islice

from msgspec import Struct

from adjudicator.games.play import Due, Landmark
from adjudicator.referee.acts import THREADS, Forgery
from adjudicator.league.league import League
from adjudicator.referee.listener import entrant, is_host
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Sheet
from parsers.declarations import GameAct, Join, Malformed
from parsers.messages import QUOTED

LATEST_RULINGS = 6


class Lane(Struct, frozen=True):
    racer: str
    mount: str
    place: int | None
    status: str
    distance: int
    notes: tuple[str, ...]
    details: tuple[str, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return self.notes if self.status == "running" else (self.status, *self.notes)


class Awaited(Struct, frozen=True):
    racer: str
    die: str
    purpose: str
    """The die, what it is for, and what it takes."""
    prompt: str
    """Short words for chat, if the racer needs any."""
    until: datetime | None


class RaceView(Struct, frozen=True):
    sheet: Sheet
    stage: str
    length: int | None
    """None where there is no line to draw, and distances are only against each other."""
    unit: str
    lanes: list[Lane]
    """From the front."""
    landmarks: list[Landmark]
    outlook: str
    """What lies ahead, while anything does."""
    awaited: list[Awaited]
    awaits_next: bool
    reminder: str
    """What racers should do, now that the race is over."""
    latest: list[Ruling]

    @property
    def state(self) -> str:
        return self.stage if self.sheet.status == "running" else self.sheet.status

    @property
    def span(self) -> tuple[int, int]:
        distances = [lane.distance for lane in self.lanes] or [0]
        return (0, self.length) if self.length else (min(distances), max(distances))

    def share(self, distance: int) -> float:
        """How far along a drawing of the course a distance is, from 0 to 1."""
        start, end = self.span
        return min(1, max(0, (distance - start) / (end - start))) if end > start else 1

    @property
    def awaited_by_purpose(self) -> dict[str, list[str]]:
        racers = defaultdict(list)
        for awaited in self.awaited:
            racers[self.errand(awaited)].append(awaited.racer)
        return racers

    def errand(self, awaited: Awaited) -> str:
        if awaited.until is None:
            return awaited.purpose
        shape = "%a %d %b %H:%M UTC" if self.sheet.series == THREADS else "%a %H:%M:%S"
        return f"{awaited.purpose}, by {awaited.until:{shape}}"


def is_public(ruling: Ruling, race: Race | None, league: League) -> bool:
    """What bystanders roll or say is for audits only, unless it is to enter, or for a career."""
    if ruling.is_bystanders or (isinstance(ruling.act, Forgery) and ruling.act.doubt == QUOTED):
        return False
    if ruling.reason is None or (race and entrant(ruling.who, league, race)):
        return True
    match ruling.act:
        case Forgery():
            return False
        case Join() | GameAct():
            return True
        case Malformed(word="join") if race and race.status == "open":
            return True
    return ruling.origin.via != "chat" or is_host(ruling.who, league, race)


def view_of(race: Race, league: League) -> RaceView:
    game, play, ends = race.game, race.play, race.turn_ends
    lanes = [
        Lane(
            p.racer,
            race.entrants[p.racer].mount.removeprefix(f"{p.racer}'s "),
            place,
            p.status,
            p.distance,
            ("away", *p.notes) if p.racer in race.away else p.notes,
            p.details,
        )
        for place, p in race.order()
    ]
    awaited = [
        Awaited(racer, _die(due), game.wording.due(due), game.prompt(due), ends.get(racer))
        for racer, due in race.owed.items()
    ]
    public = (ruling for ruling in reversed(race.record) if is_public(ruling, race, league))
    latest = [copy(ruling) for ruling in islice(public, LATEST_RULINGS)][::-1]
    reminder = None if race.is_live else league.careers(game).reminder(list(race.entrants))
    return RaceView(
        race.sheet(),
        race.stage,
        play.length if play else None,
        game.unit,
        lanes,
        play.landmarks() if play else [],
        game.wording.outlook(play) if play and race.is_live else "",
        awaited,
        race.awaits_next,
        league.with_prefix(game.wording.event(reminder)) if reminder else "",
        latest,
    )


def _die(due: Due) -> str:
    """The usual die or, where none is usual, all that are offered."""
    return "/".join(f"d{sides}" for sides in (due.dice if len(due.dice) > 2 else due.dice[:1]))
