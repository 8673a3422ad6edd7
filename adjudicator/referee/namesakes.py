"""Final Fantasy XIV and World of Warcraft write one player's name in several ways.

A home world is on some lines only, a client may shorten names, and the log's owner is "You".
"""

from adjudicator.referee.league import League
from adjudicator.referee.race import Race
from parsers.messages import YOU

_WORLD_MARK = "@"


def meant(name: str, world: str, league: League, race: Race | None) -> list[str]:
    """Who a name is. Several, when it could be any of them."""
    if name == YOU:
        name = owner(league, race)
    if race is None:
        return [name]
    entries = race.entrants.values()
    alike = [entry for entry in entries if entry.racer.partition(_WORLD_MARK)[0] == name]
    if not alike and not league.find(name, race.entrants):
        alike = [e for e in entries if _shortens(name, e.racer.partition(_WORLD_MARK)[0])]
    fitting = [e.racer for e in alike if not (world and e.world) or world == e.world]
    return fitting or [f"{name}{_WORLD_MARK}{world}" if alike else name]


def owner(league: League, race: Race | None) -> str:
    reading = league.settings.reading
    opener = race.host if race and race.origin.via == "chat" else ""
    return reading.me or opener or next(iter(reading.hosts), YOU)


def _shortens(one: str, other: str) -> bool:
    """Either may be the short one, since the log's owner is known in full."""
    if "." not in one + other or one.count(" ") != 1 or other.count(" ") != 1:
        return False
    pairs = zip(one.split(), other.split(), strict=True)
    return all(a in (b, f"{b[0]}.") or b == f"{a[0]}." for a, b in pairs)
