"""Final Fantasy XIV and World of Warcraft write one player's name in several ways.

A home world is on some lines only, a client may shorten names, and the log's owner is "You".
"""

from adjudicator.referee.league import League
from adjudicator.referee.race import Race
from parsers.messages import YOU

_WORLD_MARK = "@"


def meant(name: str, world: str, league: League, race: Race | None) -> list[str]:
    """Who a name is. Several, when it could be any of them."""
    if is_owner := name == YOU:
        name = owner(league, race)
    if race is None:
        return [name if could_be(name, world, league) else with_world(name, world)]
    is_as_before = not world or world == league.world_of(name)
    if (
        is_as_before
        and name in race.entrants
        and _WORLD_MARK
        not in "".join((*race.entrants, *race.rollers, *league.settings.reading.hosts))
    ):
        return [name]  # The usual case, with no namesake about.
    alike = [racer for racer in race.entrants if without_world(racer) == name]
    if not alike and not league.find(name, race.entrants):
        alike = [racer for racer in race.entrants if _shortens(name, without_world(racer))]
    hosts = league.settings.reading.hosts
    is_hosts = name in map(without_world, (*hosts, race.host))
    players = alike or [name]
    if is_hosts and all(_WORLD_MARK in racer for racer in alike):
        players = [name, *alike]  # The host is not racing, though a namesake may be.
    fitting = [player for player in players if could_be(player, world, league)]
    if alike and not world and not is_owner:  # A namesake who is not racing rolls too.
        fitting += sorted(r for r in race.rollers - {*alike} if without_world(r) == name != r)
    return fitting or [with_world(name, world)]


def could_be(player: str, world: str, league: League) -> bool:
    """False if a line's world is not the one that the player is named with, or has acted with."""
    key, hosts = player.casefold(), league.settings.reading.hosts
    named = [player, *(host for host in hosts if without_world(host).casefold() == key)]
    worlds = {name.partition(_WORLD_MARK)[2].casefold() for name in named} - {""}
    worlds = worlds or {league.world_of(player).casefold()} - {""}
    return not (world and worlds) or world.casefold() in worlds


def with_world(name: str, world: str) -> str:
    return f"{name}{_WORLD_MARK}{world}"


def without_world(name: str) -> str:
    return name.partition(_WORLD_MARK)[0]


def owner(league: League, race: Race | None) -> str:
    reading = league.settings.reading
    opener = race.host if race and race.origin.via == "chat" else ""
    return reading.me or opener or next(map(without_world, reading.hosts), YOU)


def _shortens(one: str, other: str) -> bool:
    """Either may be the short one, since the log's owner is known in full."""
    if "." not in one + other or one.count(" ") != 1 or other.count(" ") != 1:
        return False
    pairs = zip(one.split(), other.split(), strict=True)
    return all(a in (b, f"{b[0]}.") or b == f"{a[0]}." for a, b in pairs)
