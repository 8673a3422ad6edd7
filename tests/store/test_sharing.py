"""A league's file among other programs, which copy it, replace it and lock it."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from adjudicator.store import schema
from tests.support import ADJUDICATOR, FIXTURES, WatchProcess, append, eventually

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such thing.")

_KILLED_WRITER = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
for sql in sys.argv[2:]:
    db.execute(sql)
os._exit(0)
"""


def killed_after(file, *sql):
    subprocess.run([sys.executable, "-c", _KILLED_WRITER, file, *sql], check=True)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_file_alone_is_the_record_while_a_watcher_runs(league, log, chat, names, tmp_path):
    append(log, chat.race())
    with WatchProcess(tmp_path, log, "--host", "Marshal") as watcher:
        eventually(lambda: len(watcher.rulings()) == 7)
        (tmp_path / "copy").mkdir()
        shutil.copy(league / "league.db", tmp_path / "copy")
    assert names("--league", tmp_path / "copy") == ["Cup"]


def test_a_backup_may_be_copied_over_a_killed_watchers_league(raced, log, chat, names, tmp_path):
    saved = raced.read_bytes()
    with WatchProcess(tmp_path, log) as watcher:
        append(log, chat.race("Plate", "Tam", "Wren"))
        eventually(lambda: len(watcher.rulings()) == 7)
    raced.write_bytes(saved)
    assert names() == ["Cup"]


@pytest.mark.parametrize(
    "how", ["copy", "slow copy", pytest.param("rename", marks=posix), "restore"]
)
def test_a_watcher_carries_on_from_a_file_that_replaces_its_own(
    how, run, league, log, chat, names, tmp_path
):
    other, file = tmp_path / "other" / "league.db", league / "league.db"
    elsewhere = append(tmp_path / "2026-03-01-1.log", chat.race("Bowl", "Bo", "Al"))
    run("import", elsewhere, "--host", "Marshal", "--league", other.parent)
    append(log, chat.race())
    with WatchProcess(tmp_path, log, "--host", "Marshal") as watcher:
        eventually(lambda: len(watcher.rulings()) == 7)
        if how == "restore":
            run("restore", other)
        elif how == "rename":
            other.replace(file)
        else:
            if how == "slow copy":
                file.write_bytes(other.read_bytes()[:8192])
                eventually(lambda: "adjudicator restore" in watcher.notices())
            shutil.copyfile(other, file)
        append(log, chat.race("Plate", "Tam", "Wren"))
        eventually(lambda: names() == ["Bowl", "Cup", "Plate"])
        assert watcher.process.poll() is None
    run("backup")  # Which checks every page.


def test_a_write_ahead_log_is_taken_in(raced, run, league, names):
    killed_after(raced, "pragma journal_mode = wal", "update races set name = 'Plate'")
    before = contents(league)
    assert "league.db-wal" in before
    assert (names(), contents(league)) == (["Plate"], before)
    run("say", "status")
    assert (names(), list(league.glob("league.db-*"))) == (["Plate"], [])
    with closing(sqlite3.connect(raced)) as db:
        assert db.execute("pragma journal_mode").fetchone() == ("delete",)


def test_half_a_commit_is_undone(raced, run, league, names):
    spill = "create table spill as select zeroblob(1000000)"
    killed_after(raced, "pragma cache_size = 1", "begin", "update races set name = 'Plate'", spill)
    before = contents(league)
    assert (names(), contents(league)) == (["Cup"], before)
    assert "Cup" in run("say", "status").out


@pytest.mark.parametrize("version", schema.VERSIONS)
def test_reading_commands_write_nothing(version, run, league, log, chat, tmp_path):
    shutil.copytree(FIXTURES / "leagues" / version, league)
    append(log, chat.race())
    before = contents(league), league.stat().st_mtime_ns
    league.chmod(0o555)
    try:
        for command in ("races", "standings", "fairness"):
            run(command)
        run("sheet", "Nobody", fails=True)
        run("publish", tmp_path / "site")
        run("check", log)
        run("audit", log, "--league", league)
        run("backup", tmp_path / "saved")
    finally:
        league.chmod(0o755)
    assert (contents(league), league.stat().st_mtime_ns) == before


@posix
@pytest.mark.parametrize("command", ["say status", "standings", "watch"])
def test_a_wait_for_a_lock_is_told_and_stops_on_ctrl_c(command, raced, log, chat):
    arguments = [*ADJUDICATOR, *command.split(), *[os.fspath(log)] * (command == "watch")]
    with closing(sqlite3.connect(raced)) as db:
        if command != "watch":
            db.execute("begin exclusive")
        pipes = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        }
        with subprocess.Popen(arguments, text=True, **pipes) as process:
            try:
                if command == "watch":
                    assert any("Following" in line for line in process.stdout)
                    db.execute("begin immediate")
                    append(log, chat.opening())
                assert any("locked" in line for line in process.stdout)
                process.send_signal(signal.SIGINT)
                assert process.wait(5) == 130
            finally:
                process.kill()
