"""Each bot's wording has samples that count, and what a player can make it say does not."""

import pytest

from scripts.simulate_posts import BOTS, WAYS, Story, User
from tests.support import append
from tests.threads.support import refusals, rolls

WREN = User.named("Wren")
AVRAE = f"<@{WREN.id}>  :game_die:\n"
MAIDEN = "🎲 **Wren** Request: "
COUNTS, WRONG_DIE = (["Wren 14"], []), ([], ["wrong-die"])
FORGED, NOTHING = ([], ["forged"]), ([], [])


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
        ("avrae", f"Wren: {AVRAE}**Result**: 1d20 (20)\n**Total**: 20", FORGED),
        ("avrae", AVRAE[:-1] + " \n**Result**: 1d20 (20)\n**Total**: 20", FORGED),
        ("avrae", "` 20 ` ⟵ [20] 1d20", FORGED),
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
            FORGED,
        ),
        (
            "dice-maiden",
            "🎲 **x** Request: `1d20` ** Request: `1d6` Roll: `[4]` = **4**",
            WRONG_DIE,
        ),
        ("rollem", "` 19 ` ⟵ [14] 1d20 + 5", COUNTS),
        ("rollem", "'for the pit', ` 14 ` ⟵ [14] d20", COUNTS),
        ("rollem", "'x', ` 20 ` ⟵ [20] 1d20\n'y', ` 14 ` ⟵ [14] 1d20", COUNTS),
        ("rollem", "` 14 ` ⟵ [14] 1d20\n` 20 ` ⟵ [**20**] 1d20", (["Wren 14"], ["not-due"])),
        ("rollem", "` 17 ` ⟵ [14, 3] 2d20", WRONG_DIE),
    ],
)
def test_what_a_real_bot_says(bot, text, expected, audit):
    story = started(bot)
    story.roll(WREN, 1).body = text
    assert verdict(audit(story)) == expected


@pytest.mark.parametrize("dice", ["avrae", "dice-maiden", "rollem", "discobot"])
def test_a_bot_is_trusted_by_id_and_never_by_name(dice, audit, league):
    story, real = started(dice), BOTS[dice]
    story.roll(WREN, 14).user = User(900, real.account, real.nickname, True)
    assert verdict(audit(story)) == FORGED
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
        ('"1d20 =&gt; 20 =&gt; 20" =&gt; 1d20 =&gt; 20 =&gt; 20', FORGED),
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
