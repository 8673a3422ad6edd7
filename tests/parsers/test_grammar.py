import pytest
from hypothesis import given
from hypothesis import strategies as st

from adjudicator.referee.league import grammar_for
from parsers import declarations as d

GRAMMAR = grammar_for("!")
CIRCUIT = {"length": 12, "shortcuts": [[3, 7, 2], [8, 10, 1]]}


@pytest.mark.parametrize(
    ("text", "declared"),
    [
        ("!race snail", d.Open("snail")),
        ("“!Race SNAIL “Karosgrad GP” deadline 1h30m.”", d.Open("snail", "Karosgrad GP", 5400)),
        (
            "!race snail Zoë's 2nd shortcut 3-7 in 2, length 12 shortcut 8–10 in 1 deadline 90s",
            d.Open("snail", "Zoë's 2nd", 90, CIRCUIT),
        ),
        ('"!race snail "Length Cup""', d.Open("snail", "Length Cup")),
        ("!JOIN.", d.Join()),
        ("!join Old Tea Cosy team Red Shells", d.Join("", "Old Tea Cosy", "Red Shells")),
        ('!join team "Red Shells"', d.Join("", "", "Red Shells")),
        ("!enter Wren Ashby team Reds", d.Join("Wren Ashby", "", "Reds")),
        ("!undo", d.Undo()),
        ("!undo Wren Ashby", d.Undo("Wren Ashby")),
        ("!rolled Agent 47 14 of 20", d.Rolled("Agent 47", 14, 20)),
        ("!rolled 4Wren a 2/3", d.Rolled("4Wren", 2, 3)),
        ('!season "391 E.S." races 8', d.Season("391 E.S.", 8)),
        ("!season Spring races", d.Season("Spring races")),
        ("!penalty Wren Ashby 5 salted 2 lanes", d.Adjust("Wren Ashby", -5, "salted 2 lanes")),
        ('!alias Wren_7="Wren Ashby"', d.Alias("Wren_7", "Wren Ashby")),
        ("!pit!", d.Call(word="pit")),
    ],
)
def test_commands(text, declared):
    assert GRAMMAR.command(text)[1] == declared


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("!jion", "meant to be !join"),
        ("!shorcut", "meant to be !shortcut"),
        ("!pitt", "meant to be !pit"),
        ("!race", "missing"),
        ("!race horse", 'at "horse"'),
        ("!race snail lenght 12", 'meant to be "length"'),
        ("!race snail length ten", 'at "length"'),
        ("!race snail length 8 length 9", 'at "length"'),
        ("!race snail deadline 0s", "from 1 second"),
        ('!race snail "Unclosed', "cannot be read"),
        ("!join Speedy taem Reds", 'meant to be "team"'),
        ("!join " + "x" * 101, "at most 100"),
        ("!start now", 'at "now"'),
        ("!penalty Wren -5 rude", "Leave out the sign"),
        ("!skip " + "a " * 1500, "at most 2000"),
    ],
)
def test_a_malformed_command_gets_a_hint_and_no_guess(text, problem):
    assert problem in GRAMMAR.command(text)[1].problem


@pytest.mark.parametrize(
    "text", ["!weather", "!roll 20", "!stats", "!ping", "!", "say !join", "!!"]
)
def test_other_bots_commands_are_passed_over(text):
    assert GRAMMAR.command(text) is None


def test_the_prefix_is_a_setting():
    assert grammar_for("?").command("?join")[1] == d.Join()
    assert grammar_for("?").command("!join") is None


@pytest.mark.parametrize(
    ("word", "texts"),
    [
        ("pit", ["box box", "“Box, box!”", "I’m pitting", "Pitting!", "I pit", "*pits*"]),
        ("pit", ["I'll pit this round", "pulls into the pits.", "making a pit stop"]),
        ("stay", ["staying out", "I'll stay out"]),
        ("shortcut", ["I take the shortcut", "* takes the shortcut", "taking the shortcut"]),
        (None, ["should I pit?", "pitting?", "not pitting yet", "Wren is pitting", "box"]),
        (None, ["I pity you", "the pits", "I won't take the shortcut", "nice shortcut", "stay"]),
    ],
)
def test_spoken_calls(word, texts):
    for text in texts:
        call = GRAMMAR.calls["snail"].read(text)
        assert (call and call.word) == word, text


@given(st.sampled_from(sorted(GRAMMAR.commands)), st.text('ab 19"“=-/,. teamlength', max_size=30))
def test_any_arguments_are_either_read_or_malformed(word, arguments):
    assert GRAMMAR.command(f"!{word} {arguments}").command.word == word
