"""IRC clients' logs: each client's patterns, and the events that change who has which nick."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from pathlib import Path
from string import digits
from typing import Literal

from msgspec import Struct

from parsers.chat import cues
from parsers.chat.speech import ChatContext, typed
from parsers.logs import irc_chat
from parsers.logs.format import (
    DATE,
    TIME,
    Format,
    Stamp,
    half_day,
    in_data,
    in_home,
    signature,
    stamp_reader,
    unnamed,
)
from parsers.messages import Message, Unknown
from parsers.text import decode, plain

_Kind = Literal[
    "said", "acted", "opened", "joined", "counted", "gone", "renamed", "owner renamed", "unproven"
]
"""What a line reports. An event is "unproven" if a `/me` could have printed it."""

_STYLES = re.compile(r"[\x02\x03\x0f\x11\x16\x1d-\x1f](?:(?<=\x03)\d\d?(?:,\d\d?)?)?")
_SECONDS_TO_COUNT = 2
_NICK = r"[~&@%+]?(?P<nick>[^\s<>*:!@+~&%(-][^\s<>:!(]{0,39})"
_CHANNEL = r"[#&][^\s,]*"
_SAID = rf"< ?{_NICK}>(?:[ \t]|$)(?P<text>.*)"
_ACTION = rf" ?\*[ \t]{_NICK} (?P<text>.*)"
_NOW_KNOWN = r"now known as (?P<new>\S+)"
_RENAMED = rf"{_NICK} is {_NOW_KNOWN}"
# An account and a real name may come before the address.
_WHO = rf"{_NICK} (?:[\[(<].*?[\])>] )?"
_JOINED = rf"{_WHO}has joined(?: {_CHANNEL})?"
_LEFT = rf"{_WHO}has left(?: [#&(].*)?"
_QUIT = rf"{_WHO}has quit\b.*"
_STARS = r"\*(?:\*\*)? "
_ADDRESSED = rf"{_NICK} \(\S*\)"
_BEFORE_LOUNGE_3 = r"(?<!Z\] )\* "  # It put a star and the kind of line before all but speech.
_NOTICE = rf"-{_NICK}[:/]{_CHANNEL}-[ \t](?P<text>.*)"
# A client's own notes, and notices, which may be private.
_NO_CHANNELS_CHAT = re.compile(r"[^<]{0,50}?(?:^|\s)(?:\*|[-=]\S|->|<--|>\S+<|\| <|\(\S+\) )")
_DAY = r"\w+ (?P<month>\S+) +(?P<day>\d\d?)"
_FULL_DATE = rf"{_DAY} {TIME} (?P<year>\d{{4}})"
_WEECHAT_LOGS = "logs/irc.*.#*.weechatlog"
# Its log module may be loaded for everybody, for one user or for one network.
_ZNC_LOGS = (
    ".znc/moddata/log/*/*/#*",
    ".znc/users/*/moddata/log/*/#*",
    ".znc/users/*/networks/*/moddata/log/#*",
)


class _Line(Struct):
    kind: _Kind
    seconds: int
    nick: str
    new: str
    text: str


class _Client(Struct, dict=True):
    """An IRC client's patterns. They are compiled on first use, since a log needs one client's."""

    shapes: dict[str, _Kind]
    """Speech first, and a `/me` last."""
    stamp: Callable[[bytes, int], Stamp | None]

    def parse(self, styled: str) -> _Line | None:
        line, shapes = _STYLES.sub("", styled).rstrip(), self._compiled
        for shape, kind in shapes:
            if found := shape.fullmatch(line):
                is_sure = kind in ("said", "acted") or not shapes[-1][0].fullmatch(line)
                part, at = found.groupdict("").get, self.stamp(line.encode(), 0)
                parts = part("nick", ""), part("new", ""), part("text", "")
                return _Line(kind if is_sure else "unproven", at.seconds if at else 0, *parts)
        return None

    @cached_property
    def _compiled(self) -> list[tuple[re.Pattern[str], _Kind]]:
        return [(re.compile(shape), kind) for shape, kind in self.shapes.items()]


def _read(client: _Client, logged: str, context: ChatContext) -> Message | None:
    if (line := client.parse(logged)) is None:
        return None if _NO_CHANNELS_CHAT.match(logged) else Unknown(logged)
    memory = context.memory
    match line.kind:
        case "said":
            return irc_chat.hear(line.nick, plain(line.text), line.seconds, context)
        case "acted":
            return typed(irc_chat.player(line.nick, memory), plain(line.text), context, "emote")
        case "gone" | "renamed":
            irc_chat.follow(line.nick, line.new, context)
            if memory.owner.casefold() == line.nick.casefold():
                memory.owner = line.new
        case "owner renamed":  # The line does not give the old nick.
            me = context.conventions.me
            held = irc_chat.nick_of(me, memory)
            if old := memory.owner or (me if held == me.casefold() else held):
                irc_chat.follow(old, line.new, context)
            memory.owner = line.new
        case "opened":  # Anybody may have come or gone while the log was closed.
            memory.owner, memory.players = "", {}
        case "counted" if owner := _just_joined(line.seconds, client, context):
            memory.owner, memory.players = owner, {}
    return None


def _just_joined(seconds: int, client: _Client, context: ChatContext) -> str:
    """The log's owner, if they have just joined: a client then counts the channel's nicks."""
    earlier = filter(None, map(client.parse, context.earlier_lines([""])))
    last = next((line for line in earlier if line.kind != "acted"), None)
    if last and last.kind == "joined" and 0 <= seconds - last.seconds <= _SECONDS_TO_COUNT:
        return last.nick
    return ""


# Cues for the lines that can change a log's memory. Most joins, quits and new nicks cannot.

# Spaces, and any codes between them. A few codes end in a letter.
_GAP = rb"(?:[^a-z\n]|(?<=[\xa7\x7f])[a-z]|(?<=[\d;\[])[a-ce-z]){1,100}?"
_NOT_TEXT = bytes((*range(ord("!")), *range(0x7F, 0x100)))
_AROUND_D = cues.classes(
    {b"d": b"dD", b" ": _NOT_TEXT + irc_chat.PREFIXES.encode(), b"0": digits.encode()}
)
_DIE = _GAP + rb"d[\d\x80-\xff]"
_DICE_TALK = (
    cues.word_in("roll", rb"roll(?:ed)?" + _DIE),
    cues.word_in("dice", rb"dice(?:\]|%b)" % _DIE),  # Or Sopel's answer, if a player types it.
    *(cues.classed(_AROUND_D, needle, rb"(?i).d" + _DIE) for needle in (b" d ", b"0d ")),
)
_AROUND_NICKS = re.compile(r"[~&@%+(]")


def _phrase(words: str) -> cues.Cue:
    """Occurs where these words do, in any styles. It searches for the first, so make that rare."""
    return cues.word_in(words.split()[0], _GAP.join(map(re.escape, words.encode().split())))


def _first_needed(
    renaming: str, haystack: cues.Haystack, start: int, end: int, context: ChatContext
) -> int:
    memory, conventions, data = context.memory, context.conventions, haystack.data
    if memory.requests:  # Any speech may answer one, or show that its minute is up.
        return start
    held = {*memory.players, memory.owner.casefold()} - {""}
    commands = (cues.word(conventions.prefix + word) for word in irc_chat.ENTERING)
    end = min(end, haystack.find((*commands, *map(_coming_or_going, held)), start))
    if not renaming or (at := haystack.find([cues.word(renaming)], start)) >= end:
        return end
    followed = {*held, *memory.regulars, *irc_chat.bots(conventions.dice_bots), "you", "you're"}
    lower_case, needle = haystack.in_classes(cues.LOWER_CASE), renaming.encode()
    while 0 <= at < end:
        start = data.find(b"\n", at) + 1 or end
        line = decode(data[data.rfind(b"\n", 0, at) + 1 : start], conventions.encoding)
        words = _AROUND_NICKS.sub(" ", _STYLES.sub("", line).casefold()).split()
        if not followed.isdisjoint(words):
            return at
        at = cues.find(lower_case, needle, start)
    return end


@lru_cache(1024)
def _coming_or_going(key: str) -> cues.Cue:
    """In an event, a space follows the nick. In speech, a bracket or a tab does."""
    # The longest part that is ASCII however the nick is written. ß folds to ss.
    if not (part := max(re.split(r"ss+|[^!-~]", key), key=len)):
        return cues.every_line
    return cues.word_in(part, re.escape(part.encode()) + rb"\S{0,200}+(?<!>) ")


def _client(
    name: str,
    title: str,
    stamp: str,
    *,
    said: tuple[str, ...] = (_SAID, _NOTICE),
    action: str = _ACTION,
    events: dict[str, _Kind],
    renaming: str = "known",
    phrases: tuple[str, ...] = (),
    opened: str = "",
    opening_words: str = "",
    dates: tuple[str, ...] = (),
    lag: int = 0,
    when_watched: str = "",
    usual_logs: Callable[[], list[Path]] = list,
) -> Format:
    """A client's format. Each change of nick that can be followed holds the word `renaming`.

    Each line that says whose log it is holds one of `phrases`, or else `opening_words`.
    """
    opening = unnamed(stamp)
    shapes: dict[str, _Kind] = {opening + shape: "said" for shape in said}
    shapes |= {opening + shape: kind for shape, kind in events.items()}
    if opened:
        shapes[opened] = "opened"
        dates, phrases = (opened, *dates), (opening_words, *phrases)
    client = _Client(shapes | {opening + action: "acted"}, stamp_reader(stamp, *dates))
    before_time = stamp.partition(TIME)[0]
    return Format(
        name=name,
        title=f"IRC log from {title}",
        place="IRC",
        signature=signature(unnamed("|".join((stamp + said[0].partition("(?P<text>")[0], *dates)))),
        stamp=client.stamp,
        read=partial(_read, client),
        wordings=irc_chat.WORDINGS,
        has_bots=True,
        paired_wordings=irc_chat.PAIRED_WORDINGS,
        cues=(*cues.SPLIT_WORDS, *_DICE_TALK, *map(_phrase, phrases)),
        first_needed=partial(_first_needed, renaming),
        half_day=None if "<day>" in before_time else half_day(before_time),
        lag=lag,
        when_watched=when_watched,
        usual_logs=usual_logs,
    )


def _usual_events(mark: str) -> dict[str, _Kind]:
    return {
        mark + _RENAMED: "renamed",
        mark + _JOINED: "joined",
        mark + _LEFT: "gone",
        mark + _QUIT: "gone",
    }


FORMATS = (
    _client(
        "weechat",
        "WeeChat",
        rf"{DATE}[ T]{TIME}(?:\.\d+)?Z?\t",
        said=(
            rf"{_NICK}\t(?P<text>.*)",
            rf"--\tNotice\({_NICK}\)(?: -> {_CHANNEL})?: (?P<text>.*)",  # Not a PvNotice.
        ),
        events={
            **_usual_events(r"<?-->?\t"),
            rf"--\tYou are {_NOW_KNOWN}": "owner renamed",
            rf"--\tChannel {_CHANNEL}: \d+ nicks?\b.*": "counted",
        },
        phrases=("Channel #", "Channel &"),
        lag=120,
        when_watched="WeeChat saves its log every two minutes. For rulings at once, type: "
        "/set logger.file.flush_delay 0",
        usual_logs=lambda: (
            in_data(f"weechat/{_WEECHAT_LOGS}") + in_home(f".weechat/{_WEECHAT_LOGS}")
        ),
    ),
    _client(
        "irssi",
        "irssi",
        rf"{TIME}(?: |(?=[<-]))",  # The space is a part of its log_timestamp setting.
        events={
            **_usual_events("-!- "),
            rf"-!- You're {_NOW_KNOWN}": "owner renamed",
            rf"-!- Irssi: {_CHANNEL}: Total of \d+ nicks.*": "counted",
        },
        phrases=("Total of",),
        opened=rf"--- Log opened {_FULL_DATE}",
        opening_words="log opened",
        dates=(rf"--- Day changed {_DAY} (?P<year>\d{{4}})",),
        usual_logs=lambda: in_home("irclogs/*/#*.log"),
    ),
    _client(
        "znc",
        "ZNC or mIRC",
        rf"(?:\x03\d\d?|)\[{TIME}\] ",  # mIRC may put the line's colour first.
        events={
            **_usual_events(_STARS),
            rf"{_STARS}Joins: {_NICK} .*": "joined",
            rf"{_STARS}Parts: {_NICK} .*": "gone",
            rf"{_STARS}Quits: {_NICK} .*": "gone",
            rf"{_STARS}{_WHO}Quit(?: \(.*)?": "gone",
            rf"{_STARS}Your nick is now (?P<new>\S+)": "owner renamed",
        },
        phrases=("nick is now",),
        opened=rf"Session Start: {_FULL_DATE}",
        opening_words="session start",
        dates=(rf"Session Time: {_FULL_DATE}",),
        usual_logs=lambda: in_data("mIRC/logs/#*.log", "mIRC/logs/*/#*.log") + in_home(*_ZNC_LOGS),
    ),
    _client(
        "hexchat",
        "HexChat",
        rf"(?P<month>[^\s\d]{{3,9}}) (?P<day>[ \d]?\d) {TIME} ",
        events={**_usual_events(r"\*\t"), rf"\*\tYou are {_NOW_KNOWN}": "owner renamed"},
        opened=rf"\*\*\*\* BEGIN LOGGING AT {_FULL_DATE}",
        opening_words="begin logging",
        renaming="",
        usual_logs=lambda: in_data("[Hh]ex[Cc]hat/logs/*/#*.log"),
    ),
    _client(
        "supybot",
        "Supybot or Limnoria",
        rf"{DATE}T{TIME}  ",
        events=_usual_events(r"\*\*\* "),
    ),
    _client(
        "lounge",
        "The Lounge",
        rf"\[{DATE}[ T]{TIME}(?:\.\d+)?Z?\] ",
        said=(_SAID, rf"-{_NICK}- (?P<text>.*)"),  # A private notice goes to another file.
        action=rf"(?:(?P<old>{_BEFORE_LOUNGE_3})|\* ){_NICK} (?(old)(?:action )?)(?P<text>.*)",
        events={
            rf"\*\*\* {_NICK} changed nick to (?P<new>\S+)": "renamed",
            rf"(?:\*\*\* |{_BEFORE_LOUNGE_3}){_ADDRESSED} join(?:ed)?": "joined",
            rf"(?:\*\*\* |{_BEFORE_LOUNGE_3}){_ADDRESSED} (?:left|part)(?: .*)?": "gone",
            rf"(?:\*\*\* |{_BEFORE_LOUNGE_3}){_ADDRESSED} quit(?: .*)?": "gone",
        },
        renaming="changed",
        usual_logs=lambda: in_home(".thelounge/logs/*/*/#*.log"),
    ),
)
