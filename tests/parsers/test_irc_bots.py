"""Whose roll a dice bot's answer is, and of which dice."""

import pytest

from parsers.chat.speech import ChatContext, Conventions
from parsers.logs import irc_chat
from parsers.messages import ECHOED, UNNAMED_BOT, Imitation, Narration, Roll, Speech


def last(*lines, bots=("bot",)):
    """Each line is a nick and its words, at noon."""
    context = ChatContext(irc_chat.WORDINGS, Conventions(dice_bots=bots))
    return [irc_chat.hear(*line.split(" ", 1), 12 * 3600, context) for line in lines][-1]


@pytest.mark.parametrize(
    ("asked", "answer", "dice", "faces"),
    [
        ("@dice 3d20", "14, 3, and 11", "3d20", (14, 3, 11)),
        ("@dice 2d20", "14 and 14", "2d20", (14, 14)),
        ("%games dice 3D20", "3, 14, et 11", "3d20", (3, 14, 11)),
        ("bot dice 4d20", "1, 13, 3, и 11", "4d20", (1, 13, 3, 11)),
        ("bot, roll 3d20 for the burst", "28", "3d20", ()),
    ],
)
def test_limnoria_gives_several_dice_in_order(asked, answer, dice, faces):
    roll = last(f"mira {asked}", "tam @dice 1d20", f"bot mira: {answer}")
    assert roll == Roll("mira", 28, dice, "limnoria", faces=faces, in_order=bool(faces))


@pytest.mark.parametrize(
    ("dice", "shown"),
    [
        ("3d20", "(14+3+11)"),
        ("3D20", "(14+3+11)"),
        ("14d2", "(14x2)"),
        ("12d20", "(...)"),
        ("3d20v1", "(14+14[+3])"),
        ("1d20 + 14", "(14) + 14"),
        ("2*1d20", "2*(14)"),
        ("(1d20 + 42) / 2", "((14) + 42) / 2"),
    ],
)
def test_whatever_sopel_rolls_goes_to_whoever_asked_for_it(dice, shown):
    roll = last("tam .roll 1d20", f"mira .roll {dice} # go", f"bot [dice] {dice}: {shown} = 28")
    assert (roll.name, roll.value, roll.dice, roll.in_order) == ("mira", 28, dice.lower(), False)


def test_a_roll_that_sopel_holds_back_does_not_take_the_next_players():
    assert last("mira .d d3", "bot …", "tam .d d3", "bot [dice] d3: (2) = 2").name == "tam"


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        (("bot [dice] 1d20: (14) = 14",), "bot"),
        (("mira !dice 1d20", "mira @echo 14", "bot mira: 14"), "mira"),
        (("mira !dice 1d20", "mira bot echo 14", "bot mira: 14"), "mira"),
        (("mira @dice 1d20", "bot 14"), "mira"),
        (("mira @dice 1d20", "bot mira: 10 and 4"), "mira"),
    ],
)
def test_an_answer_that_cannot_be_paired_is_reported_and_does_not_count(lines, name):
    assert last(*lines) == Imitation(name, 14, "d20", ECHOED)


def test_a_number_that_nobody_rolled_for_is_no_roll():
    assert last("tam @dice 1d20", "mira @calc 7*2", "bot mira: 14") == Narration("mira: 14")
    assert isinstance(last("mira @dice 1d20", "mira @ping", "tam 14"), Speech)


@pytest.mark.parametrize(
    "answer",
    ["mira rolled 2d20: 9 5 <Total: 14>", "[dice] 2d20: (9+5) = 14", "mira: 9 and 5"],
)
def test_a_bot_that_the_league_has_not_named_is_not_taken_for_a_cheat(answer):
    heard = last("mira !dice 2d20", f"Games {answer}", bots=())
    assert heard == Imitation("Games", 14, "2d20", UNNAMED_BOT)


@pytest.mark.parametrize(("later", "counts"), [(-5, True), (60, True), (61, False)])
def test_a_request_lasts_a_minute_by_clocks_that_may_differ(later, counts):
    context = ChatContext((), Conventions(dice_bots=("bot",)))
    irc_chat.hear("mira", "@dice 1d20", 2, context)
    heard = irc_chat.hear("bot", "mira: 14", (2 + later) % (24 * 3600), context)
    assert isinstance(heard, Roll) == counts
