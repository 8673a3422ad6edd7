"""Two people's logs of one evening must not count it twice."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from adjudicator.referee.acts import THREADS, Act, Origin
from adjudicator.referee.league import League
from adjudicator.referee.race import Race
from adjudicator.referee.sheet import Sheet
from parsers.declarations import Join, Open

_DAY = timedelta(days=1)
_TIME_ZONE_STEP = 15 * 60
_CLOCK_ERROR = 30


def twin_of(race: Race, league: League) -> int | None:
    """The number of the race with this game, name and entrants from another log, if any."""
    for sheet in possible_twins(race.opening, race.origin, league):
        if _entrants(sheet, league) == set(map(league.key, race.entrants)):
            return sheet.number
    return None


def twin_by_joins(
    opening: Open, origin: Origin, joins: Iterable[str], league: League
) -> int | None:
    """The same, from who tried to join. Some of them may have been refused, in both logs."""
    tried = set(map(league.key, joins))
    for sheet in possible_twins(opening, origin, league):
        race = league.changed_races.get(sheet.number)
        record = race.record if race else league.past.rulings_in(sheet.number)
        tried_there = {league.key(r.act.racer or r.who) for r in record if isinstance(r.act, Join)}
        if _entrants(sheet, league) <= tried <= tried_there:
            return sheet.number
    return None


def _entrants(sheet: Sheet, league: League) -> set[str]:
    return {league.key(entrant.racer) for entrant in sheet.entrants}


def possible_twins(opening: Open, origin: Origin, league: League) -> Iterator[Sheet]:
    """The races from other logs that this `!race` could be."""
    game, name = opening.game, opening.name
    sheets = {sheet.number: sheet for sheet in league.past.races_named(game, name, origin.log)}
    for log, numbers in league.new_races[game, name.casefold()].items():
        sheets |= {n: league.changed_races[n].sheet() for n in numbers} if log != origin.log else {}
    for sheet in sheets.values():
        could_be = sheet.status in ("running", "finished") and _seen_elsewhere(
            origin, sheet.opening
        )
        if could_be and (name or _at_one_moment(origin.at, sheet.opened_at)):
            yield sheet


def is_repeat(act: Act, who: str, origin: Origin, league: League) -> bool:
    """Whether another log has given the league this command. Asked only of a second witness."""
    earlier = league.paperwork_by(who, type(act), origin.log)
    return any(r.act == act and r.line and _seen_elsewhere(origin, r.origin) for r in earlier)


def _seen_elsewhere(origin: Origin, earlier: Origin) -> bool:
    if origin.via in ("terminal", "inferred") or earlier.log in (None, origin.log):
        return False
    # One game's files follow each other, and no thread is a record of another.
    is_kin = origin.series and origin.series == earlier.series
    follows = is_kin and (origin.series == THREADS or origin.at > earlier.at)
    return not follows and abs(origin.at - earlier.at) <= _DAY


def _at_one_moment(one: datetime, other: datetime) -> bool:
    """Allowing for the two logs' time zones."""
    return ((one - other).total_seconds() + _CLOCK_ERROR) % _TIME_ZONE_STEP <= 2 * _CLOCK_ERROR
