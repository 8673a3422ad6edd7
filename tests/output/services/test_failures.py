"""What is owed gets there in the end, once, however a service misbehaves."""

import errno

import pytest

from adjudicator.net import http
from adjudicator.output.services import posters, posting
from adjudicator.store.league_file import open_league
from adjudicator.store.outbox import Outbox
from tests.output.services.stand_ins import TOKEN, pass_time
from tests.support import HOSTED, append, eventually

NOT_FOUND = ({"code": 0, "message": "404: Not Found"}, 404)


@pytest.mark.parametrize("fault", [200, 401, 403, 404, 405, NOT_FOUND])
def test_an_odd_answer_from_discord_is_retried(fault, webhook, catch_up, chat):
    for text in (chat.opening(), chat.rolls(("Wren", 20))):
        webhook.faults = [fault]
        assert "works again" in catch_up(text).err
    assert "Wren rolls 20" in webhook.messages.pop("1001")["embeds"][0]["fields"][-1]["value"]
    assert webhook.messages == {}


@pytest.mark.parametrize("fault", [200, 403, 404])
def test_an_odd_answer_from_a_forum_is_retried(fault, forum, catch_up, chat):
    forum.faults = [fault]
    catch_up(chat.race())
    assert "Cup: finished" in forum.text


def test_a_message_that_is_never_found_is_posted_anew(webhook, catch_up, chat):
    catch_up(chat.opening())
    webhook.faults = [NOT_FOUND] * 3
    catch_up(chat.rolls(("Wren", 20)))
    assert "Wren rolls 20" in str(webhook.messages["1002"])


def test_a_post_that_arrives_as_the_disk_fills_is_not_repeated(
    webhook, catch_up, chat, monkeypatch
):
    note, failures = Outbox.note, [OSError(errno.ENOSPC, "No space left on device")] * 3

    def note_if_there_is_room(*arguments):
        if failures:
            raise failures.pop()
        note(*arguments)

    monkeypatch.setattr(Outbox, "note", note_if_there_is_room)
    assert "failed" not in catch_up(chat.race()).err
    assert webhook.titles == ["Cup: finished", "Cup: result"]


def test_an_invalid_token_stops_the_posting(webhook, catch_up, chat):
    webhook.faults = [({"code": 50027}, 401)]
    assert "has stopped" in catch_up(chat.race()).err
    assert len(webhook.requests) == 1


def test_a_result_that_is_too_large_goes_without_its_pictures(webhook, catch_up, chat):
    webhook.faults = [None, ({"code": 40005}, 413)]
    catch_up(chat.race())
    assert webhook.titles == ["Cup: finished", "Cup: result"]
    assert "attachment://" not in webhook.text


def test_a_refused_result_stays_owed_and_holds_nothing_up(webhook, catch_up, chat):
    webhook.faults = [None, ({"code": 50035}, 400)]
    assert "Discord is still owed A." in catch_up(chat.race("A") + chat.race("B")).err
    assert webhook.titles == ["A: finished", "B: finished", "B: result"]
    assert "owed" not in catch_up().err
    assert webhook.titles[3:] == ["A: result"]
    catch_up()
    assert len(webhook.requests) == 5


def form_error(*messages):
    field = {"_errors": [{"code": "BASE_TYPE_MAX_LENGTH", "message": it} for it in messages]}
    errors = {"embeds": {"0": {"title": field}}}
    return {"code": 50035, "message": "Invalid Form Body", "errors": errors}, 400


def test_discords_own_reason_is_shown_once_and_again_when_it_changes(
    webhook, catch_up, chat, league, monkeypatch
):
    too_long = form_error("Must be 256 or fewer in length.")
    webhook.faults = [too_long] * 3 + [({"code": 200000, "message": "Blocked by AutoMod"}, 400)]
    reason = '"Invalid Form Body; embeds.0.title: Must be 256 or fewer in length"'
    assert reason in catch_up(chat.opening()).err
    monkeypatch.setattr(posting, "FIRST_RETRY", 0.01)
    notices = []
    with open_league(league, HOSTED) as league_file:
        [poster] = posters(league_file, league, notices.append)
        with poster:
            poster.show([], list)
            eventually(lambda: webhook.messages)
    assert [reason in notice for notice in notices] == [True, False]
    assert "Blocked by AutoMod" in notices[1]


@pytest.mark.parametrize("status", [400, 401, 403, 404, 413])
def test_discords_reason_is_one_short_line_without_secrets(status, webhook, run):
    split = f"{TOKEN[:3]}\u200b{TOKEN[3:]}"
    body, _ = form_error(f"No\x1b[2J\r\n{webhook.url} {split}", *["long " * 1000] * 20)
    webhook.faults = [(body, status)]
    error = run("test-post", fails=True).err
    assert "embeds.0.title: No http" in error and "long long" in error
    assert TOKEN not in error and error.strip().isprintable() and len(error) < 500


@pytest.mark.parametrize("errors", [7, [1], {"_errors": 7}, {"a": {"_errors": [7, {}]}}])
def test_a_reason_of_an_odd_shape_is_left_out(errors, webhook, run):
    webhook.faults = [({"code": [], "message": {}, "errors": errors}, 400)]
    assert "turned the post down (HTTP 400)." in run("test-post", fails=True).err


def test_a_refused_post_is_retried_ever_more_slowly_without_news(
    forum, catch_up, chat, league, monkeypatch
):
    forum.faults = [({"errors": ["Try later"]}, 422)] * 4
    assert "Try later" in catch_up(chat.race()).err
    monkeypatch.setattr(posting, "FIRST_RETRY", 0.1)
    with open_league(league, HOSTED) as league_file:
        [poster] = posters(league_file, league, print)
        with poster:
            poster.show([], list)
            eventually(lambda: "Cup: finished" in forum.text)
    assert forum.requests[4][1] - forum.requests[3][1] >= 0.4


def test_without_ids_a_changed_result_is_posted_anew_and_a_round_is_not(webhook, catch_up, chat):
    webhook.faults = [("", 204)] * 3
    assert "gave no id" in catch_up(chat.opening()).err
    catch_up(chat.rolls(("Wren", 20)))
    assert len(webhook.requests) == 1
    catch_up(chat("<Marshal> !finish"))
    catch_up(chat("<Marshal> !penalty Wren 10 rude"))
    assert webhook.titles == ["Cup: result"]
    assert "`2` **Wren**: 15 points" in webhook.text


def test_a_new_webhook_is_owed_what_the_dead_one_was(webhook, catch_up, chat, monkeypatch):
    monkeypatch.setenv("ADJUDICATOR_DISCORD_WEBHOOK", webhook.url.replace(TOKEN, "old-token"))
    assert "still owed A" in catch_up(chat.race("A")).err
    monkeypatch.delenv("ADJUDICATOR_DISCORD_WEBHOOK")
    catch_up(chat.race("Private"))
    monkeypatch.setenv("ADJUDICATOR_DISCORD_WEBHOOK", webhook.url)
    catch_up()
    assert webhook.titles == ["A: finished", "A: result"]


@pytest.mark.parametrize(("command", "posted"), [("watch", ["Cup: round 1"]), ("import", [])])
def test_connecting_posts_a_watched_race_that_is_under_way(
    command, posted, webhook, catch_up, chat, run, log, monkeypatch
):
    monkeypatch.delenv("ADJUDICATOR_DISCORD_WEBHOOK")
    append(log, chat.race("Past") + chat.opening())
    run(command, log, "--host", "Marshal", *["--once"] * (command == "watch"))
    monkeypatch.setenv("ADJUDICATOR_DISCORD_WEBHOOK", webhook.url)
    catch_up()
    assert webhook.titles == posted


def test_a_watched_race_that_an_import_finishes_is_posted(webhook, catch_up, chat, run, log):
    catch_up(chat.opening())
    run("import", append(log, chat("<Marshal> !finish") + chat.race("Later")))
    catch_up()
    assert webhook.titles == ["Cup: finished", "Cup: result"]


def test_closing_waits_for_a_slow_service_while_posts_arrive(webhook, catch_up, chat, monkeypatch):
    monkeypatch.setattr(posting, "LAST_CHANCE_SECONDS", 0.05)
    monkeypatch.setattr(posting, "IN_FLIGHT_SECONDS", 2)
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 2)
    webhook.delay = 0.4
    assert "owed" not in catch_up("".join(map(chat.race, "ABC"))).err
    assert len(webhook.messages) == 6
    catch_up()
    assert len(webhook.requests) == 6


def test_a_wait_of_nothing_is_no_licence_to_flood(webhook, catch_up, chat, monkeypatch):
    monkeypatch.setattr(posting, "LAST_CHANCE_SECONDS", 0.5)
    webhook.faults = [({"retry_after": 0}, 429)] * 100
    assert "Discord is still owed Cup." in catch_up(chat.opening()).err
    assert len(webhook.requests) < 10


def test_a_long_wait_holds_through_a_restart(webhook, catch_up, chat, monkeypatch):
    webhook.faults = [({"retry_after": 30}, 429)]
    catch_up(chat.opening())
    assert "still owed Cup" in catch_up().err
    assert len(webhook.requests) == 1
    pass_time(monkeypatch, 30)
    catch_up()
    assert webhook.titles == ["Cup: round 1"]
