"""A roll that cannot be read is reported with the settings that make it count."""

import json
import re
import tomllib

import pytest

from scripts.simulate_posts import BOTS, Story, User
from tests.support import WatchProcess, eventually
from tests.threads.support import refusals, rolls

WREN, TAM, BONES = User.named("Wren"), User.named("Tam"), User(900, "Bones", "Bones", True)


def advised(text):
    return tomllib.loads("\n".join(re.findall(r"league\.toml: (\w+ = \[.*\])$", text, re.M)))


def configure(league, settings):
    lines = (
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()
    )
    (league / "league.toml").write_text("".join(lines), "utf-8")


def race_with(bot, wording, *, replies=True):
    story = Story()
    story.open()
    for user, value in ((WREN, 14), (TAM, 2)):
        text = wording.format(id=user.id, name=user.nickname, value=value, serial=500 + value)
        mentions = [user] * ("{id}" in wording)
        story.post(bot, text, requester=user if replies else None, mentions=mentions)
    return story


@pytest.mark.parametrize("bot", [BONES, BOTS["dice-maiden"]], ids=["unknown", "built-in"])
@pytest.mark.parametrize(
    ("wording", "replies"),
    [
        ("1d20 → **{value}**", True),
        ("{name} throws a d20 and gets {value}!", False),
        ("<@{id}> rolled `1d20`: [{value}] = **{value}**", False),
        ("Roll #{serial} for {name}\nDice: 1d20\nResult: {value}", True),
        ("{name} got {value} out of 20", False),
        ("{name} rolled {value} (1-20)", False),
        ('🎲 "{name}" {{d20}} {value}', True),
        ("1d20 gives {value} (try 1)", True),
    ],
)
def test_following_the_advice_makes_a_bots_rolls_count(bot, wording, replies, audit, league):
    own = {"dice_bots": ["Sopel"], "dice_wordings": ["Cast {dice}: {value}"]}
    configure(league, own)
    story = race_with(bot, wording, replies=replies)
    report = audit(story)
    assert rolls(report) == []
    assert {reason for _, reason in refusals(report)} <= {"unclear"}
    settings = own | advised("\n".join(report["notes"]))
    assert all(settings[key][:1] == own[key] for key in own)

    configure(league, settings)
    report = audit(story)
    assert (rolls(report), report["refused"], report["notes"]) == (["Wren 14", "Tam 2"], [], [])


@pytest.mark.parametrize("command", ["check", "import", "audit", "watch"])
def test_every_command_gives_the_advice(command, run, save, league, tmp_path):
    configure(league, {"dice_bots": ["900"]})
    folder = save(race_with(BONES, "d20 → {value}"))
    expected = {"dice_wordings": ["d{sides} → {value}"]}
    if command == "watch":
        with WatchProcess(tmp_path, folder, "--host", "marshal") as watcher:
            eventually(lambda: advised(watcher.notices()) == expected)
            eventually(lambda: "unclear" in [ruling.get("reason") for ruling in watcher.rulings()])
    else:
        options = {"import": ("--host", "marshal"), "audit": ("--league", league)}
        assert advised(run(command, folder, *options.get(command, ())).out) == expected


def test_a_copy_of_a_known_bot_needs_only_its_id(audit):
    report = audit(race_with(BONES, "` {value} ` ⟵ [{value}] 1d20"))
    assert advised("\n".join(report["notes"])) == {"dice_bots": ["900"]}
    assert [finding["kind"] for finding in report["findings"]] == ["unclear roll"] * 2


def test_a_roll_in_an_embed_can_be_made_to_count(audit, league):
    story = race_with(BONES, "")
    for post, value in zip(story.posts[-2:], (14, 2), strict=True):
        post.extras = {
            "embeds": [{"title": "1d20", "fields": [{"name": "Total", "value": str(value)}]}]
        }
    configure(league, advised("\n".join(audit(story)["notes"])))
    assert rolls(audit(story)) == ["Wren 14", "Tam 2"]


def test_an_add_ons_wording_is_advised(audit, league):
    story = Story("xenforo add-on")
    story.open()
    story.post(WREN, '<span class="dice-roll">Wren casts a 20-sided die: 14</span>')
    report = audit(story)
    assert refusals(report) == [("Wren", "unclear")]
    configure(league, advised("\n".join(report["notes"])) | {"dice_selectors": ["span.dice-roll"]})
    assert rolls(audit(story)) == ["Wren 14"]


@pytest.mark.parametrize(
    ("wording", "replies", "lack"),
    [("You rolled {value}", True, "one die"), ("1d20 gives {value}", False, "whose it is")],
)
def test_what_no_setting_can_read_is_said_to_be_so(wording, replies, lack, audit):
    (note,) = audit(race_with(BONES, wording, replies=replies))["notes"]
    assert lack in note and "league.toml" not in note


def test_no_wording_makes_avraes_echo_count(audit, league):
    configure(league, {"dice_wordings": ["{name}: {dice} is {value}", "{name}: {value}/{sides}"]})
    for echo in ("{name}: 1d20 is {value}", "{name}: {value}/20"):
        report = audit(race_with(BOTS["avrae"], echo, replies=False))
        assert (rolls(report), report["notes"]) == ([], [])


def test_other_bots_and_our_own_posts_get_no_advice(audit):
    story = Story()
    story.open()
    story.post(BONES, "Wren has a total of 500 points!")
    story.post(BONES, "", extras={"embeds": [{"description": "Wren rolls 14. Tam, roll a d20."}]})
    report = audit(story)
    assert (report["notes"], report["refused"]) == ([], [])
