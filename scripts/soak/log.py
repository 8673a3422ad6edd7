"""The soak's sources: a game that tears and rotates its log, and an export that is made again."""

import gzip
import random
from collections import Counter, deque
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from pathlib import Path

from scripts.simulate_posts import Post, discord_export

_WITNESSES = {"Tam": timedelta(hours=2, seconds=7), "Isolde": timedelta(hours=-5, seconds=-41)}
"""How far each one's clock is from the host's."""


def _time_of(line: bytes) -> datetime:
    return datetime.strptime(line[:10].decode(), "[%H:%M:%S]")


class Export:
    """A Discord channel's export, which is half written at every other step."""

    def __init__(self, path: Path, posts: list[Post], tally: Counter[str]) -> None:
        self.path = path
        self._posts = posts
        self._tally = tally
        self._shown, self._rest = 0, b""
        path.parent.mkdir()
        self.finish(share=0)

    def step(self, share: float) -> None:
        """`share` is how much of the thread has been posted by now."""
        shown = max(1, round(share * len(self._posts)))
        if self._rest:
            with self.path.open("ab") as file:
                file.write(self._rest)
            self._rest = b""
        elif shown > self._shown:
            self._tally["exports of the thread, torn"] += 1
            data = discord_export(self._posts[:shown]).encode()
            self.path.write_bytes(data[: len(data) // 2])
            self._shown, self._rest = shown, data[len(data) // 2 :]

    def finish(self, share: float = 1) -> None:
        for _ in range(3):
            self.step(share)


class GameLog:
    """Moves a step at a time, so that a watcher can start, look or die between any two."""

    def __init__(
        self, path: Path, lines: list[bytes], steps: int, seed: int, tally: Counter[str]
    ) -> None:
        """The lines are spread over about so many steps."""
        self.path = path
        self._lines, self._unwritten = lines, deque(lines)
        self._most_at_once = max(1, round(4 * len(lines) / steps))
        self._stamp = lines[0][:10]
        self._chance = random.Random(f"log {seed}")
        self._tally = tally
        self._archives = 0
        self._day = date.today()
        self._first_day: date | None = None
        self._under_way: Iterator[None] = iter(())
        self._plans = self._plan()
        path.parent.mkdir()
        path.touch()

    @property
    def share_written(self) -> float:
        return 1 - len(self._unwritten) / len(self._lines)

    def witness(self) -> tuple[str, bytes]:
        """The name and text of a player's own log of the last few races, up to this moment."""
        name, offset = self._chance.choice(list(_WITNESSES.items()))
        written = self._lines[: len(self._lines) - len(self._unwritten)]
        openings = [at for at, line in enumerate(written) if b"> !race" in line]
        heard = written[openings[-self._chance.randint(2, 3) :][0] :]
        heard.insert(0, heard[0][:10] + f" [Render thread/INFO]: Setting user: {name}\n".encode())
        lines = (f"[{_time_of(line) + offset:%H:%M:%S}]".encode() + line[10:] for line in heard)
        now = datetime.combine(self._day, _time_of(heard[-1]).time())
        began = now - (_time_of(heard[-1]) - _time_of(heard[0])) % timedelta(days=1) + offset
        return f"{began.date()}-1.log", b"".join(lines)

    def write_lines(self, count: int) -> None:
        self._append(self._take(count))

    def step(self) -> None:
        while True:
            for _ in self._under_way:
                return
            self._under_way = next(self._plans)

    def finish(self) -> None:
        deque(self._under_way, maxlen=0)
        self.write_lines(len(self._unwritten))

    def _plan(self) -> Iterator[Iterator[None]]:
        deck = [self._write, self._tear_line, self._tear_character] * 5
        deck += [self._rename, self._copy_and_truncate, self._crash]
        while True:
            yield from (deed() for deed in self._chance.sample(deck, len(deck)))

    def _take(self, count: int = 0) -> bytes:
        """Once the season is over, the game only has notes to write."""
        count = min(len(self._unwritten), count or self._chance.randint(1, self._most_at_once))
        lines = [self._unwritten.popleft() for _ in range(count)] or [self._note()]
        for stamp in (line[:10] for line in lines):
            self._day += timedelta(days=stamp < self._stamp)
            self._stamp = stamp
            self._first_day = self._first_day or self._day
        return b"".join(lines)

    def _note(self) -> bytes:
        return self._stamp + b" [Render thread/INFO]: Loaded 1287 advancements\n"

    def _append(self, data: bytes, path: Path | None = None) -> None:
        with (path or self.path).open("ab") as file:
            file.write(data)

    def _in_two(self, data: bytes, cut: int, path: Path | None = None) -> Iterator[None]:
        for piece in (data[:cut], data[cut:]):
            self._append(piece, path)
            yield

    def _write(self) -> Iterator[None]:
        self._append(self._take())
        yield

    def _tear_line(self) -> Iterator[None]:
        """Often just before the end, where "out of 20" reads as "out of 2"."""
        data = self._take()
        self._tally["tears in a line"] += 1
        inside = [at for at in range(1, len(data)) if data[at - 1] != ord("\n")]
        yield from self._in_two(data, self._chance.choice((*inside[-2:], *self._pick(inside, 2))))

    def _tear_character(self) -> Iterator[None]:
        data = self._take()
        inside = [at for at, byte in enumerate(data) if byte & 0xC0 == 0x80]
        self._tally["tears in a character"] += bool(inside)
        yield from self._in_two(data, *self._pick(inside or [len(data)], 1))

    def _pick(self, places: list[int], count: int) -> list[int]:
        return self._chance.choices(places, k=count)

    def _next_archive(self) -> Path:
        """Named for the day of its first line."""
        self._archives += 1
        day, self._first_day = self._first_day or self._day, None
        return self.path.with_name(f"{day}-{self._archives}.log")

    def _rename(self) -> Iterator[None]:
        self._tally["rotations by renaming"] += 1
        archive = self.path.rename(self._next_archive())
        yield
        self._append(self._take())
        yield from self._compress(archive)

    def _copy_and_truncate(self) -> Iterator[None]:
        self._tally["rotations by copying and truncating"] += 1
        archive, data = self._next_archive(), self.path.read_bytes()
        yield from self._in_two(data, self._chance.randint(0, len(data)), archive)
        self.path.write_bytes(b"")
        yield
        self._append(self._take())
        yield from self._compress(archive)

    def _crash(self) -> Iterator[None]:
        """The last line is never finished, and the next log opens as the others do."""
        self._tally["logs left torn by a crash"] += 1
        self._append(self._note()[: self._chance.randint(1, 40)])
        yield
        archive = self.path.rename(self._next_archive())
        self._append(self._note())
        yield from self._compress(archive)

    def _compress(self, archive: Path) -> Iterator[None]:
        packed = gzip.compress(archive.read_bytes())
        cut = self._chance.randrange(len(packed))
        yield from self._in_two(packed, cut, archive.with_suffix(".log.gz"))
        archive.unlink()
