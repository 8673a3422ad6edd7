"""`adjudicator forget`: what is gone, what is kept, and that the name does not come back."""

import json
import os
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from adjudicator.games.car.deeds import PartDeed
from adjudicator.journal.entries import Speaker
from adjudicator.journal.naming import fields_of
from adjudicator.store import backups, rows
from tests.record.logs import (
    discord,
    drag_race,
    drivers,
    minecraft,
    opening,
    roll,
    save,
    sprint,
    when,
)

FIXTURES = Path(__file__).parents[2] / "fixtures"
EVENING = [
    "<Marshal> !alias Quillon_7 = Quillon",
    '<Marshal> !race snail "The Quillon Cup" length 2',
    '<Quillon_7> !join "QUILLON\'s Pride" team QuillonRacing',
    "<Tam> !join",
    *sprint("", "Quillon", "Tam")[3:],
    "<Marshal> !penalty Tam 2 for pushing quillon",
    *sprint("Second", "Quillon", "Tam"),
    "<Marshal> !dq uillo",
    *drivers("Quillon", "Tam"),
    "<Quillon> !buy hatch",
    "<Marshal> !register Quillon rat Brie plus 2",
    '<Marshal> !race car "Run" track straight',
    "<Quillon> !join QuillonCar",
    "<Tam> !join",
    "<Quillon> !wager 100 with Tam",
    "<Tam> !accept",
    "<Marshal> !start",
    "<Quillon> !start",
    "<Quillon> !race snail Mine",
    "<Marshal> !rename Quillon = Zephyrine",
]


@pytest.fixture
def game(tmp_path):
    return lambda *lines, day=7: minecraft(
        tmp_path / f"2026-03-{day:02}-1.log", when(f"03-{day:02} 20:00"), *lines
    )


def holding(folder, pattern="quillon|zephyrine"):
    """The files that hold a name, in any letter case. Backups are not compressed."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if re.search(pattern.encode(), path.read_bytes(), re.I)]


def league_as_shown(club):
    races = [club.run("races", race["number"], "--json").json["races"] for race in club.races()]
    return races, club.table(), club.table("car"), club.run("sheet", "Anonymous1", "--json").json


def test_results_and_careers_stay_and_no_file_holds_a_name(club, game, feed):
    feed(game(*EVENING))
    club.run("backup")
    club.run("backup", club.folder / "mine.zip")
    shutil.copy(club.folder / "league.db", club.folder / "league - Copy.db")
    club.run("publish", club.folder / "site")
    credits, _ = club.garage("Zephyrine")
    assert "Anonymous1" in club.run("forget", "quillon_7", "--yes").out
    assert holding(club.folder) == []
    assert club.table() == [("Tam", 41), ("Anonymous1", 25)]
    assert club.finishes() == [["Anonymous1", "Tam"], ["Anonymous1", "Tam"], ["Tam", "Anonymous1"]]
    assert club.garage("Anonymous1")[0] == credits
    assert "Anonymous1" in (club.folder / "site" / "index.html").read_text("utf-8")


def test_the_log_counts_once_and_gives_the_same_league_when_it_is_read_again(
    club, game, feed, tmp_path
):
    feed(log := game(*EVENING))
    club.run("forget", "Quillon", "--yes")
    before = league_as_shown(club)
    copy = shutil.copy2(log, tmp_path / "copy.log")
    said = [club.take(log), club.watch(copy), club.take(copy, "--encoding", "cp1251", "--json")]
    said += [club.run("audit", log, form) for form in ("--json", "--full")]
    said += [club.run("check", log), club.run("audit", log, "--report", club.folder / "it.html")]
    assert not re.search("(?i)quillon|zephyrine", str(said))
    assert holding(club.folder) == []
    # An earlier log has everything ruled on again.
    club.take(game("<Marshal> !register Bo rat Feta", day=1))
    after = league_as_shown(club)
    assert str(after).replace("copy.log", log.name) == str(before)


def test_a_later_race_of_theirs_goes_to_the_placeholder(club, game, feed):
    feed(game(*sprint("One", "Quillon", "Tam")))
    club.run("forget", "Quillon", "--yes")
    said = feed(game(*sprint("Two", "QUILLON", "Tam"), day=14))
    assert club.table()[0] == ("Anonymous1", 50)
    assert "quillon" not in str(said).lower()
    assert holding(club.folder) == []


def test_others_with_longer_names_are_untouched(club, game):
    lines = [*sprint("One", "Quill", "Quill Ashby"), *sprint("Two", "Quillon", "Quill_7")]
    club.take(log := game(*lines, "<Marshal> !bonus Quillon 1 for helping Quill Ashby and Quill"))
    club.run("forget", "Quill", "--yes")
    club.take(log)
    assert club.finishes() == [["Anonymous1", "Quill Ashby"], ["Quillon", "Quill_7"]]
    assert "helping Quill Ashby and Anonymous1" in club.run("audit", log, "--full").out


@pytest.mark.parametrize("name", ["finished", "main", "snail", "top", "20", "Season", "counted"])
def test_a_name_that_is_one_of_our_words_changes_nothing_else(club, game, name):
    club.take(log := game(*sprint("GP", name, "Tam"), *drivers("Wren", "Tam"), *drag_race()))
    before = club.races()
    club.run("forget", name, "--yes")
    club.take(log)
    before[0]["entrants"][0] = before[0]["results"][0]["racer"] = "Anonymous1"
    assert club.races() == before
    assert club.rulings("GP")[6]["message"].startswith("Anonymous1 rolls 20 (burst 1 of 3)")


def test_an_account_is_forgotten_with_all_its_nicknames(club, tmp_path):
    accounts = {"Quillon": "zephyrine_9", "Sir Quillon II": "zephyrine_9"}
    lines = [*sprint("One", "Quillon", "Tam"), *sprint("Two", "Sir Quillon II", "Tam")]
    club.take(export := discord(tmp_path / "export.json", *lines, accounts=accounts))
    account_id = json.loads(export.read_text())["messages"][1]["author"]["id"].encode()
    assert account_id in (club.folder / "league.db").read_bytes()
    club.run("forget", "zephyrine_9", "--yes")
    accounts["Quillon the New"] = "zephyrine_9"
    club.take(discord(export, *lines, *sprint("3", "Quillon the New", "Tam"), accounts=accounts))
    assert holding(club.folder) == []
    assert club.table() == [("Anonymous1", 75), ("Tam", 54)]
    assert account_id not in (club.folder / "league.db").read_bytes()


def test_forgetting_somebody_who_borrowed_a_nickname_spares_its_owner(club, game, tmp_path):
    club.take(game(*sprint("One", "Wren", "Tam")))
    lines = when("03-14 20:00"), *sprint("Two", "Wren", "Bo")
    club.take(discord(tmp_path / "export.json", *lines, accounts={"Wren": "quillon"}))
    club.run("forget", "Wren (quillon)", "--yes")
    assert club.finishes() == [["Wren", "Tam"], ["Wren (Anonymous1)", "Bo"]]
    assert holding(club.folder) == []


def test_a_bystander_can_be_forgotten(club, game):
    club.take(game(*opening("snail", "Wren", "Tam"), roll("Quillon", 4)))
    club.run("forget", "Quillon", "--yes")
    assert holding(club.folder) == []


def test_a_spreadsheet_counts_once_afterwards(club, tmp_path):
    (sheet := tmp_path / "old.csv").write_text("race,place,racer\nGP,1,Quillon\nGP,2,Tam\n")
    club.take(sheet, "--game", "snail")
    club.run("forget", "Quillon", "--yes")
    club.take(sheet, "--game", "snail")
    assert club.table() == [("Anonymous1", 25), ("Tam", 18)]
    assert holding(club.folder) == []


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["Quillon"], "add --yes"),
        (["Quill", "--yes"], "whole name: Quillon"),
        (["Nobody", "--yes"], "No player"),
        (["marshal", "--yes"], "out of `hosts`"),
    ],
)
def test_a_refusal_changes_nothing(club, game, words, advice):
    club.take(game(*sprint("GP", "Quillon", "Tam")))
    before = (club.folder / "league.db").read_bytes()
    assert advice in club.run("forget", *words, fails=True).err
    assert (club.folder / "league.db").read_bytes() == before


def test_a_former_hosts_races_still_stand(club, game):
    club.take(log := game(*sprint("GP", "Wren", "Tam", host="Quillon")), host="Quillon")
    (club.folder / "league.toml").write_text('# Quillon began this.\nhosts = ["Marshal"]\n')
    club.run("forget", "Quillon", "--yes")
    club.take(game("<Marshal> !register Bo rat Feta", day=1))
    club.take(log, host="Quillon")
    club.watch(log, host="Quillon")
    assert [(race["host"], race["status"]) for race in club.races()] == [("Anonymous1", "finished")]
    assert holding(club.folder) == []


def test_backups_still_restore_and_one_from_elsewhere_does_not_bring_the_name_back(
    club, game, tmp_path
):
    club.take(game(*EVENING))
    for backup in (inside := club.folder / "mine.zip", outside := tmp_path / "kept.zip"):
        club.run("backup", backup)
    club.run("forget", "Quillon", "--yes")
    for backup in (inside, outside, outside):
        club.run("restore", backup)
        assert club.table() == [("Tam", 41), ("Anonymous1", 25)]
        assert holding(club.folder) == []
        (club.folder / "league.db").write_bytes(b"")


def test_a_backup_that_cannot_be_read_is_deleted_and_named(club, game):
    club.take(game(*EVENING))
    (backup,) = club.folder.glob("automatic-*.zip")
    for path in (club.folder / "mine.zip", backup):
        path.write_bytes(backup.read_bytes()[:-5000])
    shutil.copy(game(*EVENING), club.folder / "evening.log")
    said = club.run("forget", "Quillon", "--yes").out
    assert backup.name in said
    assert holding(club.folder) == ["evening.log"]
    assert "evening.log is yours" in said


def test_a_failure_half_way_can_be_run_again(club, game, monkeypatch):
    def full(path):
        raise OSError(28, os.strerror(28), str(path))

    club.take(game(*EVENING))
    with monkeypatch.context() as patch:
        patch.setattr(backups, "replacing", full)
        club.run("forget", "Quillon", "--yes", fails=True)
    (backup,) = club.folder.glob("automatic-*.zip")
    assert zipfile.ZipFile(backup).testzip() is None
    club.run("forget", "Quillon", "--yes")
    assert holding(club.folder) == []
    assert club.table() == [("Tam", 41), ("Anonymous1", 25)]


def test_each_forgotten_player_has_a_placeholder_of_their_own(club, game):
    club.take(game(*sprint("GP", "Quillon", "Zephyrine Grey"), roll("Pell", 3)))
    for name in ("Pell", "Quillon", "Zephyrine Grey"):
        club.run("forget", name, "--yes")
    assert club.finishes() == [["Anonymous2", "Anonymous 3"]]
    assert "already" in club.run("forget", "Anonymous1", "--yes", fails=True).err
    with closing(sqlite3.connect(club.folder / "league.db")) as db:
        assert db.execute("select count(distinct checksum) from forgotten").fetchone() == (3,)


def test_shortened_names_and_the_logs_owner_are_forgotten(club, tmp_path):
    def roll(name, value, sides):
        return f"Random! {name} roll{'s' * (name != 'You')} a {value} (out of {sides})."

    host, joins = "Marshal Grey", ["Quillon Vale: !join", "Zephyrine Holt: !join"]
    lines = [f"{host}: !race snail length 2", *joins, f"{host}: !start"]
    lines += [roll("Quillon V.", 1, 3), roll("You", 1, 3), roll("Quillon V.", 20, 20)]
    lines += [roll("You", 15, 20), roll("You", 12, 20)]
    log = save(tmp_path / "chat.txt", "\n".join([*lines, ""]), when("20:00"))
    club.run("watch", log, "--once", "--host", host, "--me", "Zephyrine Holt")
    for name in ("Quillon Vale", "Zephyrine Holt"):
        club.run("forget", name, "--yes")
    assert holding(club.folder) == []
    club.run("watch", log, "--once", "--me", "Zephyrine Holt")
    club.run("import", log)
    assert club.finishes() == [["Anonymous 1", "Anonymous 2"]]
    assert holding(club.folder) == []


def test_a_nick_that_they_changed_to_is_forgotten(club, tmp_path):
    lines = "<Marshal> !race snail", "<Quillon> !join", "*** Quillon is now known as Zephyrine"
    text = "".join(f"[20:15:03] {line}\n" for line in (*lines, "<Zephyrine> !status"))
    club.watch(log := save(tmp_path / "#track.log", text, when("20:16")))
    club.run("forget", "Quillon", "--yes")
    club.take(log)
    assert holding(club.folder) == []
    assert [race["entrants"] for race in club.races()] == [["Anonymous1"]]


def test_the_name_of_a_log_is_forgotten_too(club, tmp_path):
    log = minecraft(tmp_path / "from Quillon" / "latest.log", *sprint("GP", "Quillon", "Tam"))
    club.take(log)
    club.run("forget", "Quillon", "--yes")
    club.take(log)
    assert holding(club.folder) == []
    assert club.finishes() == [["Anonymous1", "Tam"]]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_the_copy_from_before_an_upgrade_is_rewritten(club, version):
    stored = FIXTURES / "leagues" / f"version_{version}"
    shutil.copytree(stored, club.folder, ignore=shutil.ignore_patterns("*.json"))
    points = [points for _, points in club.table()]
    club.run("forget", "Wren_7", "--yes")
    assert holding(club.folder, "wren_7|wren ashby") == []
    club.run("restore", club.folder / f"league.version_{version}.backup")
    assert [points for _, points in club.table()] == points


def test_every_stored_field_of_text_is_known_to_hold_a_name_or_not():
    """A new field belongs in `journal/naming.py`, or else here."""
    no_names = """
        game kind dice doubt word topic usage table item part sdc setup rule cup model place site
        id world values
    """.split()
    stored = (*rows.ACTS.values(), *rows.DEEDS.values(), *rows.FACT_TABLES, Speaker)
    unknown = {
        f"{struct.__name__}.{field.name}"
        for struct in stored
        for field in msgspec.structs.fields(struct)
        if re.search(r"\bstr\b", str(field.type)) and not fields_of(struct).get(field.name)
        if field.name not in no_names and not issubclass(struct, PartDeed)
    }
    assert unknown == set()
