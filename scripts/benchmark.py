"""Measures what docs/speed.md reports. Every command is timed as a whole process.

python -m scripts.benchmark [--seed N] [NAME...]
"""

import argparse
import compileall
import gzip
import json
import os
import platform
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from timeit import timeit

from adjudicator.audit import replay
from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.intake.batch import survey
from adjudicator.posts.view import view_of
from adjudicator.referee.replay import legs_of
from adjudicator.referee.standings import standings
from adjudicator.settings.model import Settings
from scripts.simulate import HOST, RACERS, Simulation, Style
from scripts.simulate_past import past_race
from scripts.transcribe import write_noisy_act_log

ADJUDICATOR = [sys.executable, "-m", "adjudicator"]
BARE_LOOP = r"""
import re, sys
chat = re.compile(r"\[(\d\d:\d\d:\d\d)\] \[[^\]]*\]: (?:\[System\] )?\[CHAT\] (.*)")
for line in open(sys.argv[1], encoding="utf-8"):
    chat.match(line)
"""
BARE_ACT_LOOP = re.sub(r'r".*"', lambda _: r'r"00\|([^|]*)\|(\w{4})\|([^|]*)\|(.*)\|"', BARE_LOOP)
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
ROLEPLAY = Style(
    speech="§7{name}: §f“{text}”",
    host_speech="§8[LOOC] {name}: {text}",
    roll="§b{name} §fhas rolled a §6{value} §fout of §6{sides}.",
)
RUNS = 7


def run(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), capture_output=True, check=True)
    return time.perf_counter() - started


def peak_memory(*command: object) -> str:
    """Measured from a small process, since a child starts out with its parent's figure."""
    if sys.platform != "linux":
        return "memory not measured"
    kilobytes = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *map(str, command)])
    return f"{int(kilobytes) / 1024:.0f} MB"


def median(*command: object) -> float:
    return statistics.median(run(*command) for _ in range(RUNS))


def write_noisy_log(path: Path, simulation: Simulation, megabytes: int, *, spread: bool) -> None:
    """20 races. The noise is between them and three lines to an act, or else `spread` evenly."""
    races = 20
    with path.open("w", encoding="utf-8") as log:

        def noise(size: int) -> None:
            while size > 0:
                simulation.at += timedelta(seconds=1)
                size -= log.write("".join(f"{simulation.noise()}\n" for _ in range(20)))

        print(simulation.header(), file=log)
        for number in range(1, races + 1):
            for line in simulation.race(f'snail "Race {number}"', RACERS[:6]):
                print(line, *(simulation.noise() for _ in range(3)), sep="\n", file=log)
                if spread and log.tell() < number * megabytes * 1e6 / races:
                    noise(int(megabytes * 1e6 / races / 170))
            noise(int(number * megabytes * 1e6 / races) - log.tell())


def audit(scratch: Path, seed: int) -> Iterator[str]:
    log = scratch / "big.log"
    act_chat, act_combat = (partial(write_noisy_act_log, chat_percent=n) for n in (100, 10))
    for title, write, style, spread in (
        ("vanilla chat", write_noisy_log, Style(), False),
        ("roleplay chat with colour codes", write_noisy_log, ROLEPLAY, False),
        ("vanilla chat, races running throughout", write_noisy_log, Style(), True),
        ("ACT, all chat", act_chat, None, False),
        ("ACT, 90% combat", act_combat, None, False),
        ("ACT, 90% combat, races running throughout", act_combat, None, True),
    ):
        write(log, Simulation(seed, style), 100, spread=spread)
        loop = BARE_LOOP if style else BARE_ACT_LOOP
        report = subprocess.check_output(
            [*ADJUDICATOR, "audit", log, "--json"], stderr=subprocess.DEVNULL
        )
        assert [race["status"] for race in json.loads(report)["races"]] == ["finished"] * 20
        pairs = [
            (run(*ADJUDICATOR, "audit", log, "--json"), run(sys.executable, "-c", loop, log))
            for _ in range(RUNS)
        ]
        ours, bare = (statistics.median(pair[side] for pair in pairs) for side in (0, 1))
        memory = peak_memory(*ADJUDICATOR, "audit", log, "--json")
        ratio = f"{ours / bare:.2f}x ({ours:.2f} s / {bare:.2f} s)"
        yield f"audit 100 MB, {title}: {ratio}, {memory}"


def games(scratch: Path, seed: int) -> Iterator[str]:
    per_act = {}
    for game, races in (("snail", 300), ("rat", 220), ("car", 600)):
        log, simulation = scratch / f"{game}.log", Simulation(seed)
        log.write_text(
            "".join(f"{line}\n" for line in simulation.season(races, game=game)), "utf-8"
        )
        acts = simulation.referee.league.last_ruling_id
        per_act[game] = 1e6 * median(*ADJUDICATOR, "audit", log, "--json") / acts
        ratio = f"{per_act[game] / per_act['snail']:.2f}x a snail's"
        yield f"audit {acts:,} {game} acts: {per_act[game]:.0f} microseconds each, {ratio}"


def watch(scratch: Path, seed: int) -> Iterator[str]:
    log, simulation = scratch / "latest.log", Simulation(seed)
    log.write_text(f"{simulation.header()}\n", encoding="utf-8")
    command = [
        *ADJUDICATOR,
        "watch",
        str(log),
        "--host",
        HOST,
        "--league",
        str(scratch / "live"),
        "--json",
    ]
    delays = []
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watcher,
        log.open("ab", buffering=0) as stream,
    ):
        league, ruled = simulation.referee.league, 0
        for line in simulation.season(5):
            started = time.perf_counter()
            stream.write(f"{line}\n".encode())
            if league.last_ruling_id > ruled:
                ruled = league.last_ruling_id
                watcher.stdout.readline()
                delays.append(1000 * (time.perf_counter() - started))
            time.sleep(0.003)
        watcher.terminate()
    percentiles = statistics.quantiles(delays[1:], n=100)
    yield f"watch, line to ruling: median {percentiles[49]:.1f} ms, p99 {percentiles[98]:.1f} ms"


def page(scratch: Path, seed: int) -> Iterator[str]:
    from playwright.sync_api import sync_playwright

    log, simulation = scratch / "latest.log", Simulation(seed, mishaps=0)
    command = [
        *ADJUDICATOR,
        "watch",
        log,
        "--host",
        HOST,
        "--league",
        scratch / "live",
        "--port",
        "0",
    ]
    watcher = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    with watcher, sync_playwright() as playwright, log.open("ab", buffering=0) as stream:
        url = next(filter(None, (re.search(r"http://\S+", line) for line in watcher.stderr)))[0]
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto(url)
        rulings, delays = simulation.referee.league.new_rulings, []
        for line in simulation.season(1):
            started = time.perf_counter()
            stream.write(f"{line}\n".encode())
            if "has rolled" in line:
                shown = "text => document.querySelector('.rulings span')?.textContent == text"
                tab.wait_for_function(shown, arg=rulings[-1].message)
                delays.append(1000 * (time.perf_counter() - started))
        watcher.terminate()
    typical, worst = statistics.median(delays), max(delays)
    yield f"page, line to screen: median {typical:.0f} ms, worst {worst:.0f} ms"


def pictures(scratch: Path, seed: int) -> Iterator[str]:
    from adjudicator.pictures.race import race_picture
    from adjudicator.pictures.season import season_picture

    for racers in (10, 40):
        simulation = Simulation(seed)
        for _ in range(10):
            list(simulation.race("snail", [f"Racer_{racers}_{number}" for number in range(racers)]))
        race, league = simulation.referee.race, simulation.referee.league
        sheets = [other.sheet() for other in league.changed_races.values()]
        tables = standings(league, "snail", league.season, sheets)
        for title, draw in (
            ("race", partial(race_picture, view_of(race, league), legs_of(race))),
            ("season", partial(season_picture, tables)),
        ):
            yield f"picture of a {title}, {racers} racers: {1000 * timeit(draw, number=1):.0f} ms"


def accuracy(scratch: Path, seed: int) -> Iterator[str]:
    """How often a race with no commands comes out right, with the racers not named."""
    log, races = scratch / "past.log", 400
    for game, missed, round_calls in (
        *((game, 0, False) for game in GAMES),
        ("snail", 0.03, True),
        *((game, 0.03, False) for game in GAMES),
    ):
        right = 0
        for number in range(races):
            past = past_race(game, seed * races + number, missed, round_calls)
            log.write_text("".join(f"{line}\n" for line in past.lines), "utf-8")
            with suppress(BadInput):
                found = replay.audit(replay.Request(survey([log], None), Settings(), past.card))
                places = [{r.racer: r.place for r in race.sheet().entrants} for race in found.races]
                right += places == [past.results]
        calls = ", with round calls" * round_calls
        yield f"{game}, {missed:.0%} of turns missed{calls}: {right / races:.1%} of {races} right"


def archives(scratch: Path, seed: int) -> Iterator[str]:
    simulation = Simulation(seed)
    noise = [simulation.noise() for _ in range(3000)]
    for day in range(365):
        lines = noise + (past_race("snail", seed + day).lines if day % 7 == 0 else [])
        name = f"{date(2025, 1, 1) + timedelta(day)}-1.log.gz"
        (scratch / name).write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), 1))
    report = subprocess.run([*ADJUDICATOR, "audit", scratch, "--json"], capture_output=True).stdout
    seconds, found = median(*ADJUDICATOR, "audit", scratch), len(json.loads(report)["stretches"])
    yield f"search 365 archives (100 MB unpacked): {seconds:.1f} s, {found} of 53 races found"


def league(scratch: Path, seed: int) -> Iterator[str]:
    for races in (10, 1000):
        log, simulation = scratch / f"{races}.log", Simulation(seed)
        log.write_text("".join(f"{line}\n" for line in simulation.season(races)), encoding="utf-8")
        options = ("--league", scratch / f"league-{races}")
        seconds = run(*ADJUDICATOR, "import", log, "--host", HOST, *options)
        acts = simulation.referee.league.last_ruling_id
        yield f"{races} races: import {seconds:.2f} s ({acts / seconds:,.0f} acts a second)"
        for command in (
            ["standings"],
            ["races"],
            ["say", "!status"],
            ["watch", log, "--once"],
            ["check", log],
        ):
            yield f"{races} races: {command[0]} {median(*ADJUDICATOR, *command, *options):.2f} s"


if __name__ == "__main__":
    benchmarks = {
        benchmark.__name__: benchmark
        for benchmark in (audit, games, watch, page, pictures, accuracy, archives, league)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="|".join(benchmarks))
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    asked = parser.parse_args()
    for package in ("adjudicator", "parsers"):  # As installing does.
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, seed {asked.seed}")
    for name in asked.names or benchmarks:
        with tempfile.TemporaryDirectory() as folder:
            for figure in benchmarks[name](Path(folder), asked.seed):
                print(figure, flush=True)
