"""An evening costs the same in a league of any size. Steps are counted, since clocks are noisy."""

import sys

import pytest

from adjudicator.race.race import Race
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


def test_an_undo_replays_no_more_of_a_long_race_than_of_a_short_one(monkeypatch):
    def acts_applied(rounds):
        simulation, applied, apply = Simulation(1), [], Race.apply
        for name, text in (
            (HOST, "!race snail"),
            ("Wren", "!join"),
            ("Tam", "!join"),
            (HOST, "!start"),
        ):
            simulation.say(name, text)
        with monkeypatch.context() as patch:
            patch.setattr(Race, "apply", lambda *given: applied.append(1) or apply(*given))
            for _ in range(rounds):
                for text in (
                    "!rolled Wren 5 of 20",
                    "!rolled Tam 5 of 20",
                    "!rolled Wren 12 of 20",
                    "!undo",
                ):
                    simulation.say(HOST, text)
        assert simulation.latest_race.play.round == rounds + 1
        return len(applied)

    assert acts_applied(500) <= 12 * acts_applied(50)
