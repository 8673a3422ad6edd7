"""Hosting from the board, through a real pseudo-terminal."""

import os
import signal
import subprocess
import threading
from contextlib import suppress

import pytest

from tests.support import ADJUDICATOR, append, eventually

termios = pytest.importorskip("termios")

CLEAR, UP, LEFT, BACKSPACE = "\x1b[2J", "\x1b[A", "\x1b[D", "\x7f"


class Board:
    def __init__(self, log):
        self._keys, self.terminal = os.openpty()
        self.modes = termios.tcgetattr(self.terminal)
        self._written = b""
        self.process = subprocess.Popen(
            [*ADJUDICATOR, "watch", log, "--host", "Marshal"],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.terminal),
            env=os.environ | {"TERM": "xterm", "COLUMNS": "120", "LINES": "30", "PYTHONUTF8": "1"},
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with suppress(OSError):
            while more := os.read(self._keys, 65536):
                self._written += more

    @property
    def pages(self):
        return self._written.decode(errors="replace").split(CLEAR)

    def shows(self, text, after_keys=""):
        os.write(self._keys, after_keys.encode())
        return eventually(lambda: text in self.pages[-1] and "Command> " in self.pages[-1])

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)
        self._reader.join()
        os.close(self._keys)


@pytest.fixture
def board(log, chat):
    opening = chat.opening("snail length 8 shortcut 2-6 in 2", ("Wren", "Zoë"))
    board = Board(append(log, opening + chat.rolls(("Wren", 20), ("Zoë", 12))))
    try:
        board.shows("Round 2")
        yield board
    finally:
        board.close()


def test_a_race_is_hosted_from_the_board(board, log, chat):
    assert board.shows("meant to be !skip", "skp zoë\r")
    append(log, chat("<Wren> maybe the shortcut, I think"))
    assert board.shows('"maybe the shortcut, I think"')
    assert board.shows("answers yes to question 1", "!yes\r")
    assert "Question 1" not in board.pages[-1]
    assert "meant to be" not in board.pages[-1]

    append(log, chat.rolls(("Wren", 12)))  # The command has to come after this.
    assert board.shows("Round 3", f"{UP}{UP}🐌{BACKSPACE}{LEFT * 5}i\r")
    assert board.shows("Round 5", "skip wr\nskip zo\nskip wr\nskip zo\n")


def test_typing_and_redrawing_do_not_disturb_each_other(board, log, chat):
    drawn = len(board.pages)
    assert board.shows("Command> skip z", "skip z")
    assert len(board.pages) == drawn
    append(log, chat.rolls(("Wren", 13)))
    assert board.shows("Wren rolls 13")
    assert board.shows("Command> skip z")


@pytest.mark.parametrize("how", ["Ctrl+C", "signal"])
def test_stopping_restores_the_terminal(how, board):
    assert termios.tcgetattr(board.terminal) != board.modes
    if how == "signal":
        board.process.send_signal(signal.SIGTERM)
    else:
        board.shows("", "half a comm\x03")
    assert board.process.wait(10) == 0
    assert termios.tcgetattr(board.terminal) == board.modes
