"""Two people's logs of one evening must not count it twice."""

from datetime import datetime, timedelta
from typing import Protocol

from adjudicator.referee.acts import Origin
from adjudicator.referee.league import League
from adjudicator.referee.race import Race
from adjudicator.referee.sheet import Sheet

DAY = timedelta(days=1)
_TIME_ZONE_STEP = 15 * 60
_CLOCK_ERROR = 30


class Witnessed(Protocol):
    @property
    def log(self) -> int | None: ...
    @property
    def series(self) -> str: ...


def seen_elsewhere(origin: Origin, earlier: Witnessed, at: datetime) -> bool:
    """Whether something from another log, within a day, could be the same as this."""
    if origin.via != "chat" or earlier.log in (None, origin.log) or abs(origin.at - at) > DAY:
        return False
    # One game's files follow each other, so a later one never repeats an earlier one.
    return not (origin.series and origin.series == earlier.series and origin.at > at)


def twin_of(race: Race, league: League) -> int | None:
    """The number of the race with this game, name and entrants from another log, if any."""
    game, name = race.game.name, race.opening.name
    sheets = {s.number: s for s in league.past.namesakes(game, name, race.origin.log)}
    for other in league.changed_races.values():
        if other.origin.log != race.origin.log and _label(other) == _label(race):
            sheets[other.number] = other.sheet()
    entrants = set(map(league.key, race.entrants))
    for sheet in sheets.values():
        if (
            sheet.status in ("running", "finished")
            and seen_elsewhere(race.origin, sheet, sheet.opened_at)
            and {league.key(entrant.racer) for entrant in sheet.entrants} == entrants
            and (name or _opened_together(race, sheet))
        ):
            return sheet.number
    return None


def _label(race: Race) -> tuple[str, str]:
    return race.game.name, race.opening.name.casefold()


def _opened_together(race: Race, sheet: Sheet) -> bool:
    """With no name to go by: at the same moment, allowing for the two logs' time zones."""
    apart = (race.origin.at - sheet.opened_at).total_seconds()
    return (apart + _CLOCK_ERROR) % _TIME_ZONE_STEP <= 2 * _CLOCK_ERROR
