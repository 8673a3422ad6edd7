"""The circuit (S1) and its shortcuts (S17)."""

from collections.abc import Sequence

from msgspec import Struct

from adjudicator.games.play import Course, Illegal
from adjudicator.games.snail import events

SHORTEST, LONGEST = 2, 1000


class Shortcut(Struct, frozen=True):
    entrance: int
    rejoin: int
    steps: int


class Circuit(Course, frozen=True):
    length: int = 10
    shortcuts: tuple[Shortcut, ...] = (Shortcut(2, 5, 2), Shortcut(6, 9, 2))

    def shortcut_at(self, spot: int) -> Shortcut | None:
        return next((shortcut for shortcut in self.shortcuts if shortcut.entrance == spot), None)


def lay_out(length: int | None = None, shortcuts: Sequence[Sequence[int]] = ()) -> Circuit:
    if length is None and not shortcuts:
        return Circuit()
    length = Circuit().length if length is None else length
    if not SHORTEST <= length <= LONGEST:
        raise Illegal(events.BadLength("S1", length, SHORTEST, LONGEST))
    laid: dict[int, Shortcut] = {}
    for entrance, rejoin, steps in sorted(map(tuple, shortcuts)):
        if not (0 < entrance < rejoin < length and 0 < steps <= rejoin - entrance):
            raise Illegal(events.BadShortcut("S17", entrance, rejoin, steps, length))
        if entrance in laid:
            raise Illegal(events.SharedEntrance("S17", entrance))
        laid[entrance] = Shortcut(entrance, rejoin, steps)
    return Circuit(length, tuple(laid.values()))
