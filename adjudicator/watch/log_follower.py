"""Follows one log, or the newest in a folder, through torn lines, rotation and truncation.

The log is opened, read and closed at each look: on Windows, holding it could block its rotation.
"""

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.sources.desk import MAIN, Desk, Source
from adjudicator.sources.files import LogFile, open_log
from adjudicator.sources.folders import age, current_log, signature_of
from adjudicator.sources.log_feed import LogFeed
from adjudicator.sources.log_names import ARCHIVE_NAME, dated_kin
from adjudicator.sources.unread import Unread
from adjudicator.referee.rulings import Ruling
from adjudicator.watch.follower import Follower
from parsers.logs.format import Format

_ARCHIVING_SECONDS = 5
_LINES_BEFORE_CHAT = 500


class LogFollower(Follower):
    is_instant = True

    def __init__(
        self,
        path: Path,
        log_format: Format | None,
        notify: Callable[[str], None],
        settings_path: Path,
    ) -> None:
        self.path = path
        self.folder = path if path.is_dir() else path.parent
        self._format = log_format
        self._notify = notify
        self._settings_path = settings_path
        self._unread: Unread | None = None
        self._looked_for_chat = False
        self._said = {""}
        self._live = path
        self._signature: object = None
        self._last_look = 0.0
        self.has_read = False

    @property
    def heading(self) -> str:
        if self.path.is_dir():
            return f"Following the newest log in {self.path}"
        return f"{'Following' if self.path.exists() else 'Waiting for'} {self.path}"

    def register(self, desk: Desk, taken: Collection[str]) -> None:
        """Archives that are there before the first look are past races, and are left alone."""
        key = str(self.path)
        self._live = current_log(self.path)
        source = desk.sources.get(key) or Source(key, MAIN, self._past_archives(desk))
        source.channel = key if source.channel in taken else source.channel
        self.channels = [source.channel]
        desk.sources[key] = desk.changed_sources[key] = source

    def _past_archives(self, desk: Desk) -> list[str]:
        """All but a newest one that the league has begun, as `import` may have."""
        archives = self._archives()
        past = sorted(archives, key=lambda key: age(self._live.with_name(archives[key])))
        if past and desk.logs.logs:
            with suppress(BadInput), open_log(self._live.with_name(archives[past[-1]])) as newest:
                return past[:-1] if desk.logs.identify(newest) else past
        return past

    def source(self, desk: Desk) -> Source:
        return desk.sources[str(self.path)]

    def has_news(self) -> bool:
        signature = signature_of(self._live), signature_of(self._live.parent)
        changed, self._signature = signature != self._signature, signature
        if not changed:
            self._last_look = time.time()
        return changed or self.is_behind

    def catch_up(self, desk: Desk) -> Iterator[Ruling]:
        self.is_behind = True
        self._live = current_log(self.path)
        if self._live.exists():
            # Opened first: whatever came before this file is among the archives by now.
            with open_log(self._live) as file:
                opening = file.opening
                yield from self._read_archives(desk)
                if not self.is_behind:
                    yield from self._read(desk, file, finished=False)
                    self._check_not_truncated(file, opening)
        else:
            yield from self._read_archives(desk)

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

    def _read_archives(self, desk: Desk) -> Iterator[Ruling]:
        source, archives = self.source(desk), self._archives()
        new = archives.keys() - set(source.archives)
        paths = {key: self._live.with_name(archives[key]) for key in new}
        for key in sorted(new, key=lambda key: age(paths[key])):
            path = paths[key]
            try:
                self._check_whole(path, desk)
            except BadInput as problem:
                if (
                    not path.exists()
                    or abs(time.time() - path.stat().st_mtime) < _ARCHIVING_SECONDS
                ):
                    return
                self._notify(f"{problem} Its lines are not counted.")
            else:
                with open_log(path) as file:
                    yield from self._read(desk, file, finished=path.suffix == ".gz")
            source.archives = [*(known for known in source.archives if known in archives), key]
            desk.changed_sources[source.path] = source
        self.is_behind = False

    def _check_whole(self, archive: Path, desk: Desk) -> None:
        with open_log(archive) as file:
            if not sum(map(len, file.blocks())) and archive.suffix == ".gz":
                raise file.not_a_log()
            self._format_of(file, desk)

    def _format_of(self, file: LogFile, desk: Desk) -> Format | None:
        return self._format or file.recognise(desk.league.settings)

    def _read(self, desk: Desk, file: LogFile, *, finished: bool) -> Iterator[Ruling]:
        source = self.source(desk)
        if match := desk.logs.identify(file, desk.logs.logs.get(source.log or 0)):
            log = desk.resume(file, match)
        elif (log_format := self._format_of(file, desk)) and file.has_begun(log_format):
            series = file.series or source.path
            log = desk.begin(file, log_format, file.first_time(log_format), source.channel, series)
        else:
            log = None
        if log is None:
            return
        log.channel, self.has_read = source.channel, True
        if source.log != log.id:
            source.log = log.id
            desk.changed_sources[source.path] = source
        log_format, settings = desk.format_of(log), desk.league.settings
        if self._unread is None or self._unread.settings is not settings:
            self._unread = Unread(log_format, settings)
        feed, offset = LogFeed(desk, file, log, self._unread), log.offset
        yield from feed.rulings(finished=finished)
        self._advise(feed, log_format, self._unread)
        if log.offset != offset or not log.written_at:
            log.written_at = min(time.time(), max(file.modified, self._last_look))
            desk.logs.changed[log.id] = log

    def _advise(self, feed: LogFeed, log_format: Format, unread: Unread) -> None:
        """Tells the host what keeps the log's lines from counting, each thing once."""
        is_due = feed.log.lines >= _LINES_BEFORE_CHAT and not self._looked_for_chat
        self._looked_for_chat |= is_due
        misses = unread.near_misses(self._settings_path) if unread.has_news else []
        advice = (*feed.advice(expects_chat=is_due), *(miss.advice for miss in misses))
        for words in (log_format.when_watched, *advice):
            if words not in self._said:
                self._said.add(words)
                self._notify(words)
