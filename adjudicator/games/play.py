"""What every game's race shares: events, rolls that are due, rounds, retiring and places."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, ClassVar, Literal

from msgspec import Struct

Status = Literal["running", "finished", "dnf", "dq"]
Pose = Literal["", "boost", "shortcut", "pit", "resting", "shaky", "stuck", "smoking", "crashed"]
"""How a racer is drawn, if not simply racing."""
Figure = Literal["snail", "rat", "car", "runner"]
Scenery = Literal[
    "shortcut", "pacer", "hurdle", "water", "rocks", "slick", "cheese", "star", "corner", "curve"
]
"""What there is a drawing of. A pacer is a figure that leads the field while it may not race."""

HOST = "the host"
"""Stands for a racer, where a roll is the host's own to make."""

_status_of = attrgetter("status")


class Event(Struct, frozen=True, gc=False):
    """Something that happened, or the reason that it may not, under a numbered rule."""

    rule: str

    quiet: ClassVar[bool] = False
    """Whether it is shown only in a career's history, and left out of the ruling."""
    is_breach: ClassVar[bool] = False
    """Whether it puts a racer out for a duty that they have skipped."""


class RacerEvent(Event, frozen=True):
    racer: str


class Refusal(Event, frozen=True):
    """A reason why an act is not allowed. The game's wording has a sentence for each."""

    reason: str
    facts: Mapping[str, Any]
    """What fills the sentence's blanks."""


class Illegal(Exception):
    """The rules forbid an act. Nothing has changed."""

    def __init__(self, why: Event) -> None:
        self.why = why


def refusal(rule: str, reason: str, **facts: object) -> Illegal:
    return Illegal(Refusal(rule, reason, facts))


class RoundOpened(Event, frozen=True):
    round: int


class RoundPassed(Event, frozen=True):
    """A round in which nobody owed a roll."""

    round: int


class OutOfTheRace(RacerEvent, frozen=True):
    status: Status


class Course(Struct, frozen=True):
    """A race's set-up, once it is checked."""

    @property
    def division(self) -> str | None:
        """The part of the championship that it is in, if any. None if it scores nothing."""
        return ""


class Due(Struct, frozen=True, gc=False):
    """A roll that a racer can make now."""

    rule: str
    purpose: str
    dice: tuple[int, ...]
    """The sides of each die that would count, the usual one first."""

    @property
    def in_a_row(self) -> int:
        """How many such rolls are due one after another, so that they may be rolled at once."""
        return 1

    @property
    def is_summed(self) -> bool:
        """Whether only the total of those rolls matters."""
        return False


class Position(Struct, frozen=True):
    racer: str
    status: Status
    distance: int
    rank: tuple[int, ...]
    """Among racers of one status, lower is further ahead and equal is a dead heat."""
    notes: tuple[str, ...] = ()
    """Short labels, the most pressing first."""
    details: tuple[str, ...] = ()
    """Labels that are left out where room is short."""
    extras: Mapping[str, int | None] = {}
    """What the game adds to the racer's result."""
    pose: Pose = ""


class Result(Struct, frozen=True):
    racer: str
    place: int | None
    status: Status | Literal["entered"]
    points: int
    mount: str
    team: str
    extras: Mapping[str, int | None] = {}


class Landmark(Struct, frozen=True):
    distance: int
    name: str
    symbol: str
    """One character, to show it by in text."""
    scenery: Scenery
    until: int = 0
    """Where it ends, if it is a stretch of the course."""


class Racer(Struct):
    """One racer's state during a race. Each game adds what it keeps track of."""

    name: str
    status: Status = "running"
    left_in: int = 0
    """The round in which they were put out, if they were."""


class Play:
    """One race of one game: a state machine with no I/O, clock, randomness or words.

    It says what is owed, what an act does, and who is where. A game supplies `turn`, `why_waiting`,
    `roll`, `enter`, `move` and `positions`, and extends the rest where its rules differ.
    """

    length: int | None = None
    """The distance to the line, or None if distances only say who is ahead."""
    takes_latecomers = True
    host_rolls = False
    """Whether the host makes the racers' rolls for them."""

    def __init__(self, racers: Iterable[Racer]) -> None:
        self.racers: Mapping[str, Racer] = {racer.name: racer for racer in racers}
        self.round = 0
        self.owed: dict[str, Due] = {}
        """The rolls that the round is waiting for. The round is closed when there are none."""

    # What is owed

    @property
    def running(self) -> list[str]:
        return [name for name, racer in self.racers.items() if racer.status == "running"]

    @property
    def is_running(self) -> bool:
        """Whether any racer is."""
        return "running" in map(_status_of, self.racers.values())

    def takes_part(self, racer: str) -> bool:
        """Whether a racer can still have a roll to make, running or not."""
        return self.racers[racer].status == "running"

    def turn(self, racer: str) -> Due | None:
        """The roll that the round should wait for from a racer who takes part, if any."""
        raise NotImplementedError

    def update_owed(self, racers: Iterable[str]) -> None:
        for racer in racers:
            if self.takes_part(racer) and (due := self.turn(racer)):
                self.owed[racer] = due
            else:
                self.owed.pop(racer, None)

    def due(self, racer: str) -> Due | None:
        """What a racer owes, or may roll though the round would not wait for it."""
        return self.owed.get(racer)

    def excuse(self, racer: str) -> Event:
        """Why nothing is due from a racer."""
        if self.takes_part(racer):
            return self.why_waiting(racer)
        return OutOfTheRace("G3", racer, self.racers[racer].status)

    def why_waiting(self, racer: str) -> Event:
        """Why nothing is due from a racer who still takes part."""
        raise NotImplementedError

    def next_round(self) -> list[Event]:
        self.round += 1
        self.update_owed(self.racers)
        return [(RoundOpened if self.owed else RoundPassed)("G5", self.round)]

    # What an act does

    def roll(self, racer: str, value: int, sides: int) -> list[Event]:
        """Takes a die that is due."""
        raise NotImplementedError

    def roll_together(self, racer: str, total: int, count: int) -> list[Event]:
        """Takes several dice that are due, in a game that sums them."""
        raise NotImplementedError

    def call(self, racer: str, word: str) -> list[Event]:
        """Takes one of the calls in the game's dialect."""
        raise NotImplementedError

    def enter(self, racer: str, stats: Any) -> list[Event]:
        """Puts a latecomer on the start line, to race from the next round. `stats` are theirs."""
        raise NotImplementedError

    def move(self, racer: str, distance: int) -> list[Event]:
        """Puts a running racer at a distance. The events are only those that follow from it."""
        raise NotImplementedError

    def cut_short(self) -> list[Event]:
        """Ends the race before all are home. A game extends it to place the rest its own way."""
        return []

    def skip(self, racer: str) -> list[Event]:
        """Makes a racer who owes a roll miss the turn. A game with no skips gets only deadlines."""
        del self.owed[racer]
        return []

    def retire(self, racer: str, *, by_host: bool) -> list[Event]:
        self.check_running(racer)
        return self.put_out(racer, "dnf")

    def disqualify(self, racer: str) -> list[Event]:
        if self.racers[racer].status == "dq":
            raise Illegal(OutOfTheRace("G7", racer, "dq"))
        return self.put_out(racer, "dq")

    def check_running(self, racer: str) -> None:
        if (status := self.racers[racer].status) != "running":
            raise Illegal(OutOfTheRace("G7", racer, status))

    def put_out(self, racer: str, status: Status) -> list[Event]:
        """Takes a racer out of the race. A game extends it with what that means for the others."""
        self.racers[racer].status, self.racers[racer].left_in = status, self.round
        self.owed.pop(racer, None)
        return []

    # Who is where

    def positions(self) -> list[Position]:
        """Every racer's position, in order of joining."""
        raise NotImplementedError

    def landmarks(self) -> list[Landmark]:
        return []

    def itinerary(self) -> list[Scenery | None]:
        """What each round is run over, in a race that has a set number of them and no line."""
        return []
