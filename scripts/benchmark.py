"""Measures what docs/speed.md reports. Every command is timed as a whole process.

python -m scripts.benchmark [--seed N] [audit] [games] [watch] [league]
"""

import argparse
import compileall
import json
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from scripts.simulate import HOST, RACERS, Simulation, Style

ADJUDICATOR = [sys.executable, "-m", "adjudicator"]
BARE_LOOP = r"""
import re, sys
chat = re.compile(r"\[(\d\d:\d\d:\d\d)\] \[[^\]]*\]: (?:\[System\] )?\[CHAT\] (.*)")
for line in open(sys.argv[1], encoding="utf-8"):
    chat.match(line)
"""
ROLEPLAY = Style(
    speech="§7{name}: §f“{text}”",
    host_speech="§8[LOOC] {name}: {text}",
    roll="§b{name} §fhas rolled a §6{value} §fout of §6{sides}.",
)
RUNS = 7


def run(*command: object) -> tuple[float, float]:
    """Seconds taken, and peak memory in MB where the system reports it."""
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    if hasattr(os, "wait4"):
        _, status, usage = os.wait4(process.pid, 0)
        memory = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    else:
        status, memory = process.wait(), float("nan")
    assert status == 0, command
    return time.perf_counter() - started, memory


def median(*command: object) -> float:
    return statistics.median(run(*command)[0] for _ in range(RUNS))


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
    for title, style, spread in (
        ("vanilla chat", Style(), False),
        ("roleplay chat with colour codes", ROLEPLAY, False),
        ("vanilla chat, races running throughout", Style(), True),
    ):
        write_noisy_log(log, Simulation(seed, style), 100, spread=spread)
        report = subprocess.check_output(
            [*ADJUDICATOR, "audit", log, "--json"], stderr=subprocess.DEVNULL
        )
        assert [race["status"] for race in json.loads(report)["races"]] == ["finished"] * 20
        pairs = [
            (run(*ADJUDICATOR, "audit", log, "--json"), run(sys.executable, "-c", BARE_LOOP, log))
            for _ in range(RUNS)
        ]
        ours, bare = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
        memory = max(pair[0][1] for pair in pairs)
        ratio = f"{ours / bare:.2f}x ({ours:.2f} s / {bare:.2f} s)"
        yield f"audit 100 MB, {title}: {ratio}, {memory:.0f} MB"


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


def league(scratch: Path, seed: int) -> Iterator[str]:
    for races in (10, 1000):
        log, simulation = scratch / f"{races}.log", Simulation(seed)
        log.write_text("".join(f"{line}\n" for line in simulation.season(races)), encoding="utf-8")
        options = ("--league", scratch / f"league-{races}")
        seconds, _ = run(*ADJUDICATOR, "import", log, "--host", HOST, *options)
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
    benchmarks = {benchmark.__name__: benchmark for benchmark in (audit, games, watch, league)}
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
