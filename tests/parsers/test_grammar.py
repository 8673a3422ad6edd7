import pytest
from hypothesis import given
from hypothesis import strategies as st

from adjudicator.settings.model import grammar_for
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
        ("!race horse", '"horse" is not a game'),
        ("!race snail lenght 12", 'meant to be "length"'),
        ("!race snail length ten", 'at "length"'),
        ("!race snail length 8 length 9", 'at "length"'),
        ("!race snail deadline 0s", "from 1 second"),
        ('!race snail "Unclosed', "cannot be read"),
        ("!join Speedy taem Reds", 'meant to be "team"'),
        ("!join " + "x" * 101, "at most 100"),
        ("!start in five minutes", 'at "in"'),
        ("!start the race when Tam is back", 'at "the"'),
        ("!start please, in 5 minutes", 'at "please,"'),
        ("!start as soon as we are all here", 'at "as"'),
        ("!start now?", 'at "now?"'),
        ("!start... just kidding", 'at "..."'),
        ("!next time I will win", 'at "time"'),
        ("!shortcut would be too risky", 'at "would"'),
        ("!skip Wren, if she does not roll", 'at "Wren,"'),
        ("!join is how you enter", 'at "is"'),
        ("!pit is what you type", 'at "is"'),
        ("!shortcut Wren", 'at "Wren"'),
        ("!finish the race, thanks all", 'at "the"'),
        ("!abandon lol", 'at "lol"'),
        ('!race snail "GP", and make it length 12', "cannot be read"),
        ("!penalty Wren -5 rude", "Leave out the sign"),
        ("!skip " + "a " * 1500, "at most 2000"),
    ],
)
def test_a_malformed_command_gets_a_hint_and_no_guess(text, problem):
    assert problem in GRAMMAR.command(text)[1].problem


@pytest.mark.parametrize(
    ("bare", "padded"),
    [
        ("!join", "!join and good luck to everybody"),
        ("!join", "!join the race, if I may"),
        ("!join", "!join pls :D"),
        ("!join", "!join - I have been looking forward to this"),
        ("!join", "!join (padding for the forum's minimum)"),
        ("!join", "!join right away with the usual snail"),
        ("!join", "!join ...................."),
        ("!join", "((!join))"),
        ("!join", "((!join)) Evening all!"),
        ("!join", "“Evening all! ((ooc: !join))”"),
        ("!join Speedy", "((!join Speedy)) sorry late"),
        ("!join", "!join here!"),
        ("!join", "“(( !join ))”"),
        ("!join", "[OOC: !join]"),
        ("!join", "// !join"),
        ("!join Speedy", "!join Speedy, and may the best snail win"),
        ("!join Speedy", "!join Speedy. Good luck, all!"),
        ("!join Speedy", "!join with my snail Speedy <3"),
        ("!join", "[OOC] !join"),
        ("!join", "!join 🙂"),
        ("!join", "!join please?"),
        ("!join", "!join hello everyone"),
        ("!join", "!join good luck, it is my 2nd race"),
        ("!join Speedy", "!join Speedy (first time)"),
        ("!join Speedy", "!join Speedy, would love to win"),
        ("!join Speedy", "!join Speedy T_T"),
        ("!join Speedy", "!join the race with Speedy"),
        ("!join Speedy team Reds", "!join Speedy please, team Reds"),
        ("!join Speedy team Reds", "!join Speedy, team Reds"),
        ('!join team "Good Guys"', "!join team Good Guys, thanks"),
        ('!race snail "Good Luck Cup"', "!race snail Good Luck Cup"),
        ("!buy hatch as Comet", "!buy hatch, as Comet"),
        ("!start", "!start, time to race, and roll when ready"),
        ("!join Speedy", "!join Speedy, my trusty old snail"),
        ('!join "Good Luck" team Reds', "!join „Good Luck“ team « Reds » please"),
        ("!start", "!start the race, good luck all"),
        ("!start", "!start and off they go!"),
        ("!next", "!next round please, everybody"),
        ("!pit", "!pit for some fresh lettuce"),
        ("!status", "!status please, where are we all?"),
        ("!away", "!away for a few minutes, sorry"),
        ("!skip Wren", "!skip Wren, sorry about that"),
        ("!allocate guts", "!allocate guts please and thank you"),
        ('!race snail "GP" length 12', "!race snail „GP“, length 12, and good luck to all"),
    ],
)
def test_padding_changes_nothing(bare, padded):
    assert GRAMMAR.command(padded)._replace(is_padded=False) == GRAMMAR.command(bare)


@pytest.mark.parametrize(
    "name",
    [
        *("Salt and Pepper", "the Flash", "old tea cosy", "Mr. Slime", "My Precious", "🐌🐌🐌"),
        *("I Am Speed", "Now or Never", "Hello Kitty", "Lucky Guys", "Dr. Slime of old", "will"),
    ],
)
def test_a_name_is_no_padding(name):
    assert GRAMMAR.command(f"!join {name}")[1].mount == name


def test_a_reason_keeps_all_its_words():
    assert GRAMMAR.command("!bonus Tam 5 good luck, and wit")[1].reason == "good luck, and wit"


@pytest.mark.parametrize(
    "text", ["!weather", "!roll 20", "!stats", "!ping", "!", "say !join", "!!"]
)
def test_other_bots_commands_are_passed_over(text):
    assert GRAMMAR.command(text) is None


def test_the_prefix_is_a_setting():
    assert grammar_for("?").command("?join")[1] == d.Join()
    assert grammar_for("?").command("!join") is None


@given(st.sampled_from(sorted(GRAMMAR.commands)), st.text('ab 19"“=-/,. teamlength', max_size=30))
def test_any_arguments_are_either_read_or_malformed(word, arguments):
    assert GRAMMAR.command(f"!{word} {arguments}").command.word == word


@pytest.mark.parametrize(
    "text", ["Type ((!join)) to enter", "To enter, say ((!join))", "((!join)) is the command"]
)
def test_a_command_that_is_only_quoted_in_an_aside_is_chatter(text):
    assert GRAMMAR.command(text) is None


def test_a_command_that_ends_something_takes_no_prose_beside_it():
    assert GRAMMAR.command("What a night. ((!finish))").declaration.problem == (
        "Say !finish on its own."
    )
