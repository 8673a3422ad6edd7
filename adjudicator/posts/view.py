"""A race at one moment, as any destination shows it."""

from datetime import datetime

from msgspec import Struct

from adjudicator.games.play import Due, Landmark
from adjudicator.referee.league import League
from adjudicator.referee.race import Race
from adjudicator.referee.sheet import Sheet


class Lane(Struct, frozen=True):
    racer: str
    mount: str
    place: int | None
    status: str
    distance: int
    notes: tuple[str, ...]
    details: tuple[str, ...]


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
    awaited: list[Awaited]
    awaits_next: bool
    reminder: str
    """What racers should do, now that the race is over."""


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
    reminder = None if race.is_live else league.careers(game).reminder(list(race.entrants))
    return RaceView(
        race.sheet(),
        race.stage,
        play.length if play else None,
        game.unit,
        lanes,
        play.landmarks() if play else [],
        game.wording.outlook(play) if play else "",
        awaited,
        race.awaits_next,
        league.with_prefix(game.wording.event(reminder)) if reminder else "",
    )


def _die(due: Due) -> str:
    """The usual die or, where none is usual, all that are offered."""
    return "/".join(f"d{sides}" for sides in (due.dice if len(due.dice) > 2 else due.dice[:1]))
