"""The journal's logs and entries, and what a fresh reading of a log adds to them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from itertools import groupby, islice
from typing import Literal

from msgspec import Struct

from adjudicator.journal.entries import MAIN, Entry, Log, key_of
from adjudicator.journal.forgotten import Forgotten
from adjudicator.journal.naming import players_named
from adjudicator.journal.passages import WINDOW
from adjudicator.race.acts import THREAD, Via
from adjudicator.settings.model import Settings

Change = Literal["", "marked", "edited", "deleted", "missing", "added"]

_CHANGES: dict[Change, str] = {
    "": "is there again, unchanged",
    "marked": "was already marked as edited when it was first read. It counts as it then was",
    "edited": "has been edited since it was ruled on. The first version stands",
    "deleted": "has been deleted since it was ruled on. The ruling stands",
    "missing": "is not in these files, and may have been deleted. The ruling stands",
    "added": "has an act that was not there when the thread was read. A host may enter it",
}
_HOW_FAR = "format", "read_with", "offset", "lines", "seal", "clock", "memory", "players"


class SeenPost(Struct, kw_only=True):
    """A post that an entry rests on, as it was first seen (G15)."""

    log: int
    id: int
    line: int
    at: datetime
    who: str
    link: str
    digest: int
    acted_in: int
    """The post that has the entry: itself, or a bot's answer to it."""
    change: Change = ""

    @property
    def report(self) -> str:
        number = f" (line {self.line})" if self.line else ""
        return f"A post of {self.who}'s{number} {_CHANGES[self.change]}: {self.link}"


class Source(Struct):
    """A path or an address that `watch` follows, from one log to the next."""

    path: str
    archives: list[str] = []
    """Names of the archives that were already there when it was first watched, or are read."""
    hosts: list[str] = []
    """Those who were named as hosts along with it."""
    log: int | None = None


class Journal:
    """A journal in memory, as an audit's is. A league's also has what is stored."""

    def __init__(self, logs: Iterable[Log] = (), last_entry: int = 0) -> None:
        self.logs = {log.id: log for log in logs}
        self._last_entry = last_entry
        self.sources: dict[str, Source] = {}
        self.forgotten = Forgotten()
        """No entry is taken with one of these names in it."""

        # What is new or changed, and so is yet to be ruled on or stored.
        self.entries: dict[int, Entry] = {}
        self._by_log: dict[int | None, dict[int, Entry]] = defaultdict(dict)
        self.removed: dict[int, Entry] = {}
        self.changed_logs: dict[int, Log] = {}
        self.changed_sources: dict[str, Source] = {}
        self.posts: dict[tuple[int, int], SeenPost] = {}
        self.read_posts: dict[int, set[int]] = defaultdict(set)

    @cached_property
    def named_at_terminal(self) -> dict[str, None]:
        """The players whom hosts have entered, registered or linked where no log shows it."""
        return {name: None for entry in self._from_terminal() for name in players_named(entry)}

    def _from_terminal(self) -> Iterable[Entry]:
        return (entry for entry in self.entries.values() if entry.via == "terminal")

    def name_of(self, log: int | None) -> str | None:
        return self.logs[log].name if log else None

    def followed_logs(self) -> list[Log]:
        """The logs that `watch` was last at, the most recently written last."""
        logs = (self.logs[source.log] for source in self.sources.values() if source.log)
        return sorted(logs, key=lambda log: log.written_at)

    def watched_channel(self) -> str:
        return next((log.channel for log in self.followed_logs()[::-1]), MAIN)

    def entries_in(self, log: Log, first: int = 0) -> list[Entry]:
        """A log's entries from a line on or, in a thread, from a post on."""
        return [entry for entry in self._by_log[log.id].values() if slot_of(entry) >= first]

    def end_of(self, log: Log) -> tuple[int, int]:
        """The last post and line that are read. A line with no newline may have an entry."""
        if log.thread:
            return log.thread.last_post, log.lines
        return 0, log.lines + bool(self.entries_in(log, log.lines + 1))

    def posts_between(self, log: Log, first: float, last: float) -> dict[int, SeenPost]:
        return {
            n: seen for (of, n), seen in self.posts.items() if of == log.id and first <= n <= last
        }

    def read_between(self, log: Log, first: int, last: int) -> set[int]:
        """The ids of a thread's posts that have been read, chatter included."""
        return {post for post in self.read_posts[log.id] if first <= post <= last}

    def forget_news(self) -> None:
        """Once it is all stored."""
        for news in (
            self.entries,
            self._by_log,
            self.removed,
            self.changed_logs,
            self.changed_sources,
            self.posts,
            self.read_posts,
        ):
            news.clear()

    def begin(self, log: Log) -> Log:
        """Takes a log that is new."""
        log.id = next(reversed(self.logs), 0) + 1
        log.series = self.forgotten.masked(log.series)
        kin = (
            other
            for other in reversed(self.logs.values())
            if log.series and other.series == log.series
        )
        is_first = log.first_digest and not any(other.home == MAIN for other in self.logs.values())
        own = MAIN if is_first else f"{THREAD if log.thread else 'log'} {log.id}"
        log.home = log.channel = log.home or next((other.home for other in kin), own)
        self.logs[log.id] = self.changed_logs[log.id] = log
        return log

    def could_know(self, read: Log) -> bool:
        return any(log.first_digest == read.first_digest for log in self.logs.values())

    def _identify(self, read: Log, entries: Sequence[Entry], is_pasted: bool) -> Log | None:
        """The known log that a file is a copy of: a longer one, a shorter one or the same."""
        fresh, best, most = {entry.line: entry.digest for entry in entries}, None, -1
        games = entries[0].settings.game_files if entries else ()
        for log in self.logs.values():
            if log.first_digest != read.first_digest:
                continue
            heard = (e for e in self.entries_in(log) if e.is_heard and e.digest)
            # The words of a game whose file has gone are no longer read.
            legible = (e for e in heard if e.line in fresh or e.settings.game_files == games)
            known = {entry.line: entry.digest for entry in legible}
            there = {line: fresh.get(line) for line in known if line <= read.lines}
            agreed = sum(digest == known[line] for line, digest in there.items())
            allowed = (0,) if log.read_with == read.read_with else (0, None)
            if any(
                digest != known[line] and digest not in allowed for line, digest in there.items()
            ):
                continue
            # Pasted chat has no times, and every week's sign-up can be the same.
            is_another_week = is_pasted and abs(read.clock - log.clock) > WINDOW
            if is_another_week and len(there) < len(known):
                continue
            if (agreed or (not known and log.name == read.name)) and agreed > most:
                best, most = log, agreed
        return best

    def add(self, entry: Entry) -> Entry:
        self._last_entry = entry.id = self._last_entry + 1
        if self.forgotten.names:
            self.forgotten.mask(entry)
        if entry.via == "chat":
            entry.key = key_of(entry)
        self.alter(entry)
        return entry

    def alter(self, entry: Entry) -> None:
        """Takes an entry as changed, so that it is ruled on again."""
        self.entries[entry.id] = self._by_log[entry.log][entry.id] = entry

    def remove(self, entry: Entry) -> None:
        self.entries.pop(entry.id, None)
        self._by_log[entry.log].pop(entry.id, None)
        self.removed[entry.id] = entry

    def append(self, log: Log, entry: Entry) -> Entry:
        """Adds an entry that is surely new to a log."""
        entry.log = log.id
        if entry.via != "deadline":
            if log.first_at is None or entry.at < log.first_at:
                log.first_at = entry.at
            if log.last_at is None or entry.at > log.last_at:
                log.last_at = entry.at
        return self.add(entry)

    def take(
        self,
        read: Log,
        fresh: Sequence[Entry],
        *,
        is_pasted: bool = False,
        reads_anew: bool = False,
    ) -> Log:
        """Adds what a reading has that the journal lacks, and gives the log that it is of.

        With `reads_anew` the conventions have changed, so a line may now be read differently.
        """
        for entry in fresh if self.forgotten.names else ():
            self.forgotten.mask(entry)
        log = read if read.id else self._identify(read, fresh, is_pasted) or self.begin(read)
        known = defaultdict(list)
        for entry in self.entries_in(log, slot_of(fresh[0])) if fresh else ():
            known[slot_of(entry), entry.via].append(entry)
        if log is not read:
            reads_anew = log.read_with not in (0, read.read_with)
            read.clock -= self._agree_on_date(log, fresh, known)
            # A file that is watched by itself is its own series, until it turns up in a real one.
            is_alone = not log.series or (log.series == log.name and read.series != read.name)
            log.name = read.name
            if read.series and is_alone:  # That may show which log it goes on from.
                log.series = self.forgotten.masked(read.series)
                for entries in islice(known.values(), 1):
                    self.alter(entries[0])
            for field in _HOW_FAR if read.lines >= log.lines else ():
                setattr(log, field, getattr(read, field))
        for slot, each in groupby(fresh, key=lambda entry: (slot_of(entry), entry.via)):
            new, old = list(each), known.get(slot, [])
            if not (old and self._still_stand(old, new, reads_anew)):
                for entry in old:
                    self.remove(entry)
                for entry in new:
                    self.append(log, entry)
        self.changed_logs[log.id] = log
        return log

    def _agree_on_date(
        self, log: Log, fresh: Sequence[Entry], known: dict[tuple[int, Via], list[Entry]]
    ) -> timedelta:
        """A copy's date may be only that of the copying, so the earlier is believed.

        Gives how far the copy's times were put back.
        """
        shifts = (e.at - known[e.line, e.via][0].at for e in fresh if (e.line, e.via) in known)
        shift = next(shifts, timedelta())
        if shift < -WINDOW / 2 and log.first_at and log.last_at:
            held = {entry.id: entry for entries in known.values() for entry in entries}
            for entry in self.entries_in(log):
                (entry := held.get(entry.id, entry)).at += shift
                self.alter(entry)
            log.first_at, log.last_at = log.first_at + shift, log.last_at + shift
            log.clock += shift
            return timedelta()
        for entry in fresh if shift else ():
            entry.at -= shift
        return shift

    def _still_stand(self, old: list[Entry], read: list[Entry], reads_anew: bool) -> bool:
        """Whether a line's entries are as it reads now. They may gain a host or a season."""
        if old[0].via != "chat" or (old[0].digest and not read[0].digest):
            return True  # A line that is cut short says less than the whole one did.
        is_settled = not reads_anew and any(entry.has_counted and entry.digest for entry in old)
        if not is_settled and [entry.key for entry in old] != list(map(key_of, read)):
            return False
        for entry, fresh in zip(old, read, strict=False):
            settings = _widened(entry.settings, fresh.settings, entry.has_counted)
            differs = entry.dismissal or entry.speaker != fresh.speaker
            if settings is not entry.settings or (differs and reads_anew):
                entry.settings = settings
                self.alter(entry)
                if not entry.has_counted:
                    entry.speaker, entry.act, entry.dismissal = fresh.speaker, fresh.act, None
                    entry.is_for_hosts = fresh.is_for_hosts
        return True


def slot_of(entry: Entry) -> int:
    """Its post in a thread, or else its line."""
    return entry.post or entry.line


@lru_cache(64)
def _widened(old: Settings, new: Settings, has_counted: bool) -> Settings:
    """An entry's settings, with any season or owner that is given now, and any hosts it lacked."""
    given = {"season": (old.season, new.season), "me": (old.reading.me, new.reading.me)}
    changes = {key: now for key, (was, now) in given.items() if now not in ("", was)}
    settings = old | changes if changes else old
    return settings if has_counted else settings.with_hosts_of(new)
