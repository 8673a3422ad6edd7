import pytest

from adjudicator.output.views import is_public, view_of
from scripts.simulate import HOST, Simulation
from tests.support import append, audited


def view_after(*said, game="snail", started=True):
    simulation = Simulation(1)
    opening = [(HOST, f"!race {game}"), ("Wren", "!join"), ("Tam", "!join")]
    for who, text in (*opening, *[(HOST, "!start")] * started, *said):
        simulation.say(who, text)
    return view_of(simulation.latest_race, simulation.referee.league)


@pytest.mark.parametrize(
    ("who", "text", "started", "is_shown"),
    [
        ("Zed", "!pit", True, False),
        ("Zed", "!start", True, False),
        ("Zed", "!start", False, False),
        ("Zed", "!jion", True, False),
        ("Zed", "!join", True, True),
        ("Zed", "!join Speedy team", False, True),
        ("Zed", "!jion", False, True),
        ("Wren", "!start", True, True),
        (HOST, "!start", True, True),
    ],
)
def test_a_refusal_is_shown_unless_it_is_a_bystanders_chatter(who, text, started, is_shown):
    latest = view_after((who, text), started=started).latest
    assert [ruling.who for ruling in latest if ruling.reason] == [who] * is_shown


def test_a_refused_career_command_is_answered_though_its_player_is_not_racing(log, chat):
    found = audited(append(log, chat.opening() + chat("<Zed> !cheese Brie")))
    league = found.league
    assert league.changes.rulings[-1].reason
    assert is_public(league.changes.rulings[-1], found.races[0], league)
