"""Roleplay that has been damaged and spliced, as the reader of calls hears it."""

from functools import cache

import pytest

from adjudicator.games.catalogue import GAMES
from parsers.text import plain
from scripts.benchmark.speech import reader
from scripts.simulate import HOST, RACERS, Simulation
from tests.fuzz import samples
from tests.fuzz.mutation import mutated
from tests.parsers.test_calls import has_cue
from tests.support import FIXTURES

SECRET = "xylophonist"


@cache
def sentences(game):
    files = sorted((FIXTURES / "speech").glob("*.tsv"))
    rows = (line.split("\t") for file in files for line in file.read_text("utf-8").splitlines())
    return [row[-1].replace("{rival}", "Tam") for row in rows if row[0] == game]


def speech(random, game):
    one, other = (random.choice(sentences(game)).split() for _ in range(2))
    spliced = one[: random.randint(0, len(one))] + other[random.randint(0, len(other)) :]
    shuffled = random.sample(one, len(one))
    text = " ".join(random.choice((one, spliced, spliced, shuffled, one * 30)))
    return plain(mutated(random, text) if random.random() < 0.6 else text)


@pytest.mark.parametrize("game", samples.GAMES)
def test_any_call_that_is_heard_is_the_games_and_has_a_cue(fuzz, game):
    calls = reader(game)
    own = {call.declaration for call in GAMES[game].dialect.speech.calls}

    def example(random):
        text = speech(random, game)
        if heard := calls.read(text, is_emote=random.random() < 0.3):
            assert heard.declaration in own, text
            assert has_cue(calls, text), text

    assert fuzz(example, 300) == []


@pytest.mark.parametrize("game", samples.GAMES)
def test_speech_in_a_race_is_stored_as_it_is_audited_without_its_words(
    fuzz, run, log, league, game
):
    def example(random):
        simulation, lines = Simulation(random.getrandbits(32)), []
        for line in simulation.season(2, 3, game):
            lines.append(line)
            if random.random() < 0.5:
                text = f"{speech(random, game).lstrip('!')} {SECRET}"
                lines.append(simulation.say(random.choice((HOST, *RACERS[:4])), text))
                lines += [simulation.say(HOST, "!yes")] * (random.random() < 0.3)
            if len(lines) > 300:
                break
        log.write_text("\n".join(lines) + "\n", "utf-8")
        audited = run("audit", log, "--host", HOST, "--json").json["races"]
        run("import", log, "--host", HOST)
        stored = run("races", "--json").json["races"]
        assert [race["results"] for race in stored] == [race["results"] for race in audited]
        assert SECRET.encode() not in (league / "league.db").read_bytes()

    assert fuzz(example, 1) == []
