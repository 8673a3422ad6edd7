"""What Windows forbids of files. These tests run on any system, and prove most on that one."""

import os
import threading
from pathlib import Path
from unittest.mock import Mock

import pytest

from adjudicator import windows
from adjudicator.settings import file
from tests.support import append, places


def test_a_setting_is_saved_although_something_is_reading_the_file(tmp_path):
    file.write(tmp_path, hosts=["Marshal"])
    threading.Timer(0.1, (tmp_path / file.FILE_NAME).open("rb").close).start()
    file.write(tmp_path, hosts=["Tam"])
    assert file.read(tmp_path).reading.hosts == ("Tam",)


def test_a_file_that_stays_in_use_is_named_and_left_as_it_was(tmp_path, monkeypatch):
    file.write(tmp_path, hosts=["Marshal"])
    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    monkeypatch.setattr(windows, "_PAUSE_SECONDS", 0)
    monkeypatch.setattr(Path, "replace", replace := Mock(side_effect=PermissionError(13, "In use")))
    with pytest.raises(PermissionError, match=file.FILE_NAME):
        file.write(tmp_path, hosts=["Tam"])
    assert replace.call_count > 1
    assert [path.name for path in tmp_path.iterdir()] == [file.FILE_NAME]
    assert file.read(tmp_path).reading.hosts == ("Marshal",)


def test_a_game_is_not_named_as_a_device(run, league):
    for name in ("con", "Aux.toml", "com1"):
        assert "Windows allows no file" in run("games", "copy", "board", name, fails=True).err
    run("games", "copy", "board", "conga")
    assert [path.name for path in (league / "games").iterdir()] == ["conga.toml"]


@pytest.mark.parametrize("modified", [0, -(10**7)])
def test_a_timed_race_is_read_from_a_file_that_has_lost_its_date(run, log, chat, modified):
    rolls = chat.opening("snail deadline 2m") + chat.rolls(("Wren", 20), ("Tam", 5))
    os.utime(append(log, rolls + chat("<Marshal> !finish")), (modified, modified))
    assert places(run("audit", log, "--json").json) == [[("Wren", 1), ("Tam", 2)]]
