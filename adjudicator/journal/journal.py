"""The journal's logs and entries, and what a fresh reading of a log adds to them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby
from typing import Literal

from msgspec import Struct

from adjudicator.journal.entries import MAIN, Entry, Log, key_of
from adjudicator.journal.passages import WINDOW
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


class SeenPost(Struct, kw_only=True):
    """A post that an entry rests on, as it was first seen (G15)."""

    log: int
    id: int
    line: int
    at: datetime
    who: str
    link: str
    digest: int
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

        # What is new or changed, and so is yet to be ruled on or stored.
        self.entries: dict[int, Entry] = {}
        self.removed: dict[int, Entry] = {}
        self.changed_logs: dict[int, Log] = {}
        self.changed_sources: dict[str, Source] = {}
        self.posts: dict[tuple[int, int], SeenPost] = {}
        self.read_posts: dict[int, set[int]] = defaultdict(set)

    def name_of(self, log: int | None) -> str | None:
        return self.logs[log].name if log else None

    def entries_in(self, log: Log, first: int = 0) -> list[Entry]:
        """A log's entries from a line on or, in a thread, from a post on."""
        return [e for e in self.entries.values() if e.log == log.id and _slot(e) >= first]

    def posts_between(self, log: Log, first: float, last: float) -> dict[int, SeenPost]:
        return {n: seen for (of, n), seen in self.posts.items() if of == log.id and first <= n <= last}

    def read_between(self, log: Log, first: int, last: int) -> set[int]:
        """The ids of a thread's posts that have been read, chatter included."""
        return {post for post in self.read_posts[log.id] if first <= post <= last}

    def begin(self, log: Log) -> Log:
        """Takes a log that is new."""
        log.id = max(self.logs, default=0) + 1
        kin = (other for other in self.logs.values() if log.series and other.series == log.series)
        is_first = log.place and not any(other.home == MAIN for other in self.logs.values())
        own = MAIN if is_first else f"{'thread' if log.thread else 'log'} {log.id}"
        log.home = log.channel = log.home or next((other.home for other in kin), own)
        self.logs[log.id] = self.changed_logs[log.id] = log
        return log

    def identify(self, read: Log, entries: Sequence[Entry], is_pasted: bool) -> Log | None:
        """The known log that a file is a copy of: a longer one, a shorter one or the same."""
        fresh, best, most = {entry.line: entry.digest for entry in entries}, None, -1
        for log in self.logs.values():
            if log.first_digest != read.first_digest or not log.place:
                continue
            known = {e.line: e.digest for e in self.entries_in(log) if e.is_heard and e.digest}
            there = {line: fresh.get(line) for line in known if line <= read.lines}
            agreed = sum(digest == known[line] for line, digest in there.items())
            allowed = (0,) if log.read_with == read.read_with else (0, None)
            if any(digest != known[line] and digest not in allowed for line, digest in there.items()):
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
        self.entries[entry.id] = entry
        if entry.is_heard:
            entry.key = key_of(entry)
        return entry

    def take(self, log: Log, fresh: Sequence[Entry], *, reads_anew: bool = False) -> None:
        """Adds what a reading of a log has that the journal lacks.

        With `reads_anew` its conventions have changed, so a line may now be read differently.
        """
        known = defaultdict(list)
        for entry in self.entries_in(log, _slot(fresh[0])) if fresh and log.first_at else ():
            known[_slot(entry), entry.via].append(entry)
        self._agree_on_date(log, fresh, known)
        for slot, each in groupby(fresh, key=lambda entry: (_slot(entry), entry.via)):
            read, old = list(each), known.get(slot, [])
            for entry in read:
                entry.log = log.id
            if old and self._still_stand(old, read, reads_anew):
                continue
            for entry in old:
                self.entries.pop(entry.id, None)
                self.removed[entry.id] = entry
            for entry in read:
                self.add(entry)
        if times := [entry.at for entry in fresh if entry.via != "deadline"]:
            log.first_at = min(times[0], log.first_at or times[0])
            log.last_at = max(times[-1], log.last_at or times[-1])
        self.changed_logs[log.id] = log

    def _agree_on_date(
        self, log: Log, fresh: Sequence[Entry], known: dict[tuple[int, str], list[Entry]]
    ) -> None:
        """A copy's date may be only that of the copying, so the earlier is believed."""
        pairs = ((e, known[e.line, e.via][0]) for e in fresh if (e.line, e.via) in known)
        read, old = next(pairs if not log.thread else iter(()), (None, None))
        if not (read and old and log.first_at and log.last_at) or read.at == old.at:
            return
        if (shift := read.at - old.at) < -WINDOW / 2:
            for entry in self.entries_in(log):
                entry.at += shift
                self.entries[entry.id] = entry
            log.first_at, log.last_at = log.first_at + shift, log.last_at + shift
        else:
            for entry in fresh:
                entry.at -= shift

    def _still_stand(self, old: list[Entry], read: list[Entry], reads_anew: bool) -> bool:
        """Whether a line's entries are as it reads now. They may gain a host or a season."""
        is_settled = not reads_anew and any(entry.has_counted and entry.digest for entry in old)
        if not is_settled and [entry.key for entry in old] != list(map(key_of, read)):
            return old[0].via != "chat"
        for entry, fresh in zip(old, read, strict=False):
            settings = _widened(entry.settings, fresh.settings, entry.has_counted)
            if settings is not entry.settings or (entry.dismissal and reads_anew):
                entry.settings, self.entries[entry.id] = settings, entry
                if not entry.has_counted:
                    entry.speaker, entry.act, entry.dismissal = fresh.speaker, fresh.act, None
                    entry.is_for_hosts = fresh.is_for_hosts
        return True


def _slot(entry: Entry) -> int:
    return entry.post or entry.line


def _widened(old: Settings, new: Settings, has_counted: bool) -> Settings:
    """An entry's settings, with any season that is given now and any hosts that it lacked."""
    changes: dict[str, object] = {}
    if new.season not in ("", old.season):
        changes["season"] = new.season
    if not has_counted:
        if not {*new.reading.hosts} <= {*old.reading.hosts}:
            changes["hosts"] = list(dict.fromkeys(old.reading.hosts + new.reading.hosts))
        if not {*new.given_hosts} <= {*old.given_hosts}:
            changes["given_hosts"] = list(dict.fromkeys(old.given_hosts + new.given_hosts))
    if new.reading.me not in ("", old.reading.me):
        changes["me"] = new.reading.me
    return old.changed(changes) if changes else old
