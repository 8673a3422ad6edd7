"""Finds the stretches of a log that look like races: players taking turns at a game's dice."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import pairwise
from statistics import median

from msgspec import Struct

from adjudicator.games.game import Game
from adjudicator.reconstruction.clues import Clue

LONGEST_PAUSE, LONGEST_PAUSE_BY_POST = timedelta(minutes=10), timedelta(days=14)

_SHORTEST_BREAK = timedelta(seconds=90)
_REGULAR, _FEWEST_ROLLS, _WINDOW, USUAL_FIELD = 3, 8, 40, 10
_LONGEST_SILENCE = 6
"""In rounds, such as a snail's in the pit."""


class Stretch(Struct):
    clues: list[Clue]
    game: Game | None
    """None if it does not look like a race."""
    regulars: list[str]


def stretches(clues: Iterable[Clue], games: Sequence[Game]) -> Iterator[Stretch]:
    """Every clue is in one of them. Of games whose dice fit as well, the first is taken."""
    session: list[Clue] = []
    for clue in clues:
        longest = LONGEST_PAUSE_BY_POST if clue.origin.link else LONGEST_PAUSE
        if session and abs(clue.origin.at - session[-1].origin.at) > longest:
            yield from _split(session, games)
            session = []
        session.append(clue)
    yield from _split(session, games)


def pauses(clues: list[Clue]) -> list[int]:
    """Where play takes up again after a break that is long for its pace."""
    times = [(index, clue.origin.at) for index, clue in enumerate(clues) if clue.roll]
    gaps = [(earlier + 1, later_at - at) for (earlier, at), (_, later_at) in pairwise(times)]
    pace = median(gap.total_seconds() for _, gap in gaps) if gaps else 0
    longest = max(_SHORTEST_BREAK, timedelta(seconds=10 * pace))
    return [index for index, gap in gaps if gap > longest]


def _split(session: list[Clue], games: Sequence[Game]) -> list[Stretch]:
    cuts = [0]
    for index in pauses(session):
        if _field_changes(_rollers(session[cuts[-1] : index]), _rollers(session[index:])):
            cuts.append(index)
    parts = (session[start:end] for start, end in pairwise([*cuts, len(session)]) if end)
    return [_judged(part, games) for part in parts]


def _rollers(clues: list[Clue]) -> list[str]:
    return [clue.name for clue in clues if clue.roll]


def _field_changes(before: list[str], after: list[str]) -> bool:
    """A race's field only dwindles, so when others take up rolling, it is another race."""
    crowd = max(len(set(before[-_WINDOW:])), len(set(after[:_WINDOW])))
    scale = math.ceil(crowd / USUAL_FIELD)  # A larger field takes longer to come round.
    if _is_few(before):
        return not set(before) & set(after[: scale * _WINDOW])
    field, counts = len(set(before[-scale * _FEWEST_ROLLS :])), Counter(after[: scale * _WINDOW])
    often = max(_REGULAR, median(counts.values()) / 2) if counts else 0
    regulars = {name for name, count in counts.items() if count >= often}
    newcomers = regulars - set(before[-max(2 * _FEWEST_ROLLS, _LONGEST_SILENCE * field) :])
    return len(newcomers) >= min(2, len(regulars) / 2) > 0


def could_be_a_warm_up(clues: list[Clue]) -> bool:
    return bool(rollers := _rollers(clues)) and _is_few(rollers)


def _is_few(rollers: list[str]) -> bool:
    """Too few to have been a race, or to show everybody who is in one."""
    return len(rollers) < max(_FEWEST_ROLLS, _REGULAR * len(set(rollers)))


def _judged(clues: list[Clue], games: Sequence[Game]) -> Stretch:
    rolls = [(clue.name, clue.roll.dice) for clue in clues if clue.roll]
    keenness = Counter(name for name, _ in rolls)
    dice = Counter(die for name, die in rolls if keenness[name] >= _REGULAR)
    game = max(games, key=lambda game: sum(dice[die] for die in game.die_names))
    counts = Counter(name for name, die in rolls if die in game.die_names)
    regulars = [name for name, count in counts.items() if count >= _REGULAR]
    is_race = len(regulars) > 1 and sum(counts[name] for name in regulars) >= _FEWEST_ROLLS
    return Stretch(clues, game if is_race else None, regulars)
