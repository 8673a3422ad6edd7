"""Tells racers from bystanders, who would miss turn after turn if they were taken to be racing."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cache

from adjudicator.errors import BadInput
from adjudicator.referee.race import FEWEST_RACERS, MOST_RACERS

_OPENING_ROUNDS = 4


def likeliest_field(rollers: list[str], cost_of: Callable[[list[str]], float]) -> list[str]:
    """`rollers` has a name for each roll, and `cost_of` says how badly a field fits them."""
    counts = Counter(rollers)
    earliest = list(dict.fromkeys(rollers[: _OPENING_ROUNDS * len(counts)]))
    keenest = sorted(earliest, key=lambda name: -counts[name])[:MOST_RACERS]
    if len(keenest) < FEWEST_RACERS:
        raise BadInput("Fewer than two players roll this game's dice there. Check --race.")

    def in_order(field: frozenset[str]) -> list[str]:
        return [name for name in earliest if name in field]

    @cache
    def cost(field: frozenset[str]) -> float:
        return cost_of(in_order(field)) if len(field) >= FEWEST_RACERS else math.inf

    # One wrong name derails a reading, so the climb starts from the best of several fair guesses.
    sizes = range(FEWEST_RACERS, len(keenest) + 1)
    guesses = [frozenset(names[:size]) for names in (keenest, earliest) for size in sizes]
    field, better = frozenset[str](), min(guesses, key=cost)
    while better != field:
        field, better = better, min(better, *(better ^ {name} for name in keenest), key=cost)
    return in_order(field)
