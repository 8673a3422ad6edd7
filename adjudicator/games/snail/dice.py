"""What each snail roll is for, and the table that it is read on."""

from typing import Literal

from msgspec import Struct

from adjudicator.games.play import Due

Purpose = Literal["move", "burst", "check", "stop", "clear"]


class Table(Struct, frozen=True):
    """A d20 table, by the lowest roll for each outcome."""

    rule: str
    two_spots: int
    one_spot: int
    safe: int

    def spots(self, roll: int) -> int:
        return (roll >= self.one_spot) + (roll >= self.two_spots)


TRACK = Table("S3", two_spots=20, one_spot=10, safe=2)
SHORTCUT = {
    "critical": Table("S19", two_spots=19, one_spot=10, safe=4),
    "harmless": Table("S19", two_spots=19, one_spot=10, safe=3),
}
CHECK = Table("S4", two_spots=21, one_spot=20, safe=10)
CLEARS_WRECK = 10
BURST_ROLLS = 3


class SnailDue(Due, frozen=True):
    purpose: Purpose
    table: Table = TRACK
    rolls_left: int = 1

    @property
    def in_a_row(self) -> int:
        return self.rolls_left


CRASH_CHECK = SnailDue("S4", "check", (20,), CHECK)
CALLED_STOP = SnailDue("S12", "stop", (3,))
FORCED_STOP = SnailDue("S16", "stop", (3,))
HELD_STOP = SnailDue("S8", "stop", (3,))
CLEARANCE = SnailDue("S9", "clear", (20,))
