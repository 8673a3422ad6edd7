"""The lines of IRC clients' logs. Each client is a few patterns."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from parsers import cues
from parsers.context import Context, Memory
from parsers.formats import irc_bots, irc_claims, irc_events, irc_nicks, irc_stars, places
from parsers.formats.base import Format, signature
from parsers.formats.stamps import DATE, TIME, stamp_reader, unnamed
from parsers.formats.typed import typed
from parsers.messages import Message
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
_NOTICE = rf"-{_NICK}[:/]{_CHANNEL}-[ \t](?P<text>.*)"
_DAY = r"\w+ (?P<month>\S+) +(?P<day>\d\d?)"
_FULL_DATE = rf"{_DAY} {TIME} (?P<year>\d{{4}})"
_WEECHAT_LOGS = "logs/irc.*.#*.weechatlog"
# Its log module may be loaded for everybody, for one user or for one network.
_ZNC_LOGS = (
    ".znc/moddata/log/*/*/#*",
    ".znc/users/*/moddata/log/*/#*",
    ".znc/users/*/networks/*/moddata/log/#*",
)
_STYLES = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d-\x1f]")


def _client(
    name: str,
    title: str,
    stamp: str,
    *,
    said: tuple[str, ...] = (_SAID, _NOTICE),
    events: dict[str, irc_events.Kind],
    action_may_be_event: Callable[[str, Memory], bool] = lambda line, memory: True,
    opened: str = "",
    dates: tuple[str, ...] = (),
    when_watched: str = "",
    usual_logs: Callable[[], list[Path]] = list,
) -> Format:
    opening = unnamed(stamp)
    said_shapes = [re.compile(opening + shape) for shape in said]
    action_shape = re.compile(opening + _ACTION)
    event_shapes = {re.compile(opening + shape): kind for shape, kind in events.items()}
    if opened:
        event_shapes[re.compile(opened)] = "opened"
        dates = (opened, *dates)
    read_stamp = stamp_reader(stamp, *dates)

    def read(styled: str, context: Context) -> Message | None:
        line, memory = _STYLES.sub("", styled).rstrip(), context.memory
        may_be_event = action_may_be_event(styled, memory)
        if found := _first(said_shapes, line):
            irc_events.spoke(found["nick"], memory)
            at = read_stamp(line.encode(), 0)
            return irc_bots.hear(found["nick"], plain(found["text"]), at, context)
        action = action_shape.fullmatch(line)
        if (may_be_event or not action) and (found := _first(event_shapes, line)):
            parts, at = found.groupdict(), read_stamp(line.encode(), 0)
            kind, nick, new = event_shapes[found.re], parts.get("nick", ""), parts.get("new", "")
            irc_events.note(
                kind, nick, new, at.seconds if at else 0, context, is_certain=not action
            )
        elif action:
            irc_claims.acted(action["nick"], memory)
            player = irc_nicks.player(action["nick"], context)
            return typed(player, plain(action["text"]), context, "emote")
        return None

    return Format(
        name=name,
        title=f"IRC log from {title}",
        signature=signature(unnamed("|".join((stamp + said[0].partition("(?P<text>")[0], *dates)))),
        stamp=read_stamp,
        read=read,
        wordings=irc_bots.WORDINGS,
        paired_wordings=irc_bots.PAIRED_WORDINGS,
        cues=(cues.every_line,),
        when_watched=when_watched,
        usual_logs=usual_logs,
    )


def _first(shapes: Iterable[re.Pattern[str]], line: str) -> re.Match[str] | None:
    return next(filter(None, (shape.fullmatch(line) for shape in shapes)), None)


def _usual_events(mark: str) -> dict[str, irc_events.Kind]:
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
            rf"--\tNotice\({_NICK}\)(?: -> {_CHANNEL}): (?P<text>.*)",
        ),
        events={
            **_usual_events(r"<?-->?\t"),
            rf"--\tYou are {_NOW_KNOWN}": "owner renamed",
            rf"--\tChannel {_CHANNEL}: \d+ nicks?\b.*": "counted",
        },
        when_watched="WeeChat saves its log every two minutes. For rulings at once, type: "
        "/set logger.file.flush_delay 0",
        usual_logs=lambda: (
            places.in_data(f"weechat/{_WEECHAT_LOGS}") + places.in_home(f".weechat/{_WEECHAT_LOGS}")
        ),
    ),
    _client(
        "irssi",
        "irssi",
        rf"{TIME} ",
        events={
            **_usual_events("-!- "),
            rf"-!- You're {_NOW_KNOWN}": "owner renamed",
            rf"-!- Irssi: {_CHANNEL}: Total of \d+ nicks.*": "counted",
        },
        opened=rf"--- Log opened {_FULL_DATE}",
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
        action_may_be_event=irc_stars.one_star_may_be_event,
        opened=rf"Session Start: {_FULL_DATE}",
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
        usual_logs=lambda: places.in_data("[Hh]ex[Cc]hat/logs/*/#*.log"),
    ),
    _client(
        "supybot",
        "Supybot or Limnoria",
        rf"{DATE}T{TIME}  ",
        events=_usual_events(r"\*\*\* "),
    ),
)
