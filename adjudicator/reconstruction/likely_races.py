"""For logs that hold no commands: the stretches that look like races, and how to audit each."""

import os
import shlex
import subprocess
from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct

from adjudicator.league.league import League
from adjudicator.reconstruction.clues import read_clues
from adjudicator.reconstruction.stretches import stretches
from adjudicator.sources.finished import Finished


class LikelyRace(Struct, frozen=True):
    game: str
    files: list[str]
    first_line: int
    last_line: int
    time: datetime
    rolls: int
    racers: list[str]
    command: str


def _names(log: Finished) -> list[str]:
    return list(map(str, log.files)) or [log.name]


def find_likely_races(
    logs: Sequence[Finished],
    league: League,
    reading_options: Sequence[str],
    progress: Callable[[float], None],
) -> list[LikelyRace]:
    likely_races, before = [], None
    for stretch in stretches(read_clues(logs, league.rehearsal(), speech=False, progress=progress)):
        first, last = stretch.clues[0].origin, stretch.clues[-1].origin
        if stretch.game and first.log is not None and last.log is not None:
            files = [name for log in logs[first.log : last.log + 1] for name in _names(log)]
            # From just after the roll before, so as to take in a call for the first round.
            start = before.line + 1 if before and before.log == first.log else 1
            options = ("--race", stretch.game.name, "--from", str(start), "--to", str(last.line))
            join = subprocess.list2cmdline if os.name == "nt" else shlex.join
            command = join(["adjudicator", "audit", *files, *reading_options, *options])
            rolls, game = len(stretch.clues), stretch.game.name
            likely_races.append(
                LikelyRace(
                    game, files, first.line, last.line, first.at, rolls, stretch.regulars, command
                )
            )
        before = last
    return likely_races
