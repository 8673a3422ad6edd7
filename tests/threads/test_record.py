"""A thread gives the same league however its posts arrive."""

import json
import sqlite3
from contextlib import closing
from itertools import permutations
from pathlib import Path

import pytest

from scripts.simulate_posts import WAYS, Story, User, discord_export, discourse_topic, forum_page
from tests.support import append, places
from tests.threads.support import refusals, rolls

HOST = ("--host", "Marshal")
WAYS_IN = [("import",), ("watch", "--once")]


def three_pages(dice):
    """Where a roll takes two posts, the second and third pages each open with a bot's answer."""
    story = Story(dice)
    story.open()
    story.say("Old_Pell", "Good luck, both.")
    for value in (3, 4, 5, 6, 7, 8, 2, 3, 4, 5):
        story.roll("Tam" if value % 2 == 0 and len(story.posts) > 5 else "Wren", value)
    while len(story.posts) < 25:
        story.say("Old_Pell", "Close one.")
    return story


def page(story, number, folder):
    platform, posts = WAYS[story.dice], story.posts[number * 10 - 10 : number * 10]
    folder.mkdir(exist_ok=True)
    if platform == "discord":
        return append(folder / f"{number}.json", discord_export(posts))
    if platform == "discourse":
        return append(folder / f"{number}.json", discourse_topic(posts))
    return append(folder / f"{number}.html", forum_page(platform, story.posts, number))


def record(run, *options):
    report = run("races", 1, "--json", *options).json
    rulings = [*report["races"][0]["rulings"], *report["refused"]]
    return [(each["line"], each["message"]) for each in rulings], report["notes"]


@pytest.mark.parametrize("order", list(permutations((1, 2, 3))), ids=str)
@pytest.mark.parametrize("dice", ["rollem", "discobot", "fancydice"])
def test_pages_come_one_by_one_in_any_order(dice, order, run, tmp_path):
    story, clean = three_pages(dice), ("--league", tmp_path / "clean")
    pages = {number: page(story, number, tmp_path / "pages") for number in order}
    run("import", *pages.values(), *HOST, *clean)
    expected = record(run, *clean)
    lacking = [n for n in order if run("import", pages[n], *HOST, fails=None).status]
    assert lacking == ([3] if (dice, order) == ("fancydice", (1, 3, 2)) else [])
    for number in lacking:
        run("import", pages[number])
    assert record(run) == expected
    for number in order:
        assert "Nothing new" in run("import", pages[number]).out
    assert record(run) == expected


@pytest.mark.parametrize("order", [(1, 3, 2), (3, 1, 2), (2, 3, 1)], ids=str)
@pytest.mark.parametrize("dice", ["rollem", "discobot", "fancydice"])
def test_pages_are_saved_into_a_watched_folder_in_any_order(dice, order, run, tmp_path):
    story, folder, clean = three_pages(dice), tmp_path / "pages", ("--league", tmp_path / "clean")
    for number in order:
        page(story, number, folder)
        run("watch", folder, *HOST, "--once", fails=None, after_notices=True)
    run("import", folder, *HOST, *clean)
    assert record(run) == record(run, *clean)


@pytest.mark.parametrize("command", WAYS_IN)
def test_a_late_post_changes_a_finished_race_only_with_merge(command, run, save):
    story = Story("xenforo add-on")
    story.open()
    story.roll("Wren", 9)
    story.roll("Tam", 5)
    story.roll("Wren", 2)
    story.roll("Tam", 20)
    story.say("Marshal", "!finish")
    held = story.posts.pop(7)
    run(*command, save(story), *HOST)
    before = places(run("races", "--json").json)
    story.posts.insert(7, held)
    for _ in range(2):
        said = run(*command, save(story), *HOST)
        assert places(run("races", "--json").json) == before
        assert "--merge" in said.out + said.err or (_ and command[0] == "watch")
    run("import", save(story), "--merge")
    report = run("races", 1, "--json").json
    assert places(report) != before and rolls(report)[-1] == "Tam 20"
    assert [each["line"] for each in report["races"][0]["rulings"]] == list(range(1, 10))


def test_a_late_post_is_not_deleted_for_being_missing_from_an_earlier_export(run, tmp_path):
    story = Story()
    story.open(racers=("Wren", "Tam", "Bo"))
    earlier = append(tmp_path / "old.json", discord_export(story.posts[:2] + story.posts[3:]))
    run("import", earlier, *HOST)
    later = append(tmp_path / "new.json", discord_export(story.posts))
    assert "deleted" not in run("import", earlier, later).out
    assert run("races", "--json").json["races"][0]["entrants"] == ["Wren", "Tam", "Bo"]


def test_a_bot_that_is_trusted_later_counts_on_every_page(run, league, tmp_path):
    story, bot = Story(), User(77, "Knuckles", "Knuckles", True)
    story.open()
    for turn in range(10):
        roller = User.named(("Wren", "Tam")[turn % 2])
        story.post(bot, f"<@{roller.id}> threw 1d20 and got {turn % 5 + 4}", mentions=[roller])
    pages = [page(story, number, tmp_path / "pages") for number in (1, 2)]
    run("import", *pages, *HOST)
    settings = {"dice_bots": ["77"], "dice_wordings": ["{name} threw {dice} and got {value}"]}
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    (league / "league.toml").write_text("".join(lines))
    for each in pages:
        assert "was not there" not in run("import", each, *HOST).out
    report = run("races", 1, "--json").json
    assert (len(rolls(report)), refusals(report)) == (10, [])


def test_a_host_who_is_named_later_is_obeyed(run, save):
    story = Story("discobot")
    story.open()
    story.roll("Wren", 14)
    story.say("Steward", "!finish")
    run("import", save(story), *HOST)
    run("import", save(story), "--host", "Steward")
    report = run("races", 1, "--json").json
    assert (report["races"][0]["status"], refusals(report)) == ("finished", [])


def test_a_race_in_a_thread_never_lapses(run, save):
    story = Story()
    story.open()
    run("import", save(story), *HOST)
    story.wait(days=40)
    story.roll("Wren", 14)
    story.say("Marshal", '!race snail "Another"')
    run("import", save(story))
    report = run("races", "--json").json
    assert len(report["races"]) == 1 and rolls(run("races", 1, "--json").json) == ["Wren 14"]


@pytest.mark.parametrize("command", WAYS_IN)
def test_deadlines_fall_alike_post_by_post_and_all_at_once(command, run, save, tmp_path):
    story, clean = Story(), ("--league", tmp_path / "clean")
    story.open("snail deadline 48h")
    for hours, racer in ((47, "Wren"), (3, ""), (1, "Tam"), (50, ""), (1, "Wren"), (60, "")):
        story.wait(hours=hours)
        story.roll(racer, 4) if racer else story.say("Old_Pell", "Anybody there?")
        run(*command, save(story), *HOST)
    run("import", save(story), *HOST, *clean)
    assert record(run) == record(run, *clean)
    assert sum("out of time" in message for _, message in record(run)[0]) >= 3


def test_a_deadline_passes_on_a_page_of_chatter_that_was_imported_first(run, tmp_path):
    story = Story()
    story.open("snail deadline 48h")
    story.roll("Wren", 4)
    story.wait(hours=50)
    story.say("Old_Pell", "Anybody there?")
    for name, posts in (("b.json", story.posts[-1:]), ("a.json", story.posts[:-1])):
        run("import", append(tmp_path / name, discord_export(posts)), *HOST)
    assert "Tam is out of time" in run("races", 1).out


def interrupted():
    """The league in `thread-format-2.sql` has watched all but the last five of these posts."""
    story = Story("discobot")
    story.open()
    story.say("Tam", "!abandon")
    story.say("Wren", "!status")
    for racer, value in (("Wren", 14), ("Tam", 9), ("Wren", 12), ("Tam", 15)):
        story.roll(racer, value)
    story.say("Old_Pell", "Close one.")
    story.say("Marshal", "!finish")
    return story


@pytest.mark.parametrize("command", WAYS_IN)
def test_a_league_of_format_2_carries_on_in_mid_race(command, run, save, league, tmp_path):
    with closing(sqlite3.connect(league / "league.db")) as db:
        db.executescript((Path(__file__).parent / "thread-format-2.sql").read_text("utf-8"))
    folder, clean, older = save(interrupted()), ("--league", tmp_path / "clean"), Story()
    run("import", folder, *HOST, *clean)
    run(*command, folder, *HOST)
    assert record(run) == record(run, *clean)
    older.wait(days=-30)
    older.open(racers=("Tam", "Bo"))
    run("import", folder, append(tmp_path / "older.json", discord_export(older.posts)), *HOST)
    assert record(run) == record(run, *clean)
    assert len(run("races", "--json").json["races"]) == 2
