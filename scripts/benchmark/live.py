"""A real watcher, with the log written under it."""

import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, product
from pathlib import Path
from timeit import repeat
from typing import BinaryIO
from urllib.request import urlopen

from adjudicator.games.catalogue import GAMES
from scripts.benchmark.timing import ADJUDICATOR, RUNS, run
from scripts.simulate import HOST, RACERS, Simulation

_IDLE_SECONDS = 20
_NOTE_FRAMES = """addEventListener("updated", () =>
  requestAnimationFrame(() => setTimeout(() => (shown ||= Date.now()))))"""
_PAGES = """
    now racer?name=Tam tables tables.png races past?race=2 past.png?race=2 players player?name=Tam
    settings games posting log logs backups
""".split()
_PROSE = (
    "She leans on the rail, and watches the rain come in over the orchard.",
    "The shortcut is a death trap, as anybody in the stands will tell you.",
    '"Slow and steady," mutters an old man who has bet his boots on it.',
    "Somebody in the pit crew drops a lettuce, and nobody dares to pick it up.",
    "Her snail lifts one eye, thinks better of it, and oozes on as fast as it can.",
)


@contextmanager
def _watching(
    scratch: Path,
    simulation: Simulation,
    game: str,
    past_races: int,
    *options: str,
    command: str = "watch",
) -> Iterator[tuple[subprocess.Popen, BinaryIO]]:
    log, league = scratch / "latest.log", ("--league", str(scratch / f"league-{time.time_ns()}"))
    log.write_text(
        "".join(f"{line}\n" for line in simulation.season(past_races, game=game)), "utf-8"
    )
    run(*ADJUDICATOR, "import", log, "--host", HOST, *league)
    words = [*ADJUDICATOR, command, log, *league, *options]
    with (
        subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as watcher,
        log.open("ab", buffering=0) as stream,
    ):
        watcher.stderr.readline()
        time.sleep(1)
        try:
            yield watcher, stream
        finally:
            watcher.terminate()


def watch(scratch: Path, seed: int) -> Iterator[str]:
    for game in GAMES:
        simulation, delays = Simulation(seed), []
        with _watching(scratch, simulation, game, 1000, "--json") as (watcher, stream):
            league = simulation.referee.league
            ruled = league.last_ruling_id
            for line in simulation.season(10, game=game):
                started = time.perf_counter()
                stream.write(f"{line}\n".encode())
                if league.last_ruling_id > ruled:
                    ruled = league.last_ruling_id
                    watcher.stdout.readline()
                    delays.append(1000 * (time.perf_counter() - started))
                time.sleep(0.003)
        typical, p99 = statistics.median(delays), statistics.quantiles(delays, n=100)[98]
        figures = f"median {typical:.1f} ms, p99 {p99:.1f} ms, worst {max(delays):.0f} ms"
        yield f"line to ruling, after 1,000 {game} races: {figures}"


def long_post(scratch: Path, seed: int) -> Iterator[str]:
    """The first is the slowest, since the grammar of speech is made when it is first needed."""
    simulation, delays = Simulation(seed, mishaps=0), []
    with _watching(scratch, simulation, "snail", 1000, "--json") as (watcher, stream):
        for racer in RACERS * 3:
            post = " ".join(simulation.random.choices(_PROSE, k=100))[:3960].rpartition(".")[0]
            for name, text in (
                *((HOST, "!race snail"), (racer, "!join"), ("Rival", "!join"), (HOST, "!start")),
                *((racer, f"{post}. I steer into the pits."), (HOST, "!abandon")),
            ):
                line = simulation.say(name, text)
                started = time.perf_counter()
                stream.write(f"{line}\n".encode())
                assert json.loads(watcher.stdout.readline())["accepted"], text
                delays += [1000 * (time.perf_counter() - started)] * text.startswith(post)
                time.sleep(0.003)
    typical, worst = statistics.median(delays), max(delays)
    yield f"4,000 characters to ruling: median {typical:.1f} ms, worst {worst:.0f} ms"


def idle(scratch: Path, seed: int) -> Iterator[str]:
    if sys.platform != "linux":
        yield "An idle watcher is measured only on Linux."
        return
    simulation = Simulation(seed)
    with _watching(scratch, simulation, "snail", 1000, "--json") as (watcher, stream):
        yield f"idle, between races: {_share_of_a_core(watcher.pid):.2%} of a core"
        race = simulation.race("snail", RACERS[:6])
        stream.writelines(f"{next(race)}\n".encode() for _ in range(12))
        yield f"idle, during a race: {_share_of_a_core(watcher.pid):.2%} of a core"


def _share_of_a_core(*processes: int) -> float:
    def busy() -> float:
        threads = (
            it for each in processes for it in Path(f"/proc/{each}").glob("task/*/schedstat")
        )
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    time.sleep(1)
    before = busy()
    time.sleep(_IDLE_SECONDS)
    return (busy() - before) / _IDLE_SECONDS


def page(scratch: Path, seed: int) -> Iterator[str]:
    """A roll is shown when the browser has drawn a frame with it."""
    from playwright.sync_api import sync_playwright

    simulation, delays = Simulation(seed, mishaps=0), []
    options = "--port", "0", "--no-browser"
    with (
        _watching(scratch, simulation, "snail", 1000, *options, command="app") as (app, stream),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab, address = browser.new_page(), re.search(r"http://\S+", app.stdout.readline())[0]
        tab.goto(address)
        tab.evaluate(_NOTE_FRAMES)
        for line in islice(simulation.race("snail", [f"Racer_{n}" for n in range(20)]), 300):
            tab.evaluate("shown = 0")
            written = time.time()
            stream.write(f"{line}\n".encode())
            time.sleep(0.2)
            if "has rolled" in line:
                delays.append(tab.wait_for_function("shown").json_value() - 1000 * written)
        typical, worst = statistics.median(delays), max(delays)
        yield f"line to race control, 20 racers: median {typical:.0f} ms, worst {worst:.0f} ms"
        if sys.platform == "linux":
            processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
            own = _share_of_a_core(app.pid)
            browsers = _share_of_a_core(*(it["id"] for it in processes["processInfo"]))
            yield f"idle race control: {own:.2%} of a core, and {browsers:.2%} in the browser"


def control_pages(scratch: Path, seed: int) -> Iterator[str]:
    """How long race control takes to answer for each of its pages, while a race is on."""
    options = "--port", "0", "--no-browser"
    for game, races in product(GAMES, (30, 300)):
        simulation = Simulation(seed, mishaps=0)
        with _watching(scratch, simulation, game, races, *options, command="app") as (app, stream):
            address = re.search(r"http://\S+", app.stdout.readline())[0]
            opening = islice(simulation.race(game, RACERS[:6]), 12)
            stream.writelines(f"{line}\n".encode() for line in opening)
            each = (f"{page} {1000 * _fetching(address + page):.0f}" for page in _PAGES)
            yield f"race control's pages with {races} {game} races, in ms: {', '.join(each)}"


def _fetching(address: str) -> float:
    return statistics.median(repeat(lambda: urlopen(address).read(), number=1, repeat=RUNS))
