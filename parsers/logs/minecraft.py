"""Minecraft's client and server logs: their lines, their folders, and chat that is redrawn."""

import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from string import digits

from parsers.chat import cues
from parsers.chat.speech import ChatContext
from parsers.logs import format, minecraft_chat, minecraft_line
from parsers.logs.format import DATE, Format, Stamp, in_home, signature, stamp_reader
from parsers.messages import Message, RollRequest, Unknown
from parsers.text import decode, plain

# The roleplay plugin redraws chat with 20 blank messages and then up to 50 old ones.

BLANKS = 20
MOST_RESENT = 50

_REACH = MOST_RESENT * 400
_LOOK_AHEAD = 2000  # One search then serves the next few lines too.
_HISTORY = 2 * _REACH
_BLANK = re.compile(rb"\[CHAT\](?:[ \r]|\xc2?\xa7.|\[\d\d?:\d\d(?::\d\d)?\])*+\n")


class ResendDetector:
    """Looks back from a line, so the answer does not depend on which lines were read before."""

    def __init__(
        self,
        chat_text: Callable[[bytes], str | None],
        stamp: Callable[[bytes, int], Stamp | None],
    ) -> None:
        self._chat_text = chat_text
        self._stamp = stamp
        self._clear: tuple[bytes, int, int] = b"", 0, 0
        """A block, and the stretch of it that was last found to hold no blank."""

    def _has_blanks(self, data: bytes, start: int, end: int) -> bool:
        block, first, last = self._clear
        is_known = block is data and first <= start <= last
        if is_known and end <= last:
            return False
        ahead = data.find(b"\n", end + _LOOK_AHEAD) + 1 or len(data)
        blank = _BLANK.search(data, last if is_known else start, ahead)
        self._clear = data, start, blank.start() if blank else ahead
        return blank is not None and len(_BLANK.findall(data, start, end)) >= BLANKS

    def __call__(self, data: bytes, start: int, end: int) -> bool:
        if not self._has_blanks(data, max(0, start - _REACH), start):
            return False
        lines = data[max(0, start - _REACH - _HISTORY) : end].split(b"\n")
        chat = [
            (text, stamp.seconds)
            for line in lines
            if (stamp := self._stamp(line, 0)) and (text := self._chat_text(line)) is not None
        ]
        texts, times = [text for text, _ in chat], [time for _, time in chat]
        for first in range(len(chat) - 1, max(len(chat) - MOST_RESENT, BLANKS) - 1, -1):
            if not any(texts[first - BLANKS : first]):
                gaps = [later - time for time, later in pairwise(times[first - BLANKS :])]
                # A redraw comes as fast as its blanks did. After a pause, chat is new again.
                at_once = max(gaps[BLANKS - 1 :]) <= max(1, *gaps[: BLANKS - 1])
                history = list(filter(None, texts[:first]))
                # Early in a log, what is resent may be from the log before. Only time can tell.
                has_own_second = times[first - BLANKS] == times[-1] and not (
                    history and times[: first - BLANKS].count(times[-1])
                )
                if has_own_second and len(history) < MOST_RESENT:
                    return True
                return at_once and _repeats(texts[first:], history)
        return False


def _repeats(latest: list[str], history: list[str]) -> bool:
    latest = [text for text in latest[:-1] if text in history] + latest[-1:]
    if any(history[at : at + len(latest)] == latest for at in range(len(history))):
        return True
    # The plugin leaves out what other plugins said, and stops at the newest message.
    remaining = iter(history)
    return all(text in remaining for text in latest) and history[-1] not in latest[:-1]


# Where Minecraft's launchers keep their logs.

_GAME_LOGS = ("logs/latest.log", "logs/blclient/minecraft/latest.log")
_INSTANCES = (
    "PrismLauncher/instances/*/minecraft",
    "PrismLauncher/instances/*/.minecraft",
    "ModrinthApp/profiles/*",
)
_IN_HOME = (
    ".minecraft",
    ".lunarclient/profiles/*",
    ".lunarclient/profiles/*/*",
    ".lunarclient/offline/*",
    ".lunarclient/offline/*/*",
    "curseforge/minecraft/Instances/*",
)


def _usual_logs() -> list[Path]:
    in_data = (".minecraft", "minecraft", *_INSTANCES)
    return [
        *in_home(*(f"{game}/{log}" for game in _IN_HOME for log in _GAME_LOGS)),
        *format.in_data(*(f"{game}/{log}" for game in in_data for log in _GAME_LOGS)),
    ]


# The lines of the logs

# IRC clients write such times too, before a nick or a star.
_CLOCK = r"(?P<hour>\d\d):(?P<minute>\d\d):(?P<second>\d\d)(?![.\dZ]*+\] [-<*])"
# Forge names the month in the player's own language.
_FORGES_DATE = r"(?P<day>\d\d)(?:(?P<month>[A-Za-z]{3})|[^\s:\]]{1,12}?)(?P<year>\d{4})"
_stamp = stamp_reader(rf"\[{_CLOCK}", rf"\[{_FORGES_DATE} {_CLOCK}", rf"\[{DATE}[ T]{_CLOCK}")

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


def _in_client(line: str) -> tuple[str, bool] | None:
    # A game opened to LAN logs each message twice, once as its server. Only [CHAT] lines count.
    found = _CLIENT_LINE.match(line)
    return (plain(found["text"]), True) if found else None


def _in_server(line: str) -> tuple[str, bool] | None:
    found = _SERVER_LINE.match(plain(line))
    if not found or _COMMAND.match(found["text"]):
        return None
    return found["text"], bool(found["broadcast"]) or "Chat" in (found["thread"] or "")


def _read_client(line: str, context: ChatContext) -> Message | None:
    if "[CHAT]" in line:
        return minecraft_chat.read(line, context, _in_client)
    return None if "[Server thread/" in line else Unknown(line)


def _read_server(line: str, context: ChatContext) -> Message | None:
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
    place="Minecraft",
    signature=signature(_CLIENT_SIGNS),
    stamp=_stamp,
    read=_read_client,
    wordings=minecraft_chat.WORDINGS,
    dice_cues=_DICE_CUES,
    has_chat_shapes=True,
    is_resent=ResendDetector(_shown, _stamp),
    owner=re.compile(rb"INFO\][^:\n]*: Setting user: (\w+)"),
    usual_logs=_usual_logs,
)
SERVER = Format(
    name="minecraft-server",
    title="Minecraft server log",
    place="Minecraft",
    signature=signature(_SERVER_SIGNS),
    stamp=_stamp,
    read=_read_server,
    all_chat=False,
    wordings=minecraft_chat.WORDINGS,
    dice_cues=_DICE_CUES,
    has_chat_shapes=True,
)
FORMATS = (CLIENT, SERVER)
