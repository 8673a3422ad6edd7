"""Writes the bundled logs, a line at a time, into a file that a watcher follows."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from adjudicator.league.standings import Standings
from adjudicator.output.views import Screen
from adjudicator.race.sheet import Sheet
from adjudicator.settings.model import Settings
from adjudicator.store.league_file import open_league
from adjudicator.watch.followers import following
from adjudicator.watch.watcher import Watcher

HOST = "Marshal"

_SECONDS_PER_LINE = 0.25


def play(
    games: Sequence[str], screen: Screen, *, paced: bool
) -> tuple[list[Sheet], list[Standings]]:
    """Ctrl+C skips to the end."""
    hurry = threading.Event()
    if not paced:
        hurry.set()
    with TemporaryDirectory() as scratch:
        folder, log = Path(scratch, "league"), Path(scratch, "latest.log")
        writer = threading.Thread(target=_write, args=(games, log, hurry))
        settings = Settings().with_hosts((HOST,))
        with (
            open_league(folder, settings) as league_file,
            following([log], folder, settings, screen.notice) as followers,
        ):
            watcher = Watcher(league_file, folder, followers, screen)
            with screen:
                writer.start()
                with suppress(KeyboardInterrupt):
                    watcher.run(lambda: not writer.is_alive())
                hurry.set()
                writer.join()
                watcher.look()
            with league_file.reading() as league:
                record = league_file.record
                tables = [record.find_standings(league, game) for game in games]
                return record.sheets(), tables


def _write(games: Sequence[str], log: Path, hurry: threading.Event) -> None:
    with log.open("ab", buffering=0) as stream:
        text = b"".join((files(__package__) / f"{game}.log").read_bytes() for game in games)
        for line in text.splitlines(keepends=True):
            stream.write(line)
            hurry.wait(_SECONDS_PER_LINE)
