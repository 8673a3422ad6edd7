"""Each test tries examples 0, 1, 2 and so on. FUZZ_SCALE=100 tries a hundred times as many.

FUZZ_EXAMPLE=57 tries only that one.
"""

import os
import shutil
import socket
import sys
import traceback
from random import Random

import pytest

from adjudicator.cli import main
from tests.conftest import Outcome

SCALE = float(os.environ.get("FUZZ_SCALE", 1))
ONLY = os.environ.get("FUZZ_EXAMPLE")


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No fuzzed value may be taken for an address, or for a file of the checkout."""

    def refuse(*address, **_):
        pytest.fail(f"it tried to reach {address}")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fuzz(request, league):
    """Calls `example` with one seeded Random after another. Gives one failure from each place."""

    def fuzz(example, count):
        failures = {}
        for seed in [ONLY] if ONLY else range(max(1, round(count * SCALE))):
            shutil.rmtree(league, ignore_errors=True)
            try:
                example(Random(f"{request.node.name} {seed}"))
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                own = [f"{f.filename}:{f.lineno}" for f in frames if "site-pack" not in f.filename]
                failures.setdefault(own[-1], f"example {seed}: {error!r:.700} at {own[-3:]}")
        print(*failures.values(), sep="\n")
        return list(failures.values())

    return fuzz


@pytest.fixture
def attempt(run, monkeypatch, capsys):
    """Runs a command line, which either succeeds or is refused in one short line."""

    def attempt(*arguments, naming=""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["adjudicator", *map(str, arguments)])
        try:
            main()
        except SystemExit as stop:
            outcome = Outcome(stop.code, *capsys.readouterr())
            refusal = outcome.err[outcome.err.index("adjudicator: ") :]
            assert refusal.count("\n") == 1, (refusal, arguments)
            assert len(refusal) < 1000, (refusal, arguments)
            assert str(naming) in refusal, (refusal, arguments)
            return outcome
        return Outcome(0, *capsys.readouterr())

    return attempt
