"""What can happen in a car race, what each roll is for, and why one is not due."""

from adjudicator.games.car.track import Accident, Kind, Part, Speed
from adjudicator.games.play import Due, Event


class TurnDue(Due, frozen=True):
    part: Part
    trs: int
    penalty: int

    @property
    def needed(self) -> int:
        return self.part.difficulty - self.trs + self.penalty


class AccidentDue(Due, frozen=True):
    kind: Kind


class CarEvent(Event, frozen=True):
    racer: str


class Gained(Event, frozen=True):
    """Metres that need no dice: at the start, or on a straight."""

    part: int
    slowest: float
    gains: tuple[tuple[str, float, int], ...]
    """Each racer, with the rating that earned the metres."""


class Foregone(CarEvent, frozen=True):
    cannot_pass: tuple[int, ...]
    cannot_fail: tuple[int, ...]


class TurnOpened(Event, frozen=True):
    number: int
    part: Part
    zones: tuple[tuple[str, ...], ...]
    dues: dict[str, TurnDue]


class LineRolled(CarEvent, frozen=True):
    roll: int


class LineTied(Event, frozen=True):
    racers: tuple[str, ...]


class LineWon(CarEvent, frozen=True):
    pass


class LineGained(CarEvent, frozen=True):
    metres: int


class SpeedDeclared(CarEvent, frozen=True):
    speed: Speed


class TurnTaken(CarEvent, frozen=True):
    speed: Speed
    roll: int
    due: TurnDue
    start: int
    gain: int


class Crashed(CarEvent, frozen=True):
    roll: int
    accident: Accident
    start: int


class Warned(CarEvent, frozen=True):
    pass


class TimedOut(CarEvent, frozen=True):
    pass


class PartDone(CarEvent, frozen=True):
    pass


class AwaitsLine(CarEvent, frozen=True):
    winner: str
    """Blank until the line is won."""


class UnknownTrack(Event, frozen=True):
    name: str
    known: tuple[str, ...]
