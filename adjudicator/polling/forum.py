"""An Invision, XenForo or phpBB thread, read page by page as a guest sees it."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import httpx2
from msgspec.structs import replace

from adjudicator.delivery import http
from adjudicator.delivery.failures import Disconnected, TryLater
from adjudicator.polling.fetcher import Fetched, Fetcher
from adjudicator.polling.site import Site
from parsers.text import decode
from parsers.threads import forums
from parsers.threads.posts import Page, Thread


class NoSuchPage(Disconnected):
    pass


def checked(found: Fetched) -> str:
    if found.status == 200:
        return decode(found.body)
    if found.status == 403 and b"challenge" in found.body:
        raise Disconnected(
            "the forum lets only browsers in. Save the thread's pages in a folder, and give that"
        )
    if found.status in (401, 403):
        raise Disconnected(forums.LOGIN)
    if found.status in (404, 410):
        raise NoSuchPage("the forum has no such thread, or shows it only to those who log in")
    raise TryLater(f"it did not give the page (HTTP {found.status})")


class ForumThread(Site):
    def __init__(self, url: httpx2.URL, dice: Sequence[str]) -> None:
        self.fetcher = Fetcher(url)
        self._dice = dice
        self._top = str(url)
        self._in_hand: Page | None = None
        self._next_visit = self._first_visit = ""
        self._earliest_wanted = math.inf

    def thread(self) -> Thread:
        page = self._in_hand = self._fetch(self._top)
        self._top = page.first or page.resume
        return page.thread

    def pages(self, last_post: int, address: str) -> Iterator[Page]:
        in_hand, self._in_hand = self._in_hand, None
        try:
            start = address or self._top
            page = in_hand if in_hand and in_hand.resume == start else self._fetch(start)
        except NoSuchPage:
            if not address:
                raise
            page = self._fetch(self._top)
        # When posts are deleted, later ones move up, and some that are unread may be a page back.
        if page.resume != self._top and not any(post.id <= last_post for post in page.entries):
            page = self._fetch(self._top)
        return self._onwards(page)

    def revisit(self, ids: Sequence[int]) -> Page:
        """Two pages at once, so that a post that moves from one to the other is not missed."""
        address, self._next_visit = self._next_visit or self._first_visit or self._top, ""
        try:
            pages = list(islice(self._onwards(self._fetch(address)), 2))
        except NoSuchPage:
            self._first_visit = ""
            pages = list(islice(self._onwards(self._fetch(self._top)), 2))
        first, last = pages[0], pages[-1]
        self._next_visit = last.resume if last.next else ""
        self._earliest_wanted = min(self._earliest_wanted, ids[0])
        if last.covers[1] < self._earliest_wanted:
            self._first_visit = last.resume
        entries = {entry.id: entry for page in pages for entry in page.entries}
        covers = first.covers[0], last.covers[1]
        return replace(first, entries=[entries[key] for key in sorted(entries)], covers=covers)

    def _onwards(self, page: Page) -> Iterator[Page]:
        while page.next:
            yield page
            following = self._fetch(page.next)
            if following.entries[-1].id <= page.entries[-1].id:
                return
            page = following
        yield replace(page, covers=(page.covers[0], math.inf))

    def _fetch(self, address: str) -> Page:
        found = self.fetcher.get(http.address(address, "The next page"))
        return forums.read_page(checked(found), self._dice, self.fetcher.now, str(found.url))
