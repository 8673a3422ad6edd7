"""Feeds the posts of a thread that are new, and keeps a record of each that is ruled on."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from operator import attrgetter

from adjudicator.intake import revisions
from adjudicator.intake.channels import HISTORY
from adjudicator.intake.desk import Desk
from adjudicator.intake.feed import Feed
from adjudicator.intake.saved_threads import SavedThread
from adjudicator.intake.threadbook import Place, Seen
from adjudicator.referee.acts import THREADS, Origin
from adjudicator.referee.listener import Heard
from adjudicator.referee.rulings import Ruling
from parsers.declarations import Ask
from parsers.logs.reader import Line
from parsers.messages import Sighting, Speech
from parsers.threads.reader import ThreadReader

_ID = attrgetter("id")


def feeds(desk: Desk, saved: SavedThread) -> Iterator["ThreadFeed"]:
    """Posts from before the league's first act in a thread are history, and a log of their own."""
    if not saved.entries:
        return
    places = places_for(desk, saved)
    if places[0].first_post > saved.entries[0].id:
        places[0].first_post = places[0].first_act  # An earlier race may run on up to there.
        desk.threads.changed_places[places[0].log] = places[0]
        places.insert(0, _begin(desk, saved, is_history=True))
    ends = [*(place.first_post for place in places[1:]), math.inf]
    for place, end in zip(places, ends, strict=True):
        yield ThreadFeed(desk, saved, place, before_post=end)


def places_for(desk: Desk, saved: SavedThread) -> list[Place]:
    """Where nothing has counted yet, earlier pages are simply read from, as if they came first."""
    places = desk.threads.places_in(saved.thread) or [_begin(desk, saved)]
    first, entries = places[0], saved.entries
    if entries and entries[0].id < first.first_post and not first.first_act:
        first.first_post, first.last_post, first.page = entries[0].id, -1, 0
        desk.logs.logs[first.log].lines, desk.logs.logs[first.log].clock = 0, saved.first_time
    return places


def _begin(desk: Desk, saved: SavedThread, *, is_history: bool = False) -> Place:
    log = desk.cite(saved.name, saved.thread.platform, saved.first_time)
    log.series, log.channel = THREADS, f"{HISTORY} " * is_history + f"thread {log.id}"
    first_post = saved.entries[0].id if saved.entries else 0
    desk.threads.places[log.id] = Place(log=log.id, thread=saved.thread, first_post=first_post)
    return desk.threads.places[log.id]


class ThreadFeed(Feed):
    def __init__(
        self, desk: Desk, saved: SavedThread, place: Place, before_post: float = math.inf
    ) -> None:
        log, conventions = desk.logs.logs[place.log], desk.league.settings.conventions
        self._reader = ThreadReader(saved.thread, conventions, log.lines, place.requests)
        super().__init__(desk, log, self._reader)
        self.saved = saved
        self.place = place
        self._before_post = before_post
        self._read_before = place.last_post
        self._kept: dict[int, Seen] = {}
        self.counts: Callable[[Line], bool] = lambda line: True

    def gap(self) -> str | None:
        return self.saved.gap(max(0, self.place.last_post), self.place.page)

    def advice(self) -> Iterator[str]:
        yield from super().advice()
        yield from self.saved.notes() if self.saved.files else ()
        yield from self._reader.advice()

    def rulings(self, *, finished: bool, until: int | None = None) -> Iterator[Ruling]:
        log, place, saved = self.log, self.place, self.saved
        entries = saved.entries
        start = bisect_right(entries, max(place.last_post, place.first_post - 1), key=_ID)
        end = bisect_left(entries, self._before_post, key=_ID)
        if until is not None:
            end = min(end, start + until - log.lines)
        if start < end:
            yield from self._hear_all(self._reader.read(entries, start, end))
            place.last_post, log.lines = entries[end - 1].id, self._reader.lines
            log.clock = max(log.clock, entries[end - 1].read(saved.thread).at)
            log.written_at = log.clock.replace(tzinfo=UTC).timestamp()
            self._desk.logs.changed[log.id] = log
            yield from self.expire(log.clock)
        if start < end or place.page != self._next_page():
            place.page = self._next_page()
            self._desk.threads.changed_places[log.id] = place
        has_older_versions = self._read_before >= 0 or len(saved.pages) > 1
        if until is None and has_older_versions and not saved.is_restored:
            for page in saved.snapshots():
                self.changes += revisions.review(self._desk, place, page)

    def _next_page(self) -> int:
        last, pages = self.place.last_post, self.saved.pages
        read = (
            page for page in pages if page.number and page.entries and page.entries[-1].id <= last
        )
        return max([self.place.page, *(page.number + (not page.is_open) for page in read)])

    def _is_dated(self, line: Line) -> bool:
        return line.posts[0].is_dated

    def expire(self, now: datetime) -> Iterator[Ruling]:
        """Every post from before `now` must have been read."""
        return self._expire(now, self.log.lines)

    def _rule(self, heard: Heard, line: Line) -> Ruling | None:
        log, post = self.log, line.posts[0]
        if not self.counts(line):
            return None
        origin = Origin("chat", line.at, log.id, line.number, 0, log.series, post.link)
        if ruling := self._referee.rule(heard, origin):
            own, *_ = (self._keep(post, ruling) for post in line.posts)
            if not (ruling.reason and isinstance(line.message, Speech)):  # It may be chatter.
                own.said.append(line.message)
            if ruling.stands and not isinstance(ruling.act, Ask):
                self.place.first_act = self.place.first_act or post.id
        return ruling

    def _keep(self, post: Sighting, ruling: Ruling) -> Seen:
        book, log = self._desk.threads, self.log.id
        seen = self._kept.get(post.id)
        if seen is None and post.id <= self._read_before:  # A request, which had acts of its own.
            seen = book.between(log, post.id, post.id).get(post.id)
        if seen is None:
            seen = Seen.of(post, log, ruling.who, ruling.race)
            self.changes += [seen] if post.edited else []
        self._kept[post.id] = seen
        book.note(seen)
        return seen
