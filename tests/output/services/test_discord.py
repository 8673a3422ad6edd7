import io
import os
import re
import sys

import pytest

from adjudicator.net import secrets
from adjudicator.output.services import posting
from tests.output.services import discord_schemas
from tests.output.services.stand_ins import TOKEN
from tests.support import ROOT, WatchProcess, append, eventually


@pytest.mark.parametrize("game", ["snail", "rat", "car"])
def test_a_watched_race_is_posted_through_an_outage_and_a_restart(
    game, webhook, tmp_path, log, run, league
):
    lines = (ROOT / "adjudicator" / "demo" / f"{game}.log").read_bytes().splitlines(keepends=True)
    with WatchProcess(tmp_path, append(log, b"".join(lines[:30])), "--host", "Marshal") as watcher:
        eventually(lambda: "Waiting for" in webhook.text)
        webhook.is_down = True
        append(log, b"".join(lines[30:]))
        eventually(lambda: watcher.rulings()[-1]["line"] == len(lines))
        eventually(lambda: "will be tried again" in watcher.notices())
    assert "result" not in webhook.text
    assert TOKEN not in watcher.notices()

    webhook.is_down = False
    run("watch", "--once")
    races, messages = run("races", "--json").json["races"], list(webhook.messages.values())
    assert len(messages) == 2 * len(races)
    result, table, *_ = (embed["description"] for embed in messages[-1]["embeds"])
    for placed, line in zip(races[-1]["results"], result.splitlines(), strict=False):
        assert f"**{placed['racer']}**" in line
        assert f"{placed['points']} points" in line
    for row in run("standings", "--json").json["racers"]:
        assert f"`{row['place']}` **{row['name']}**: {row['points']} points" in table
    assert messages[-1]["files"] == ["race.png", "season.png"]
    assert not any(TOKEN.encode() in path.read_bytes() for path in league.iterdir())


def test_a_backlog_is_one_post_and_nothing_is_sent_twice(webhook, catch_up, chat):
    catch_up(chat.opening() + chat.rolls(*[("Wren", 12), ("Tam", 5)] * 5))
    catch_up(chat("<Pell> lol") + chat.rolls(("Pell", 20)))
    assert [method for method, _ in webhook.requests] == ["POST"]
    assert "Pell" not in webhook.text


def test_the_tables_show_movement_and_who_can_still_win(webhook, catch_up, chat):
    catch_up(chat("<Marshal> !season S races 3") + chat.race("A") + chat.race("B", "Tam", "Bo"))
    assert "`1` **Tam**: 43 points  ▲1  can still win" in webhook.text


def test_a_field_of_forty_with_the_longest_names_keeps_within_the_limits(webhook, catch_up, chat):
    names = [f"{n:02}{'_*' * 49}"[:100].replace("*", "~") for n in range(40)]
    joins = (f'<{name}> !join "{name}" team "{names[n // 2]}"' for n, name in enumerate(names))
    catch_up(chat(f'<Marshal> !race snail "{names[0]}"', *joins))
    catch_up(chat("<Marshal> !start") + chat.rolls(*((name, 1) for name in names[:30])))
    catch_up(chat("<Marshal> !finish"))
    assert 2 < len(webhook.messages) <= 8
    assert all(name in webhook.text.replace("\\\\", "") for name in names)


@pytest.mark.parametrize("filler", ["🐌", "*", "a.bc", "`"])
def test_the_longest_text_of_every_kind_keeps_within_the_limits(filler, webhook, catch_up, chat):
    names = [f"{n:02}{filler * 98}"[:100] for n in range(40)]
    entries = (f'<Marshal> !enter "{name}" with "{name}" team "{name}"' for name in names)
    catch_up(
        chat(f'<Marshal> !season "{names[1]}"', f'<Marshal> !race snail "{names[0]}"', *entries)
    )
    catch_up(chat("<Marshal> !start") + chat.rolls(*((name, 1) for name in names[:20])))
    catch_up(chat("<Tam> !status", "<Tam> !standings"))
    catch_up(chat("<Marshal> !finish", "<Tam> !standings"))
    assert "season.png" in webhook.text and "**39" in webhook.text
    assert webhook.breaches == []


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ({"attachments": [{"id": 0}]}, "$.attachments[0].id: type"),
        ({"embeds": [{"title": "x" * 257}]}, "$.embeds[0].title: maxLength"),
        ({"embeds": [{"fields": [{"name": "x"}]}]}, "$.embeds[0].fields[0]: required"),
        ({"embeds": [{}] * 11}, "$.embeds: maxItems"),
        ({"nonce": "1"}, "$: additionalProperties"),
    ],
)
def test_the_schemas_find_a_bad_body(body, fault):
    assert discord_schemas.faults("update_message", body) == [fault]


def test_an_archived_thread_is_reopened_by_a_new_message(webhook, catch_up, chat):
    catch_up(chat.opening())
    for text in (chat.rolls(("Wren", 20)), chat("<Marshal> !finish")):
        webhook.is_archived = True
        assert "Discord" not in catch_up(text).err
    assert webhook.titles == ["Cup: round 1", "Cup: round 1", "Cup: finished", "Cup: result"]


@pytest.mark.parametrize("fault", [({"code": 50083}, 400), ({"code": 30046}, 429)])
def test_a_result_that_cannot_be_edited_is_withdrawn_in_a_new_message(
    fault, webhook, catch_up, chat
):
    catch_up(chat.race())
    webhook.faults = [None, fault]
    catch_up(chat("<Marshal> !undo"))
    assert "withdrawn" in str(webhook.messages["1003"])


@pytest.mark.parametrize("is_archived", [True, False])
def test_a_locked_thread_is_named_and_stays_owed(is_archived, webhook, catch_up, chat, run):
    catch_up(chat.opening())
    webhook.is_locked, webhook.is_archived = True, is_archived
    assert "The thread is locked" in catch_up(chat("<Marshal> !finish")).err
    assert "The thread is locked" in run("test-post", fails=True).err
    webhook.is_locked = False
    catch_up()
    assert webhook.titles[-2:] == ["Cup: finished", "Cup: result"]


def test_a_forum_channels_webhook_asks_for_a_thread(webhook, catch_up, chat, run, monkeypatch):
    webhook.is_forum, bare = True, webhook.url.partition("?")[0]
    monkeypatch.setenv("ADJUDICATOR_DISCORD_WEBHOOK", bare)
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{bare}\n"))
    tries = (
        run("connect", "discord", fails=True, after_notices=True),
        run("test-post", fails=True),
    )
    for said in (*tries, catch_up(chat.race())):
        assert "needs a thread" in said.err and "?thread_id=ID" in said.err
    assert len(webhook.requests) == 3
    monkeypatch.setenv("ADJUDICATOR_DISCORD_WEBHOOK", webhook.url)
    catch_up()
    assert webhook.titles == ["Cup: finished", "Cup: result"]


def test_a_thread_that_discord_does_not_know_is_named(webhook, run):
    webhook.faults = [({"code": 10003, "message": "Unknown Channel"}, 400)]
    assert "no such thread" in run("test-post", fails=True).err


def test_names_stay_text(webhook, catch_up, chat):
    catch_up(chat.opening('snail "@everyone [x](http://a.example)"', ("```", "@here")))
    [embed] = webhook.messages["1001"]["embeds"]
    assert embed["description"].count("```") == 2
    assert not any(live in webhook.text for live in ("@everyone", "@here", "http://", " [x]"))


def test_a_deleted_message_is_posted_anew(webhook, catch_up, chat):
    catch_up(chat.opening())
    webhook.messages.clear()
    catch_up(chat.rolls(("Wren", 20)))
    assert "Wren rolls 20" in webhook.text


def test_failures_are_retried_and_retry_after_is_honoured(webhook, catch_up, chat):
    webhook.faults = [500, "slow", ({"retry_after": 0.4}, 429)]
    assert "works again" in catch_up(chat.opening()).err
    assert len(webhook.messages) == 1
    assert webhook.requests[3][1] - webhook.requests[2][1] >= 0.4


def test_an_undo_withdraws_the_result_and_a_penalty_corrects_the_table(
    webhook, catch_up, chat, run
):
    catch_up(chat.race())
    catch_up(chat("<Marshal> !undo"))
    [embed] = webhook.messages["1002"]["embeds"]
    assert embed["title"] == "Cup: result"
    assert embed["description"] == "The host has withdrawn this result."
    assert webhook.messages["1002"]["files"] == []
    run("say", "!finish")
    catch_up(chat("<Marshal> !penalty Wren 10 rude"))
    assert "`2` **Wren**: 15 points" in webhook.text
    assert len(webhook.messages) == 2


def test_questions_are_answered_at_a_limited_rate(webhook, catch_up, chat):
    catch_up(chat.opening())
    for value in (12, 5, 5):
        catch_up(chat.rolls(("Wren", value)) + chat("<Tam> !status", "<Tam> !standings") * 9)
    assert len(webhook.messages) == 3


def test_an_import_posts_nothing_even_later(webhook, catch_up, chat, run, tmp_path):
    catch_up(chat("Welcome!"))
    run("import", append(tmp_path / "other.log", chat.race()))
    catch_up(chat("<Marshal> !penalty Wren 1 rude"))
    assert webhook.requests == []


def test_a_webhook_that_is_gone_stops_the_posting_and_not_the_race(
    webhook, catch_up, chat, monkeypatch
):
    monkeypatch.setenv("ADJUDICATOR_DISCORD_WEBHOOK", webhook.url.replace(TOKEN, "old-token"))
    outcome = catch_up(chat.race())
    assert "does not know this webhook" in outcome.err
    assert "old-token" not in outcome.err
    assert "Wren wins" in outcome.out
    assert len(webhook.requests) == 1


def test_connecting_keeps_the_webhook_privately_and_only_if_it_works(
    webhook, run, league, monkeypatch
):
    monkeypatch.delenv("ADJUDICATOR_DISCORD_WEBHOOK")
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{webhook.url}\n"))
    run("connect", "discord")
    assert "arrived" in run("test-post").out
    assert len(webhook.messages) == 2
    assert os.name == "nt" or secrets._path(league).stat().st_mode & 0o077 == 0

    webhook.faults = [502]
    error = run("test-post", fails=True).err
    assert "HTTP 502" in error
    assert TOKEN not in error
    run("connect", "discord", "--remove")
    assert "Nothing is connected" in run("test-post", fails=True).err


def test_a_webhook_that_is_no_address_gets_one_line(run, log, monkeypatch):
    monkeypatch.setenv("ADJUDICATOR_DISCORD_WEBHOOK", TOKEN)
    error = run("watch", log, "--host", "Marshal", fails=True).err
    assert "not a web address" in error
    assert TOKEN not in error


def test_a_finished_race_has_no_outlook(webhook, catch_up, chat):
    catch_up((ROOT / "adjudicator" / "demo" / "car.log").read_bytes())
    assert ": finished" in webhook.text
    assert "No turn follows" not in webhook.text


def test_a_deleted_result_is_not_withdrawn_in_a_new_message(webhook, catch_up, chat):
    catch_up(chat.race())
    del webhook.messages["1002"]
    catch_up(chat("<Marshal> !undo"))
    assert webhook.titles == ["Cup: round 2"]
    catch_up(chat("<Marshal> !finish"))
    assert webhook.titles == ["Cup: finished", "Cup: result"]


def test_a_penalty_corrects_its_own_games_table(webhook, catch_up, chat):
    rats = ("<Marshal> !race rat beginner", "<Cy> !join Brie", "<Di> !join Feta")
    catch_up(chat.race())
    catch_up(
        chat("<Marshal> !penalty Wren 10 rude", *rats, "<Marshal> !start", "<Marshal> !finish")
    )
    assert "`2` **Wren**: 15 points" in webhook.text


def test_a_question_is_answered_anew_once_its_answer_may_be_out_of_sight(
    webhook, catch_up, chat, monkeypatch
):
    catch_up(chat.opening() + chat("<Tam> !standings"))
    catch_up(chat("<Marshal> !finish", "<Tam> !standings"))
    monkeypatch.setattr(posting, "ANSWER_SECONDS", 0)
    catch_up(chat("<Tam> !standings"))
    assert ["Cup" in title for title in webhook.titles] == [True, False, True, False, False]


def field(chat, names):
    joins = (f'<Marshal> !enter "{name}" team "{name}"' for name in names)
    return chat("<Marshal> !race snail", *joins, "<Marshal> !start", "<Marshal> !finish")


def test_the_standings_have_every_racer_and_team_that_fits(webhook, catch_up, chat):
    names = [f"{n:02}{'x' * 46}" for n in range(60)]
    for text in (field(chat, names), chat("<Tam> !standings")):
        webhook.messages.clear()
        catch_up(text)
        assert all(webhook.text.count(f"` **{name}**: ") == 2 for name in names)


def test_tables_that_cannot_fit_say_how_much_is_left_out(webhook, catch_up, chat):
    catch_up(field(chat, [f"{n:03}{'x~' * 22}" for n in range(150)]))
    _, *result = webhook.messages.values()
    assert len(result) == 7
    assert len(re.findall(r"and \d+ more", str(result))) == 2
    assert result[-1]["files"] == ["season.png"]
