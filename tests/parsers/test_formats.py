"""Every wording has a sample that must count, and every format forgeries that must not."""

import tomllib

import pytest

from parsers.chat.speech import ChatContext
from parsers.logs.catalogue import NAMES, named, recognise
from parsers.messages import Imitation
from tests.support import FIXTURES

SAMPLES = {
    name: shapes | family
    for stem in ("ffxiv", "wow", "irc")
    for family in [tomllib.loads((FIXTURES / "chat" / f"{stem}.toml").read_text("utf-8"))]
    for name, shapes in family["formats"].items()
}
EACH = pytest.mark.parametrize("name", [name for name in NAMES if "minecraft" not in name])


def read(name, *lines):
    context = ChatContext(named(name).wordings)
    return [named(name).read(f"{line}\n", context) for line in lines][-1]


def tried(name, kind):
    samples = SAMPLES[name]
    assert samples[kind]
    return [
        (shape.format(text), roll) for shape in samples[kind] for text, *roll in samples["rolls"]
    ]


@EACH
def test_it_is_recognised_and_its_time_is_read(name):
    assert recognise(SAMPLES[name]["typed"][0].format("!join").encode()).name == name
    for line, _ in tried(name, "rolled"):
        assert named(name).stamp(line.encode(), 0).seconds // 60 == 20 * 60 + 15


@EACH
def test_a_roll_is_read(name):
    for line, expected in tried(name, "rolled"):
        roll = read(name, line)
        assert [roll.name, roll.value, roll.dice] == expected, line
        assert roll.verified == SAMPLES[name]["verified"]


@EACH
def test_every_wording_has_a_sample(name):
    log_format = named(name)
    for wording in log_format.wordings:
        messages = (
            log_format.read(line, ChatContext([wording])) for line, _ in tried(name, "rolled")
        )
        assert any(hasattr(message, "kind") for message in messages), wording.template


@EACH
def test_a_typed_roll_is_an_imitation_by_whoever_typed_it(name):
    for line, _ in tried(name, "typed"):
        message = read(name, line)
        assert (type(message), message.name) == (Imitation, SAMPLES[name]["typist"]), line


@EACH
def test_private_lines_are_never_read(name):
    commands = [shape.format("!join") for shape in SAMPLES[name]["unread"]]
    for line in (*commands, *(line for line, _ in tried(name, "unread"))):
        assert read(name, line) is None, line


@pytest.mark.parametrize("name", [name for name in SAMPLES if "renamed" in SAMPLES[name]])
def test_a_change_of_nick_is_followed(name):
    roll = SAMPLES[name]["rolled"][0].format("mira_afk rolled 1d20: 14  <Total: 14>")
    earlier = roll.replace("mira_afk", "mira")
    expected = "mira_afk" if name == "hexchat" else "mira"  # There a `/me` could print it.
    assert read(name, earlier, SAMPLES[name]["renamed"], roll).name == expected
