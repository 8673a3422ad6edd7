"""Finds the stretches of a log that look like races: players taking turns at a game's dice."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import pairwise
from statistics import median

from msgspec import Struct

from adjudicator.games.catalogue import GAMES
from adjudicator.games.game import Game
from adjudicator.reconstruction.clues import Clue

LONGEST_PAUSE = timedelta(minutes=10)

_SHORTEST_BREAK = timedelta(seconds=90)
_REGULAR, _FEWEST_ROLLS = 3, 8


class Stretch(Struct):
    clues: list[Clue]
    game: Game | None
    """None if it does not look like a race."""
    regulars: list[str]


def stretches(clues: Iterable[Clue]) -> Iterator[Stretch]:
    """Every clue is in one of them."""
    session: list[Clue] = []
    for clue in clues:
        if session and abs(clue.origin.at - session[-1].origin.at) > LONGEST_PAUSE:
            yield from _split(session)
            session = []
        session.append(clue)
    yield from _split(session)


def _split(session: list[Clue]) -> list[Stretch]:
    """At each break that is long for the pace of play. A loose end stays with its race."""
    times = [(index, clue.origin.at) for index, clue in enumerate(session) if clue.roll]
    gaps = [(earlier + 1, later_at - at) for (earlier, at), (_, later_at) in pairwise(times)]
    pace = median(gap.total_seconds() for _, gap in gaps) if gaps else 0
    longest = max(_SHORTEST_BREAK, timedelta(seconds=10 * pace))
    cuts = [0, *(index for index, gap in gaps if gap > longest), len(session)]
    found: list[Stretch] = []
    for start, end in pairwise(cuts):
        stretch = _judged(session[start:end])
        rollers = {clue.roll.name for clue in stretch.clues if clue.roll}
        if found and found[-1].game and not stretch.game and rollers <= set(found[-1].regulars):
            found[-1].clues += stretch.clues
        elif stretch.clues:
            found.append(stretch)
    return found


def _judged(clues: list[Clue]) -> Stretch:
    rolls = [clue.roll for clue in clues if clue.roll]
    dice = Counter(roll.dice for roll in rolls)
    game = max(GAMES.values(), key=lambda game: sum(dice[die] for die in game.die_names))
    counts = Counter(roll.name for roll in rolls if roll.dice in game.die_names)
    regulars = [name for name, count in counts.items() if count >= _REGULAR]
    is_race = len(regulars) > 1 and sum(counts[name] for name in regulars) >= _FEWEST_ROLLS
    return Stretch(clues, game if is_race else None, regulars)
