"""Backups, and the damaged leagues that they are for."""

import os
import random
import re
import sqlite3
import zipfile
from contextlib import closing

import pytest

from adjudicator.net import secrets
from adjudicator.store import backups
from tests.output.services.stand_ins import DiscordStandIn
from tests.support import append

HARMS = {
    "emptied": lambda whole: b"",
    "halved": lambda whole: whole[: len(whole) // 8192 * 4096],
    "a byte short": lambda whole: whole[:-1],
    "text": lambda whole: b"This is no database. " * 4096,
    "a bad time": lambda whole: whole.replace(b"T20:00:02", b"T20:00z02"),
    "a bad kind": lambda whole: whole.replace(b"Throw", b"Thrxw"),
    "not UTF-8": lambda whole: whole.replace(b"Wren", b"Wr\xffn"),
    "a bad table": lambda whole: whole.replace(b"CREATE TABLE", b"CREATE TAB\xffE"),
    "missing": None,
}


def harm(file, name):
    if HARMS[name]:
        file.write_bytes(HARMS[name](file.read_bytes()))
    else:
        file.unlink()


def automatic(league):
    return sorted(league.glob("automatic-*"))


def age(league):
    for backup in automatic(league):
        os.utime(backup, (1e9, 1e9))


@pytest.mark.parametrize("name", HARMS)
def test_a_damaged_league_names_the_backup_that_mends_it(name, raced, run, league, names):
    harm(raced, name)
    age(league)
    before = {path: path.read_bytes() for path in league.iterdir()}
    for command in (("races", "Cup"), ("say", "!race snail"), ("backup",)):
        message = run(*command, fails=True).err
        assert "league.db" in message
    assert {path: path.read_bytes() for path in league.iterdir()} == before

    run("restore", re.search('restore "(.*?)"', message)[1])
    assert names() == ["Cup"]
    with zipfile.ZipFile(next(league.glob("replaced-*"))) as kept:
        assert kept.read("league.db") == before.get(raced, b"")


def test_no_flipped_byte_gives_a_traceback(raced, run):
    whole, chance = raced.read_bytes(), random.Random(1)
    statuses = set()
    for at in chance.sample([at for at, byte in enumerate(whole) if byte], 100):
        flipped = bytearray(whole)
        flipped[at] ^= 1 << chance.randrange(8)
        raced.write_bytes(flipped)
        for command in (("races", "1"), ("standings",), ("say", "!undo")):
            statuses.add(run(*command, fails=None).status)
    assert statuses == {0, 1}


def test_a_restore_brings_back_record_and_settings_and_can_be_undone(
    raced, run, league, log, chat, names, tmp_path
):
    secrets.store(league, {"discord_webhook": "hush-hush"})
    settings = (league / "league.toml").read_text()
    run("backup", saved := tmp_path / "saved")
    assert b"hush-hush" not in saved.read_bytes()
    run(
        "import",
        append(log, chat.race("Plate", "Tam", "Wren")),
        "--host",
        "Other",
        "--host",
        "Marshal",
    )

    kept = run("restore", saved).out.split(" kept in ")[1].strip()
    assert (names(), (league / "league.toml").read_text()) == (["Cup"], settings)
    run("restore", kept)
    assert names() == ["Cup", "Plate"]
    run("restore", saved, "--league", tmp_path / "new")
    assert names("--league", tmp_path / "new") == ["Cup"]


def test_only_a_whole_backup_of_a_known_format_is_restored(raced, run, league, log, tmp_path):
    good = automatic(league)[0].read_bytes()
    files = {"empty": b"", "cut": good[:-99], "flipped": good.replace(b"Wren", b"Wran")}
    files |= {"log": log.read_bytes(), "newer": raced.read_bytes(), "foreign": b""}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    for name, sql in (
        ("newer", "insert into _sqlite_migrations (migration_set, name) values ('league', 'v99')"),
        ("foreign", "create table songs (title)"),
    ):
        with closing(sqlite3.connect(tmp_path / name)) as db, db:
            db.execute(sql)
    before = raced.read_bytes()
    for name in files:
        expected = "a newer adjudicator" if name == "newer" else "not a backup"
        assert expected in run("restore", tmp_path / name, fails=True).err
    assert (raced.read_bytes(), list(league.glob("replaced-*"))) == (before, [])


def test_a_backup_overwrites_only_another_backup(raced, run, tmp_path):
    run("backup", tmp_path / "saved")
    run("backup", tmp_path / "saved")
    assert "no backup" in run("backup", raced, fails=True).err
    assert "no league" in run("backup", "--league", tmp_path / "none", fails=True).err


def test_a_few_automatic_backups_are_kept(run, league):
    run("races")
    assert not automatic(league)
    run("say", "!race snail")
    run("say", "!enter Wren")
    assert len(automatic(league)) == 1
    run("backup")
    for racer in range(backups.KEPT + 2):
        age(league)
        run("say", f"!enter Snail{racer}")
    assert (len(automatic(league)), len(list(league.glob("backup-*")))) == (backups.KEPT, 1)


def test_a_first_run_that_is_cut_off_leaves_no_damaged_league(run, monkeypatch, names):
    def cut_off(*_):
        raise SystemExit(9)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", cut_off)
        assert run("say", "!race snail Lost", fails=None).status == 9
    run("say", "!race snail Cup")
    assert names() == ["Cup"]


def test_a_post_is_edited_back_when_a_restore_undoes_its_correction(
    run, log, chat, monkeypatch, caplog
):
    caplog.set_level("WARNING", "werkzeug")
    with DiscordStandIn() as webhook:
        monkeypatch.setenv("ADJUDICATOR_DISCORD_WEBHOOK", webhook.url)
        run("watch", append(log, chat.race()), "--host", "Marshal", "--once")
        run("backup", backup := log.with_name("before.zip"))
        run("say", "!void a mistake", "--race", 1)
        run("watch", "--once")
        assert "void" in str(webhook.messages)
        run("restore", backup)
        run("watch", "--once")
        assert "void" not in str(webhook.messages)
