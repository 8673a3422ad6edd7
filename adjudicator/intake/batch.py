"""Finished logs, as `import` and `audit` read them: all checked first, then oldest first."""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from adjudicator.errors import BadInput
from adjudicator.intake import channels
from adjudicator.intake.desk import Desk
from adjudicator.intake.feed import Feed
from adjudicator.intake.files import LogFile, open_log
from adjudicator.intake.folders import logs_in
from adjudicator.intake.log_feed import LogFeed
from adjudicator.intake.log_names import archive_order
from adjudicator.settings.model import Settings
from parsers.chat.speech import Conventions
from parsers.logs.format import Format
from parsers.logs.reader import Line, Reader
from parsers.threads import catalogue as threads
from parsers.threads.posts import Platform

if TYPE_CHECKING:  # A text log does not pay for loading what reads threads.
    from adjudicator.intake.saved_threads import SavedThread

REFUSAL_LIMIT = 250_000


class FinishedLog(Struct, frozen=True):
    path: Path
    format: Format
    first_time: datetime
    modified: float
    size: int

    @property
    def name(self) -> str:
        return str(self.path)

    @property
    def files(self) -> list[Path]:
        return [self.path]

    def read(self, conventions: Conventions) -> tuple[Reader, Iterator[Line]]:
        """The reader may be told what to look for before the first line is asked for."""
        reader = Reader(self.format, conventions, self.first_time)
        return reader, self._lines(reader)

    def _lines(self, reader: Reader) -> Iterator[Line]:
        with open_log(self.path) as file:
            if self.format.is_pasted:
                reader.repeats = file.pasted_again(self.format, reader.context.conventions).repeats
            for block in file.blocks():
                yield from reader.read(block)

    def age(self) -> tuple[object, ...]:
        if self.format.is_pasted:  # A later paste may reach further back.
            return self.first_time.date(), math.inf, datetime.max, self.modified
        index = archive_order(self.path)[1] or math.inf
        return self.first_time.date(), index, self.first_time, self.modified


Finished: TypeAlias = "FinishedLog | SavedThread"
Forced = Format | Platform | None
"""What `--format` says that every file is."""


def survey(
    paths: Sequence[Path],
    forced: Forced = None,
    progress: Callable[[float], None] = lambda _: None,
    settings: Settings | None = None,
) -> list[Finished]:
    """Raises BadInput at the first file that is no log. A folder may hold empty ones."""
    settings = settings or Settings()
    found, logs, pages = list(logs_in(paths)), list[Finished](), list[Path]()
    for index, path in enumerate(found):
        progress(index / len(found))
        with open_log(path) as file:
            if isinstance(forced, Platform) or (not forced and file.is_thread(settings.own_format)):
                pages.append(path)
            elif path in paths or (file.opening.strip() and not threads.is_named_as_one(path.name)):
                log_format = file.format_when_finished(forced, settings)
                first_time, size = file.first_time(log_format), path.stat().st_size
                logs.append(FinishedLog(path, log_format, first_time, file.modified, size))
    if pages:
        from adjudicator.intake.saved_threads import read_threads

        logs += read_threads(pages, settings.reading, paths, forced.name if forced else "")
    if not logs and any(threads.is_named_as_one(path.name) for path in found):
        raise BadInput(f"{paths[0]}: this folder holds no logs, and no page of a known forum.")
    return oldest_first(logs)


def oldest_first(logs: list[Finished]) -> list[Finished]:
    return sorted(logs, key=lambda log: log.age())


def feeds(desk: Desk, logs: list[Finished], progress: Callable[[float], None]) -> Iterator[Feed]:
    """A feed for each log that may hold something new, to be read before the next is asked for."""
    chooser = channels.Chooser(desk)
    done, total = 0, sum(finished.size for finished in logs)
    for finished in logs:
        if isinstance(finished, FinishedLog):
            with open_log(finished.path) as file:
                if feed := _log_feed(desk, finished, file, chooser):
                    feed.on_block = partial(_report, progress, file, done, total)
                    feed.refusal_limit = REFUSAL_LIMIT
                    yield feed
                    chooser.previous = feed.log.channel
        else:
            from adjudicator.intake import thread_feed

            yield from thread_feed.feeds(desk, finished)
        done += finished.size


def _log_feed(
    desk: Desk, finished: FinishedLog, file: LogFile, chooser: channels.Chooser
) -> LogFeed | None:
    if match := desk.logs.identify(file):
        log = desk.resume(file, match)
    else:
        channel = chooser.channel(finished.first_time, file.series)
        log = desk.begin(file, finished.format, finished.first_time, channel, file.series)
    return LogFeed(desk, file, log) if log else None


def _report(progress: Callable[[float], None], file: LogFile, done: int, total: int) -> None:
    progress((done + file.on_disk.tell()) / total)
