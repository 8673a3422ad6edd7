from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from adjudicator.output import paste
from adjudicator.output.views import view_of
from parsers.chat.speech import ChatContext
from parsers.logs.minecraft import CLIENT
from scripts.simulate import HOST, Simulation
from tests.support import Chat

NAMES = st.text("ab🐌/!", min_size=1, max_size=60).map("N{}".format)


def line_for(racers, refusing=()):
    simulation = Simulation(1)
    simulation.say(HOST, "!race snail")
    for racer in racers:
        simulation.say(racer, "!join")
    simulation.say(HOST, "!start")
    for racer in refusing:
        simulation.roll(racer, 100)
    race = simulation.latest_race
    return paste.race_line(
        view_of(race, simulation.referee.league),
        [ruling for ruling in race.record if ruling.reason],
    )


@given(st.lists(NAMES, min_size=2, max_size=40, unique=True))
def test_a_line_fits_in_chat_and_is_no_act_when_pasted(racers):
    line = line_for(racers, racers[:5])
    assert len(line.encode("utf-16-le")) <= 2 * paste.LIMIT
    assert all(part in line for part in ("Round 1: ", "To roll d20: ", "Refused: "))
    echo = CLIENT.read(Chat()(f"<{HOST}> {line}"), ChatContext(CLIENT.wordings))
    assert echo is None


def test_names_are_shortened_before_anybody_is_left_out():
    racers = [
        f"{first} of the Long Green Valley" for first in "Ann Bo Cy Di Ed Flo Gus Hal".split()
    ]
    assert line_for(racers) == (
        "[Race] Round 1: Ann 0, Bo 0, Cy 0, Di 0, Ed 0, Flo 0, Gus 0, Hal 0. "
        "To roll d20: everybody."
    )


def test_a_refusal_says_what_to_do_when_there_is_room():
    assert "Refused: Tam rolled d100. Roll again: d20 to move" in line_for(["Wren", "Tam"], ["Tam"])


def test_a_reminder_rounds_the_time_down():
    assert paste.reminder_line(["Tam"], timedelta(hours=15.9)) == "[Race] 15h left to roll: Tam."
