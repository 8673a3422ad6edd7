"""Who hosted a race that had no commands, and where their calls show that it began."""

from collections import Counter
from collections.abc import Sequence

from adjudicator.games.game import Game
from adjudicator.league.league import League
from adjudicator.reconstruction.clues import Clue
from adjudicator.reconstruction.stretches import could_be_a_warm_up
from parsers.chat.round_calls import NEXT, StartCall

_FEWEST_CALLS, _FIRST_ROLLS, _A_RACERS_ROLLS = 2, 3, 3


def likely_hosts(clues: list[Clue], game: Game) -> tuple[str, ...]:
    """Those who did what a host did in place of commands: called rounds, or rolled the course."""
    if game.host_rolls:
        return tuple(name for name, _ in Counter(c.name for c in clues if c.roll).most_common(1))
    rollers = [clue.name for clue in clues if clue.roll and clue.roll.dice == game.hosts_die]
    return (
        *(name for name, _ in Counter(rollers[:_FIRST_ROLLS]).most_common(1)),
        *_keenest_caller(clues),
    )


def from_the_start(clues: list[Clue], game: Game, league: League) -> list[Clue]:
    """Without others' round calls, or rolls from before the call that starts the race."""
    hosts = _callers(clues, league)
    # With no host to be found, whoever starts the race and does not run in it will do.
    starters = hosts or {clue.name for clue in clues} - _racers(clues)
    calls = (at for at, c in enumerate(clues) if c.call and c.name in starters)
    # Where the host rolls a course, the racers roll for their order before the first round too.
    start = (
        0
        if game.hosts_die or game.host_rolls
        else next((at for at in calls if _starts(clues, at, hosts)), 0)
    )
    return [clue for clue in clues[start:] if not clue.round or clue.name in hosts]


def _starts(clues: list[Clue], at: int, hosts: set[str]) -> bool:
    before, call = clues[:at], clues[at]
    if any(clue.round > 0 and clue.name in hosts for clue in before):
        return False
    # "They're off!" may be said of the first round's rolls. If so, the second is called next.
    following = next((clue for clue in clues[at + 1 :] if clue.roll or clue.round), call)
    is_off = call.call == StartCall(is_plain=True) and (following.roll or following.round == 1)
    is_early = could_be_a_warm_up(before) or not any(clue.roll for clue in before)
    return call.round == 1 or bool(is_off and is_early)


def _callers(clues: list[Clue], league: League) -> set[str]:
    """A host speaks under an account's name and a character's, such as Marshal and Marshal Grey."""
    speakers, racers = {clue.name for clue in clues if clue.call}, _racers(clues)

    def names_of(hosts: Sequence[str]) -> set[str]:
        linked = {name for name in speakers if league.players.find(name, hosts)}
        alike = {name for name in speakers if any(_is_like(name, host) for host in hosts)}
        return linked | (alike - racers)

    named = names_of(league.settings.reading.hosts)
    calls = sum(bool(clue.round) and clue.name in named for clue in clues)
    keenest = _keenest_caller([clue for clue in clues if clue.name not in named])
    is_outdone = keenest and keenest[0] not in racers and calls < _FEWEST_CALLS
    return named | names_of(keenest) if is_outdone else named


def _is_like(one: str, other: str) -> bool:
    shorter, longer = sorted((one.casefold(), other.casefold()), key=len)
    return shorter.split()[0] in longer


def _keenest_caller(clues: list[Clue]) -> list[str]:
    """A racer's "Roll!" is only impatience."""
    racers = _racers(clues)
    calls = (c.name for c in clues if c.round and not (c.round == NEXT and c.name in racers))
    return [name for name, count in Counter(calls).most_common(1) if count >= _FEWEST_CALLS]


def _racers(clues: list[Clue]) -> set[str]:
    rolls = Counter(clue.name for clue in clues if clue.roll)
    return {name for name, count in rolls.items() if count >= _A_RACERS_ROLLS}
