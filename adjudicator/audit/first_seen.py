"""G15: puts a thread back as the league first saw it, whatever has been edited or deleted since."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from adjudicator.sources import revisions
from adjudicator.sources.desk import Desk
from adjudicator.sources.threads import SavedThread
from adjudicator.sources.threadbook import Seen
from adjudicator.referee.rulings import Ruling
from adjudicator.store.record import Record
from parsers.logs.reader import Line
from parsers.messages import Author, Roll
from parsers.threads.posts import RESTORED, ThreadPost, span

_ID = attrgetter("id")


class FirstSeen:
    def __init__(self, saved: SavedThread, stored: Desk) -> None:
        self._places = stored.threads.places_in(saved.thread)
        known: list[Seen] = []
        for place in self._places:
            for page in saved.snapshots():
                revisions.review(stored, place, page)
            known += stored.threads.between(place.log, 0, math.inf).values()
        first, last = span(saved.entries)
        # A race that the files begin in the middle of is taken from its opening.
        race = next((seen.race for seen in known if seen.race and first <= seen.id <= last), 0)
        first = min([first, *(seen.id for seen in known if seen.race == race)])
        # Files that stop only where the rest was deleted are still the whole thread.
        end = min((s.id for s in known if s.id > last and s.change != "deleted"), default=math.inf)
        self._here = {seen.id: seen for seen in sorted(known, key=_ID) if first <= seen.id < end}
        self._later = [seen for seen in known if seen.id >= end and seen.line]
        entries = {entry.id: entry for entry in saved.entries}
        self._missing = [s for s in self._here.values() if s.id not in entries and not s.change]
        # A bot's roll may rest on a request that has changed.
        entries |= {
            seen.id: _restored(seen)
            for seen in self._here.values()
            if seen.change or _has_roll(seen) or seen.id not in entries
        }
        self.saved = replace(
            saved, entries=sorted(entries.values(), key=_ID), is_restored=bool(known)
        )

    def _line_now(self, seen: Seen) -> int:
        return bisect_right(self.saved.entries, seen.id, key=_ID)

    def changes(self, log: int) -> list[Seen]:
        changed = [seen for seen in self._here.values() if seen.change]
        changed += (replace(seen, change="missing") for seen in self._missing)
        return [replace(seen, log=log, line=self._line_now(seen)) for seen in changed]

    def counts(self, line: Line) -> bool:
        """What a player has written into a post that the league took for chatter does not."""
        post = line.posts[0].id
        was_read = any(place.first_post <= post <= place.last_post for place in self._places)
        return post in self._here or not was_read

    def rulings(self, record: Record) -> Iterator[tuple[Ruling, int]]:
        """Those stored for these posts, each with its line as the thread is now."""
        for place in self._places:
            posts = [s for s in self._here.values() if s.log == place.log and s.line]
            end = min((s.line for s in self._later if s.log == place.log), default=math.inf)
            for ruling in record.rulings_around(place.log):
                line = ruling.origin.line
                before = bisect_right(posts, line, key=attrgetter("line"))
                if ruling.origin.log == place.log and before and line < end:
                    yield ruling, self._line_now(posts[before - 1])


def _has_roll(seen: Seen) -> bool:
    return any(isinstance(message, Roll) for message in seen.said)


def _restored(seen: Seen) -> ThreadPost:
    author = Author("", "", seen.who, seen.who)
    return ThreadPost(
        id=seen.id,
        author=author,
        at=seen.at,
        content=RESTORED,
        parts=(),
        link=seen.link,
        said=seen.said,
    )
