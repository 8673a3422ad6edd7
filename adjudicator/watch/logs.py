"""Follows a log, the newest in a folder, or chat that is pasted into the terminal.

A log is opened, read and closed at each look: on Windows, holding it could block its rotation.
"""

import io
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.journal.entries import Log
from adjudicator.journal.journal import Source
from adjudicator.race.acts import SILENCE
from adjudicator.settings.model import Settings
from adjudicator.sources.files import (
    ARCHIVE_NAME,
    BLOCK,
    TERMINAL,
    LogFile,
    date_in,
    dated_kin,
    open_log,
)
from adjudicator.sources.folders import age, current_log, signature_of
from adjudicator.sources.logs import LogFeed, can_read_on, first_digest
from adjudicator.sources.terminal import time_in
from adjudicator.sources.unread import NearMiss
from adjudicator.store.journal import StoredJournal
from adjudicator.watch.follower import Follower
from adjudicator.watch.overheard import Listening
from parsers.logs import catalogue
from parsers.logs.format import Format

_ARCHIVING_SECONDS = 5
# A roll made in the last second may still be on its way to the file.
_GRACE = 1
# Only a whole paste shows how much of it is overlap.
_PAUSE_SECONDS = 0.3


class LogFollower(Follower):
    """Follows a log through torn lines, rotation and truncation."""

    is_instant = True

    def __init__(
        self,
        path: Path,
        log_format: Format | None,
        notify: Callable[[str], None],
        settings_path: Path,
    ) -> None:
        super().__init__(str(path), notify)
        self.path = path
        self.folder = path if path.is_dir() else path.parent
        self._format = log_format
        self._settings_path = settings_path
        self._unread: Listening | None = None
        self._lag: int | None = None
        self._feeds: list[tuple[LogFeed, Format]] = []
        self._reads_afresh = self._has_caught_up = False
        self._live = path
        self._signature: object = None
        self._last_look = 0.0
        self.has_read = False

    @property
    def heading(self) -> str:
        if self.path.is_dir():
            return f"Following the newest log in {self.path}"
        return f"{'Following' if self.path.exists() else 'Waiting for'} {self.path}"

    @property
    def trouble(self) -> str:
        is_there = self.path == TERMINAL or self.path.exists()
        return "" if is_there else f"{self.path} is not there. Is the game running?"

    def register(self, journal: StoredJournal, settings: Settings) -> None:
        """Archives that are there before the first look are past races, and are left alone."""
        self._live, self._has_caught_up = current_log(self.path), False
        if self.source not in journal.sources:
            self.settings = settings
            journal.sources[self.source] = Source(self.source, self._past_archives(journal))
        super().register(journal, settings)
        self._reads_afresh = any(
            journal.lacks_host(log, self.settings) for log in self.logs(journal)
        )

    def _past_archives(self, journal: StoredJournal) -> list[str]:
        """All but a newest one that the league has begun, as `import` may have."""
        archives = self._archives()
        past = sorted(archives, key=lambda key: age(self._live.with_name(archives[key])))
        if past and journal.logs:
            with suppress(BadInput), open_log(self._live.with_name(archives[past[-1]])) as newest:
                return past[:-1] if self._begun(journal, newest, None) else past
        return past

    def has_news(self) -> bool:
        signature = signature_of(self._live), signature_of(self._live.parent)
        changed, self._signature = signature != self._signature, signature
        if not changed:
            self._last_look = time.time()
        return changed or self.is_behind

    def catch_up(self, journal: StoredJournal) -> None:
        self.is_behind, self._feeds = True, []
        self._live = current_log(self.path)
        if self._live.exists():
            # Opened first: whatever came before this file is among the archives by now.
            with open_log(self._live) as file:
                opening = file.opening
                self._read_archives(journal)
                if not self.is_behind:
                    self._read(journal, file, finished=False)
                    self._check_not_truncated(file, opening)
        else:
            self._read_archives(journal)

    def _check_not_truncated(self, file: LogFile, opening: bytes) -> None:
        """Or else the new log's lines would count before the old one's last, now in an archive."""
        file.stream.seek(0, os.SEEK_END)  # Empties the buffer, which may hold the old log.
        if file.read(0, file.top + len(opening)) != opening:
            raise BadInput(f"{file.path}: it was started afresh while it was being read.")

    def _archives(self) -> dict[str, str]:
        """By name, and by size too while they are plain, since those may still be growing."""
        folder, archives = self._live.parent, {}
        kin = dated_kin(self._live.name) if self._live != self.path else None
        for name in os.listdir(folder) if folder.is_dir() else ():  # noqa: PTH208 - twice as quick
            is_kin = dated_kin(name) == kin if kin else ARCHIVE_NAME.fullmatch(name)
            if (is_kin and name != self._live.name) or name.startswith(f"{self._live.name}."):
                size = "" if name.endswith(".gz") else f":{signature_of(folder / name)[0]}"
                archives[name + size] = name
        return archives

    def _read_archives(self, journal: StoredJournal) -> None:
        source, archives = journal.sources[self.source], self._archives()
        new = archives.keys() - set(source.archives)
        paths = {key: self._live.with_name(archives[key]) for key in new}
        for key in sorted(new, key=lambda key: age(paths[key])):
            path = paths[key]
            try:
                self._check_whole(path)
            except BadInput as problem:
                if (
                    not path.exists()
                    or abs(time.time() - path.stat().st_mtime) < _ARCHIVING_SECONDS
                ):
                    return
                self.tell(f"{problem} Its lines are not counted.")
            else:
                with open_log(path) as file:
                    self._read(journal, file, finished=path.suffix == ".gz")
            source.archives = [*(known for known in source.archives if known in archives), key]
            journal.changed_sources[source.path] = source
        self.is_behind = False

    def _check_whole(self, archive: Path) -> None:
        with open_log(archive) as file:
            if not sum(map(len, file.blocks())) and archive.suffix == ".gz":
                raise file.not_a_log()
            self._format_of(file)

    def _format_of(self, file: LogFile) -> Format | None:
        return self._format or file.recognise(self.settings)

    def _format_for(self, log: Log) -> Format | None:
        return self._format or catalogue.named(log.format, self.settings.own_format)

    def _begun(self, journal: StoredJournal, file: LogFile, last: Log | None) -> Log | None:
        """The log that a file is, if it can be read on from where that was left."""
        first = first_digest(file)
        others = (log for log in journal.logs.values() if log.first_digest == first)
        for log in chain([last] if last else [], others):
            log_format = self._format_for(log)
            if log_format and can_read_on(log, file, log_format, self.settings):
                # A copy from elsewhere is read afresh, since its name may show a truer date.
                return log if log is last or self._is_read_alike(journal, log, file) else None
        return None

    def _is_read_alike(self, journal: StoredJournal, log: Log, file: LogFile) -> bool:
        is_same_file = log.name == str(file.path) or log.series == file.series != ""
        return is_same_file and not journal.lacks_host(log, self.settings)

    def _read(self, journal: StoredJournal, file: LogFile, *, finished: bool) -> None:
        source, settings = journal.sources[self.source], self.settings
        last, named = journal.logs.get(source.log or 0), date_in(file.path.name)
        # An archive's name may show that the date which its log was given was only a copy's.
        is_misdated = last and named and last.first_at and (last.first_at.date() - named).days > 1
        known = None if self._reads_afresh or is_misdated else self._begun(journal, file, last)
        log_format = self._format_for(known) if known else self._format_of(file)
        if log_format is None or not (known or file.has_begun(log_format)):
            return
        if self._unread is None or self._unread.settings is not settings:
            self._unread = Listening(log_format, settings)
        offsets = {log.id: log.offset for log in ([known] if known else journal.logs.values())}
        feed = LogFeed(
            journal,
            file,
            log_format,
            settings,
            resumed=known,
            series=source.path,
            first_time=None if known else self._first_time(file, log_format, last),
            watched=self._unread,
        )
        if not known and self.handed_over and self.handed_over.place == log_format.place:
            feed.log.home = self.handed_over.channel
        feed.read(finished=finished, is_live=self._has_caught_up and file.path == self._live)
        log, self._lag, self.has_read, self._reads_afresh = feed.log, log_format.lag, True, False
        self._feeds.append((feed, log_format))
        if source.log != log.id:
            source.log, journal.changed_sources[source.path] = log.id, source
        if log.offset != offsets.get(log.id) or not log.written_at:
            # An archive is packed when the game next starts, which may be days after its last line.
            modified = last.written_at if last and file.path.suffix == ".gz" else file.modified
            log.written_at = min(time.time(), max(modified, self._last_look))

    def _first_time(self, file: LogFile, log_format: Format, last: Log | None) -> datetime:
        """`last` is the log that this source was at."""
        if last is None or abs(file.modified - last.written_at) > SILENCE.total_seconds():
            return file.first_time(log_format)
        is_same = last.first_digest == first_digest(file)  # It is being read from the top again.
        return file.first_time_after(log_format, last.clock - SILENCE * is_same)

    def stored(self, journal: StoredJournal) -> None:
        """Tells the host what keeps the log's lines from counting."""
        self._has_caught_up = True
        for feed, log_format in self._feeds:
            self.tell(log_format.when_watched, *feed.advice())

    def new_near_misses(self) -> list[NearMiss]:
        unread = self._unread
        misses = unread.near_misses(self._settings_path) if unread and unread.has_news else []
        new = [miss for miss in misses if miss.advice not in self._told]
        self._told |= {miss.advice for miss in new}
        return new

    def take_speakers(self) -> list[str]:
        return self._unread.take_speakers() if self._unread else []

    def heard_until(self, log: Log, allowance: timedelta) -> datetime:
        if self._lag is None:
            return log.clock
        return max(log.clock, time_in(log) - timedelta(seconds=self._lag + _GRACE))


class Pastes:
    """Gathers standard input, from a thread of its own."""

    def __init__(self) -> None:
        self._text = b""
        self._last_arrival = 0.0
        self.ended = threading.Event()
        threading.Thread(target=self._gather, daemon=True).start()

    def _gather(self) -> None:
        # Unbuffered, since a buffer's lock would still be held when the program exits.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stream:
            while piece := stream.read(BLOCK):
                self._last_arrival = time.monotonic()
                self._text += piece
        self.ended.set()

    def settled(self) -> bytes | None:
        """All that has been pasted, unless more may be on its way."""
        ended, text = self.ended.is_set(), self._text
        return text if ended or time.monotonic() - self._last_arrival > _PAUSE_SECONDS else None


class TerminalFollower(LogFollower):
    """Follows chat that is pasted into the terminal. It is held in memory, and never saved."""

    def __init__(
        self,
        pastes: Pastes,
        log_format: Format | None,
        notify: Callable[[str], None],
        settings_path: Path,
    ) -> None:
        super().__init__(TERMINAL, log_format, notify, settings_path)
        self._pastes = pastes
        self._text = b""
        self._paste_starts: list[int] = []

    @property
    def heading(self) -> str:
        return "Paste the chat here, and press Enter after each paste"

    def has_news(self) -> bool:
        text, before = self._pastes.settled(), self._text
        self._text = text or before
        if self._text != before:
            self._paste_starts.append(before.count(b"\n") + 1)
        return self._text != before or self.is_behind

    def catch_up(self, journal: StoredJournal) -> None:
        stream, self._feeds = io.BytesIO(self._text), []
        file = LogFile(self.path, stream, stream, time.time())
        file.paste_starts = self._paste_starts
        self._read(journal, file, finished=False)
        self.is_behind = False
