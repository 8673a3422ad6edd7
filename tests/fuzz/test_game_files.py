"""Game files, damaged or made up. Each is refused by name, or else it can be raced."""

import tomllib
from itertools import pairwise

import pytest
import tomlkit

from adjudicator.games.catalogue import GAMES, example_file, examples
from adjudicator.league.league import League
from adjudicator.referee.referee import Referee
from adjudicator.settings import file as settings_file
from scripts.simulate import HOST, RACERS, Simulation
from tests.fuzz.mutation import mutated
from tests.fuzz.test_host_files import damaged_toml
from tests.support import places

MOST_ROLLS = 150
ENTERING = {
    "snail": ["!enter {0}"],
    "rat": ["!enter {0} with {0}Rat"],
    "car": [
        "!register {0} driver skill 60 races 100",
        "!register {0} car {0}Car accel 7 top 200 corner 4 grip 4 control 5",
        "!enter {0}",
    ],
}
SMALL = (-1, 0, 0, 1, 1, 2, 3, 5, 8, 19, 20, 21, 100, 1000)
ROLLS = ("d2", "d6", "d6", "2d6", "3d2 - 4", "d20 + pace", "d4 - pace", "d100", "d6 + 1000", "10d3")
MOVES = (*SMALL, -5, "roll", "roll", "roll + pace", "roll - 3", "-roll", "pace")


def made_up(random):
    """A host's own game, of sound parts that may make no sense together."""

    def some(**keys):
        return {key: value for key, value in keys.items() if random.random() < 0.35}

    def effect():
        say = mutated(random, "{racer} trips over a root.", 1)
        rare = some(out=True, again=True, miss=random.choice((1, 2, 20)))
        return {"move": random.choice(MOVES)} | some(say=say, **rare)

    def way():
        cuts = sorted(random.sample(range(1, 7), random.randint(1, 3)))
        middle = (f"{low + 1}-{high}" for low, high in pairwise(cuts))
        rows = f"{cuts[0]} or less", *middle, f"{cuts[-1] + 1} or more"
        return {"roll": random.choice(ROLLS)} | some(results={row: effect() for row in rows})

    spots = random.sample(range(12), 5)
    hurdles = [{"at": at, "roll": random.choice(ROLLS), "need": at} for at in spots[:2]]
    return {"finish": 12, "stats": {"pace": random.choice(SMALL)}, **way()} | some(
        rounds=random.choice((1, 3, 10)),
        order="joined",
        rolls="host",
        spaces={str(at): effect() for at in spots[2:]},
        obstacles=hurdles,
        choices={"dash": way() | some(uses=1)},
    )


def renumbered(random, value, share):
    """A file's data, with a share of its numbers and switches changed."""
    if isinstance(value, dict):
        return {key: renumbered(random, it, share) for key, it in value.items()}
    if isinstance(value, list):
        return [renumbered(random, it, share) for it in value]
    if isinstance(value, str) or random.random() > share:
        return value
    return not value if isinstance(value, bool) else random.choice((*SMALL, value + 1, value - 1))


def raced(random, name, league):
    """The log of a race in which every roll is made as it falls due, up to a limit."""
    simulation, settings = Simulation(random.getrandbits(32)), settings_file.read(league)
    simulation.referee = Referee(League(settings.with_hosts((HOST,))))
    game, lines = settings.games[name], [simulation.header(), simulation.say(HOST, f"!race {name}")]
    for racer in RACERS[:3]:
        lines += (simulation.say(HOST, it.format(racer)) for it in ENTERING[game.base or "snail"])
    lines.append(simulation.say(HOST, "!start"))
    for _ in range(MOST_ROLLS):
        if (race := simulation.latest_race).status != "running":
            break
        assert race.owed, "it is waiting for nobody"
        racer = random.choice(list(race.owed))
        if game.dialect.calls and random.random() < 0.2:
            lines.append(simulation.say(racer, f"!{random.choice(list(game.dialect.calls))}"))
        else:
            roller = racer if racer in race.entrants and not game.host_rolls else HOST
            lines.append(simulation.roll(roller, simulation.die(race, racer)))
            assert not (ruling := simulation.referee.league.changes.rulings[-1]).reason, ruling
    return "\n".join([*lines, simulation.say(HOST, "!finish"), ""])


@pytest.fixture
def try_out(attempt, run, league, log):
    def try_out(random, name, content):
        (league / "games").mkdir(parents=True)
        (league / "games" / f"{name}.toml").write_bytes(content)
        if (checked := attempt("games")).status:
            assert f"{name}.toml" in checked.out
            return
        forecast = run("simulate", name, "--races", 3, "--racers", 3, "--seed", 1, "--json").json
        assert forecast["warnings"] or not forecast["given_up"]
        log.write_text(raced(random, name, league), "utf-8")
        run("import", log, "--host", HOST)
        (stored,) = places(run("races", "--json").json)
        assert len(stored) == 3
        assert places(run("audit", log, "--league", league, "--json").json) == [stored]
        for command in (("races", 1), ("standings",), ("say", "!rules")):
            run(*command)

    return try_out


def test_a_damaged_example_is_refused_or_raced(fuzz, try_out):
    def example(random):
        text = example_file(name := random.choice(examples()))
        lines = [line for line in text.split("\n") if line and not line.startswith("#")]
        try_out(random, name, damaged_toml(random, lines))

    assert fuzz(example, 12) == []


def test_a_made_up_game_is_refused_or_raced(fuzz, try_out):
    def example(random):
        try_out(random, "derby", tomlkit.dumps(made_up(random)).encode())

    assert fuzz(example, 6) == []


@pytest.mark.parametrize("name", GAMES)
def test_any_house_rules_are_refused_or_raced(fuzz, try_out, name):
    def example(random):
        data = renumbered(random, tomllib.loads(example_file(name)), random.choice((0.03, 0.1)))
        try_out(random, name, tomlkit.dumps(data).encode())

    assert fuzz(example, 2) == []
