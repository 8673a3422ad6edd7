"""Final Fantasy XIV's chat, as ACT, the game, Gobchat, Chat 2, XIVLogger or a paste gives it."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from parsers.chat import cues
from parsers.chat.speech import ChatContext, imitated, typed
from parsers.chat.wordings import RollWording
from parsers.logs.ffxiv_binary import TAG
from parsers.logs.format import (
    DATE,
    TIME,
    TIME_12_OR_24,
    Format,
    in_data,
    in_home,
    signature,
    stamp_reader,
    unnamed,
)
from parsers.messages import PARTY_DICE, YOU, Imitation, Message, Narration, Roll, Speech
from parsers.text import plain

# The home worlds that the game glues to a visitor's surname

WORLDS = frozenset(
    """
    Adamantoise Aegis Alexander Alpha Anima Asura Atomos Bahamut Balmung Behemoth Belias Bismarck
    Brynhildr Cactuar Carbuncle Cerberus Chocobo Coeurl Cuchulainn Diabolos Durandal Excalibur
    Exodus Faerie Famfrit Fenrir Garuda Gilgamesh Goblin Golem Gungnir Hades Halicarnassus Hyperion
    Ifrit Ixion Jenova Kraken Kujata Lamia Leviathan Lich Louisoix Maduin Malboro Mandragora
    Marilith Masamune Mateus Midgardsormr Moogle Odin Omega Pandaemonium Phantom Phoenix Rafflesia
    Ragnarok Raiden Ramuh Ravana Ridill Sagittarius Sargatanas Sephirot Seraph Shinryu Shiva Siren
    Sophia Spriggan Tiamat Titan Tonberry Twintania Typhon Ultima Ultros Unicorn Valefor Yojimbo
    Zalera Zeromus Zodiark Zurvan
    """.split()
)


# The text of chat, whichever program saved it

Channel = Literal["chat", "party", "emote"]

_KIND = "ffxiv"
_GERMAN = "gewürfelt!"
# Each has a die, or else is a bare /random. A template with no name is the log's owner's roll.
_TEMPLATES = (
    "Random! {name} rolls a {value} (out of {sides})",
    "Random! You roll a {value} (out of {sides})",
    "Random! {name} rolls an {value} (out of {sides})",
    "Random! You roll an {value} (out of {sides})",
    "{name} hat mit dem {sides}-seitigen Würfel eine {value} gewürfelt!",
    "Du hast mit dem {sides}-seitigen Würfel eine {value} gewürfelt!",
    "Lancer d'un dé {sides}! {name} obtient un {value}!",
    "Lancer d'un dé {sides}! Vous obtenez un {value}!",
    "{sides}面ダイス！ {name}は、{value}を出した！",
    "Random! {name} rolls a {value}",
    "Random! You roll a {value}",
    "ダイス！ {name}は、{value}を出した！",
)
WORDINGS = tuple(
    RollWording(_KIND, template, implied={"name": YOU, "dice": "0-999"}) for template in _TEMPLATES
)
NAME = r"[A-Z][A-Za-z'.-]{0,15} [A-Z][A-Za-z'.-]{0,30}"

_GLYPHS = re.compile("[\ue000-\uf8ff★●▲♦♥♠♣]")
_BEFORE_MARK = re.compile(r" (?=!(?: |$))")
_WORLD_APART = re.compile(r" ?(?:[@❀] ?(\w+)|[\[(](\w+)[\])])")
_LAST_CAPITAL = re.compile(r"(.+ .+)([A-Z][a-z]+)")
_ROLLER = re.compile(r"\S+(?: \S+)?")
_EMOTE = re.compile(rf"({NAME}) (.*)")
_PARTY_DICE = re.compile(r"Random! ?(?:\((?P<low>\d{1,4})-(?P<sides>\d{1,4})\) ?)?(\d{1,4})")


@lru_cache(4096)
def clean(text: str) -> str:
    """Without the game's icons, and with French punctuation closed up."""
    text = plain(text if text.isascii() else _GLYPHS.sub("", text).replace("’", "'"))
    return _BEFORE_MARK.sub("", text)


@lru_cache(4096)
def with_worlds_glued(text: str) -> str:
    return _WORLD_APART.sub(lambda m: m[1] or m[2] if (m[1] or m[2]) in WORLDS else m[0], text)


@lru_cache(4096)
def name_and_world(written: str) -> tuple[str, str]:
    """Only a known world is split off, since a surname may have a capital inside it."""
    found = _LAST_CAPITAL.fullmatch(written)
    return (found[1], found[2]) if found and found[2] in WORLDS else (written, "")


def rolled(text: str, context: ChatContext, *, verified: bool) -> Message:
    """Text that the game printed with no speaker."""
    roll = context.wordings.read(with_worlds_glued(text))
    if roll is None or not _ROLLER.fullmatch(roll.name):
        return Narration(text)
    written = context.memory.owner or YOU if roll.name == YOU else roll.name
    name, world = name_and_world(written)
    return replace(roll, name=name, world=world, verified=verified)


def said(sender: str, text: str, channel: Channel, context: ChatContext) -> Message | None:
    name, world = name_and_world(with_worlds_glued(sender))
    if not name:
        return None
    if (glued := with_worlds_glued(text)) != text and context.wordings.find(glued):
        text = glued
    if channel == "emote":
        return typed(name, text.removeprefix(sender).lstrip(), context, "emote", world)
    if dice := _PARTY_DICE.fullmatch(text):
        die = f"d{dice['sides']}" if dice["low"] == "1" else "-".join(dice.groups("")[:2])
        value, die = int(dice[3]), die if dice["low"] else "0-999"
        if channel == "party" and context.conventions.party_dice:
            return Roll(name, value, die, PARTY_DICE, world=world)
        return Imitation(name, value, die, PARTY_DICE, world)
    return typed(name, text, context, "chat", world)


def unmarked(text: str, context: ChatContext) -> Message | None:
    """A roll, or else an emote, which starts with its player's name."""
    message = rolled(text, context, verified=False)
    if isinstance(message, Roll) and message.kind == _KIND:
        if not text.endswith(_GERMAN):
            context.memory.rolls_are_marked = True
        elif context.memory.rolls_are_marked:
            return Imitation(message.name, message.value, message.dice, world=message.world)
    emote = _EMOTE.fullmatch(text) if isinstance(message, Narration) else None
    if not emote:
        return message
    name, world = name_and_world(emote[1])
    if roll := imitated(name, with_worlds_glued(emote[2]), context):
        return Imitation(name, roll.value, roll.dice, world=world)
    return Narration(f"{name} {emote[2]}")


# ACT and IINACT, and the game's own files, unpacked to look alike

_OWNER, _CHAT = "02", "00"
_TYPE_BITS = 0x7F
_RANDOM_TYPE = 0x4A
_PUBLIC_TYPES: dict[int, Channel] = {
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
_ACT_LINE = re.compile(rf"({_CHAT}|{_OWNER}|{TAG})\|[^|]*\|([0-9A-Fa-f]+)\|([^|]*)\|(?:(.*)\|)?")


def _read_act(line: str, context: ChatContext) -> Message | None:
    found = _ACT_LINE.match(line)
    if not found:
        return None
    kind, code, sender, text = found.groups("")
    if kind == _OWNER:
        context.memory.owner = clean(sender)
        return None
    chat_type = int(code, 16) & _TYPE_BITS
    if chat_type == _RANDOM_TYPE:
        return rolled(clean(text), context, verified=True)
    if channel := _PUBLIC_TYPES.get(chat_type):
        return said(clean(sender), clean(text), channel, context)
    return None


def _act_folders() -> list[Path]:
    logs = in_data("Advanced Combat Tracker/FFXIVLogs/Network_*.log")
    logs += in_home(*(f"{d}Documents/IINACT/Network_*.log" for d in ("", "OneDrive/")))
    return list({log.parent for log in logs})


ACT_FORMATS = (
    Format(
        name="act",
        title="Final Fantasy XIV log from ACT or IINACT",
        place="FFXIV",
        signature=signature(r"\d{2,3}\|\d{4}-\d\d-\d\dT[^|\n]+\|"),
        stamp=stamp_reader(rf"\d{{2,3}}\|{DATE}T{TIME}"),
        read=_read_act,
        wordings=WORDINGS,
        cues=(cues.line_start(f"{_OWNER}|"),),
        chat_mark=f"\n{_CHAT}|".encode(),
        without_chat="This log has no chat lines. In ACT's FFXIV settings, switch off "
        '"Hide Chat Log". In IINACT, tick "Include chat and echo messages in log files".',
        owner=re.compile(rb"(?m)^02\|[^|]*\|[^|]*\|([^|]+)"),
        usual_logs=_act_folders,
    ),
    Format(
        name="ffxiv-game",
        title="Final Fantasy XIV's own log",
        place="FFXIV",
        signature=signature(rf"{TAG}\|\d{{4}}-"),
        stamp=stamp_reader(rf"{TAG}\|{DATE}T{TIME}"),
        read=_read_act,
        wordings=WORDINGS,
        is_live=False,
        lag=None,
        when_watched="The game writes these files only every 1000 lines or so, so they cannot be "
        "watched. Audit or import them afterwards, or paste the chat into `adjudicator watch -`.",
    ),
)


# The chat window, copied and pasted

_STAMP = rf"\[{TIME_12_OR_24}\]"
_CLOCK = re.compile(rf"{_STAMP} ?")
_SENDER = rf"({NAME}(?: ?[@❀] ?\w+| \[\w+\])?)"
_SPEECH: dict[re.Pattern[str], Channel] = {
    re.compile(rf"{_SENDER} ?: ?(.*)"): "chat",
    re.compile(rf"\(\(? ?{_SENDER}\)\)? ?(.*)"): "party",
}
# Tells, in either direction, and the channels that have members only.
_PRIVATE = re.compile(r"(?!\()[^:]*>>|\[")
_ICONS = r"[\x80-\xff]*"
_SPEAKER = rf"(?:\(\(?)?{_ICONS}{NAME}[^\s:)]*(?: ?:|\)\)?) ?"
_SIGNS = (
    rf"[ \t]*(?:{unnamed(_STAMP)} ?)?(?:{_SPEAKER}[!#$%&+,.;=?@^~-]{{1,3}}[A-Za-z]"
    r"|Random! .* rolls? an? |.* hat mit dem \d+-seitigen |Du hast mit dem \d|Lancer d.{1,3}un d"
    rf"|\d+面ダイス)|(?:{unnamed(_STAMP)} ?|\A{_SPEAKER}.*\s+){_SPEAKER}"
)


def _without_clock(line: str) -> str:
    text = clean(line)
    clock = _CLOCK.match(text)
    return text[clock.end() :] if clock else text


def as_shown(text: str, context: ChatContext) -> Message | None:
    """A message as the chat window shows it, where an emote has no mark."""
    if not text or _PRIVATE.match(text):
        return None
    for shape, channel in _SPEECH.items():
        if found := shape.fullmatch(text):
            return said(found[1], found[2], channel, context)
    return unmarked(text, context)


PASTED_FORMATS = (
    Format(
        name="pasted",
        title="Final Fantasy XIV chat, pasted",
        place="FFXIV",
        signature=signature(_SIGNS),
        stamp=stamp_reader(_STAMP),
        read=lambda line, context: as_shown(_without_clock(line), context),
        wordings=WORDINGS,
        cues=(cues.every_line,),
        timed=False,
        is_pasted=True,
        when_watched="Start each paste at least three lines before the end of the last one.",
    ),
)


# Gobchat, Chat 2 and XIVLogger, which label each message's channel in the client's language

_SPOKEN_LABELS = "Say|Shout|Yell|Party|Alliance|Dire|Hurler|Crier|Équipe"
"""XIVLogger's, by which its logs are known."""

_LABELS: dict[Channel, str] = {
    "chat": "Say|Shout|Yell|Sagen|Schreien|Rufen|Dire|Hurler|Crier",
    "party": "Party|Cross-world Party|Alliance|Gruppe|Weltübergreifende Party|Allianz|Équipe"
    "|Équipe inter-monde|クロスワールドパーティー|アライアンス",
    "emote": "Emote|AnimatedEmote|Custom Emotes|Standard Emotes|Benutzerdefinierte Emotes"
    "|Emotes personnalisées|Emotes standards|エモート|カスタムエモート|標準のエモート",
}
_PUBLIC_LABELS = {
    label: channel for channel, labels in _LABELS.items() for label in labels.split("|")
}
_RANDOM_LABELS = (
    "Random",
    "Random Number Messages",
    "Zufällige Zahlen Nachrichten",
    "Messages de nombres aléatoires",
)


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
_EMOTER = re.compile(rf"({NAME}(?: \[\w+\])?):? ?")


def _labelled(label: str, text: str, context: ChatContext) -> Message | None:
    if label in _RANDOM_LABELS:
        sender = _BEFORE_COLON.match(text)
        return rolled(text[sender.end() :] if sender else text, context, verified=True)
    channel = _PUBLIC_LABELS.get(label)
    if channel == "emote":
        sender = _EMOTER.match(text)
    else:
        sender = _IN_BRACKETS.match(text) or _BEFORE_COLON.match(text)
    if channel and sender:
        return said(sender[1], text[sender.end() :], channel, context)
    return None


def _reader(opening: str) -> Callable[[str, ChatContext], Message | None]:
    match = re.compile(opening).match

    def read(line: str, context: ChatContext) -> Message | None:
        found = match(line)
        return found and _labelled(found["label"], clean(line[found.end() :]), context)

    return read


def _read_xivlogger(line: str, context: ChatContext) -> Message | None:
    text = _XIVLOGGER_TIME.sub("", clean(line))
    if found := _LABEL.match(text):
        return _labelled(found["label"], text[found.end() :], context)
    message = as_shown(text, context)
    return None if isinstance(message, Speech) else message  # With no label, it may be private.


def _first_roll_to_note(haystack: cues.Haystack, start: int, end: int, context: ChatContext) -> int:
    """Any roll, in a race or not, may be the first to show the client's language."""
    if context.memory.rolls_are_marked:
        return end
    return min(end, haystack.find(map(cues.word, context.wordings.keywords), start))


PLUGIN_FORMATS = (
    Format(
        name="gobchat",
        title="Final Fantasy XIV log from Gobchat",
        place="FFXIV",
        signature=signature(unnamed(_GOBCHAT)),
        stamp=stamp_reader(_GOBCHAT),
        read=_reader(_GOBCHAT),
        wordings=WORDINGS,
        cues=cues.SPLIT_WORDS,
        usual_logs=lambda: list({log.parent for log in in_data("Gobchat/log/*.log")}),
    ),
    Format(
        name="chat2",
        title="Final Fantasy XIV export from Chat 2",
        place="FFXIV",
        signature=signature(unnamed(_CHAT_2)),
        stamp=stamp_reader(_CHAT_2),
        read=_reader(_CHAT_2),
        wordings=WORDINGS,
        cues=cues.SPLIT_WORDS,
    ),
    Format(
        name="xivlogger",
        title="Final Fantasy XIV log from XIVLogger",
        place="FFXIV",
        signature=signature(
            rf"(?:{unnamed(_XIVLOGGER)} ?)?\[(?:{_SPOKEN_LABELS})\]"
            rf" ?[\x80-\xff]*{NAME}"
        ),
        stamp=stamp_reader(_XIVLOGGER),
        read=_read_xivlogger,
        wordings=WORDINGS,
        cues=cues.SPLIT_WORDS,
        first_needed=_first_roll_to_note,
        timed=False,
        lag=300,
        when_watched='In XIVLogger, tick "Ignore chat types": without it, the rolls of your party '
        "are not saved.",
    ),
)
