"""A thread from files: several pages, parts or exports, in any order, put together by id."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from operator import attrgetter
from pathlib import Path

from msgspec import Struct

from adjudicator.errors import BadInput
from adjudicator.games.prose import counted
from adjudicator.intake.files import open_log
from adjudicator.intake.folders import signature_of
from adjudicator.settings.model import Reading
from parsers.chat.speech import Conventions
from parsers.logs.reader import Line
from parsers.threads import catalogue
from parsers.threads.posts import Foreign, Page, Platform, RawPost, Thread, Unreadable, in_utc
from parsers.threads.reader import ThreadReader


class SavedThread(Struct, frozen=True):
    name: str
    files: list[Path]
    pages: Sequence[Page]
    """In the order in which they were saved."""
    entries: Sequence[RawPost]
    thread: Thread
    is_restored: bool = False
    """Its entries are from a league's record, and have been compared with its pages."""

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
    threads: list[list[tuple[Path, Page]]] = []
    for path, page in sorted(pages, key=lambda pair: signature_of(pair[0])[1]):
        kin = (found for found in threads if all(page.thread.could_be(p.thread) for _, p in found))
        if same := next(kin, None):
            same.append((path, page))
        else:
            threads.append([(path, page)])
    return [_named(found) for found in threads]


def _named(found: list[tuple[Path, Page]]) -> SavedThread:
    paths, pages = zip(*found, strict=True)
    first = min(found, key=lambda pair: pair[1].entries[0].id if pair[1].entries else 2**63)
    return SavedThread.of(str(first[0]), pages, paths)
