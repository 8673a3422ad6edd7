"""Looks at one thread again and again, in the background, and hands on what it finds."""

import threading
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import httpx2
from msgspec import Struct

from adjudicator.net import Disconnected, Failure, SlowDown, TryLater, back_off, http
from parsers.threads.posts import Page, Thread, Unreadable, in_utc

GAP_SECONDS = 0.25
"""Between any two requests to one host, however many of its threads are followed."""

_MOST_REDIRECTS = 5
_UNSTATED_WAIT = 10.0
_MOST_KEPT = 4

POLLS_PER_REVISIT = 3
RETRY_SECONDS, LONGEST_RETRY = 2.0, 300.0

_MOST_PAGES = 50
_PATIENCE = 10
"""The wait between polls is one part in so many of the time since the last new post."""
_MOST_FAILURES, _LONGEST_ROUTINE_WAIT = 3, 30

Bookmark = tuple[Thread, int, str]
"""A thread, the last post that the league has of it, and the address at which to read on."""
_THROTTLES: dict[bytes, http.Throttle] = defaultdict(http.Throttle)


class Fetched(NamedTuple):
    url: httpx2.URL
    status: int
    body: bytes


class Fetcher:
    """Makes polite GET requests, to the one host that the user named."""

    def __init__(self, home: httpx2.URL, headers: dict[str, str] | None = None) -> None:
        self._home = home
        self._client = http.Client(headers)
        self._throttle = _THROTTLES[home.netloc]
        self._kept: dict[httpx2.URL, tuple[str, Fetched]] = {}
        self.now = datetime.min
        """By the server's clock, the time of the latest answer."""
        self.earliest: datetime | None = None
        """That of the first answer since this was last cleared."""

    def get(self, url: httpx2.URL) -> Fetched:
        for _ in range(_MOST_REDIRECTS):
            self._check_host(url)
            self._throttle.wait(GAP_SECONDS)
            tag, kept = self._kept.get(url, ("", None))
            response, body = self._client.send(
                "GET", url, headers={"If-None-Match": tag} if tag else {}
            )
            self._heed(response, body)
            if kept and response.status_code == 304:
                return kept
            if not response.has_redirect_location:
                return self._keep(Fetched(url, response.status_code, body), response)
            url = http.address(str(url.join(response.headers["Location"])), "Where it leads")
        raise TryLater("it leads round in circles")

    def _check_host(self, url: httpx2.URL) -> None:
        home = self._home
        is_safe = url.scheme == home.scheme or (url.scheme == "https" and url.port is None)
        if not (is_safe and url.netloc == home.netloc):
            raise Disconnected(
                f"it leads to another host, {http.origin(url)}, which is not "
                "fetched from. That may be a login page. If the thread is there, give its address"
            )

    def _heed(self, response: httpx2.Response, body: bytes) -> None:
        headers, now = response.headers, datetime.now(UTC)
        with suppress(ValueError, OverflowError):
            now = parsedate_to_datetime(headers.get("Date", ""))
        self.now = in_utc(now)
        self.earliest = self.earliest or self.now
        if response.status_code == 429:
            asked = http.seconds(http.json_in(body).get("retry_after"), headers.get("Retry-After"))
            self._throttle.hold(wait := _UNSTATED_WAIT if asked is None else asked)
            raise SlowDown(wait)
        self._throttle.hold(http.pause_asked_in(headers))

    def _keep(self, fetched: Fetched, response: httpx2.Response) -> Fetched:
        if (tag := response.headers.get("ETag", "")).isascii() and tag and response.is_success:
            self._kept[fetched.url] = tag, fetched
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return fetched

    def close(self) -> None:
        self._client.close()


class Site(ABC):
    """The place that has a thread. Its methods raise a Failure or an Unreadable."""

    fetcher: Fetcher
    shortest_wait = 3.0
    longest_wait = 300.0

    @abstractmethod
    def thread(self) -> Thread:
        """Which thread this is. It is asked first, and until it answers."""

    @abstractmethod
    def pages(self, last_post: int, address: str) -> Iterator[Page]:
        """The pages to the end, from a page's `resume` if given. With nothing new, one page."""

    @abstractmethod
    def revisit(self, ids: Sequence[int]) -> Page:
        """Some posts again, on the way through these. Its `covers` says how far it got."""


class PagesRead(Struct, frozen=True):
    """Pages that a poller has read, and the address at which to read on."""

    thread: Thread
    pages: Sequence[Page]
    address: str
    whole_until: datetime | None = None
    """Set when every post from before this time has now been handed on."""


class Poller:
    """Polls one site until it is stopped, less often while it is quiet or failing."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._places: Sequence[Bookmark] = ()
        self.thread: Thread | None = None
        self._last_post, self._address = -1, ""
        self.pages_read: PagesRead | None = None
        """What was found. It stays here until it is stored, and `take` is called."""
        self.must_go_back = False
        """True until it reads on from the places last given. Pages before then would skip posts."""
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
        """True when the site is not worth waiting for, though it will still be tried."""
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
        """Polls once, and gives the seconds until the next poll."""
        try:
            self._poll()
            if self.polls % POLLS_PER_REVISIT == 0:
                self._revisit()
        except Unreadable as problem:
            return self._fail(Disconnected(str(problem)))
        except Failure as failure:
            return self._fail(failure)
        except Exception:  # Whatever a server sends, the other threads and the race go on.
            return self._fail(TryLater("its answer could not be read"))
        self.failure, self.failures, self.polls = None, 0, self.polls + 1
        quiet = (time.monotonic() - self._last_news) / _PATIENCE
        return min(self.site.longest_wait, max(self.site.shortest_wait, quiet))

    def _fail(self, failure: Failure) -> float:
        self.failures, self.failure = self.failures + 1, failure
        asked = failure.seconds if isinstance(failure, TryLater) else None
        return back_off(self.failures, RETRY_SECONDS, LONGEST_RETRY, asked)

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
        self._put(PagesRead(self._known_thread, pages, self._address, whole_until))

    def _revisit(self) -> None:
        """One step of a round of the posts that were ruled on, however many they are."""
        if ids := [each for each in self.ruled_on if each > self._revisited] or self.ruled_on:
            page = self.site.revisit(ids)
            self._revisited = page.covers[1]
            self._put(PagesRead(self._known_thread, [page], self._address))

    def _put(self, pages_read: PagesRead) -> None:
        """Waits until it is stored, so that `ruled_on` is up to date and nothing piles up."""
        self.pages_read = pages_read
        while self.pages_read and not self._stopping.is_set():
            self._taken.wait()
            self._taken.clear()

    def take(self) -> None:
        self.pages_read = None
        self._taken.set()

    @property
    def _known_thread(self) -> Thread:
        assert self.thread
        return self.thread
