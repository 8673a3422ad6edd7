"""Final Fantasy XIV's chat window, copied and pasted."""

import re

from parsers import cues
from parsers.context import Context
from parsers.formats import ffxiv_chat
from parsers.formats.base import Format, signature
from parsers.formats.stamps import TIME_12_OR_24, stamp_reader, unnamed
from parsers.messages import Message

_STAMP = rf"\[{TIME_12_OR_24}\]"
_CLOCK = re.compile(rf"{_STAMP} ?")
_SENDER = rf"({ffxiv_chat.NAME}(?: ?[@❀] ?\w+| \[\w+\])?)"
_SPEECH: dict[re.Pattern[str], ffxiv_chat.Channel] = {
    re.compile(rf"{_SENDER} ?: ?(.*)"): "chat",
    re.compile(rf"\(\(? ?{_SENDER}\)\)? ?(.*)"): "party",
}
# Tells, in either direction, and the channels that have members only.
_PRIVATE = re.compile(r"(?!\()[^:]*>>|\[")
_ICONS = r"[\x80-\xff]*"
_SPEAKER = rf"(?:\(\(?)?{_ICONS}{ffxiv_chat.NAME}[^\s:)]*(?: ?:|\)\)?) ?"
_SIGNS = (
    rf"[ \t]*(?:{unnamed(_STAMP)} ?)?(?:{_SPEAKER}[!#$%&+,.;=?@^~-]{{1,3}}[A-Za-z]"
    r"|Random! .* rolls? an? |.* hat mit dem \d+-seitigen |Du hast mit dem \d|Lancer d.{1,3}un d"
    rf"|\d+面ダイス)|(?:{unnamed(_STAMP)} ?|\A{_SPEAKER}.*\s+){_SPEAKER}"
)


def _without_clock(line: str) -> str:
    text = ffxiv_chat.clean(line)
    clock = _CLOCK.match(text)
    return text[clock.end() :] if clock else text


def as_shown(text: str, context: Context) -> Message | None:
    """A message as the chat window shows it, where an emote has no mark."""
    if not text or _PRIVATE.match(text):
        return None
    for shape, channel in _SPEECH.items():
        if found := shape.fullmatch(text):
            return ffxiv_chat.said(found[1], found[2], channel, context)
    return ffxiv_chat.unmarked(text, context)


FORMATS = (
    Format(
        name="pasted",
        title="Final Fantasy XIV chat, pasted",
        signature=signature(_SIGNS),
        stamp=stamp_reader(_STAMP),
        read=lambda line, context: as_shown(_without_clock(line), context),
        wordings=ffxiv_chat.WORDINGS,
        cues=(cues.every_line,),
        timed=False,
        is_pasted=True,
        when_watched="Start each paste at least three lines before the end of the last one.",
    ),
)
