"""watchdog as a wake-up call. It is silent on Windows while the game holds the log, so whoever
waits here also gives a timeout."""

import threading
from collections.abc import Iterable
from pathlib import Path

from watchdog.events import (
    FileCreatedEvent,
    FileModifiedEvent,
    FileMovedEvent,
    FileSystemEvent,
    FileSystemEventHandler,
)
from watchdog.observers import Observer

_CALLS_TO_REGAIN_TRUST = 10


class Wakeup(FileSystemEventHandler):
    def __init__(self, folders: Iterable[Path]) -> None:
        self._unwatched = set(folders)
        self._woken = threading.Event()
        self._observer = Observer()
        self._was_woken = True
        self._doubt = 0

    @property
    def is_reliable(self) -> bool:
        """Whether the last few changes each came with a call."""
        return not self._doubt

    def note_change(self) -> None:
        """One was found after the last wait."""
        self._doubt = max(0, self._doubt - 1) if self._was_woken else _CALLS_TO_REGAIN_TRUST

    def __enter__(self) -> "Wakeup":
        self._observer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._observer.stop()
        self._observer.join()

    def dispatch(self, event: FileSystemEvent) -> None:
        self._woken.set()

    def wait(self, seconds: float) -> None:
        for folder in [folder for folder in self._unwatched if folder.is_dir()]:
            self._unwatched.remove(folder)
            try:
                # Not opening and closing: our own reads would wake us.
                writes = [FileCreatedEvent, FileModifiedEvent, FileMovedEvent]
                self._observer.schedule(self, folder, event_filter=writes)
            except OSError:
                continue  # Some network drives have no events. The timeout still serves.
        self._was_woken = self._woken.wait(seconds)
        self._woken.clear()
