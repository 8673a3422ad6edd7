"""A thread, put together from its pages, parts or exports in any order, and read into a journal."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import takewhile
from operator import attrgetter
from pathlib import Path
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.games.prose import counted
from adjudicator.journal.entries import Entry, Log, ThreadState, entries_of, waited
from adjudicator.journal.journal import Change, Journal, SeenPost
from adjudicator.race.acts import Forgery
from adjudicator.settings.model import Reading, Settings
from adjudicator.sources.files import open_log
from adjudicator.sources.folders import signature_of
from adjudicator.sources.logs import EVERYTHING, Wanted
from adjudicator.sources.unread import NearMiss
from parsers.chat.speech import Conventions
from parsers.logs.reader import Line
from parsers.messages import ECHOED, NO_REQUEST, Imitation, Sighting
from parsers.text import YEARS, plain
from parsers.threads import catalogue
from parsers.threads.posts import Foreign, Page, Platform, RawPost, Thread, Unreadable, in_utc, span
from parsers.threads.reader import ThreadReader


class SavedThread(Struct, frozen=True):
    """A thread's posts, each in the first version that its pages have."""

    name: str
    files: list[Path]
    pages: Sequence[Page]
    """In the order in which they were saved."""
    entries: Sequence[RawPost]
    thread: Thread
    place: ClassVar[str] = ""
    series: ClassVar[str] = ""

    @classmethod
    def of(cls, name: str, pages: Sequence[Page], files: Sequence[Path] = ()) -> "SavedThread":
        thread = max((page.thread for page in pages), key=attrgetter("site"))
        return cls(name, list(files), pages, _first_versions(pages), thread)

    @property
    def format(self) -> Platform:
        return catalogue.platform(self.thread.platform)

    @property
    def first_time(self) -> datetime:
        return self.entries[0].read(self.thread).at if self.entries else datetime.max

    @property
    def size(self) -> int:
        return len(self.entries) * 100

    def age(self) -> tuple[object, ...]:
        return self.first_time.date(), 0, self.first_time, 0

    def read(self, conventions: Conventions) -> tuple[ThreadReader, Iterator[Line]]:
        reader = ThreadReader(self.thread, conventions)
        return reader, reader.read(self.entries)

    def gap(self, after_post: int = 0, next_page: int = 0) -> str | None:
        """What is plainly missing among these posts, or between them and those read before."""
        numbers = {page.number for page in self.pages if page.number}
        unit, whole = "part" if self.thread.platform == "discord" else "page", self.whole_pages()
        for number in range(next_page or min(numbers, default=0), max(numbers, default=0)):
            if number not in whole:
                is_there = number in numbers or (number == next_page and unit == "page")
                return f"all of page {number}, as it now is" if is_there else f"{unit} {number}"
        if not self.entries:
            return None
        listed = self._unsaved_ids()
        first, last = after_post or self.entries[0].id, self.entries[-1].id
        missing = sum(first < post < last for post in listed)
        return counted(missing, "post") if missing else None

    def whole_pages(self) -> set[int]:
        """A page that was saved while it was the last may have gained posts since."""
        is_paged = any(page.is_paged for page in self.pages)
        return {page.number for page in self.pages if not (page.is_open and is_paged)}

    def snapshots(self) -> Sequence[Page]:
        """Its pages and, if they follow each other, one that covers the joins between them."""
        numbers = sorted(page.number for page in self.pages)
        in_a_row = numbers == list(range(numbers[0], numbers[0] + len(numbers))) and not self.gap()
        if len(numbers) == 1 or not (numbers[0] and in_a_row):
            return self.pages
        first = min(page.covers[0] for page in self.pages)
        covers = first, max(page.covers[1] for page in self.pages)
        return [*self.pages, Page(thread=self.thread, entries=self.entries, covers=covers)]

    def has_since(self, post: int, page: Page) -> bool:
        """Whether a post is on a page that was saved after this one."""
        later = takewhile(lambda other: other is not page, reversed(self.pages))
        return any(entry.id == post for other in later for entry in other.entries)

    def notes(self) -> Iterator[str]:
        last = self.entries[-1].id if self.entries else 0
        if later := sum(post > last for post in self._unsaved_ids()):
            yield (
                f"{self.name} lacks the topic's last {counted(later, 'post')}. Give the topic's "
                "address, or add ?print=true to the address that you save."
            )

    def _unsaved_ids(self) -> set[int]:
        listed = set(self.pages[-1].all_ids or self.pages[0].all_ids)  # The later, the truer.
        return listed and listed - {entry.id for entry in self.entries}


def _first_versions(pages: Sequence[Page]) -> Sequence[RawPost]:
    """G15: of a post that is on several pages, the one saved first, unless another is unedited."""
    if len(pages) == 1:
        return pages[0].entries
    versions: dict[int, RawPost] = {}
    for page in pages:
        for entry in page.entries:
            held = versions.setdefault(entry.id, entry)
            if (
                held.content != entry.content
                and held.read(page.thread).edited > entry.read(page.thread).edited
            ):
                versions[entry.id] = entry
    return sorted(versions.values(), key=attrgetter("id"))


def read_threads(
    paths: Iterable[Path], reading: Reading, named: Collection[Path], platform: str = ""
) -> list[SavedThread]:
    """A file that is no thread's is passed over, unless it was `named` and not just in a folder."""
    pages = ((p, read_page(p, reading, is_named=p in named, platform=platform)) for p in paths)
    return assemble((path, page) for path, page in pages if page)


def read_page(path: Path, reading: Reading, *, is_named: bool, platform: str = "") -> Page | None:
    """The posts in a file, read as those of `platform` if one is named."""
    with open_log(path) as file:
        data = file.read(0, catalogue.EXPORT_LIMIT + 1)
        saved_at = in_utc(datetime.fromtimestamp(file.modified, UTC))
    try:
        dice, encoding = reading.dice_selectors, reading.encoding
        return catalogue.read(data, path.name, dice, saved_at, platform, encoding)
    except MemoryError:
        raise BadInput(f"{path}: it is too large for the memory. Save it in parts.") from None
    except Unreadable as problem:
        if isinstance(problem, Foreign) and not is_named:
            return None
        raise BadInput(f"{path}: {problem}.") from problem


def assemble(pages: Iterable[tuple[Path, Page]]) -> list[SavedThread]:
    threads: list[tuple[set[Thread], list[tuple[Path, Page]]]] = []
    for path, page in sorted(pages, key=lambda pair: signature_of(pair[0])[1]):
        for guises, found in threads:
            if all(map(page.thread.could_be, guises)):
                guises.add(page.thread)
                found.append((path, page))
                break
        else:
            threads.append(({page.thread}, [(path, page)]))
    return [_named(found) for _, found in threads]


def _named(found: list[tuple[Path, Page]]) -> SavedThread:
    paths, pages = zip(*found, strict=True)
    first = min(found, key=lambda pair: pair[1].entries[0].id if pair[1].entries else 2**63)
    return SavedThread.of(str(first[0]), pages, paths)


class ThreadFeed:
    """One reading of a thread's posts into a journal, and what a host should be told about it.

    A post that has been read is never ruled on in another version (G15). One that turns up late
    takes its place among the others.
    """

    def __init__(self, journal: Journal, saved: SavedThread, settings: Settings) -> None:
        self._journal, self.saved, self._settings = journal, saved, settings
        self.log = _log_of(saved, journal)
        assert self.log.thread
        self.state = state = self.log.thread
        self._reader = ThreadReader(
            saved.thread, settings.conventions, state.requests, state.answers
        )
        self._changed: dict[int, SeenPost] = {}
        ranges = [span(saved.entries), *(page.covers for page in saved.pages)]
        last = saved.entries[-1].id if saved.entries else 0
        self.span = int(min(last, *(first for first, _ in ranges))), last
        """The ids of the first and last posts, counting any that were deleted from the top."""
        self.wanted: Callable[[], Wanted] = lambda: EVERYTHING

    def gap(self) -> str | None:
        """What is plainly missing from the middle of what is to be read."""
        return self.saved.gap(max(0, self.state.last_post), self.state.page)

    def read(self, *, finished: bool, is_imported: bool = False, is_afresh: bool = False) -> None:
        """With `finished` or `is_afresh`, posts read before may gain a host or a season."""
        journal, log, state, saved = self._journal, self.log, self.state, self.saved
        before, entries = deepcopy(log), list[Entry]()
        if log.read_with != self._settings.reading_checksum:
            state.outdated = [(0, state.last_post)] if log.lines else []
            log.read_with = self._settings.reading_checksum
        if saved.entries:
            entries = self._read_posts(is_afresh=finished or is_afresh)
        has_grown = (log.lines, log.last_at) != (before.lines, before.last_at)
        if finished and has_grown and log.last_at and log.clock > log.last_at:
            entries.append(journal.append(log, waited(log, log.clock, self._settings)))
        for entry in entries:
            entry.is_imported = is_imported
        if before.lines or len(saved.pages) > 1:
            self._compare(saved.snapshots())
        pages = (page for page in saved.pages if page.number and page.entries)
        state.page = max([state.page, *(page.number + (not page.is_open) for page in pages)])
        state.thread = saved.thread if saved.thread.site else state.thread
        if log != before:
            journal.changed_logs[log.id] = log

    def _read_posts(self, *, is_afresh: bool) -> list[Entry]:
        journal, log, state, posts = self._journal, self.log, self.state, self.saved.entries
        new, line_of = self._number(posts)
        posts = self._reader.with_answers(posts)
        seen = journal.posts_between(log, posts[0].id, posts[-1].id)
        entries, again, outdated = list[Entry](), list[Entry](), list[Entry]()
        for line, entry in self._entries(posts):
            known = seen.get(entry.post)
            is_outdated = _within(entry.post, *state.outdated)
            is_unlisted = _within(entry.post, state.unlisted)
            entry.line = known.line if known and known.line else line_of(entry.post)
            if known and not _is_as_seen(line, seen):
                continue
            if known:
                (outdated if is_outdated and not is_unlisted else again).append(entry)
            elif entry.post in new or (is_outdated and not line.posts[0].edited):
                entries.append(journal.append(log, entry))
            else:
                if _is_worth_telling(entry) and not is_unlisted:
                    self._note(_seen(line.posts[0], entry, "added", log, entry.line))
                continue
            for post in line.posts:
                is_noted = post.id in seen or (log.id, post.id) in journal.posts
                if post.id < posts[0].id:  # A request that an earlier reading left unanswered.
                    is_noted = bool(journal.posts_between(log, post.id, post.id))
                if not is_noted:
                    change: Change = "marked" if post.edited else ""
                    self._note(_seen(post, entry, change, log, line_of(post.id)))
        if again and (is_afresh or outdated or min(new, default=math.inf) < again[-1].post):
            journal.take(log, again)
        if outdated:
            journal.take(log, outdated, reads_anew=True)
        state.outdated = list(_without(state.outdated, *self.span))
        return [*entries, *again, *outdated]

    def _number(self, posts: Sequence[RawPost]) -> tuple[set[int], Callable[[int], int]]:
        """Counts in the posts that are new. Gives their ids, and the line of a post by its id."""
        journal, log, state = self._journal, self.log, self.state
        since = min([posts[0].id, *(asking.post.id for asking in state.requests.values())])
        since = 0 if since < state.unlisted[0] else since
        read = journal.read_between(log, since, state.last_post)
        read.update(post.id for post in posts if _within(post.id, state.unlisted))
        new = [post.id for post in posts if post.id not in read]
        if new and new[0] < state.last_post:
            self._make_room_for(new)
        journal.read_posts[log.id].update(new)
        log.lines += len(new)
        if posts[-1].id > state.last_post:
            state.last_post = posts[-1].id
            log.clock = max(log.clock, posts[-1].read(self.saved.thread).at)
            log.written_at = log.clock.replace(tzinfo=UTC).timestamp()
        ids = sorted([*read, *new])

        def line_of(post: int) -> int:
            earlier = 0 if post < state.unlisted[0] else log.lines - len(ids)
            return max(1, earlier + bisect_right(ids, post))

        return set(new), line_of

    def _make_room_for(self, new: list[int]) -> None:
        """A post's line is its place in the thread, so each after a late one moves down."""
        journal, log = self._journal, self.log
        for entry in journal.entries_in(log, new[0]):
            entry.line += bisect_right(new, entry.post)
            journal.alter(entry)
        for seen in journal.posts_between(log, new[0], math.inf).values():
            seen.line += bisect_right(new, seen.id) if seen.line else 0
            journal.posts[log.id, seen.id] = seen

    def _entries(self, posts: Sequence[RawPost]) -> Iterator[tuple[Line, Entry]]:
        reader, settings = self._reader, self._settings
        reader.look_for((wanted := self.wanted()).cues(reader.dice_cues, settings))
        for line in reader.read(posts):
            for entry in entries_of(line.message, line.at, "", settings):
                post = line.posts[0]
                entry.post, entry.link = post.id, post.link
                entry.digest, entry.is_dated = post.digest or 1, post.is_dated
                yield line, entry
                if self.wanted() != wanted:
                    reader.look_for((wanted := self.wanted()).cues(reader.dice_cues, settings))

    def _compare(self, pages: Sequence[Page]) -> None:
        """Notes the posts with entries that the pages newly show to be edited or deleted."""
        spans = [(span(page.entries), page.covers) for page in pages]
        firsts, lasts = [min(a[0], b[0]) for a, b in spans], [max(a[1], b[1]) for a, b in spans]
        known = self._journal.posts_between(self.log, min(firsts), max(lasts))
        ids = sorted(known)
        for page, first, last in zip(pages, firsts, lasts, strict=True):
            present = {post.id: post for post in page.entries}
            for seen in map(
                known.__getitem__, ids[bisect_left(ids, first) : bisect_right(ids, last)]
            ):
                change = _change(seen, present.get(seen.id), page)
                is_late = change == "deleted" and self.saved.has_since(seen.id, page)
                if change != seen.change and not is_late:
                    seen.change, self._changed[seen.id] = change, seen
                    self._note(seen)

    def _note(self, seen: SeenPost) -> None:
        self._journal.posts[seen.log, seen.id] = seen
        if seen.change:
            self._changed[seen.id] = seen

    # What to tell the host, once the entries are ruled on

    def changes(self, *, known_too: bool = False) -> list[SeenPost]:
        """The posts that are newly found to be edited or deleted, of those that were ruled on."""
        journal, log, changed = self._journal, self.log, dict(self._changed)
        if known_too:
            here = {post.id for post in self.saved.entries}
            for seen in journal.posts_between(log, *self.span).values():
                if seen.change or seen.id not in here:
                    changed[seen.id] = replace(seen, change=seen.change or "missing")
        entries = journal.entries_in(log, min(changed)) if changed else ()
        ruled = {entry.post for entry in entries if entry.verdict or entry.same_as}
        return [s for _, s in sorted(changed.items()) if s.acted_in in ruled or s.change == "added"]

    def advice(self) -> Iterator[str]:
        yield from self.saved.notes() if self.saved.files else ()
        yield from self._reader.advice()

    def near_misses(self) -> list[NearMiss]:
        return []

    def misreading(self) -> None:
        return None


def _log_of(saved: SavedThread, journal: Journal) -> Log:
    """The log that a journal has of a thread, which is begun if it has none."""
    for log in journal.logs.values():
        if log.thread and log.thread.thread.could_be(saved.thread):
            return log
    state = ThreadState(thread=saved.thread)
    clock = saved.first_time if saved.entries else datetime(YEARS[0], 1, 2)
    return journal.begin(
        Log(name=saved.name, format=saved.thread.platform, thread=state, clock=clock)
    )


def _within(post: int, *ranges: tuple[int, int]) -> bool:
    return any(first <= post <= last for first, last in ranges)


def _without(ranges: list[tuple[int, int]], start: int, end: int) -> Iterator[tuple[int, int]]:
    for first, last in ranges:
        if first < start:
            yield first, min(last, start - 1)
        if last > end:
            yield max(first, end + 1), last


def _seen(post: Sighting, entry: Entry, change: Change, log: Log, line: int) -> SeenPost:
    author = entry.speaker.pasted_by or entry.speaker.author
    return SeenPost(
        log=log.id,
        id=post.id,
        line=line,
        at=post.at,
        who=plain(author.nickname) if author else entry.speaker.name,
        link=post.link,
        digest=post.digest,
        acted_in=entry.post,
        change=change,
    )


def _is_as_seen(line: Line, seen: Mapping[int, SeenPost]) -> bool:
    """Whether a line's posts are in their first versions, a bot's with the request it answers."""
    if isinstance(line.message, Imitation) and line.message.doubt in (NO_REQUEST, ECHOED):
        return False
    known = ((post, seen[post.id]) for post in line.posts if post.id in seen)
    return all(first.digest == post.digest and first.change != "added" for post, first in known)


def _is_worth_telling(entry: Entry) -> bool:
    """Whether it is a roll or surely a command, for a host to hear that it was edited in."""
    return not (entry.is_spoken or entry.needs_game or isinstance(entry.act, Forgery))


def _change(seen: SeenPost, now: RawPost | None, page: Page) -> Change:
    if seen.change == "added":
        return "added"
    if now is None:
        return "deleted" if page.covers[0] <= seen.id <= page.covers[1] else seen.change
    post = now.read(page.thread)
    if post.digest != seen.digest or (post.edited and seen.change != "marked"):
        return "edited"
    # One that is back was only missing from a stale page, unless this is an old copy.
    return "" if seen.change == "deleted" and page.resume else seen.change
