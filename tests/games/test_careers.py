"""Careers as they are stored: across runs, logs and spreadsheets."""

import gzip
from datetime import datetime

import pytest

from tests.support import FIXTURES, Chat, append, contains, places, table

CAREER = (FIXTURES / "logs" / "rat-career.log").read_bytes()


def rat_race(chat, cup, name=""):
    joins = ("<Wren> !join Brie", "<Tam> !join Feta")
    return chat(
        f"<Marshal> !race rat {name} {cup}", *joins, "<Marshal> !start", "<Marshal> !finish"
    )


def brie(run):
    return run("sheet", "Brie", "--json").json["sheets"][0]


def test_a_rat_goes_from_base_to_champion_to_cheese_across_runs_of_the_watcher(run, log, chat):
    def evening(text):
        run("watch", append(log, text), "--host", "Marshal", "--once")
        return brie(run)["rat"]

    for plus, cup in enumerate(("beginner", "beginner", "intermediate", "intermediate"), 1):
        assert evening(rat_race(chat, cup))["plus"] == plus
        spent = evening(chat("<Wren> put my point in Guts", "<Tam> !allocate zoomies"))
        assert spent["guts"] == plus + 1
    assert evening(rat_race(chat, "champion"))["plus"] == 4
    assert contains(evening(chat("<Wren> !cheese Brie")), {"plus": 0, "guts": 1})
    assert len(brie(run)["history"]) == 11
    assert table(run("standings", "--cup", "champion", "--json").json["racers"])[0][2] == 25
    assert table(run("standings", "--json").json["racers"])[0][2] == 125


def test_an_undo_after_a_restart_takes_back_the_point(run, log, chat):
    run("import", append(log, rat_race(chat, "beginner")), "--host", "Marshal")
    run("say", "!undo")
    assert brie(run)["rat"]["plus"] == 0
    assert "[Struck] Brie comes 1st" in run("sheet", "Brie").out


@pytest.mark.parametrize("name", ["rat-career", "car"])
def test_a_stored_league_agrees_with_an_audit_however_often_it_is_reopened(run, log, name):
    lines = (FIXTURES / "logs" / f"{name}.log").read_bytes().splitlines(keepends=True)
    for start in range(0, len(lines), 37):
        run(
            "watch", append(log, b"".join(lines[start : start + 37])), "--host", "Marshal", "--once"
        )
    assert contains(run("audit", log, "--json").json["races"], run("races", "--json").json["races"])


def test_a_second_persons_log_changes_no_career(run, tmp_path):
    run("import", append(tmp_path / "mine.log", CAREER), "--host", "Marshal")
    before = run("sheet", "Ososhal").out, places(run("races", "--json").json)
    theirs = CAREER.replace(b"[20:", b"[15:").replace(b"user: Marshal", b"user: Pell")
    assert "Nothing new" in run("import", append(tmp_path / "theirs.log", theirs)).out
    assert (run("sheet", "Ososhal").out, places(run("races", "--json").json)) == before


def test_a_race_from_before_a_career_s_latest_entry_is_not_imported(run, log, chat):
    run("import", append(log, rat_race(chat, "beginner")), "--host", "Marshal")
    earlier = gzip.compress(rat_race(Chat(datetime(2020, 1, 1)), "beginner", "Old").encode())
    error = run("import", append(log.with_name("2020-01-01-1.log.gz"), earlier), fails=True).err
    assert "would change the result of Race 1" in error
    assert len(run("races", "--json").json["races"]) == 1


def test_an_audit_names_the_rats_that_it_assumed_unless_the_league_knows_them(run, log, league):
    run("say", "!register Wren rat Brie guts 2")
    append(log, rat_race(Chat(), "beginner"))
    assert "Brie is a new Base rat" in run("audit", log).out
    known = run("audit", log, "--league", league, "--json").json
    assert "Brie" not in " ".join(known["notes"])
    assert known["races"][0]["stats"]["Wren"]["guts"] == 2


@pytest.mark.parametrize(
    "saved",
    [
        b"owner,rat,zoomies,guts,plus\nZo\xc3\xab,Brie,3,,3\n",
        "Rats;\r\n\r\nPlayer;Name;Notes;ZOOMIES;Plus Value\r\nZoë ;Brie;a;3,0;+3\r\n;\r\n".encode(
            "cp1252"
        ),
        "owner\trat\tzoomies\tplus\nZoë\tBrie\t3\t3".encode("utf-16"),
    ],
)
def test_a_roster_is_read_as_people_save_it(run, tmp_path, saved):
    run("roster", append(tmp_path / "rats.csv", saved))
    assert contains(brie(run), {"owner": "Zoë", "rat": {"zoomies": 3, "guts": 1, "plus": 3}})


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("Tam,Feta,lots", '"lots"'),
        ("Tam,Feta,9", "would have spent"),
        ("Tam,,2", "its rat"),
        ("wren,brie,1", "repeats row 2"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(run, tmp_path, row, problem):
    roster = append(tmp_path / "rats.csv", f"owner,rat,guts\nWren,Brie,2\n{row}\n")
    error = run("roster", roster, fails=True).err
    assert "row 3" in error
    assert problem in error
    run("sheet", "Brie", fails=True)


def test_reading_a_roster_again_sets_no_career_back(run, tmp_path, log, chat):
    roster = append(tmp_path / "rats.csv", "owner,rat\nWren,Brie\n")
    run("roster", roster)
    run("import", append(log, rat_race(chat, "beginner")), "--host", "Marshal")
    assert "Kept" in run("roster", roster).out
    assert brie(run)["rat"]["plus"] == 1


def test_a_drivers_sheet_shows_their_cars_and_ledger(run, log, chat):
    append(log, chat("<Marshal> !register Wren driver skill 63", "<Wren> !buy hatch as Comet"))
    run("import", log, "--host", "Marshal")
    out = run("sheet", "Comet").out
    assert "Wren: skill 12 of 63 in race 1, 1000 credits\n  Comet (Accel 8" in out
    assert "Wren pays 1000 for Comet." in out


def test_a_second_persons_log_repeats_nothing_that_came_before_its_race(run, tmp_path):
    for name, minute in (("mine", 0), ("theirs", 7)):
        chat = Chat(datetime(2026, 3, 7, 20, minute))
        before = chat("<Marshal> !register Wren rat Brie guts 2")
        evening = before + rat_race(chat, "beginner", "Heat") + chat("<Wren> !allocate Brie guts")
        run("import", append(tmp_path / f"{name}.log", evening), "--host", "Marshal")
    assert contains(brie(run)["rat"], {"plus": 2, "guts": 3})


def test_a_namesake_with_other_entrants_is_another_race(run, tmp_path, chat):
    append(tmp_path / "one.log", rat_race(chat, "", "Heat"))
    append(tmp_path / "two.log", rat_race(chat, "", "Heat").replace("Tam", "Bo"))
    assert len(run("audit", *tmp_path.glob("*.log"), "--json").json["races"]) == 2


def test_a_drivers_skill_dice_do_not_lock_a_character_out_of_their_credits(run, log, chat):
    append(log, chat("Tam: “!driver iq 9 me 13 ma 8 pp 15”") + chat.rolls(("Tam", 6), ("Tam", 9)))
    append(log, chat("<Marshal> !approve Tam", "Tam: “!buy hatch as Comet”"))
    run("import", log, "--host", "Marshal")
    assert "Tam pays 1000 for Comet." in run("sheet", "Tam").out
