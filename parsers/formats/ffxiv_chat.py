"""The text of Final Fantasy XIV's chat, whichever program saved it."""

import re
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from parsers.context import Context
from parsers.formats.ffxiv_worlds import WORLDS
from parsers.formats.typed import imitated, typed
from parsers.messages import PARTY_DICE, YOU, Imitation, Message, Narration, Roll
from parsers.text import plain
from parsers.wordings import Wording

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
    Wording(_KIND, template, implied={"name": YOU, "dice": "0-999"}) for template in _TEMPLATES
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


def rolled(text: str, context: Context, *, verified: bool) -> Message:
    """Text that the game printed with no speaker."""
    roll = context.wordings.read(with_worlds_glued(text))
    if roll is None or not _ROLLER.fullmatch(roll.name):
        return Narration(text)
    written = context.memory.owner or YOU if roll.name == YOU else roll.name
    name, world = name_and_world(written)
    return replace(roll, name=name, world=world, verified=verified)


def said(sender: str, text: str, channel: Channel, context: Context) -> Message | None:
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


def unmarked(text: str, context: Context) -> Message | None:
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
