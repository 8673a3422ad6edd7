"""An evening costs the same in a league of any size. Steps are counted, since clocks are noisy."""

import sys

import pytest

from scripts.simulate import HOST, Simulation


def evening(simulation, game, number):
    """Three new players set themselves up, and race."""
    say, players = simulation.say, [f"{name}{number}" for name in ("Wren", "Tam", "Bo")]
    wren, tam, bo = players
    for player in players:
        if game == "car":
            say(HOST, f"!register {player} driver skill 60")
            commands = "!buy hatch", "!buy turbo", "!fit turbo", "!garage"
        else:
            say(HOST, f"!register {player} rat {player}Rat plus 1")
            commands = "!allocate guts", "!rats", f"!rats {player}Rat"
        for command in commands:
            say(player, command)
    say(HOST, f"!race {game}")
    for player in players:
        say(player, "!join")
    if game == "car":
        say(wren, f"!team found Reds{number} with {tam}, {bo}")
        say(tam, "!accept")
        say(bo, "!accept")
        say(wren, f"!wager 100 with {tam}")
        say(tam, "!accept")
        say(bo, f"!wager car with {tam}")
    say(HOST, "!start")
    say(HOST, "!finish")
    assert simulation.latest_race.status == "finished"


def steps_in_games(game, earlier_evenings):
    simulation, steps, tracer = Simulation(1), [], sys.gettrace()
    for number in range(earlier_evenings):
        evening(simulation, game, number)

    def count(frame, event, argument):
        if frame.f_globals.get("__name__", "").startswith("adjudicator.games."):
            steps.append(event)
            return count
        return None

    sys.settrace(count)
    try:
        evening(simulation, game, 999)
    finally:
        sys.settrace(tracer)
    return len(steps)


@pytest.mark.parametrize("game", ["car", "rat"])
def test_no_command_entry_or_settlement_scans_the_league(game):
    assert steps_in_games(game, 100) < steps_in_games(game, 2) + 50
