import pytest

from parsers.chat.wordings import RollWording, TemplateError
from parsers.logs.near_misses import players_roll


def test_a_template_is_plain_text_and_not_a_pattern():
    wording = RollWording("custom", "(dice.*) {name} [{value}/{sides}]")
    assert wording.read("(dice.*) Wren Ashby [14/20]").value == 14
    assert wording.read("(dicey) Wren Ashby [14/20]") is None


@pytest.mark.parametrize(
    ("template", "problem"),
    [("{name} threw {value}", "no {sides}"), ("{who} threw {value} d{sides}", "{who} is not")],
)
def test_a_bad_template_says_why(template, problem):
    with pytest.raises(TemplateError, match=problem):
        RollWording("custom", template)


@pytest.mark.parametrize(
    ("text", "template"),
    [
        ("Wren Ashby threw 14 on a d20", "{name} threw {value} on a d{sides}"),
        ("Wren_7 rolls a d20 and gets 14!", "{name} rolls a d{sides} and gets {value}!"),
        ("Wren_7 rolls 1d20: 1", "{name} rolls {dice}: {value}"),
        ("» Wren rolls 14/20", "» {name} rolls {value}/{sides}"),
        ("[Rolls] Wren threw 14 on a d20", "[Rolls] {name} threw {value} on a d{sides}"),
        ("Wren rolls 1d20: [14] = 14", "{name} rolls {dice}: [{faces}] = {value}"),
        ("wren rolls 1 (1-20)", "{name} rolls {value} (1-{sides})"),
    ],
)
def test_the_suggested_template_reads_the_line(text, template):
    assert players_roll(text) == template
    assert RollWording("custom", template).read(text).dice == "d20"


def test_a_known_name_is_found_anywhere_and_in_any_language():
    assert players_roll("Dla Wren: 14 (1-20)", ["Wren"]) == "Dla {name}: {value} (1-{sides})"


@pytest.mark.parametrize("text", ["Wren rolls up a sleeve", "Wren sells 2 of her 7 hens"])
def test_talk_is_not_a_near_roll(text):
    assert players_roll(text, ["Wren"]) is None
