"""Posts follow a rename, a forgotten name and the end of a season."""

from tests.support import WatchProcess, append, eventually


def three_races(chat):
    return [chat.race(name, "Quillon", "Tam") for name in ("One", "Two", "Three")]


def test_every_post_is_edited_after_a_rename(webhook, forum, catch_up, chat):
    for race in three_races(chat):
        catch_up(race)
    posted = len(webhook.messages)
    catch_up(chat("<Marshal> !rename Quillon = Robin"))
    assert len(webhook.messages) == posted
    for service in (webhook, forum):
        assert "Quillon" not in service.text
        assert "Robin" in service.text


def test_only_the_last_result_of_a_season_shows_its_champion(webhook, catch_up, chat, run):
    for race in three_races(chat):
        catch_up(race)
    run("say", "season end")
    catch_up(chat("<Marshal> !rename Tam = Bo"))
    with_champion = [it for it in webhook.messages.values() if "champion" in str(it)]
    assert [it["embeds"][0]["title"] for it in with_champion] == ["Three: result"]


def test_a_running_watcher_forgets_too(webhook, tmp_path, log, chat, run, league):
    start = chat.race("One", "Quillon", "Tam") + chat.opening(racers=("Quillon", "Tam"))
    start += chat("<Quillon> !standings", "<Quillon> !start")
    with WatchProcess(tmp_path, append(log, start), "--host", "Marshal") as watcher:
        eventually(lambda: len(webhook.messages) == 4)
        seen = len(watcher.rulings())
        run("forget", "Quillon", "--yes")
        eventually(lambda: "Quillon" not in webhook.text)
        append(log, chat.rolls(("Quillon", 12), ("Tam", 5)))
        eventually(lambda: len(watcher.rulings()) == seen + 2)
    later = watcher.rulings()[seen:]
    assert [(it["who"], it["accepted"]) for it in later] == [("Anonymous1", True), ("Tam", True)]
    assert "Quillon" not in str(later)
    assert len(webhook.messages) == 4
    assert not any(b"quillon" in path.read_bytes().lower() for path in league.iterdir())
