"""Times whole processes."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence

ADJUDICATOR = (sys.executable, "-m", "adjudicator")
RUNS = 7

_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), capture_output=True, check=True)
    return time.perf_counter() - started


def median(*command: object) -> float:
    return statistics.median(run(*command) for _ in range(RUNS))


def ratio(ours: Sequence[object], theirs: Sequence[object]) -> str:
    """They take turns, so that a busy moment slows both."""
    pairs = [(run(*ours), run(*theirs)) for _ in range(RUNS)]
    first, second = (statistics.median(side) for side in zip(*pairs, strict=True))
    return f"{first / second:.2f}x ({first:.2f} s / {second:.2f} s)"


def peak_memory(*command: object) -> str:
    """Measured from a small process, since a child starts out with its parent's figure."""
    if sys.platform != "linux":
        return "memory not measured"
    kilobytes = subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY, *map(str, command)])
    return f"{int(kilobytes) / 1024:.0f} MB"


def require_finished(races: int, *command: object) -> None:
    """A quick wrong answer is no figure."""
    report = subprocess.check_output([*map(str, command), "--json"], stderr=subprocess.DEVNULL)
    assert [race["status"] for race in json.loads(report)["races"]] == ["finished"] * races, command
