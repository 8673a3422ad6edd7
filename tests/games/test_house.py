"""House rules: the file that a host edits, its mistakes, and the games that it can make."""

import pickle
import tomllib
from functools import partial
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudicator.games.car.track import Ratings, Starter
from adjudicator.games.catalogue import GAMES
from adjudicator.games.house import house_file, house_game
from adjudicator.games.play import HOST, Illegal
from adjudicator.games.rat.rules import Rat
from adjudicator.race.events import game_event

SETUPS = {"car": {"parts": [{"kind": kind, "difficulty": 19} for kind in ("corner", "curve") * 2]}}
STATS = {"snail": None, "rat": Rat("Brie"), "car": Starter(10, 1, Ratings(7, 200, 4, 4, 5))}
RACERS = ["Wren", "Tam", "Bo"]


def game_from(base, text):
    return house_game("ours", {"based_on": base, **tomllib.loads(text)})


def started(game, base):
    course = game.course(**SETUPS.get(base, {}))
    return game.start(course, RACERS, game.switches(), dict.fromkeys(RACERS, STATS[base]))


def told(game, base, seed):
    """Every prompt and ruling of a race with random calls and dice, which must come to an end."""
    play, chance, words = started(game, base), Random(seed), game.wording
    tell = partial(game_event, game)
    said = [words.rules(game.course(**SETUPS.get(base, {})), game.switches())]
    for _ in range(50_000):
        if not play.running:
            return said
        if not play.owed:
            said += map(tell, play.next_round())
            continue
        racer, due = chance.choice(list(play.owed.items()))
        said += words.due(due), game.prompt(due)
        assert set(due.dice) <= set(game.dice)
        if racer != HOST and game.dialect.calls and chance.random() < 0.2:
            try:
                said += map(tell, play.call(racer, chance.choice(list(game.dialect.calls))))
            except Illegal as illegal:
                said.append(tell(illegal.why))
        else:
            sides = chance.choice(due.dice)
            happened = play.roll(racer, chance.randint(1, sides), sides)
            said += *map(tell, happened), *map(words.story, happened)
    raise AssertionError("it never ended")


def numbers_in(table, path=()):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        if isinstance(value, dict | list):
            yield from numbers_in(value, (*path, key))
        elif isinstance(value, int):
            yield (*path, key)


@pytest.mark.parametrize("base", GAMES)
def test_the_commented_file_is_the_standard_game(base):
    game, standard = house_game(base, tomllib.loads(house_file(base))), GAMES[base]
    setup = SETUPS.get(base, {})
    assert game.course(**setup) == standard.course(**setup)
    assert (game.title, game.dice, game.dialect) == (
        standard.title,
        standard.dice,
        standard.dialect,
    )
    assert told(game, base, 1) == told(standard, base, 1)


def test_a_game_under_another_name_is_opened_and_titled_by_it():
    game = house_game("slugs", {"based_on": "snail"})
    assert (game.name, game.title, game.dialect.game) == ("slugs", "Slugs", "slugs")
    assert game.dialect.example.startswith("slugs ")
    assert house_game("slugs", {"based_on": "snail", "title": "Slug Cup"}).title == "Slug Cup"


@pytest.mark.parametrize(
    ("base", "text", "key", "advice"),
    [
        ("frog", "", "based_on", '"snail" or "rat" or "car"'),
        ("snail", "title = 4", "title", "in quotes"),
        ("snail", "lenght = 4", "lenght", "meant to be length?"),
        ("snail", "[pit_stop]\nteam_seats = 3", "pit_stop.team_seats", "above the first one"),
        ("snail", "pit_stop = false", "pit_stop", "Write [pit_stop]"),
        ("snail", "pit_stop.on = 'no'", "pit_stop.on", "true or false"),
        ("snail", "length = 5000", "length", "from 2 to 1000"),
        ("snail", "length = true", "length", "a whole number"),
        ("snail", "length = 6", "shortcuts", "shortcuts = []"),
        ("snail", "shortcuts = ['2-5 in 2']", "shortcuts", "{ entrance = a whole number"),
        ("snail", "shortcuts = [{entrance=1, rejoin=3, steps=1, x=1}]", "shortcuts.x", "no such"),
        ("snail", "on_track.safe = 12", "on_track.safe", "10 or less"),
        ("snail", "on_shortcut.one_spot = 20", "on_shortcut.one_spot", "overlaps"),
        ("snail", "die = 6", "on_track.one_spot", "never end"),
        ("snail", "safety_snail.clears_wreck = 21", "safety_snail.clears_wreck", "20 or less"),
        ("snail", "pit_stop.die = 20", "pit_stop.die", "told apart"),
        ("snail", "unpitted = 'hold'", "unpitted", "league.toml"),
        ("rat", "length = 60", "obstacles_at", "before the line at 60"),
        ("rat", "obstacles_at = [50, 50]", "obstacles_at", "must rise"),
        ("rat", "obstacles = []", "obstacles", "2 to 20 items"),
        ("rat", "die = 12", "obstacles", "stuck at the water"),
        ("rat", "guts_from_try = 5", "guts_from_try", "4 or less"),
        ("rat", "career.most_points = 3", "career.champion_from", "3 or less"),
        ("rat", "career.intermediate_from = 4", "career.intermediate_from", "no rats"),
        ("car", "corner.grind = [2, 3, 4, 5]", "corner", "a roll of 6 is no accident"),
        ("car", "curve.spin_out = [9]", "curve.spin_out", "9 is in grind already"),
        ("car", "accident_die = 8", "corner.serious_wreck", "a d8 never rolls 9"),
        ("car", "dice.fast = 6", "dice", "the same die"),
        ("car", "fixcar.bills = [100]", "serious_wreck.level", "add to fixcar.bills"),
        ("car", "prizes = [5]", "prizes", "league.toml"),
        ("car", "smallest_team = 2", "smallest_team", "car.toml"),
    ],
)
def test_a_mistake_names_its_key_and_what_would_be_right(base, text, key, advice):
    with pytest.raises(ValueError, match=f"^{key}: ") as caught:
        game_from(base, text)
    assert advice in str(caught.value)


@pytest.mark.parametrize("base", GAMES)
@settings(max_examples=150)
@given(st.data())
def test_any_numbers_are_refused_by_key_or_give_a_race_that_ends_and_can_be_told(base, data):
    written = tomllib.loads(house_file(base))
    paths = st.lists(st.sampled_from(list(numbers_in(written))), min_size=1, max_size=4)
    for *path, last in data.draw(paths):
        table = written
        for key in path:
            table = table[key]
        table[last] = data.draw(st.booleans() if last == "on" else st.integers(0, 24))
    try:
        game = house_game(base, written)
    except ValueError as mistake:
        assert str(mistake).partition(": ")[0].partition(".")[0] in written
    else:
        rules, *_ = told(game, base, 1)
        assert len(rules) <= 200


@pytest.mark.parametrize(
    ("base", "text"),
    [
        ("snail", "length = 1000\ndie = 1000\npit_stop = {die = 999, stops = 10, burst = 20}"),
        ("rat", f"length = 10000\ndie = 1000\nobstacles_at = {list(range(9000, 9020))}"),
        ("car", "dice = {slow = 1000, medium = 999, fast = 998}\nracing_line.within = 1000"),
    ],
)
def test_the_rules_fit_a_line_of_chat_with_the_largest_numbers(base, text):
    game = game_from(base, text)
    assert len(game.wording.rules(game.course(**SETUPS.get(base, {})), game.switches())) <= 200


def test_a_copy_of_a_race_keeps_its_rulebook():
    standard, ours = (
        started(GAMES["snail"], "snail"),
        started(game_from("snail", "die = 30"), "snail"),
    )
    assert pickle.loads(pickle.dumps(standard)).book is standard.book
    assert pickle.loads(pickle.dumps(ours)).book.die == 30
