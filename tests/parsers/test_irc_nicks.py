"""Who is behind a nick, where a `/me` can print a change and the owner's has no old nick."""

from datetime import datetime

import msgspec
import pytest

from parsers.context import Conventions, Memory
from parsers.formats.catalogue import named
from parsers.reader import Reader

# The format, its heading, and what starts a line.
CLIENTS = {
    "HexChat": ("hexchat", "**** BEGIN LOGGING AT Sat Mar  7 20:00:00 2026", "Mar 07 20:15:03 "),
    "mIRC": ("znc", "Session Start: Sat Mar 07 20:00:00 2026", "[20:15:03] "),
    "mIRC excerpt": ("znc", "", "[20:15] "),
    "ZNC": ("znc", "", "[20:15:03] "),
    "irssi": ("irssi", "--- Log opened Sat Mar 07 20:00:00 2026", "20:15 "),
    "WeeChat": ("weechat", "", "2026-03-07 20:15:03\t"),
}
ONE_STAR = pytest.mark.parametrize("client", ["HexChat", "mIRC", "mIRC excerpt"])
CLAIM = "* tam is now known as bob"


def speaker(client, *texts, me=""):
    """Who says the last line, with the memory stored and loaded between lines."""
    name, heading, stamp = CLIENTS[client]
    memory, recent = Memory(), b""
    for text in (heading, *texts):
        if client == "HexChat" and text != heading:
            text = text.replace(" ", "\t", 1)
        reader = Reader(named(name), Conventions(me=me), datetime(2026, 3, 7), 0, recent, memory)
        reader.context.takes_part = {"op", "tam"}.__contains__
        is_whole = text == heading or text.startswith(("\x03", "2026"))
        lines = list(reader.read(f"{'' if is_whole else stamp}{text}\n".encode()))
        recent = reader.recent
        memory = msgspec.json.decode(msgspec.json.encode(memory), type=Memory)
    return lines[-1].message.name


def test_one_star_is_never_a_change_of_nick_in_znc():
    assert speaker("ZNC", CLAIM, "<bob> hi") == "bob"
    assert speaker("ZNC", "*** tam is now known as bob", "<bob> hi") == "tam"
    assert speaker("mIRC excerpt", "*** Joins: al (a@b)", CLAIM, "<bob> hi") == "bob"


def test_mirc_is_known_without_its_heading_and_colours_an_action():
    assert speaker("ZNC", "* Joins: al (a@b)", CLAIM, "<bob> hi") == "tam"
    assert speaker("mIRC", f"\x0303[20:15] {CLAIM}", "<bob> hi") == "tam"
    assert speaker("mIRC", f"\x0306[20:15] {CLAIM}", "<bob> hi") == "bob"


@ONE_STAR
@pytest.mark.parametrize(
    ("texts", "name"),
    [
        ((CLAIM, "<bob> hi"), "tam"),
        ((CLAIM, "* bob is now known as cy", "* bob (a@b) has joined #race", "<cy> hi"), "tam"),
        ((CLAIM, "* bob is now known as tam", "<tam> hi"), "tam"),
        ((CLAIM, "* bob (a@b) has left #race", "* bob (a@b) has joined #race", "<bob> hi"), "tam"),
        (("<bob> bye", "* bob has quit (bye)", CLAIM, "<bob> hi"), "tam"),
        ((CLAIM, "* tam (a@b) has joined #race", "<tam> hi", "<bob> hi"), "tam"),
        ((CLAIM, "* tam (a@b) has joined #race", "<tam> hi"), "tam (somebody else)"),
        ((CLAIM, "* al is now known as tam", "<tam> hi"), "al"),
    ],
)
def test_a_real_change_of_nick_is_followed(client, texts, name):
    assert speaker(client, *texts) == name


@ONE_STAR
@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (("<bob> hi", CLAIM, "<bob> hi"), "bob"),
        (("* bob (a@b) has joined #race", CLAIM, "<bob> hi"), "bob"),
        ((CLAIM, "<tam> hi"), "tam"),
        ((CLAIM, "<tam> hi", "<bob> hi"), "bob"),
        ((CLAIM, "* tam waves", "<bob> hi"), "bob"),
        ((CLAIM, "* tam is now known as cy", "<bob> hi"), "bob"),
        ((CLAIM, "* bob (a@b) has joined #race", "<bob> hi"), "bob"),
        ((CLAIM, "* bob is now known as cy", "<tam> hi", "<cy> hi"), "cy"),
        ((CLAIM, "* bob has quit (not really)", "<bob> hi"), "tam"),
    ],
)
def test_a_claim_ends_once_it_is_shown_false(client, texts, name):
    assert speaker(client, *texts) == name


def test_a_nick_is_free_after_mircs_quit_or_a_gap_in_the_log():
    assert (
        speaker("mIRC", CLAIM, "* bob (a@b) Quit (bye)", "* Joins: bob (c@d)", "<bob> hi") == "bob"
    )
    assert speaker("mIRC", "<bob> hi", CLIENTS["mIRC"][1], CLAIM, "<bob> hi") == "tam"


@pytest.mark.parametrize(
    ("client", "joined", "counted", "renamed", "said"),
    [
        (
            "irssi",
            "-!- op [a@b] has joined #race",
            "-!- Irssi: #race: Total of 3 nicks [1 ops, 0 halfops, 0 voices, 2 normal]",
            "-!- You're now known as afk",
            "< afk> hi",
        ),
        (
            "WeeChat",
            "-->\top [op] (Real Name) (a@b) has joined #race",
            "--\tChannel #race: 3 nicks (1 op, 0 voiced, 2 regular)",
            "--\tYou are now known as afk",
            "afk\thi",
        ),
    ],
)
def test_the_owner_is_whoever_joins_as_the_client_counts_nicks(
    client, joined, counted, renamed, said
):
    assert speaker(client, joined, counted, renamed, said) == "op"
    assert speaker(client, joined, renamed, said) == "afk"
    assert speaker(client, joined, said.replace("afk", "al"), counted, renamed, said) == "afk"


@pytest.mark.parametrize(
    ("client", "renamed"), [("HexChat", "* You are now known as "), ("mIRC", "* Your nick is now ")]
)
def test_the_owner_is_known_by_an_earlier_change_or_by_me(client, renamed):
    away = (f"{renamed}afk", "<afk> hi")
    assert speaker(client, *away) == "afk"
    assert speaker(client, f"{renamed}op", *away) == "op"
    assert speaker(client, *away, me="op") == "op"
    assert speaker(client, *away, f"{renamed}op", "<op> hi", me="op") == "op"
    assert speaker(client, *away, "<op> hi", "<afk> hi", me="op") == "afk"
    poser = renamed.split()[1]
    posing = (f"* al is now known as {poser}", f"* {poser} has quit (not really)")
    assert speaker(client, *posing, *away, me="op") == "afk"


def test_a_memory_with_no_claims_in_it_loads():
    stored = b'{"players": {"tam_afk": "tam"}}'
    assert msgspec.json.decode(stored, type=Memory) == Memory(players={"tam_afk": "tam"})
