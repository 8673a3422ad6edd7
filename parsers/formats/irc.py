"""The lines of IRC clients' logs. Each client is a few patterns."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from parsers import skipping
from parsers.context import Context
from parsers.formats import irc_bots, irc_cues, irc_events, irc_nicks, places
from parsers.formats.base import Format, signature
from parsers.formats.irc_lines import Client, Kind, Stars
from parsers.formats.stamps import DATE, TIME, stamp_reader, unnamed
from parsers.formats.typed import typed
from parsers.messages import Message, Unknown
from parsers.text import plain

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


def _client(
    name: str,
    title: str,
    stamp: str,
    *,
    said: tuple[str, ...] = (_SAID, _NOTICE),
    action: str = _ACTION,
    events: dict[str, Kind],
    renaming: str = "is now known as",
    phrases: tuple[str, ...] = (),
    stars: Stars = "unlike an action",
    opened: str = "",
    opening_words: str = "",
    dates: tuple[str, ...] = (),
    when_watched: str = "",
    usual_logs: Callable[[], list[Path]] = list,
) -> Format:
    """Each line that says whose log it is holds one of `phrases`, or else `opening_words`."""
    opening = unnamed(stamp)
    event_shapes = {opening + shape: kind for shape, kind in events.items()}
    if opened:
        event_shapes[opened] = "opened"
        dates, phrases = (opened, *dates), (opening_words, *phrases)
    said_shapes, read_stamp = tuple(opening + shape for shape in said), stamp_reader(stamp, *dates)
    client = Client(
        said_shapes, opening + action, event_shapes, read_stamp, stars, opening_words, renaming
    )
    before_time = stamp.partition(TIME)[0]
    return Format(
        name=name,
        title=f"IRC log from {title}",
        signature=signature(unnamed("|".join((stamp + said[0].partition("(?P<text>")[0], *dates)))),
        stamp=read_stamp,
        read=partial(_read, client),
        wordings=irc_bots.WORDINGS,
        has_bots=True,
        paired_wordings=irc_bots.PAIRED_WORDINGS,
        cues=(*irc_cues.ALWAYS, *map(irc_cues.phrase, phrases)),
        first_needed=partial(irc_cues.first_needed, client),
        half_day=None if "<day>" in before_time else skipping.half_day(before_time),
        when_watched=when_watched,
        usual_logs=usual_logs,
    )


def _read(client: Client, line: str, context: Context) -> Message | None:
    if (entry := client.entry(line, context.memory)) is None:
        return None if _NO_CHANNELS_CHAT.match(line) else Unknown(line)
    irc_events.note(entry, client, context)
    if entry.kind == "said":
        return irc_bots.hear(entry.nick, plain(entry.text), entry.seconds, context)
    if entry.kind == "acted":
        return typed(irc_nicks.player(entry.nick, context), plain(entry.text), context, "emote")
    return None


def _usual_events(mark: str) -> dict[str, Kind]:
    return {
        mark + _RENAMED: "renamed",
        mark + _JOINED: "joined",
        mark + _LEFT: "left",
        mark + _QUIT: "quit",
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
        when_watched="WeeChat saves its log every two minutes. For rulings at once, type: "
        "/set logger.file.flush_delay 0",
        usual_logs=lambda: (
            places.in_data(f"weechat/{_WEECHAT_LOGS}") + places.in_home(f".weechat/{_WEECHAT_LOGS}")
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
        usual_logs=lambda: places.in_home("irclogs/*/#*.log"),
    ),
    _client(
        "znc",
        "ZNC or mIRC",
        rf"(?:\x03\d\d?)?\[{TIME}\] ",  # mIRC may put the line's colour first.
        events={
            **_usual_events(_STARS),
            rf"{_STARS}Joins: {_NICK} .*": "joined",
            rf"{_STARS}Parts: {_NICK} .*": "left",
            rf"{_STARS}Quits: {_NICK} .*": "quit",
            rf"{_STARS}{_WHO}Quit(?: \(.*)?": "quit",
            rf"{_STARS}Your nick is now (?P<new>\S+)": "owner renamed",
        },
        phrases=("nick is now",),
        stars="one or three",
        opened=rf"Session Start: {_FULL_DATE}",
        opening_words="session start",
        dates=(rf"Session Time: {_FULL_DATE}",),
        usual_logs=lambda: (
            places.in_data("mIRC/logs/#*.log", "mIRC/logs/*/#*.log") + places.in_home(*_ZNC_LOGS)
        ),
    ),
    _client(
        "hexchat",
        "HexChat",
        rf"(?P<month>[^\s\d]{{3,9}}) (?P<day>[ \d]?\d) {TIME} ",
        events={**_usual_events(r"\*\t"), rf"\*\tYou are {_NOW_KNOWN}": "owner renamed"},
        opened=rf"\*\*\*\* BEGIN LOGGING AT {_FULL_DATE}",
        opening_words="begin logging",
        stars="one",
        usual_logs=lambda: places.in_data("[Hh]ex[Cc]hat/logs/*/#*.log"),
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
            rf"(?:\*\*\* |{_BEFORE_LOUNGE_3}){_ADDRESSED} (?:left|part)(?: .*)?": "left",
            rf"(?:\*\*\* |{_BEFORE_LOUNGE_3}){_ADDRESSED} quit(?: .*)?": "quit",
        },
        renaming="changed nick to",
        usual_logs=lambda: places.in_home(".thelounge/logs/*/*/#*.log"),
    ),
)
