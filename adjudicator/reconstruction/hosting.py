"""What a host of those days did, in place of commands: called the rounds, or rolled the course."""

from collections import Counter

from adjudicator.games.game import Game
from adjudicator.reconstruction.clues import Clue
from adjudicator.league.league import League
from parsers.messages import Speech

_FEWEST_CALLS, _FIRST_ROLLS = 2, 3


def likely_hosts(clues: list[Clue], game: Game) -> tuple[str, ...]:
    callers = Counter(c.message.name for c in clues if c.round and isinstance(c.message, Speech))
    rollers = [c.roll.name for c in clues if c.roll and c.roll.dice == game.hosts_die]
    return (
        *(name for name, _ in Counter(rollers[:_FIRST_ROLLS]).most_common(1)),
        *(name for name, calls in callers.most_common(1) if calls >= _FEWEST_CALLS),
    )


def from_the_start(clues: list[Clue], game: Game, league: League) -> list[Clue]:
    """Without others' round calls, or rolls from before the call for the first round."""
    hosts = league.settings.reading.hosts
    clues = [
        clue
        for clue in clues
        if not (clue.round and isinstance(clue.message, Speech))
        or league.players.find(clue.message.name, hosts)
    ]
    first_call = next((at for at, clue in enumerate(clues) if clue.round), 0)
    # Where the host rolls a course, the racers roll for their order before the first round too.
    starts_there = clues[first_call].round == 1 and not game.hosts_die
    return clues[first_call:] if starts_there else clues
