"""The rules of a snail race: its circuit, its dice, what can happen, and the race itself."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import astuple, replace

from adjudicator.games.play import (
    Course,
    Due,
    Event,
    Landmark,
    Play,
    Pose,
    Position,
    Racer,
    RacerEvent,
    Refusal,
    Status,
    refusal,
)
from adjudicator.games.snail.rulebook import LONGEST, SHORTEST, STANDARD, Rulebook, Shortcut, Table


class Switches(Struct, frozen=True):
    unpitted: Annotated[
        Literal["hold", "disqualify"],
        Meta(
            description='S16. A snail that has made no pit stop: "hold" keeps it one spot short '
            'of the line until it stops, and "disqualify" throws it out at the line.'
        ),
    ] = "hold"
    shortcut_three: Annotated[
        Literal["critical", "harmless"],
        Meta(description='S20. Whether a 3 on a shortcut is "critical" or "harmless".'),
    ] = "critical"
    safety_shortcuts: Annotated[
        Literal["closed", "open"],
        Meta(description='S21. Whether shortcuts are "closed" or "open" under the Safety Snail.'),
    ] = "closed"
    early_finish: Annotated[
        Literal["stopped_first", "distance"],
        Meta(
            description='S22. After `!finish`, "stopped_first" places snails that still owe their '
            'pit stop behind those that made it, and "distance" goes by distance alone.'
        ),
    ] = "stopped_first"


class Circuit(Course, frozen=True):
    length: int = STANDARD.length
    shortcuts: tuple[Shortcut, ...] = STANDARD.shortcuts
    book: Rulebook = STANDARD

    def shortcut_at(self, spot: int) -> Shortcut | None:
        return next((shortcut for shortcut in self.shortcuts if shortcut.entrance == spot), None)


def lay_out(
    book: Rulebook, length: int | None = None, shortcuts: Sequence[Sequence[int]] = ()
) -> Circuit:
    if length is None and not shortcuts:
        length, shortcuts = book.length, [*map(astuple, book.shortcuts)]
    length = book.length if length is None else length
    if not SHORTEST <= length <= LONGEST:
        raise refusal("S1", "bad length", length=length, shortest=SHORTEST, longest=LONGEST)
    laid: dict[int, Shortcut] = {}
    for entrance, rejoin, steps in sorted(map(tuple, shortcuts)):
        shortcut = Shortcut(entrance, rejoin, steps)
        if not shortcut.fits(length):
            raise refusal("S17", "bad shortcut", shortcut=shortcut, last=length - 1)
        if entrance in laid:
            raise refusal("S17", "shared entrance", spot=entrance)
        laid[entrance] = shortcut
    return Circuit(length, tuple(laid.values()), book)


# Dice


Purpose = Literal["move", "burst", "check", "stop", "clear"]


_DISPUTED_ROLL = 3
"""The roll that the rulebook's table for a shortcut has in two rows (S20)."""


def shortcut_table(book: Rulebook, switches: Switches) -> Table:
    table = book.on_shortcut
    if switches.shortcut_three == "harmless" and table.safe == _DISPUTED_ROLL + 1:
        return replace(table, safe=_DISPUTED_ROLL)
    return table


class SnailDue(Due, frozen=True):
    purpose: Purpose


class TableDue(SnailDue, frozen=True):
    """A roll that is read from a table: to move, in a burst, or for a crash check."""

    table: Table


class BurstDue(TableDue, frozen=True):
    number: int
    rolls: int

    @property
    def in_a_row(self) -> int:
        return self.rolls - self.number + 1


class ClearanceDue(SnailDue, frozen=True):
    needed: int


# What can happen


class Moved(RacerEvent, frozen=True):
    purpose: Purpose
    roll: int
    start: int
    spots: int
    on_shortcut: bool
    burst: tuple[int, ...]
    """Which roll of a burst it is, and out of how many. Empty if it is not in one."""


class Stopped(RacerEvent, frozen=True):
    """Some of a move was lost at a limit."""

    spot: int
    stops_made: int = 0


class AtRisk(RacerEvent, frozen=True):
    pass


class Crashed(RacerEvent, frozen=True):
    roll: int
    needed: int


class Finished(RacerEvent, frozen=True):
    past_the_line: int


class Unpitted(RacerEvent, frozen=True):
    stops_made: int

    is_breach = True


class Pitted(RacerEvent, frozen=True):
    roll: int
    round: int


class PitCalled(RacerEvent, frozen=True):
    die: int


class StayedOut(RacerEvent, frozen=True):
    pass


class TookShortcut(RacerEvent, frozen=True):
    shortcut: Shortcut


class Rejoined(RacerEvent, frozen=True):
    pass


class WreckRolled(RacerEvent, frozen=True):
    roll: int
    cleared: bool
    needed: int


class WreckCleared(RacerEvent, frozen=True):
    pass


class StopsOwed(Event, frozen=True):
    racers: tuple[str, ...]


class SafetySnailOut(Event, frozen=True):
    limit: int


class SafetySnailIn(Event, frozen=True):
    pass


# The race


_POSES: dict[str, Pose] = {
    "at risk": "shaky",
    "in pit": "pit",
    "burst": "boost",
    "on shortcut": "shortcut",
}


class Snail(Racer):
    spot: int = 0
    turn_taken: bool = False
    at_risk: bool = False
    crashed: bool = False
    wreck: bool = False
    held: bool = False
    pit_called: bool = False
    stops_made: int = 0
    burst_round: int = 0
    burst_rolls: int = 0
    shortcut: range = range(0)
    """The spots that it counts as being on along its shortcut. Empty on the track."""
    first_round: int = 1
    finish: tuple[int, ...] = ()

    @property
    def rejoin(self) -> int:
        """Where its shortcut ends, or 0 on the track."""
        return self.shortcut.stop


class SnailRace(Play):
    racers: Mapping[str, Snail]
    length: int

    def __init__(
        self, circuit: Circuit, racers: Sequence[str], switches: Switches, stats: object
    ) -> None:
        super().__init__(map(Snail, racers))
        self.circuit, self.length, self.switches = circuit, circuit.length, switches
        self.book, self._on_shortcut = circuit.book, shortcut_table(circuit.book, switches)
        self.safety_limit: int | None = None
        self.demoted: tuple[str, ...] = ()
        """Those who still owed their stop when the race was cut short."""

    # What is owed

    def takes_part(self, racer: str) -> bool:
        return self.racers[racer].status == "running" or self.racers[racer].wreck

    def turn(self, racer: str) -> Due | None:
        turn = self._may_roll(self.racers[racer])
        return None if turn and turn.rule == "S8" else turn  # A held snail need not stop.

    def due(self, racer: str) -> Due | None:
        return self.owed.get(racer) or (self._may_roll(self.racers[racer]) if self.owed else None)

    def _may_roll(self, snail: Snail) -> SnailDue | None:
        if snail.turn_taken:
            return None
        book = self.book
        if snail.status != "running":
            needed = book.safety_snail.clears_wreck
            return ClearanceDue("S9", "clear", (book.die,), needed) if snail.wreck else None
        rule, table = ("S19", self._on_shortcut) if snail.shortcut else ("S3", book.on_track)
        if snail.burst_rolls and self.round >= snail.burst_round and not snail.held:
            rolls = book.pit_stop.burst
            return BurstDue(
                "S15", "burst", (book.die,), table, rolls - snail.burst_rolls + 1, rolls
            )
        if snail.at_risk:
            return TableDue("S4", "check", (book.die,), book.crash_check)
        if snail.burst_rolls:
            return None
        if self._must_stop(snail):
            return self._stop_due("S16")
        if snail.pit_called:
            return self._stop_due("S12")
        return self._stop_due("S8") if snail.held else TableDue(rule, "move", book.dice, table)

    def _stop_due(self, rule: str) -> SnailDue | None:
        pit_stop = self.book.pit_stop
        return SnailDue(rule, "stop", (pit_stop.die,)) if pit_stop.on else None

    def _owes_stop(self, snail: Snail) -> bool:
        return snail.stops_made < self.book.stops

    def _must_stop(self, snail: Snail) -> bool:
        return snail.spot == self.length - 1 and self._kept_from_line(snail)

    def _kept_from_line(self, snail: Snail) -> bool:
        return self._owes_stop(snail) and self.switches.unpitted == "hold"

    def _acted(self, snail: Snail) -> None:
        if self.owed:  # A closed round is never opened again.
            self.update_owed([snail.name])
        if snail.status != "running" and not self.is_running:
            self.owed.clear()  # S10

    def why_waiting(self, racer: str) -> Event:
        snail = self.racers[racer]
        if self.round < snail.first_round:
            return Refusal("S23", "latecomer", {"racer": racer, "round": snail.first_round})
        if snail.burst_rolls and self.round < snail.burst_round:
            return Refusal("S14", "in the pit", {"racer": racer, "round": snail.burst_round})
        if snail.held and not snail.turn_taken:
            return Refusal("S8", "held", {"racer": racer, "spot": snail.spot})
        return Refusal("G3", "turn taken", {"racer": racer, "round": self.round})

    def next_round(self) -> list[Event]:
        happened = self._move_safety_snail()
        for snail in self.racers.values():
            snail.turn_taken = False
            snail.held = snail.spot == self.safety_limit
        return super().next_round() + happened

    def _move_safety_snail(self) -> list[Event]:
        wanted = any(snail.wreck for snail in self.racers.values())
        if wanted and self.safety_limit is None:
            self.safety_limit = max(self.racers[name].spot for name in self.running)
            return [SafetySnailOut("S7", self.safety_limit)]
        if not wanted and self.safety_limit is not None:
            self.safety_limit = None
            return [SafetySnailIn("S6")]
        return []

    # What a roll does

    def roll(self, racer: str, value: int, sides: int) -> list[Event]:
        snail, due = self.racers[racer], self.due(racer)
        snail.turn_taken = True
        if isinstance(due, ClearanceDue):
            snail.wreck = value < due.needed
            happened: list[Event] = [WreckRolled("S9", racer, value, not snail.wreck, due.needed)]
        elif sides != self.book.die or not isinstance(due, TableDue):
            happened = self._stop(snail, value)
        elif due.purpose == "check" and value < due.table.safe:
            snail.status, snail.wreck, snail.at_risk = "dnf", self.book.safety_snail.on, False
            snail.crashed = True
            happened = [Crashed("S4", racer, value, due.table.safe)]
        else:
            happened = self._move(snail, due, value)
        self._acted(snail)
        return happened

    def _stop(self, snail: Snail, value: int) -> list[Event]:
        snail.stops_made, snail.pit_called = snail.stops_made + 1, False
        snail.burst_round, snail.burst_rolls = self.round + value, self.book.pit_stop.burst
        return [Pitted("S14", snail.name, value, self.round)]

    def _move(self, snail: Snail, due: TableDue, value: int) -> list[Event]:
        burst: tuple[int, ...] = ()
        if due.purpose == "check":
            snail.at_risk = False
        elif isinstance(due, BurstDue):
            snail.burst_rolls -= 1
            snail.turn_taken = not snail.burst_rolls
            burst = due.number, due.rolls
        spots, on_shortcut = due.table.spots(value), bool(snail.shortcut)
        happened: list[Event] = [
            Moved(due.rule, snail.name, due.purpose, value, snail.spot, spots, on_shortcut, burst)
        ]
        if value < due.table.safe:
            snail.at_risk = True
            rule = "S3" if not on_shortcut else "S20" if value == _DISPUTED_ROLL else "S19"
            happened.append(AtRisk(rule, snail.name))
        if spots:
            happened += self._advance(snail, spots)
        if snail.spot >= self.length:
            happened.append(self._cross_line(snail, value))
        return happened

    def _advance(self, snail: Snail, spots: int) -> list[Event]:
        happened: list[Event] = []
        snail.spot += spots
        if self.safety_limit is not None and snail.spot > self.safety_limit:
            snail.spot = self.safety_limit
            happened.append(Stopped("S7", snail.name, snail.spot))
        if snail.spot >= self.length and self._kept_from_line(snail):
            snail.spot = self.length - 1
            happened.append(Stopped("S16", snail.name, snail.spot, snail.stops_made))
        return happened + self._rejoin(snail)

    def _rejoin(self, snail: Snail) -> list[Event]:
        if not snail.shortcut or snail.spot in snail.shortcut:
            return []
        snail.shortcut = range(0)
        return [Rejoined("S18", snail.name)]

    def _cross_line(self, snail: Snail, value: int) -> Event:
        if self._owes_stop(snail):
            snail.status = "dq"
            return Unpitted("S16", snail.name, snail.stops_made)
        snail.status = "finished"
        snail.finish = (self.round, -snail.spot, -value)
        return Finished("S5", snail.name, snail.spot - self.length)

    # What a call or a correction does

    def call(self, racer: str, word: str) -> list[Event]:
        self.check_running(racer)
        snail = self.racers[racer]
        event = {"pit": self._pit, "stay": self._stay, "shortcut": self._shortcut}[word](snail)
        self._acted(snail)
        return [event]

    def _pit(self, snail: Snail) -> Event:
        if not self.book.pit_stop.on:
            raise refusal("O12", "no pit stops", racer=snail.name, die=self.book.die)
        if snail.burst_rolls:
            raise refusal("S12", "mid-stop", racer=snail.name)
        snail.pit_called = True
        return PitCalled("S12", snail.name, self.book.pit_stop.die)

    def _stay(self, snail: Snail) -> Event:
        if not snail.pit_called and self._must_stop(snail):
            raise refusal("S16", "must stop", racer=snail.name, die=self.book.pit_stop.die)
        if not snail.pit_called:
            raise refusal("S12", "no call", racer=snail.name)
        snail.pit_called = False
        return StayedOut("S12", snail.name)

    def _shortcut(self, snail: Snail) -> Event:
        if snail.shortcut:
            raise refusal("S18", "on a shortcut", racer=snail.name, rejoin=snail.rejoin)
        shortcut = self.circuit.shortcut_at(snail.spot)
        if shortcut is None:
            ahead = [s.entrance for s in self.circuit.shortcuts if s.entrance > snail.spot]
            reason = "entrance ahead" if ahead else "no entrance"
            raise refusal("S18", reason, racer=snail.name, spot=snail.spot, ahead=ahead)
        if self.safety_limit is not None and self.switches.safety_shortcuts == "closed":
            raise refusal("S18", "shortcuts closed", racer=snail.name)
        spots = range(shortcut.rejoin - shortcut.steps, shortcut.rejoin)
        if self.safety_limit is not None and spots.start > self.safety_limit:
            raise refusal("S21", "shortcut overtakes", racer=snail.name)
        snail.spot, snail.shortcut = spots.start, spots
        return TookShortcut("S18", snail.name, shortcut)

    def enter(self, racer: str, stats: object) -> list[Event]:
        if racer in self.racers:
            raise refusal("S23", "already in", racer=racer)
        latecomer = Snail(racer, turn_taken=True, first_round=self.round + 1)
        self.racers = {**self.racers, racer: latecomer}
        return []

    def move(self, racer: str, distance: int) -> list[Event]:
        self.check_running(racer)
        snail = self.racers[racer]
        if not 0 <= distance <= self.length:
            raise refusal("S24", "off the circuit", racer=racer, spot=distance, last=self.length)
        if self.safety_limit is not None and distance > self.safety_limit:
            raise refusal("S24", "move overtakes", racer=racer, last=self.safety_limit)
        if distance == self.length and self._owes_stop(snail):
            raise refusal("S24", "move unpitted", racer=racer, last=self.length - 1)
        snail.spot, snail.held = distance, distance == self.safety_limit
        happened = self._rejoin(snail)
        if distance == self.length:
            happened.append(self._cross_line(snail, 0))
        self._acted(snail)
        return happened

    def cut_short(self) -> list[Event]:
        owing = tuple(name for name in self.running if self._owes_stop(self.racers[name]))
        if self.switches.early_finish == "stopped_first" and len(owing) < len(self.running):
            self.demoted = owing
        return [StopsOwed("S22", self.demoted)] if self.demoted else []

    def skip(self, racer: str) -> list[Event]:
        snail = self.racers[racer]
        snail.turn_taken = True
        return self._clear(snail, "G10")

    def retire(self, racer: str, *, by_host: bool) -> list[Event]:
        if not self.racers[racer].wreck:
            return super().retire(racer, by_host=by_host)
        if not by_host:
            raise refusal("S10", "own wreck", racer=racer, die=self.book.die)
        return self.put_out(racer, "dnf")

    def put_out(self, racer: str, status: Status) -> list[Event]:
        return super().put_out(racer, status) + self._clear(self.racers[racer], "S10")

    def _clear(self, snail: Snail, rule: str) -> list[Event]:
        was_wreck, snail.wreck = snail.wreck, False
        self._acted(snail)
        return [WreckCleared(rule, snail.name)] if was_wreck else []

    # Who is where

    def positions(self) -> list[Position]:
        return [self._position(snail) for snail in self.racers.values()]

    def _position(self, snail: Snail) -> Position:
        name, status, spot = snail.name, snail.status, snail.spot
        if status != "running":
            pose: Pose = "crashed" if snail.crashed else ""
            return Position(name, status, spot, snail.finish, ("wreck",) * snail.wreck, pose=pose)
        notes = {
            "at risk": snail.at_risk,
            "in pit": snail.burst_rolls and self.round < snail.burst_round,
            "burst": snail.burst_rolls and self.round >= snail.burst_round,
            "pitting": snail.pit_called or self._must_stop(snail),
            "held": snail.held,
            "on shortcut": snail.shortcut,
        }
        labels = tuple(note for note, holds in notes.items() if holds)
        owing = "stop owed" if snail.stops_made else "no stop yet"
        details = (owing,) if self._owes_stop(snail) else ()
        pose = next((_POSES[label] for label in labels if label in _POSES), "")
        rank = name in self.demoted, -spot
        return Position(name, status, spot, rank, labels, details, pose=pose)

    def landmarks(self) -> list[Landmark]:
        landmarks = [
            Landmark(s.entrance, "shortcut", "»", "shortcut", s.rejoin)
            for s in self.circuit.shortcuts
        ]
        if self.safety_limit is not None:
            landmarks.append(Landmark(self.safety_limit + 1, "Safety Snail", "S", "pacer"))
        return landmarks
