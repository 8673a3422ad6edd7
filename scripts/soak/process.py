"""A real `adjudicator` process, which the soak listens to, starves of disk and kills."""

import fcntl
import os
import re
import resource
import signal
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Self

PATIENCE_SECONDS = 60

_FLOCK = struct.Struct("hhqqi4x")
_RESERVED_LOCK = 0x40000001
"""The byte of the file that SQLite locks for as long as a writer's transaction lasts."""


class Broken(Exception):
    """The product did something after which the soak cannot go on."""


class Process:
    def __init__(self, scratch: Path, webhook: str, *arguments: object) -> None:
        self.league = scratch / "league"
        self.out: list[str] = []
        self.err: list[str] = []
        environment = {
            "HOME": str(scratch),
            "TMPDIR": str(scratch),
            "ADJUDICATOR_LEAGUE": str(self.league),
            "ADJUDICATOR_DISCORD_WEBHOOK": webhook,
            "PYTHONDONTWRITEBYTECODE": "1",  # A limit on file size could leave a .pyc cut short.
        } | {key: os.environ[key] for key in ("TZ", "LD_LIBRARY_PATH") if key in os.environ}
        self._process = subprocess.Popen(
            [sys.executable, "-m", "adjudicator", *map(str, arguments)],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        self._listeners = [
            _listen(self._process.stdout, self.out),
            _listen(self._process.stderr, self.err),
        ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self.wait()

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def wait(self) -> int:
        status = self._process.wait(PATIENCE_SECONDS)
        for listener in self._listeners:
            listener.join()
        return status

    @property
    def address(self) -> str:
        """Race control's, once it has been printed."""
        found = re.search(r"Race control: (\S+)", "".join(self.err))
        return found[1] if found else ""

    def times_said(self, words: str) -> int:
        return sum(words in line for line in self.err)

    def reaches(self, state: Callable[[], object], seconds: float, pause: float = 0.002) -> bool:
        end = time.monotonic() + seconds
        while not state():
            if not self.is_running:
                status = self.wait()
                raise Broken(f"The watcher stopped by itself, status {status}: {''.join(self.err)}")
            if time.monotonic() > end:
                return False
            time.sleep(pause)
        return True

    def must(self, what: str, state: Callable[[], object]) -> None:
        if not self.reaches(state, PATIENCE_SECONDS):
            raise Broken(f"The watcher did not {what}. It said: {''.join(self.err)}")

    def limit_files(self, size: int | None) -> None:
        """A write past that size is cut short and then fails, as on a full disk. None lifts it."""
        _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        soft = most if size is None else size
        resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE, (soft, most))

    def freeze(self) -> None:
        """So that what it was doing can be seen before it is killed."""
        self.reaches(lambda: False, 0)
        self._process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self._process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)

    def is_in_transaction(self) -> bool:
        try:
            with (self.league / "league.db").open("rb") as shared:
                asked = _FLOCK.pack(fcntl.F_RDLCK, os.SEEK_SET, _RESERVED_LOCK, 1, 0)
                kind, *_, holder = _FLOCK.unpack(fcntl.fcntl(shared, fcntl.F_GETLK, asked))
        except FileNotFoundError:
            return False
        return kind == fcntl.F_WRLCK and holder == self._process.pid


def _listen(stream: IO[str], lines: list[str]) -> threading.Thread:
    def gather() -> None:
        with stream:
            lines.extend(stream)

    listener = threading.Thread(target=gather, daemon=True)
    listener.start()
    return listener
