"""What each source's logs are mostly made of."""

import re
from collections.abc import Iterator
from random import Random

from scripts.simulate import CHATTER, HOST, RACERS, SMALL_TALK
from scripts.transcribe import SOURCES, Source

OWN_SHAPES = ("{time} | {name} | {text}", "{time} | {text}")
OWN_WORDING = "{name} threw {value} on a d{sides}"
NOISY_SOURCES = SOURCES | {
    "mirc": Source(
        "[{at:%H:%M}] <{name}> {text}",
        "[{at:%H:%M}] <GameServ> {text}",
        SOURCES["znc"].wording,
        header="Session Start: {at:%a %b %d %H:%M:%S %Y}",
    ),
    "xivlogger without times": Source(
        "[Say]{name}: {text}", "{text}", SOURCES["xivlogger"].wording, surname=" Vale"
    ),
    "custom": Source("{at:%H:%M:%S} | {name} | {text}", "{at:%H:%M:%S} | {text}", OWN_WORDING),
}
# Each client's join, part, quit, change of nick and `/me`.
IRC_EVENTS = {
    "weechat": (
        "-->\t{nick} ({address}) has joined #race",
        "<--\t{nick} ({address}) has left #race",
        "<--\t{nick} ({address}) has quit (Ping timeout: 240 seconds)",
        "--\t{nick} is now known as {new}",
        " *\t{nick} {text}",
    ),
    "irssi": (
        "-!- {nick} [{address}] has joined #race",
        "-!- {nick} [{address}] has left #race []",
        "-!- {nick} [{address}] has quit [Ping timeout: 240 seconds]",
        "-!- {nick} is now known as {new}",
        " * {nick} {text}",
    ),
    "znc": (
        "*** Joins: {nick} ({address})",
        "*** Parts: {nick} ({address}) ()",
        "*** Quits: {nick} ({address}) (Ping timeout: 240 seconds)",
        "*** {nick} is now known as {new}",
        "* {nick} {text}",
    ),
    "mirc": (
        "* {nick} ({address}) has joined #race",
        "* Parts: {nick} ({address})",
        "* {nick} ({address}) Quit (Ping timeout)",
        "* {nick} is now known as {new}",
        "* {nick} {text}",
    ),
    "hexchat": (
        "*\t{nick} ({address}) has joined",
        "*\t{nick} ({address}) has left",
        "*\t{nick} has quit (Ping timeout: 240 seconds)",
        "*\t{nick} is now known as {new}",
        "*\t{nick} {text}",
    ),
    "supybot": (
        "*** {nick} <{nick}!{address}> has joined #race",
        "*** {nick} <{nick}!{address}> has left #race",
        "*** {nick} <{nick}!{address}> has quit IRC (Ping timeout: 240 seconds)",
        "*** {nick} is now known as {new}",
        "* {nick} {text}",
    ),
    "lounge": (
        "*** {nick} ({address}) joined",
        "*** {nick} ({address}) left ()",
        "*** {nick} ({address}) quit (Ping timeout: 240 seconds)",
        "*** {nick} changed nick to {new}",
        "* {nick} {text}",
    ),
}
_EVENTS_IN_100_LINES = (13, 2, 11, 2, 2)
_VISITORS = 2000


def irc_stamp(source: Source) -> str:
    return re.split(r"<|@", source.speech)[0]


def noise(name: str, random: Random) -> Iterator[str]:
    """Templates that lack only their time."""
    source, events = NOISY_SOURCES[name], IRC_EVENTS.get(name.split()[0])
    visitors = ["".join(random.choices("bdeghlmnoruvz", k=7)) for _ in range(_VISITORS)]
    while True:
        nick, talk = random.choice(visitors), random.random()
        text = random.choice(SMALL_TALK if talk < 0.97 else (*CHATTER, "!weather"))
        if events and random.randrange(100) < sum(_EVENTS_IN_100_LINES):
            (event,) = random.choices(events, _EVENTS_IN_100_LINES)
            address = f"~{nick}@{random.getrandbits(32):x}.example.net"
            yield irc_stamp(source) + event.format(
                nick=nick, new=f"{nick}_", address=address, text=text
            )
        else:
            text = f"\x02Title\x02: \x0304{text}\x03" if events and talk < 0.01 else text
            speaker = source.name(random.choice((HOST, *RACERS)) if talk > 0.7 else nick)
            yield source.speech.replace("{name}", speaker).replace("{text}", text)
