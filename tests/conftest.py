import json
import os
import re
import signal
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from adjudicator.cli import main
from tests.support import Chat

pytest.register_assert_rewrite("tests.rule_cases")
pytest_plugins = ["tests.browser"]

_PROGRESS = re.compile(r".* \[[#.]+\] +\d+%\n")
"""Shown only on a slow machine."""

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def league(tmp_path, monkeypatch):
    """No test sees the real home folder, or the league in it."""
    for variable in (
        "HOME",
        "USERPROFILE",
        "APPDATA",
        "LOCALAPPDATA",
        "WIN_PD_OVERRIDE_LOCAL_APPDATA",  # platformdirs would ask Windows itself.
        "XDG_DATA_HOME",
        "XDG_CONFIG_HOME",
    ):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    for variable in [name for name in os.environ if name.startswith("ADJUDICATOR_")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("ADJUDICATOR_LEAGUE", str(tmp_path / "league"))
    return tmp_path / "league"


@pytest.fixture
def log(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs" / "latest.log"


@pytest.fixture
def chat():
    return Chat()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(monkeypatch, capsys, caplog):
    """Runs a command line in this process. It must succeed, unless it `fails` with one line.

    With `fails=None` it may do either.
    """
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments, fails=False, after_notices=False):
        monkeypatch.setattr(sys, "argv", ["adjudicator", *map(str, arguments)])
        try:
            main()
            status = 0
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        outcome = Outcome(status, out, _PROGRESS.sub("", err))
        assert not caplog.messages, "A library would have printed these."
        assert fails in (None, bool(status)), outcome
        if fails and not after_notices:
            assert (outcome.out, outcome.err.count("\n")) == ("", 1)
        return outcome

    return run
