"""Every command, on every format and game, at the usual size and at ten times it."""

import logging
import os
import shutil
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from timeit import timeit
from unittest.mock import patch

from adjudicator.games.catalogue import GAMES
from adjudicator.league.standings import standings
from adjudicator.library import open_league
from adjudicator.output.pictures import race_picture, season_picture
from adjudicator.output.views import view_of
from adjudicator.race.replay import legs_of
from scripts.benchmark import inputs
from scripts.benchmark.timing import ADJUDICATOR, median, require_finished, run
from scripts.simulate import HOST, Simulation
from tests.output.services.stand_ins import DiscordStandIn

_SIZES = (1, 10)

Times = dict[str, dict[int, float]]
"""By command and size, the slowest of the games."""


def commands(scratch: Path, seed: int) -> Iterator[str]:
    yield "Seconds at the usual size / at ten times it, for the slowest game. Each is run once."
    for name in inputs.FORMATS:
        yield _row(name, scratch, partial(_reading, name, seed))
    yield _row("a stored league", scratch, partial(_stored, seed))
    yield f"demo: {run(*ADJUDICATOR, 'demo', '--fast'):.2f}"


def _row(title: str, scratch: Path, measure) -> str:
    times: Times = defaultdict(lambda: defaultdict(float))
    for game, size in product(GAMES, _SIZES):
        (folder := scratch / "case").mkdir()
        for command, seconds in measure(folder, game, size):
            times[command][size] = max(times[command][size], seconds)
        shutil.rmtree(folder)
    cells = (
        f"{name} {' / '.join(f'{at[size]:.2f}' for size in _SIZES)}" for name, at in times.items()
    )
    return f"{title}: {', '.join(cells)}"


def _reading(
    name: str, seed: int, folder: Path, game: str, size: int
) -> Iterator[tuple[str, float]]:
    source, host = inputs.write_evenings(folder / "source", name, seed, game, size)
    for command in ("check", "audit", "import", "watch")[: 3 if name == "ffxiv-game" else 4]:
        league = ("--league", inputs.write_league(folder / command, name))
        hosted = () if command == "check" else ("--host", host)
        once = ("--once",) if command == "watch" else ()
        yield command, run(*ADJUDICATOR, command, source, *league, *hosted, *once)
        if command in ("import", "watch"):
            require_finished(3 * size, *ADJUDICATOR, "races", *league)


def _stored(seed: int, folder: Path, game: str, size: int) -> Iterator[tuple[str, float]]:
    """The usual league has 30 races, and the usual roster 30 rats."""
    log, roster = folder / "season.log", folder / "rats.csv"
    league = ("--league", folder / "league")
    inputs.write_season(log, seed, 30 * size, game)
    run(*ADJUDICATOR, "import", log, "--host", HOST, *league)
    roster.write_text("owner,rat\n" + "".join(f"Owner {n},Rat {n}\n" for n in range(30 * size)))
    for title, *arguments in (
        ("races", "races"),
        ("one race", "races", "2", "--picture", folder / "race.png"),
        ("standings", "standings"),
        ("say", "say", "!status"),
        ("fairness", "fairness"),
        ("publish", "publish", folder / "site"),
        ("roster", "roster", roster),
        ("sheet", "sheet", "Owner 1" if game == "snail" else "Tam"),
    ):
        yield title, run(*ADJUDICATOR, *arguments, *league)
    logging.getLogger("werkzeug").disabled = True
    with (
        DiscordStandIn() as webhook,
        patch.dict(os.environ, ADJUDICATOR_DISCORD_WEBHOOK=webhook.url),
    ):
        yield "test-post", run(*ADJUDICATOR, "test-post", *league)


def league(scratch: Path, seed: int) -> Iterator[str]:
    for game, races in (*((game, 1000) for game in GAMES), ("snail", 10_000)):
        log, options = scratch / "latest.log", ("--league", scratch / f"{game}-{races}")
        acts = inputs.write_season(log, seed, races, game)
        seconds = run(*ADJUDICATOR, "import", log, "--host", HOST, *options)
        times = [
            f"{command[0]} {median(*ADJUDICATOR, *command, *options):.2f} s"
            for command in (["standings"], ["watch", log, "--once"])
        ]
        shutil.copytree(options[1], spare := scratch / "corrected")
        lines = _counted_lines(spare)
        for command in ("dq Tam", "reinstate Tam", f"strike {lines[-9]}", "void a test"):
            seconds_to_correct = run(*ADJUDICATOR, "say", "--race", 1, command, "--league", spare)
            times.append(f"!{command.split()[0]} in race 1 {seconds_to_correct:.2f} s")
        shutil.rmtree(spare)
        rate = f"import {seconds:.1f} s ({acts / seconds:,.0f} acts a second)"
        yield f"{races:,} {game} races: {', '.join([rate, *times])}"


def _counted_lines(folder: Path) -> list[int]:
    rulings = open_league(folder).race(1)["races"][0]["rulings"]
    return [ruling["line"] for ruling in rulings if ruling["accepted"] and "struck" not in ruling]


def pictures(scratch: Path, seed: int) -> Iterator[str]:
    for racers in (10, 40):
        simulation = Simulation(seed)
        for _ in range(10):
            list(simulation.race("snail", [f"Racer_{racers}_{number}" for number in range(racers)]))
        race, league = simulation.latest_race, simulation.referee.league
        sheets = [other.sheet() for other in league.changes.races.values()]
        tables = standings(league, "snail", league.season, sheets)
        for title, draw in (
            ("race", partial(race_picture, view_of(race, league), legs_of(race))),
            ("season", partial(season_picture, tables)),
        ):
            yield f"picture of a {title}, {racers} racers: {1000 * timeit(draw, number=1):.0f} ms"
