"""Who a speaker is, whom a host means, and what may be done with a player's belongings."""

import pytest

from tests.record.logs import (
    discord,
    drag_race,
    drivers,
    long_dice,
    long_race,
    minecraft,
    opening,
    pits,
    roll,
    save,
    sprint,
    when,
)

BRIE = "<Marshal> !register Wren rat Brie zoomies 4 guts 2"
NEXT_DAY = when("03-08 10:00")


@pytest.fixture
def game(tmp_path):
    return lambda *lines, part=1: minecraft(tmp_path / f"2026-03-07-{part}.log", *lines)


@pytest.fixture
def channel(tmp_path):
    def channel(*lines, server=1, channel=1, **accounts):
        path = tmp_path / f"{server}-{channel}.json"
        return discord(path, *lines, server=server, channel=channel, accounts=accounts)

    return channel


def scores(club):
    return [points for _, points in club.table()]


def zoomies(club):
    return club.sheet("Brie", "rat")["rat"]["zoomies"]


# Names and places


def test_a_stranger_with_a_players_nickname_spends_nothing_of_theirs(
    club, game, channel, either_order
):
    spree = ["<Wren> !buy muscle", "<Wren> !buy tyres", "<Wren> !cheese Brie"]
    registered = game(*drivers("Wren", "Tam"), BRIE)
    for log in either_order(registered, channel(NEXT_DAY, *spree, Wren="passer_by")):
        club.take(log)
    assert club.garage("Wren") == (2000, ["WrenCar"])
    assert zoomies(club) == 4


def test_the_same_name_in_another_place_is_somebody_else(club, game, channel, either_order):
    logs = game(*sprint("One", "Wren", "Tam")), channel(NEXT_DAY, *long_race("Two", "Bo", "Wren"))
    for log in either_order(*logs):
        club.take(log)
    assert scores(club) == [25, 25, 18, 18]
    assert club.points()["Wren"] == 25


def test_a_host_links_namesakes_by_the_names_that_the_table_shows(club, game, channel):
    club.take(game(*sprint("One", "Wren", "Tam")))
    club.take(channel(NEXT_DAY, *long_race("Two", "Bo", "Wren")))
    assert scores(club) == [25, 25, 18, 18]
    (namesake,) = club.points().keys() - {"Wren", "Tam", "Bo"}
    club.run("say", f'!alias "{namesake}" = Wren')
    assert club.points() == {"Wren": 43, "Bo": 25, "Tam": 18}


def test_a_discord_server_is_one_place_whatever_the_channel(club, channel):
    club.take(channel(*sprint("One", "Wren", "Tam"), channel=1))
    club.take(channel(NEXT_DAY, *long_race("Two", "Bo", "Wren"), channel=2))
    assert club.points() == {"Wren": 43, "Bo": 25, "Tam": 18}


def test_another_account_with_the_name_on_another_server_is_somebody_else(club, channel):
    club.take(channel(*sprint("One", "Wren", "Tam"), server=1))
    club.take(channel(NEXT_DAY, *long_race("Two", "Bo", "Wren"), server=2, Wren="other_wren"))
    assert scores(club) == [25, 25, 18, 18]


def test_an_imported_name_belongs_to_the_place_that_used_it_first_by_the_logs_times(
    club, game, channel, tmp_path, either_order
):
    results = save(tmp_path / "old.csv", "race,place,racer\nOld,1,Wren\nOld,2,Al\n", NEXT_DAY)
    club.take(results, "--game", "snail")
    logs = game(*sprint("One", "Wren", "Tam")), channel(NEXT_DAY, *long_race("Two", "Bo", "Wren"))
    for log in either_order(*logs):
        club.take(log)
    assert scores(club) == [50, 25, 18, 18, 18]
    assert club.points()["Wren"] == 50


def test_a_typed_name_belongs_to_the_first_place_that_uses_it(club, game, channel, tmp_path):
    club.run("roster", save(tmp_path / "rats.csv", "owner,rat,zoomies\nWren,Brie,4\n", NEXT_DAY))
    club.take(game("<Marshal> !race rat", "<Wren> !join Brie", "<Marshal> !abandon"))
    club.take(channel(NEXT_DAY, "<Wren> !cheese Brie"))
    assert club.races()[0]["entrants"] == ["Wren"]
    assert zoomies(club) == 4


# Hosts


def test_a_hosts_name_is_not_obeyed_in_another_place_until_it_is_given_with_it(club, game, channel):
    club.take(game(*sprint("One", "Wren", "Tam")))
    elsewhere = channel(NEXT_DAY, *long_race("Two", "Bo", "Al"))
    club.take(elsewhere, host=None, fails=None)
    assert club.results() == [("One", ["Wren", "Tam"])]
    club.take(elsewhere, host="Marshal")
    assert club.results() == [("One", ["Wren", "Tam"]), ("Two", ["Bo", "Al"])]


def test_a_hosts_name_holds_in_the_place_where_it_was_first_obeyed(club, game):
    club.take(game(*sprint("One", "Wren", "Tam")))
    club.take(game(when("22:00"), *long_race("Two", "Bo", "Al"), part=2), host=None)
    assert club.results() == [("One", ["Wren", "Tam"]), ("Two", ["Bo", "Al"])]


# Lines that show no account


def test_a_wager_cannot_be_accepted_in_character_for_a_player_with_an_account(club, game):
    race = [
        '<Marshal> !race car "Run" track straight',
        "[OOC] Wren: !join",
        "[OOC] Tam: !join",
        "[OOC] Tam: !wager 1 with Wren for car",
        "Wren: “!accept”",
        "<Marshal> !start",
    ]
    club.take(game(*drivers("Tam", "Wren"), *race))
    assert club.results() == [("Run", ["Tam", "Wren"])]
    assert club.garage("Wren") == (2600, ["WrenCar"])
    assert club.garage("Tam") == (3000, ["TamCar"])


def test_nothing_is_spent_or_reset_in_character_for_a_player_with_an_account(club, game):
    in_character = ["Wren: “!buy muscle”", "Wren: “!cheese Brie”"]
    club.take(game(*drivers("Wren"), BRIE, "[OOC] Wren: !buy turbo", *in_character))
    assert club.garage("Wren") == (1600, ["WrenCar"])
    assert zoomies(club) == 4


def test_a_player_never_seen_under_an_account_may_spend_in_character(club, game):
    club.take(game(*drivers("Wren"), "Wren: “!buy turbo”"))
    assert club.garage("Wren") == (1600, ["WrenCar"])


# A mount that is racing somewhere else


@pytest.fixture
def linked_on_discord():
    """Ashby, on Discord, is linked to the game's Wren."""
    return [when("12:00"), "<Ashby> !status", "<Marshal> !alias Ashby = Wren"]


def test_a_car_that_is_racing_on_discord_cannot_be_wagered_in_the_game(
    club, game, channel, linked_on_discord
):
    club.take(game(when("10:00"), *drivers("Tam", "Wren"), "<Wren> !garage"))
    begun = [
        *linked_on_discord,
        *drivers("Bo"),
        *opening("car Post track corner 99", "Ashby", "Bo"),
    ]
    club.take(channel(*begun))
    club.take(game(*drag_race("<Tam> !wager car with Wren", "<Wren> !accept"), part=2))
    crash = [roll("Ashby", 20), roll("Bo", 1), roll("Ashby", 1, 4), roll("Ashby", 10, 10)]
    club.take(channel(*begun, NEXT_DAY, *crash, "<Marshal> !finish"))

    def bills(name):
        return {car["name"]: car["bill"] for car in club.sheet(name, "car")["cars"]}

    assert bills("Tam") == {"TamCar": 0}
    assert bills("Wren") == {"WrenCar": 1000}


def test_a_rat_that_is_racing_on_discord_is_locked_in_the_game(
    club, game, channel, linked_on_discord
):
    club.take(game(when("10:00"), BRIE, "<Wren> !rats"))
    entries = ["<Ashby> !join Brie", "<Bo> !join Feta", "<Marshal> !start"]
    club.take(channel(*linked_on_discord, "<Marshal> !race rat Post", *entries))
    attempts = ["<Wren> !cheese Brie", "<Marshal> !race rat Live", "<Wren> !join Brie"]
    club.take(game(*attempts, "<Tam> !join Gouda", part=2))
    assert zoomies(club) == 4
    entrants = {race["name"]: race["entrants"] for race in club.races()}
    assert entrants == {"Post": ["Wren", "Bo"], "Live": ["Tam"]}


# Penalties and disqualifications


def test_a_winner_who_has_spent_the_point_can_still_be_disqualified(club, game):
    entries = ["<Wren> !join Brie", "<Tam> !join Feta", "<Marshal> !start", "<Marshal> !finish"]
    after = ["<Wren> !allocate guts", "<Marshal> !dq Wren"]
    club.take(game('<Marshal> !race rat "Cup" beginner', *entries, *after))
    results = [
        (each["racer"], each["place"], each["status"]) for each in club.races()[0]["results"]
    ]
    assert results == [("Tam", 1, "finished"), ("Wren", None, "dq")]
    assert club.points("rat") == {"Tam": 25, "Wren": 0}


SNAILS_THEN_CARS = [*sprint("GP", "Wren", "Tam"), *drivers("Tam", "Wren"), *drag_race()]


@pytest.mark.parametrize(
    "words",
    [["--race", "GP", "!penalty Wren 5 salt"], ["!penalty Wren 5 in snail salt"]],
    ids=["by race", "by game"],
)
def test_a_penalty_goes_to_the_table_that_it_is_given_to(words, club, game):
    club.take(game(*SNAILS_THEN_CARS))
    ruling = club.run("say", *words, "--json").json
    assert club.points("snail") == {"Wren": 20, "Tam": 18}
    assert club.points("car") == {"Tam": 25, "Wren": 18}
    assert "snail" in ruling["message"].lower()


def test_a_penalty_in_chat_can_be_given_to_any_table(club, game):
    entries = ["<Wren> !join Brie", "<Tam> !join Feta", "<Marshal> !start", "<Marshal> !finish"]
    races = ["<Marshal> !race rat Cup beginner", *entries, *sprint("GP", "Wren", "Tam")]
    club.take(game(*races, "<Marshal> !penalty Wren 5 in rat greased the slick"))
    assert club.points("rat") == {"Tam": 25, "Wren": 20}
    assert club.points("snail") == {"Wren": 25, "Tam": 18}


def test_a_penalty_that_is_given_no_table_names_the_one_that_it_went_to(club, game):
    club.take(game(*drivers("Tam", "Wren"), *drag_race(), *sprint("GP", "Wren", "Tam")))
    ruling = club.run("say", "!penalty Wren 5 salt", "--json").json
    assert club.points("snail") == {"Wren": 20, "Tam": 18}
    assert "snail" in ruling["message"].lower()


# Part of a name


def disqualified(club):
    return [each["racer"] for each in club.races()[0]["results"] if each["status"] == "dq"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("wren", ["Wren_Ashby"]),
        ("ASHBY", ["Wren_Ashby"]),
        ("sin", ["Tamsin"]),
        pytest.param("tam", ["Tam"], id="an exact name wins"),
        pytest.param("Ta", [], id="a part that fits two names nobody"),
    ],
)
def test_a_host_may_name_a_racer_by_any_part_that_fits_only_one(typed, meant, club, game):
    race = opening("snail GP", "Wren_Ashby", "Tamsin", "Tam")
    club.take(game(*race, f"<Marshal> !dq {typed}", "<Marshal> !finish"))
    assert club.races()[0]["status"] == "finished"
    assert disqualified(club) == meant


def test_a_host_may_name_somebody_in_the_table_by_part_of_their_name(club, game):
    club.take(game(*sprint("GP", "Wren_Ashby", "Tam")))
    club.run("say", "!penalty ashby 5 salt")
    assert club.points() == {"Wren_Ashby": 20, "Tam": 18}


def test_an_announced_result_may_give_parts_of_names(run, game):
    log = game(*sprint("GP", "Wren_Ashby", "Tam_Holt"))

    def answer(announced):
        return run("audit", log, "--announced", announced, "--json").json["verdict"]["answer"]

    assert (answer("wren, HOLT"), answer("tam, ashby")) == ("supported", "contradicted")


def test_the_racer_option_may_give_parts_of_names(club, game):
    log = game(roll("Bo", 9), *long_dice("Wren_Ashby", "Tam_Holt"))
    club.take(log, "--race", "snail length 4", "--racer", "wren", "--racer", "HOLT")
    assert club.finishes() == [["Wren_Ashby", "Tam_Holt"]]


def test_a_command_that_makes_a_player_takes_the_name_as_whole(club, game):
    entries = ["<Marshal> !race snail Plate", "<Tamsin> !join", "<Marshal> !enter Tam"]
    club.take(game(*sprint("GP", "Wren", "Tamsin"), *entries, *drivers("Tamsin", "Tams")))
    assert club.races()[1]["entrants"] == ["Tamsin", "Tam"]
    assert club.garage("Tamsin") == (2000, ["TamsinCar"])
    assert club.garage("Tams") == (2000, ["TamsCar"])


def test_an_alias_takes_whole_names(club, game):
    club.take(game(*sprint("GP", "Wren_7", "Tam"), '<Marshal> !alias Wren = "Wren Ashby"'))
    assert club.points() == {"Wren_7": 25, "Tam": 18}


# Aliases

ALIAS = '<Marshal> !alias Wren_7 = "Wren Ashby"'


@pytest.mark.parametrize("dice_before", [0, 1, 5, 12])
def test_an_alias_makes_the_race_what_it_would_have_been_had_it_come_first(
    dice_before, club, other_club, feed, game
):
    entries, dice = opening("snail GP length 4", "Wren_7", "Tam"), long_dice("Wren Ashby", "Tam")
    other_club.take(game(ALIAS, *entries, *dice))
    feed(game(*entries, *dice[:dice_before], ALIAS, *dice[dice_before:]))

    def working(club):
        return [each["message"] for each in club.rulings("GP") if each["rule"].startswith("S")]

    assert club.results() == [("GP", ["Wren Ashby", "Tam"])]
    assert working(club) == working(other_club)
    assert len(working(club)) == len(dice)


def test_an_alias_from_the_terminal_revives_the_rolls_of_the_race_in_hand(club, game):
    entries = opening("snail GP length 2", "Wren_7", "Tam")
    dice = [*pits("Wren Ashby", "Tam"), roll("Wren Ashby", 20), roll("Tam", 15), roll("Tam", 12)]
    club.take(game(*entries, *dice))
    assert club.results() == [("GP", [])]
    club.run("say", 'alias Wren_7 = "Wren Ashby"')
    assert club.results() == [("GP", ["Wren Ashby", "Tam"])]


def test_a_linked_player_is_shown_by_the_second_name_with_the_points_of_both(club, game):
    second = [*opening("snail Plate length 4", "Wren_7", "Tam"), *long_dice("Tam", "Wren Ashby")]
    club.take(game(*sprint("GP", "Wren_7", "Tam"), ALIAS, *second))
    assert club.points() == {"Wren Ashby": 43, "Tam": 43}
