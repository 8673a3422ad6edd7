from tests.support import WatchProcess, append, eventually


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
    catch_up(chat.opening())
    assert "## Cup: round 1" in forum.text


def test_a_forums_refusal_is_explained(forum, run, monkeypatch):
    forum.faults = [({"errors": ["Body is too similar"]}, 422)]
    assert "Body is too similar" in run("test-post", fails=True).err
    monkeypatch.setenv("ADJUDICATOR_DISCOURSE_KEY", "wrong")
    assert "refused the key" in run("test-post", fails=True).err
    monkeypatch.delenv("ADJUDICATOR_DISCOURSE_USER")
    assert "ADJUDICATOR_DISCOURSE_USER" in run("test-post", fails=True).err


def test_the_game_is_told_each_round_and_the_echo_is_no_act(server, tmp_path, log, chat):
    name = '李"},{"selector":"@a'
    append(log, chat.opening(racers=("Race", "Tam")).replace("!join", "!join x", 1))
    append(log, chat(f"<{name}> !join"))
    with WatchProcess(tmp_path, log, "--host", "Marshal") as watcher:
        eventually(lambda: server.said)
        server.hang_ups = 1
        append(log, chat.rolls(("Race", 20), ("Race", 20), ("Tam", 5)))
        eventually(lambda: len(server.said) == 3)
        append(log, chat(*server.said, "[Race] !pit") + chat.rolls(("Tam", 5)))
        eventually(lambda: watcher.rulings()[-1]["line"] == 13)
    assert name in server.said[0]
    assert "Race has had a turn in round 1" in server.said[1]
    assert server.said[2].startswith("[Race] Round 2: Race 2, Tam 0.")
    assert len(watcher.rulings()) == 9


def test_a_wrong_rcon_password_is_explained(server, run, monkeypatch):
    run("test-post")
    monkeypatch.setenv("ADJUDICATOR_RCON_PASSWORD", "wrong")
    assert "rcon.password" in run("test-post", fails=True).err
    assert len(server.said) == 1


def test_a_forums_post_keeps_every_games_tables_and_results(forum, catch_up, chat):
    catch_up(chat.race())
    catch_up(chat("<Marshal> !race rat Rats"))
    assert "| 1 | Wren | 25 | 1 |" in forum.text
    catch_up(chat("<Marshal> !abandon", "<Marshal> !race rat Mice"))
    catch_up(chat("<Marshal> !penalty Wren 1 rude"))
    [raw] = forum.messages.values()
    assert raw.startswith("## Mice: open")
    assert "## Cup: finished" in raw
