"""The rules of a host's own race: its course, its dice, what can happen, and the race itself."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from adjudicator.games.own.rulebook import FARTHEST, Effect, Obstacle, Rulebook, Stats, Sum, Way
from adjudicator.games.play import (
    HOST,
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
    Scenery,
    Status,
    refusal,
)


class Track(Course, frozen=True):
    book: Rulebook
    finish: int | None
    rounds: int | None


def lay_out(book: Rulebook, length: int | None = None, rounds: int | None = None) -> Track:
    if length and book.obstacles and length <= (last := book.obstacles[-1]).at:
        raise refusal("O10", "too short", length=length, obstacle=last)
    return Track(book, length or book.finish, rounds or book.rounds)


# Dice


class SumDue(Due, frozen=True):
    """The next die of a sum."""

    purpose: Literal["move", "again", "check"]
    aim: Way | Obstacle
    values: Stats
    """The racer's stats."""
    rolled: int = 0
    so_far: int = 0
    """How many of its dice are rolled, and what they come to."""
    offers: Mapping[str, int | None] = {}
    """The choices that could be called instead, each with the uses that are left of it."""

    @property
    def in_a_row(self) -> int:
        return 1 if len(self.aim.roll.dice) == 1 else next(self.aim.roll.handfuls(self.rolled))[1]

    @property
    def is_summed(self) -> bool:
        return True


class Total(Event, frozen=True):
    """A sum that has been rolled, with all that is needed to show its arithmetic."""

    racer: str
    roll: Sum
    faces: tuple[int, ...]
    """With their signs. Dice that were rolled together have one between them."""
    values: Stats
    total: int


# What can happen


class PartRolled(RacerEvent, frozen=True):
    value: int
    next: SumDue


class Rolled(Total, frozen=True):
    choice: str
    row: str
    start: int
    steps: int


class Checked(Total, frozen=True):
    obstacle: Obstacle


class Landed(RacerEvent, frozen=True):
    space: int
    steps: int


class Stopped(RacerEvent, frozen=True):
    obstacle: Obstacle


class Said(RacerEvent, frozen=True):
    saying: str


class PutOut(RacerEvent, frozen=True):
    pass


class MustMiss(RacerEvent, frozen=True):
    turns: int


class Missed(Event, frozen=True):
    racers: tuple[str, ...]


class GoesAgain(RacerEvent, frozen=True):
    pass


class Finished(RacerEvent, frozen=True):
    past_the_line: int


class Chose(RacerEvent, frozen=True):
    way: Way
    uses_left: int | None


class Drawn(RacerEvent, frozen=True):
    value: int
    distance: int | None
    """None if the racer has left the race."""


class LastRoundRun(Event, frozen=True):
    round: int


# The race


class Runner(Racer):
    values: Stats = {}
    distance: int = 0
    finished_in: int = 0
    """The round in which it reached the line, if it did."""
    turn: Literal["move", "again", "taken", "missed", "late"] = "late"
    to_miss: int = 0
    stopped_at: Obstacle | None = None
    cleared: tuple[int, ...] = ()
    choice: Way | None = None
    uses_left: Mapping[str, int | None] = {}
    """By choice. None is no limit."""
    faces: tuple[int, ...] = ()
    rolled: int = 0
    """The part of a sum that it has rolled so far, and how many dice that was."""


class OwnRace(Play):
    """What a race of turns and a drawn race share: the line, the last round, and the places."""

    racers: Mapping[str, Runner]

    def __init__(self, track: Track, racers: Iterable[str], stats: Mapping[str, Stats]) -> None:
        self.book, self.length, self.last_round = track.book, track.finish, track.rounds
        self._uses = {word: way.uses for word, way in self.book.choices.items()}
        super().__init__([self._runner(name, stats[name]) for name in racers])
        self.host_rolls, self._is_in_order = self.book.rolls != "owners", self.book.is_in_order

    def _runner(self, name: str, stats: Stats) -> Runner:
        return Runner(name, values=stats, uses_left=self._uses)

    def _carry_on(self, runner: Runner) -> list[Event]:
        """Brings what is owed up to date, after something has happened to a racer."""
        raise NotImplementedError

    def _put_at(self, runner: Runner, distance: int) -> list[Event]:
        runner.distance = distance
        if self.length is None or distance < self.length:
            return []
        runner.status, runner.finished_in = "finished", self.round
        return [Finished("O9", runner.name, distance - self.length)]

    def _end_if_last_round(self) -> list[Event]:
        if self.owed or self.round != self.last_round or not self.is_running:
            return []
        self._stop_the_rest()
        return [LastRoundRun("O9", self.round)]

    def _stop_the_rest(self) -> None:
        for name in self.running:
            self.racers[name].status = "finished"

    def enter(self, racer: str, stats: Stats) -> list[Event]:
        self.racers = {**self.racers, racer: (runner := self._runner(racer, stats))}
        return self._carry_on(runner)

    def move(self, racer: str, distance: int) -> list[Event]:
        self.check_running(racer)
        if not 0 <= distance <= FARTHEST:
            raise refusal("O10", "off the course", racer=racer, distance=distance, last=FARTHEST)
        runner = self.racers[racer]
        if runner.stopped_at and distance != runner.distance:
            runner.stopped_at, runner.faces, runner.rolled = None, (), 0
        return self._put_at(runner, distance) + self._carry_on(runner)

    def put_out(self, racer: str, status: Status) -> list[Event]:
        self.racers[racer].status = status
        return self._carry_on(self.racers[racer])

    def positions(self) -> list[Position]:
        return [self._position(runner) for runner in self.racers.values()]

    def _position(self, runner: Runner) -> Position:
        rank = not runner.finished_in, runner.finished_in, -runner.distance
        if runner.status != "running":
            return Position(runner.name, runner.status, runner.distance, rank)
        missing = runner.to_miss + (runner.turn == "missed")
        notes = (
            runner.stopped_at and f"at {runner.stopped_at.name}",
            missing and f"misses {missing}",
            runner.choice and runner.choice.word,
        )
        labels = tuple(note for note in notes if isinstance(note, str))
        pose: Pose = "stuck" if runner.stopped_at else "resting" if missing else ""
        return Position(runner.name, runner.status, runner.distance, rank, labels, pose=pose)

    def landmarks(self) -> list[Landmark]:
        """With no line, only the stretch from the last racer to the first is drawn."""
        field = [runner.distance for runner in self.racers.values()]
        drawn = range(self.length) if self.length else range(min(field), max(field) + 1)
        return [
            *(Landmark(at, "space", "*", "star") for at in sorted(self.book.spaces) if at in drawn),
            *(
                Landmark(it.at, it.name, "#", "hurdle")
                for it in self.book.obstacles
                if it.at in drawn
            ),
        ]

    def itinerary(self) -> list[Scenery | None]:
        return [] if self.length else [None] * (self.last_round or 0)


class TurnRace(OwnRace):
    """A race in which each racer has a turn in each round."""

    # What is owed

    def turn(self, racer: str) -> SumDue | None:
        runner = self.racers[racer]
        if runner.turn != "move" and runner.turn != "again":
            return None
        aim = runner.stopped_at or runner.choice or self.book.usual
        dice, so_far = aim.roll.dice[runner.rolled][1:], sum(runner.faces)
        if runner.stopped_at:
            return SumDue("O7", "check", dice, aim, runner.values, runner.rolled, so_far)
        rule, offers = ("O8", {}) if runner.choice else ("O4", runner.uses_left)
        return SumDue(rule, runner.turn, dice, aim, runner.values, runner.rolled, so_far, offers)

    def update_owed(self, racers: Iterable[str]) -> None:
        if not self._is_in_order:
            super().update_owed(racers)
            return
        self.owed.clear()
        for name, runner in self.racers.items():
            if runner.turn != "taken" and runner.status == "running" and (due := self.turn(name)):
                self.owed[name] = due
                return

    def _carry_on(self, runner: Runner) -> list[Event]:
        if runner.turn == "taken" and not self._is_in_order:  # The usual case, made quick.
            self.owed.pop(runner.name, None)
        else:
            self.update_owed([runner.name])
        return [] if self.owed else self._end_if_last_round()

    def why_waiting(self, racer: str) -> Event:
        turn, facts = self.racers[racer].turn, {"racer": racer, "round": self.round}
        if turn == "move":
            return Refusal("O3", "out of turn", facts)
        if turn == "missed":
            return Refusal("O5", "turn missed", facts)
        return Refusal("G3", "latecomer" if turn == "late" else "turn taken", facts)

    def next_round(self) -> list[Event]:
        missing = []
        for runner in self.racers.values():
            runner.turn = "move"
            if runner.to_miss and runner.status == "running":
                runner.turn, runner.to_miss = "missed", runner.to_miss - 1
                missing.append(runner.name)
        happened = super().next_round()
        if missing:
            happened.append(Missed("O5", tuple(missing)))
        return happened + self._end_if_last_round()

    # What a roll does

    def roll(self, racer: str, value: int, sides: int) -> list[Event]:
        return self.roll_together(racer, value, 1)

    def roll_together(self, racer: str, total: int, count: int) -> list[Event]:
        runner = self.racers[racer]
        aim = runner.stopped_at or runner.choice or self.book.usual
        runner.faces += (aim.roll.dice[runner.rolled][0] * total,)
        runner.rolled += count
        if runner.rolled < len(aim.roll.dice) and (due := self.turn(racer)):
            self.owed[racer] = due
            return [PartRolled("O2", racer, total, due)]
        faces, runner.faces, runner.rolled = runner.faces, (), 0
        total = sum(faces) + aim.roll.bonus(runner.values)
        if isinstance(aim, Obstacle):
            happened = self._check(runner, aim, faces, total)
        else:
            happened = self._take_turn(runner, aim, faces, total)
        return happened + self._carry_on(runner)

    def _check(
        self, runner: Runner, obstacle: Obstacle, faces: tuple[int, ...], total: int
    ) -> list[Event]:
        if total >= obstacle.need:
            runner.stopped_at, runner.cleared = None, (*runner.cleared, obstacle.at)
        else:
            runner.turn = "taken"
        return [Checked("O7", runner.name, obstacle.roll, faces, runner.values, total, obstacle)]

    def _take_turn(
        self, runner: Runner, way: Way, faces: tuple[int, ...], total: int
    ) -> list[Event]:
        name, values, start, row = runner.name, runner.values, runner.distance, way.row_for(total)
        runner.choice = None
        if way.word and (left := runner.uses_left[way.word]):
            runner.uses_left = {**runner.uses_left, way.word: left - 1}
        rule, steps = "O8" if way.word else "O4", row.effect.move.bonus(values, total)
        happened: list[Event] = [
            Rolled(rule, name, way.roll, faces, values, total, way.word, row.label, start, steps),
            *self._undergo(runner, row.effect, steps),
        ]
        again, space = row.effect.again, self.book.spaces.get(runner.distance)
        if space and runner.distance != start and runner.status == "running":
            steps, again = space.move.bonus(values, total), again or space.again
            happened.append(Landed("O6", name, runner.distance, steps))
            happened += self._undergo(runner, space, steps)
        runner.turn = "taken"
        if again and runner.status == "running" and not (runner.stopped_at or runner.to_miss):
            runner.turn = "again"
            happened.append(GoesAgain("O5", name))
        return happened

    def _undergo(self, runner: Runner, effect: Effect, steps: int) -> list[Event]:
        """All of an effect but its `again`."""
        happened: list[Event] = [Said("O5", runner.name, effect.say)] if effect.say else []
        happened += self._advance(runner, steps)
        if runner.status != "running":
            return happened
        if effect.out:
            runner.status, runner.left_in = "dnf", self.round
            happened.append(PutOut("O5", runner.name))
        elif effect.miss:
            runner.to_miss += effect.miss
            happened.append(MustMiss("O5", runner.name, runner.to_miss))
        return happened

    def _advance(self, runner: Runner, steps: int) -> list[Event]:
        end = max(0, runner.distance + steps)
        for obstacle in self.book.obstacles:
            if runner.distance < obstacle.at <= end and obstacle.at not in runner.cleared:
                runner.distance, runner.stopped_at = obstacle.at, obstacle
                return [Stopped("O7", runner.name, obstacle)]
        return self._put_at(runner, end)

    # What a call or a correction does

    def call(self, racer: str, word: str) -> list[Event]:
        self.check_running(racer)
        runner, way = self.racers[racer], self.book.choices[word]
        if runner.rolled and not runner.stopped_at:
            raise refusal("O8", "mid-roll", racer=racer, word=word)
        if runner.choice == way:
            raise refusal("O8", "called already", racer=racer, word=word)
        if (left := runner.uses_left[word]) == 0:
            raise refusal("O8", "used up", racer=racer, word=word)
        runner.choice = way
        return [Chose("O8", racer, way, left and left - 1), *self._carry_on(runner)]

    def skip(self, racer: str) -> list[Event]:
        runner = self.racers[racer]
        runner.turn, runner.faces, runner.rolled = "taken", (), 0
        return self._carry_on(runner)


class DrawnRace(OwnRace):
    """A race in which a round is one roll of the host's, which says who moves (O11)."""

    def update_owed(self, racers: Iterable[str]) -> None:
        self.owed[HOST] = Due("O11", "draw", (len(self.racers),))

    def _carry_on(self, runner: Runner) -> list[Event]:
        if runner.finished_in:
            self._stop_the_rest()
        if not self.is_running:
            self.owed.clear()
        elif self.owed:
            self.update_owed([runner.name])
        return self._end_if_last_round()

    def excuse(self, racer: str) -> Event:
        return self.why_waiting(racer) if racer == HOST else super().excuse(racer)

    def why_waiting(self, racer: str) -> Event:
        return Refusal("O11", "drawn", {"racer": racer})

    def roll(self, racer: str, value: int, sides: int) -> list[Event]:
        runner = list(self.racers.values())[value - 1]
        self.owed.clear()
        if runner.status != "running":
            return [Drawn("O11", runner.name, value, None), *self._end_if_last_round()]
        drawn = Drawn("O11", runner.name, value, runner.distance + 1)
        if finish := self._put_at(runner, runner.distance + 1):
            return [drawn, *finish, *self._carry_on(runner)]
        return [drawn, *self._end_if_last_round()]


def start(
    track: Track, racers: Sequence[str], switches: object, stats: Mapping[str, Stats]
) -> OwnRace:
    return (DrawnRace if track.book.rolls == "draw" else TurnRace)(track, racers, stats)
