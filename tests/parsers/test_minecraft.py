import tomllib

import pytest

from parsers.chat.speech import ChatContext
from parsers.logs.catalogue import recognise
from parsers.logs.minecraft import CLIENT, SERVER
from parsers.messages import Imitation, Narration, RollRequest
from parsers.text import plain
from tests.support import FIXTURES

SAMPLES = tomllib.loads((FIXTURES / "chat" / "minecraft.toml").read_text("utf-8"))
SHAPES = [(CLIENT, line) for line in SAMPLES["lines"]]
SHAPES += [(SERVER, line) for line in SAMPLES["server_lines"]]


def read(text, log_format=CLIENT, shape=SAMPLES["lines"][0]):
    return log_format.read(shape.format(text), ChatContext(CLIENT.wordings))


@pytest.mark.parametrize(("log_format", "shape"), SHAPES)
def test_every_shape_is_recognised_and_read(log_format, shape):
    line = shape.format("<Wren_7> !join").encode()
    assert recognise(line) is log_format
    assert log_format.stamp(line, 0).seconds == 20 * 3600 + 14 * 60 + 3
    for text, *expected in SAMPLES["rolls"]:
        roll = read(text, log_format, shape)
        assert [roll.kind, roll.name, roll.value, roll.dice] == expected
    for text, *expected in SAMPLES["speech"]:
        speech = read(text, log_format, shape)
        assert [speech.name, speech.text, speech.by_account] == expected


@pytest.mark.parametrize("wording", CLIENT.wordings, ids=lambda wording: wording.template)
def test_every_wording_has_a_sample_or_is_the_games_own(wording):
    samples = [plain(text) for text, *_ in SAMPLES["rolls"]]
    assert wording.kind == "vanilla" or any(map(wording.read, samples))


@pytest.mark.parametrize("shape", SAMPLES["typed"])
def test_a_typed_roll_is_an_imitation(shape):
    for text, *_ in SAMPLES["rolls"]:
        assert isinstance(read(shape.format(text)), Imitation), text


@pytest.mark.parametrize("shape", SAMPLES["private"])
def test_private_messages_are_dropped(shape):
    for text in ("!join", "box box", *(roll[0] for roll in SAMPLES["rolls"])):
        assert read(shape.format(text)) is None


@pytest.mark.parametrize("text", SAMPLES["narration"])
def test_narration_has_no_speaker(text):
    assert isinstance(read(text), Narration)


def test_an_emote_cannot_pass_for_the_games_own_roll():
    assert read("* Wren_7 rolled 20 (from 1 to 20)") == Imitation("Wren_7", 20, "d20")
    assert read("Wren_7 rolled 20 (from 1 to 20)").verified
    assert not read("Wren Ashby rolled 20 (from 1 to 20)").verified


def test_a_client_log_ignores_its_own_lan_server():
    assert read("Wren_7 rolled 14 (from 1 to 20)", CLIENT, SAMPLES["server_lines"][0]) is None


def test_a_server_log_keeps_commands_private():
    shape = SAMPLES["server_lines"][0]
    assert read("Wren_7 issued server command: /roll 20", SERVER, shape) == RollRequest("Wren_7")
    assert read("Wren_7 issued server command: /msg Tam !join", SERVER, shape) is None
    assert isinstance(read("View Distance: 10", SERVER, shape), Narration)
