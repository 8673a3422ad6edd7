"""What a host can do to a race under way, and the words that each game has for players."""

import pickle
import random

import pytest

from adjudicator.games.car.track import Part, Ratings, Starter, Track
from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import HOST, Illegal, RoundOpened
from adjudicator.games.rat import rules as rat
from adjudicator.games.snail import rules as snail
from adjudicator.race.sheet import in_order

COURSES = {
    "snail": snail.Circuit(),
    "rat": rat.Cup(),
    "car": Track((Part("corner", 17), Part("straight"), Part("curve", 17), Part("corner", 17))),
}
STATS = {"snail": None, "rat": rat.Rat("Brie"), "car": Starter(10, 1, Ratings(7, 200, 4, 4, 5))}


def started(name, *rolls, racers=("Wren", "Tam"), **switches):
    game, stats = GAMES[name], dict.fromkeys(racers, STATS[name])
    play = game.start(COURSES[name], racers, game.switches(**switches), stats)
    play.next_round()
    return rolled(play, *rolls)


def rolled(play, *rolls):
    """Each roll is a racer and a value, with the sides if it is no d20."""
    for racer, value, *sides in rolls:
        play.roll(racer, value, *sides or [20])
        if not play.owed:
            play.next_round()
    return play


def running_rats():
    return started("rat", *[(HOST, 1, 4)] * 3, ("Wren", 15), ("Tam", 5))


def under_the_safety_snail():
    """Wren is held on 2, Tam is on 0, and Bo is a wreck."""
    rolls = ("Wren", 20), ("Tam", 5), ("Bo", 1), ("Wren", 5), ("Tam", 5), ("Bo", 2)
    return started("snail", *rolls, racers=("Wren", "Tam", "Bo"))


def owed(play):
    return {racer: due.purpose for racer, due in play.owed.items()}


def refused(name, play, act, *arguments):
    before = pickle.dumps(play)
    with pytest.raises(Illegal) as caught:
        getattr(play, act)(*arguments)
    assert pickle.dumps(play) == before
    return GAMES[name].wording.event(caught.value.why)


def test_a_late_snail_owes_nothing_until_the_next_round():
    play = started("snail")
    assert play.enter("Bo", None) == []
    assert play.due("Bo") is None
    assert "Roll from round 2" in GAMES["snail"].wording.event(play.excuse("Bo"))
    assert list(rolled(play, ("Wren", 5), ("Tam", 5)).owed) == ["Wren", "Tam", "Bo"]
    assert "already" in refused("snail", play, "enter", "Wren", None)


def test_a_late_rat_goes_last_from_the_next_round():
    play = running_rats()
    play.enter("Bo", rat.Rat("Edam"))
    assert list(rolled(play, ("Wren", 5), ("Tam", 5)).owed) == ["Wren"]
    assert owed(rolled(play, ("Wren", 5), ("Tam", 5))) == {"Bo": "advance"}
    assert "already" in refused("rat", play, "enter", "Bo", rat.Rat("Feta"))


def test_a_rat_that_comes_during_the_line_up_rolls_initiative():
    play = started("rat", *[(HOST, 1, 4)] * 3, ("Wren", 15))
    play.enter("Bo", rat.Rat("Edam"))
    assert rolled(play, ("Tam", 5), ("Bo", 20)).order == ["Bo", "Wren", "Tam"]


def test_a_car_race_takes_no_latecomer():
    assert "Bo cannot enter" in refused("car", started("car"), "enter", "Bo", STATS["car"])


def test_a_snail_finishes_by_a_move_only_after_its_stop():
    play = started("snail", ("Tam", 1, 3))
    assert "from 0 to 10" in refused("snail", play, "move", "Wren", -1)
    assert "from 0 to 9" in refused("snail", play, "move", "Wren", 10)
    play.move("Wren", 9)
    assert owed(play) == {"Wren": "stop"}
    assert play.move("Tam", 10) == [snail.Finished("S5", "Tam", 0)]
    assert play.running == ["Wren"]


@pytest.mark.parametrize(("spot", "notes"), [(2, ()), (3, ("on shortcut",)), (5, ())])
def test_a_snail_stays_on_its_shortcut_only_if_moved_along_it(spot, notes):
    play = started("snail", ("Wren", 20), ("Tam", 5))
    play.call("Wren", "shortcut")
    play.move("Wren", spot)
    assert play.positions()[0].notes == notes
    assert play.owed["Wren"].rule == ("S19" if notes else "S3")


def test_a_move_respects_the_safety_snail():
    play = under_the_safety_snail()
    assert "from 0 to 2" in refused("snail", play, "move", "Tam", 3)
    play.move("Wren", 1)
    play.move("Tam", 2)
    assert owed(play) == {"Wren": "move", "Bo": "clear"}


@pytest.mark.parametrize(("switch", "winner"), [("stopped_first", "Tam"), ("distance", "Wren")])
def test_a_stop_that_is_owed_counts_only_once_the_race_is_cut_short(switch, winner):
    play = started("snail", ("Wren", 20), ("Tam", 1, 3), early_finish=switch)
    assert in_order(play.positions())[0][1].racer == "Wren"
    play.cut_short()
    assert in_order(play.positions())[0][1].racer == winner


def test_a_moved_rat_faces_the_obstacle_that_it_is_on_or_before():
    play = running_rats()
    play.move("Wren", 70)
    assert owed(play) == {"Wren": "check"}
    play.move("Wren", 45)
    assert rolled(play, ("Wren", 20)).positions()[0].distance == 50
    play.move("Wren", 96)
    assert rolled(play, ("Tam", 2), ("Wren", 20)).positions()[0].distance == 116


def test_a_rat_moved_to_the_line_is_home_and_the_turn_passes():
    play = running_rats()
    assert "from 0 to 120" in refused("rat", play, "move", "Wren", 121)
    assert "from 0 to 49" in refused("rat", started("rat"), "move", "Wren", 50)
    assert play.move("Wren", 120)[0] == rat.Finished("R18", "Brie")
    assert owed(play) == {"Tam": "advance"}


def test_zones_follow_a_move_until_the_turns_first_die():
    play = started("car")
    play.move("Wren", 30)
    assert owed(play) == {"Wren": "turn", "Tam": "turn"}
    play.move("Wren", -5)
    assert owed(play) == {"Wren": "line", "Tam": "line"}
    assert rolled(play, ("Wren", 12)).move("Wren", 30) == []
    assert owed(play) == {"Tam": "line"}


@pytest.mark.parametrize("name", GAMES)
def test_any_moves_and_latecomers_leave_a_race_that_finishes_and_can_be_told(name):
    wording, stories = GAMES[name].wording, set()
    for seed in range(40):
        chance, play = random.Random(seed), started(name)
        for step in range(3000):
            if not play.running:
                break
            try:
                if not play.owed:
                    happened = play.next_round()
                elif step in (2, 9):
                    happened = play.enter(f"Late {step}", STATS[name])
                elif step < 60 and chance.random() < 0.3:
                    distance = chance.randint(-1, (play.length or 12) + 1)
                    happened = play.move(chance.choice(play.running), distance)
                else:
                    racer, due = chance.choice(list(play.owed.items()))
                    sides = chance.choice(due.dice)
                    happened = play.roll(racer, chance.randint(1, sides), sides)
            except Illegal as illegal:
                assert wording.event(illegal.why)
            else:
                stories.update(map(wording.story, happened))
        assert not play.running
    assert len(stories) > 5
    assert max(map(len, stories)) < 70
    assert wording.story(RoundOpened("G5", 1)) == ""


@pytest.mark.parametrize(
    ("name", "course", "switches"),
    [
        ("snail", snail.Circuit(1000), {}),
        ("rat", COURSES["rat"], {"rolls": "host"}),
        ("car", COURSES["car"], {}),
    ],
)
def test_the_rules_fit_a_line_of_chat(name, course, switches):
    game = GAMES[name]
    assert 100 < len(game.wording.rules(course, game.switches(**switches))) <= 200
