"""Short names for racers. A host can type each in a command, and it fits that racer alone."""

import re
from collections.abc import Iterator
from functools import lru_cache

from adjudicator.league.league import League
from adjudicator.race.race import Race

_SHORT = 8
_WORD = re.compile(r"\b[^\W\d]\w+")
_OF_COMMANDS = "after and because dnf dq host in none of race the to".split()


def short_names(race: Race, league: League) -> dict[str, str]:
    """By the name that each racer is shown by."""
    shown, racers = league.names.shown, []
    for racer, join in race.entrants.items():
        mounts = join.mount, shown(join.mount, "mount", racer)
        known_by = "\n".join((racer, *league.players.names_of(racer), *mounts))
        racers.append((shown(racer, "player"), known_by.casefold()))
    return _told_apart(tuple(racers))


@lru_cache(16)
def _told_apart(racers: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """Each comes with all that they are known by. A name stays whole if no part is theirs alone."""
    short = {}
    for name, _ in racers:
        rivals = "\n".join(known_by for other, known_by in racers if other != name)
        short[name] = next((part for part in _parts(name) if part.casefold() not in rivals), name)
    return short


def _parts(name: str) -> Iterator[str]:
    words = _WORD.findall(name)
    parts = (*(word[:_SHORT] for word in words), *words)
    return (part for part in parts if part.casefold() not in _OF_COMMANDS)
