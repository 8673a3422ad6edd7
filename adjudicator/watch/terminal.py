"""Follows chat that is pasted into the terminal. It is held in memory, and never saved."""

import io
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from adjudicator.sources.desk import Desk
from adjudicator.sources.files import BLOCK, TERMINAL, LogFile
from adjudicator.referee.rulings import Ruling
from adjudicator.watch.log_follower import LogFollower
from parsers.logs.format import Format

# Only a whole paste shows how much of it is overlap.
_PAUSE_SECONDS = 0.3


class Pastes:
    """Gathers standard input, from a thread of its own."""

    def __init__(self) -> None:
        self._text = b""
        self._last_arrival = 0.0
        self.ended = threading.Event()
        threading.Thread(target=self._gather, daemon=True).start()

    def _gather(self) -> None:
        # Unbuffered, since a buffer's lock would still be held when the program exits.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stream:
            while piece := stream.read(BLOCK):
                self._last_arrival = time.monotonic()
                self._text += piece
        self.ended.set()

    def settled(self) -> bytes | None:
        """All that has been pasted, unless more may be on its way."""
        ended, text = self.ended.is_set(), self._text
        return text if ended or time.monotonic() - self._last_arrival > _PAUSE_SECONDS else None


class TerminalFollower(LogFollower):
    def __init__(
        self,
        pastes: Pastes,
        log_format: Format | None,
        notify: Callable[[str], None],
        settings_path: Path,
    ) -> None:
        super().__init__(TERMINAL, log_format, notify, settings_path)
        self._pastes = pastes
        self._text = b""
        self._paste_starts: list[int] = []

    @property
    def heading(self) -> str:
        return "Paste the chat here, and press Enter after each paste"

    def has_news(self) -> bool:
        text, before = self._pastes.settled(), self._text
        self._text = text or before
        if self._text != before:
            self._paste_starts.append(before.count(b"\n") + 1)
        return self._text != before or self.is_behind

    def catch_up(self, desk: Desk) -> Iterator[Ruling]:
        stream = io.BytesIO(self._text)
        file = LogFile(self.path, stream, stream, time.time())
        file.paste_starts = self._paste_starts
        yield from self._read(desk, file, finished=False)
        self.is_behind = False
