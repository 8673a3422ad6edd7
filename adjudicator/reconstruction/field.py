"""Tells racers from bystanders, who would miss turn after turn if they were racing."""

import math
from collections import Counter
from collections.abc import Callable

from adjudicator.errors import BadInput
from adjudicator.race.race import FEWEST_RACERS, MOST_RACERS
from adjudicator.reconstruction.search import STRAY_ROLL, Reading
from parsers import declarations as d

KNOCK_ON = 12.0
"""The most that a wrong name or a wrong start is expected to cost the other racers."""
_ANY_MISSED_TURN = 2.0
_OPENING_ROUNDS = 4

_Field = frozenset[str]


def likeliest_field(rollers: list[str], read: Callable[[list[str], float], Reading]) -> list[str]:
    """The racers, in order. `rollers` has a name for each roll.

    `read` gives the best reading with a field, and may give up at a cost. That is slow, so a field
    is tried only if the best reading so far gives some hope of it.
    """
    counts = Counter(rollers)
    earliest = list(dict.fromkeys(rollers[: _OPENING_ROUNDS * len(counts)]))
    keenest = sorted(earliest, key=lambda name: -counts[name])[:MOST_RACERS]
    if len(keenest) < FEWEST_RACERS:
        raise BadInput("Fewer than two players roll this game's dice there. Check --race.")

    # One wrong name derails a reading, so the climb may leap to any of several fair guesses.
    sizes = range(FEWEST_RACERS, len(keenest) + 1)
    guesses = [_Field(names[:size]) for names in (keenest, earliest) for size in sizes]
    rolls = {name: counts[name] for name in keenest}
    racers, lowest = list[str](), math.inf
    hopeful, tried = [_Field(keenest)], set[_Field]()
    while hopeful:
        if (field := hopeful.pop(0)) in tried or len(field) < FEWEST_RACERS:
            continue
        tried.add(field)
        reading = read(in_order := [name for name in earliest if name in field], lowest)
        # Of two fields that fit as well, the larger has a bystander who seems to have left.
        if (cost := _cost(reading), len(field)) < (lowest, len(racers)):
            racers, lowest = in_order, cost
            hopeful = _hopeful(field, reading, rolls, guesses)
    return racers


def _cost(reading: Reading) -> float:
    """Many races have no missed turn at all, so a field that needs none is likelier."""
    needs_one = any(isinstance(act, d.Skip) for _, act in reading.supposed)
    return reading.cost + _ANY_MISSED_TURN * needs_one


def _hopeful(
    field: _Field, reading: Reading, rolls: dict[str, int], guesses: list[_Field]
) -> list[_Field]:
    """The fields that may fit better than this one does, with the most promising first."""
    savings = {
        name: STRAY_ROLL * count * (-1 if name in field else 1) for name, count in rolls.items()
    }
    for name, cost in reading.oddities:
        if name in field:
            savings[name] += cost
    misfits = {name for name in field if savings[name] > 0}
    others = (field - misfits, *guesses, *(field ^ {name} for name in rolls))
    hopes = {other: sum(savings[name] for name in other ^ field) for other in others}
    return sorted((it for it in hopes if hopes[it] > -KNOCK_ON), key=lambda it: -hopes[it])
