"""The games' commands as hosts and players really type them."""

import pytest

from adjudicator.games.car.offers import Bet, Sell
from adjudicator.settings.model import grammar_for
from parsers import declarations as d


def read(text):
    return grammar_for("!").command(text).declaration


@pytest.mark.parametrize(
    "words",
    [
        *("laps 3", "Laps 3", "3 laps", "three laps", "length=12", "laps=3", "width 4", "12"),
        *("no pit", "No Pits", "track", "unranked", "Beginner's Cup", "90s", "Spring GP points 2"),
        *('"GP", no pit stops', '"GP" (no safety snail)', '"GP" "Cup"'),
    ],
)
def test_what_looks_like_a_rule_is_refused_with_the_rules_that_there_are(words):
    assert "A snail race takes length, shortcut" in read(f"!race snail {words}").problem


@pytest.mark.parametrize(
    "race", ["snail GP length 9", 'rat "GP" beginner', "car GP track straight, corner +1"]
)
@pytest.mark.parametrize(
    ("words", "event"),
    [
        (" friendly", (True, 1, 0, ())),
        (", double points, good luck all", (False, 2, 0, ())),
        (' top 3 of "Heat 1", "B" points x3', (False, 3, 3, ("Heat 1", "B"))),
        (", top 2 from Heat 1, Heat 2 and 7, friendly", (True, 1, 2, ("Heat 1", "Heat 2", "7"))),
    ],
)
def test_any_game_takes_an_event(race, words, event):
    plain, opening = read(f"!race {race}"), read(f"!race {race}{words}")
    assert (opening.name, opening.setup) == ("GP", plain.setup)
    assert (opening.is_friendly, opening.times, opening.top, opening.heats) == event


@pytest.mark.parametrize(
    "name",
    [
        *("Karosgrad GP", "Heat 2", "heat 2", "Spring Cup 2027", "Round 3", "Race 1 of 3"),
        *("Pit Lane Classic", "the long crawl", "Karosgrad 500", "Season 2026-27", "No Mercy"),
        *("2027 Team Trophy", "Grand Prize 2027", '"laps 3"', '"friendly"'),
    ],
)
def test_an_ordinary_name_or_one_in_quotes_is_the_races(name):
    assert read(f"!race snail {name}") == d.Open("snail", name.strip('"'))


@pytest.mark.parametrize(
    "title",
    ["Beginner's Cup", "beginner’s cup", "Beginners Cup", "the Beginners' Cup", "beginners"],
)
def test_a_cups_title_is_the_cup(title):
    assert read(f"!race rat {title}") == d.Open("rat", setup={"cup": "beginner"})
    assert read(f'!race rat "May", {title}') == d.Open("rat", "May", setup={"cup": "beginner"})


@pytest.mark.parametrize(
    "padding", ["pretty please", "plss", "tysm", "yes please", "ok", "hehe", "^w^", "(^_^)", "D:"]
)
def test_a_courtesy_names_no_mount(padding):
    assert read(f"!join {padding}") == d.Join()
    assert read(f"!join Speedy {padding}") == d.Join(mount="Speedy")


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("!sell my turbo for 300 credits to Wren Ashby", Sell("Wren Ashby", "turbo", price=300)),
        ("!give Comet 2 to Tam", Sell("Tam", "Comet 2")),
        ("!give Wren Ashby my car", Sell("Wren Ashby", "car")),
        ("!give Wren Ashby 200", Sell("Wren Ashby", credits=200)),
        ("!pay 200 credits to Tam for the tyres", Sell("Tam", credits=200)),
        ("!wager 200 on Wren with Bo on Tam", Bet(200, "Bo", None, "Wren", "Tam")),
        ("!wager car on Wren against Tam with Bo for 5", Bet("car", "Bo", 5, "Wren", "Tam")),
    ],
)
def test_trades_and_wagers_are_read_in_either_order(text, act):
    assert read(text) == act


def test_a_gift_has_no_price():
    assert isinstance(read("!give Comet to Tam for 500"), d.Malformed)
