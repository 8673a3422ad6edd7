"""One log, as games and people really save it."""

import codecs
import gzip
import os
from datetime import datetime

import pytest

from adjudicator.settings.model import Settings
from adjudicator.sources.files import open_log
from tests.support import FIXTURES, Chat, append, audited, verdicts

ROLEPLAY = (FIXTURES / "logs" / "snail-roleplay.log").read_text("utf-8")
SAVED = {
    "CRLF": ROLEPLAY.replace("\n", "\r\n").encode(),
    "Windows-1252": ROLEPLAY.encode("cp1252"),
    "UTF-16": ROLEPLAY.encode("utf-16"),
    "BOM": codecs.BOM_UTF8 + ROLEPLAY.encode(),
    "gzip": gzip.compress(ROLEPLAY.encode()),
    "no last newline": ROLEPLAY.rstrip().encode(),
    "trailing spaces": ROLEPLAY.replace("\n", " \n").encode(),
    "no-break spaces": ROLEPLAY.replace("has rolled", "has\xa0rolled").encode(),
    "title": ("Saturday's races\n" + ROLEPLAY.partition("\n")[2]).encode(),
}


def rulings(log):
    return audited(log, settings=Settings()).rulings


@pytest.mark.parametrize("way", SAVED)
def test_the_way_it_is_saved_makes_no_difference(way, log):
    assert verdicts(rulings(append(log, SAVED[way]))) == verdicts(
        rulings(FIXTURES / "logs" / "snail-roleplay.log")
    )


def test_a_command_on_the_first_line_survives_a_bom(log, chat):
    assert len(audited(append(log, codecs.BOM_UTF8 + chat.race().encode())).races) == 1


def test_one_absurd_line_does_not_cost_the_race(log, chat):
    append(log, chat.opening() + chat("<Pell> " + "!join " * 200_000) + chat.rolls(("Wren", 20)))
    assert rulings(log)[-1].line == 6


def test_a_word_with_colours_inside_is_still_found(log, chat):
    append(log, chat.opening() + chat("Wren has §ar§bo§cl§dl§ee§fd 20 out of 20"))
    assert "Wren rolls 20" in rulings(log)[-1].message


def test_identical_lines_are_different_rolls(log, chat):
    append(log, chat.opening() + chat("Wren has rolled 1 out of 3") + chat.rolls(("Tam", 5)))
    append(log, chat.rolls(("Wren", 12)) * 3)
    assert "2 + 1 = 3" in rulings(log)[-1].message


def test_dates_count_midnights_back_from_the_files_time(log):
    chat = Chat(datetime(2026, 3, 7, 23, 59, 50))
    append(log, chat.race("Late") + chat(*["<Pell> lol"] * 50) + chat.race("Early"))
    os.utime(log, (chat.at.timestamp(),) * 2)
    opened = [race.origin.at for race in audited(log).races]
    assert opened == [datetime(2026, 3, 7, 23, 59, 51), datetime(2026, 3, 8, 0, 0, 48)]


def test_an_archives_name_gives_its_date(log, chat):
    archive = append(log.with_name("2021-05-04-2.log.gz"), gzip.compress(chat.race().encode()))
    assert audited(archive).races[0].origin.at == datetime(2021, 5, 4, 20, 0, 1)


@pytest.mark.parametrize("resent", [2, 6])
def test_resent_messages_are_not_new(log, chat, resent):
    history = chat.opening() + chat.rolls(("Wren", 12), ("Tam", 12))
    texts = [line.partition("[CHAT] ")[2] for line in history.splitlines()]
    append(log, history + chat(*[""] * 20, *texts[-resent:]) + chat.rolls(("Wren", 12)))
    assert [ruling.line for ruling in rulings(log)] == [1, 2, 3, 4, 5, 6, 27 + resent]


def test_a_roll_after_a_cleared_chat_is_new(log, chat):
    append(log, chat.opening() + chat.rolls(("Wren", 12), ("Tam", 5)) + chat("") * 100)
    chat("A pause")
    append(log, chat.rolls(("Wren", 12)))
    assert "1 + 1 = 2" in rulings(log)[-1].message


def test_messages_resent_from_the_log_before_are_not_new(log, chat):
    earlier = append(log.with_name("2026-03-07-1.log"), chat.opening() + chat.rolls(("Wren", 12)))
    blank = chat("")
    append(log, blank * 20 + blank.replace("\n", "Wren has rolled 12 out of 20\n"))
    append(log, chat.rolls(("Tam", 5)))
    assert [ruling.line for ruling in audited(earlier, log).rulings][4:] == [5, 22]


def test_a_file_stamped_before_1970_has_a_date(log, chat):
    os.utime(append(log, chat.race("Old")), (-86400, -86400))
    with open_log(log) as file:
        assert file.saved_at == datetime.fromtimestamp(0)
