"""A race at one moment, as any destination shows it."""

from datetime import datetime

from msgspec import Struct

from adjudicator.games.play import Landmark
from adjudicator.referee.race import Race
from adjudicator.referee.sheet import Sheet


class Lane(Struct, frozen=True):
    racer: str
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
    until: datetime | None


class RaceView(Struct, frozen=True):
    sheet: Sheet
    round: int
    length: int
    lanes: list[Lane]
    """From the front."""
    landmarks: list[Landmark]
    awaited: list[Awaited]
    awaits_next: bool


def view_of(race: Race) -> RaceView:
    play, ends = race.play, race.turn_ends
    lanes = [
        Lane(
            p.racer,
            place,
            p.status,
            p.distance,
            ("away", *p.notes) if p.racer in race.away else p.notes,
            p.details,
        )
        for place, p in race.order()
    ]
    awaited = [
        Awaited(racer, f"d{due.dice[0]}", race.game.wording.due(due), ends.get(racer))
        for racer, due in race.owed.items()
    ]
    return RaceView(
        race.sheet(),
        play.round if play else 0,
        play.length if play else 0,
        lanes,
        play.landmarks() if play else [],
        awaited,
        race.awaits_next,
    )
