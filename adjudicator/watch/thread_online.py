"""Follows a Discord channel or a forum's thread at its address."""

import math
import time
from collections.abc import Callable, Collection, Iterator
from datetime import timedelta

from adjudicator.errors import BadInput
from adjudicator.sources.desk import Desk
from adjudicator.sources.threads import SavedThread
from adjudicator.polling.poller import Haul, Poller
from adjudicator.referee.rulings import Ruling
from adjudicator.sites.polling import PagesRead, Poller
from adjudicator.watch.threads import ThreadFollower
from parsers.threads.posts import Page

# A forum may show guests a copy of a page that is a minute old.
_LEAST_GRACE, _MOST_GRACE, _SHARE_OF_A_TURN = timedelta(seconds=1), timedelta(minutes=2), 20
_MOST_REVISITED = 500


class OnlineFollower(ThreadFollower):
    def __init__(self, address: str, poller: Poller, notify: Callable[[str], None]) -> None:
        super().__init__(address, notify)
        self._poller = poller
        self._pages_read: PagesRead | None = None
        self._log: int | None = None
        self._revisiting_to = -1
        self._problem = ""

    @property
    def heading(self) -> str:
        return f"Following {self._source}"

    def register(self, desk: Desk, taken: Collection[str]) -> None:
        super().register(desk, taken)
        self._poller.start(
            [(p.thread, p.last_post, p.address) for p in desk.threads.latest_first()]
        )
        place = desk.threads.places.get(self._log or 0)
        if (place.last_post if place else -1) < self._revisiting_to:  # The league was restored.
            self._poller.must_go_back, self._revisiting_to = True, -1

    def has_news(self) -> bool:
        poller = self._poller
        problem = poller.trouble()
        if problem != self._problem:
            words = f"{problem}. It will be tried again" if problem else "it can be read again"
            self._notify(f"{self._source}: {words}.")
            self._problem = problem
        self.is_behind = bool(poller.failure) or not poller.polls
        return poller.pages_read is not None

    def catch_up(self, desk: Desk) -> Iterator[Ruling]:
        self._pages_read = pages_read = self._poller.pages_read
        if pages_read and self._poller.must_go_back:
            self._pages_read = pages_read = None
            self._poller.take()
        if pages_read is None:
            return
        pages = pages_read.pages or [Page(thread=pages_read.thread, entries=())]
        feed = self._feed(desk, SavedThread.of(self._source, pages))
        self._log = feed.log.id
        yield from self._rulings(feed)
        if feed.place.address != pages_read.address:
            feed.place.address = pages_read.address
            desk.threads.changed_places[feed.log.id] = feed.place
        race = desk.referee(feed.log.channel).live_race
        if pages_read.whole_until and race and race.clock:
            grace = min(_MOST_GRACE, _LEAST_GRACE + race.clock.allowance / _SHARE_OF_A_TURN)
            yield from feed.expire(pages_read.whole_until - grace)

    def stored(self, desk: Desk) -> None:
        super().stored(desk)
        if self._pages_read is None or self._log is None:
            return
        if (last_post := desk.threads.places[self._log].last_post) != self._revisiting_to:
            earliest = next(iter(self._poller.ruled_on), 0)
            posts = desk.threads.between(self._log, earliest, math.inf)
            self._poller.ruled_on = sorted(posts)[-_MOST_REVISITED:]
            self._revisiting_to = last_post
        self._pages_read = None
        self._poller.take()

    def await_contact(self) -> None:
        poller = self._poller
        while not (poller.pages_read or poller.failure):
            time.sleep(0.01)
        if isinstance(poller.failure, Disconnected):
            raise BadInput(f"{self._source}: {poller.failure}.")

    def is_settled(self) -> bool:
        if self._poller.is_hopeless:
            raise BadInput(f"{self._source}: {self._poller.failure}.")
        return self._poller.polls > 0

    def close(self) -> None:
        self._poller.stop()
