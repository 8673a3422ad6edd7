"""The watcher: looks at the logs, the clock and the league, rules, commits, and then shows."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path

from filelock import FileLock, Timeout

from adjudicator.errors import BadInput
from adjudicator.sources.desk import Desk
from adjudicator.sources.folders import signature_of
from adjudicator.posts import paste
from adjudicator.posts.screen import News, Reminder, Scene, Screen
from adjudicator.referee.rulings import Ruling
from adjudicator.settings import file as settings_file
from adjudicator.store.database import when_there_is_room
from adjudicator.store.league_file import LeagueFile
from adjudicator.watch.announcer import Announcer
from adjudicator.watch.follower import Follower
from adjudicator.watch.wakeup import Wakeup

_RACING_TICK, _IDLE_TICK = 0.01, 0.1
_LOCKED_SECONDS = 1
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
        self, league_file: LeagueFile, folder: Path, followers: Sequence[Follower], screen: Screen
    ) -> None:
        self._league_file = league_file
        self._folder = folder
        self._followers = list(followers)
        self._screen = screen
        self._settings_path = folder / settings_file.FILE_NAME
        self.take_settings_as_read()
        self._announcer = Announcer(league_file)
        self._reminded: dict[tuple[str, str], datetime] = {}
        self._problems: dict[int, str] = {}
        """What keeps a source from being read, by its place among the followers."""
        with league_file.writing() as self._desk:
            league_file.forget_misread_logs(self._desk)
            self._shown = self._desk.league.last_ruling_id
            self._register(self._desk)

    def _register(self, desk: Desk) -> None:
        """Starts each follower from the league's record, which may be a restored one."""
        self._registered = desk
        for at, follower in enumerate(self._followers):
            taken = [channel for other in self._followers[:at] for channel in other.channels]
            follower.register(desk, taken)
            follower.is_behind = True

    def take_settings_as_read(self) -> None:
        self._settings_signature = signature_of(self._settings_path)

    def catch_up(self, stopped: Callable[[], bool] = lambda: False) -> None:
        """Until each source has been read once. Raises BadInput if one cannot be."""
        give_up_at = time.monotonic() + _LOCKED_SECONDS
        while not stopped():
            self.look()
            if self._problems and time.monotonic() > give_up_at:
                raise BadInput(" ".join(self._problems.values()))
            if all(follower.is_settled() for follower in self._followers) and not self._problems:
                return
            time.sleep(_RACING_TICK)

    def run(self, stopped: Callable[[], bool]) -> None:
        with Wakeup(filter(None, (follower.folder for follower in self._followers))) as wakeup:
            while True:
                last_look = stopped()
                with self._league_file.unless_replaced():
                    if when_there_is_room(self.look, self._screen.notice, stopped):
                        wakeup.note_change()
                    if last_look:
                        return
                    if not (is_racing := self._is_racing()):
                        self._league_file.back_up_if_due()
                    must_poll = not wakeup.is_reliable and is_racing
                    wakeup.wait(_RACING_TICK if must_poll else _IDLE_TICK)

    def look(self) -> bool:
        """Whether a log had changed."""
        self._reload_settings()
        has_changed = False
        for at, follower in enumerate(self._followers):
            has_news = follower.has_news()
            has_changed |= has_news and follower.is_instant
            if has_news and (successor := follower.successor()):
                self._followers[at] = successor
                continue
            if has_news or self._league_file.is_stale:
                self._rule(follower, follower.catch_up)
            for channel in follower.channels if follower.is_live and not follower.is_behind else ():
                self._keep_time(follower, channel)
        return has_changed

    def _is_racing(self) -> bool:
        channels = (
            c for follower in self._followers if follower.is_instant for c in follower.channels
        )
        return any(self._desk.referee(channel).live_race for channel in channels)

    def _reload_settings(self) -> None:
        signature = signature_of(self._settings_path)
        if signature == self._settings_signature or not signature[0]:  # Empty while it is saved.
            return
        self._settings_signature = signature
        try:
            settings = settings_file.read(self._folder)
            if not settings.reading.hosts:  # Anybody could then give a host's commands.
                raise BadInput(f"{self._settings_path}: hosts must name somebody.")
            self._league_file.settings = settings
        except BadInput as mistake:
            self._screen.notice(f"{mistake} The settings from before still hold.")
        else:
            self._screen.notice(f"{self._settings_path} has changed, and is now in use.")
            with self._league_file.writing() as self._desk:
                self._league_file.forget_misread_logs(self._desk)
            for follower in self._followers:
                follower.is_behind = True

    def _rule(self, follower: Follower, rule: Callable[[Desk], Iterable[Ruling]]) -> None:
        at = self._followers.index(follower)
        try:
            desk, news = self._commit(follower, rule)
        except BadInput as problem:  # The log may only be locked, or half replaced. Try again.
            if str(problem) != self._problems.get(at):
                self._problems[at] = str(problem)
                self._screen.notice(f"{problem} Still watching.")
            with self._league_file.reading() as self._desk:
                return
        self._problems.pop(at, None)
        self._desk, self._shown = desk, desk.league.last_ruling_id
        self._screen.show(news, lambda: self._scenes(desk))
        follower.stored(desk)

    def _commit(
        self, follower: Follower, rule: Callable[[Desk], Iterable[Ruling]]
    ) -> tuple[Desk, list[News]]:
        try:
            with self._league_file.writing() as desk:
                if desk is not self._registered:
                    self._register(desk)
                from_elsewhere = []
                if desk.league.last_ruling_id > self._shown:
                    from_elsewhere = self._league_file.record.rulings_after(self._shown)
                rulings = chain((r for r in from_elsewhere if r.line is None), rule(desk))
                return desk, [self._announcer.news(ruling, desk) for ruling in rulings]
        except Exception:  # Rolled back, so it is all to be read and announced again.
            follower.is_behind = True
            self._announcer = Announcer(self._league_file)
            raise

    def _scenes(self, desk: Desk) -> list[Scene]:
        return [
            self._announcer.scene(desk, channel, follower.heading)
            for follower in self._followers
            for channel in follower.channels or [""]
        ]

    def _keep_time(self, follower: Follower, channel: str) -> None:
        """G12: reminds with a third of the time left, and skips at the end of it."""
        race = self._desk.referee(channel).live_race
        if not (race and race.clock and race.turn_ends):
            return
        now = self._desk.here(channel, time.time()).at
        if min(race.turn_ends.values()) <= now - _GRACE:
            if follower.is_instant:  # Any other follower knows best what it has yet to hear.
                self._rule(follower, lambda desk: self._expire(desk, channel))
            return
        late = {
            racer: end
            for racer, end in race.turn_ends.items()
            if end - now <= race.clock.allowance / 3 and self._reminded.get((channel, racer)) != end
        }
        if late:
            self._reminded |= {(channel, racer): end for racer, end in late.items()}
            until = min(late.values())
            line = paste.reminder_line(list(late), until - now)
            self._screen.remind(Reminder(channel, race.title, list(late), until, line))

    def _expire(self, desk: Desk, channel: str) -> Iterator[Ruling]:
        here = desk.here(channel, time.time())
        return desk.referee(channel).expire(here.at - _GRACE, here)
