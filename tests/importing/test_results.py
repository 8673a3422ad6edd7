"""Results from a spreadsheet."""

import re
from datetime import date

import pytest

from tests.support import append, table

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


def dated(*races):
    rows = (f'{name},"{day}",1,Zoë\n{name},,2,Tam\n' for name, day in races)
    return "race,date,place,racer\n" + "".join(rows)


def stored(run):
    return [(it["season"], it["opened_at"][:10]) for it in run("races", "--json").json["races"]]


@pytest.mark.parametrize(
    "days",
    [
        ("2010-04-03", "2010-03-14 13:00:00"),
        ("3/4/2010", "14/3/2010"),
        ("4/3/10", "3/14/10"),
        ("3rd April 2010", "Mar 14, 2010"),
        ("03.04.2010", "14-Mar-10"),
    ],
)
def test_dated_races_are_in_order_in_a_season_of_their_year(run, add, days):
    add(text := dated(*(("Friday Cup", day) for day in days)))
    assert stored(run) == [("2010", "2010-03-14"), ("2010", "2010-04-03")]
    assert "Nothing new" in add(text).out


@pytest.mark.parametrize(
    ("day", "cause"), [("3/4/2010", "day or month"), ("soon", "not one"), ("2999-01-01", "today")]
)
def test_a_date_is_never_guessed(add, day, cause):
    assert re.search(f"row 2.*{cause}", add(dated(("GP", day)), fails=True).err)


@pytest.mark.parametrize(
    ("text", "options"), [(CLEAN, ("--season", "2010")), (dated(("GP", "2010-03-14")), ())]
)
def test_an_old_season_stays_behind_a_running_one(run, add, log, chat, tmp_path, text, options):
    run("import", append(log, chat.race("Today's Cup")), "--host", "Marshal")
    assert f"{date.today()}" not in add(text, *options).out
    assert run("standings", "--json").json["season"] == "Season 1"
    run("publish", tmp_path / "site")
    front = (tmp_path / "site" / "index.html").read_text("utf-8")
    assert front.index("s Cup") < front.index("Past champions") < front.index("<bdi>2010")


def test_a_league_of_spreadsheets_goes_on_in_its_latest_season(run, add):
    for season in ("2023", "2024", "2010"):
        add(CLEAN, "--season", season)
    assert run("standings", "--json").json["season"] == "2024"
