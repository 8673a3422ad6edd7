"""How fast a host's own game is ruled on, and how fast races are simulated."""

import json
import time
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from adjudicator.journal.entries import Entry
from adjudicator.league.league import League
from adjudicator.race.rulings import Ruling
from adjudicator.referee.referee import Referee
from adjudicator.settings.model import Settings
from scripts.benchmark.timing import ADJUDICATOR, RUNS, median
from scripts.simulate import HOST, RACERS, Simulation

_ACTS = 10_000


class _TimedReferee(Referee):
    """Counts the processor time of ruling alone, without the reading of chat."""

    seconds, acts = 0.0, 0

    def rule(self, entry: Entry) -> list[Ruling]:
        started = time.process_time()
        rulings = super().rule(entry)
        self.seconds += time.process_time() - started
        self.acts += 1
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
    snails, *others = map(min, zip(*runs, strict=True))
    yield f"ruling on a snail race: {snails * 1e6:.0f} µs an act. The goal for the rest is 1.2x."
    for game, seconds in zip(games, others, strict=True):
        yield f"ruling on {game}: {seconds / snails:.2f}x ({seconds * 1e6:.0f} µs an act)"


def _per_act(game: str, settings: Settings, seed: int) -> float:
    players = Simulation(seed)
    players.referee = referee = _TimedReferee(League(settings))
    while referee.acts < _ACTS:
        players.say(HOST, f"!race {game}")
        for racer in RACERS[:8]:
            players.say(racer, "!join")
        players.say(HOST, "!start")
        while (race := players.latest_race).is_live:
            racer, due = next(iter(race.owed.items()))
            is_hosts = race.play.host_rolls or racer not in race.entrants
            players.roll(HOST if is_hosts else racer, due.dice[0])
    return referee.seconds / referee.acts


def simulate(scratch: Path, seed: int) -> Iterator[str]:
    options = "--racers", 8, "--races", 2000, "--seed", seed, "--league", scratch
    for game in ("snail", "rat", "car"):
        seconds = median(*ADJUDICATOR, "simulate", game, *options)
        yield f"simulating 2,000 races of eight, {game}: {seconds:.2f} s"
