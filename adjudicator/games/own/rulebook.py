"""What a game's file says, once it is read, and whether that holds together for a racer."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Literal

from msgspec import Struct

Stats = Mapping[str, int]

ROLL = "roll"
"""In an effect, this name stands for the total that was just rolled."""
FARTHEST, MOST_ROUNDS, LARGEST_STAT = 100_000, 1000, 1000


class Sum(Struct, frozen=True):
    """Dice, names and a number, added up (O2). Each die and name comes with its sign."""

    dice: tuple[tuple[int, int], ...] = ()
    names: tuple[tuple[int, str], ...] = ()
    number: int = 0

    def bonus(self, stats: Stats, roll: int = 0) -> int:
        """All of it but the dice."""
        bonus = self.number
        for sign, name in self.names:
            bonus += sign * (roll if name == ROLL else stats[name])
        return bonus

    def totals(self, stats: Stats) -> range:
        bonus, ends = self.bonus(stats), [(sign, sign * sides) for sign, sides in self.dice]
        return range(bonus + sum(map(min, ends)), bonus + sum(map(max, ends)) + 1)

    def handfuls(self, rolled: int = 0) -> Iterator[tuple[int, int, int]]:
        """The sign, count and sides of each run of like dice, after the first few."""
        for (sign, sides), run in groupby(self.dice[rolled:]):
            yield sign, len(list(run)), sides


class Effect(Struct, frozen=True):
    """What a row or a space does (O5)."""

    move: Sum = Sum()
    out: bool = False
    miss: int = 0
    again: bool = False
    say: str = ""

    @property
    def ends_turn(self) -> bool:
        return self.out or self.miss > 0


class Row(Struct, frozen=True):
    label: str
    lowest: float
    highest: float
    """Either may be infinite."""
    effect: Effect


WHOLE_TOTAL = Row("", float("-inf"), float("inf"), Effect(Sum(names=((1, ROLL),))))


class Way(Struct, frozen=True):
    """A way to move: the usual one, or the choice with this word."""

    roll: Sum
    rows: tuple[Row, ...] = (WHOLE_TOTAL,)
    word: str = ""
    uses: int | None = None

    @property
    def key(self) -> str:
        """Where its rows are in the file."""
        return f"choices.{self.word}.results" if self.word else "results"

    def row_for(self, total: int) -> Row:
        for row in self.rows:
            if row.lowest <= total <= row.highest:
                return row
        raise AssertionError("A table with a gap is never raced.")


class Obstacle(Struct, frozen=True):
    name: str
    at: int
    roll: Sum
    need: int


class Rulebook(Struct, frozen=True, kw_only=True):
    usual: Way
    finish: int | None = None
    rounds: int | None = None
    order: Literal["free", "joined"] = "free"
    rolls: Literal["owners", "host", "draw"] = "owners"
    defaults: Stats = {}
    choices: Mapping[str, Way] = {}
    spaces: Mapping[int, Effect] = {}
    obstacles: tuple[Obstacle, ...] = ()
    """The nearest first."""

    @property
    def ways(self) -> list[Way]:
        return [self.usual, *self.choices.values()]

    @property
    def is_in_order(self) -> bool:
        return self.order == "joined" or self.rolls != "owners"


class Flaw(Struct, frozen=True):
    """A part of a rulebook that could not be played with some stats."""

    key: str
    kind: Literal["gap", "overlap", "endless"]
    totals: range = range(0)
    rows: tuple[str, ...] = ()


def flaws(book: Rulebook, stats: Stats) -> Iterator[Flaw]:
    for way in book.ways:
        if in_table := list(_in_table(way, stats)):
            yield from in_table
        elif way.uses is None and all(_goes_again(row) for _, row in _outcomes(way, stats)):
            yield Flaw(way.key, "endless")
        elif way is book.usual and (space := _endless_space(book, stats)) is not None:
            yield Flaw(f"spaces.{space}", "endless")


def _in_table(way: Way, stats: Stats) -> Iterator[Flaw]:
    def labels(total: int) -> tuple[str, ...]:
        return tuple(row.label for row in way.rows if row.lowest <= total <= row.highest)

    for rows, run in groupby(way.roll.totals(stats), labels):
        if len(rows) != 1:
            totals = list(run)
            yield Flaw(
                way.key, "overlap" if rows else "gap", range(totals[0], totals[-1] + 1), rows
            )


def _outcomes(way: Way, stats: Stats) -> list[tuple[int, Effect]]:
    return [(total, way.row_for(total).effect) for total in way.roll.totals(stats)]


def _goes_again(*effects: Effect) -> bool:
    return any(it.again for it in effects) and not any(it.ends_turn for it in effects)


def _endless_space(book: Rulebook, stats: Stats) -> int | None:
    """A space that keeps a racer going again among the same few places, whatever they roll."""
    if not (repeating := [at for at, effect in book.spaces.items() if _goes_again(effect)]):
        return None
    outcomes = _outcomes(book.usual, stats)

    def next_turn_from(start: int, total: int, effect: Effect) -> int | None:
        end = max(0, start + effect.move.bonus(stats, total))
        space = book.spaces.get(end, Effect()) if end != start else Effect()
        if not _goes_again(effect, space):
            return None
        return max(0, end + space.move.bonus(stats, total))

    # Some roll gives no second turn by itself, so it can only be endless where that meets a space.
    steps = next(it.move.bonus(stats, total) for total, it in outcomes if not _goes_again(it))
    trapped = {space - steps for space in repeating if space >= steps}
    while ways_out := {
        start
        for start in trapped
        if any(next_turn_from(start, *outcome) not in trapped for outcome in outcomes)
    }:
        trapped -= ways_out
    return min(trapped) + steps if trapped else None
