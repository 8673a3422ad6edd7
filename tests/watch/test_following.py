import gzip
import os
import shutil
from datetime import datetime

import pytest

from adjudicator.sources.files import open_log
from adjudicator.watch.logs import LogFollower
from tests.support import HOSTED, Chat, append, places


def said(rulings):
    assert not any(ruling.reason for ruling in rulings)
    return [ruling.message.partition(":")[0] for ruling in rulings]


def archive(log, name="2026-03-07-1.log.gz"):
    append(log.with_name(name), gzip.compress(log.read_bytes()))
    log.unlink()


def test_a_log_and_its_folder_may_not_exist_yet(watching, log, chat):
    log.parent.rmdir()
    assert watching.start() == []
    log.parent.mkdir()
    append(log, chat.opening())
    assert len(watching.look()) == 4


def test_a_torn_line_waits_for_its_end(watching, log, chat):
    append(log, chat.opening(racers=("Zoë", "Tam")))
    watching.start()
    for byte in chat.rolls(("Zoë", 20)).encode()[:-1]:
        append(log, bytes([byte]))
        assert watching.look() == []
    append(log, "\n")
    assert said(watching.look()) == ["Zoë rolls 20"]


def test_a_restart_starts_where_it_left_off(watching, log, chat):
    append(log, chat.opening() + chat.rolls(("Wren", 12)))
    watching.start()
    append(log, chat.rolls(("Tam", 5)))
    assert said(watching.start()) == ["Tam rolls 5"]


def test_after_a_rotation_the_archive_is_finished_first(watching, log, chat):
    append(log, chat.opening())
    watching.start()
    append(log, chat.rolls(("Wren", 12)))
    archive(log)
    append(log, chat.rolls(("Tam", 5)))
    assert [(ruling.who, ruling.line) for ruling in watching.look()] == [("Wren", 5), ("Tam", 1)]


def test_rotations_while_stopped_lose_nothing_and_old_archives_stay_unread(watching, log, chat):
    archive(append(log, chat.race("Before")), "2026-03-06-1.log.gz")
    watching.start()
    archive(append(log, chat.opening()), "2026-03-07-9.log.gz")
    archive(append(log, chat.rolls(("Wren", 12))), "2026-03-07-10.log.gz")
    append(log, chat.rolls(("Tam", 5)))
    assert said(watching.start())[3:] == [
        "Marshal starts Cup, with 2 racers. Round 1 opens.",
        "Wren rolls 12",
        "Tam rolls 5",
    ]


def test_a_log_that_starts_after_a_servers_midnight_follows_the_last(watching, log):
    chat, local_evening = Chat(datetime(2026, 3, 7, 23, 59, 50)), datetime(2026, 3, 7, 19)
    os.utime(append(log, chat.opening()), (local_evening.timestamp(),) * 2)
    watching.start()
    log.write_text("")
    chat.at = datetime(2026, 3, 8, 0, 1)
    for text, expected in ((chat("Welcome!"), []), (chat.rolls(("Tam", 5)), ["Tam rolls 5"])):
        os.utime(append(log, text), (local_evening.timestamp() + 70,) * 2)
        assert said(watching.start()) == expected


def test_a_log_that_is_older_than_the_last_archive_still_follows_it_over_midnight(watching, log):
    chat, evening = Chat(datetime(2026, 3, 7, 23, 59, 40)), datetime(2026, 3, 7, 19).timestamp()
    os.utime(append(log, chat.opening()), (evening,) * 2)
    watching.start()
    copied = append(log.rename(log.with_name("2026-03-07-1.log")), chat.rolls(("Wren", 12)))
    append(log, chat("Welcome!"))
    chat.at = datetime(2026, 3, 8, 0, 1)
    os.utime(append(log, chat.rolls(("Tam", 5))), (evening + 80,) * 2)
    os.utime(copied, (evening + 90,) * 2)
    assert said(watching.start()) == ["Wren rolls 12", "Tam rolls 5"]


def test_an_archive_is_read_once_as_it_is_renamed_and_then_compressed(watching, log, chat):
    append(log, chat.opening())
    watching.start()
    plain = append(log, chat.rolls(("Wren", 12))).rename(log.with_name("2026-03-07-1.log"))
    append(log, chat.rolls(("Tam", 5)))
    packed, whole = plain.with_suffix(".log.gz"), gzip.compress(plain.read_bytes())
    rulings = []
    for piece in (b"", whole[:40], whole[40:]):
        append(packed, piece)
        rulings += watching.look()
    plain.unlink()
    assert said(rulings + watching.look()) == ["Wren rolls 12", "Tam rolls 5"]


def test_a_damaged_archive_is_reported_and_does_not_hold_up_the_race(watching, log, chat):
    watching.start()
    damaged = append(log.with_name("2026-03-07-1.log.gz"), gzip.compress(b"x" * 999)[:20])
    os.utime(damaged, (0, 0))
    append(log, chat.opening())
    assert len(watching.look()) == 4
    assert "cut off" in watching.notices[0]


def test_copying_and_truncating_in_place(watching, log, chat):
    append(log, chat.opening())
    watching.start()
    shutil.copy(append(log, chat.rolls(("Wren", 12))), log.with_name("2026-03-07-1.log"))
    log.write_text(chat(*["<Pell> a longer log than before"] * 9) + chat.rolls(("Tam", 5)))
    assert said(watching.look()) == ["Wren rolls 12", "Tam rolls 5"]


@pytest.mark.parametrize("chatter", [0, 2000])
@pytest.mark.parametrize("is_then_renamed", [False, True])
def test_a_log_may_be_truncated_in_the_middle_of_a_look(
    chatter, is_then_renamed, watching, log, chat, monkeypatch
):
    append(log, chat.opening() + chat(*["<Pell> perhaps more than a buffer holds"] * chatter))
    watching.start()
    append(log, chat.rolls(("Wren", 12)))
    read_archives = LogFollower._read_archives

    def rotate_after_the_archives(follower, journal):
        read_archives(follower, journal)
        shutil.copy(log, log.with_name("2026-03-07-1.log"))
        log.write_text(chat(*["<Pell> and the new log is longer than the old"] * (chatter + 9)))
        append(log, chat.rolls(("Tam", 5)))
        if is_then_renamed:
            log.rename(log.with_name("2026-03-07-2.log"))

    with monkeypatch.context() as patch:
        patch.setattr(LogFollower, "_read_archives", rotate_after_the_archives)
        rulings = watching.look()
    assert said(rulings + watching.look()) == ["Wren rolls 12", "Tam rolls 5"]


def test_a_log_that_is_written_again_from_the_top_counts_once(watching, log, chat):
    text = chat("Welcome!") + chat.opening() + chat.rolls(("Wren", 12))
    append(log, text)
    watching.start()
    log.write_text("")
    for line in text.splitlines(keepends=True):
        append(log, line)
        assert watching.look() == []
    append(log, chat.rolls(("Tam", 5)))
    assert said(watching.look()) == ["Tam rolls 5"]


def test_a_log_that_loses_its_tail_goes_on_from_there(watching, log, chat):
    kept = chat.opening() + chat.rolls(("Wren", 12))
    append(log, kept + chat("<Pell> lost in a crash"))
    watching.start()
    log.write_text(kept + chat.rolls(("Tam", 5)))
    assert said(watching.look()) == ["Tam rolls 5"]


def test_a_new_log_may_start_with_the_same_line_and_times(watching, log, run):
    watching.start()
    for name in ("GP 1", "GP 2"):
        chat = Chat()
        log.write_text(chat("Welcome!"))
        watching.look()
        append(log, chat.race(name))
        watching.look()
    assert len(places(run("races", "--json").json)) == 2


def test_a_watched_log_is_not_imported_again(watching, log, chat, run):
    append(log, chat.race())
    watching.start()
    archive(log)
    assert "Nothing new" in run("import", log.parent).out


def test_each_source_has_its_own_race(watching, log, run):
    other = log.with_name("other.log")
    watching.logs.append(other)
    append(log, Chat().opening('snail "Here"'))
    append(other, Chat().opening('snail "There"', ("Ann", "Bo")))
    assert len(said(watching.start())) == 8
    assert "abandons Here" in run("say", "!abandon", "--race", "Here").out


def test_a_first_watch_finishes_an_archive_that_an_import_began(watching, log, chat, run):
    run("import", append(log, chat.opening()))
    archive(append(log, chat.rolls(("Wren", 12))))
    assert said(watching.start()) == ["Wren rolls 12"]


def test_a_log_that_gets_its_first_lines_during_a_look_is_not_called_unknown(log, chat):
    with open_log(append(log, "")) as file:
        assert file.opening == b""
        append(log, chat.opening() + chat.rolls(("Wren", 12)))
        assert file.recognise(HOSTED) is None
