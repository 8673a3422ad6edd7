"""Each bot's wording has samples that count, and what a player can make it say does not."""

import json
from datetime import timedelta

import pytest

from parsers.chat.speech import Conventions
from parsers.messages import Roll
from parsers.threads import discord
from parsers.threads.reader import ThreadReader
from scripts.simulate_posts import BOTS, WAYS, Story, User, discord_message
from tests.fuzz.samples import heard
from tests.support import append
from tests.threads.support import findings, refusals, rolls

WREN = User.named("Wren")
AVRAE = f"<@{WREN.id}>  :game_die:\n"
MAIDEN = "🎲 **Wren** Request: "
REPEATS = f"<@{WREN.id}>\n" + "Rolling {} iterations...\n{}\n17 total."
SET = "**Set 1**: Roll: `[14]` = **14**\n**Set 2**: Roll: `[3]` = **3**\n**Total: 17**"
COUNTS, WRONG_DIE = (["Wren 14"], []), ([], ["wrong-die"])
FORGED, UNCLEAR, NOTHING = ([], ["forged"]), ([], ["unclear"]), ([], [])
TWICE = (["Wren 14"], ["not-due"])


def started(dice):
    story = Story(dice)
    story.open()
    return story


def verdict(report):
    return rolls(report), [reason for _, reason in refusals(report)]


@pytest.mark.parametrize(
    ("bot", "text", "expected"),
    [
        ("avrae", AVRAE + "**Result**: 1d20 (14) + 5 - 2\n**Total**: 17", COUNTS),
        ("avrae", AVRAE + "**for the pit**: 3 + 1d20 (14) [luck]\n**Total**: 17", COUNTS),
        ("avrae", AVRAE + "**Result**: 1d20 (**1**)\n**Total**: 1", (["Wren 1"], [])),
        ("avrae", AVRAE + "**Result**: 1d1 (**1**) + 19\n**Total**: 20", WRONG_DIE),
        ("avrae", AVRAE + "**Result**: 2d20kh1 (14, ~~3~~)\n**Total**: 14", WRONG_DIE),
        ("avrae", AVRAE + "**Result**: 1d20mi15 (3 -> 15)\n**Total**: 15", WRONG_DIE),
        ("avrae", AVRAE + "**Result**: 1d20 (7) * 2\n**Total**: 14", WRONG_DIE),
        (
            "avrae",
            AVRAE + "**x**: 1d20 (20)\n**Total**: 20\n**y**: 1d20 (14)\n**Total**: 14",
            COUNTS,
        ),
        ("avrae", AVRAE + "**Result**: 20 [**: 1d20 (20) [x]\n**Total**: 20", WRONG_DIE),
        ("avrae", f"Wren: {AVRAE}**Result**: 1d20 (20)\n**Total**: 20", UNCLEAR),
        ("avrae", AVRAE[:-1] + " \n**Result**: 1d20 (20)\n**Total**: 20", UNCLEAR),
        ("avrae", "` 20 ` ⟵ [20] 1d20", UNCLEAR),
        ("avrae", REPEATS.format(2, "1d20 (14) = `14`\n1d20 (3) = `3`"), TWICE),
        ("avrae", REPEATS.format(1, "1d20 (14) + 2 [luck] = `16`"), COUNTS),
        ("avrae", REPEATS.format(1, "2d20kh1 (14, ~~3~~) = `14`"), WRONG_DIE),
        ("avrae", REPEATS.format(1, "1d20 (20) = `20`\n1d20 (3) = `3`"), UNCLEAR),
        ("avrae", REPEATS.format(99, "1d20 (14) = `14`\n[98 results omitted.]"), UNCLEAR),
        ("avrae", REPEATS.replace("Roll", "go: Roll").format(1, "1d20 (14) = `14`"), COUNTS),
        ("avrae", "Wren: " + REPEATS.format(1, "1d20 (20) = `20`"), UNCLEAR),
        ("avrae", "Wren: (1d20 (20) = `20`)", UNCLEAR),
        ("avrae", "Error in roll: Unexpected input on line 1, col 5", NOTHING),
        ("avrae", "!abandon", NOTHING),
        ("dice-maiden", MAIDEN + "`1d20 + 3` Roll: `[14]` = **17** Reason: `go`", COUNTS),
        ("dice-maiden", "Wren Request: `[1d20]` Roll: `[14]` Result: `14`", COUNTS),
        ("dice-maiden", MAIDEN + "`1d20` **Lap 2**: Roll: `[14]` = **14**", COUNTS),
        ("dice-maiden", MAIDEN + "`2d20 k1` Roll: `[14, 3]` = **14**", WRONG_DIE),
        (
            "dice-maiden",
            MAIDEN + "`1d20` Roll: `[14]` = **14** Reason: `Roll: `[20]` = **20**`",
            COUNTS,
        ),
        (
            "dice-maiden",
            MAIDEN + "`1d20` **x**: Roll: `[20]` = **20** Reason: `**: Roll: `[3]` = **3**",
            UNCLEAR,
        ),
        (
            "dice-maiden",
            "🎲 **x** Request: `1d20` ** Request: `1d6` Roll: `[4]` = **4**",
            UNCLEAR,
        ),
        (
            "dice-maiden",
            MAIDEN
            + "`1d1` **a Request: `d20` Roll: `[20]` = **20** Reason: `**: Roll: `[1]` = **1**",
            UNCLEAR,
        ),
        ("dice-maiden", MAIDEN + "`s 1d20 + 3` = **17**", COUNTS),
        ("dice-maiden", "a Request: `d3` = **1** Reason: Request: `[d3]` Result: `3`", UNCLEAR),
        ("dice-maiden", MAIDEN + "`d20` Roll: `[20]`** Request: `d1+19` = **20**", UNCLEAR),
        ("dice-maiden", MAIDEN + "`s d20` = **14**\nRequest: `s d20` = **3**", TWICE),
        ("dice-maiden", MAIDEN + "`s +d20` = **14**", WRONG_DIE),
        ("dice-maiden", MAIDEN + "`s 2d20 k1` = **14**", WRONG_DIE),
        ("dice-maiden", MAIDEN + "`1d1` **x**: = **20** Reason: `**: = **1**", UNCLEAR),
        ("dice-maiden", "Wren Request: `[s 1d20]` Result: `14`", COUNTS),
        ("dice-maiden", MAIDEN + f"`2 1d20`\n{SET}", TWICE),
        ("dice-maiden", MAIDEN + f"`2 1d20`\n{SET} Reason: `\n{SET}`", TWICE),
        (
            "dice-maiden",
            MAIDEN + "`2 s 1d20`\n**Set 1**: = **14**\n**Set 2**: = **3**\n**Total: 17**",
            TWICE,
        ),
        (
            "dice-maiden",
            "Wren Request: `[2 1d20]` Rolls:\n`[14]` Result: `14`\n`[3]` Result: `3`\n"
            "Results Total: `17`",
            TWICE,
        ),
        (
            "dice-maiden",
            MAIDEN
            + "`1d20` Roll: `[14]` = **14** Reason: `a`\nRequest: `1d20` Roll: `[3]` = **3**",
            (["Wren 14"], ["unclear"]),
        ),
        ("rollem", "` 19 ` ⟵ [14] 1d20 + 5", COUNTS),
        ("rollem", "'for the pit', ` 14 ` ⟵ [14] d20", COUNTS),
        ("rollem", "'x', ` 20 ` ⟵ [20] 1d20\n'y', ` 14 ` ⟵ [14] 1d20", COUNTS),
        ("rollem", "` 14 ` ⟵ [14] 1d20\n` 20 ` ⟵ [**20**] 1d20", TWICE),
        ("rollem", "||'for the pit', ` 14 ` ⟵ [14] 1d20||", COUNTS),
        ("rollem", "'x', **Success!** ⟵ [14] 1d20 >= 10", UNCLEAR),
        ("rollem", "` 17 ` ⟵ [14, 3] 2d20", WRONG_DIE),
    ],
)
def test_what_a_real_bot_says(bot, text, expected, audit):
    story = started(bot)
    story.roll(WREN, 1).body = text
    report = audit(story)
    assert verdict(report) == expected
    assert "typed imitation" not in [finding["kind"] for finding in report["findings"]]


@pytest.mark.parametrize(
    ("asked", "edited", "text", "expected"),
    [
        (
            "Turbo (my snail) goes [[1d20+2]]",
            False,
            "Turbo (my snail) goes (1d20 (14) + 2 = `16`)",
            COUNTS,
        ),
        (
            "Turbo (my snail) goes [[1d20]]",
            True,
            "Turbo (my snail) goes (1d20 (14) = `14`)",
            UNCLEAR,
        ),
        ("Turbo goes [[1d20]]", True, "Turbo goes (1d20 (14) = `14`)", COUNTS),
        ("||[[1d20]]||", False, "||(1d20 (14) = `14`)||", COUNTS),
        ("[[1d20]] [[1d20]]", False, "(1d20 (14) = `14`)...\n...(1d20 (3) = `3`)", TWICE),
        ("[[1d20]] [[1d20]]", True, "(a) (1d20 (3) = `3`)...\n...(1d20 (14) = `14`)", UNCLEAR),
        ("[[1d20 adv]]", False, "(2d20kh1 (14, ~~3~~) = `14`)", WRONG_DIE),
        ("(1d20 (20) = `20`) [[1d0]]", False, "(1d20 (20) = `20`) (No such die.)", UNCLEAR),
        ("[[1d20]]", True, "(1d20 (20) = `20`) (No such die.)", UNCLEAR),
        ("(1d20 (20) = `20`) [[1d20]]", False, "(1d20 (20) = `20`) (1d20 (3) = `3`)", UNCLEAR),
        ("[[20 [(1d20 (20) [x] ]]", False, "(20 [(1d20 (20) [x] = `20`)", UNCLEAR),
        ("[[20 [y] x**: 1d20 (20) []]", False, "**x**: 1d20 (20) [**: 20 [y] = `20`", UNCLEAR),
        ("!echo (1d20 (20) = `20`)", False, "Wren: (1d20 (20) = `20`)", UNCLEAR),
    ],
)
def test_an_inline_roll_counts_unless_the_players_words_could_be_it(
    asked, edited, text, expected, audit
):
    story = started("avrae")
    story.post(BOTS["avrae"], text, reply_to=story.say(WREN, asked, edited=edited))
    report = audit(story)
    assert verdict(report) == expected
    assert not any("league.toml" in note for note in report["notes"])


def test_discords_api_gives_the_request_with_its_answer():
    story = Story()
    request = story.say(WREN, "(Ahem) [[1d20]]")
    answer = story.post(BOTS["avrae"], "(Ahem) (1d20 (14) = `14`)", reply_to=request)
    channel, data = discord.channel("1", "2"), json.dumps([discord_message(answer)]).encode()
    posts = discord.read_api(data, channel, story.at, lambda _: None)
    (line,) = ThreadReader(channel, Conventions()).read(posts)
    assert (type(line.message), line.message.name, line.message.value) == (Roll, "wren", 14)


@pytest.mark.parametrize(
    ("asked", "edited", "expected"),
    [("2#d20 go", False, TWICE), ("[d20 go] [d20 go]", False, TWICE), ("2#d20", True, UNCLEAR)],
)
def test_rollems_labelled_repeats_need_their_request(asked, edited, expected, audit):
    story, text = started("rollem"), "'go', ` 14 ` ⟵ [14] 1d20\n'go', ` 3 ` ⟵ [3] 1d20"
    story.post(BOTS["rollem"], text, reply_to=story.say(WREN, asked, edited=edited))
    assert verdict(audit(story)) == expected


@pytest.mark.parametrize(
    ("askers", "ending", "expected"),
    [
        ([WREN, "Tam"], " Request: `[1d20]`", COUNTS),
        (["Tam"], " Request: `[1d20]`", UNCLEAR),
        ([WREN, User(5, "other", "Wren")], " Request: `[1d20]`", UNCLEAR),
        ([WREN], " Request: `[1d100]`", UNCLEAR),
        ([WREN], " Reason: `x` Request: `[1d20]`", UNCLEAR),
        ([WREN], "", UNCLEAR),
    ],
)
def test_the_dice_maiden_of_2020_answers_only_who_surely_asked(askers, ending, expected, audit):
    story = started("dice-maiden")
    for asker in askers:
        story.say(asker, "!roll 1d20")
    story.post(BOTS["dice-maiden"], f"Wren Roll: `[14]` Result: `14`{ending}")
    assert verdict(audit(story)) == expected


def test_a_request_is_answered_only_once(audit):
    story = started("dice-maiden")
    story.say(WREN, "!roll 1d20")
    for value in (14, 20):
        story.post(
            BOTS["dice-maiden"], f"Wren Roll: `[{value}]` Result: `{value}` Request: `[1d20]`"
        )
    assert verdict(audit(story)) == (["Wren 14"], ["unclear"])


AS_ROLLED, SORTED = (28, "3d20", (14, 3, 11), True), (28, "3d20", (14, 11, 3), False)


@pytest.mark.parametrize(
    ("way", "text", "expected"),
    [
        ("avrae", AVRAE + "**Result**: 3d20 (14, 3, 11) + 2\n**Total**: 30", AS_ROLLED),
        ("avrae", REPEATS.format(1, "3d20 (14, 3, 11) = `28`"), AS_ROLLED),
        (
            "avrae",
            AVRAE + "**Result**: 2d20 (**20**, **1**)\n**Total**: 21",
            (21, "2d20", (20, 1), True),
        ),
        (
            "avrae",
            AVRAE + "**Result**: 3d20mi2 (14, 3, 11)\n**Total**: 28",
            (28, "3d20mi2", (), False),
        ),
        ("avrae", AVRAE + "**Result**: 3d20 (14, 3)\n**Total**: 17", (17, "3d20?", (), False)),
        ("dice-maiden", MAIDEN + "`3d20` Roll: `[14, 11, 3]` = **28**", SORTED),
        ("dice-maiden", MAIDEN + "`ul 3d20` Roll: `[14, 3, 11]` = **28**", AS_ROLLED),
        ("dice-maiden", "Wren Request: `[ul 3d20]` Roll: `[14, 11, 3]` Result: `28`", SORTED),
        ("dice-maiden", MAIDEN + "`s 3d20 - 1` = **27**", (28, "3d20", (), False)),
        ("rollem", "` 28 ` ⟵ [14, 11, 3] 3d20", SORTED),
        ("fancydice", '<div class="dicebox">3d20+2 => 14, 3, 11, 2 => 30</div>', AS_ROLLED),
        ("fancydice", '<div class="dicebox">11+3d20 => 11, 14, 3, 11 => 39</div>', AS_ROLLED),
        ("discobot", "<blockquote><p>🎲 14, 3, 11</p></blockquote>", AS_ROLLED),
    ],
)
def test_several_dice_are_one_roll_with_its_faces(way, text, expected):
    story = Story(way)
    story.roll(WREN, 1).body = text
    story.posts[0].body = story.posts[0].body.replace("roll 1d20", "roll 3d20")
    (roll,) = (message for message in heard(story) if isinstance(message, Roll))
    assert (roll.value, roll.dice, roll.faces, roll.in_order) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("I got 1d20 (14) yesterday", NOTHING),
        ("Result: 1d20 (14) was my best ever", NOTHING),
        ("did you see ` 20 ` ⟵ [20] 1d20 up there?", NOTHING),
        ("it said Request: `1d20` Roll: `[20]` = **20** and I screamed", NOTHING),
        ("so 1d20 => 14 => 14 means I move?", NOTHING),
        ("🎲 14 more days to go", NOTHING),
        ("1d20 (14) = `14`", FORGED),
        ('"**Result**: 1d20 (**20**)".', FORGED),
        ("(1d20 (14) = `14`)", FORGED),
        ("||` 20 ` ⟵ [20] 1d20||", FORGED),
        ("Wren Roll: `[14]` Result: `14` Request: `[1d20]`", FORGED),
    ],
)
def test_only_a_line_that_is_nothing_but_a_roll_is_an_imitation(line, expected, audit):
    story = started("avrae")
    story.say(WREN, line)
    assert verdict(audit(story)) == expected


@pytest.mark.parametrize("dice", ["avrae", "dice-maiden", "rollem", "discobot"])
def test_a_bot_is_trusted_by_id_and_never_by_name(dice, audit, league):
    story, real = started(dice), BOTS[dice]
    story.roll(WREN, 14).user = User(900, real.account, real.nickname, True)
    report = audit(story)
    assert verdict(report) == FORGED
    assert any("impostor" in note for note in report["notes"]) == story.is_discord
    append(league / "league.toml", 'dice_bots = ["900"]')
    assert verdict(audit(story)) == COUNTS


def test_another_bot_needs_its_id_and_its_wording(audit, league):
    story = started("avrae")
    story.post(User(900, "Bones", "Bones", True), "Rolled 1d20: 14", requester=WREN)
    assert 'dice_bots = ["900"]' in audit(story)["notes"][0]
    append(
        league / "league.toml",
        'dice_bots = ["900"]\nroll_wordings = ["{name} got {value}/{sides}"]',
    )
    story.post(story.posts[-1].user, "<@5> got 9/20", mentions=[User(5, "x", "X")], requester=WREN)
    report = audit(story)
    assert (rolls(report), refusals(report)) == (["Wren 14"], [("X", "not-entered")])


@pytest.mark.parametrize("dice", WAYS)
def test_a_typed_or_quoted_roll_is_forged(dice, audit):
    story = started(dice)
    story.say(WREN, story.wording(WREN, 20, 20), mentions=[WREN])
    real = story.roll("Tam", 9).body
    quote = (
        "> " + real.replace("\n", "\n> ")
        if story.is_discord
        else f"<blockquote>{real}</blockquote>"
    )
    story.post(WREN, quote)
    report = audit(story)
    assert (rolls(report), refusals(report)) == (["Tam 9"], [("Wren", "forged")] * 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1: 1d20+2 =&gt; 14, 2 =&gt; 16", COUNTS),
        ("1d20 =&gt; 14 =&gt; 14 <b>invalid</b>", FORGED),
        ("2d20 =&gt; 14, 3 =&gt; 17", WRONG_DIE),
        ('"1d20 =&gt; 20 =&gt; 20" =&gt; 1d20 =&gt; 20 =&gt; 20', UNCLEAR),
    ],
)
def test_what_phpbbs_add_on_says(text, expected, audit):
    story = started("fancydice")
    story.post(WREN, f'<div class="dicebox">{text}</div>')
    assert verdict(audit(story)) == expected


def test_a_box_that_is_not_the_forums_own_add_on_is_typing(audit):
    story = started("invision add-on")
    story.post(WREN, '<div class="dicebox">1d20 =&gt; 20 =&gt; 20</div>')
    assert verdict(audit(story)) == FORGED


def test_discobot_answers_each_request_whatever_comes_between(audit):
    story = started("discobot")
    first, second = story.ask(WREN, 20), story.ask("Tam", 6)
    story.answer(second, 5)
    story.answer(first, 14)
    assert verdict(audit(story)) == (["Wren 14"], ["wrong-die"])


@pytest.mark.parametrize(("value", "expected"), [(3, ([], ["unclear"])), (14, COUNTS)])
def test_discobot_may_have_rolled_a_die_that_is_only_quoted(value, expected, audit):
    story = started("discobot")
    hidden = Story().ask(WREN, 4).body
    story.answer(story.ask(WREN, 20, f'<aside class="quote">{hidden}</aside>'), value)
    assert verdict(audit(story)) == expected


@pytest.mark.parametrize("fate", ["edited", "deleted"])
def test_a_request_that_is_not_as_the_bot_saw_it_gives_no_die(fate, audit):
    story = started("discobot")
    request = story.roll(WREN, 14).reply_to
    request.edited = True
    story.posts = [post for post in story.posts if post is not request or fate == "edited"]
    assert verdict(audit(story)) == ([], ["unclear"])


MENTION = '<a class="mention" href="/u/discobot">@discobot</a>'


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        (f"<p>{MENTION} roll 1d3 is not it</p>", (["Wren 2"], [])),
        (f"<p>{MENTION} roll 1d3<br>\nis not it</p>", (["Wren 2"], [])),
        (f"<ul><li>{MENTION} roll 1d3</li></ul>", (["Wren 2"], [])),
        (f"<p>{MENTION} please roll 1d3</p>", (["Wren 2"], [])),
        (f"<p>Go, {MENTION} ROLL 1d2</p>", WRONG_DIE),
        (f"<p>{MENTION} würfeln 1d2</p>", UNCLEAR),
        (f"<p>{MENTION.replace('/u/', '/x/u/')} roll 1d3</p>", UNCLEAR),
    ],
)
def test_discobot_obeys_the_first_request_that_ends_a_paragraph(before, expected, audit):
    story = started("discobot")
    story.answer(story.ask(WREN, 20, before), 2)
    assert verdict(audit(story)) == expected


def test_discobot_is_asked_in_the_forums_language(audit):
    story = started("discobot")
    story.answer(story.post(WREN, f"<p>{MENTION} würfeln 1d20</p>"), 14)
    assert verdict(audit(story)) == COUNTS


TIDIED = "Das Zitat des ganzen vorigen Beitrags wurde entfernt."


@pytest.mark.parametrize(
    ("version", "reason", "edited_after", "answered_after", "expected"),
    [
        (2, TIDIED, 1, 3, COUNTS),
        (2, TIDIED, 7, 9, COUNTS),
        (2, TIDIED, 7, 3, UNCLEAR),
        (2, TIDIED, 40, 60, UNCLEAR),
        (3, TIDIED, 1, 3, UNCLEAR),
        (2, "typo", 1, 3, UNCLEAR),
        (2, None, 1, 3, UNCLEAR),
    ],
)
def test_discourses_own_edit_is_no_players(
    version, reason, edited_after, answered_after, expected, audit
):
    story = started("discobot")
    request = story.ask(WREN, 20)
    edited_at = (story.at + timedelta(seconds=edited_after)).isoformat() + "Z"
    request.extras = {"version": version, "edit_reason": reason, "updated_at": edited_at}
    story.wait(seconds=answered_after)
    story.answer(request, 14)
    report = audit(story)
    assert (verdict(report), bool(findings(report))) == (expected, expected == UNCLEAR)


def test_discobot_may_have_obeyed_a_quote_that_has_been_removed(audit):
    story = started("discobot")
    story.ask("Tam", 1)
    request = story.ask(WREN, 3)
    request.extras = {"version": 2, "edit_reason": TIDIED}
    story.answer(request, 1)
    assert verdict(audit(story)) == UNCLEAR
