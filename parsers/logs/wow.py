"""World of Warcraft's WoWChatLog.txt."""

import re
from pathlib import Path

from msgspec.structs import replace

from parsers.chat import cues
from parsers.chat.speech import ChatContext, imitated, typed
from parsers.chat.wordings import RollWording
from parsers.logs.format import TIME, Format, in_home, in_programs, signature, stamp_reader, unnamed
from parsers.messages import Imitation, Message, Narration, Unknown
from parsers.text import plain

WORDINGS = tuple(
    RollWording("wow", f"{{name}} {verb} {{value}} ({{low}}-{{sides}})")
    for verb in (
        "rolls",
        "würfelt. Ergebnis:",
        "obtient un",
        "tira los dados y obtiene",
        "выбрасывает",
    )
)
_SAYS = "says|yells|sagt|schreit|dit|crie|dice|grita|говорит|кричит"
_GROUPS = "RAID|PARTY|INSTANCE|INSTANCE_CHAT|RAID_WARNING"
_GROUP_LABELS = (
    "(?:Raid|Party|Instance)(?: Leader| Warning)?|Schlachtzugswarnung|Avertissement Raid"
    "|Aviso de (?:la )?banda|Объявление рейду"
)

_STAMP = rf"(?P<month>\d\d?)/(?P<day>\d\d?)(?:/(?P<year>\d{{4}}))? {TIME}\.\d+(?:[-+][\d:]+)? +"
_LINE = re.compile(rf"{unnamed(_STAMP)}(.*)")
_PLAYER = r"(?P<name>[^\W\d]\w{0,23})(?:-(?P<realm>[\w'()-]{1,40}))?"
_SPEECH = (
    re.compile(rf"{_PLAYER} (?:{_SAYS}) ?: ?(?P<text>.*)"),
    re.compile(
        rf"(?:\|Hchannel:(?i:{_GROUPS})\|h\[[^\]]*\]\|h|\[(?i:{_GROUP_LABELS})\]) "
        rf"{_PLAYER} ?: ?(?P<text>.*)"
    ),
)
_EMOTE = re.compile(rf"{_PLAYER} (?P<text>.*)")
# Whispers in any language, and the channels that have members only.
_PRIVATE = re.compile(r"[|\[]|\S+ \S+ ?:|(?:To|Вы шепчете) .*:")
_IN_ANOTHER_LANGUAGE = re.compile(
    r"(?!To |An |À |A |Para |Вы )\w\S* (?!whisper|flüster|chuchot|su?s+urr|шеп)\S+ ?:"
)


def _read(line: str, context: ChatContext) -> Message | None:
    found = _LINE.match(line)
    text = plain(found[1]) if found else ""
    for shape in _SPEECH:
        if said := shape.fullmatch(text):
            return typed(said["name"], said["text"], context, world=said["realm"] or "")
    roll = context.wordings.read(text)
    if roll and " " not in roll.name and "-" not in roll.name:
        return replace(roll, world="")
    if _PRIVATE.match(text) or not (emote := _EMOTE.fullmatch(text)):
        return Unknown(line) if _IN_ANOTHER_LANGUAGE.match(text) else None
    # The game's own rolls carry no realm, and no other words.
    if roll := imitated(emote["name"], emote["text"], context):
        return Imitation(emote["name"], roll.value, roll.dice, world=emote["realm"] or "")
    return Narration(f"{emote['name']} {emote['text']}")


def _usual_logs() -> list[Path]:
    log = "World of Warcraft/*/Logs/WoWChatLog.txt"
    return in_programs(log) + in_home(f"Games/*/drive_c/Program Files*/{log}")


FORMATS = (
    Format(
        name="wow",
        title="World of Warcraft chat log",
        place="WoW",
        signature=signature(unnamed(_STAMP)),
        stamp=stamp_reader(_STAMP),
        read=_read,
        wordings=WORDINGS,
        cues=cues.SPLIT_WORDS,
        lag=None,
        when_watched="Type /chatlog after each login. The game may hold its lines back until you "
        "log out: if rolls do not show here, log out after the race and they will be ruled on.",
        usual_logs=_usual_logs,
    ),
)
