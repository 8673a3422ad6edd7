"""python -m scripts.benchmark [--seed N] [NAME...]"""

import argparse
import compileall
import os
import platform
import random
import tempfile
from pathlib import Path

from scripts.benchmark.accuracy import accuracy, large_fields
from scripts.benchmark.audits import archives, audit, export, formats, memory, rivals
from scripts.benchmark.commands import commands, league, pictures
from scripts.benchmark.games import own_games, simulate
from scripts.benchmark.growth import growth
from scripts.benchmark.live import control_pages, idle, long_post, page, watch
from scripts.benchmark.site import site
from scripts.benchmark.speech import speech

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        *(audit, rivals, formats, memory, export, archives),
        *(watch, long_post, idle, page, control_pages),
        *(league, site, growth, commands, pictures, accuracy, large_fields, speech),
        *(own_games, simulate),
    )
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", metavar="|".join(BENCHMARKS))
parser.add_argument("--seed", type=int, default=random.randrange(10**6))
asked = parser.parse_args()
for package in ("adjudicator", "parsers"):  # As installing does.
    compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
for name in [name for name in os.environ if name.startswith("ADJUDICATOR_")]:
    del os.environ[name]  # Or the races would be posted to the developer's own channel.
print(f"Python {platform.python_version()}, {os.cpu_count()} cores, seed {asked.seed}")
for name in asked.names or BENCHMARKS:
    with tempfile.TemporaryDirectory() as folder:
        for figure in BENCHMARKS[name](Path(folder), asked.seed):
            print(figure, flush=True)
