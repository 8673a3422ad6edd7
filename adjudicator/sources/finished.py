"""Finished logs, as `import` and `audit` read them: all checked first, then in order."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from adjudicator.errors import BadInput
from adjudicator.games.prose import listed
from adjudicator.journal.journal import Journal
from adjudicator.race.rulings import Ruling
from adjudicator.settings.model import Settings
from adjudicator.sources.files import LogFile, archive_order, open_log, series_of
from adjudicator.sources.folders import logs_in
from adjudicator.sources.logs import LogFeed
from parsers.chat.speech import Conventions
from parsers.declarations import Malformed, Open
from parsers.logs.format import Format
from parsers.logs.reader import Line, Reader
from parsers.threads import catalogue as threads
from parsers.threads.posts import Platform

if TYPE_CHECKING:  # A text log does not pay for loading what reads threads.
    from adjudicator.sources.threads import SavedThread, ThreadFeed

REFUSAL_LIMIT = 250_000
_MOST_FAILED_OPENINGS = 5


class FinishedLog(Struct, frozen=True):
    """A text log whose format and date are known."""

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

    @property
    def place(self) -> str:
        return self.format.place

    @property
    def series(self) -> str:
        return series_of(self.path)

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
Feed: TypeAlias = "LogFeed | ThreadFeed"
Forced = Format | Platform | None
"""What `--format` says that every file is."""


def survey(
    paths: Sequence[Path],
    forced: Forced = None,
    progress: Callable[[float], None] = lambda _: None,
    settings: Settings | None = None,
) -> list[Finished]:
    """The logs in the order given, since the first one's word stands. A folder's go oldest first.

    Raises BadInput at the first file that is no log. A folder may hold empty ones.
    """
    settings = settings or Settings()
    given = [(rank, file) for rank, path in enumerate(paths) for file in logs_in([path])]
    found, logs, pages = [file for _, file in given], list[Finished](), list[Path]()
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
        from adjudicator.sources.threads import read_threads

        logs += read_threads(pages, settings.reading, paths, forced.name if forced else "")
    if not logs and any(threads.is_named_as_one(path.name) for path in found):
        raise BadInput(f"{paths[0]}: this folder holds no logs, and no page of a known forum.")
    ranks = {file: rank for rank, file in reversed(given)}

    def order(log: Finished) -> tuple[object, ...]:
        # Each paste is read as going on from the last, and a thread is no witness of a game.
        is_ranked = isinstance(log, FinishedLog) and not log.format.is_pasted
        return ranks[log.files[0]] if is_ranked else len(paths), log.age()

    return sorted(logs, key=order)


def feeds(
    journal: Journal,
    logs: Sequence[Finished],
    settings: Settings,
    progress: Callable[[float], None],
) -> Iterator[Feed]:
    """A feed for each log, to be read before the next is asked for."""
    done, total = 0, sum(finished.size for finished in logs)
    for finished in logs:
        if isinstance(finished, FinishedLog):
            with open_log(finished.path) as file:
                feed = LogFeed(
                    journal, file, finished.format, settings, first_time=finished.first_time
                )
                feed.on_block = partial(_report, progress, file, done, total)
                yield feed
        elif finished.entries:
            from adjudicator.sources.threads import ThreadFeed

            yield ThreadFeed(journal, finished, settings)
        done += finished.size


def _report(progress: Callable[[float], None], file: LogFile, done: int, total: int) -> None:
    progress((done + file.on_disk.tell()) / total)


class Refusals:
    """What the refused lines of some logs show: a flood, an unnamed host, or a mistaken `!race`."""

    def __init__(self, journal: Journal, limit: float = math.inf) -> None:
        self._journal, self._limit = journal, limit
        self._counts: Counter[int | None] = Counter()
        self.would_be_hosts: dict[str, None] = {}
        """Those who tried to open a race, when none was under way."""
        self._failed_openings: dict[str, Ruling] = {}
        """The first `!race` that each message refused."""

    def note(self, refused: Ruling) -> None:
        self._counts[log := refused.origin.log] += 1
        if self._counts[log] > self._limit:
            raise BadInput(
                f"{self._journal.name_of(log)}: over {self._limit:,} of its lines are refused, "
                f"by line {refused.line}. Cut the flood out of a copy, and give that."
            )
        if refused.reason == "not-host" and isinstance(refused.act, Open) and not refused.race:
            self.would_be_hosts[refused.who] = None
        act = refused.act
        is_opening = isinstance(act, Open) or (isinstance(act, Malformed) and act.word == "race")
        has_room = len(self._failed_openings) < _MOST_FAILED_OPENINGS
        if is_opening and refused.reason == "unclear" and has_room:
            self._failed_openings.setdefault(refused.message, refused)

    def failed_openings(self) -> Iterator[str]:
        """Why races did not open, for a host who is not shown each ruling."""
        for message, refused in self._failed_openings.items():
            yield f"{self._journal.name_of(refused.origin.log)}: line {refused.line}: {message}"

    def advice(self, settings: Settings) -> Iterator[str]:
        if (hosts := settings.reading.hosts) and self.would_be_hosts:
            yield (
                f"{listed(list(self.would_be_hosts))} tried to open a race, but not as a host. "
                f"The league's hosts are: {', '.join(hosts)}. Another is added with --host NAME."
            )
