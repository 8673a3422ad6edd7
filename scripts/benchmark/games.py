"""How fast a host's own game is ruled on, and how fast races are simulated."""

import json
import time
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from statistics import fmean

from adjudicator.journal.entries import Entry
from adjudicator.league.league import League
from adjudicator.race.acts import Throw
from adjudicator.race.rulings import Ruling
from adjudicator.referee.referee import Referee
from adjudicator.settings.model import Settings
from scripts.benchmark.timing import ADJUDICATOR, RUNS, median
from scripts.simulate import HOST, RACERS, Simulation

_ACTS = 10_000


class _TimedReferee(Referee):
    """Counts the processor time of ruling alone, without the reading of chat."""

    def __init__(self, league: League) -> None:
        super().__init__(league)
        self.acts: list[float] = []
        self.rolls: list[float] = []

    def rule(self, entry: Entry) -> list[Ruling]:
        started = time.process_time()
        rulings = super().rule(entry)
        self.acts.append(time.process_time() - started)
        if isinstance(entry.act, Throw):
            self.rolls.append(self.acts[-1])
        return rulings


def own_games(scratch: Path, seed: int) -> Iterator[str]:
    examples = (files("adjudicator.games.own") / "examples").iterdir()
    written = {
        it.name.removesuffix(".toml"): tomllib.loads(it.read_text("utf-8")) for it in examples
    }
    written["slugs"] = {"based_on": "snail", "on_track": {"one_spot": 8}}
    games = {name: json.dumps(file) for name, file in sorted(written.items())}
    settings = Settings({"hosts": [HOST], "games": games})
    # They take turns, so that a busy moment slows all.
    runs = [[_per_act(game, settings, seed) for game in ("snail", *games)] for _ in range(RUNS)]
    snail, *others = ([*map(min, zip(*each, strict=True))] for each in zip(*runs, strict=True))
    yield f"ruling on a snail race: {snail[0] * 1e6:.0f} µs an act, {snail[1] * 1e6:.0f} µs a roll"
    for game, (act, roll) in zip(games, others, strict=True):
        yield f"ruling on {game}: {act / snail[0]:.2f}x an act, {roll / snail[1]:.2f}x a roll"


def _per_act(game: str, settings: Settings, seed: int) -> tuple[float, float]:
    """Seconds for any act, and for a roll. In a short race, more acts are the slower `!join`."""
    players = Simulation(seed)
    players.referee = referee = _TimedReferee(League(settings))
    while len(referee.acts) < _ACTS:
        players.say(HOST, f"!race {game}")
        for racer in RACERS[:8]:
            players.say(racer, "!join")
        players.say(HOST, "!start")
        while (race := players.latest_race).is_live:
            racer, due = next(iter(race.owed.items()))
            is_hosts = race.play.host_rolls or racer not in race.entrants
            players.roll(HOST if is_hosts else racer, due.dice[0])
    return fmean(referee.acts), fmean(referee.rolls)


def simulate(scratch: Path, seed: int) -> Iterator[str]:
    options = "--racers", 8, "--races", 2000, "--seed", seed, "--league", scratch
    for game in ("snail", "rat", "car"):
        seconds = median(*ADJUDICATOR, "simulate", game, *options)
        yield f"simulating 2,000 races of eight, {game}: {seconds:.2f} s"
