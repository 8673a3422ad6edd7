"""Finished logs, as `import` and `audit` read them: all checked first, then oldest first."""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from msgspec import Struct

from adjudicator.intake import channels
from adjudicator.intake.desk import Desk
from adjudicator.intake.feed import Feed
from adjudicator.intake.files import LogFile, archive_order, logs_in, open_log
from parsers.context import Conventions
from parsers.formats.base import Format
from parsers.reader import Reader


class FinishedLog(Struct, frozen=True):
    path: Path
    format: Format
    first_time: datetime
    modified: float
    size: int

    def reader(self, conventions: Conventions) -> Reader:
        reader = Reader(self.format, conventions, self.first_time)
        if self.format.is_pasted:
            with open_log(self.path) as file:
                reader.repeats, _ = file.pasted_again()
        return reader

    def age(self) -> tuple[object, ...]:
        if self.format.is_pasted:  # A later paste may reach further back.
            return self.first_time.date(), math.inf, datetime.max, self.modified
        index = archive_order(self.path)[1] or math.inf
        return self.first_time.date(), index, self.first_time, self.modified


def survey(
    paths: Sequence[Path],
    forced: Format | None,
    progress: Callable[[float], None] = lambda _: None,
    own: Format | None = None,
) -> list[FinishedLog]:
    """Raises BadInput at the first file that is no log. A folder may hold empty ones."""
    found, logs = list(logs_in(paths)), []
    for index, path in enumerate(found):
        progress(index / len(found))
        with open_log(path) as file:
            if file.opening.strip() or path in paths:
                log_format = file.format_when_finished(forced, own)
                first_time, size = file.first_time(log_format), path.stat().st_size
                logs.append(FinishedLog(path, log_format, first_time, file.modified, size))
    return sorted(logs, key=FinishedLog.age)


def feeds(
    desk: Desk, logs: list[FinishedLog], progress: Callable[[float], None]
) -> Iterator[tuple[LogFile, Feed]]:
    """A feed for each log that may hold something new, to be read before the next is asked for."""
    chooser = channels.Chooser(desk)
    done, total = 0, sum(finished.size for finished in logs)
    for finished in logs:
        with open_log(finished.path) as file:
            if match := desk.logs.identify(file):
                log = desk.resume(file, match)
            else:
                channel = chooser.channel(finished.first_time, file.series)
                log = desk.begin(file, finished.format, finished.first_time, channel, file.series)
            if log:
                feed = Feed(desk, file, log)
                feed.on_block = partial(_report, progress, file, done, total)
                yield file, feed
                chooser.previous = log.channel
        done += finished.size


def _report(progress: Callable[[float], None], file: LogFile, done: int, total: int) -> None:
    progress((done + file.on_disk.tell()) / total)
