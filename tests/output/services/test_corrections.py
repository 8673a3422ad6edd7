"""What a correction to an old race does on Discord."""

import shlex

import pytest

from tests.support import WatchProcess, append, eventually

SPREADSHEET = "race,racer,place\nA,Wren,1\nA,Tam,2\n"


def titled(webhook, title):
    embeds = (embed for message in webhook.messages.values() for embed in message["embeds"])
    return [embed["description"] for embed in embeds if title in embed.get("title", "")]


def has_latest_table(webhook, run):
    rows = run("standings", "--json").json["racers"]
    tables = titled(webhook, "Season 1")
    return tables and all(f"**{r['name']}**: {r['points']} points" in tables[-1] for r in rows)


@pytest.fixture
def add_first_race(run, tmp_path, chat, catch_up):
    def add(how):
        if how == "watched":
            catch_up(chat.race("A"))
        elif how == "imported":
            run("import", append(tmp_path / "old.log", chat.race("A")), "--host", "Marshal")
        elif how == "reconstructed":
            rolls = chat.rolls(("Wren", "pit"), ("Tam", "pit"), *[("Wren", 20), ("Tam", 20)] * 2)
            old = append(tmp_path / "old.log", rolls)
            run("import", old, "--host", "Marshal", "--race", "snail length 4")
        else:
            run("import", append(tmp_path / "old.csv", SPREADSHEET), "--game", "snail")

    return add


@pytest.mark.parametrize("how", ["watched", "imported", "reconstructed", "spreadsheet"])
def test_the_first_race_of_three_is_corrected_while_watching(
    how, add_first_race, webhook, catch_up, chat, run, tmp_path
):
    add_first_race(how)
    catch_up(chat.race("B", "Tam", "Bo") + chat.race("C", "Bo", "Wren"))
    posted = len(webhook.messages)
    with WatchProcess(tmp_path) as watcher:
        eventually(watcher.notices)
        run("say", "--race", "1", "dq Wren")
        eventually(lambda: has_latest_table(webhook, run))
        assert any("`dq` **Wren**" in it for it in titled(webhook, "A: result")) == (
            how == "watched"
        )
        run("say", "--race", "1", "void a test")
        eventually(lambda: has_latest_table(webhook, run))
    assert ["void" in it for it in titled(webhook, "A: result")] == [True] * (how == "watched")
    assert len(webhook.messages) == posted


@pytest.mark.parametrize("how", ["imported", "spreadsheet"])
def test_a_table_is_posted_if_none_was(how, add_first_race, webhook, catch_up, chat, run):
    catch_up(chat("<Pell> hello"))
    add_first_race(how)
    for command in ("dq Wren", "reinstate Wren"):
        run("say", "--race", "1", command)
        catch_up()
        assert has_latest_table(webhook, run)
        assert len(webhook.messages) == 1


def test_an_answer_that_is_the_latest_table_is_corrected(webhook, catch_up, chat, run):
    catch_up(chat.race("A") + chat.race("B") + chat("<Tam> !standings"))
    run("say", "--race", "1", "dq Wren")
    catch_up()
    assert has_latest_table(webhook, run)


def test_a_complaint_is_taken_from_two_partial_logs_to_the_new_table(
    webhook, catch_up, chat, run, log, tmp_path
):
    evening = (
        chat.opening('snail "Orchard Cup" length 5')
        + chat.rolls(("Wren", "pit"), ("Tam", "pit"), ("Wren", 14), ("Wren", 3), ("Wren", 8))
        + chat.rolls(("Tam", 12), ("Tam", 16), ("Tam", 20), ("Wren", 7), ("Tam", 9))
        + chat.rolls(("Wren", 6), ("Tam", 13))
        + chat("<Marshal> !finish")
    ).splitlines(keepends=True)
    catch_up("".join(evening[:7] + evening[8:]))
    run("say", "result Wren, Tam because I counted by hand")
    catch_up()
    assert titled(webhook, "Orchard Cup: result")[0].startswith("🥇 **Wren**")

    tams = append(tmp_path / "tams.log", "".join(evening[:12] + evening[13:]))
    complaint = "audit", log, tams, "--announced", "Wren, Tam"
    heading, *_, command, _ = run(*complaint, "--post", "markdown").out.splitlines()
    assert heading.startswith("**Verdict: contradicted")
    run(*shlex.split(command)[1:])
    catch_up()
    assert titled(webhook, "Orchard Cup: result")[0].startswith("🥇 **Tam**")
    assert has_latest_table(webhook, run)
