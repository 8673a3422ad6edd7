from tests.support import append


def test_a_watcher_follows_a_games_file_as_it_is_written_broken_and_removed(
    watching, log, chat, league
):
    def opened():
        append(log, chat("<Marshal> !abandon", "<Marshal> !race sled"))
        return watching.look()[-1].message

    watching.start()
    assert '"sled" is not a game' in opened()

    (league / "games").mkdir()
    (path := league / "games" / "sled.toml").write_text('roll = "d6"\nfinish = 30')
    assert "(length 30)" in opened()
    assert watching.notices[-1] == f"{path} has changed, and is now in use."

    path.write_text('roll = "d6"\nfinish = "far"')
    assert "(length 30)" in opened()
    assert watching.notices[-2].startswith(f"{path}: finish: it must be")

    path.unlink()
    append(log, chat("<Wren> !join", "<Tam> !join", "<Marshal> !start"))
    assert "To roll d6" in watching.lines_after()[-1]
    assert '"sled" is not a game' in opened()


def test_a_watched_race_keeps_a_choice_that_its_file_loses(watching, log, chat, league):
    (league / "games").mkdir(parents=True)
    (path := league / "games" / "sled.toml").write_text(
        'roll = "d6"\nfinish = 30\nchoices.mush.roll = "d10"'
    )
    watching.start()
    append(log, chat.opening("sled"))
    watching.look()

    path.unlink()
    append(log, chat("<Wren> !mush"))
    assert "Wren calls mush" in watching.look()[-1].message
