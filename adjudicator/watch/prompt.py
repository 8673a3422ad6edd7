"""The board's prompt: a line that the host types, read key by key on a thread of its own."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys

_TICK = 0.02


class Prompt:
    """A line that is being typed, and those that were entered before it."""

    def __init__(self, show: Callable[[str, str], None], enter: Callable[[str], None]) -> None:
        """`show` is given the text on each side of the cursor."""
        self._show = show
        self._enter = enter
        self._before = self._after = ""
        self._entered: list[str] = []
        self._lines_back = 0

    @contextmanager
    def listening(self, stop: threading.Event) -> Iterator[None]:
        """Takes over the keyboard. Ctrl+C is then a key and no signal, and it sets `stop`."""
        keyboard = create_input()

        def listen() -> None:
            try:
                while not stop.wait(_TICK):
                    for press in (presses := keyboard.read_keys()):  # It never blocks.
                        if press.key == Keys.ControlC:
                            return
                        # Windows' classic console gives a paste as one key.
                        for key in press.data if press.key == Keys.BracketedPaste else [press.key]:
                            self._press(key)
                    if presses:
                        self._show(self._before, self._after)
            finally:
                stop.set()

        thread = threading.Thread(target=listen, name="keyboard", daemon=True)
        with keyboard.raw_mode():
            self._show("", "")
            thread.start()
            try:
                yield
            finally:
                stop.set()
                thread.join()

    def _press(self, key: str) -> None:
        before, after = self._before, self._after
        match key:
            case Keys.Enter | Keys.ControlJ | "\r" | "\n":
                if line := (before + after).strip():
                    self._entered.append(line)
                    self._enter(line)
                before, after, self._lines_back = "", "", 0
            case Keys.Up | Keys.Down:
                back = self._lines_back + (1 if key == Keys.Up else -1)
                if 0 <= back <= len(self._entered):
                    before, after, self._lines_back = self._entered[-back] if back else "", "", back
            case Keys.Backspace:
                before = before[:-1]
            case Keys.Delete:
                after = after[1:]
            case Keys.Left:
                before, after = before[:-1], before[-1:] + after
            case Keys.Right:
                before, after = before + after[:1], after[1:]
            case Keys.Home:
                before, after = "", before + after
            case Keys.End:
                before, after = before + after, ""
            case Keys.ControlU:
                before = after = ""
            case _ if not isinstance(key, Keys):  # Windows gives an emoji in two halves.
                halves = (before + key).encode("utf-16", "surrogatepass")
                before = halves.decode("utf-16", "surrogatepass")
        self._before, self._after = before, after
