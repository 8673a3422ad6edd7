"""What many trials of a race add up to: how long it takes, who finishes, and what decides it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from adjudicator.race.race import Race
from adjudicator.simulation.trials import MOST_STEPS, Style, Trial

Verdict = Literal["too_strong", "too_weak", "fair", "unsure"]

_TOO_MUCH = 2
"""A style decides too much if it multiplies or divides a racer's wins by this."""
_SURE = 3
"""The standard errors by which it must also differ, lest luck be taken for a finding."""
_LONG_MINUTES = 180


class Spread(Struct, frozen=True):
    """A median, and the range that holds eight races in ten."""

    low: int
    typical: int
    high: int


class Influence(Struct, frozen=True):
    """How often racers with one habit or edge win, beside those with none."""

    kind: Literal["call", "stat"]
    name: str
    wins: float
    wins_without: float
    verdict: Verdict


class Forecast(Struct, frozen=True):
    """The report on a race. Its fields are those of the JSON, and shares run from 0 to 1."""

    game: str
    course: str
    racers: int
    races: int
    seed: int
    seconds_per_wait: int
    rounds: Spread
    rolls: Spread
    minutes: Spread
    not_finishing: float
    """The share of racers who are put out, or still going when their race is given up."""
    no_finisher: float
    """The share of races in which that is everybody."""
    given_up: float
    dead_heats: float
    influences: list[Influence]

    @property
    def warnings(self) -> Iterator[str]:
        if self.given_up >= 0.01:
            yield (
                f"This course can hardly be finished: {self.given_up:.0%} of races were given up "
                f"after {MOST_STEPS} rolls a racer."
            )
        elif self.not_finishing >= 0.5:
            nobody = f", and in {self.no_finisher:.0%} of races nobody does"
            yield (
                f"This course can hardly be finished: {self.not_finishing:.0%} of racers do not"
                f"{nobody if self.no_finisher >= 0.01 else ''}."
            )
        if self.minutes.typical > _LONG_MINUTES:
            yield f"It would take about {self.minutes.typical // 60} hours in live chat."
        for it in self.influences:
            subject = f"Calling !{it.name} at every chance" if it.kind == "call" else it.name
            odds = f"it wins {it.wins:.0%} of races, against {it.wins_without:.0%} without"
            if it.verdict == "too_strong":
                yield f"{subject} decides too much: {odds}."
            elif it.verdict == "too_weak":
                yield f"{subject} is a trap: {odds}."


class _Tally:
    """Starts and wins, by style. A dead heat shares its win."""

    def __init__(self) -> None:
        self.starts: Counter[Style] = Counter()
        self.wins: dict[Style, float] = {}

    def add(self, trial: Trial, winners: Sequence[str]) -> None:
        self.starts.update(trial.styles.values())
        for style in (trial.styles[winner] for winner in winners):
            self.wins[style] = self.wins.get(style, 0) + 1 / len(winners)

    def influence(self, kind: Literal["call", "stat"], name: str) -> Influence | None:
        trait = attrgetter("call" if kind == "call" else "edge")
        sides = [[style for style in self.starts if trait(style) == it] for it in (name, "")]
        if not all(sides):
            return None
        starts = [sum(self.starts[style] for style in side) for side in sides]
        wins = [sum(self.wins.get(style, 0) for style in side) for side in sides]
        own, plain, pooled = wins[0] / starts[0], wins[1] / starts[1], sum(wins) / sum(starts)
        error = sqrt(pooled * (1 - pooled) * (1 / starts[0] + 1 / starts[1]))
        return Influence(kind, name, round(own, 4), round(plain, 4), _verdict(own, plain, error))


def _verdict(own: float, plain: float, error: float) -> Verdict:
    if max(own, plain) < _TOO_MUCH * min(own, plain):
        return "fair"
    if abs(own - plain) <= _SURE * error:
        return "unsure"
    return "too_strong" if own > plain else "too_weak"


def _spread(values: Iterable[float]) -> Spread:
    ranked = sorted(values)
    return Spread(*(round(ranked[len(ranked) * tenths // 10]) for tenths in (1, 5, 9)))


def forecast(race: Race, trials: Iterable[Trial], seed: int, pace: int) -> Forecast:
    """Sums up trials of a race, in which each wait for dice takes `pace` seconds."""
    tally, counts, calls_made = _Tally(), Counter[str](), set[str]()
    rounds, rolls, waits = list[int](), list[int](), list[int]()
    for trial in trials:
        placed = [
            (place, position.racer)
            for place, position in trial.result
            if place and (trial.is_over or position.status == "finished")
        ]
        winners = [racer for place, racer in placed if place == 1]
        tally.add(trial, winners)
        calls_made |= trial.calls_made
        counts["out"] += len(trial.styles) - len(placed)
        counts["no finisher"] += not placed
        counts["given up"] += not trial.is_over
        counts["dead heat"] += len(winners) > 1
        rounds.append(trial.rounds)
        rolls.append(trial.rolls)
        waits.append(trial.waits)

    races, racers = len(rounds), len(race.entrants)
    edges = sorted({style.edge for style in tally.starts} - {""})
    influences = (
        *(tally.influence("call", call) for call in race.game.dialect.calls if call in calls_made),
        *(tally.influence("stat", edge) for edge in edges),
    )
    return Forecast(
        game=race.game.name,
        course=race.game.wording.course(race.course),
        racers=racers,
        races=races,
        seed=seed,
        seconds_per_wait=pace,
        rounds=_spread(rounds),
        rolls=_spread(rolls),
        minutes=_spread(max(1, count * pace / 60) for count in waits),
        not_finishing=round(counts["out"] / (races * racers), 4),
        no_finisher=round(counts["no finisher"] / races, 4),
        given_up=round(counts["given up"] / races, 4),
        dead_heats=round(counts["dead heat"] / races, 4),
        influences=list(filter(None, influences)),
    )
