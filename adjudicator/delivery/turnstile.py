"""Keeps requests to a service as far apart as it asks."""

import threading
import time

from adjudicator.delivery.failures import SlowDown

_LONGEST_SLEEP = 3.0


class Turnstile:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._opens_at = 0.0

    def pass_through(self, gap: float = 0) -> None:
        """Sleeps through a short wait, and raises a long one."""
        with self._lock:
            if (wait := self._opens_at - time.monotonic()) > _LONGEST_SLEEP:
                raise SlowDown(wait)
            time.sleep(max(0, wait))
            self.close_for(gap)

    def close_for(self, seconds: float) -> None:
        self._opens_at = max(self._opens_at, time.monotonic() + seconds)
