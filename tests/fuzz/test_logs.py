"""Every format of log, damaged, and packed in every way."""

import gzip
from functools import cache

import pytest

from scripts.transcribe import ACT, SOURCES, packed, transcribe
from tests.fuzz import samples
from tests.fuzz.mutation import mutated_bytes, mutated_lines, redated
from tests.support import places

MINECRAFT = {
    "minecraft": lambda line: line,
    "server": lambda line: line.replace("Render", "Server").replace("[System] [CHAT] ", ""),
    "forge": lambda line: f"[07Mar2026 {line[1:]}",
    "lunar": lambda line: f"[2026-03-07 {line[1:9]}.175] [info]  {line}",
}
KINDS = (*MINECRAFT, *(name for name in SOURCES if "znc with" not in name))
SAVED = {
    "with a mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "gzip": lambda text: gzip.compress(text.encode(), mtime=0),
    "gzipped UTF-16": lambda text: gzip.compress(text.encode("utf-16"), mtime=0),
    "no last line end": lambda text: text.rstrip().encode(),
}
NAMES = ("latest.log", "0001-01-01-1.log", "9999-12-31-1.log", "2024-02-29-1.log.gz", "#race.txt")
EVENTS = ("Tam is now known as Bo", "Tam (a@b) has joined #race", "Tam has quit (bye)")


@cache
def lines_of(kind, game):
    if kind in MINECRAFT:
        return list(map(MINECRAFT[kind], samples.race(game)))
    return list(transcribe(samples.race(game), SOURCES[kind]))


@pytest.fixture
def read_every_way(attempt):
    def read(random, path, kind):
        host = ("--host", SOURCES[kind].name("Marshal") if kind in SOURCES else "Marshal")
        attempt("check", path, naming=path.name)
        attempt("audit", path, "--full", naming=path.name)
        attempt("audit", path, "--race", "snail length 4", "--json")
        attempt(*random.choice((["import"], ["watch", "--once"])), path, *host, naming=path.name)
        assert attempt("races", "--json").status == 0

    return read


def test_a_damaged_log_is_read_or_refused(fuzz, read_every_way, tmp_path):
    def example(random):
        kind, path = random.choice((*KINDS, *SOURCES)), tmp_path / random.choice(NAMES)
        lines = list(lines_of(kind, random.choice(samples.GAMES)))
        for event in EVENTS if "<" in lines[-1] or "\t" in lines[-1] else ():
            stamp = lines[-1].partition("<")[0].partition("@")[0]
            mark = random.choice(("*** ", "* ", "-!- ", "--\t", "*\t"))
            lines.insert(random.randrange(len(lines)), stamp + mark + event)
        text = "\n".join(mutated_lines(random, lines))
        text = redated(random, text) if random.random() < 0.3 else text
        data = random.choice((str.encode,) * 7 + tuple(SAVED.values()))(text)
        path.write_bytes(mutated_bytes(random, data) if random.random() < 0.2 else data)
        read_every_way(random, path, kind)

    assert fuzz(example, 12) == []


def test_a_damaged_file_of_the_game_is_read_or_refused(fuzz, read_every_way, tmp_path):
    whole, path = packed(transcribe(samples.race("snail"), ACT)), tmp_path / "00000000.log"

    def example(random):
        path.write_bytes(mutated_bytes(random, whole))
        read_every_way(random, path, "act")

    assert fuzz(example, 4) == []


@pytest.mark.parametrize("kind", KINDS)
def test_a_log_gives_one_result_however_it_is_saved(run, log, kind):
    text = "\n".join(lines_of(kind, "snail")) + "\n"
    log.write_bytes(text.encode())
    expected = places(run("audit", log, "--json").json)
    assert {place for _, place in expected[0]} >= {1}
    for way, save in SAVED.items():
        log.write_bytes(save(text))
        assert places(run("audit", log, "--json").json) == expected, way
