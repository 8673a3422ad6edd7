"""Knows each thread by its posts' ids: how far it is read, and each post that was ruled on."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Literal

from msgspec import Struct

from parsers.messages import Message, Sighting
from parsers.threads.posts import AskingPost, Thread

Change = Literal["", "marked", "edited", "deleted", "missing", "added"]

_CHANGES: dict[Change, str] = {
    "": "is there again, unchanged",
    "marked": "was already marked as edited when it was first read. It counts as it then was",
    "edited": "has been edited since it was ruled on. The first version stands",
    "deleted": "has been deleted since it was ruled on. The ruling stands",
    "missing": "is not in these files, and may have been deleted. The ruling stands",
    "added": "has an act that was not there when the thread was read. A host may enter it",
}


class Place(Struct, kw_only=True):
    """An unbroken run of a thread's posts, which the league knows as one log."""

    log: int
    thread: Thread
    first_post: int
    last_post: int = -1
    first_act: int = 0
    """The first post with an act that changed anything."""
    page: int = 0
    """The page to be read next, where pages are numbered."""
    address: str = ""
    """Where a watcher looks for more."""
    requests: dict[int, AskingPost] = {}


class Seen(Struct, kw_only=True):
    """A post that a ruling rests on, as it was first seen (G15)."""

    log: int
    id: int
    line: int
    at: datetime
    who: str
    race: int | None
    link: str
    digest: int
    change: Change = ""
    said: list[Message] = []
    """Its acts, and none of its prose."""

    @classmethod
    def of(cls, post: Sighting, log: int, who: str, race: int | None) -> "Seen":
        return cls(
            log=log,
            id=post.id,
            line=post.line,
            at=post.at,
            who=who,
            race=race,
            link=post.link,
            digest=post.digest,
            change="marked" if post.edited else "",
        )

    @property
    def report(self) -> str:
        number = f" (line {self.line})" if self.line else ""
        return f"A post of {self.who}'s{number} {_CHANGES[self.change]}: {self.link}"


StoredPosts = Callable[[int, float, float], list[Seen]]


class ThreadBook:
    def __init__(
        self, places: Iterable[Place] = (), stored: StoredPosts = lambda log, first, last: []
    ) -> None:
        self.places = {place.log: place for place in places}
        self.changed_places: dict[int, Place] = {}
        self.changed_posts: dict[tuple[int, int], Seen] = {}
        self._stored = stored

    def places_in(self, thread: Thread) -> list[Place]:
        """Earliest first. There are several once earlier pages are imported after later ones."""
        found = (place for place in self.places.values() if place.thread.could_be(thread))
        return sorted(found, key=lambda place: place.first_post)

    def latest_first(self) -> list[Place]:
        return sorted(self.places.values(), key=lambda place: -place.first_post)

    def between(self, log: int, first: float, last: float) -> dict[int, Seen]:
        unsaved = (seen for seen in self.changed_posts.values() if seen.log == log)
        found = (*self._stored(log, first, last), *unsaved)
        return {seen.id: seen for seen in found if first <= seen.id <= last}

    def note(self, seen: Seen) -> None:
        self.changed_posts[seen.log, seen.id] = seen
