"""Logs that must not be held, or searched, whole."""

import gzip
import os
import tracemalloc
from random import Random

import pytest

from adjudicator.errors import BadInput
from adjudicator.sources.files import PASTE_LIMIT, open_log
from parsers.chat.speech import Conventions
from parsers.logs import overlap
from parsers.logs.catalogue import named
from tests.support import append, audited

TEXT = "".join(f"[20:15] <é{number}> ダイス 🎲\n" for number in range(30_000))


@pytest.mark.parametrize("pack", [bytes, lambda data: gzip.compress(data, 1)])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_reads_as_utf_8_from_any_offset(encoding, pack, log):
    expected, random = TEXT.encode(), Random(1)
    with open_log(append(log, pack(f"\ufeff{TEXT}".encode(encoding)))) as file:
        assert b"".join(file.blocks()) == expected
        assert file.stream.seek(0, os.SEEK_END) == len(expected)
        for start in (*random.sample(range(len(expected)), 10), len(expected) + 5):
            assert file.read(start, start + 200_000) == expected[start : start + 200_000]


def test_utf_16_is_not_held_in_memory(log):
    append(log, (TEXT * 10).encode("utf-16"))
    tracemalloc.start()
    with open_log(log) as file:
        size = sum(map(len, file.blocks()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < size / 4


def test_too_much_pasted_chat_is_refused(log):
    line = "Mira Vale: !join\n"
    with pytest.raises(BadInput, match="limited to 4 MB"):
        audited(append(log, line * (PASTE_LIMIT // len(line) + 1)))


def finder():
    return overlap.Finder(named("pasted"), Conventions())


def pastes(seed):
    """Each reaches back into the last, and some end in the middle of a line."""
    random, window = Random(seed), []
    for _ in range(60):
        old = window[len(window) - random.randint(0, min(30, len(window))) :]
        new = [f"Random! Mira Vale rolls a {random.randint(1, 6)} (out of 6)." for _ in range(9)]
        window += new
        yield ("\n".join(old + new) + random.choice(("\n", "\n", "\n\n", ""))).encode()


@pytest.mark.parametrize("seed", range(4))
def test_searching_on_after_each_paste_finds_what_starting_afresh_does(seed, monkeypatch):
    monkeypatch.setattr(overlap, "REACH", 40)
    following, text, starts = finder(), b"", []
    for number, paste in enumerate(pastes(seed)):
        text = b"" if number == 45 else text
        starts = [*starts, text.count(b"\n") + 1] if text and seed % 2 else [1]
        text += paste
        assert following.find(text, starts) == finder().find(text, starts)


def test_old_pastes_are_not_searched_again(monkeypatch):
    following, steps, step = finder(), [], overlap._Search.step
    text = b"".join(b"Mira Vale: %d\n" % number for number in range(10 * overlap.REACH))
    following.find(text)
    monkeypatch.setattr(overlap._Search, "step", lambda *a, **k: steps.append(1) or step(*a, **k))
    following.find(text + b"Mira Vale: more\n")
    assert len(steps) < 3 * overlap.REACH
