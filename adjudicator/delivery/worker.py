"""A thread that posts whenever there is news, backs off when that fails, and tells the host."""

import threading
import time
from collections.abc import Callable
from typing import Self

from adjudicator.delivery.failures import Disconnected, TryLater
from adjudicator.errors import Stopped
from adjudicator.posts.screen import Screen
from adjudicator.store.database import is_full

FIRST_WAIT, LONGEST_WAIT = 0.5, 15.0
LAST_CHANCE_SECONDS = 7.0
"""A closing watcher goes on trying for this long after the last post that arrived. That outlasts
the 5 seconds that Discourse wants between posts."""
IN_FLIGHT_SECONDS = 15.0
"""It then waits for a request to end, since a post that lands unnoted would be sent again."""


class Worker(Screen):
    def __init__(self, name: str, pace: float, notify: Callable[[str], None]) -> None:
        self._name = name
        self._pace = pace
        self._notify = notify
        self._news = threading.Event()
        self._stopping = threading.Event()
        self._give_up_at = 0.0
        self._back_off = FIRST_WAIT
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def post(self) -> None:
        """Brings the destination up to date, or raises a Failure."""
        raise NotImplementedError

    def next_round_in(self) -> float | None:
        """In seconds, if `post` has left something that is to be tried again without news."""
        return None

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._give_up_at = time.monotonic() + LAST_CHANCE_SECONDS
        self._stopping.set()
        self._news.set()
        while self._thread.is_alive():
            if (patience := self._give_up_at + IN_FLIGHT_SECONDS - time.monotonic()) <= 0:
                break
            self._thread.join(patience)

    def _note_progress(self) -> None:
        self._give_up_at = time.monotonic() + LAST_CHANCE_SECONDS
        self._back_off = FIRST_WAIT

    def _run(self) -> None:
        while True:
            self._news.wait(self.next_round_in())
            self._news.clear()
            is_last = self._stopping.is_set()
            if not self._post_patiently() or is_last:
                return
            if self._stopping.wait(self._pace):
                self._news.set()

    def _post_patiently(self) -> bool:
        """Tries until it works. False if it never will, or the watcher is closing."""
        self._back_off, problem = FIRST_WAIT, ""
        while True:
            try:
                self.post()
            except Disconnected as failure:
                self._notify(f"Posting to {self._name} has stopped: {failure}.")
                return False
            except Stopped:
                return False
            except TryLater as failure:
                why, asked = str(failure), failure.seconds
            except Exception as failure:  # Whatever goes wrong here, the race must go on.
                why, asked = type(failure).__name__, None
                if is_full(failure):  # That is for the watcher to report.
                    why, self._back_off = problem, FIRST_WAIT
            else:
                if problem:
                    self._notify(f"Posting to {self._name} works again.")
                return True
            wait = max(self._back_off, asked or 0)
            self._back_off = min(LONGEST_WAIT, 2 * self._back_off)
            is_routine = asked is not None and wait < LONGEST_WAIT
            if why != problem and not is_routine:
                self._notify(f"Posting to {self._name} failed, and will be tried again: {why}.")
                problem = why
            if not self._sit_out(wait):
                return False

    def _sit_out(self, seconds: float) -> bool:
        """False as soon as the watcher is closing, and cannot wait so long."""
        end = time.monotonic() + seconds
        if self._stopping.wait(seconds):
            if end > self._give_up_at:
                return False
            time.sleep(max(0, end - time.monotonic()))
        return True
