"""What is passed over as pasted before, and what counts with a word to the host."""

import random

import pytest

from parsers.chat.speech import Conventions
from parsers.logs import overlap
from parsers.logs.catalogue import named

RACERS = ("Mira Vale", "Tam Holt")
SIGN_UP = ["Marshal Grey: !race snail", *(f"{racer}: !join" for racer in RACERS)]


def rolls(*values):
    return [f"Random! {RACERS[n % 2]} rolls a {v} (out of 20)." for n, v in enumerate(values)]


OLD = rolls(*range(1, 17))
NEW = rolls(20)


def find(*pastes, before=(), starts_known=True):
    starts = [1 + sum(map(len, pastes[:count])) for count in range(len(pastes))]
    text = "\n".join(line for paste in pastes for line in paste).encode()
    return overlap.Finder(named("pasted"), Conventions(), before).find(text, starts * starts_known)


def verdict(*pastes, **options):
    found = find(*pastes, **options)
    return sorted(found.repeats), sorted(found.doubtful)


@pytest.mark.parametrize("starts_known", [True, False])
def test_one_or_two_rolls_that_come_again_count_and_are_doubted(starts_known):
    assert verdict(OLD, OLD[-1:] + NEW, starts_known=starts_known) == ([], [17])
    assert verdict(OLD, OLD[-2:] + NEW, starts_known=starts_known) == ([], [17, 18])


def test_two_lines_of_talk_are_an_overlap_only_where_a_paste_starts():
    talk = ["Marshal Grey: !undo", "Tam Holt: thanks"]
    assert verdict(talk, talk + NEW) == ([3, 4], [])
    assert verdict(talk + NEW, before=find(talk).kept) == ([1, 2], [])
    assert verdict(talk, talk + NEW, starts_known=False) == ([], [3, 4])
    assert verdict(talk[:1], talk[:1]) == ([], [2])


def test_old_rolls_that_stop_short_need_fewer_where_a_paste_starts():
    six, nine = list(range(17, 23)), list(range(17, 26))
    assert verdict(OLD, OLD[2:8]) == (six, [])
    assert verdict(OLD, OLD[2:7]) == ([], six[:-1])
    assert verdict(OLD, OLD[2:8], starts_known=False) == ([], six)
    assert verdict(OLD, OLD[2:11], starts_known=False) == (nine, [])


def test_timestamps_settle_a_shorter_run():
    timed = [f"[20:{10 + number}] {line}" for number, line in enumerate(OLD)]
    assert verdict(timed, timed[2:4]) == ([17, 18], [])


def test_a_short_run_never_takes_a_roll_from_the_next_paste():
    assert verdict(OLD, OLD[2:8], OLD[8:9]) == (list(range(17, 23)), [23])


def test_the_next_races_sign_up_counts():
    assert verdict(SIGN_UP + OLD, SIGN_UP + NEW) == ([], [])
    assert verdict([*SIGN_UP[:2], "Marshal Grey: !abandon"], SIGN_UP) == ([], [])
    assert verdict(SIGN_UP + OLD, SIGN_UP) == ([], [20, 21, 22])


def test_no_real_roll_is_dropped_from_pastes_that_do_not_overlap():
    dice = random.Random(7)
    pastes = [rolls(*(dice.randint(1, 20) for _ in range(4))) for _ in range(250)]
    assert not find(*pastes).repeats
