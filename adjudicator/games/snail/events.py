"""What can happen in a snail race, and why an act can be refused."""

from adjudicator.games.play import Event
from adjudicator.games.snail.dice import Purpose


class SnailEvent(Event, frozen=True):
    racer: str


class Moved(SnailEvent, frozen=True):
    purpose: Purpose
    roll: int
    start: int
    spots: int
    on_shortcut: bool
    burst_roll: int


class Stopped(SnailEvent, frozen=True):
    """Some of a move was lost at a limit."""

    spot: int


class AtRisk(SnailEvent, frozen=True):
    pass


class Crashed(SnailEvent, frozen=True):
    roll: int


class Finished(SnailEvent, frozen=True):
    past_the_line: int


class Unpitted(SnailEvent, frozen=True):
    is_breach = True


class Pitted(SnailEvent, frozen=True):
    roll: int
    round: int


class PitCalled(SnailEvent, frozen=True):
    pass


class StayedOut(SnailEvent, frozen=True):
    pass


class TookShortcut(SnailEvent, frozen=True):
    entrance: int
    rejoin: int
    steps: int


class Rejoined(SnailEvent, frozen=True):
    pass


class WreckRolled(SnailEvent, frozen=True):
    roll: int
    cleared: bool


class WreckCleared(SnailEvent, frozen=True):
    pass


class SafetySnailOut(Event, frozen=True):
    limit: int


class SafetySnailIn(Event, frozen=True):
    pass


class BadLength(Event, frozen=True):
    length: int
    shortest: int
    longest: int


class BadShortcut(Event, frozen=True):
    entrance: int
    rejoin: int
    steps: int
    length: int


class SharedEntrance(Event, frozen=True):
    entrance: int


class TurnTaken(SnailEvent, frozen=True):
    round: int


class InThePit(SnailEvent, frozen=True):
    burst_round: int


class Held(SnailEvent, frozen=True):
    spot: int


class OwnWreck(SnailEvent, frozen=True):
    pass


class MidStop(SnailEvent, frozen=True):
    pass


class NoCall(SnailEvent, frozen=True):
    pass


class MustStop(SnailEvent, frozen=True):
    pass


class NoEntrance(SnailEvent, frozen=True):
    spot: int
    entrances: tuple[int, ...]


class AlreadyOnShortcut(SnailEvent, frozen=True):
    rejoin: int


class ShortcutsClosed(Event, frozen=True):
    pass
