"""Two people's logs of one evening must not count it twice."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from adjudicator.referee.acts import Act, Origin
from adjudicator.referee.league import League
from adjudicator.referee.race import Race
from adjudicator.referee.sheet import Sheet
from parsers.declarations import Open

_DAY = timedelta(days=1)
_TIME_ZONE_STEP = 15 * 60
_CLOCK_ERROR = 30


def twin_of(race: Race, league: League, joining: str = "") -> int | None:
    """The number of the race with this game, name and entrants from another log, if any.

    Where joining changes a career, that cannot wait for the start: one racer `joining` decides.
    """
    entrants = set(map(league.key, [joining] if joining else race.entrants))
    for sheet in namesakes(race.opening, race.origin, league):
        theirs = {league.key(entrant.racer) for entrant in sheet.entrants}
        if entrants <= theirs if joining else entrants == theirs:
            return sheet.number
    return None


def namesakes(opening: Open, origin: Origin, league: League) -> Iterator[Sheet]:
    """The races from other logs that this `!race` could be."""
    game, name = opening.game, opening.name
    sheets = {sheet.number: sheet for sheet in league.past.namesakes(game, name, origin.log)}
    for other in league.changed_races.values():
        if other.origin.log != origin.log and _label(other.opening) == _label(opening):
            sheets[other.number] = other.sheet()
    for sheet in sheets.values():
        could_be = sheet.status in ("running", "finished") and _seen_elsewhere(
            origin, sheet.opening
        )
        if could_be and (name or _at_one_moment(origin.at, sheet.opened_at)):
            yield sheet


def is_repeat(act: Act, who: str, origin: Origin, league: League, race: Race | None) -> bool:
    """Whether another log has already given the league this command, which is about no race."""
    same = [
        ruling.origin
        for ruling in league.paperwork_by(who, type(act), origin.log)
        if ruling.act == act
        and ruling.origin.via == "chat"
        and _seen_elsewhere(origin, ruling.origin)
    ]
    if same and race and race.origin.log == origin.log:
        return any(namesakes(race.opening, race.origin, league))
    return any(_at_one_moment(origin.at, earlier.at) for earlier in same)


def _seen_elsewhere(origin: Origin, earlier: Origin) -> bool:
    if origin.via != "chat" or earlier.log in (None, origin.log):
        return False
    # One game's files follow each other, so a later one never repeats an earlier one.
    follows = origin.series and origin.series == earlier.series and origin.at > earlier.at
    return not follows and abs(origin.at - earlier.at) <= _DAY


def _label(opening: Open) -> tuple[str, str]:
    return opening.game, opening.name.casefold()


def _at_one_moment(one: datetime, other: datetime) -> bool:
    """Allowing for the two logs' time zones."""
    return ((one - other).total_seconds() + _CLOCK_ERROR) % _TIME_ZONE_STEP <= 2 * _CLOCK_ERROR
