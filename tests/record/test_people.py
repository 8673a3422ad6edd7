"""Renaming, ending a season, racers' sheets, and handing a league to another computer."""

import json
import shutil
import tomllib

import pytest

from tests.record.logs import (
    discord,
    drag_race,
    drivers,
    long_dice,
    minecraft,
    opening,
    pits,
    roll,
    rolls,
    sprint,
    when,
)


@pytest.fixture
def game(tmp_path):
    return lambda *lines, day=7: minecraft(
        tmp_path / f"2026-03-{day:02}-1.log", when(f"03-{day:02} 20:00"), *lines
    )


def say(club, text):
    return club.run("say", text, "--json").json


def joining(name, *joins):
    """A snail race that the first to join wins, and the second loses."""
    winner, loser = (join[1 : join.index(">")] for join in joins)
    first, _, _, *rest = sprint(name, winner, loser)
    return [first, *joins, *rest]


def everything(club, tmp_path):
    """All that the commands show of a league."""
    site = tmp_path / "site"
    club.run("publish", site)
    commands = [("races",), *(("races", race["number"]) for race in club.races())]
    commands += [("standings", "--game", game) for game in ("snail", "rat", "car")]
    shown = [club.run(*command, *form).out for command in commands for form in ((), ("--json",))]
    return "".join([*shown, club.run("fairness").out, *map(_text, site.glob("*.html"))])


def _text(path):
    return path.read_text("utf-8")


# Renames


def test_a_player_is_shown_under_a_new_name_everywhere(club, game, tmp_path):
    wager = ["<Wren> !buy hatch", "<Wren> !wager 100 with Tam", "<Tam> !accept"]
    cars = [*drivers("Tam"), "<Marshal> !register Wren driver skill 60", wager[0]]
    club.take(game(*sprint("GP", "Wren", "Tam"), *cars, *drag_race(*wager[1:])))
    assert say(club, "rename Wren = Robin")["accepted"]
    shown = everything(club, tmp_path) + club.run("sheet", "Wren").out
    assert "Wren" not in shown
    assert "Robin's hatch" in shown
    assert club.table() == [("Robin", 25), ("Tam", 18)]
    assert club.sheet("Robin", "car") == club.sheet("wren", "car")


def test_both_names_count_in_chat(club, game, feed):
    first, second = sprint("One", "Wren", "Tam"), sprint("Two", "Robin", "Tam")
    second[-3] = roll("Wren", 20)
    feed(game(*first, "<Marshal> !rename Wren = Robin", *second))
    assert club.table() == [("Robin", 50), ("Tam", 36)]


def test_a_rename_in_mid_race_reaches_the_paste_line(club, game):
    log = game(
        *opening("snail", "Wren", "Tam"), "<Marshal> !rename Wren = Robin", *pits("Robin", "Tam")
    )
    *_, renamed, _, last = map(
        json.loads, club.run("watch", log, "--once", "--host", "Marshal", "--json").out.splitlines()
    )
    assert "renames Wren to Robin" in renamed["paste"]
    assert "Robin 0" in last["paste"]
    assert say(club, "retire Wren")["message"].startswith("Marshal retires Robin.")


@pytest.mark.parametrize("names", [["WREN"], ["Robin", "Lark"], ["Robin", "Wren"]])
def test_the_latest_name_is_shown_and_each_still_counts(club, game, names):
    club.take(game(*sprint("GP", "Wren", "Tam")))
    for old, new in zip(["Wren", *names], names, strict=False):
        assert say(club, f"rename {old} = {new}")["accepted"]
    for name in ("Wren", *names):
        assert say(club, f"bonus {name} 1 for style")["accepted"]
    assert club.table()[0] == (names[-1], 26 + len(names))
    assert club.rulings("GP")[1]["message"] == f"{names[-1]} joins."


@pytest.mark.parametrize("name", ["finished", "main", "snail", "top", "20", "d20", "G1"])
def test_a_name_that_is_one_of_our_words_changes_nothing_else(club, game, name):
    club.take(game(*sprint("GP", name, "Tam")))
    (before,) = club.races()
    say(club, f'rename "{name}" = Robin')
    before["entrants"][0] = before["results"][0]["racer"] = "Robin"
    assert club.races() == [before]
    assert club.rulings("GP")[6]["message"].startswith("Robin rolls 20 (burst 1 of 3)")


def test_longer_names_that_hold_the_old_one_are_left_alone(club, game):
    club.take(
        game(*joining("Wren Cup", '<Wren> !join team "Wren Racing"', "<Wren Ashby> !join Wrench"))
    )
    say(club, "rename Wren = Robin")
    said = [ruling["message"] for ruling in club.rulings(1)]
    assert said[1:3] == ["Robin joins for Wren Racing.", "Wren Ashby joins with Wrench."]
    assert "starts Wren Cup" in said[3]


def test_a_team_keeps_its_seats_and_points(club, game):
    one = joining("One", "<Wren> !join team Reds", "<Tam> !join")
    two = joining("Two", "<Tam> !join team Blues", "<Wren> !join")
    third = ["<Marshal> !race snail", "<Bo> !join team Blues"]
    club.take(game(*one, "<Marshal> !rename Reds = Blues", *two, *third))
    teams = club.run("standings", "--json").json["teams"]
    assert [(row["name"], row["points"]) for row in teams] == [("Blues", 86)]
    assert club.rulings(3)[-1]["message"].startswith("Bo: Blues has no free seat")


def test_a_team_that_is_only_in_a_spreadsheet_can_be_renamed(club, tmp_path):
    (sheet := tmp_path / "old.csv").write_text("race,place,racer,team\nGP,1,Wren,Reds\nGP,2,Tam,\n")
    club.take(sheet, "--game", "snail")
    assert say(club, "rename team Reds = Blues")["accepted"]
    assert club.races()[0]["results"][0]["team"] == "Blues"


def test_one_of_two_rats_with_one_name_is_renamed_by_the_command_that_is_offered(club, game):
    rats = [f"<Marshal> !register {owner} rat Brie plus 1" for owner in ("Wren", "Tam")]
    club.take(game(*rats))
    refused, command = say(club, "rename Brie = Feta"), '!rename mount "Brie" of "Wren" = "Feta"'
    assert not refused["accepted"]
    assert command in refused["message"]
    assert say(club, command)["accepted"]
    assert club.run("say", "--host", "Wren", "allocate guts Feta", "--json").json["accepted"]
    assert not club.run("say", "--host", "Tam", "allocate guts Feta", "--json").json["accepted"]
    sheet = club.sheet("Feta", "rat")
    assert (sheet["owner"], sheet["rat"]["name"], sheet["rat"]["guts"]) == ("Wren", "Feta", 2)
    assert club.sheet("Tam", "rat")["rat"]["name"] == "Brie"


def test_a_host_can_name_a_racer_by_their_mounts_new_name(club, game):
    first, _, _, start = opening("snail", "Wren", "Tam")
    club.take(game(first, "<Wren> !join Brie", "<Tam> !join Brie", start))
    say(club, "rename mount Brie of Tam = Feta")
    assert say(club, "skip Feta")["message"] == "Marshal skips Tam's turn."


def test_a_car_keeps_its_new_name_with_a_new_owner(club, game):
    stakes = "<Tam> !wager Comet with Wren for 100", "<Wren> !accept"
    again = '<Marshal> !race car "Again" track straight', "<Wren> !join Comet"
    renamed = *drivers("Wren", "Tam"), "<Marshal> !rename TamCar = Comet"
    club.take(game(*renamed, *drag_race(*stakes), *again))
    assert club.garage("Wren")[1] == ["Comet", "WrenCar"]
    assert club.rulings("Again")[-1]["message"] == "Wren joins with Comet."


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("Wre = Robin", '!rename player "Wren" = "Robin"'),
        ("Nobody = Robin", "Check the spelling"),
        ("Wren = tam", '!alias "Wren" = "tam"'),
        ("Wren = Marshal", "another player's name"),
        ("Wren = Wren", "already"),
        ("Reds = none", "Choose another"),
        ("Reds = Blues", "Another team"),
    ],
)
def test_a_rename_that_is_refused_changes_nothing(club, game, command, advice):
    club.take(game(*joining("GP", "<Wren> !join team Reds", "<Tam> !join team Blues")))
    before, ruling = club.races(), say(club, f"rename {command}")
    assert not ruling["accepted"]
    assert advice in ruling["message"]
    assert club.races() == before


def test_an_alias_leaves_old_results_but_a_rename_takes_all_the_names(club, game):
    club.take(game(*drivers("Wren_7"), *sprint("GP", "Wren_7", "Tam")))
    say(club, "alias Wren_7 = Wren")
    assert club.finishes() == [["Wren_7", "Tam"]]
    assert club.sheet("Wren_7", "car")["driver"] == "Wren"
    say(club, "rename Wren = Robin")
    assert club.finishes() == [["Robin", "Tam"]]
    assert not say(club, "unalias Robin")["accepted"]
    assert say(club, "unalias Wren_7")["accepted"]
    assert club.table()[0] == ("Wren_7", 25)


@pytest.mark.parametrize("first", [minecraft, discord])
def test_a_stranger_who_takes_a_new_name_is_not_that_player(club, tmp_path, first):
    lines = *sprint("GP", "Wren", "Tam"), *drivers("Wren"), "<Marshal> !rename Wren = Robin"
    club.take(first(tmp_path / ("first.json" if first is discord else "first.log"), *lines))
    later = when("03-08 10:00"), "<Robin> !buy muscle"
    club.take(discord(tmp_path / "later.json", *later, channel=2, accounts={"Robin": "thief"}))
    assert club.garage("Robin") == (2000, ["WrenCar"])


def test_an_audit_shows_new_names(club, game):
    club.take(log := game(*sprint("GP", "Wren", "Tam")))
    say(club, "rename Wren = Robin")
    for form in ("--json", "--full"):
        shown = club.run("audit", log, form).out
        assert "Robin rolls 20" in shown
        assert "Wren rolls" not in shown


# The end of a season


def titles(club, *options, table="racers"):
    rows = club.run("standings", "--season", "Season 1", *options, "--json").json[table]
    return [row["name"] for row in rows if row["title"] == "clinched"]


def test_ending_a_season_names_the_champions_of_each_table(club, game, feed):
    snails = joining("GP", "<Tam> !join team Reds", "<Wren> !join")
    end, after = "<Marshal> !season end", sprint("Next", "Wren", "Tam")
    feed(game(*snails, *drivers("Wren", "Tam"), *drag_race(), end, *after))
    assert club.seasons() == {"GP": "Season 1", "Run": "Season 1", "Next": "Season 2"}
    assert (titles(club, "--game", "snail"), titles(club, "--game", "car")) == (["Tam"], ["Wren"])
    assert titles(club, "--game", "snail", table="teams") == ["Reds"]
    assert "champion" not in club.run("standings").out


def test_a_tie_is_a_shared_title_until_a_correction_parts_it(club, game):
    club.take(game(*sprint("One", "Wren", "Tam"), *sprint("Two", "Tam", "Wren")))
    assert "champions: Tam and Wren (43 points)" in say(club, "season end")["message"]
    assert club.sheet("Tam", "snail")["titles"] == [
        {"season": "Season 1", "team": "", "shared": True}
    ]
    club.run("say", "--race", "Two", "penalty Tam 1 salt")
    assert titles(club) == ["Wren"]
    assert club.sheet("Tam", "snail")["titles"] == []


@pytest.mark.parametrize(
    ("name", "following"),
    [("391 E.S.", "392 E.S."), ("Spring", "Spring 2"), ("2026/27", "2027/28"), ("S09", "S10")],
)
def test_the_next_season_has_the_next_name(club, game, name, following):
    club.take(game(f'<Marshal> !season "{name}"', *sprint("GP", "Wren", "Tam")))
    assert f'"{following}"' in say(club, "season end")["message"]
    assert club.run("standings", "--json").json["season"] == following


def test_a_season_ends_only_with_a_result_and_no_race_under_way(club, game):
    end = "<Marshal> !season end"
    log = game(end, *sprint("GP", "Wren", "Tam"), *opening("snail", "Wren", "Tam"), end)
    refused = club.run("audit", log, "--json").json["refused"]
    assert ["no finished race" in refused[0]["message"], "not over" in refused[1]["message"]] == [
        True,
        True,
    ]


def test_going_back_to_an_ended_season_opens_it_again(club, game):
    end, back = "<Marshal> !season end", '<Marshal> !season "Season 1"'
    club.take(game(*sprint("One", "Wren", "Tam"), end, *sprint("Two", "Wren", "Tam"), back))
    assert titles(club) == []
    assert '"Season 3"' in say(club, "season end")["message"]
    assert titles(club) == ["Wren"]


def test_an_imported_season_can_end_without_ending_the_current_one(club, game):
    club.take(game(*sprint("Old", "Wren", "Tam"), "<Marshal> !season end"), "--season", "2019")
    assert club.run("standings", "--season", "2019", "--json").json["ended"]
    club.take(game(*sprint("New", "Bo", "Tam"), day=14))
    assert club.seasons() == {"Old": "2019", "New": "Season 1"}


# Sheets


def test_a_snails_sheet_has_results_and_head_to_head(club, game, tmp_path):
    abandoned = [*opening("snail", "Wren", "Bo"), "<Marshal> !abandon"]
    club.take(game(*joining("One", "<Wren> !join Speedy", "<Tam> !join"), *abandoned))
    (sheet := tmp_path / "old.csv").write_text(
        "race,place,racer\nOld,1,Isolde\nOld,dnf,Wren\nOld,dnf,Tam\n"
    )
    club.take(sheet, "--game", "snail")
    own = club.sheet("wren", "snail")
    assert [(it["name"], it["place"]) for it in own["results"]] == [("One", 1), ("Old", None)]
    assert own["head_to_head"] == [
        {"rival": "Tam", "ahead": 1, "behind": 0, "level": 1},
        {"rival": "Isolde", "ahead": 0, "behind": 1, "level": 0},
    ]
    assert [it["name"] for it in club.sheet("Speedy", "snail")["results"]] == ["One"]
    assert "1 race, 1 win" in club.run("sheet", "iso").out
    assert "Give more" in club.run("sheet", "o", fails=True).err


# Another computer


@pytest.fixture
def computer(tmp_path, monkeypatch):
    """Goes to a computer, on which no other's home is, and gives the path of its usual log."""

    def go_to(user):
        for home in tmp_path.glob("home of *"):
            shutil.move(home, tmp_path / f"away {home.name}")
        home = tmp_path / f"home of {user}"
        if (kept := tmp_path / f"away {home.name}").exists():
            shutil.move(kept, home)
        for variable in ("HOME", "USERPROFILE", "APPDATA"):
            monkeypatch.setenv(variable, str(home))
        return home / ".minecraft" / "logs" / "latest.log"

    return go_to


def test_a_league_goes_to_a_co_host_and_back(club, computer):
    one, two = sprint("One", "Wren", "Tam"), [when("03-14 20:00"), *sprint("Two", "Tam", "Bo")]
    club.watch(minecraft(computer("ann"), *one))
    own = minecraft(computer("bo"), *one, when("21:00"), *two[1:], user="Bo")
    assert str(own) in club.run("watch", "--once").err
    minecraft(computer("ann"), when("03-21 20:00"), *sprint("Three", "Bo", "Wren"))
    assert "not on this computer" not in club.run("watch", "--once").err
    assert [race["name"] for race in club.races()] == ["One", "Two", "Three"]


@pytest.mark.parametrize("overlap", [0, 6])
def test_a_race_goes_on_in_the_co_hosts_log(club, computer, overlap):
    start, dice = opening('snail "GP" length 4', "Tam", "Wren"), long_dice("Wren", "Tam")
    club.watch(minecraft(computer("ann"), *start, *dice[:8]))
    minecraft(computer("bo"), when(f"20:00:{24 - 2 * overlap}"), *dice[8 - overlap :], user="Bo")
    club.run("watch", "--once")
    assert club.finishes() == [["Wren", "Tam"]]
    assert all(ruling["accepted"] for ruling in club.rulings("GP"))


def test_say_catches_up_with_this_computers_log(club, computer):
    club.watch(minecraft(computer("ann"), *sprint("One", "Wren", "Tam")))
    minecraft(
        computer("bo"), when("03-14 20:00"), *opening("snail", "Bo", "Tam"), *rolls("Tam", 12)
    )
    said = club.run("say", "skip Bo", "--json")
    assert (said.json["accepted"], said.json["race"]) == (True, 2)
    assert "not on this computer" in said.err


@pytest.mark.parametrize(
    "away", [r"C:\Users\Nobody\.minecraft\logs\latest.log", "/nobody/logs/latest.log"]
)
def test_a_path_of_another_system_is_kept_as_it_is(club, computer, away):
    club.folder.mkdir()
    (settings := club.folder / "league.toml").write_text(
        f"hosts = ['Marshal']\nlogs = ['{away}']\n"
    )
    log = computer("bo")
    assert "Name it" in club.run("watch", "--once", fails=True, after_notices=True).err
    minecraft(log, *sprint("GP", "Wren", "Tam"))
    club.run("watch", "--once")
    assert club.finishes() == [["Wren", "Tam"]]
    assert tomllib.loads(settings.read_text())["logs"] == [str(log), away]
