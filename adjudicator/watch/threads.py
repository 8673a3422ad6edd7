"""Follows a thread: at its address, or in an export or pages that are saved again and again."""

import math
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from adjudicator.errors import BadInput
from adjudicator.journal.entries import Log
from adjudicator.net import Disconnected
from adjudicator.settings.model import Reading, Settings
from adjudicator.sources import threads
from adjudicator.sources.folders import saved_pages, signature_of
from adjudicator.sources.threads import SavedThread, ThreadFeed
from adjudicator.store.journal import StoredJournal
from adjudicator.watch.follower import Follower
from parsers.threads.catalogue import without_part
from parsers.threads.posts import Page

if TYPE_CHECKING:
    from adjudicator.sites.polling import PagesRead, Poller

_WRITING_SECONDS, _RETRY_SECONDS = 10, 0.5
# A forum may show guests a copy of a page that is a minute old.
_LEAST_GRACE, _MOST_GRACE, _SHARE_OF_A_TURN = timedelta(seconds=1), timedelta(minutes=2), 20
_MOST_REVISITED = 500


class ThreadFollower(Follower):
    """What following a thread is, wherever its posts come from."""

    def __init__(self, source: str, notify: Callable[[str], None]) -> None:
        super().__init__(source, notify)
        self._feeds: list[ThreadFeed] = []
        self._logs: dict[int, None] = {}

    def register(self, journal: StoredJournal, settings: Settings) -> None:
        super().register(journal, settings)
        self._logs = {}

    def logs(self, journal: StoredJournal) -> list[Log]:
        """A folder may hold several threads."""
        return [journal.logs[log] for log in self._logs if log in journal.logs] or super().logs(
            journal
        )

    def _read(self, journal: StoredJournal, feed: ThreadFeed) -> None:
        log, source = feed.log, journal.sources[self.source]
        feed.read(finished=False, is_afresh=journal.lacks_host(log, self.settings))
        self._feeds.append(feed)
        self._logs[log.id] = None
        if source.log != log.id:
            source.log, journal.changed_sources[source.path] = log.id, source

    def stored(self, journal: StoredJournal) -> None:
        for feed in self._feeds:
            self.tell(*(f"G15: {seen.report}" for seen in feed.changes()), *feed.advice())


class ThreadFilesFollower(ThreadFollower):
    """Follows an export that is made again and again, or a folder into which pages are saved."""

    is_live = False

    def __init__(self, path: Path, notify: Callable[[str], None], platform: str = "") -> None:
        super().__init__(str(path), notify)
        self._path = path
        self._platform = platform
        self.folder: Path = path if path.is_dir() else path.parent
        self._signatures: dict[Path, object] = {}
        self._pages: dict[Path, tuple[object, Page | None]] = {}
        self._problem: BadInput | None = None
        self._next_try = 0.0

    @property
    def heading(self) -> str:
        return f"{'Following' if self._path.exists() else 'Waiting for'} {self._path}"

    def _files(self) -> list[Path]:
        if self._path.is_dir():
            return saved_pages(self._path)
        beside = self.folder.iterdir() if self.folder.is_dir() else ()
        return [file for file in beside if without_part(file.name) == without_part(self._path.name)]

    def has_news(self) -> bool:
        before, self._signatures = self._signatures, {f: signature_of(f) for f in self._files()}
        is_due = self.is_behind and time.monotonic() >= self._next_try
        return self._signatures != before or is_due

    def catch_up(self, journal: StoredJournal) -> None:
        """Nothing is read until every file is whole, since a later part may not be read first."""
        self._next_try, self._feeds = time.monotonic() + _RETRY_SECONDS, []
        try:
            found = self._saved(self.settings.reading)
        except BadInput as problem:
            self.is_behind, self._problem = True, problem
            written = max((signature_of(file)[1] for file in self._signatures), default=0)
            if abs(time.time() - written / 1e9) > _WRITING_SECONDS:
                self.tell(f"{problem} Still watching.")
            return
        self._problem, self.is_behind = None, False
        for saved in found:
            feed = ThreadFeed(journal, saved, self.settings)
            if gap := feed.gap():
                self._problem = BadInput(f"{saved.name}: the thread lacks {gap}.")
                self.tell(f"{self._problem} No more of it is read until that is there.")
            else:
                self._read(journal, feed)

    def _saved(self, reading: Reading) -> list[SavedThread]:
        for file, signature in self._signatures.items():
            if file not in self._pages or self._pages[file][0] != signature:
                page = threads.read_page(
                    file, reading, is_named=not self._path.is_dir(), platform=self._platform
                )
                self._pages[file] = signature, page
        pages = ((file, self._pages[file][1]) for file in self._signatures)
        return threads.assemble((file, page) for file, page in pages if page and page.entries)

    def is_settled(self) -> bool:
        if self._problem:
            raise self._problem
        return True


class OnlineFollower(ThreadFollower):
    """Follows a Discord channel or a forum's thread at its address."""

    def __init__(self, address: str, poller: "Poller", notify: Callable[[str], None]) -> None:
        super().__init__(address, notify)
        self._poller = poller
        self._pages_read: PagesRead | None = None
        self._whole_until: datetime | None = None
        self._revisiting_to = -1
        self._problem = ""

    @property
    def heading(self) -> str:
        return f"Following {self.source}"

    def register(self, journal: StoredJournal, settings: Settings) -> None:
        super().register(journal, settings)
        states = (log.thread for log in journal.logs.values() if log.thread)
        self._poller.start([(state.thread, state.last_post, state.address) for state in states])
        last_post = next((log.thread.last_post for log in self.logs(journal) if log.thread), -1)
        if last_post < self._revisiting_to:  # The league was restored.
            self._poller.must_go_back, self._revisiting_to, self._whole_until = True, -1, None

    def has_news(self) -> bool:
        poller = self._poller
        problem = poller.trouble()
        if problem != self._problem:
            words = f"{problem}. It will be tried again" if problem else "it can be read again"
            self._notify(f"{self.source}: {words}.")
            self._problem = problem
        self.is_behind = bool(poller.failure) or not poller.polls
        return poller.pages_read is not None

    def catch_up(self, journal: StoredJournal) -> None:
        self._feeds = []
        self._pages_read = pages_read = self._poller.pages_read
        if pages_read and self._poller.must_go_back:
            self._pages_read = pages_read = None
            self._poller.take()
        if pages_read is None:
            return
        pages = pages_read.pages or [Page(thread=pages_read.thread, entries=())]
        feed = ThreadFeed(journal, SavedThread.of(self.source, pages), self.settings)
        self._read(journal, feed)
        if feed.state.address != pages_read.address:
            feed.state.address, journal.changed_logs[feed.log.id] = pages_read.address, feed.log

    def heard_until(self, log: Log, allowance: timedelta) -> datetime:
        grace = min(_MOST_GRACE, _LEAST_GRACE + allowance / _SHARE_OF_A_TURN)
        return max(log.clock, self._whole_until - grace) if self._whole_until else log.clock

    def stored(self, journal: StoredJournal) -> None:
        super().stored(journal)
        if self._pages_read is None or not self._feeds:
            return
        feed, self._whole_until = self._feeds[0], self._pages_read.whole_until or self._whole_until
        if feed.state.last_post != self._revisiting_to:
            earliest = next(iter(self._poller.ruled_on), 0)
            posts = journal.posts_between(feed.log, earliest, math.inf)
            self._poller.ruled_on = sorted(posts)[-_MOST_REVISITED:]
            self._revisiting_to = feed.state.last_post
        self._pages_read = None
        self._poller.take()

    def await_contact(self) -> None:
        poller = self._poller
        while not (poller.pages_read or poller.failure):
            time.sleep(0.01)
        if isinstance(poller.failure, Disconnected):
            raise BadInput(f"{self.source}: {poller.failure}.")

    def is_settled(self) -> bool:
        if self._poller.is_hopeless:
            raise BadInput(f"{self.source}: {self._poller.failure}.")
        return self._poller.polls > 0

    def close(self) -> None:
        self._poller.stop()
