"""Final Fantasy XIV as Gobchat, Chat 2 and XIVLogger save it: each names a message's channel."""

import re
from collections.abc import Callable

from parsers import cues, hidden
from parsers.context import Context
from parsers.formats import ffxiv_chat, ffxiv_labels, ffxiv_pasted, places
from parsers.formats.base import Format, signature
from parsers.formats.stamps import DATE, TIME, TIME_12_OR_24, stamp_reader, unnamed
from parsers.messages import Message, Speech

_GOBCHAT = rf" *(?P<label>\w+) +\[{DATE} {TIME}[^\]\n]*\]"
_CHAT_2 = (
    rf"\[[^\s,\]]+, (?P<day>\d\d?) (?P<month>[^\s\]]+) (?P<year>\d{{4}}) {TIME}[^\]\n]*\]"
    r" ?\[(?P<label>[^\]\n]+)\]"
)
_XIVLOGGER = rf"\[(?:{DATE} )?{TIME_12_OR_24}\]"
_XIVLOGGER_TIME = re.compile(rf"^{_XIVLOGGER} ?")
_LABEL = re.compile(r"\[(?P<label>[^\]]+)\] ?")
_BEFORE_COLON = re.compile(r"([^:]{0,60}?) ?:(?: |$)")
# Chat 2 keeps the brackets that the chat window puts round a party's or an alliance's speaker.
_IN_BRACKETS = re.compile(r"[(<]{1,2} ?([^()<>]{1,60})[)>]{1,2} ?")
_EMOTER = re.compile(rf"({ffxiv_chat.NAME}(?: \[\w+\])?):? ?")


def _labelled(label: str, text: str, context: Context) -> Message | None:
    if label in ffxiv_labels.RANDOM:
        sender = _BEFORE_COLON.match(text)
        return ffxiv_chat.rolled(text[sender.end() :] if sender else text, context, verified=True)
    channel = ffxiv_labels.PUBLIC.get(label)
    if channel == "emote":
        sender = _EMOTER.match(text)
    else:
        sender = _IN_BRACKETS.match(text) or _BEFORE_COLON.match(text)
    if channel and sender:
        return ffxiv_chat.said(sender[1], text[sender.end() :], channel, context)
    return None


def _reader(opening: str) -> Callable[[str, Context], Message | None]:
    match = re.compile(opening).match

    def read(line: str, context: Context) -> Message | None:
        found = match(line)
        return found and _labelled(found["label"], ffxiv_chat.clean(line[found.end() :]), context)

    return read


def _read_xivlogger(line: str, context: Context) -> Message | None:
    text = _XIVLOGGER_TIME.sub("", ffxiv_chat.clean(line))
    if found := _LABEL.match(text):
        return _labelled(found["label"], text[found.end() :], context)
    message = ffxiv_pasted.as_shown(text, context)
    return None if isinstance(message, Speech) else message  # With no label, it may be private.


def _first_roll_to_note(haystack: cues.Haystack, start: int, end: int, context: Context) -> int:
    """Any roll, in a race or not, may be the first to show the client's language."""
    if context.memory.rolls_are_marked:
        return end
    return min(end, haystack.find(map(cues.word, context.wordings.keywords), start))


FORMATS = (
    Format(
        name="gobchat",
        title="Final Fantasy XIV log from Gobchat",
        signature=signature(unnamed(_GOBCHAT)),
        stamp=stamp_reader(_GOBCHAT),
        read=_reader(_GOBCHAT),
        wordings=ffxiv_chat.WORDINGS,
        cues=hidden.SPLIT_WORDS,
        usual_logs=lambda: list({log.parent for log in places.in_data("Gobchat/log/*.log")}),
    ),
    Format(
        name="chat2",
        title="Final Fantasy XIV export from Chat 2",
        signature=signature(unnamed(_CHAT_2)),
        stamp=stamp_reader(_CHAT_2),
        read=_reader(_CHAT_2),
        wordings=ffxiv_chat.WORDINGS,
        cues=hidden.SPLIT_WORDS,
    ),
    Format(
        name="xivlogger",
        title="Final Fantasy XIV log from XIVLogger",
        signature=signature(
            rf"(?:{unnamed(_XIVLOGGER)} ?)?\[(?:{ffxiv_labels.SPOKEN})\]"
            rf" ?[\x80-\xff]*{ffxiv_chat.NAME}"
        ),
        stamp=stamp_reader(_XIVLOGGER),
        read=_read_xivlogger,
        wordings=ffxiv_chat.WORDINGS,
        cues=hidden.SPLIT_WORDS,
        first_needed=_first_roll_to_note,
        timed=False,
        when_watched='In XIVLogger, tick "Ignore chat types": without it, the rolls of your party '
        "are not saved.",
    ),
)
