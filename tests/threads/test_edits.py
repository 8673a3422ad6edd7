"""G15: the first version that was seen stands, and what happens to it later is reported."""

import pytest

from scripts.simulate_posts import WAYS, Story, discord_export
from tests.support import append
from tests.threads.support import findings, rolls


@pytest.fixture
def load(run, save):
    return lambda story: run("import", save(story), "--host", "Marshal").out


@pytest.mark.parametrize("dice", WAYS)
def test_changes_are_reported_once_and_never_ruled_on(dice, load, audit, run):
    story = Story(dice)
    story.open()
    chatter, roll = story.say("Tam", "Good luck!"), story.roll("Wren", 3)
    story.roll("Tam", 9)
    load(story)
    before = run("races", 1, "--json").json

    roll.body = roll.body.replace("3", "19")
    chatter.body = Story(dice).say("Tam", "!retire").body
    del story.posts[1]
    said = load(story)
    assert [said.count(word) for word in ("edited since", "deleted", "was not there")] == [1, 1, 1]
    assert "Nothing new" in load(story)
    after = run("races", 1, "--json").json
    assert after["races"] == before["races"] and len(after["notes"]) == 3

    report = audit(story)
    assert rolls(report) == ["Wren 3", "Tam 9"]
    assert findings(report) == [
        ("edited post", 5),
        ("edited post", roll.number),
        ("deleted post", 2),
    ]


@pytest.mark.parametrize("dice", WAYS)
def test_a_post_that_is_already_marked_counts_and_is_flagged(dice, load, run, save):
    story = Story(dice)
    story.open()
    story.posts[1].edited = story.say("Old_Pell", "Typo mended.").edited = True
    assert load(story).count("marked as edited") == 1
    report = run("audit", save(story), "--json").json
    assert (report["races"][0]["entrants"], findings(report)) == (
        ["Wren", "Tam"],
        [("edited post", 2)],
    )


def test_a_call_that_is_edited_into_chatter_does_not_count(load, audit):
    story = Story()
    story.open()
    chatter = story.say("Wren", "Hmm.")
    story.roll("Wren", 14)
    load(story)
    chatter.body = "I pit"
    assert rolls(audit(story)) == ["Wren 14"]


@pytest.mark.parametrize("answered_first", [True, False])
def test_editing_a_request_cannot_change_its_die(answered_first, load, audit, run):
    story = Story("discobot")
    story.open()
    request = story.ask("Wren", 6)
    if answered_first:
        story.answer(request, 6)
    load(story)
    request.body, request.edited = request.body.replace("1d6", "1d20"), True
    if not answered_first:
        story.answer(request, 6)
    assert "edited since" in load(story)
    for report in (run("races", 1, "--json").json, audit(story)):
        assert [each["reason"] for each in report["refused"]] == ["wrong-die"]


def test_two_exports_show_an_edit_with_no_league(run, tmp_path):
    story = Story()
    story.open(racers=("Wren", "Tam", "Bo"))
    earlier = discord_export(story.posts)
    story.posts[1].body, story.posts[1].edited = "Never mind.", True
    files = [
        append(tmp_path / "new.json", discord_export(story.posts)),
        append(tmp_path / "old.json", earlier),
    ]
    report = run("audit", *files, "--json").json
    assert (report["races"][0]["entrants"][0], findings(report)) == ("Wren", [("edited post", 2)])


def test_terminal_commands_keep_their_place_when_chatter_is_deleted(load, audit, run):
    story = Story()
    for _ in range(3):
        story.say("Old_Pell", "Hello.")
    story.open()
    story.roll("Wren", 3)
    load(story)
    run("say", "!undo")
    story.roll("Wren", 14)
    load(story)
    del story.posts[:3]
    assert audit(story)["refused"] == []


def test_a_die_that_is_edited_into_chatter_does_not_count(load, audit):
    story = Story("fancydice")
    story.open()
    chatter = story.say("Wren", "Good luck!")
    chatter_with_die = story.roll("Wren", 2).body.replace("2 =&gt; 2", "20 =&gt; 20")
    load(story)
    chatter.body = chatter_with_die
    assert "was not there" in load(story)
    report = audit(story)
    assert (rolls(report), findings(report)) == (["Wren 2"], [("edited post", 5)])


def test_a_roll_from_before_the_race_is_no_edit(load):
    story = Story("fancydice")
    story.roll("Wren", 20)
    story.open()
    load(story)
    assert "Nothing new" in load(story)


@pytest.mark.parametrize("deleted", [0, 10])
def test_a_deletion_at_the_edge_of_a_page_is_found(deleted, load, audit):
    story = Story("fancydice")
    story.open(racers=[f"Racer {letter}" for letter in "ABCDEFGHIJK"])
    load(story)
    del story.posts[deleted]
    report = audit(story)
    assert len(report["races"][0]["entrants"]) == 11
    assert findings(report) == [("deleted post", deleted + 1)]


@pytest.mark.parametrize(
    ("dice", "before", "after"),
    [
        ("discobot", '<p><a href="/a">x.example</a></p>', '<aside class="onebox">Title</aside>'),
        ("discobot", '<p>See <a href="/a">x.example</a></p>', '<p>See <a href="/a">Title</a></p>'),
        ("discobot", "<img>", '<div class="lightbox-wrapper"><img>snail.png 900×600</div>'),
        ("avrae", "\nRead <#77>, <@&55>", "\nRead #rules, @Racers"),
        ("avrae", "\nWe start <t:1772913600:f>", "\nWe start 07/03/2026 20:00"),
    ],
)
def test_what_a_site_redraws_is_no_edit(dice, before, after, load):
    story = Story(dice)
    post = story.say("Marshal", "!race snail")
    command = post.body
    post.body = command + before
    load(story)
    post.body = command + after
    assert "Nothing new" in load(story)


def test_the_words_of_a_refused_command_are_not_kept_with_its_post(load, league):
    story = Story()
    story.open()
    story.say("Wren", "!away SECRET errand")
    assert "1 refused" in load(story)
    assert not any(b"SECRET" in path.read_bytes() for path in league.iterdir())
