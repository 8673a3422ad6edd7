"""Follows an export that is made again and again, or a folder into which pages are saved."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.sources import saved_threads
from adjudicator.sources.desk import Desk
from adjudicator.sources.folders import saved_pages, signature_of
from adjudicator.sources.threads import SavedThread
from adjudicator.referee.rulings import Ruling
from adjudicator.settings.model import Reading
from adjudicator.watch.threads import ThreadFollower
from parsers.threads.catalogue import without_part
from parsers.threads.posts import Page

_WRITING_SECONDS = 10
_RETRY_SECONDS = 0.5


class ThreadFilesFollower(ThreadFollower):
    is_live = False

    def __init__(self, path: Path, notify: Callable[[str], None], platform: str = "") -> None:
        super().__init__(str(path), notify)
        self._path = path
        self._platform = platform
        self.folder: Path = path if path.is_dir() else path.parent
        self._signatures: dict[Path, object] = {}
        self._pages: dict[Path, tuple[object, Page | None]] = {}
        self._problem: BadInput | None = None
        self._next_try = 0.0

    @property
    def heading(self) -> str:
        return f"{'Following' if self._path.exists() else 'Waiting for'} {self._path}"

    def _files(self) -> list[Path]:
        if self._path.is_dir():
            return saved_pages(self._path)
        beside = self.folder.iterdir() if self.folder.is_dir() else ()
        return [file for file in beside if without_part(file.name) == without_part(self._path.name)]

    def has_news(self) -> bool:
        before, self._signatures = self._signatures, {f: signature_of(f) for f in self._files()}
        is_due = self.is_behind and time.monotonic() >= self._next_try
        return self._signatures != before or is_due

    def catch_up(self, desk: Desk) -> Iterator[Ruling]:
        """Nothing is read until every file is whole, since a later part may not be read first."""
        self._next_try = time.monotonic() + _RETRY_SECONDS
        try:
            threads = self._read(desk.league.settings.reading)
        except BadInput as problem:
            self.is_behind, self._problem = True, problem
            written = max((signature_of(file)[1] for file in self._signatures), default=0)
            if abs(time.time() - written / 1e9) > _WRITING_SECONDS:
                self._tell(f"{problem} Still watching.")
            return
        self._problem, self.is_behind = None, False
        for saved in threads:
            feed = self._feed(desk, saved)
            if gap := feed.gap():
                self._problem = BadInput(f"{saved.name}: the thread lacks {gap}.")
                self._tell(f"{self._problem} No more of it is read until that is there.")
            else:
                yield from self._rulings(feed)

    def _read(self, reading: Reading) -> list[SavedThread]:
        for file, signature in self._signatures.items():
            if file not in self._pages or self._pages[file][0] != signature:
                page = saved_threads.read_page(
                    file, reading, is_named=not self._path.is_dir(), platform=self._platform
                )
                self._pages[file] = signature, page
        pages = ((file, self._pages[file][1]) for file in self._signatures)
        return saved_threads.assemble((file, page) for file, page in pages if page and page.entries)

    def is_settled(self) -> bool:
        if self._problem:
            raise self._problem
        return True
