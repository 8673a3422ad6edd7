"""Where a watcher's news goes: a live board in a terminal, or else lines of text or JSON."""

import math
import sys
from collections import deque
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from adjudicator.posts import board, documents, text
from adjudicator.posts.view import RaceView
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.standings import Standings


class News(Struct, frozen=True):
    ruling: Ruling
    file: str | None
    paste: str | None = None


class Scene(Struct, frozen=True):
    """How one channel stands."""

    heading: str
    race: RaceView | None
    paste: str
    standings: Standings | None


class Screen:
    """Plain lines."""

    def __enter__(self) -> "Screen":
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def notice(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)

    def show(self, news: Sequence[News], scenes: Callable[[], list[Scene]]) -> None:
        # As each was when it was made, however many lines were read at once.
        made = [replace(item, ruling=replace(item.ruling, struck_by=None)) for item in news]
        if made:
            print("\n".join(map(self._line, made)), flush=True)

    def _line(self, news: News) -> str:
        line = text.ruling_line(news.ruling)
        return f"{line}\n{news.paste}" if news.paste else line


class JsonScreen(Screen):
    def _line(self, news: News) -> str:
        extra = {"paste": news.paste} if news.paste else {}
        return documents.dump(documents.ruling(news.ruling, news.file) | extra, indent=0)


class SilentScreen(Screen):
    def show(self, news: Sequence[News], scenes: Callable[[], list[Scene]]) -> None:
        pass


class BoardScreen(Screen):
    """Redrawn only when something changes, so that selecting the paste line is not disturbed."""

    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console(highlight=False)
        self._rulings: deque[Ruling] = deque(maxlen=12)
        self._notices: deque[str] = deque(maxlen=2)
        self._scenes: list[Scene] = []
        self._answer = ""
        self._drawn: object = None

    def __enter__(self) -> "BoardScreen":
        self._console.set_alt_screen(True)
        return self

    def __exit__(self, *_: object) -> None:
        self._console.set_alt_screen(False)

    def notice(self, message: str) -> None:
        self._notices.append(message)
        self._draw()

    def show(self, news: Sequence[News], scenes: Callable[[], list[Scene]]) -> None:
        for item in news:
            if item.ruling.events or not item.ruling.is_bystanders:  # An alias hint is an event.
                self._rulings.append(item.ruling)
            if item.paste:
                is_answer = item.ruling.race is None or item.ruling.reason
                self._answer = item.paste if is_answer else ""
        if any(item.paste and item.ruling.race for item in news):
            self._notices.clear()
        self._scenes = scenes()
        self._draw()

    def _draw(self) -> None:
        top: list[Text] = []
        for scene in self._scenes:
            top += [Text(scene.heading, "dim"), Text()]
            top += board.race_lines(scene.race) if scene.race else [Text(scene.paste)]
        pastes = [scene.paste for scene in self._scenes if scene.race] + [self._answer]
        bottom = [Text(notice, "bold magenta") for notice in self._notices]
        if any(pastes):
            bottom += [Text("Paste into chat:", "dim"), *(Text(p, "green") for p in pastes if p)]

        room = self._console.height - self._height(bottom) - 3
        top = self._fitting(top, room)
        rulings = [
            board.ruling_lines(ruling, self._console.width) for ruling in reversed(self._rulings)
        ]
        tables = [
            Text(line)
            for scene in self._scenes
            if scene.standings
            for line in ("", *text.standings_tables(scene.standings))
        ]
        top += self._fitting(tables, room - self._height(top) - self._height(rulings[:2]))
        rulings = self._fitting(rulings, room - self._height(top))
        page = Text("\n").join([*top, Text(), *reversed(rulings), Text(), *bottom])
        if (page, self._console.size) != self._drawn:
            self._drawn = page, self._console.size
            with self._console:
                self._console.clear()
                # Left for the terminal to wrap, a long line is still one line when it is copied.
                self._console.print(page, soft_wrap=True)

    def _height(self, lines: Sequence[Text]) -> int:
        rows = (row for line in lines for row in line.plain.split("\n"))
        return sum(max(1, math.ceil(cell_len(row) / self._console.width)) for row in rows)

    def _fitting(self, lines: list[Text], room: int) -> list[Text]:
        while lines and self._height(lines) > room:
            lines = lines[:-1]
        return lines
