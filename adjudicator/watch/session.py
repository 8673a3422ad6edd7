"""One run of the watcher, from opening the league to the last post."""

import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from adjudicator.errors import BadInput
from adjudicator.output.services import posters
from adjudicator.output.views import Screen
from adjudicator.settings import file as settings_file
from adjudicator.settings.model import Settings
from adjudicator.sources.files import TERMINAL
from adjudicator.sources.finished import Forced
from adjudicator.sources.folders import Location
from adjudicator.store.database import when_there_is_room
from adjudicator.store.league_file import LeagueFile, open_league
from adjudicator.watch.choosing import remembered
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
    """The league, its watcher and their screens, for as long as `stop` is not set."""

    def __init__(self, folder: Path, settings: Settings, terminal: Screen, *, once: bool) -> None:
        super().__init__()
        self._folder = folder
        self._settings = settings
        self._terminal = terminal
        self._once = once
        self.screens = Screens(terminal)
        self.stop = threading.Event()
        self._notices: list[str] = []
        self._masked: Callable[[str], str] = str

    def open(self) -> None:
        self.league = self._with_room(
            lambda: self.enter_context(open_league(self._folder, self._settings, self.stop))
        )
        self.enter_context(sole_watcher(self._folder))

    def _with_room(self, action: Callable[[], T]) -> T:
        return when_there_is_room(action, LineScreen().notice, lambda: self._once)

    def follow(self, sources: Sequence[Location], forced: Forced, *, are_new: bool) -> None:
        """Raises BadInput, and remembers none of them, if a thread refuses to be read."""
        folder, reading, screens = self._folder, self._settings.reading, self.screens
        self._pastes = Pastes() if TERMINAL in sources else None
        followers = self.enter_context(
            following(sources, folder, self._settings, self._notify, forced, self._pastes)
        )
        self.watcher = self._with_room(lambda: Watcher(self.league, folder, followers, screens))
        self._masked = lambda text: self.watcher.forgotten.masked(text)
        # A remembered thread that has gone must not keep the others from being followed.
        for follower in followers if are_new or len(followers) == 1 else ():
            follower.await_contact()
        logs = [str(source) for source in sources if source != TERMINAL] or list(reading.logs)
        # Those on another computer are kept for when the league is handed back.
        logs += (log for log in reading.logs if log not in logs and is_elsewhere(log))
        masked = self.league.journal.forgotten.masked
        given = {"me": masked(reading.me, "player"), "encoding": reading.encoding}
        hosts = list(dict.fromkeys(masked(reading.hosts, "player")))
        self._with_room(lambda: settings_file.write(folder, hosts=hosts, logs=logs, **given))
        self.watcher.take_settings_as_read()
        headings = (follower.heading for follower in followers)
        self._notices.append(
            ". ".join([*headings, f"Settings: {folder / settings_file.FILE_NAME}"])
        )

    def _notify(self, message: str) -> None:
        """A notice may quote a line that was not read, and so was never masked."""
        self.screens.notice(self._masked(message))

    def serve_page(self, port: int | None) -> None:
        from adjudicator.output.web.live import LivePage
        from adjudicator.output.web.server import Server

        self.screens.add(page := LivePage())
        url = self.enter_context(Server(port, page.pages)).url
        self._notices.append(f"Live page: {url}  For a stream overlay: {url}?overlay")

    def _take_commands(self, board: BoardScreen, obey: Obey) -> None:
        from adjudicator.watch.prompt import Prompt

        def answer(text: str, file: LeagueFile) -> None:
            board.reply(self._masked(obey(text, file)))

        prompt = Prompt(board.prompt, lambda text: self.watcher.soon(partial(answer, text)))
        self.enter_context(prompt.listening(self.stop))

    def post(self) -> None:
        """Has the races posted to each service that is connected, and to any site."""
        notify = self.screens.notice
        self.screens.add(*self._with_room(lambda: [*posters(self.league, self._folder, notify)]))
        self.screens.add(Publisher(self.league, self._folder, self._notify))

    def run(self, obey: Obey) -> None:
        stop, pastes = self.stop, self._pastes
        self.enter_context(self.screens)
        if isinstance(self._terminal, BoardScreen) and sys.stdin.isatty():
            self._take_commands(self._terminal, obey)
        for notice in self._notices:
            self._terminal.notice(notice)
        if self._once and not pastes:
            self.watcher.catch_up(stop.is_set)
        else:
            self.watcher.run(lambda: stop.is_set() or bool(pastes and pastes.ended.is_set()))


def catch_up(file: LeagueFile, folder: Path, notify: Callable[[str], None]) -> None:
    """With the watcher stopped, a command must still come after what the log already holds."""
    with file.reading():
        watched = [log for log in file.settings.reading.logs if log in file.journal.sources]
    if sources := remembered(watched, notify):
        with suppress(BadInput):
            with sole_watcher(folder, patience=0):
                pass  # It is not held, since a watcher may be started in the meantime.
            with following(sources, folder, file.settings, Screen().notice) as followers:
                Watcher(file, folder, followers, Screen()).catch_up()
