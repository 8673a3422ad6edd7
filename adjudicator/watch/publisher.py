"""Keeps the league's site up to date while the watcher runs."""

import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from adjudicator.output.views import News, Scenes, Screen
from adjudicator.settings.model import Publishing
from adjudicator.store.league_file import LeagueFile

_RETRY_SECONDS = 60
_PROGRAM_FOLDER = Path(__file__).parents[2]


class Publisher(Screen):
    """Publishes after each race and correction, if league.toml names a folder for the site.

    Its thread only waits for `adjudicator publish`. Seconds of work in the watcher's own process
    would take turns with the rulings.
    """

    def __init__(self, file: LeagueFile, folder: Path, notify: Callable[[str], None]) -> None:
        self._file, self._folder, self._notify = file, folder.absolute(), notify
        self._settings = Publishing()
        self._serial = 0
        self._is_owed = self._is_closing = False
        self._woken = threading.Event()
        self._thread = threading.Thread(target=self._run, name="site", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closing = True
        self._woken.set()
        self._thread.join()

    def forget(self) -> None:
        self._settings = Publishing()

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        """It goes by the record, since an import or a restored backup is no news."""
        before, self._settings = self._settings, self._file.settings.publishing
        if not self._settings.site:
            return
        record, seen = self._file.record, self._serial
        self._serial = record.last_serial()
        if before != self._settings or self._serial < seen or record.has_lasting_news(seen):
            self._is_owed = True
            self._woken.set()

    def _run(self) -> None:
        problem = ""
        while True:
            self._woken.wait(_RETRY_SECONDS if problem else None)
            self._woken.clear()
            is_last = self._is_closing
            if self._is_owed or problem:
                self._is_owed = False
                problem, before = self._publish(), problem
                if problem != before:
                    failed = f"The site is not up to date, and will be tried again: {problem}"
                    self._notify(failed if problem else "The site is up to date again.")
            if is_last:
                return

    def _publish(self) -> str:
        """Gives what went wrong, if anything."""
        if not (site := self._file.settings.publishing.folder_for(self._folder)):
            return ""
        command = sys.executable, "-m", "adjudicator", "publish", site, "--league", self._folder
        try:
            done = subprocess.run(
                command,
                cwd=_PROGRAM_FOLDER,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                # Ctrl+C is for the watcher, which lets this finish.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except (OSError, ValueError) as error:
            return str(error)
        said = done.stderr.decode(errors="replace").splitlines() or ["publishing was cut short."]
        return said[-1] if done.returncode else ""
