import random

import pytest

from adjudicator.output.views import view_of
from scripts.simulate import HOST, Simulation

WORDS = (
    "Wren wren Wrenna Ash Ashby Bo Bob Zoë Tam Tamsin Bartholomew Bartholomea O'Neil Wren_7 "
    "Anne-Marie The to Because 2nd Mochi 蝸牛 X"
).split()


def lineup(seed):
    """A race whose racers' names, aliases, new names and mounts all overlap."""
    chance, simulation = random.Random(seed), Simulation(seed)

    def name():
        return " ".join(chance.sample(WORDS, chance.randint(1, 3)))

    simulation.say(HOST, "!race snail")
    for racer in (name() for _ in range(chance.randint(4, 10))):
        mount = name()
        simulation.say(HOST, f'!enter "{racer}" with "{mount}"')
        other = chance.choice(
            [
                f'!alias "{name()}" = "{racer}"',
                f'!rename "{racer}" = "{name()}"',
                f'!rename "{mount}" = "{name()}"',
                "!status",
            ]
        )
        simulation.say(HOST, other)
    simulation.say(HOST, "!start")
    return simulation


@pytest.mark.parametrize("seed", range(60))
def test_a_host_can_type_back_whatever_a_racer_is_called(seed):
    simulation = lineup(seed)
    race, league = simulation.latest_race, simulation.referee.league
    short = view_of(race, league).short_names
    assert len({name.casefold() for name in short.values()}) == len(race.entrants) > 1
    for whole, cut in short.items():
        for typed in (f'"{whole}"', f'"{cut}"' if cut == whole else cut):
            simulation.say(HOST, f"!proxy {typed}")
            ruling = simulation.latest_race.record[-1]
            assert not ruling.reason, ruling.message
            assert league.names.shown(ruling.act.racer, "player") == whole
