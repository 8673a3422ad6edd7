"""Final Fantasy XIV as ACT and IINACT log it, and the game's own files, unpacked to look alike."""

import re
from pathlib import Path

from parsers import cues
from parsers.context import Context
from parsers.formats import ffxiv_chat, places
from parsers.formats.base import Format, signature
from parsers.formats.ffxiv_binary import TAG
from parsers.formats.stamps import DATE, TIME, stamp_reader
from parsers.messages import Message

_OWNER, _CHAT = "02", "00"
_TYPE_BITS = 0x7F
_RANDOM = 0x4A
_PUBLIC: dict[int, ffxiv_chat.Channel] = {
    0x0A: "chat",
    0x0B: "chat",
    0x1E: "chat",
    0x0E: "party",
    0x0F: "party",
    0x20: "party",
    0x1C: "emote",
    0x1D: "emote",
}
# A player can type a bar, so the text runs to the last one.
_LINE = re.compile(rf"({_CHAT}|{_OWNER}|{TAG})\|[^|]*\|([0-9A-Fa-f]+)\|([^|]*)\|(?:(.*)\|)?")


def _read(line: str, context: Context) -> Message | None:
    found = _LINE.match(line)
    if not found:
        return None
    kind, code, sender, text = found.groups("")
    if kind == _OWNER:
        context.memory.owner = ffxiv_chat.clean(sender)
        return None
    chat_type = int(code, 16) & _TYPE_BITS
    if chat_type == _RANDOM:
        return ffxiv_chat.rolled(ffxiv_chat.clean(text), context, verified=True)
    if channel := _PUBLIC.get(chat_type):
        return ffxiv_chat.said(ffxiv_chat.clean(sender), ffxiv_chat.clean(text), channel, context)
    return None


def _usual_logs() -> list[Path]:
    logs = places.in_data("Advanced Combat Tracker/FFXIVLogs/Network_*.log")
    logs += places.in_home(*(f"{d}Documents/IINACT/Network_*.log" for d in ("", "OneDrive/")))
    return list({log.parent for log in logs})


FORMATS = (
    Format(
        name="act",
        title="Final Fantasy XIV log from ACT or IINACT",
        signature=signature(r"\d{2,3}\|\d{4}-\d\d-\d\dT[^|\n]+\|"),
        stamp=stamp_reader(rf"\d{{2,3}}\|{DATE}T{TIME}"),
        read=_read,
        wordings=ffxiv_chat.WORDINGS,
        cues=(cues.line_start(f"{_OWNER}|"),),
        chat_mark=f"\n{_CHAT}|".encode(),
        without_chat="This log has no chat lines. In ACT's FFXIV settings, switch off "
        '"Hide Chat Log". In IINACT, tick "Include chat and echo messages in log files".',
        owner=re.compile(rb"(?m)^02\|[^|]*\|[^|]*\|([^|]+)"),
        usual_logs=_usual_logs,
    ),
    Format(
        name="ffxiv-game",
        title="Final Fantasy XIV's own log",
        signature=signature(rf"{TAG}\|\d{{4}}-"),
        stamp=stamp_reader(rf"{TAG}\|{DATE}T{TIME}"),
        read=_read,
        wordings=ffxiv_chat.WORDINGS,
        is_live=False,
        when_watched="The game writes these files only every 1000 lines or so, so they cannot be "
        "watched. Audit or import them afterwards, or paste the chat into `adjudicator watch -`.",
    ),
)
