"""A snail race, from the first round to the last."""

from collections.abc import Sequence

from msgspec import Struct

from adjudicator.games.play import (
    Event,
    Illegal,
    Landmark,
    OutOfTheRace,
    Position,
    RoundOpened,
    RoundPassed,
    Status,
)
from adjudicator.games.snail import dice, events
from adjudicator.games.snail.circuit import Circuit
from adjudicator.games.snail.dice import SnailDue
from adjudicator.games.snail.switches import Switches


class Snail(Struct):
    name: str
    spot: int = 0
    status: Status = "running"
    turn_taken: bool = False
    at_risk: bool = False
    wreck: bool = False
    held: bool = False
    pit_called: bool = False
    has_stopped: bool = False
    burst_round: int = 0
    burst_rolls: int = 0
    rejoin: int = 0
    """Where its shortcut ends, or 0 on the track."""
    finish: tuple[int, ...] = ()


class SnailRace:
    host_rolls = False

    def __init__(
        self, circuit: Circuit, racers: Sequence[str], switches: Switches, stats: object
    ) -> None:
        self.circuit = circuit
        self.switches = switches
        self.length = circuit.length
        self.snails = {name: Snail(name) for name in racers}
        self.round = 0
        self.owed: dict[str, SnailDue] = {}
        self.safety_limit: int | None = None

    @property
    def running(self) -> list[str]:
        return [snail.name for snail in self.snails.values() if snail.status == "running"]

    # What is owed

    def takes_part(self, racer: str) -> bool:
        return self.snails[racer].status == "running" or self.snails[racer].wreck

    def due(self, racer: str) -> SnailDue | None:
        return self.owed.get(racer) or (self._turn(self.snails[racer]) if self.owed else None)

    def _turn(self, snail: Snail) -> SnailDue | None:
        if snail.turn_taken:
            return None
        if snail.status != "running":
            return dice.CLEARANCE if snail.wreck else None
        table = dice.SHORTCUT[self.switches.shortcut_three] if snail.rejoin else dice.TRACK
        if snail.burst_rolls and self.round >= snail.burst_round and not snail.held:
            return SnailDue("S15", "burst", (20,), table, snail.burst_rolls)
        if snail.at_risk:
            return dice.CRASH_CHECK
        if snail.burst_rolls:
            return None
        if self._must_stop(snail):
            return dice.FORCED_STOP
        if snail.pit_called:
            return dice.CALLED_STOP
        return dice.HELD_STOP if snail.held else SnailDue(table.rule, "move", (20, 3), table)

    def _must_stop(self, snail: Snail) -> bool:
        return self._kept_from_line(snail) and snail.spot == self.length - 1

    def _kept_from_line(self, snail: Snail) -> bool:
        return not snail.has_stopped and self.switches.unpitted == "hold"

    def _update_owed(self, snail: Snail) -> None:
        turn = self._turn(snail)
        if turn is None or turn is dice.HELD_STOP:
            self.owed.pop(snail.name, None)
        else:
            self.owed[snail.name] = turn

    def _acted(self, snail: Snail) -> None:
        if self.owed:  # A closed round is never opened again.
            self._update_owed(snail)
        if snail.status != "running" and not self.running:
            self.owed.clear()  # S10

    def excuse(self, racer: str) -> Event:
        snail = self.snails[racer]
        if not self.takes_part(racer):
            return OutOfTheRace("G3", racer, snail.status)
        if snail.burst_rolls and self.round < snail.burst_round:
            return events.InThePit("S14", racer, snail.burst_round)
        if snail.held and not snail.turn_taken:
            return events.Held("S8", racer, snail.spot)
        return events.TurnTaken("G3", racer, self.round)

    def next_round(self) -> list[Event]:
        self.round += 1
        happened = self._move_safety_snail()
        for snail in self.snails.values():
            snail.turn_taken = False
            snail.held = snail.spot == self.safety_limit
            self._update_owed(snail)
        return [(RoundOpened if self.owed else RoundPassed)("G5", self.round), *happened]

    def _move_safety_snail(self) -> list[Event]:
        wanted = any(snail.wreck for snail in self.snails.values())
        if wanted and self.safety_limit is None:
            self.safety_limit = max(self.snails[name].spot for name in self.running)
            return [events.SafetySnailOut("S7", self.safety_limit)]
        if not wanted and self.safety_limit is not None:
            self.safety_limit = None
            return [events.SafetySnailIn("S6")]
        return []

    # What a roll does

    def roll(self, racer: str, value: int, sides: int) -> list[Event]:
        snail, due = self.snails[racer], self.due(racer)
        assert due is not None
        snail.turn_taken = True
        if sides == 3:
            happened = self._stop(snail, value)
        elif due.purpose == "clear":
            snail.wreck = value < dice.CLEARS_WRECK
            happened = [events.WreckRolled("S9", racer, value, not snail.wreck)]
        elif due.purpose == "check" and value < due.table.safe:
            snail.status, snail.wreck, snail.at_risk = "dnf", True, False
            happened = [events.Crashed("S4", racer, value)]
        else:
            happened = self._move(snail, due, value)
        self._acted(snail)
        return happened

    def _stop(self, snail: Snail, value: int) -> list[Event]:
        snail.has_stopped, snail.pit_called = True, False
        snail.burst_round, snail.burst_rolls = self.round + value, dice.BURST_ROLLS
        return [events.Pitted("S14", snail.name, value, self.round)]

    def _move(self, snail: Snail, due: SnailDue, value: int) -> list[Event]:
        burst_roll = 0
        if due.purpose == "check":
            snail.at_risk = False
        elif due.purpose == "burst":
            snail.burst_rolls -= 1
            snail.turn_taken = not snail.burst_rolls
            burst_roll = dice.BURST_ROLLS - snail.burst_rolls
        spots, on_shortcut = due.table.spots(value), bool(snail.rejoin)
        happened: list[Event] = [
            events.Moved(
                due.rule, snail.name, due.purpose, value, snail.spot, spots, on_shortcut, burst_roll
            )
        ]
        if value < due.table.safe:
            snail.at_risk = True
            happened.append(events.AtRisk("S20" if value == 3 else due.table.rule, snail.name))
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
            happened.append(events.Stopped("S7", snail.name, snail.spot))
        if snail.spot >= self.length and self._kept_from_line(snail):
            snail.spot = self.length - 1
            happened.append(events.Stopped("S16", snail.name, snail.spot))
        if 0 < snail.rejoin <= snail.spot:
            snail.rejoin = 0
            happened.append(events.Rejoined("S18", snail.name))
        return happened

    def _cross_line(self, snail: Snail, value: int) -> Event:
        if not snail.has_stopped:
            snail.status = "dq"
            return events.Unpitted("S16", snail.name)
        snail.status = "finished"
        snail.finish = (self.round, -snail.spot, -value)
        return events.Finished("S5", snail.name, snail.spot - self.length)

    # What a call or a correction does

    def call(self, racer: str, word: str) -> list[Event]:
        snail = self._still_running(racer)
        event = {"pit": self._pit, "stay": self._stay, "shortcut": self._shortcut}[word](snail)
        self._acted(snail)
        return [event]

    def _pit(self, snail: Snail) -> Event:
        if snail.burst_rolls:
            raise Illegal(events.MidStop("S12", snail.name))
        snail.pit_called = True
        return events.PitCalled("S12", snail.name)

    def _stay(self, snail: Snail) -> Event:
        if not snail.pit_called and self._must_stop(snail):
            raise Illegal(events.MustStop("S16", snail.name))
        if not snail.pit_called:
            raise Illegal(events.NoCall("S12", snail.name))
        snail.pit_called = False
        return events.StayedOut("S12", snail.name)

    def _shortcut(self, snail: Snail) -> Event:
        if snail.rejoin:
            raise Illegal(events.AlreadyOnShortcut("S18", snail.name, snail.rejoin))
        shortcut = self.circuit.shortcut_at(snail.spot)
        if shortcut is None:
            entrances = tuple(s.entrance for s in self.circuit.shortcuts if s.entrance > snail.spot)
            raise Illegal(events.NoEntrance("S18", snail.name, snail.spot, entrances))
        if self.safety_limit is not None:
            raise Illegal(events.ShortcutsClosed("S18"))
        snail.spot, snail.rejoin = shortcut.rejoin - shortcut.steps, shortcut.rejoin
        return events.TookShortcut(
            "S18", snail.name, shortcut.entrance, shortcut.rejoin, shortcut.steps
        )

    def skip(self, racer: str) -> list[Event]:
        snail = self.snails[racer]
        snail.turn_taken = True
        return self._clear(snail, "G10")

    def retire(self, racer: str, *, by_host: bool) -> list[Event]:
        snail = self.snails[racer]
        if not snail.wreck:
            self._still_running(racer).status = "dnf"
        elif not by_host:
            raise Illegal(events.OwnWreck("S10", racer))
        return self._clear(snail, "S10")

    def disqualify(self, racer: str) -> list[Event]:
        snail = self.snails[racer]
        if snail.status == "dq":
            raise Illegal(OutOfTheRace("G7", racer, snail.status))
        snail.status = "dq"
        return self._clear(snail, "S10")

    def _clear(self, snail: Snail, rule: str) -> list[Event]:
        was_wreck, snail.wreck = snail.wreck, False
        self._acted(snail)
        return [events.WreckCleared(rule, snail.name)] if was_wreck else []

    def _still_running(self, racer: str) -> Snail:
        snail = self.snails[racer]
        if snail.status != "running":
            raise Illegal(OutOfTheRace("G7", racer, snail.status))
        return snail

    # Who is where

    def positions(self) -> list[Position]:
        return [self._position(snail) for snail in self.snails.values()]

    def _position(self, snail: Snail) -> Position:
        name, status, spot = snail.name, snail.status, snail.spot
        if status != "running":
            return Position(name, status, spot, snail.finish, ("wreck",) if snail.wreck else ())
        notes = {
            "at risk": snail.at_risk,
            "in pit": snail.burst_rolls and self.round < snail.burst_round,
            "burst": snail.burst_rolls and self.round >= snail.burst_round,
            "pitting": snail.pit_called or self._must_stop(snail),
            "held": snail.held,
            "on shortcut": snail.rejoin,
        }
        labels = tuple(note for note, holds in notes.items() if holds)
        details = () if snail.has_stopped else ("no stop yet",)
        return Position(name, status, spot, (-spot,), labels, details)

    def landmarks(self) -> list[Landmark]:
        landmarks = [
            Landmark(s.entrance, "shortcut", "»", s.rejoin) for s in self.circuit.shortcuts
        ]
        if self.safety_limit is not None:
            landmarks.append(Landmark(self.safety_limit + 1, "Safety Snail", "S"))
        return landmarks
