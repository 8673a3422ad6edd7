"""Jumping from cue to cue gives what reading every line does."""

import re
from dataclasses import replace
from datetime import timedelta
from functools import cache
from random import Random

import pytest
from msgspec import structs

from adjudicator.audit import check
from adjudicator.audit.replay import Request, audit
from adjudicator.settings.model import Settings
from adjudicator.sources import files, logs
from adjudicator.sources.finished import survey
from parsers.chat import cues
from parsers.chat.speech import Conventions
from parsers.logs.catalogue import named
from parsers.logs.reader import LOOK_BACK, Reader
from parsers.logs.shapes import cues_for, own_format
from scripts.simulate import CHATTER, HOST, RACERS, SMALL_TALK, START, Simulation
from scripts.simulate_noise import IRC_EVENTS, NOISY_SOURCES, OWN_SHAPES, OWN_WORDING, irc_stamp
from scripts.transcribe import transcribe
from tests.support import append

SEEDS = range(3)
SOURCES = [name for name in NOISY_SOURCES if not name.startswith(("act", "pasted"))]
IRC = [name for name in SOURCES if name.split()[0] in IRC_EVENTS]
CODES = ("\x02", "\x0f\x1f", "\u200b", "\ufeff", "§a", "\x1b[0m", "\x7f4", "\u2066")
IRC_CODES = ("\x02", "\x0304", "\x033,12", "\x1d\x02", "\x0f")
NICKS = ("Marshal", "Wren", "Tam", "TAM", "tam_", "afk", "bob", "Strauß", "Ёж", "Guest1", "Sopel")
REQUESTS = (".roll 1d20", "@dice d20", "!d 1d3", "Limnoria: d  1d20", "Sopel, ROLL 1D20 #go")
REQUESTS += ("%d 2d20", "Sopel games dice 2d20", ".d (1d20 + 2) / 2")
ANSWERS = ("[dice] 1d20: (7) = 7", "Tam: 12", "bob: 3", "@calc 2+2", "Wren: Error")
ANSWERS += ("Tam: 12 and 3", "…", "7")
# What each client says of its owner. A join and a count come together.
OWNERS_LINES = {
    "weechat": ("--\tYou are now known as {new}", "{joined}\n{stamp}--\tChannel #race: 3 nicks"),
    "irssi": (
        "-!- You're now known as {new}",
        "{joined}\n{stamp}-!- Irssi: #race: Total of 3 nicks",
    ),
    "mirc": ("* Your nick is now {new}",),
    "znc": ("* Joins: {nick} (a@b)", "* {nick} is now known as {new}"),
    "hexchat": ("*\tYou are now known as {new}",),
    "supybot": (),
    "lounge": (),
}


@cache
def season(seed):
    return list(Simulation(seed).season(2, 3, ("snail", "car", "rat")[seed % 3]))


def irc_noise(name, random, at):
    source, client = NOISY_SOURCES[name], name.split()[0]
    stamp, events = irc_stamp(source).format(at=at), IRC_EVENTS[client]
    nick, new = random.choices((*NICKS, "al", "cy", "dee"), k=2)
    nick = random.choice(("you", "Your")) if random.random() < 0.003 else nick
    if source.header and random.random() < 0.02:
        return source.header.format(at=at)
    if random.random() < 0.3:
        text = random.choice(REQUESTS + ANSWERS + SMALL_TALK * 3)
        return source.speech.format(at=at, name=nick, text=text)
    fields = {"nick": nick, "new": new, "address": "a@b", "text": "waves", "stamp": stamp}
    event = random.choice((*events, *OWNERS_LINES[client]))
    return stamp + event.format(joined=events[0].format(**fields), **fields)


def styled(line, codes, random):
    """Leaves the time alone, since a line is not read without it."""
    time = re.match(r"[^\n]*?\d:\d\d\S*\s+|", line).end()
    for _ in range(random.choice((0,) * 8 + (1, 3))):
        at = random.randint(time, len(line))
        line = line[:at] + random.choice(codes) + line[at:]
    return line


def noisy_lines(name, seed):
    source, random, at = NOISY_SOURCES[name], Random(f"{name} {seed}"), START
    codes = IRC_CODES * 3 + CODES if name in IRC else (*CODES, "\ue091", "★")
    yield from transcribe((), source)
    for act in season(seed):
        at += timedelta(seconds=random.choice((1, 5, 40, 900)))
        lines = list(transcribe([f"[{at:%H:%M:%S}{act[9:]}"], replace(source, header=""), at))
        while random.random() < 0.75:
            if name in IRC and random.random() < 0.4:
                lines.append(irc_noise(name, random, at))
            else:
                speaker, text = source.name(random.choice(RACERS)), random.choice(CHATTER)
                lines.append(source.speech.format(at=at, name=speaker, text=text))
        yield from (styled(line, codes, random) for line in "\n".join(lines).splitlines())


def noisy_log(name, seed):
    return "".join(f"{line}\n" for line in noisy_lines(name, seed)).encode()


def settings_for(name):
    reading = {"hosts": [NOISY_SOURCES[name].name(HOST)], "dice_bots": ["Sopel", "Limnoria"]}
    own = {"line_shapes": list(OWN_SHAPES), "roll_wordings": [OWN_WORDING]}
    return Settings(reading | own if name == "custom" else reading)


@pytest.mark.parametrize("name", SOURCES)
def test_a_check_is_the_same_but_for_its_count_of_chatter(name, tmp_path, monkeypatch):
    settings, log = settings_for(name), append(tmp_path / "2026-03-07.log", noisy_log(name, 0))
    logs = survey([log], settings=settings)
    (whole,) = check.check(logs, settings, "")
    monkeypatch.setattr(check, "MOST_COUNTED", 0)
    (quick,) = check.check(logs, settings, "")
    counts = {key: getattr(whole, key) for key in ("messages", "speakers", "shapes", "counted_to")}
    assert structs.replace(quick, **counts) == whole
    assert whole.counted_to is None
    assert f"  Public messages: at least {quick.messages}" in check.as_text(quick)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", SOURCES)
def test_an_audit_is_the_same(name, seed, tmp_path, monkeypatch):
    settings, log = settings_for(name), append(tmp_path / "2026-03-07.log", noisy_log(name, seed))

    def outcome():
        found = audit(Request(survey([log], settings=settings), settings))
        # Entries are numbered as they are found, and one that gets no ruling need not be found.
        rulings = [
            structs.replace(r, origin=structs.replace(r.origin, entry=0)) for r in found.rulings
        ]
        return rulings, [(it.clock, it.memory) for it in found.journal.logs.values()]

    monkeypatch.setattr(logs.Wanted, "cues", lambda *_: [cues.every_line])
    expected = outcome()
    monkeypatch.undo()
    monkeypatch.setattr(files, "BLOCK", 5000)
    monkeypatch.setattr(logs, "_CLOSE_LOOKS", 0)
    assert expected[0]
    assert outcome() == expected


def memories(name, blocks, wanted):
    log_format = named(name.split()[0].replace("mirc", "znc"))
    reader = Reader(log_format, Conventions(dice_bots=("Sopel",), me="Marshal"), START)
    reader.look_for(wanted)
    for block in blocks:
        list(reader.read(block))
        yield repr(reader.context.memory), reader.clock.now, reader.lines


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", [*IRC_EVENTS, "xivlogger"])
def test_the_memory_and_the_time_are_the_same_with_nothing_looked_for(name, seed):
    lines = noisy_log(name, seed).splitlines(keepends=True)
    blocks = [b"".join(lines[at : at + 15]) for at in range(0, len(lines), 15)]
    expected = list(memories(name, blocks, [cues.every_line]))
    assert list(memories(name, blocks, [])) == expected


def lines_read(log_format, text, word, shapes=()):
    reader = Reader(log_format, Conventions(line_shapes=shapes), START)
    reader.look_for([cues.word(word)])
    return list(reader.read(text.encode()))


def test_no_midnight_is_missed_in_a_quiet_channel():
    week = "09:00 <al> morning\n21:00 <al> night\n" * 7
    text = week + "21:30 <al> race?\n" + "21:31 <al> hm\n" * 5000
    (line,) = lines_read(named("irssi"), text, "race")
    assert line.at == START + timedelta(days=7, minutes=90)


def test_a_line_with_no_time_has_that_of_the_last_one_skipped():
    shapes = ("{time} | {text}", "{name}: {text}")
    text = "20:10 | dawn\n20:20 | dusk\nal: at 21:00?\nal: race\n" + "al: hm\n" * 99
    (line,) = lines_read(own_format(shapes), text, "race", shapes)
    assert line.at == START + timedelta(minutes=20)


def test_every_line_is_read_where_a_call_would_not_end_its_line():
    assert cues_for(['{name} says, "{text}"']) != (cues.every_line,)
    assert cues_for(["{name}: {text} | {any} | {time}"]) == (cues.every_line,)


def test_the_nick_changes_of_bystanders_are_neither_read_nor_kept(monkeypatch):
    others = "".join(f"[20:15] *** v{n} is now known as w{n}\n" for n in range(5000))
    text = f"[20:15] <tam> !join\n[20:15] *** tam is now known as bob\n{others}[20:15] <bob> hi\n"
    reader, read = Reader(named("znc"), Conventions(), START), []
    monkeypatch.setattr(
        reader, "_read_line", lambda raw, it=reader._read_line: read.append(raw) or it(raw)
    )
    reader.look_for([cues.word("> hi")])
    assert list(reader.read(text.encode()))[-1].message.name == "tam"
    assert (len(read), reader.context.memory.players) == (3, {"bob": "tam"})


def test_a_refilled_haystack_holds_nothing_of_the_last_block():
    haystack, wanted = cues.Haystack(), [cues.word("roll")]
    for block, expected in ((b"a long way to ROLL", 14), (b"short", 5), (b"then a Roll", 7)):
        haystack.refill(block)
        assert haystack.find(wanted, 0) == expected


@pytest.mark.parametrize("lines_in_first_block", [0, 1, 500, 1000, 1900, 2000])
def test_earlier_lines_do_not_depend_on_where_a_block_ends(lines_in_first_block):
    lines = [f"[20:00:00] <Tam> line {number}".ljust(63) + "\n" for number in range(2000)]
    blocks = lines[:lines_in_first_block], [*lines[lines_in_first_block:], "[20:00:01] <Al> !go\n"]
    reader = Reader(named("znc"), Conventions(), START)
    reader.look_for([cues.word("!go")])
    read = (line for block in blocks for line in reader.read("".join(block).encode()))
    earlier = [list(reader.context.earlier_lines(["tam"])) for _ in read]
    assert earlier == [lines[: -LOOK_BACK // 64 : -1]]
