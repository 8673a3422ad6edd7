"""A rat race, from the obstacle rolls to the last rat home."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from adjudicator.games.play import (
    HOST,
    Due,
    Event,
    Illegal,
    Landmark,
    OutOfTheRace,
    Position,
    RoundOpened,
    Status,
)
from adjudicator.games.rat import events
from adjudicator.games.rat.dice import (
    LENGTH,
    OBSTACLES,
    OBSTACLES_AT,
    Bonus,
    Obstacle,
    ObstacleDue,
    RatDue,
)
from adjudicator.games.rat.rats import ATTRIBUTES, Attribute, Cup, Rat
from adjudicator.games.rat.switches import Switches


class Runner(Struct):
    owner: str
    name: str
    bonus: dict[Attribute, int]
    status: Status = "running"
    initiative: tuple[int, ...] = ()
    """Lower goes first."""
    distance: int = 0
    advances: int = 0
    obstacles_passed: int = 0
    blocked: bool = False
    failures: int = 0
    """At the obstacle that it is blocked by."""
    finished_as: int = 0

    def adds(self, attribute: Attribute) -> Bonus:
        return Bonus(self.bonus[attribute], (attribute,))


class RatRace:
    length = LENGTH

    def __init__(
        self, cup: Cup, racers: Sequence[str], switches: Switches, rats: Mapping[str, Rat]
    ) -> None:
        self.host_rolls = switches.rolls == "host"
        self.runners = {
            owner: Runner(owner, rat.name, {a: rat.bonus(a, switches) for a in ATTRIBUTES})
            for owner in racers
            for rat in [rats[owner]]
        }
        self.obstacles: list[Obstacle] = []
        self.round = 0
        self.owed: dict[str, Due] = {}
        self.order: list[str] = []
        self.still_to_go: list[str] = []
        """In this round, starting with whoever's turn it is."""
        self.failures = 0

    @property
    def running(self) -> list[str]:
        return [owner for owner, runner in self.runners.items() if runner.status == "running"]

    # What is owed

    def takes_part(self, racer: str) -> bool:
        return self.runners[racer].status == "running"

    def due(self, racer: str) -> Due | None:
        return self.owed.get(racer)

    def excuse(self, racer: str) -> Event:
        if not self.takes_part(racer):
            return OutOfTheRace("G3", racer, self.runners[racer].status)
        return (events.NotTheirTurn if self.round else events.InitiativeRolled)("R12", racer)

    def next_round(self) -> list[Event]:
        """Opens the race. Its rounds then follow one another by themselves."""
        self._owe_obstacle()
        for runner in self.runners.values():
            zoomies = (runner.adds("zoomies"),)
            self.owed[runner.owner] = RatDue("R11", "initiative", (20,), runner.name, zoomies)
        return [events.Preparing("R12", self.host_rolls)]

    def _owe_obstacle(self) -> None:
        if len(self.obstacles) < len(OBSTACLES_AT):
            self.owed[HOST] = ObstacleDue(
                "R10", "obstacle", (4,), OBSTACLES_AT[len(self.obstacles)]
            )

    def _turn(self, runner: Runner) -> RatDue:
        if not runner.blocked:
            in_window = runner.advances < runner.bonus["guts"]
            zoomies = (runner.adds("zoomies"),) if in_window else ()
            return RatDue("R13", "advance", (20,), runner.name, zoomies)
        obstacle = self.obstacles[runner.obstacles_passed]
        bonuses = [runner.adds(obstacle.attribute)]
        if runner.failures == 2:
            bonuses.append(runner.adds("guts"))
        elif runner.failures > 2:
            product = runner.bonus["guts"] * runner.bonus["gumption"]
            bonuses.append(Bonus(product, ("guts", "gumption")))
        rule = "R17" if len(bonuses) > 1 else "R16"
        return RatDue(rule, "check", (20,), runner.name, tuple(bonuses), obstacle)

    def _go_on(self) -> list[Event]:
        """Passes the turn on, once nothing is owed."""
        happened: list[Event] = []
        if not any(map(self.takes_part, self.runners)):
            self.owed.clear()
            return happened
        if self.owed:
            return happened
        if not self.order:
            self.order = sorted(self.running, key=lambda owner: self.runners[owner].initiative)
            happened.append(events.OrderSet("R11", tuple(self.runners[o].name for o in self.order)))
        self.still_to_go = list(filter(self.takes_part, self.still_to_go[1:]))
        if not self.still_to_go:
            self.round += 1
            self.still_to_go = list(filter(self.takes_part, self.order))
            happened.append(RoundOpened("G5", self.round))
        return [*happened, self._owe_turn(self.runners[self.still_to_go[0]])]

    def _owe_turn(self, runner: Runner) -> Event:
        due = self.owed[runner.owner] = self._turn(runner)
        return events.UpNext("G5", runner.owner, due)

    # What a roll does

    def roll(self, racer: str, value: int, sides: int) -> list[Event]:
        due = self.owed.pop(racer)
        if isinstance(due, ObstacleDue):
            self.obstacles.append(OBSTACLES[value - 1])
            self._owe_obstacle()
            return [
                events.ObstacleSet("R10", value, due.distance, self.obstacles[-1]),
                *self._go_on(),
            ]
        assert isinstance(due, RatDue)
        act = {"initiative": self._initiative, "advance": self._advance, "check": self._check}
        return act[due.purpose](self.runners[racer], due, value) + self._go_on()

    def _initiative(self, runner: Runner, due: RatDue, roll: int) -> list[Event]:
        tie_breaks = -runner.bonus["guts"], runner.bonus["rotundity"], self._initiatives_in()
        runner.initiative = (-due.total(roll), *tie_breaks)
        return [events.Initiative("R11", due, roll)]

    def _initiatives_in(self) -> int:
        return sum(bool(runner.initiative) for runner in self.runners.values())

    def _advance(self, runner: Runner, due: RatDue, roll: int) -> list[Event]:
        happened: list[Event] = [events.Advanced("R13", due, roll, runner.distance)]
        runner.advances += 1
        runner.distance += due.total(roll)
        stop = (*OBSTACLES_AT, LENGTH)[runner.obstacles_passed]
        if runner.distance < stop:
            return happened
        runner.distance = stop
        if stop < LENGTH:
            runner.blocked = True
            obstacle = self.obstacles[runner.obstacles_passed]
            return [*happened, events.Blocked("R14", runner.name, stop, obstacle)]
        runner.status = "finished"
        runner.finished_as = max(other.finished_as for other in self.runners.values()) + 1
        return [*happened, events.Finished("R18", runner.name)]

    def _check(self, runner: Runner, due: RatDue, roll: int) -> list[Event]:
        assert due.obstacle
        if due.total(roll) <= due.obstacle.above:
            runner.failures += 1
            self.failures += 1
            return [events.Failed(due.rule, due, roll, self.failures)]
        runner.blocked, runner.failures = False, 0
        runner.obstacles_passed += 1
        return [events.Passed(due.rule, due, roll), self._owe_turn(runner)]

    # What a correction does

    def call(self, racer: str, word: str) -> list[Event]:
        raise AssertionError("A rat race has no calls.")

    def skip(self, racer: str) -> list[Event]:
        runner = self.runners[racer]
        del self.owed[racer]
        if self.round:
            return self._go_on()
        runner.initiative = (0, self._initiatives_in())
        return [events.GoesLast("G10", runner.name), *self._go_on()]

    def retire(self, racer: str, *, by_host: bool) -> list[Event]:
        return self._withdraw(racer, "dnf", allowed=self.takes_part(racer))

    def disqualify(self, racer: str) -> list[Event]:
        return self._withdraw(racer, "dq", allowed=self.runners[racer].status != "dq")

    def _withdraw(self, racer: str, status: Status, *, allowed: bool) -> list[Event]:
        runner = self.runners[racer]
        if not allowed:
            raise Illegal(OutOfTheRace("G7", racer, runner.status))
        runner.status = status
        self.owed.pop(racer, None)
        return self._go_on()

    # Who is where

    def positions(self) -> list[Position]:
        return [self._position(runner) for runner in self.runners.values()]

    def _position(self, runner: Runner) -> Position:
        notes, details = [], []
        if runner.status == "running" and runner.blocked:
            notes.append(self.obstacles[runner.obstacles_passed].name)
            details.append(f"try {runner.failures + 1}")
        if runner.status == "running" and runner.advances < runner.bonus["guts"]:
            details.append(f"Zoomies for {runner.bonus['guts'] - runner.advances} more")
        rank = (runner.finished_as, -runner.distance)
        return Position(
            runner.owner, runner.status, runner.distance, rank, tuple(notes), tuple(details)
        )

    def landmarks(self) -> list[Landmark]:
        return [
            Landmark(distance, obstacle.name, obstacle.name[0].upper())
            for distance, obstacle in zip(OBSTACLES_AT, self.obstacles, strict=False)
        ]
