"""For logs that hold no commands: the stretches that look like races, and how to audit each."""

from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct

from adjudicator.league.league import League
from adjudicator.reconstruction.clues import first_hand, lined_up, read_clues
from adjudicator.reconstruction.stretches import stretches
from adjudicator.shell import command_line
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
    from_line: int
    """Where that command starts to read."""


def _names(log: Finished) -> list[str]:
    return list(map(str, log.files)) or [log.name]


def find_likely_races(
    logs: Sequence[Finished],
    league: League,
    reading_options: Sequence[str],
    progress: Callable[[float], None],
) -> list[LikelyRace]:
    likely_races, before = [], None
    rolls = read_clues(logs, league.rehearsal(), speech=False, progress=progress)
    for stretch in stretches(lined_up(rolls, logs)[0], list(league.settings.games.values())):
        own = first_hand(stretch.clues)
        first, last = own[0].origin, own[-1].origin
        if stretch.game:
            heard = (at for c in stretch.clues for at in (c.origin.log or 0, *c.also_in))
            files = [name for at in sorted(set(heard)) for name in _names(logs[at])]
            # From just after the roll before, so as to take in a call for the first round.
            start = before.line + 1 if before and before.log == first.log else 1
            options = ("--race", stretch.game.name, "--from", str(start), "--to", str(last.line))
            command = command_line(["adjudicator", "audit", *files, *reading_options, *options])
            count, game = len(stretch.clues), stretch.game.name
            facts = game, files, first.line, last.line, first.at, count, stretch.regulars
            likely_races.append(LikelyRace(*facts, command, start))
        before = last
    return likely_races
