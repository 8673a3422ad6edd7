import pytest

from parsers.messages import Narration, Speech
from parsers.near_rolls import suggest_template
from parsers.wordings import TemplateError, Wording


def test_a_template_is_plain_text_and_not_a_pattern():
    wording = Wording("custom", "(dice.*) {name} [{value}/{sides}]")
    assert wording.read("(dice.*) Wren Ashby [14/20]").value == 14
    assert wording.read("(dicey) Wren Ashby [14/20]") is None


@pytest.mark.parametrize(
    ("template", "problem"),
    [("{name} threw {value}", "no {sides}"), ("{who} threw {value} d{sides}", "{who} is not")],
)
def test_a_bad_template_says_why(template, problem):
    with pytest.raises(TemplateError, match=problem):
        Wording("custom", template)


@pytest.mark.parametrize(
    ("text", "template"),
    [
        ("Wren Ashby threw 14 on a d20", "{name} threw {value} on a d{sides}"),
        ("Wren_7 rolls a d20 and gets 14!", "{name} rolls a d{sides} and gets {value}!"),
        ("Wren_7 rolls 1d20: 1", "{name} rolls 1d{sides}: {value}"),
        ("» Wren rolls 14/20", "» {name} rolls {value}/{sides}"),
        ("wren rolls 1 (1-20)", "{name} rolls {value} (1-{sides})"),
    ],
)
def test_the_suggested_template_reads_the_line(text, template):
    assert suggest_template(Narration(text)) == template
    assert Wording("custom", template).read(text).dice == "d20"


def test_a_plugins_tag_is_part_of_the_suggestion():
    message = Speech("Rolls", "Wren threw 14 on a d20", True, "broadcast")
    assert suggest_template(message) == "[Rolls] {name} threw {value} on a d{sides}"


@pytest.mark.parametrize(
    "message",
    [Narration("Wren rolls up a sleeve"), Speech("Wren", "I threw 14 on a d20", True)],
)
def test_talk_is_not_a_near_roll(message):
    assert suggest_template(message) is None
