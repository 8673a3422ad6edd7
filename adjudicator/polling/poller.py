"""Looks at one thread again and again, from a thread of its own, and hands on what it finds."""

import threading
import time
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from adjudicator.delivery.failures import Disconnected, Failure, TryLater
from adjudicator.polling.site import Site
from parsers.threads.posts import Page, Thread, Unreadable

POLLS_PER_REVISIT = 3
RETRY_SECONDS, LONGEST_RETRY = 2.0, 300.0

_MOST_PAGES = 50
_PATIENCE = 10
"""The wait between polls is one part in so many of the time since the last new post."""
_MOST_FAILURES, _LONGEST_ROUTINE_WAIT = 3, 30

Bookmark = tuple[Thread, int, str]
"""A thread, the last post that the league has of it, and the address at which to read on."""


class Haul(Struct, frozen=True):
    thread: Thread
    pages: Sequence[Page]
    address: str
    whole_until: datetime | None = None
    """Set when every post from before this time has now been handed on."""


class Poller:
    def __init__(self, site: Site) -> None:
        self.site = site
        self._places: Sequence[Bookmark] = ()
        self.thread: Thread | None = None
        self._last_post, self._address = -1, ""
        self.haul: Haul | None = None
        """It stays here until it is stored, and `take` is called."""
        self.must_go_back = False
        """True until it reads on from the places last given. Hauls before then would skip posts."""
        self._taken = threading.Event()
        self.ruled_on: Sequence[int] = ()
        """The ids of the posts to check for edits, in order."""
        self.failure: Failure | None = None
        self.failures = self.polls = 0
        self._revisited = 0.0
        self._last_news = time.monotonic()
        self._stopping = threading.Event()
        self._worker = threading.Thread(target=self._run, name="poller", daemon=True)

    def start(self, places: Sequence[Bookmark]) -> None:
        """Which of them is this thread's is known only once the site has answered."""
        self._places = places
        if not self._worker.is_alive():
            self._worker.start()

    def stop(self) -> None:
        self._stopping.set()
        self._taken.set()

    def trouble(self) -> str:
        """What the host should hear of. One hiccup is not that, and neither is a short wait."""
        failure = self.failure
        is_passing = isinstance(failure, TryLater) and self.failures == 1 and not self.is_hopeless
        return "" if failure is None or is_passing else str(failure)

    @property
    def is_hopeless(self) -> bool:
        """It is not worth waiting for, though it will still be tried."""
        failure = self.failure
        if not isinstance(failure, TryLater):
            return failure is not None
        return self.failures >= _MOST_FAILURES or (failure.seconds or 0) > _LONGEST_ROUTINE_WAIT

    def _run(self) -> None:
        wait = 0.0
        while not self._stopping.wait(wait):
            wait = self.turn()
        self.site.fetcher.close()

    def turn(self) -> float:
        """Gives the seconds until the next."""
        try:
            self._poll()
            if self.polls % POLLS_PER_REVISIT == 0:
                self._revisit()
        except Unreadable as problem:
            return self._back_off(Disconnected(str(problem)))
        except Failure as failure:
            return self._back_off(failure)
        except Exception:  # Whatever a server sends, the other threads and the race go on.
            return self._back_off(TryLater("its answer could not be read"))
        self.failure, self.failures, self.polls = None, 0, self.polls + 1
        quiet = (time.monotonic() - self._last_news) / _PATIENCE
        return min(self.site.longest_wait, max(self.site.shortest_wait, quiet))

    def _back_off(self, failure: Failure) -> float:
        self.failures, self.failure = self.failures + 1, failure
        asked = failure.seconds if isinstance(failure, TryLater) else None
        return max(asked or 0, min(LONGEST_RETRY, RETRY_SECONDS * 2 ** min(self.failures - 1, 10)))

    def _poll(self) -> None:
        site, pages = self.site, list[Page]()
        site.fetcher.earliest = whole_until = None
        if self.thread is None or self.must_go_back:
            self.thread = thread = self.thread or site.thread()
            self.must_go_back = False
            own = (place for place in self._places if place[0].could_be(thread))
            _, self._last_post, self._address = next(own, (thread, -1, ""))
        try:
            for page in site.pages(self._last_post, self._address):
                pages.append(page)
                if self._stopping.is_set():
                    return
                if len(pages) == _MOST_PAGES:
                    self._hand_on(pages, None)
                    pages = []
            whole_until = site.fetcher.earliest
        finally:
            if pages or whole_until:
                self._hand_on(pages, whole_until)

    def _hand_on(self, pages: list[Page], whole_until: datetime | None) -> None:
        for page in pages:
            self._address, self.failures = page.resume or self._address, 0
            if page.entries and page.entries[-1].id > self._last_post:
                self._last_post, self._last_news = page.entries[-1].id, time.monotonic()
        self._put(Haul(self._known_thread, pages, self._address, whole_until))

    def _revisit(self) -> None:
        """One step of a round of the posts that were ruled on, however many they are."""
        if ids := [each for each in self.ruled_on if each > self._revisited] or self.ruled_on:
            page = self.site.revisit(ids)
            self._revisited = page.covers[1]
            self._put(Haul(self._known_thread, [page], self._address))

    def _put(self, haul: Haul) -> None:
        """Waits until it is stored, so that `ruled_on` is up to date and nothing piles up."""
        self.haul = haul
        while self.haul and not self._stopping.is_set():
            self._taken.wait()
            self._taken.clear()

    def take(self) -> None:
        self.haul = None
        self._taken.set()

    @property
    def _known_thread(self) -> Thread:
        assert self.thread
        return self.thread
