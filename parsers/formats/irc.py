"""The lines of IRC clients' logs. Each client is a few patterns."""

import re
from collections.abc import Callable
from pathlib import Path

from parsers import cues
from parsers.context import Context
from parsers.formats import irc_bots, irc_nicks, places
from parsers.formats.base import Format, signature
from parsers.formats.stamps import DATE, TIME, stamp_reader, unnamed
from parsers.formats.typed import typed
from parsers.messages import Message
from parsers.text import plain

_NICK = r"[~&@%+]?(?P<nick>[^\s<>*:!@+~&%(-][^\s<>:!(]{0,39})"
_CHANNEL = r"[#&][^\s,]*"
_SAID = rf"< ?{_NICK}>(?:[ \t]|$)(?P<text>.*)"
_ACTION = rf" ?\*[ \t]{_NICK} (?P<text>.*)"
_RENAMED = rf"{_NICK} is now known as (?P<new>\S+)"
_QUIT = rf"{_NICK} (?:[\[(]\S*[\])] )?has quit\b.*"
_NOTICE = rf"-{_NICK}[:/]{_CHANNEL}-[ \t](?P<text>.*)"
_DAY = r"\w+ (?P<month>\S+) +(?P<day>\d\d?)"
_FULL_DATE = rf"{_DAY} {TIME} (?P<year>\d{{4}})"
_STYLES = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d-\x1f]")


def _client(
    name: str,
    title: str,
    stamp: str,
    *,
    said: tuple[str, ...] = (_SAID, _NOTICE),
    action: str = _ACTION,
    events: tuple[str, ...],
    dates: tuple[str, ...] = (),
    when_watched: str = "",
    usual_logs: Callable[[], list[Path]] = list,
) -> Format:
    opening = unnamed(stamp)
    event_shapes, said_shapes, action_shapes = (
        [re.compile(opening + shape) for shape in shapes] for shapes in (events, said, (action,))
    )
    read_stamp = stamp_reader(stamp, *dates)

    def read(line: str, context: Context) -> Message | None:
        line = _STYLES.sub("", line).rstrip()
        if found := _first(event_shapes, line):
            new = found.groupdict().get("new")
            # Some clients mark an event as they do an action. Nobody can take a nick in use.
            if not (new and _first(action_shapes, line) and irc_nicks.is_in_use(new, context)):
                irc_nicks.follow(found["nick"], new, context)
        elif found := _first(said_shapes, line):
            at = read_stamp(line.encode(), 0)
            return irc_bots.hear(found["nick"], plain(found["text"]), at, context)
        elif found := _first(action_shapes, line):
            player = irc_nicks.player(found["nick"], context)
            return typed(player, plain(found["text"]), context, "emote")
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


def _first(shapes: list[re.Pattern[str]], line: str) -> re.Match[str] | None:
    return next(filter(None, (shape.fullmatch(line) for shape in shapes)), None)


FORMATS = (
    _client(
        "weechat",
        "WeeChat",
        rf"{DATE}[ T]{TIME}(?:\.\d+)?Z?\t",
        said=(
            rf"{_NICK}\t(?P<text>.*)",
            rf"--\tNotice\({_NICK}\)(?: -> {_CHANNEL}): (?P<text>.*)",
        ),
        events=(rf"--\t{_RENAMED}", rf"<--\t{_QUIT}"),
        when_watched="WeeChat saves its log every two minutes. For rulings at once, type: "
        "/set logger.file.flush_delay 0",
        usual_logs=lambda: (
            places.in_data("weechat/logs/irc.*.#*") + places.in_home(".weechat/logs/irc.*.#*")
        ),
    ),
    _client(
        "irssi",
        "irssi",
        rf"{TIME} ",
        events=(rf"-!- {_RENAMED}", rf"-!- {_QUIT}"),
        dates=(rf"--- Log opened {_FULL_DATE}", rf"--- Day changed {_DAY} (?P<year>\d{{4}})"),
        usual_logs=lambda: places.in_home("irclogs/*/#*.log"),
    ),
    _client(
        "znc",
        "ZNC or mIRC",
        rf"\[{TIME}\] ",
        events=(rf"\*(?:\*\*)? {_RENAMED}", rf"\*\*\* Quits: {_NICK} .*"),
        dates=(rf"Session (?:Start|Time): {_FULL_DATE}",),
        usual_logs=lambda: (
            places.in_data("mIRC/logs/#*.log") + places.in_home(".znc/users/*/moddata/log/*/#*")
        ),
    ),
    _client(
        "hexchat",
        "HexChat",
        rf"(?P<month>[^\s\d]{{3,9}}) (?P<day>[ \d]?\d) {TIME} ",
        events=(rf"\*\t{_RENAMED}", rf"\*\t{_QUIT}"),
        dates=(rf"\*\*\*\* BEGIN LOGGING AT {_FULL_DATE}",),
        usual_logs=lambda: places.in_data("[Hh]ex[Cc]hat/logs/*/#*.log"),
    ),
    _client(
        "supybot",
        "Supybot or Limnoria",
        rf"{DATE}T{TIME}  ",
        events=(rf"\*\*\* {_RENAMED}", rf"\*\*\* {_NICK} (?:<\S*> )?has quit\b.*"),
    ),
)
