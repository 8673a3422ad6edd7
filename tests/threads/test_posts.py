"""Posts are prose, and a player is their account."""

from dataclasses import replace

import pytest

from scripts.simulate_posts import Story, User
from tests.threads.support import refusals, rolls

WREN, MARSHAL = User.named("Wren"), User.named("Marshal")
IMPOSTOR = User(666, "sneak", "Marshal")


def entrants(report):
    return report["races"][-1]["entrants"]


@pytest.mark.parametrize(
    ("dice", "body", "counts"),
    [
        ("avrae", "Wren saddles up.\n\n!join\nOff we go!", True),
        ("avrae", "**!join**", True),
        ("avrae", "> Who is in?\n!join", True),
        ("avrae", "I might say !join later", False),
        ("avrae", "> !join", False),
        ("avrae", ">>> They said:\n!join", False),
        ("avrae", "Type:\n```\n!join\n```", False),
        ("avrae", "`!join`", False),
        ("avrae", "~~!join~~", False),
        ("avrae", "[Race] !join", False),
        ("fancydice", "Wren saddles up.<br>&nbsp;<b>!j</b>oin<br>Off!", True),
        ("fancydice", "<blockquote>Who?<blockquote>Me</blockquote></blockquote>!join", True),
        ("fancydice", "I might say\n!join\nlater", False),
        ("fancydice", "<blockquote><blockquote>Me</blockquote>!join</blockquote>", False),
        ("fancydice", "<pre>Type:\n!join</pre>", False),
        ("fancydice", "<p><code>!join</code></p><ul><li><p>!join</p></li></ul>", False),
        ("fancydice", "<table><tr><td>!join</td></tr></table>", False),
        ("discobot", '<aside class="quote"><div class="title">!join</div></aside>', False),
        ("invision add-on", '<blockquote class="ipsQuote"><p>!join</p></blockquote>', False),
        ("xenforo add-on", '<div class="bbCodeBlock--quote">!join</div>', False),
    ],
)
def test_a_command_counts_on_a_line_of_its_own(dice, body, counts, audit):
    story = Story(dice)
    story.say(MARSHAL, "!race snail")
    story.post(WREN, body)
    report = audit(story)
    assert (entrants(report), refusals(report)) == (["Wren"] * counts, [])


def test_a_posts_calls_and_dice_count_in_order(audit):
    story, box = Story("fancydice"), '<div class="dicebox">1d20 =&gt; 14 =&gt; 14</div>'
    story.open()
    story.post(WREN, f"!away{box}!back{box}I pit")
    rulings = audit(story)["races"][0]["rulings"][4:]
    assert [(r["line"], r["accepted"]) for r in rulings] == [
        (5, True),
        (5, False),
        (5, True),
        (5, False),
        (5, True),
    ]


@pytest.mark.parametrize("dice", ["avrae", "discobot"])
def test_a_new_nickname_is_the_same_player(dice, run, save):
    story = Story(dice)
    story.open()
    run("import", save(story), "--host", "Marshal")
    story.roll(replace(WREN, nickname="Wren the Bold"), 14)
    run("import", save(story))
    assert rolls(run("races", 1, "--json").json) == ["Wren 14"]


def test_taking_a_racers_nickname_makes_another_player(audit):
    story, sneak = Story(), User(666, "sneak", "wren")
    story.open()
    story.roll(sneak, 1)
    story.say(sneak, "!retire")
    assert refusals(audit(story)) == [("wren (sneak)", "not-entered")] * 2


def test_a_bystander_cannot_take_a_name_before_its_racer_does(audit):
    story = Story()
    story.say(User(666, "sneak", "Wren"), "!start")
    story.open()
    assert entrants(audit(story)) == ["Wren", "Tam"]


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    "poser", [IMPOSTOR, User(667, "marshal", "Marshal", True), User(668, "marshal", "M")]
)
def test_only_the_hosts_account_is_the_host(poser, named, run, save):
    story = Story()
    story.open("rat")
    story.posts[1].body, story.posts[2].body = "!join Brie", "!join Feta"
    story.roll(poser, 1, 4)
    story.say(poser, "!abandon")
    report = run("audit", save(story), *["--host", "MARSHAL"] * named, "--json").json
    assert [reason for _, reason in refusals(report)] == [
        "not-allowed" if poser.is_bot else "not-entered",
        "not-host",
    ]


def test_a_host_is_known_by_account_whatever_their_nickname(audit):
    story, boss = Story(), replace(MARSHAL, nickname="Big Boss")
    story.say(User.named("Deputy"), "!race rat")
    story.say(WREN, "!join Brie")
    story.say("Tam", "!join Feta")
    story.say("Deputy", "!start")
    story.roll(boss, 2, 4)
    report = audit(story, "--host", "Deputy")
    assert (refusals(report), report["races"][0]["rulings"][-1]["who"]) == ([], "Big Boss")


@pytest.mark.parametrize("dice", ["avrae", "discobot"])
def test_a_host_can_name_a_racer_by_mention(dice, audit):
    story, odd = Story(dice), User(5, "odd", 'Odd" 20 of 20 "One' if dice == "avrae" else "Odd")
    story.open(racers=(odd, "Tam"))
    if dice == "avrae":
        story.say(MARSHAL, "!rolled <@5> 3 of 20", mentions=[odd])
    else:
        story.post(MARSHAL, '<p>!rolled <a class="mention">@Odd</a> 3 of 20</p>')
    assert rolls(audit(story))[0].endswith(f"{odd.nickname.replace(chr(34), chr(39))} 3")


def test_a_proxy_bot_cannot_join_for_anybody(audit):
    story = Story()
    story.say(MARSHAL, "!race snail")
    story.say(User(900, "Wren", "Wren", True), "!join")
    report = audit(story)
    assert (entrants(report), refusals(report)) == ([], [("Wren", "not-allowed")])


@pytest.mark.parametrize(
    "chat",
    [
        "Wren has rolled 14 out of 20",
        "```\n[20:14:03] [Render thread/INFO]: [System] [CHAT] Wren rolled 14 (from 1 to 20)\n```",
        "[20:15] Random! Wren rolls a 14 (out of 20).",
        "3/7 20:15:03.147  Wren rolls 14 (1-20)",
    ],
)
def test_pasted_chat_counts_only_from_a_host(chat, audit):
    story = Story()
    story.open()
    story.say(WREN, chat)
    story.say(MARSHAL, f"From the game:\n{chat}")
    report = audit(story)
    assert (rolls(report), refusals(report)) == (["Wren 14"], [("Wren", "forged")])
    assert report["races"][0]["unverified_lines"] == [6]


def test_speech_in_a_paste_is_its_speakers(audit):
    story = Story()
    story.say(MARSHAL, "!race snail\nStarts: 18:00 UTC\nTo Enter: !join\n<@5> !join")
    story.say(WREN, "<Marshal> !abandon")
    story.say(MARSHAL, "<Wren_7> !join\n<Tam> !join\n!start")
    report = audit(story)
    assert (entrants(report), report["races"][0]["status"]) == (["Wren_7", "Tam"], "running")


def test_deadlines_of_days_are_found_in_a_replay(audit):
    story = Story()
    story.open("snail deadline 48h")
    story.wait(hours=47)
    story.roll(WREN, 14)
    story.wait(hours=2)
    story.say("Old_Pell", "Quiet in here.")
    last = audit(story)["races"][0]["rulings"][-1]
    assert (last["via"], last["time"]) == ("deadline", "2026-03-09T20:00:00")


@pytest.mark.parametrize(
    ("dice", "body", "is_call"),
    [
        ("avrae", "* pits", True),
        ("avrae", "My options:\n* pitting\n* rolling on", False),
        ("discobot", "<ul>\n<li>pits</li>\n</ul>", True),
        ("discobot", "<ul><li>Pitting</li><li>Rolling on</li></ul>", False),
        ("discobot", "<ul><li>First<br>!retire</li></ul>", False),
    ],
)
def test_an_emote_is_a_call_and_a_list_is_not(dice, body, is_call, audit):
    story = Story(dice)
    story.open()
    story.post(WREN, body)
    assert len(audit(story)["races"][0]["rulings"]) == 4 + is_call
