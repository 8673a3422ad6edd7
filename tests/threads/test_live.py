"""Races that run live, against loopback stand-ins."""

import threading
import time
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest
from flask import Response, redirect

from adjudicator.net import http
from scripts.simulate import Simulation
from scripts.simulate_posts import (
    WAYS,
    Story,
    discord_export,
    discord_message,
    discourse_topic,
    forum_page,
)
from tests.output.services.stand_ins import DAY, HOUR, TOKEN, DiscordStandIn, pass_time
from tests.support import WatchProcess, append, eventually, places
from tests.threads.stand_ins import Board, Discourse, Guild
from tests.threads.support import rolls

HOST = ("--host", "Marshal")
SITES = ["avrae", "discobot", "fancydice", "invision add-on", "xenforo add-on"]


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("ADJUDICATOR_DISCORD_TOKEN", TOKEN)
    with ExitStack() as stack:

        def serve(*stories):
            platform = WAYS[stories[0].dice]
            if platform == "discord":
                return stack.enter_context(Guild(dict(enumerate(stories, 2))))
            threads = dict(enumerate(stories, 9))
            site = Discourse(threads) if platform == "discourse" else Board(platform, threads)
            return stack.enter_context(site)

        yield serve


@pytest.fixture
def once(run):
    def once(*addresses, **how):
        outcome = run("watch", *addresses, *HOST, "--once", **how)
        # A real process would take them with it. Here one could use up the next run's faults.
        eventually(lambda: all(thread.name != "poller" for thread in threading.enumerate()))
        return outcome

    return once


def connect_forum(monkeypatch, site):
    for name, value in (("TOPIC", site.address()), ("USER", "Marshal"), ("KEY", TOKEN)):
        monkeypatch.setenv(f"ADJUDICATOR_DISCOURSE_{name}", value)


def now():
    return datetime.now(UTC).replace(tzinfo=None)


@pytest.mark.parametrize("dice", SITES)
def test_a_race_runs_through_pages_an_edit_a_rate_limit_and_restarts(
    dice, serve, once, run, audit, monkeypatch
):
    story = Story(dice).retell(Simulation(7).season(2, 4, "car"))
    whole, expected = story.posts, places(audit(story))
    site = serve(story)
    with DiscordStandIn() as webhook:
        monkeypatch.setenv("ADJUDICATOR_DISCORD_WEBHOOK", webhook.url)
        story.posts = whole[:25]
        said = once(site.address()).err
        whole[1].body, whole[1].edited = "Never mind.", True
        story.posts = whole[:33]
        site.faults, site.requests = [({"retry_after": 0.3}, 429, {"Retry-After": "0.3"})], []
        said += once().err
        assert site.requests[1][1] - site.requests[0][1] >= 0.3
        story.posts = whole
        said += once().err
    assert said.count("edited since") == 1
    assert places(run("races", "--json").json) == expected
    assert [title for title in webhook.titles if "result" in title] == [
        "Grand Prix 1: result",
        "Grand Prix 2: result",
    ]


@pytest.mark.parametrize("dice", ["avrae", "discobot"])
def test_a_real_watcher_posts_each_race_back_to_its_own_thread(
    dice, serve, tmp_path, monkeypatch, run
):
    stories = [Story(dice, now(), first_id) for first_id in (1000, 9000)]
    for story, name in zip(stories, ("North", "South"), strict=True):
        story.open(f'snail "{name}"')
    site = serve(*stories)
    if dice == "discobot":
        connect_forum(monkeypatch, site)
    with WatchProcess(tmp_path, *map(site.address, site.stories), *HOST) as watcher:
        eventually(lambda: len(watcher.rulings()) == 8)
        assert "Several races" in run("say", "!finish", fails=True).err
        roll = stories[1].roll("Tam", 20)
        stories[1].say("Marshal", "!finish")
        eventually(lambda: len(watcher.rulings()) == 10)
        eventually(lambda: "Season 1" in site.text)
        if dice == "discobot":
            eventually(lambda: "South: finished" in stories[1].posts[-1].body)
        links = [ruling["link"] for ruling in watcher.rulings()]
    assert links[8].endswith(f"/1/3/{roll.id}" if dice == "avrae" else f"/t/10/{roll.number}")
    assert TOKEN not in watcher.notices()
    if dice == "avrae":
        assert {key[0]: m["embeds"][0]["title"][:5] for key, m in site.messages.items()} == {
            "2": "North",
            "3": "South",
        }


def test_our_own_posts_are_never_read_as_the_hosts(serve, once, monkeypatch, run):
    story = Story("discobot")
    story.open(racers=("!abandon", "Wren has rolled 20 out of 20"))
    story.roll("!abandon", 14)
    site = serve(story)
    connect_forum(monkeypatch, site)
    once(site.address())
    story.say("Old_Pell", "!status")
    story.say("Old_Pell", "!standings")
    assert once().out.count("asks for") == 2
    assert (len(site.messages), once().out) == (3, "")


@pytest.mark.parametrize("dice", SITES)
def test_a_poll_that_finds_nothing_does_not_grow_with_the_thread(dice, serve, watching_online):
    costs = []
    for length in (150, 1500):
        story = Story(dice, first_id=10_000)
        for _ in range(length):
            story.say("Old_Pell", "Quiet in here.")
        costs.append(watching_online(serve(story)))
    (few, small), (many, large) = costs
    assert few == many == 1 and large < 1.1 * small


@pytest.fixture
def watching_online(league):
    from adjudicator.settings.model import Settings
    from adjudicator.sites import poller_for

    def cost_of_an_idle_poll(site):
        poller = poller_for(site.address(), Settings(), league)
        poller._put = lambda pages_read: None
        poller.turn()
        site.served.clear()
        poller.turn()
        return len(site.served), sum(size for _, size in site.served)

    return cost_of_an_idle_poll


def test_an_older_discourse_is_followed_by_its_list_of_posts(serve, tmp_path):
    story = Story("discobot")
    story.open()
    site = serve(story)
    site.has_tail = False
    with WatchProcess(tmp_path, site.address(), *HOST) as watcher:
        eventually(watcher.rulings)
        del story.posts[3]
        story.say("Wren", "!pit")
        eventually(lambda: len(watcher.rulings()) == 5 and "deleted" in watcher.notices())


@pytest.mark.parametrize("dice", ["fancydice", "xenforo add-on"])
def test_a_post_that_moves_up_a_page_is_not_missed(dice, serve, once):
    story = Story(dice)
    story.open()
    for _ in range(7):
        story.say("Old_Pell", "Spam.")
    site = serve(story)
    once(site.address(page=2))
    del story.posts[4:]
    story.roll("Wren", 14)
    for _ in range(8):
        story.say("Old_Pell", "Sorry.")
    assert "Wren rolls 14" in once().out


def test_a_thread_that_was_imported_is_followed_from_there(serve, once, run, save):
    story = Story("discobot")
    story.open()
    run("import", save(story), *HOST)
    story.roll("Wren", 14)
    assert [
        line.split()[2] for line in once(serve(story).address()).out.splitlines() if "line" in line
    ] == ["6"]


@pytest.mark.parametrize("dice", SITES)
def test_an_address_can_be_audited(dice, serve, run, audit, league):
    story = Story(dice).retell(Simulation(7).season(1, 4))
    report = run("audit", serve(story).address(), *HOST, "--league", league, "--json").json
    assert places(report) == places(audit(story))


@pytest.mark.parametrize("dice", ["avrae", "discobot"])
def test_a_reminder_is_posted_once_and_a_deadline_holds_across_restarts(
    dice, serve, once, monkeypatch
):
    story = Story(dice, now())
    story.wait(hours=-40)
    story.open("snail deadline 48h")
    story.roll("Wren", 14)
    site = serve(story)
    if dice == "discobot":
        connect_forum(monkeypatch, site)
    assert "left to roll: Tam" in once(site.address()).err
    assert once().out == ""
    assert site.text.lower().count("time runs out") == 1 and "UTC" in site.text


def test_a_roll_that_is_in_time_beats_a_deadline_that_has_passed_since(serve, once):
    story = Story("discobot", now())
    story.wait(hours=-49)
    story.open("snail deadline 48h")
    story.wait(hours=47)
    story.roll("Wren", 14)
    site = serve(story)
    site.faults = [503]
    out = once(site.address()).out
    assert "Wren rolls 14" in out and "Tam is out of time" in out and "Wren is out" not in out


@pytest.mark.parametrize(
    ("dice", "fault", "cause"),
    [
        ("fancydice", ('<html><input type="password"></html>', 200), "login page"),
        ("xenforo add-on", 403, "login page"),
        ("fancydice", ("<html><p>A shop</p></html>", 200), "no thread of a forum that is known"),
        ("fancydice", 404, "no such thread"),
        ("fancydice", redirect("http://localhost:9/login"), "another host"),
        ("discobot", ({"error_type": "not_logged_in"}, 403), "login page"),
        ("discobot", ('<html><input type="password"></html>', 200), "login page"),
        ("avrae", ({"code": 50001}, 403), "no access"),
        ("avrae", ({"code": 10003}, 404), "no such channel"),
        ("avrae", {"type": 1}, "private"),
    ],
)
def test_what_keeps_a_thread_from_being_read_is_named(dice, fault, cause, serve, run):
    site = serve(Story(dice))
    site.faults = [fault] * 50
    assert cause in run("watch", site.address(), *HOST, fails=True).err


def test_a_token_or_an_intent_that_is_wrong_is_named_and_nothing_is_lost(serve, once, monkeypatch):
    story = Story()
    story.open()
    site = serve(story)
    site.has_intent = False
    assert "Message Content Intent" in once(site.address(), fails=True).err
    for token, cause in (("", "needs a bot's token"), ("wr0ng", "refuses the bot's token")):
        monkeypatch.setenv("ADJUDICATOR_DISCORD_TOKEN", token)
        said = once(site.address(), fails=True).err
        assert cause in said and "wr0ng" not in said
    site.has_intent = True
    monkeypatch.setenv("ADJUDICATOR_DISCORD_TOKEN", TOKEN)
    assert "starts Cup" in once(site.address()).out


def test_a_next_page_on_another_host_is_not_fetched(serve, once):
    story = Story("xenforo add-on").retell(Simulation(7).season(1, 4))
    site, other = serve(story), serve(story)
    site.root, address = other.root, site.address()
    assert "another host" in once(address, fails=True, after_notices=True).err
    assert other.requests == []


def endless(piece, pause):
    while True:
        yield piece
        time.sleep(pause)


@pytest.mark.parametrize(
    ("piece", "pause", "cause"),
    [(b" " * 10**6, 0, "too large"), (b" ", 0.02, "in time")],
    ids=["size", "time"],
)
def test_an_answer_is_bounded(piece, pause, cause, serve, run, monkeypatch):
    monkeypatch.setattr(http, "WHOLE_ANSWER_SECONDS", 0.2 if pause else 30)
    site = serve(Story("fancydice"))
    site.faults = [Response(endless(piece, pause)) for _ in range(9)]
    assert cause in run("audit", site.address(), fails=True).err


def test_a_post_that_was_only_missing_from_a_stale_page_is_back(serve, once, run):
    story = Story("xenforo add-on")
    story.open()
    once(serve(story).address())
    start = story.posts.pop()
    assert "deleted" in once().err
    story.posts.append(start)
    assert "there again" in once().err
    assert run("races", 1, "--json").json["notes"] == []


def test_a_post_whose_date_cannot_be_read_is_in_time(serve, once, monkeypatch):
    story = Story("fancydice", now())
    story.wait(hours=-49)
    story.open("snail deadline 48h")
    story.roll("Wren", 14)
    site = serve(story)
    page = forum_page("phpbb", story.posts, 1, site.root)
    dated, _, rest = page.rpartition("&raquo;")
    site.faults = [f"{dated}&raquo; am {rest}"]
    out = once(site.address()).out
    assert "Wren rolls 14" in out and "Wren is out of time" not in out


def test_a_bot_that_is_still_thinking_is_waited_for(serve, once):
    story = Story("dice-maiden", now())
    story.open()
    site = serve(story)
    once(site.address())
    thinking = discord_message(story.roll("Wren", 14)) | {"content": "", "flags": 128}
    site.faults = [None, [thinking], [thinking]]
    assert once().out == ""
    assert "Wren rolls 14" in once().out


def test_a_post_whose_answer_is_lost_is_not_repeated(serve, once):
    story = Story()
    story.open()
    site = serve(story)
    site.lost_answers = 1
    once(site.address())
    assert site.titles == ["Cup: round 1"]


@pytest.mark.parametrize(
    ("is_thread", "is_locked", "advice"),
    [
        (False, False, "Allow the bot to Send Messages, Embed Links"),
        (True, False, "Allow the bot to Send Messages in Threads, Embed Links"),
        (True, True, "The thread is locked"),
    ],
)
def test_what_keeps_the_bot_from_posting_is_named(is_thread, is_locked, advice, serve, once):
    story = Story()
    story.open()
    site = serve(story)
    site.may_post, site.is_thread, site.is_locked = False, is_thread, is_locked
    assert f'saying "Missing Permissions". {advice}' in once(site.address()).err
    site.may_post, site.is_locked = True, False
    once()
    assert site.titles == ["Cup: round 1"]


def test_the_bot_reopens_an_archived_thread_and_answers_and_withdraws_there(serve, once, run):
    story = Story()
    story.open()
    site = serve(story)
    once(site.address())
    site.is_archived = True
    run("say", "!finish")
    assert "Discord" not in once().err
    assert site.titles == ["Cup: round 1", "Cup: finished", "Cup: result"]
    story.say("Marshal", "!penalty Wren 1 rude")
    story.say("Wren", "!standings")
    once()
    assert len(site.messages) == 4


def test_the_bots_token_is_never_quoted(serve, once, monkeypatch):
    story = Story()
    story.open()
    site = serve(story)
    site._keep = lambda *_: ({"code": 50035, "message": f"Bad header: Bot {TOKEN}"}, 400)
    assert '"Bad header: Bot ..."' in once(site.address()).err


@pytest.fixture
def topics(serve, once, monkeypatch):
    """Starts a race in each of so many topics. The league's post is in another."""

    def topics(count=1):
        stories = [Story("discobot", first_id=1000 * n) for n in range(1, count + 2)]
        for story in stories[:-1]:
            story.open()
        site = serve(*stories)
        connect_forum(monkeypatch, site)
        monkeypatch.setenv("ADJUDICATOR_DISCOURSE_TOPIC", site.address(9 + count))
        once(*map(site.address, range(9, 9 + count)))
        return site, *stories

    return topics


def ours(site, story):
    """The first line of each post that the adjudicator has made in a topic."""
    texts = (site.messages[post.id] for post in story.posts if post.id in site.messages)
    return [text.partition("\n")[0].removeprefix("## ") for text in texts]


def test_a_race_of_days_goes_on_in_new_posts(topics, once, monkeypatch):
    site, story, league = topics()
    pass_time(monkeypatch, DAY + 1)
    story.roll("Wren", 14)
    story.roll("Tam", 5)
    said = once().err
    pass_time(monkeypatch, DAY + 1)
    story.say("Marshal", "!finish")
    assert "Discourse" not in said + once().err
    expected = ["Cup: round 1", "Cup: round 2", "Cup: finished"]
    assert ours(site, story) == ours(site, league) == expected


def test_with_no_edits_left_a_result_and_its_withdrawal_are_new_posts(topics, once):
    site, story, league = topics()
    site.edits = [time.time()] * 30
    story.roll("Wren", 14)
    assert "edits for the day are used up" in once().err
    story.say("Marshal", "!finish")
    assert "Discourse" not in once().err
    assert ours(site, story) == ours(site, league) == ["Cup: round 1", "Cup: finished"]
    story.say("Marshal", "!undo")
    once()
    assert "withdrawn the result of race 1" in ours(site, story)[-1]


def test_two_withdrawn_results_do_not_repeat_each_other(topics, once, monkeypatch):
    site, *stories, _ = topics(2)
    for story in stories:
        story.say("Marshal", "!finish")
    once()
    pass_time(monkeypatch, DAY + 1)
    for story in stories:
        story.say("Marshal", "!undo")
    assert "Discourse" not in once().err
    assert [sum("withdrawn" in post for post in ours(site, story)) for story in stories] == [1, 1]


def test_an_answer_that_would_repeat_the_last_is_dropped(topics, once, monkeypatch):
    site, story, _ = topics()
    said = []
    for seconds in (60, 300, 0):
        story.say("Wren", "!standings")
        said.append("too similar" in once().err)
        pass_time(monkeypatch, seconds)
    assert said == [False, True, False] and len(ours(site, story)) == 3


def test_a_result_that_would_be_a_fourth_reply_is_edited_in_until_somebody_posts(topics, once, run):
    site, story, _ = topics()
    story.say("Wren", "!status\n!standings")
    once()
    site._created[site._add(9)] = time.time()  # The host's own reply, from the same account.
    run("say", "!finish")
    assert "3 consecutive replies" in once().err
    assert ours(site, story)[0] == "Cup: finished"
    story.say("Wren", "Well raced.")
    assert "Discourse" not in once().err
    assert ours(site, story)[-1] == "Cup: finished"


def test_two_busy_races_share_a_days_edits_and_leave_some_for_their_results(
    topics, once, monkeypatch
):
    site, *stories, _ = topics(2)
    for _ in range(23):
        pass_time(monkeypatch, HOUR)
        for story in stories:
            story.roll("Wren", 5)
            story.roll("Tam", 5)
        once()
    for story in stories:
        [title] = ours(site, story)
        assert int(title.removeprefix("Cup: round ")) >= 15
        story.say("Marshal", "!finish")
    once()
    assert all(ours(site, story) == ["Cup: finished"] * 2 for story in stories)
    assert site.refusals == []


def test_a_roll_in_an_earlier_race_keeps_a_later_result_in_the_leagues_post(
    topics, once, monkeypatch
):
    site, earlier, later, league = topics(2)
    later.say("Marshal", "!finish")
    once()
    pass_time(monkeypatch, HOUR)
    earlier.roll("Wren", 14)
    once()
    raw = site.messages[league.posts[-1].id]
    assert raw.startswith("## Cup: round 1") and "Cup: finished" in raw and "After 1 race" in raw


def test_closing_waits_out_the_gap_between_two_new_posts(serve, once, monkeypatch):
    story, league = Story("discobot"), Story("discobot", first_id=9000)
    story.open()
    site = serve(story, league)
    site.post_gap = 5
    connect_forum(monkeypatch, site)
    monkeypatch.setenv("ADJUDICATOR_DISCOURSE_TOPIC", site.address(10))
    assert "Discourse" not in once(site.address()).err
    assert ours(site, story) == ours(site, league) == ["Cup: round 1"]


@pytest.mark.parametrize("dice", SITES)
def test_a_post_that_was_held_for_approval_takes_its_place(dice, serve, once, run):
    story = Story(dice)
    story.open(racers=("Wren", "Tam", "Bo"))
    story.roll("Tam", 14)
    held = story.posts.pop(2)
    once(serve(story).address())
    story.posts.insert(2, held)
    assert "Tam rolls 14" in once().out
    report = run("races", 1, "--json").json
    lines = [each["line"] for each in report["races"][0]["rulings"]]
    assert lines == [1, 2, 3, 4, 5, len(story.posts)]
    assert (report["refused"], report["notes"], once().out) == ([], [], "")


@pytest.mark.parametrize("dice", ["avrae", "discobot"])
def test_players_are_the_same_in_a_file_and_at_its_address(dice, serve, once, run, tmp_path):
    story = Story(dice)
    story.open()
    site = serve(story)
    write = discord_export if dice == "avrae" else discourse_topic
    run("import", append(tmp_path / "first.json", write(story.posts)), *HOST)
    story.roll("Wren", 14)
    once(site.address())
    story.roll("Tam", 9)
    story.say("Marshal", "!finish")
    run("import", append(tmp_path / "second.json", write(story.posts)))
    report = run("races", 1, "--json").json
    assert (rolls(report), report["refused"]) == (["Wren 14", "Tam 9"], [])
