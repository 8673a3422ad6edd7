"""What following a thread is, whether its posts come from files or from its site."""

from collections.abc import Callable, Collection, Iterator

from adjudicator.sources import thread_feed
from adjudicator.sources.desk import Desk, Source
from adjudicator.sources.threads import SavedThread
from adjudicator.sources.thread_feed import ThreadFeed
from adjudicator.referee.rulings import Ruling
from adjudicator.watch.follower import Follower


class ThreadFollower(Follower):
    def __init__(self, source: str, notify: Callable[[str], None]) -> None:
        self._source = source
        self._notify = notify
        self.channels = []
        self._told: set[str] = set()
        self._untold: list[str] = []

    def register(self, desk: Desk, taken: Collection[str]) -> None:
        if known := desk.sources.get(self._source):
            self.channels = [known.channel]

    def _feed(self, desk: Desk, saved: SavedThread) -> ThreadFeed:
        """Posts from before those that the league has are left for `import`."""
        places = thread_feed.places_for(desk, saved)
        feed = ThreadFeed(desk, saved, places[-1])
        if saved.files and saved.entries[0].id < places[0].first_post:
            self._untold.append(f"{saved.name} is from before the race. Add it with `import`.")
        log, place = feed.log, feed.place
        if log.channel not in self.channels:
            self.channels.append(log.channel)
        if desk.sources.get(self._source) != (
            source := Source(self._source, log.channel, [], log.id)
        ):
            desk.sources[self._source] = desk.changed_sources[self._source] = source
        if saved.thread.site not in ("", place.thread.site):
            place.thread = saved.thread
            desk.threads.changed_places[log.id] = place
        return feed

    def _rulings(self, feed: ThreadFeed) -> Iterator[Ruling]:
        yield from feed.rulings(finished=False)
        self._untold += (*(f"G15: {seen.report}" for seen in feed.changes), *feed.advice())

    def stored(self, desk: Desk) -> None:
        while self._untold:
            self._tell(self._untold.pop(0))

    def _tell(self, words: str) -> None:
        if words not in self._told:
            self._told.add(words)
            self._notify(words)
