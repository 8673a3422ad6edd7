"""One run of the watcher, from opening the league to the last post."""

import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TypeVar

from adjudicator.output.services import posters
from adjudicator.output.views import Screen
from adjudicator.settings import file as settings_file
from adjudicator.settings.model import Settings
from adjudicator.sources.files import TERMINAL
from adjudicator.sources.finished import Forced
from adjudicator.store.database import when_there_is_room
from adjudicator.store.league_file import LeagueFile, open_league
from adjudicator.watch.followers import following
from adjudicator.watch.handover import is_elsewhere
from adjudicator.watch.logs import Pastes
from adjudicator.watch.publisher import Publisher
from adjudicator.watch.screens import BoardScreen, LineScreen, Screens
from adjudicator.watch.watcher import Watcher, sole_watcher

T = TypeVar("T")
Obey = Callable[[str, LeagueFile], str]
"""Gives a league a typed command, and says what was wrong with it, if anything."""


class Session(ExitStack):
    def __init__(self, folder: Path, settings: Settings, terminal: Screen, *, once: bool) -> None:
        super().__init__()
        self._folder = folder
        self._settings = settings
        self._terminal = terminal
        self._once = once
        self._screens = Screens(terminal)
        self._stop = threading.Event()
        self._notices: list[str] = []
        self._masked: Callable[[str], str] = str

    def open(self) -> None:
        self._league = self._with_room(
            lambda: self.enter_context(open_league(self._folder, self._settings, self._stop))
        )
        self.enter_context(sole_watcher(self._folder))

    def _with_room(self, action: Callable[[], T]) -> T:
        return when_there_is_room(action, LineScreen().notice, lambda: self._once)

    def follow(self, sources: Sequence[Path | str], forced: Forced, *, are_new: bool) -> None:
        """Raises BadInput, and remembers none of them, if a thread refuses to be read."""
        folder, reading, screens = self._folder, self._settings.reading, self._screens
        self._pastes = Pastes() if TERMINAL in sources else None
        followers = self.enter_context(
            following(sources, folder, self._settings, self._notify, forced, self._pastes)
        )
        self._watcher = self._with_room(lambda: Watcher(self._league, folder, followers, screens))
        self._masked = lambda text: self._watcher.forgotten.masked(text)
        # A remembered thread that has gone must not keep the others from being followed.
        for follower in followers if are_new or len(followers) == 1 else ():
            follower.await_contact()
        logs = [str(source) for source in sources if source != TERMINAL] or list(reading.logs)
        # Those on another computer are kept for when the league is handed back.
        logs += (log for log in reading.logs if log not in logs and is_elsewhere(log))
        masked = self._league.journal.forgotten.masked
        given = {"me": masked(reading.me, "player"), "encoding": reading.encoding}
        hosts = list(dict.fromkeys(masked(reading.hosts, "player")))
        self._with_room(lambda: settings_file.write(folder, hosts=hosts, logs=logs, **given))
        self._watcher.take_settings_as_read()
        headings = (follower.heading for follower in followers)
        self._notices.append(
            ". ".join([*headings, f"Settings: {folder / settings_file.FILE_NAME}"])
        )

    def _notify(self, message: str) -> None:
        """A notice may quote a line that was not read, and so was never masked."""
        self._screens.notice(self._masked(message))

    def serve_page(self, port: int | None) -> None:
        from adjudicator.output.web.live import LivePage
        from adjudicator.output.web.server import Server

        self._screens.add(page := LivePage())
        url = self.enter_context(Server(port, page.pages)).url
        self._notices.append(f"Live page: {url}  For a stream overlay: {url}?overlay")

    def _take_commands(self, board: BoardScreen, obey: Obey) -> None:
        from adjudicator.watch.prompt import Prompt

        def answer(text: str, file: LeagueFile) -> None:
            board.reply(self._masked(obey(text, file)))

        prompt = Prompt(board.prompt, lambda text: self._watcher.soon(partial(answer, text)))
        self.enter_context(prompt.listening(self._stop))

    def run(self, obey: Obey) -> None:
        notify, stop, pastes = self._terminal.notice, self._stop, self._pastes
        self._screens.add(*self._with_room(lambda: [*posters(self._league, self._folder, notify)]))
        self._screens.add(Publisher(self._league, self._folder, self._notify))
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: stop.set())
        self.enter_context(self._screens)
        if isinstance(self._terminal, BoardScreen) and sys.stdin.isatty():
            self._take_commands(self._terminal, obey)
        for notice in self._notices:
            self._screens.notice(notice)
        if self._once and not pastes:
            self._watcher.catch_up(stop.is_set)
        else:
            self._watcher.run(lambda: stop.is_set() or bool(pastes and pastes.ended.is_set()))
