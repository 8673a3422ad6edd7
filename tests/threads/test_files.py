"""Exports and saved pages, as people really come by them."""

import gzip
import json
import quopri

import pytest
import tomlkit

from adjudicator.games.catalogue import GAMES
from scripts.simulate import START, Simulation
from scripts.simulate_past import past_race
from scripts.simulate_posts import WAYS, Story, discord_export, discourse_topic, forum_page
from tests.support import FIXTURES, WatchProcess, append, contains, eventually, places
from tests.threads.support import rolls

HOST = ("--host", "Marshal")


def season(dice, game="snail", races=1):
    return Story(dice).retell(Simulation(7).season(races, 4, game))


PAGE = forum_page("phpbb", season("fancydice").posts, 1)


def outcome(report):
    results = [race["results"] for race in report["races"]]
    return results, [(each["who"], each["reason"]) for each in report["refused"]]


@pytest.mark.parametrize("name", ["car-discord", "car-discourse"])
def test_the_examples(name, run):
    expected = json.loads((FIXTURES / "logs" / f"{name}.expected.json").read_text())
    report = run("audit", FIXTURES / "logs" / f"{name}.json", *HOST, "--json").json
    assert contains(report["races"], expected["races"])
    assert [each["line"] for each in report["refused"]] == expected["refused_lines"]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("dice", WAYS)
def test_every_game_comes_out_as_it_does_from_a_log(dice, game, audit, run, log):
    append(log, "".join(f"{line}\n" for line in Simulation(7).season(2, 4, game)))
    expected = run("audit", log, *HOST, "--json").json
    assert {race["status"] for race in expected["races"]} == {"finished"}
    assert outcome(audit(season(dice, game, 2))) == outcome(expected)


@pytest.mark.parametrize("dice", WAYS)
def test_a_thread_counts_once_and_a_longer_copy_adds_the_rest(dice, run, save, audit):
    story = season(dice)
    whole = story.posts
    for end in (21, 22, len(whole)):
        story.posts = whole[:end]
        run("import", save(story, f"up to {end}"), *HOST)
    assert "Nothing new" in run("import", save(story, "again")).out
    assert places(run("races", "--json").json) == places(audit(story))


def test_parts_come_in_any_order_and_may_overlap(run, tmp_path, audit):
    story = season("rollem")
    parts = [
        append(tmp_path / name, discord_export(story.posts[start:end]))
        for name, start, end in (("b.json", 31, 60), ("c.json", 50, None), ("a.json", 0, 31))
    ]
    report, whole = run("audit", *parts, *HOST, "--json").json, audit(story)
    assert [r["line"] for r in report["refused"]] == [r["line"] for r in whole["refused"]]
    assert places(report) == places(whole)


def test_a_missing_page_is_named_and_never_imported_over(run, save):
    folder = save(season("fancydice"))
    (folder / "Races - Page 3.html").unlink()
    assert "lacks page 3" in run("audit", folder).out
    assert "lacks page 3" in run("import", folder, *HOST, fails=True).err
    run("import", folder / "Races - Page 2.html", folder / "Races - Page 1.html", *HOST)
    assert "page 3" in run("import", folder / "Races - Page 4.html", fails=True).err


def test_a_topic_saved_with_only_its_first_posts_says_so(run, tmp_path):
    posts = season("discobot").posts
    topic = append(tmp_path / "9.json", discourse_topic(posts[:20], posts))
    assert f"last {len(posts) - 20} posts" in run("audit", topic).out
    later = append(tmp_path / "more.json", discourse_topic(posts[40:]))
    assert "lacks 20 posts" in run("import", topic, later, *HOST, fails=True).err


def test_earlier_pages_can_be_imported_later(run, tmp_path):
    story = season("avrae", races=2)
    cut = next(at for at, post in enumerate(story.posts) if "Prix 2" in post.body)
    run("import", append(tmp_path / "late.json", discord_export(story.posts[cut:])), *HOST)
    for _ in range(2):
        run("import", append(tmp_path / f"all{_}.json", discord_export(story.posts)))
    races = run("races", "--json").json["races"]
    assert [(race["name"][-1], race["status"]) for race in races] == [
        ("1", "finished"),
        ("2", "finished"),
    ]


def test_two_threads_with_the_same_race_are_two_races(run, tmp_path):
    story = season("avrae")
    files = [append(tmp_path / f"{n}.json", discord_export(story.posts, n)) for n in (2, 3)]
    assert len(run("import", *files, *HOST, "--json").json["races"]) == 2


def as_one_file(html):
    body = quopri.encodestring(html.encode()).decode()
    return (
        "From: <Saved by a browser>\r\nMIME-Version: 1.0\r\n"
        'Content-Type: multipart/related; boundary="b"\r\n\r\n--b\r\n'
        "Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
        f"{body}\r\n--b--\r\n"
    ).encode()


@pytest.mark.parametrize(
    ("dice", "encode"),
    [
        *(
            (dice, lambda text: text.encode("utf-8-sig"))
            for dice in ("avrae", "discobot", "fancydice")
        ),
        *(
            (dice, lambda text: text.encode("utf-16"))
            for dice in ("avrae", "discobot", "fancydice")
        ),
        ("avrae", lambda text: gzip.compress(text.replace("\n", "\r\n").encode())),
        ("fancydice", lambda text: text.replace("!join", "&nbsp;!join\xa0").encode("cp1252")),
        ("fancydice", lambda text: f"<!-- saved from url=(0014) -->\n{text}".encode()),
        ("fancydice", as_one_file),
    ],
)
def test_the_way_it_is_saved_makes_no_difference(dice, encode, save, run, tmp_path):
    story = Story(dice)
    story.open(racers=("Zoë", "Tam"))
    story.roll("Zoë", 14)
    (page,) = save(story).iterdir()
    copy = append(tmp_path / "no suffix", encode(page.read_text("utf-8")))
    assert rolls(run("audit", copy, "--json").json) == ["Zoë 14"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", 'AuthorID,Author,Date,Content\n"1","wren","2026","!join"\n', "as JSON"),
        ("a.txt", f"{'=' * 62}\nGuild: Downs\nChannel: track\n", "as JSON"),
        ("a.html", '<!DOCTYPE html><div class="chatlog"><div class="chatlog__message">', "as JSON"),
        ("a.html", '<html><form><input type="password"></form></html>', "login page"),
        ("a.html", "<html><body>A shop</body></html>", "no thread of a forum that is known"),
        ("a.html", PAGE[: PAGE.index("!start")], "cut off"),
        ("a.html", PAGE.replace('"post"', '"post pm"'), "private"),
        ("a.html", PAGE.replace("/viewtopic.php", "/messenger/5/"), "private"),
        ("a.html", "<html>" + "<div>" * 100_000, "nested"),
        ("a.html", '<html><meta name="generator" content="Discourse 3">', "topic's address"),
        ("a.json", discord_export(season("avrae").posts)[:5000], "cut off"),
        ("a.json", discord_export([]).replace("GuildText", "DirectText"), "private"),
        ("a.json", discourse_topic([])[:-1] + ', "archetype": "private_message"}', "private"),
        ("a.json", '{"errors": ["Log in"], "error_type": "not_logged_in"}', "Log in"),
        ("a.json", '{"name": "a package"}', "not JSON from"),
        ("a.json", '{"guild": ' + "[" * 100_000, "a.json"),
    ],
    ids=lambda value: value[:20],
)
@pytest.mark.parametrize("command", ["audit", "import"])
def test_what_cannot_be_used_says_why(command, name, text, cause, run, tmp_path):
    assert cause in run(command, append(tmp_path / name, text), *HOST, fails=True).err


def test_other_files_in_a_folder_are_passed_over(run, save):
    folder = save(season("avrae"))
    run("audit", folder, "--report", folder / "report.html")
    append(folder / "settings.json", '{"theme": "dark"}')
    assert len(run("audit", folder, "--json").json["races"]) == 1


def test_an_export_is_watched_through_being_rewritten(run, tmp_path, audit):
    story, export = season("avrae"), tmp_path / "track.json"
    export.write_text(discord_export(story.posts[:30]))
    run("watch", export, *HOST, "--once")
    export.write_text(discord_export(story.posts[:60])[:-500])
    assert "cut off" in run("watch", "--once", fails=True, after_notices=True).err
    export.write_text(discord_export(story.posts[:60]))
    append(tmp_path / "track [part 2].json", discord_export(story.posts[60:]))
    run("watch", "--once")
    assert places(run("races", "--json").json) == places(audit(story))


def test_no_prose_or_key_is_kept_or_shown(run, league, tmp_path):
    story = Story("invision add-on")
    story.open()
    for _ in range(6):
        story.say("Wren", "My secret plan.\n!pit\n!jion secretly")
    page = append(tmp_path / "page.html", forum_page("invision", story.posts * 2, 2))
    pages = [append(tmp_path / "first.html", forum_page("invision", story.posts, 1)), page]
    shown = run("import", *pages, *HOST).out + run("races", 1).out
    shown += run("audit", *pages, "--full", "--report", tmp_path / "report.html").out
    kept = b"".join(file.read_bytes() for file in (*league.iterdir(), tmp_path / "report.html"))
    assert "forum.example/topic/9-races/?do=findComment&comment=1015" in shown
    for private in ("secret", "s3cret"):
        assert private not in shown and private.encode() not in kept


@pytest.mark.parametrize("game", GAMES)
def test_a_race_with_no_commands_is_reconstructed_over_days(game, run, save, tmp_path):
    past = past_race(game, 1)
    story = Story("avrae").retell(past.lines)
    for post in story.posts:
        post.at += (post.at - START) * 3000
    card = append(
        tmp_path / "card.toml", tomlkit.dumps({"race": past.card.race, "stats": past.card.stats})
    )
    assert list(map(dict, places(run("audit", save(story), "--card", card, "--json").json))) == [
        past.results
    ]


def test_a_page_that_was_saved_before_it_was_full_is_asked_for_again(run, tmp_path, audit):
    story, folder = season("fancydice"), tmp_path / "pages"
    folder.mkdir()
    (folder / "1.html").write_text(forum_page("phpbb", story.posts[:8], 1))
    run("watch", folder, *HOST, "--once")
    for page in range(2, len(story.posts) // 10 + 2):
        (folder / f"{page}.html").write_text(forum_page("phpbb", story.posts, page))
    assert "all of page 1" in run("watch", "--once", fails=True, after_notices=True).err
    (folder / "1.html").write_text(forum_page("phpbb", story.posts, 1))
    run("watch", "--once")
    assert places(run("races", "--json").json) == places(audit(story))


@pytest.mark.parametrize("command", [("import",), ("watch", "--once")])
def test_a_later_part_that_comes_first_loses_nothing(command, run, tmp_path, audit):
    story, folder = season("avrae"), tmp_path / "parts"
    folder.mkdir()
    for name, posts in (("a [part 2].json", story.posts[20:]), ("a.json", story.posts[:20])):
        append(folder / name, discord_export(posts))
        run(*command, folder, *HOST)
    assert places(run("races", "--json").json) == places(audit(story))


def test_a_race_runs_on_into_pages_that_were_imported_first(run, tmp_path, audit):
    story = season("avrae", races=2)
    for name, posts in (("late.json", story.posts[20:]), ("all.json", story.posts)):
        run("import", append(tmp_path / name, discord_export(posts)), *HOST)
    assert places(run("races", "--json").json) == places(audit(story))


def test_pages_may_be_saved_into_a_folder_that_is_already_watched(tmp_path, save):
    (tmp_path / "saved").mkdir()
    with WatchProcess(tmp_path, tmp_path / "saved", *HOST) as watcher:
        eventually(watcher.notices)
        story = Story("fancydice")
        story.open()
        save(story)
        assert eventually(lambda: watcher.rulings()[3:])[0]["line"] == 4
