"""Where a watcher's news goes: a live board in a terminal, or else lines of text or JSON."""

import math
import os
import sys
import textwrap
import threading
from bisect import bisect
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from itertools import accumulate
from typing import Self

from msgspec.structs import replace
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from adjudicator.output import documents, layout, markup, terminal
from adjudicator.output.views import Asked, Heard, News, Reminder, Scene, Scenes, Screen
from adjudicator.race.acts import Throw
from adjudicator.race.rulings import Ruling

_NOTICE_LIFE, _NOTICE_LIFE_IF_CRAMPED = 20, 2
"""In rolls that count."""
_MOST_QUESTIONS = 3
_PROMPT = "Command> "


class Screens(Screen):
    """Several at once."""

    def __init__(self, *screens: Screen) -> None:
        self._screens = screens
        self._entered = ExitStack()

    def add(self, *screens: Screen) -> None:
        self._screens += screens

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            for screen in self._screens:
                stack.enter_context(screen)
            self._entered = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._entered.close()

    def notice(self, message: str) -> None:
        for screen in self._screens:
            screen.notice(message)

    def ask(self, questions: Sequence[Asked]) -> None:
        for screen in self._screens:
            screen.ask(questions)

    def suggest(self, message: str, setting: str) -> None:
        for screen in self._screens:
            screen.suggest(message, setting)

    def remark(self, message: str) -> None:
        for screen in self._screens:
            screen.remark(message)

    def hear(self, heard: Sequence[Heard]) -> None:
        for screen in self._screens:
            screen.hear(heard)

    def forget(self) -> None:
        for screen in self._screens:
            screen.forget()

    def remind(self, reminder: Reminder) -> None:
        for screen in self._screens:
            screen.remind(reminder)

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        scenes = cache(scenes)
        for screen in self._screens:
            screen.show(news, scenes)


class NoticeScreen(Screen):
    """Prints notices, and no rulings."""

    def notice(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)


class LineScreen(NoticeScreen):
    """Prints each question once, and each ruling on a line."""

    def __init__(self) -> None:
        self._asked: set[tuple[int, int]] = set()

    def ask(self, questions: Sequence[Asked]) -> None:
        for asked in questions:
            if (key := (asked.question.race, asked.question.number)) not in self._asked:
                self._asked.add(key)
                self.notice(layout.question_line(asked, "adjudicator say "))

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        # As each was when it was made, however many lines were read at once.
        made = [replace(item, ruling=replace(item.ruling, struck_by=None)) for item in news]
        if made:
            print("\n".join(map(self._line, made)), flush=True)

    def _line(self, news: News) -> str:
        line = layout.ruling_line(news.ruling)
        return f"{line}\n{news.paste}" if news.paste else line


class JsonScreen(LineScreen):
    def _line(self, news: News) -> str:
        extra = {"paste": news.paste} if news.paste else {}
        return documents.dump(documents.ruling(news.ruling, news.file) | extra, indent=0)


class BoardScreen(Screen):
    """Redrawn only when something changes, so that selecting the paste line is not disturbed."""

    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console(highlight=False)
        self._rulings: deque[Ruling] = deque(maxlen=12)
        self._notices: deque[str] = deque(maxlen=3)
        self._scenes: list[Scene] = []
        self._rolls_since_notice = 0
        self._asides: deque[str] = deque(maxlen=2)
        self._questions: Sequence[Asked] = ()
        self._reply = ""
        self._typed: tuple[str, str] | None = None
        self._drawn: object = None
        self._drawing = threading.Lock()

    def __enter__(self) -> Self:
        self._console.set_alt_screen(True)
        return self

    def __exit__(self, *_: object) -> None:
        self._console.set_alt_screen(False)
        for notice in self._notices:  # One about posts still owed comes as the board closes.
            self._console.print(Text(notice))

    def notice(self, message: str) -> None:
        with self._drawing:
            self._notices.append(message)
            self._rolls_since_notice = 0
            self._draw()

    def forget(self) -> None:
        with self._drawing:
            self._rulings.clear()
            self._notices.clear()
            self._asides.clear()
            self._reply = ""

    def ask(self, questions: Sequence[Asked]) -> None:
        self._questions = questions

    def reply(self, mistake: str) -> None:
        """What was wrong with the last typed command, if anything. It comes just before `show`."""
        self._reply = layout.printable(mistake)

    def prompt(self, before: str, after: str) -> None:
        """Shows what is typed on each side of the cursor. The rest of the board is left alone."""
        with self._drawing:
            self._typed = layout.printable(before), layout.printable(after)
            self._draw_prompt()

    def remind(self, reminder: Reminder) -> None:
        with self._drawing:
            self._asides.append(reminder.line)
            self._draw()

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        with self._drawing:
            self._take(news)
            self._scenes = scenes()
            self._draw()

    def _take(self, news: Sequence[News]) -> None:
        for item in (item for item in news if not item.is_retried):
            ruling = item.ruling
            is_answered = ruling.reason and ruling.origin.via == "terminal"  # Where it was typed.
            if not (is_answered or ruling.is_bystanders):
                self._rulings.append(ruling)
            if item.paste and item.is_aside:
                self._asides.append(item.paste)
            elif item.paste:
                self._asides.clear()
            if isinstance(ruling.act, Throw) and ruling.stands:
                self._rolls_since_notice += 1
        if self._rolls_since_notice > _NOTICE_LIFE:
            self._notices.clear()

    def _draw(self) -> None:
        top: list[Text] = []
        for scene in self._scenes:
            top.append(Text(scene.heading, "dim"))
            top += terminal.race_lines(scene.race) if scene.race else [Text(scene.paste)]
        pastes = [scene.paste for scene in self._scenes if scene.race] + [*self._asides]
        bottom = [Text("Paste into chat:", "dim")] if pastes else []
        bottom += (Text(line, "green") for line in pastes)
        bottom += self._question_lines()
        bottom += [Text(self._reply, "red")] * bool(self._reply)

        rulings = [terminal.ruling_lines(it, self._console.width) for it in reversed(self._rulings)]
        notices = [Text(notice, "bold magenta") for notice in self._notices]
        rows = self._console.height - 3  # Two are blank, and one is the prompt's.
        if self._scenes and self._height([*top, *rulings[:2], *notices, *bottom]) > rows:
            notices = notices[-1:] * (self._rolls_since_notice <= _NOTICE_LIFE_IF_CRAMPED)
        bottom = notices + bottom
        room = rows - self._height(bottom)
        top = self._fitting(top, room - self._height(rulings[:1]))
        tables = [
            Text(line)
            for scene in self._scenes
            if scene.race and scene.race.sheet.status == "finished"
            for line in ("", *markup.plain(layout.season(scene.standings)).split("\n"))
        ]
        top += self._fitting(tables, room - self._height(top) - self._height(rulings[:2]))
        rulings = self._fitting(rulings, room - self._height(top))
        page = Text("\n").join([*top, Text(), *reversed(rulings), Text(), *bottom])
        if (page, self._console.size) != self._drawn:
            self._drawn = page, self._console.size
            if self._console.legacy_windows:  # Rich cannot clear Windows' classic console.
                os.system("cls")
            with self._console:
                self._console.clear()
                # Left for the terminal to wrap, a long line is still one line when it is copied.
                self._console.print(page, soft_wrap=True)
            self._draw_prompt()

    def _question_lines(self) -> list[Text]:
        how = "" if self._typed else "adjudicator say "
        lines = [layout.question_line(it, how) for it in self._questions[-_MOST_QUESTIONS:]]
        if older := [str(it.question.number) for it in self._questions[:-_MOST_QUESTIONS]]:
            lines.insert(0, f"Also open, and shown once these are answered: {', '.join(older)}")
        return [Text(textwrap.fill(line, self._console.width), "bold cyan") for line in lines]

    def _draw_prompt(self) -> None:
        """It scrolls sideways within one row, and needs no codes that the classic console lacks."""
        if self._typed:
            (before, after), width = self._typed, self._console.width - 1
            shown = max(0, min(cell_len(before), width - len(_PROMPT)))
            left = _PROMPT + set_cell_size(before[::-1], shown)[::-1]
            self._console.file.write(f"\r{set_cell_size(left + after, width)}\r{left}")
            self._console.file.flush()

    def _height(self, lines: Sequence[Text]) -> int:
        rows = (row for line in lines for row in line.plain.split("\n"))
        return sum(max(1, math.ceil(cell_len(row) / self._console.width)) for row in rows)

    def _fitting(self, lines: list[Text], room: int) -> list[Text]:
        heights = accumulate(self._height([line]) for line in lines)
        return lines[: bisect(list(heights), room)]
