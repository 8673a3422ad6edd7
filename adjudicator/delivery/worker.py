"""A thread that posts whenever there is news, backs off when that fails, and tells the host."""

import math
import threading
import time
from collections.abc import Callable
from typing import Self

from adjudicator.delivery.failures import Disconnected, TryLater
from adjudicator.posts.screen import Screen

FIRST_WAIT, LONGEST_WAIT = 0.5, 15.0
LAST_CHANCE_SECONDS = 5.0


class Worker(Screen):
    def __init__(self, name: str, pace: float, notify: Callable[[str], None]) -> None:
        self._name = name
        self._pace = pace
        self._notify = notify
        self._news = threading.Event()
        self._stopping = threading.Event()
        self._give_up_at = math.inf
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def post(self) -> None:
        """Brings the destination up to date, or raises a Failure."""
        raise NotImplementedError

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._give_up_at = time.monotonic() + LAST_CHANCE_SECONDS
        self._stopping.set()
        self._news.set()
        self._thread.join(LAST_CHANCE_SECONDS)

    def _run(self) -> None:
        while self._news.wait():
            self._news.clear()
            is_last = self._stopping.is_set()
            if not self._post_patiently() or is_last:
                return
            if self._stopping.wait(self._pace):
                self._news.set()

    def _post_patiently(self) -> bool:
        """Tries until it works. False if it never will, or the watcher is closing."""
        back_off, problem = FIRST_WAIT, ""
        while time.monotonic() < self._give_up_at:
            try:
                self.post()
            except Disconnected as failure:
                self._notify(f"Posting to {self._name} has stopped: {failure}.")
                return False
            except Exception as failure:  # Whatever goes wrong here, the race must go on.
                if isinstance(failure, TryLater) and failure.seconds is not None:
                    time.sleep(failure.seconds)
                    continue
                why = str(failure) if isinstance(failure, TryLater) else type(failure).__name__
                if why != problem:
                    self._notify(f"Posting to {self._name} failed, and will be tried again: {why}.")
                time.sleep(back_off)
                back_off, problem = min(LONGEST_WAIT, 2 * back_off), why
            else:
                if problem:
                    self._notify(f"Posting to {self._name} works again.")
                return True
        return False
