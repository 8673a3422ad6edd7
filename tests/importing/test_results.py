"""Results from a spreadsheet."""

import pytest

from tests.support import table

CLEAN = "race,place,racer,team\nMay Cup,1,Zoë,Shell\nMay Cup,2,Tam,Shell\nMay Cup,DNF,Bo,Slime\n"
RACERS = [(1, "Zoë", 25), (2, "Tam", 18), (3, "Bo", 0)]


@pytest.fixture
def add(run, tmp_path):
    def add(text, *options, **expected):
        (tmp_path / "results.csv").write_bytes(text.encode())
        return run("import", tmp_path / "results.csv", "--game", "snail", *options, **expected)

    return add


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "\ufeffOur season,,,\n\n" + CLEAN + ",,,\n",
        CLEAN.replace(",1,", ",1st,").replace(",2,", ", 2nd ,").replace("DNF", "dns"),
        CLEAN.replace("race,place,racer", "Race,POSITION,Driver"),
        CLEAN.replace("May Cup,2,Tam,Shell", "may cup,2,Tam,SHELL."),
    ],
)
def test_a_sheet_as_people_save_it_counts_once(run, add, text):
    add(text)
    assert "Nothing new" in add(CLEAN).out
    tables = run("standings", "--json").json
    assert table(tables["racers"]) == RACERS
    assert table(tables["teams"]) == [(1, "Shell", 43), (2, "Slime", 0)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("May Cup,last,Kit,", '"last"'),
        ("May Cup,4,,", "racer"),
        ("May Cup,4,tam,", "twice"),
        ("May Cup,4,Ash, Kit,Slime", "more cells"),
        ('May Cup,4,"Kit,\nMay Cup,5,Al,', "quotation"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(run, add, row, cause):
    add(CLEAN.replace("May", "April"))
    error = add(f"{CLEAN}{row}\n", fails=True).err
    assert "row 5" in error
    assert cause in error
    assert [race["name"] for race in run("races", "--json").json["races"]] == ["April Cup"]


def test_another_result_for_a_stored_race_needs_another_season(run, add):
    add(CLEAN, "--season", "Spring")
    other = CLEAN.replace("DNF", "3")
    assert "another result" in add(other, "--season", "Spring", fails=True).err
    add(other, "--season", "Autumn")
    assert table(run("standings", "--season", "Spring", "--json").json["racers"]) == RACERS


def test_one_player_under_two_names_cannot_score_twice(run, tmp_path):
    run("say", "!alias Bobby = Bo")
    (sheet := tmp_path / "gp.csv").write_text("race,place,racer\nGP,1,Bo\nGP,2,Bobby\n")
    assert "two names" in run("import", sheet, "--game", "snail", fails=True).err


def test_what_could_be_a_formula_is_guarded_on_the_way_out_and_whole_on_the_way_in(run, tmp_path):
    (sheet := tmp_path / "gp.csv").write_text("race,place,racer\n'=GP,1,x;'=1+1\n'=GP,2,Bo\n")
    run("import", sheet, "--game", "snail")
    (race,) = run("races", "--json").json["races"]
    assert (race["name"], race["results"][0]["racer"]) == ("=GP", "x;=1+1")
    assert "'=GP,1,x;'=1+1," in run("races", 1, "--format", "csv").out
