"""Knows a race by its dice, whoever's log it is in and however that is cut, dated or read."""

from collections.abc import Iterable, Iterator

from adjudicator.reconstruction.clues import Clue
from adjudicator.referee.acts import Throw
from adjudicator.referee.rulings import Ruling

_RUN = 5

_Roll = tuple[str, int]


class Fingerprint:
    def __init__(self, number: int, rulings: Iterable[Ruling]) -> None:
        self.number = number
        throws = [(r, r.act) for r in rulings if isinstance(r.act, Throw) and not r.is_bystanders]
        rolls = [(ruling.who.casefold(), throw.value) for ruling, throw in throws]
        self._rollers = {name for name, _ in rolls}
        self._runs = set(_runs(rolls))

    def find_in(self, clues: list[Clue]) -> slice | None:
        """Where these clues hold at least half of the race."""
        rolls = {
            index: (clue.roll.name.casefold(), clue.roll.value)
            for index, clue in enumerate(clues)
            if clue.roll and clue.roll.name.casefold() in self._rollers
        }
        found = [at for at, run in enumerate(_runs(list(rolls.values()))) if run in self._runs]
        if not found or 2 * len(found) < len(self._runs):
            return None
        indexes = list(rolls)
        return slice(indexes[found[0]], indexes[found[-1] + _RUN - 1] + 1)


def _runs(rolls: list[_Roll]) -> Iterator[tuple[_Roll, ...]]:
    return (tuple(rolls[at : at + _RUN]) for at in range(len(rolls) - _RUN + 1))
