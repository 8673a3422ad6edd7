"""Large audits, each beside the plainest program that reads the same file."""

import gzip
import importlib.util
import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from scripts.benchmark import inputs
from scripts.benchmark.inputs import TEXT_LOGS, write_log
from scripts.benchmark.timing import ADJUDICATOR, median, peak_memory, ratio, require_finished, run
from scripts.simulate import Simulation
from scripts.simulate_past import past_race
from scripts.simulate_posts import discord_export

_BARE_LOOP = """
import re, sys
chat = re.compile(sys.argv[2])
for line in open(sys.argv[1], encoding="utf-8"):
    chat.match(line)
"""
_PYGTAIL = """
import re, sys, pygtail
chat = re.compile(sys.argv[2])
for line in pygtail.Pygtail(sys.argv[1], encoding="utf-8", save_on_end=False):
    chat.match(line)
"""
_JSON_LOAD = "import json, sys; json.load(open(sys.argv[1], encoding='utf-8'))"
_HEADLINE = ("minecraft", "minecraft, roleplay", "minecraft, ranks", "act", "act, 90% combat")


def _against_a_bare_loop(scratch: Path, seed: int, name: str, *, spread: bool = False) -> str:
    path, log = scratch / "big.log", TEXT_LOGS[name]
    write_log(path, log, seed, 100, spread=spread)
    command = [*ADJUDICATOR, "audit", path]
    if log.settings:
        command += ["--league", inputs.write_league(scratch / name, name)]
    require_finished(20, *command)
    found = ratio([*command, "--json"], [sys.executable, "-c", _BARE_LOOP, path, log.chat])
    title = name + ", a race throughout" * spread
    return f"audit 100 MB, {title}: {found}, {peak_memory(*command, '--json')}"


def audit(scratch: Path, seed: int) -> Iterator[str]:
    yield from (_against_a_bare_loop(scratch, seed, name) for name in _HEADLINE)
    yield from (_against_a_bare_loop(scratch, seed, name, spread=True) for name in _HEADLINE[::2])


def formats(scratch: Path, seed: int) -> Iterator[str]:
    """Nobody pastes 100 MB."""
    others = (name for name in TEXT_LOGS if name not in (*_HEADLINE, "pasted"))
    return (_against_a_bare_loop(scratch, seed, name) for name in others)


def rivals(scratch: Path, seed: int) -> Iterator[str]:
    path, log = scratch / "big.log", TEXT_LOGS["minecraft"]
    write_log(path, log, seed, 100)
    bare = [sys.executable, "-c", _BARE_LOOP, path, log.chat]
    if importlib.util.find_spec("pygtail"):
        yield f"pygtail, 100 MB: {ratio([sys.executable, '-c', _PYGTAIL, path, log.chat], bare)}"
    else:
        yield "pygtail is not installed"
    if fail2ban := shutil.which("fail2ban-regex"):
        roll = r"\[CHAT\] <F-ID>\S+</F-ID> has rolled \d+ out of \d+$"
        dates = ("--datepattern", r"^\[%H:%M:%S\]", "--print-no-missed", "--raw")
        theirs, loop = run(fail2ban, *dates, path, roll), median(*bare)
        yield f"fail2ban-regex, 100 MB, once: {theirs / loop:.0f}x ({theirs:.1f} s / {loop:.2f} s)"
    else:
        yield "fail2ban-regex is not installed"


def memory(scratch: Path, seed: int) -> Iterator[str]:
    write_log(path := scratch / "huge.log", TEXT_LOGS["minecraft"], seed, 1000)
    require_finished(20, *(command := (*ADJUDICATOR, "audit", path)))
    yield f"audit 1 GB: {run(*command, '--json'):.2f} s, {peak_memory(*command, '--json')}"


def export(scratch: Path, seed: int) -> Iterator[str]:
    path = scratch / "channel.json"
    path.write_text(discord_export(inputs.story("avrae", seed, 100_000, 20).posts), "utf-8")
    require_finished(20, *(command := (*ADJUDICATOR, "audit", path)))
    found = ratio([*command, "--json"], [sys.executable, "-c", _JSON_LOAD, path])
    yield f"audit 100,000 messages, against json.load: {found}, {peak_memory(*command)}"


def archives(scratch: Path, seed: int) -> Iterator[str]:
    simulation = Simulation(seed)
    noise = [simulation.noise() for _ in range(3000)]
    for day in range(365):
        lines = noise + (past_race("snail", seed + day).lines if day % 7 == 0 else [])
        name = f"{date(2025, 1, 1) + timedelta(day)}-1.log.gz"
        (scratch / name).write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), 1))
    report = subprocess.run([*ADJUDICATOR, "audit", scratch, "--json"], capture_output=True).stdout
    seconds, found = median(*ADJUDICATOR, "audit", scratch), len(json.loads(report)["stretches"])
    yield f"search 365 archives (100 MB unpacked): {seconds:.1f} s, {found} stretches for 53 races"
