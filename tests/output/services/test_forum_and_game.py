import time

import pytest

from adjudicator.output.services import discourse, posters
from adjudicator.store.league_file import open_league
from tests.output.services.stand_ins import DAY, HOUR, MINUTE, TOKEN, pass_time
from tests.support import HOSTED, WatchProcess, append, eventually


def test_a_forum_gets_one_post_which_is_edited_in_place(forum, catch_up, chat, run):
    run("test-post")
    forum.faults = [({}, 429, {"Retry-After": "0.1"}), 502]
    for name in "ABCD":
        catch_up(chat.race(f"@{name} <script>"))
    [raw] = forum.messages.values()
    assert "| 1 | Wren | 100 | 4 |" in raw
    assert raw.count("| 1 | Wren | 25 |") == 4
    assert "@A" not in raw
    assert "<script>" not in raw

    forum.messages.clear()
    catch_up(chat.race())
    assert "## Cup: finished" in forum.text


@pytest.mark.parametrize(("window", "posts"), [(DAY, 5), (30 * DAY, 1)])
def test_a_post_that_is_too_old_to_edit_is_posted_anew(
    window, posts, forum, catch_up, chat, monkeypatch
):
    forum.edit_window = window
    for name in "ABCDE":
        assert "Discourse" not in catch_up(chat.race(name)).err
        pass_time(monkeypatch, DAY + 1)
    assert len(forum.messages) == posts
    assert "| 1 | Wren | 125 | 5 |" in [*forum.messages.values()][-1]


def test_a_post_that_staff_have_locked_is_not_taken_for_a_refused_key(
    forum, catch_up, chat, monkeypatch
):
    catch_up(chat.race("A"))
    forum.faults = [({"errors": ["You are not permitted"], "error_type": "invalid_access"}, 403)]
    assert "Discourse" not in catch_up(chat.race("B")).err
    assert "B: finished" in forum.messages[1002]
    monkeypatch.setenv("ADJUDICATOR_DISCOURSE_KEY", "wrong")
    assert "refused the key" in catch_up(chat.race("C")).err


def test_with_no_edits_left_a_round_waits_and_a_result_does_not(forum, catch_up, chat, monkeypatch):
    catch_up(chat.opening())
    forum.edits = [time.time() - 20 * HOUR] * 30
    assert "edits for the day are used up" in catch_up(chat.rolls(("Wren", 20), ("Tam", 5))).err
    assert len(forum.messages) == 1
    assert "Discourse" not in catch_up(chat("<Marshal> !finish") + chat.opening("snail Next")).err
    assert "## Cup: finished" in forum.messages[1002]
    assert forum.refusals == [429]

    catch_up(chat("<Marshal> !abandon"))
    pass_time(monkeypatch, 4 * HOUR)
    assert "owed" not in catch_up().err
    assert "Next: abandoned" in forum.messages[1002] and len(forum.messages) == 2


def test_a_result_that_would_be_a_fourth_reply_stays_owed(forum, catch_up, chat, monkeypatch):
    forum.edits = [time.time() - 20 * HOUR] * 30
    *_, last = (catch_up(chat.race(name)).err for name in "ABCD")
    assert "3 consecutive replies" in last and "still owed D" in last
    pass_time(monkeypatch, 4 * HOUR)
    catch_up()
    assert "D: finished" in forum.messages[1003]


def test_a_day_of_rounds_leaves_edits_for_the_result(forum, catch_up, chat, monkeypatch):
    catch_up(chat.opening())
    for _ in range(47):
        pass_time(monkeypatch, 30 * MINUTE)
        catch_up(chat.rolls(("Wren", 5), ("Tam", 5)))
    assert 20 <= len(forum.edits) <= 26
    catch_up(chat("<Marshal> !finish"))
    [raw] = forum.messages.values()
    assert raw.startswith("## Cup: finished") and forum.refusals == []


def test_a_withdrawn_result_does_not_wait_for_an_edit(forum, catch_up, chat):
    catch_up(chat.opening() + chat.rolls(("Wren", 20), ("Tam", 5)))
    catch_up(chat("<Marshal> !finish"))
    catch_up(chat("<Marshal> !undo"))
    assert "finished" not in forum.text


@pytest.mark.parametrize(("is_staff", "shown"), [(True, 4), (False, 2)])
def test_only_a_user_who_is_not_staff_has_edits_rationed(is_staff, shown, forum, catch_up, chat):
    forum.is_staff = is_staff
    catch_up(chat.opening())
    for _ in range(3):
        catch_up(chat.rolls(("Wren", 5), ("Tam", 5)))
    assert f"## Cup: round {shown}" in forum.text


def test_a_round_that_waits_for_an_edit_gets_it_without_more_news(
    forum, catch_up, chat, league, monkeypatch
):
    monkeypatch.setattr(discourse, "_EDIT_COST", 5 * MINUTE)
    catch_up(chat.opening())
    for _ in range(2):
        catch_up(chat.rolls(("Wren", 5), ("Tam", 5)))
    with open_league(league, HOSTED) as league_file:
        [poster] = posters(league_file, league, pytest.fail)
        with poster:
            poster.show([], list)
            eventually(lambda: "## Cup: round 3" in forum.text)
    assert forum.edits[1] - forum.edits[0] > 1


def test_a_forums_refusal_is_explained(forum, run, monkeypatch):
    forum.faults = [({"errors": ["Body is too similar.", f"Bad\x1b[2J\n{TOKEN}"]}, 422)]
    assert '"Body is too similar; Bad ..."' in run("test-post", fails=True).err
    monkeypatch.setenv("ADJUDICATOR_DISCOURSE_KEY", "wrong")
    assert "refused the key" in run("test-post", fails=True).err
    monkeypatch.delenv("ADJUDICATOR_DISCOURSE_USER")
    assert "ADJUDICATOR_DISCOURSE_USER" in run("test-post", fails=True).err


def test_the_game_is_told_each_round_and_the_echo_is_no_act(server, tmp_path, log, chat):
    name = '李"},{"selector":"@a'
    append(log, chat.opening(racers=("Race", "Tam")).replace("!join", "!join x", 1))
    with WatchProcess(tmp_path, log, "--host", "Marshal") as watcher:
        eventually(lambda: server.said)
        append(log, chat(f"<{name}> !join"))
        eventually(lambda: len(server.said) == 2)
        server.hang_ups = 1
        append(log, chat.rolls(("Race", 20), ("Race", 20), ("Tam", 5)))
        eventually(lambda: len(server.said) == 4)
        append(log, chat(*server.said, "[Race] !pit") + chat.rolls(("Tam", 5)))
        eventually(lambda: watcher.rulings()[-1]["line"] == 14)
    assert name in server.said[1]
    assert "Race has had a turn in round 1" in server.said[2]
    assert "Round 2: Race 2, Tam 0." in server.said[3]
    assert len(watcher.rulings()) == 9


def test_a_wrong_rcon_password_is_explained(server, run, monkeypatch):
    run("test-post")
    monkeypatch.setenv("ADJUDICATOR_RCON_PASSWORD", "wrong")
    assert "rcon.password" in run("test-post", fails=True).err
    assert len(server.said) == 1


def test_a_forums_post_keeps_every_games_tables_and_results(forum, catch_up, chat, monkeypatch):
    catch_up(chat.race())
    catch_up(chat("<Marshal> !race rat Rats"))
    assert "| 1 | Wren | 25 | 1 |" in forum.text
    pass_time(monkeypatch, MINUTE)
    catch_up(chat("<Marshal> !abandon", "<Marshal> !race rat Mice"))
    catch_up(chat("<Marshal> !penalty Wren 1 rude"))
    [raw] = forum.messages.values()
    assert raw.startswith("## Mice: open")
    assert "## Cup: finished" in raw
