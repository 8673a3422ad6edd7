"""The limits on what a host writes, and the faults that fuzzing found in it."""

import gzip

import pytest

from adjudicator.settings import file, toml
from adjudicator.settings.model import grammar_for
from parsers import spreadsheet
from parsers.chat.round_calls import read_call
from parsers.declarations import Malformed
from tests.support import append, table

HEADINGS = "race,place,racer,team,season\n"


@pytest.mark.parametrize(
    "text",
    [
        "!race ſnail",
        "!allocate zoomİes",
        "!register Bo rat Brie guts 2 plus 1 zoomıes 2",
        "!driver İq 9",
    ],
)
def test_a_letter_that_only_resembles_ours_makes_no_keyword(text):
    assert isinstance(grammar_for("!").command(text).declaration, Malformed)


def test_nor_does_it_make_a_round_call():
    assert (read_call("Round SIX").number, read_call("Round ſix")) == (6, None)


def test_a_gzipped_sheet_with_more_blank_rows_than_the_limit_is_read(run, tmp_path):
    text = HEADINGS + ",,,,\n" * (spreadsheet.ROW_LIMIT + 1) + "Cup,1,Tam\n"
    path = append(tmp_path / "results.csv.gz", gzip.compress(text.encode()))
    run("import", path, "--game", "snail")
    assert table(run("standings", "--json").json["racers"]) == [(1, "Tam", 25)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Cup,1,Tam\n" * (spreadsheet.ROW_LIMIT + 1), "it has over 100,000 rows"),
        (f"Cup,1,{'x' * 131_073}", "a cell has over 131,072 characters"),
        (f"Cup,1,Tam,{'x' * 101}", "row 2: its team has over 100 characters"),
        (f"\nCup,1,Tam,,{'x' * 101}", "row 3: its season has over 100 characters"),
    ],
    ids=("rows", "cell", "team", "season"),
)
def test_a_sheet_past_a_limit_is_refused(run, tmp_path, rows, cause):
    path = append(tmp_path / "results.csv", HEADINGS + rows)
    assert f"results.csv: {cause}" in run("import", path, "--game", "snail", fails=True).err


def test_a_cut_off_roster_is_refused(run, tmp_path):
    path = append(tmp_path / "rats.csv.gz", gzip.compress(b"owner,rat\nTam,Brie\n")[:-9])
    assert "rats.csv.gz: the archive is cut off" in run("roster", path, fails=True).err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#" * (toml.SIZE_LIMIT + 1), "it is over 100 KB"),
        ("points = " + "[" * 5000, "points cannot be read"),
        (f"points = [{'1, ' * 999}'x']", "1, 1, 1…."),
        (f"tracks.{'x' * 101} = 'straight'", "at most 100 characters"),
    ],
    ids=("size", "depth", "echo", "name"),
)
def test_a_league_toml_past_a_limit_is_refused_briefly(run, league, text, cause):
    league.mkdir()
    append(league / file.FILE_NAME, text)
    said = run("standings", fails=True).err.partition("league.toml: ")[2]
    assert cause in said
    assert len(said) < 200


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('from = "9999-12-31"', '"9999-12-31" is no place in a log'),
        (f'to = "{"9" * 5000}"', '9…" is no place in a log'),
        ('to = "a\\nb"', '"a b" is no place in a log'),
        ('aliases.Tam = " "', "a name has from 1 to 100"),
        (f'racers = ["{"x" * 101}"]', "a name has from 1 to 100"),
    ],
    ids=("year", "number", "lines", "blank", "long"),
)
def test_a_mistake_in_a_card_names_the_card(run, log, chat, tmp_path, line, cause):
    card = append(tmp_path / "card.toml", f'race = "snail"\n{line}')
    error = run("audit", append(log, chat.race()), "--card", card, fails=True).err
    assert cause in error.partition("card.toml: ")[2]


def test_an_announcement_has_no_more_racers_than_a_race(run, log, chat):
    field = ", ".join(f"R{number}" for number in range(201))
    error = run("audit", append(log, chat.race()), "--announced", field, fails=True).err
    assert "at most 200 racers" in error


def test_an_argument_that_is_not_utf_8_is_never_stored_raw(run, log, chat, league):
    run("import", append(log, chat.race()), "--host", "Marshal", "--host", "Zo\udceb")
    assert file.read(league).reading.hosts == ("Marshal", "Zo\ufffd")
    assert "not text" in run("audit", log, "--set", "me=Zo\udceb", fails=True).err
