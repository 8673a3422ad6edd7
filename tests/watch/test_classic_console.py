import io
import os

import pytest
from rich.console import Console

from adjudicator.watch.screens import BoardScreen


@pytest.mark.parametrize(("is_classic", "expected"), [(True, ["cls"]), (False, [])])
def test_only_the_classic_console_is_cleared_by_command(monkeypatch, is_classic, expected):
    commands = []
    monkeypatch.setattr(os, "system", commands.append)
    BoardScreen(Console(file=io.StringIO(), legacy_windows=is_classic)).notice("Following")
    assert commands == expected
