"""The lines of Minecraft's client and server logs."""

import re
from datetime import date
from functools import lru_cache

from parsers.context import Context
from parsers.formats import minecraft_chat, minecraft_folders
from parsers.formats.base import Format, Stamp, signature
from parsers.formats.minecraft_resend import ResendDetector
from parsers.formats.stamps import MONTHS, NUMBERS
from parsers.messages import Message, RollRequest
from parsers.text import decode, plain
from parsers.years import YEARS

_STAMP = re.compile(
    rb"\[(?:(\d\d)([^\s:\]]{1,12}?)(\d{4}) |(\d{4})-(\d\d)-(\d\d)[ T])?(\d\d):(\d\d):(\d\d)"
)

_LAUNCHER = r"(?:\[[-\d :.]+\] \[\w+\] +)??"
_TIME = r"\[[^\]\n]*?\d\d:\d\d:\d\d[.\d]*+"
_LOGGER = r"(?: \[[^\]\n]*\])?:? (?:\(Minecraft\) )?"
_INFO = rf"{_LAUNCHER}{_TIME}(?:\] \[(?P<thread>[^\]\n]*?)/| )INFO\]{_LOGGER}"
_CLIENT_CHAT = rf"{_INFO}(?:\[(?:System|Not Secure|Modified|Chat Error)\] )?\[CHAT\]"

_CLIENT_LINE = re.compile(rf"{_CLIENT_CHAT}(?P<text>.*)".encode())
_SERVER_LINE = re.compile(rf"{_INFO}(?:\[Not Secure\] )?(?P<text>.*)")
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


def _client_text(line: bytes) -> str | None:
    found = _CLIENT_LINE.match(line)
    return _as_shown(found["text"]) if found else None


@lru_cache(4096)
def _as_shown(text: bytes) -> str:
    return minecraft_chat.without_clock(plain(decode(text)))


def _read_client(line: bytes, context: Context) -> Message | None:
    # A game opened to LAN logs each message twice, once as its server. Only [CHAT] lines count.
    text = _client_text(line)
    return minecraft_chat.read(text, context) if text else None


def _read_server(line: str, context: Context) -> Message | None:
    found = _SERVER_LINE.match(plain(line))
    if not found:
        return None
    if command := _COMMAND.match(found["text"]):
        return RollRequest(command["name"]) if command["word"].lower() in _ROLL_COMMANDS else None
    # On other threads, "View Distance: 10" is the server's own note and not somebody's speech.
    is_chat = "Chat" in (found["thread"] or "")
    return minecraft_chat.read(found["text"], context, unquoted_speech=is_chat)


CLIENT = Format(
    name="minecraft",
    title="Minecraft client log",
    signature=signature(_CLIENT_SIGNS),
    stamp=_stamp,
    read=lambda line, context: _read_client(line.encode(errors="replace"), context),
    read_bytes=_read_client,
    wordings=minecraft_chat.WORDINGS,
    is_resent=ResendDetector(_client_text, _stamp),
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
)
FORMATS = (CLIENT, SERVER)
