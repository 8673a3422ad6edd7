"""The soak's game: it writes a season of all three games, and tears and rotates its log."""

import gzip
import random
from collections import Counter, deque
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path

from scripts.simulate import RACERS, RATS_CUPS, TRACKS, Simulation, Style

_ROLEPLAY = Style(speech="{name}: “{text}”")  # Its quotes take three bytes each, and so can tear.


def season(seed: int, races: int) -> list[bytes]:
    simulation = Simulation(seed, _ROLEPLAY)
    chance, lines = simulation.random, [simulation.header()]
    for number, game in zip(range(races), cycle(("snail", "rat", "car"))):
        course = {
            "snail": "length 8",
            "rat": RATS_CUPS[(number // 3 + 1) % len(RATS_CUPS)],
            "car": f"track {chance.choice(TRACKS)}",
        }[game]
        racers = RACERS[:4] + ("Zoë",) * (game == "snail")
        for line in simulation.race(f'{game} "Großer Preis {number + 1}" {course}', racers):
            lines.append(line)
            if chance.random() < 0.3:
                lines.append(simulation.noise())
    return [f"{line}\n".encode() for line in lines]


class GameLog:
    """Moves a step at a time, so that a watcher can start, look or die between any two."""

    def __init__(
        self, path: Path, lines: list[bytes], steps: int, seed: int, tally: Counter[str]
    ) -> None:
        """The lines are spread over about so many steps."""
        self.path = path
        self._unwritten = deque(lines)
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
