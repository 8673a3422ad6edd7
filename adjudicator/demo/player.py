"""Writes the bundled log, a line at a time, into a file that a watcher follows."""

import threading
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from adjudicator.games.catalogue import GAMES
from adjudicator.referee.sheet import Sheet
from adjudicator.referee.standings import Standings
from adjudicator.settings.model import Settings
from adjudicator.store.league_file import open_league
from adjudicator.store.lookup import find_standings
from adjudicator.watch.screens import Screen
from adjudicator.watch.watcher import Watcher

HOST = "Marshal"

_SECONDS_PER_LINE = 0.3


def play(screen: Screen, *, paced: bool) -> tuple[list[Sheet], list[Standings]]:
    """Ctrl+C skips to the end."""
    hurry = threading.Event()
    if not paced:
        hurry.set()
    with TemporaryDirectory() as scratch:
        folder, log = Path(scratch, "league"), Path(scratch, "latest.log")
        writer = threading.Thread(target=_write, args=(log, hurry))
        with open_league(folder, Settings().with_hosts((HOST,))) as league_file:
            watcher = Watcher(league_file, folder, [log], None, screen)
            with screen:
                writer.start()
                with suppress(KeyboardInterrupt):
                    watcher.run(lambda: not writer.is_alive())
                hurry.set()
                writer.join()
                watcher.look()
            with league_file.reading() as desk:
                record = league_file.record
                tables = [find_standings(record, desk.league, game) for game in GAMES]
                return record.sheets(), tables


def _write(log: Path, hurry: threading.Event) -> None:
    with log.open("ab", buffering=0) as stream:
        for line in (files(__package__) / "season.log").read_bytes().splitlines(keepends=True):
            stream.write(line)
            hurry.wait(_SECONDS_PER_LINE)
