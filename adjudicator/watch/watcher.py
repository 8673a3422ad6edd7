"""The watcher: looks at the logs, the clock and the league, rules, commits, and then shows."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace
from watchdog.events import (
    FileCreatedEvent,
    FileModifiedEvent,
    FileMovedEvent,
    FileSystemEvent,
    FileSystemEventHandler,
)
from watchdog.observers import Observer

from adjudicator.errors import BadInput
from adjudicator.journal.entries import MAIN, Entry, Log, waited
from adjudicator.output import paste
from adjudicator.output.views import News, Reminder, Scene, Screen
from adjudicator.race.acts import Origin
from adjudicator.race.rulings import Ruling
from adjudicator.settings import file as settings_file
from adjudicator.settings import game_files
from adjudicator.settings.model import Settings
from adjudicator.sources.finished import Refusals
from adjudicator.sources.folders import signature_of
from adjudicator.sources.terminal import time_in
from adjudicator.store.database import when_there_is_room
from adjudicator.store.journal import StoredJournal
from adjudicator.store.league_file import LeagueFile
from adjudicator.watch.announcer import Announcer
from adjudicator.watch.follower import Follower
from adjudicator.watch.handover import is_elsewhere
from adjudicator.watch.overheard import Sentences, TestRolls, in_chat

_CALLS_TO_REGAIN_TRUST = 10


class Wakeup(FileSystemEventHandler):
    """watchdog as a wake-up call. Windows is silent while a game holds a log, so waits time out."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._unwatched = set(folders)
        self._woken = threading.Event()
        self._observer = Observer()
        self._was_woken, self._is_owed_a_call = True, False
        self._doubt = 0

    @property
    def is_reliable(self) -> bool:
        """Whether the last few changes each came with a call."""
        return not self._doubt

    def note_change(self) -> None:
        """One was found after the last wait. Its call may be just behind it."""
        self._is_owed_a_call = not self._was_woken
        self._doubt = max(0, self._doubt - self._was_woken)

    def __enter__(self) -> "Wakeup":
        self._observer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._observer.stop()
        self._observer.join()

    def dispatch(self, event: FileSystemEvent) -> None:
        self.wake()

    def wake(self) -> None:
        self._woken.set()

    def wait(self, seconds: float) -> None:
        for folder in [folder for folder in self._unwatched if folder.is_dir()]:
            self._unwatched.remove(folder)
            try:
                # Not opening and closing: our own reads would wake us.
                writes = [FileCreatedEvent, FileModifiedEvent, FileMovedEvent]
                self._observer.schedule(self, folder, event_filter=writes)
            except OSError:
                continue  # Some network drives have no events. The timeout still serves.
        self._was_woken = self._woken.wait(seconds)
        self._woken.clear()
        if self._is_owed_a_call and not self._was_woken:
            self._doubt = _CALLS_TO_REGAIN_TRUST
        self._is_owed_a_call = False


_RACING_TICK, _IDLE_TICK = 0.01, 0.1
_LOCKED_SECONDS = 1


class AlreadyWatched(BadInput):
    """A league has one watcher at a time."""


@contextmanager
def sole_watcher(folder: Path, patience: float = 0.5) -> Iterator[None]:
    try:
        lock = FileLock(folder / "watch.lock").acquire(timeout=patience)  # `say` takes it briefly.
    except Timeout:
        raise AlreadyWatched(
            f"{folder}: another watcher is running on this league. Use that one."
        ) from None
    with lock:
        yield


class Watcher:
    """Takes what its followers read to the league, and the league's rulings to a screen."""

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
        self._sentences, self._test_rolls = Sentences(), TestRolls()
        self._wakeup = Wakeup(filter(None, (follower.folder for follower in followers)))
        self._errands: deque[Callable[[LeagueFile], object]] = deque()
        self._reminded: dict[tuple[str, str], datetime] = {}
        self._problems: dict[int, str] = {}
        """What keeps a source from being read, by its place among the followers."""
        self._registered: tuple[StoredJournal, Settings] | None = None
        self._ruled = league_file.last
        self.looked_at = time.monotonic()
        self._shifts: dict[int, timedelta] = {}
        with league_file.writing() as journal:
            self._shown = league_file.record.last_serial()
            self._register(journal)

    def _register(self, journal: StoredJournal) -> None:
        """Starts each follower from the league's journal, which may be a restored one."""
        self._registered, self.forgotten = (journal, self._league_file.settings), journal.forgotten
        handed_over = self._racing_elsewhere(journal)
        for follower in self._followers:
            follower.register(*self._registered)
            follower.handed_over = handed_over

    def _racing_elsewhere(self, journal: StoredJournal) -> Log | None:
        away = (source for source in journal.sources.values() if is_elsewhere(source.path))
        for log in (journal.logs[source.log] for source in away if source.log):
            if (race := self._league_file.league.race_in(log.channel)) and race.is_live:
                return log
        return None

    def take_settings_as_read(self) -> None:
        self._signatures = self._signatures_now()

    def _signatures_now(self) -> dict[Path, tuple[int, int, int]]:
        paths = self._settings_path, *game_files.paths_in(self._folder)
        return {path: signature_of(path) for path in paths}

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
        with self._wakeup as wakeup:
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

    def troubles(self) -> list[str]:
        """From any thread: what keeps each source from being read just now."""
        return [*self._problems.values(), *filter(None, (it.trouble for it in self._followers))]

    def soon(self, errand: Callable[[LeagueFile], object]) -> None:
        """From any thread: has the watcher catch up, run an errand, and show what that ruled."""
        self._errands.append(errand)
        self._wakeup.wake()

    def look(self) -> bool:
        """Whether a log had changed."""
        self.looked_at = time.monotonic()
        self._reload_settings()
        has_changed, errands = False, list(self._errands)  # Any later one needs another look.
        for at, follower in enumerate(self._followers):
            has_news = follower.has_news()
            has_changed |= has_news and follower.is_instant
            if has_news and (successor := follower.successor()):
                self._followers[at], self._registered = successor, None
                continue
            is_due = has_news or self._league_file.is_stale
            if is_due and self._rule(follower, follower.catch_up):
                follower.stored(self._league_file.journal)
                for miss in follower.new_near_misses():
                    self._screen.suggest(*self.forgotten.masked([miss.advice, miss.setting or ""]))
            for log in () if follower.is_behind else follower.logs(self._league_file.journal):
                self._keep_time(follower, log)
        for errand in errands:
            errand(self._league_file)
            self._errands.popleft()
            self._rule(self._followers[0], lambda journal: None)
        return has_changed

    def _is_racing(self) -> bool:
        file = self._league_file
        logs = (
            log for each in self._followers if each.is_instant for log in each.logs(file.journal)
        )
        return any(
            race and race.is_live for race in (file.league.race_in(log.channel) for log in logs)
        )

    def _reload_settings(self) -> None:
        before, now = self._signatures, self._signatures_now()
        changed = [path for path in before | now if before.get(path) != now.get(path)]
        # A file is empty while it is saved.
        if not (changed := [path for path in changed if path not in now or now[path][0]]):
            return
        self._signatures, mistakes = now, list[str]()
        try:
            settings = self._league_file.settings
            if self._settings_path in changed:
                settings = settings_file.read(self._folder, mistakes.append, settings)
            else:
                settings = settings_file.with_games(settings, self._folder, mistakes.append)
            if not settings.reading.hosts:  # Anybody could then give a host's commands.
                raise BadInput(f"{self._settings_path}: hosts must name somebody.")
            self._league_file.settings = settings
        except BadInput as mistake:
            self._screen.notice(f"{mistake} The settings from before still hold.")
        else:
            for path in changed:
                self._tell_of_change(path, [it for it in mistakes if it.startswith(f"{path}:")])
            for follower in self._followers:
                follower.is_behind = True

    def _tell_of_change(self, path: Path, mistakes: list[str]) -> None:
        for mistake in mistakes:
            self._screen.notice(mistake)
        if mistakes:
            self._screen.notice(f"The changes to {path.name} are not in use until that is mended.")
        elif path.exists():
            self._screen.remark(f"{path} has changed, and is now in use.")
        else:
            self._screen.notice(f"{path} has gone. Its races stay in the league.")

    def _rule(self, follower: Follower, add: Callable[[StoredJournal], object]) -> bool:
        """Rules on the entries that `add` gives the journal, and shows that. False if it fails."""
        file, at = self._league_file, self._followers.index(follower)
        are_live = not follower.is_behind
        try:
            entries, news = self._commit(follower, add)
        except BadInput as problem:  # The log may only be locked, or half replaced. Try again.
            if str(problem) != self._problems.get(at):
                self._problems[at] = str(problem)
                self._screen.notice(f"{problem} Still watching.")
            with file.reading():
                return False
        self._problems.pop(at, None)
        self._sentences.note(entries)
        races = list(map(file.league.race_in, self._headings()))
        self._screen.ask(self.forgotten.masked(self._sentences.questions(file.league, races)))
        self._screen.show(news, self._scenes)
        heard = in_chat(follower.take_speakers(), entries, file.league)
        self._screen.hear(self.forgotten.masked(heard))
        if remark := self._test_rolls.notice(entries, file.league, are_live=are_live):
            self._screen.remark(remark)
        refusals = Refusals(file.journal)
        for refused in (item.ruling for item in news if item.ruling.reason):
            refusals.note(refused)
        follower.tell(*refusals.advice(file.settings), *self._ruled.held_back)
        return True

    def _commit(
        self, follower: Follower, add: Callable[[StoredJournal], object]
    ) -> tuple[list[Entry], list[News]]:
        file = self._league_file
        try:
            with file.writing() as journal:
                if journal.forgotten.names != self.forgotten.names:
                    self._announcer, self._sentences = Announcer(file), Sentences()
                    self._screen.forget()
                if self._registered != (journal, file.settings):
                    self._register(journal)
                given = [it for it in file.record.rulings_since(self._shown) if it.line is None]
                news = [self._announcer.news(ruling, given[-1]) for ruling in given]
                add(journal)
                entries = list(journal.entries.values())
                news += file.rule(self._announce, "follow")
                self._ruled, shown = file.last, file.record.last_serial()
                self._shifts |= {log.id: journal.shift_of(log) for log in follower.logs(journal)}
        except Exception:  # Rolled back, so it is all to be read and announced again.
            follower.is_behind = True
            self._announcer = Announcer(file)
            raise
        self._shown = shown
        # Rounds that are only ruled on again are not announced.
        if self._ruled.former.numbers:
            last = next((item for item in news[::-1] if item.paste), None)
            news = [item if item is last else replace(item, paste=None) for item in news]
        return entries, news

    def _announce(self, ruling: Ruling) -> News | None:
        last = self._league_file.league.changes.rulings[-1]
        return self._announcer.news(ruling, last) if ruling.is_new else None

    def _scenes(self) -> list[Scene]:
        return [self._announcer.scene(*each) for each in self._headings().items()]

    def _headings(self) -> dict[str, str]:
        """By channel."""
        journal = self._league_file.journal
        headings: dict[str, str] = {}
        for at, follower in enumerate(self._followers):
            unread = MAIN if follower.is_instant and not at else f"source {at}"
            for channel in [log.channel for log in follower.logs(journal)] or [unread]:
                headings.setdefault(channel, follower.heading)
        return headings

    def _keep_time(self, follower: Follower, log: Log) -> None:
        """G12: reminds with a third of the time left, and skips whoever is certainly late."""
        race, channel = self._league_file.league.race_in(log.channel), log.channel
        if not (race and race.clock and race.turn_ends):
            return
        heard = follower.heard_until(log, race.clock.allowance)
        shift = self._shifts.get(log.id, timedelta())
        if race.first_late(Origin("deadline", heard + shift, log.id)):
            tick = waited(log, heard, follower.settings)
            self._rule(follower, lambda journal: journal.append(journal.logs[log.id], tick))
            return
        now = time_in(log) + shift
        late = {
            racer: end
            for racer, end in race.turn_ends.items()
            if now < end <= now + race.clock.allowance / 3
            and self._reminded.get((channel, racer)) != end
        }
        if late and follower.is_live:
            self._reminded |= {(channel, racer): end for racer, end in late.items()}
            until = min(late.values())
            racers = self._league_file.league.names.shown(list(late), "player")
            line = paste.reminder_line(racers, until - now)
            self._screen.remind(Reminder(channel, race.title, racers, until, line))
