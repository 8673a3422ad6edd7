"""The lines of Minecraft's client and server logs."""

import re
from datetime import date
from string import digits

from parsers import cues
from parsers.context import Context
from parsers.formats import minecraft_chat, minecraft_folders, minecraft_line
from parsers.formats.base import Format, Stamp, signature
from parsers.formats.minecraft_resend import ResendDetector
from parsers.formats.stamps import MONTHS, NUMBERS
from parsers.messages import Message, RollRequest, Unknown
from parsers.text import decode, plain
from parsers.years import YEARS

_STAMP = re.compile(
    rb"\[(?:(\d\d)([^\s:\]]{1,12}?)(\d{4}) |(\d{4})-(\d\d)-(\d\d)[ T])?(\d\d):(\d\d):(\d\d)"
    rb"(?![.\dZ]*+\] [-<*])"  # IRC clients write such times too, before a nick or a star.
)

_LAUNCHER = r"(?:\[[-\d :.]+\] \[\w+\] +)??"
_TIME = r"\[[^\]\n]*?\d\d:\d\d:\d\d[.\d]*+"
_LOGGER = r"(?: \[[^\]\n]*\])?:? (?:\(Minecraft\) )?"
_INFO = rf"{_LAUNCHER}{_TIME}(?:\] \[(?P<thread>[^\]\n]*?)/| )INFO\]{_LOGGER}"
_CLIENT_CHAT = rf"{_INFO}(?:\[(?:System|Not Secure|Modified|Chat Error)\] )?\[CHAT\]"

_CLIENT_LINE = re.compile(rf"{_CLIENT_CHAT}(?P<text>.*)")
_SERVER_LINE = re.compile(rf"{_INFO}(?:\[Not Secure\] )?(?P<broadcast>System chat: )?(?P<text>.*)")
_COMMAND = re.compile(r"(?P<name>\S+) issued server command: /(?P<word>\S*)")
_ROLL_COMMANDS = ("roll", "random", "dice")

_CLIENT_SIGNS = rf"{_CLIENT_CHAT}|{_LAUNCHER}{_TIME}\] \[(?:Render thread|Client thread)/"
_SERVER_SIGNS = (
    rf"{_TIME}\] \[Async Chat Thread|{_INFO}(?!\[CHAT\]|\[[\w ]+\] \[CHAT\])"
    r"(?:Starting minecraft server|\[Not Secure\]|\S*<"
    r"|.*(?: issued server command| rolled |![A-Za-z]))"
)


def _stamp(data: bytes, start: int) -> Stamp | None:
    found = _STAMP.match(data, start)
    if not found:
        return None
    day, month, year, iso_year, iso_month, iso_day, hour, minute, second = found.groups()
    seconds = NUMBERS[hour] * 3600 + NUMBERS[minute] * 60 + NUMBERS[second]
    try:
        if iso_year and int(iso_year) in YEARS:
            return Stamp(seconds, date(int(iso_year), int(iso_month), int(iso_day)))
        if year and int(year) in YEARS:
            return Stamp(seconds, date(int(year), MONTHS.index(month) + 1, int(day)))
    except ValueError:
        pass  # Forge names the month in the player's own language.
    return Stamp(seconds)


def _in_client(line: str) -> tuple[str, bool] | None:
    # A game opened to LAN logs each message twice, once as its server. Only [CHAT] lines count.
    found = _CLIENT_LINE.match(line)
    return (plain(found["text"]), True) if found else None


def _in_server(line: str) -> tuple[str, bool] | None:
    found = _SERVER_LINE.match(plain(line))
    if not found or _COMMAND.match(found["text"]):
        return None
    return found["text"], bool(found["broadcast"]) or "Chat" in (found["thread"] or "")


def _read_client(line: str, context: Context) -> Message | None:
    if "[CHAT]" in line:
        return minecraft_chat.read(line, context, _in_client)
    return None if "[Server thread/" in line else Unknown(line)


def _read_server(line: str, context: Context) -> Message | None:
    found = _SERVER_LINE.match(plain(line)) if " issued " in line else None
    if command := found and _COMMAND.match(found["text"]):
        return RollRequest(command["name"]) if command["word"].lower() in _ROLL_COMMANDS else None
    return minecraft_chat.read(line, context, _in_server)


def _shown(line: bytes) -> str | None:
    found = _in_client(decode(line))
    return found and minecraft_line.as_shown(found[0])


# One search finds a roll in any language and code page: it has a short number, and then another.
_NUMBERS = cues.classes({b" ": b" ()" + bytes(range(0x80, 0x100)), b"0": digits.encode()})
_DICE_CUES = (
    cues.word("roll"),
    *(cues.classed(_NUMBERS, n, rb".\d+\D{1,60}\d") for n in (b" 0 ", b" 00 ", b" 000 ")),
)

CLIENT = Format(
    name="minecraft",
    title="Minecraft client log",
    signature=signature(_CLIENT_SIGNS),
    stamp=_stamp,
    read=_read_client,
    wordings=minecraft_chat.WORDINGS,
    dice_cues=_DICE_CUES,
    has_chat_shapes=True,
    is_resent=ResendDetector(_shown, _stamp),
    owner=re.compile(rb"INFO\][^:\n]*: Setting user: (\w+)"),
    usual_logs=minecraft_folders.usual_logs,
)
SERVER = Format(
    name="minecraft-server",
    title="Minecraft server log",
    signature=signature(_SERVER_SIGNS),
    stamp=_stamp,
    read=_read_server,
    all_chat=False,
    wordings=minecraft_chat.WORDINGS,
    dice_cues=_DICE_CUES,
    has_chat_shapes=True,
)
FORMATS = (CLIENT, SERVER)
