"""The watcher: looks at the logs, the clock and the league, rules, commits, and then shows."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from adjudicator.errors import BadInput
from adjudicator.intake.desk import MAIN, Desk
from adjudicator.intake.files import TERMINAL, signature_of
from adjudicator.posts import paste
from adjudicator.posts.screen import Scene, Screen
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Ruling
from adjudicator.settings import file as settings_file
from adjudicator.store.league_file import LeagueFile
from adjudicator.watch.advice import Adviser
from adjudicator.watch.announcer import Announcer
from adjudicator.watch.follower import Follower
from adjudicator.watch.terminal import Pastes, TerminalFollower
from adjudicator.watch.wakeup import Wakeup
from parsers.formats.base import Format
from parsers.formats.catalogue import named

_RACING_TICK, _IDLE_TICK = 0.01, 0.1
# A roll made in the last second may still be on its way to the file.
_GRACE = timedelta(seconds=1)


@contextmanager
def sole_watcher(folder: Path, patience: float = 0.5) -> Iterator[None]:
    try:
        lock = FileLock(folder / "watch.lock").acquire(timeout=patience)  # `say` takes it briefly.
    except Timeout:
        raise BadInput(
            f"{folder}: another watcher is running on this league. Use that one."
        ) from None
    with lock:
        yield


class Watcher:
    def __init__(
        self,
        league_file: LeagueFile,
        folder: Path,
        paths: Sequence[Path],
        log_format: Format | None,
        screen: Screen,
        pastes: Pastes | None = None,
    ) -> None:
        self._league_file = league_file
        self._folder = folder
        self._screen = screen
        self._settings_path = folder / settings_file.FILE_NAME
        self._settings_signature = signature_of(self._settings_path)
        self._announcer = Announcer(league_file)
        self._reminded: dict[str, datetime] = {}
        self._problem = ""
        self._followers = [self._follower(path, log_format, pastes) for path in paths]
        self._channels: dict[Follower, str] = {}
        with league_file.writing() as self._desk:
            self._shown = self._desk.league.last_ruling_id
            for follower in self._followers:
                known = self._desk.sources.get(str(follower.path))
                channel = known.channel if known else MAIN
                taken = channel in self._channels.values()
                self._channels[follower] = str(follower.path) if taken else channel
                follower.register(self._desk, self._channels[follower])

    def _follower(self, path: Path, log_format: Format | None, pastes: Pastes | None) -> Follower:
        notify = self._screen.notice
        adviser = Adviser(self._settings_path, notify)
        if pastes and path == TERMINAL:
            return TerminalFollower(pastes, log_format or named("pasted"), notify, adviser)
        return Follower(path, log_format, notify, adviser)

    def run(self, stopped: Callable[[], bool]) -> None:
        with Wakeup(follower.folder for follower in self._followers) as wakeup:
            while True:
                last_look = stopped()
                self.look()
                if last_look:
                    return
                wakeup.wait(_RACING_TICK if any(self._live_races()) else _IDLE_TICK)

    def look(self) -> None:
        self._reload_settings()
        for follower in self._followers:
            if follower.has_news() or self._league_file.is_stale:
                self._rule(follower, follower.catch_up)
            if not follower.is_behind:
                self._keep_time(follower)

    def _live_races(self) -> Iterable[Race | None]:
        return (self._desk.referee(channel).live_race for channel in self._channels.values())

    def _reload_settings(self) -> None:
        signature = signature_of(self._settings_path)
        if signature == self._settings_signature or not signature[0]:  # Empty while it is saved.
            return
        self._settings_signature = signature
        try:
            self._league_file.settings = settings_file.read(self._folder)
        except BadInput as mistake:
            self._screen.notice(f"{mistake} The settings from before still hold.")
        else:
            self._screen.notice(f"{self._settings_path} has changed, and is now in use.")

    def _rule(self, follower: Follower, rule: Callable[[Desk], Iterable[Ruling]]) -> None:
        channel = self._channels[follower]
        try:
            with self._league_file.writing() as desk:
                from_elsewhere = []
                if desk.league.last_ruling_id > self._shown:
                    from_elsewhere = self._league_file.record.rulings_after(self._shown)
                news = [
                    self._announcer.news(r, desk, channel) for r in from_elsewhere if r.line is None
                ]
                news += [self._announcer.news(ruling, desk, channel) for ruling in rule(desk)]
        except BadInput as problem:  # The log may only be locked, or half replaced. Try again.
            follower.is_behind = True
            if str(problem) != self._problem:
                self._problem = str(problem)
                self._screen.notice(f"{problem} Still watching.")
            with self._league_file.reading() as self._desk:
                return
        self._desk, self._shown, self._problem = desk, desk.league.last_ruling_id, ""
        self._screen.show(news, lambda: self._scenes(desk))

    def _scenes(self, desk: Desk) -> list[Scene]:
        return [self._announcer.scene(desk, c, f.path) for f, c in self._channels.items()]

    def _keep_time(self, follower: Follower) -> None:
        """G12: reminds with a third of the time left, and skips at the end of it."""
        channel = self._channels[follower]
        race = self._desk.referee(channel).live_race
        if not (race and race.clock and race.turn_ends):
            return
        now = self._desk.here(channel, time.time()).at
        if min(race.turn_ends.values()) <= now - _GRACE:
            self._rule(follower, lambda desk: self._expire(desk, channel))
            return
        late = {
            racer: end
            for racer, end in race.turn_ends.items()
            if end - now <= race.clock.allowance / 3 and self._reminded.get(racer) != end
        }
        if late:
            self._reminded |= late
            self._screen.remind(paste.reminder_line(list(late), min(late.values()) - now))

    def _expire(self, desk: Desk, channel: str) -> Iterator[Ruling]:
        here = desk.here(channel, time.time())
        return desk.referee(channel).expire(here.at - _GRACE, here)
