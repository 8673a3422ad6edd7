"""How long a league takes to publish, and whether ten times the races cost ten times that."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmark.inputs import write_season
from scripts.benchmark.timing import ADJUDICATOR, run
from scripts.simulate import HOST


def site(scratch: Path, seed: int) -> Iterator[str]:
    """Each run writes every page, to an empty folder."""
    seconds = []
    for races in (300, 3000):
        log, league = scratch / "latest.log", ("--league", scratch / f"league-{races}")
        write_season(log, seed, races)
        run(*ADJUDICATOR, "import", log, "--host", HOST, *league)
        folders = [scratch / f"site-{races}-{attempt}" for attempt in range(3)]
        seconds.append(
            statistics.median(run(*ADJUDICATOR, "publish", it, *league) for it in folders)
        )
        assert len(list(folders[0].glob("race-*.html"))) == races
    few, many = seconds
    yield f"Publishing 300 races: {few:.2f} s"
    yield f"Publishing 3,000 races, against 300: {many / few:.1f}x ({many:.2f} s)"
