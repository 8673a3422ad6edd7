"""Who is behind a nick. Only the changes that no `/me` can print are followed."""

from datetime import datetime

import msgspec
import pytest

from parsers.chat.speech import Conventions, Memory
from parsers.logs.catalogue import named
from parsers.logs.reader import Reader

# The format, its heading, and what starts a line.
CLIENTS = {
    "HexChat": ("hexchat", "**** BEGIN LOGGING AT Sat Mar  7 20:00:00 2026", "Mar 07 20:15:03 "),
    "mIRC": ("znc", "Session Start: Sat Mar 07 20:00:00 2026", "[20:15:03] "),
    "mIRC excerpt": ("znc", "", "[20:15] "),
    "ZNC": ("znc", "", "[20:15:03] "),
    "irssi": ("irssi", "--- Log opened Sat Mar 07 20:00:00 2026", "20:15 "),
    "WeeChat": ("weechat", "", "2026-03-07 20:15:03\t"),
}
JOIN, RENAME = "<tam> !join", "*** tam is now known as bob"


def speaker(client, *texts, me=""):
    """Who says the last line, with the memory stored and loaded between lines."""
    name, heading, stamp = CLIENTS[client]
    memory, recent = Memory(), b""
    for text in (heading, *texts):
        if client == "HexChat" and text != heading:
            text = text.replace(" ", "\t", 1)
        reader = Reader(named(name), Conventions(me=me), datetime(2026, 3, 7), 0, recent, memory)
        is_whole = text == heading or text.startswith(("\x03", "2026"))
        lines = list(reader.read(f"{'' if is_whole else stamp}{text}\n".encode()))
        recent = reader.recent
        memory = msgspec.json.decode(msgspec.json.encode(memory), type=Memory)
    return lines[-1].message.name


@pytest.mark.parametrize("client", ["HexChat", "mIRC", "mIRC excerpt", "ZNC"])
@pytest.mark.parametrize(
    "event", ["* tam is now known as bob", "* You are now known as bob", "* Your nick is now bob"]
)
def test_a_change_that_an_action_could_print_is_not_followed(client, event):
    assert speaker(client, JOIN, event, "<bob> hi", me="tam") == "bob"
    assert speaker(client, JOIN, event, "<tam> hi", me="tam") == "tam"


@pytest.mark.parametrize(
    ("sign", "name"),
    [
        (JOIN, "tam"),
        ("<tam> !race snail", "tam"),
        ("<op> !enter Tam with Slick", "tam"),
        ("<tam> .roll 1d20", "tam"),
        ("<GameServ> tam rolled 1d20: 14  <Total: 14>", "tam"),
        ("<tam> !weather", "bob"),
    ],
)
def test_only_those_who_take_part_keep_their_name(sign, name):
    assert speaker("ZNC", sign, RENAME, "<bob> hi") == name


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (("*** bob is now known as cy", "<cy> hi"), "tam"),
        (("*** bob is now known as tam", "<tam> hi"), "tam"),
        (("*** Joins: tam (a@b)", "<tam> hi"), "tam (somebody else)"),
        (("*** al is now known as tam", "<tam> hi"), "tam (somebody else)"),
        (("* bob has quit (not really)", "<bob> hi"), "tam"),
        (("*** Quits: bob (a@b) (bye)", "<bob> hi"), "bob"),
        (("*** Parts: bob (a@b) ()", "<tam> hi"), "tam"),
        ((CLIENTS["mIRC"][1], "<tam> hi"), "tam"),
        (("<op_> !race snail", "*** op_ is now known as op", "<op> hi"), "op"),
    ],
)
def test_a_name_is_kept_until_its_player_goes(texts, name):
    assert speaker("mIRC", JOIN, RENAME, *texts) == name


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
    race = said.replace("afk", "op").replace("hi", "!race snail")
    assert speaker(client, joined, counted, race, renamed, said) == "op"
    assert speaker(client, joined, race, renamed, said) == "afk"
    assert speaker(client, race, renamed, said, me="op") == "op"
    assert speaker(client, joined, race, counted, renamed, said) == "afk"


def test_a_memory_from_an_earlier_release_loads():
    stored = b'{"players": {"tam_afk": "tam"}, "claims": [{"old": "tam"}], "event_stars": 1}'
    assert msgspec.json.decode(stored, type=Memory) == Memory(players={"tam_afk": "tam"})
