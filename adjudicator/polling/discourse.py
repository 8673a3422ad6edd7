"""A Discourse topic, read through its JSON."""

import math
from collections.abc import Iterator, Sequence

import httpx2
import msgspec
from msgspec.structs import replace

from adjudicator.delivery import http
from adjudicator.delivery.discourse import TOPIC
from adjudicator.delivery.failures import Failure, TryLater
from adjudicator.polling.fetcher import Fetcher
from adjudicator.polling.forum import checked
from adjudicator.polling.site import Site
from parsers.threads import discourse, forums
from parsers.threads.posts import Page, Thread, Unreadable

_CHUNK, _OVERLAP = 20, 10


class DiscourseTopic(Site):
    def __init__(self, url: httpx2.URL, dice: Sequence[str], headers: dict[str, str]) -> None:
        found = TOPIC.fullmatch(url.path)
        assert found
        self._thread = Thread(discourse.PLATFORM.name, found[2], http.origin(url) + found[1])
        self.fetcher = Fetcher(url, headers)
        self._dice = dice
        self._in_hand: Page | None = None
        self._no_tail_after = -1

    def thread(self) -> Thread:
        self._in_hand = self._get(".json")
        return self._thread

    def pages(self, last_post: int, address: str) -> Iterator[Page]:
        in_hand, self._in_hand = self._in_hand, None
        if not in_hand and (tail := self._tail(last_post, address)):
            yield tail
            if len(tail.entries) < _CHUNK:
                return
            last_post = tail.entries[-1].id
        yield from self._by_the_list(in_hand or self._get(".json"), last_post)

    def _tail(self, last_post: int, number: str) -> Page | None:
        """Unlike the topic's own JSON, this does not grow with it. Not every version has it."""
        if not number or last_post == self._no_tail_after:
            return None
        try:
            page = self._get(f"/posts.json?post_number={number}&asc=true")
        except (Failure, Unreadable) as failure:
            if isinstance(failure, TryLater) and failure.seconds is not None:
                raise
        else:
            posts = {entry.id: entry.read(self._thread).number for entry in page.entries}
            if last_post in posts and min(posts.values()) > int(number):
                return page
        self._no_tail_after = last_post
        return None

    def _by_the_list(self, topic: Page, last_post: int) -> Iterator[Page]:
        ids = sorted(topic.all_ids)
        read = sum(each <= last_post for each in ids)
        wanted = ids[max(0, read - _OVERLAP) :]
        at_hand = {entry.id for entry in topic.entries}
        if not wanted or wanted[0] in at_hand:
            yield topic
        wanted = [each for each in wanted if each not in at_hand or wanted[0] not in at_hand]
        for start in range(0, len(wanted), _CHUNK):
            yield self.revisit(wanted[start:])
        if ids:  # Whatever was after the last in the list has been deleted.
            yield Page(thread=self._thread, entries=(), covers=(ids[-1] + 1, math.inf))

    def revisit(self, ids: Sequence[int]) -> Page:
        asked = ids[:_CHUNK]
        page = self._get("/posts.json?" + "&".join(f"post_ids[]={each}" for each in asked))
        return replace(page, covers=(asked[0], asked[-1]))

    def _get(self, ending: str) -> Page:
        url = httpx2.URL(f"{self._thread.site}/t/{self._thread.id}{ending}")
        text = checked(self.fetcher.get(url))
        try:
            page = discourse.read(text, self._dice, self._thread)
        except msgspec.DecodeError:
            raise forums.why_not_a_thread(text) from None
        numbers = [entry.read(self._thread).number for entry in page.entries[-_OVERLAP:]]
        return replace(page, resume=str(numbers[0] - 1) if numbers else "")
