"""Takes the text of a Minecraft chat line apart into its tags, a name and what follows."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from parsers.formats.minecraft_languages import WHISPERS
from parsers.wordings import NAME, is_account

Frame = Literal["emote", "angled", "arrow", "says", "colon", "shape", ""]
"""What marks the name off from the text. Blank where nothing does, and so no name is known."""

PLAYER = rf"\*?{NAME}"
"""The pattern of a player's name. A proxy puts . or * before a Bedrock player's."""

# A rank may be an icon from the server's resource pack, with no brackets.
_ICONS = r"[•■-△◆-◿\u2600-\u2793\u2b50\ue000-\uf8ff\U0001f000-\U0001faff\ufe0f]++"
_SQUARE = r"\[(?:[^\[\]]|\[[^\[\]]{0,40}+\]){0,60}+\]"
_BRACKETED = rf"(?:{_SQUARE}|\([^()]{{0,40}}+\)|\{{[^{{}}]{{0,40}}+\}}|[【«][^】»]{{0,40}}+[】»])"
_BEFORE = rf"(?:(?:{_BRACKETED}|{_ICONS}(?= ?[\w\[(<.*~])) ?){{0,8}}+"
_AFTER = rf"(?: ?(?:{_BRACKETED}|{_ICONS})){{0,4}}"
_SHOWN = rf"(?P<name>{PLAYER}(?: ?{_SQUARE}){{0,4}})"
_SAYS = r"(?:says|asks|exclaims|shouts|yells)(?: [a-z]+ly)?"

_TAG = re.compile(rf"{_BRACKETED}|{_ICONS}")
_LEADING = re.compile(_BEFORE)
_INSIDE = re.compile(rf" ?{_SQUARE}")
_NAMED = re.compile(rf"(?P<before>{_BEFORE})(?P<name>.+?)(?P<after>{_AFTER})")
_FRAMES: dict[Frame, re.Pattern[str]] = {
    "emote": re.compile(rf"\* (?P<name>{_BEFORE}[.*~]?\w++(?: {_SQUARE})*+) (?P<text>.*)"),
    "angled": re.compile(r"<(?P<name>[^<>]{1,160})>(?::| ?»)?(?: |$)(?P<text>.*)"),
    "arrow": re.compile(rf"{_SHOWN} ?(?:[»›➤➢►▶▸]|(?<!-)>>?) (?P<text>.*)"),
    "says": re.compile(rf"{_SHOWN} {_SAYS}(?::|,?(?= [“\"])) ?(?P<text>.*)"),
    "colon": re.compile(rf"{_SHOWN} ?(?::(?: |$)|： ?)(?P<text>.*)"),
}

_ARROW = r"(?:[-=]++>|<-|[←→↔↠↣↦⇄⇐⇒⇦⇨⇾➔-➡➥-➾⟵-⟿⬅⮕])"
_FROM_OR_TO = r"(?i:(?:(?:pm|dm|msg|(?:private )?message|whisper) )?(?:from|to)|от|кому):? "
_WHISPERED = re.compile(rf"^{_FROM_OR_TO}|(?:{'|'.join(WHISPERS)}) ?$|{_ARROW} ?[\w\[.*~]")
_ADDRESSED = re.compile(rf"^{_FROM_OR_TO}|{_ARROW}|[\w\]] ?[>»›➤➢►▶▸]+ ?[\w\[.*~]")
_SENT = re.compile(rf"{_ARROW}|<?[.*~]?\w+>? ?(?:{_ARROW}|[>»›➤➢►▶▸]+) ?(?i:me|you)(?:[:>]| ->)")
_HEAD = re.compile(r"[^:：»]{1,160}+(?=[:：»])")

_VIEWER_CLOCK = re.compile(r"[\[<]\d\d?:\d\d(?::\d\d)?[\]>](?: |$)")
# What § becomes in a code page that lacks it, or when one of East Asia's is read as Western.
_LOST_CODE = re.compile(r"(?:[?\ufffd˜]|¡[ì±×])[0-9a-fk-orx]")
_UP_TO_TEXT = re.compile(rf"[^>:»]*+(?:[>:»] ?(?:{_LOST_CODE.pattern}(?![a-z]) ?)*+)?")


class ChatLine(Struct, frozen=True):
    """One line of chat, in pieces, with no judgement of who could have printed it."""

    leading: tuple[str, ...]
    """The tags that it starts with, without their brackets."""
    rest: str
    """All that follows those."""
    tags: tuple[str, ...]
    """Every tag that comes before what was said."""
    frame: Frame = ""
    name: str = ""
    said: str = ""


def as_shown(text: str, prefix: str = "!") -> str:
    """The text without its viewer's clock, or the remains of colour codes that lost their §."""
    # A player can type the like, so the part that the server wrote has to show one.
    if _LOST_CODE.search(text):
        head = _UP_TO_TEXT.match(text, _end_of(_VIEWER_CLOCK, text))
        if head and _LOST_CODE.search(text, 0, head.end()):
            cut = head.end() + text.startswith(prefix, head.end())
            text = " ".join(
                (_LOST_CODE.sub("", text[:cut]) + _LOST_CODE.sub("", text[cut:])).split()
            )
    return text[_end_of(_VIEWER_CLOCK, text) :]


@lru_cache(4096)
def take_apart(text: str) -> ChatLine:
    """The line in pieces. No name holds a frame's mark, so nothing typed can pose as a line."""
    end = _end_of(_LEADING, text)
    leading, rest = tags_in(text[:end]), text[end:]
    for frame, shape in _FRAMES.items():
        if found := shape.fullmatch(rest):
            name, tags = name_and_tags(found["name"])
            return ChatLine(leading, rest, leading + tags, frame, name, found["text"])
    return ChatLine(leading, rest, leading)


@lru_cache(1024)
def name_and_tags(shown: str) -> tuple[str, tuple[str, ...]]:
    """A name as the server shows it, split into the name itself and the tags around it."""
    found = _NAMED.fullmatch(shown.strip())
    return (found["name"], tags_in(found["before"] + found["after"])) if found else (shown, ())


def tags_in(text: str) -> tuple[str, ...]:
    return tuple(t[1:-1].strip() if t[0] in "[({【«" else t for t in _TAG.findall(text))


def untagged(line: ChatLine) -> list[tuple[str, tuple[str, ...]]]:
    """The line without the tags that could be around a name in it, each time with those tags.

    A roll's wording may start with a tag of its own, so a second reading keeps the first tag.
    """
    tags = line.leading + tags_in("".join(_INSIDE.findall(line.rest)))
    bare = _INSIDE.sub("", line.rest)
    readings = [(line.rest, line.leading), (bare, tags)] if tags else []
    return readings + [(f"[{first}] {bare}", tags[1:]) for first in line.leading[:1]]


def is_whisper(line: ChatLine) -> bool:
    """Whether the line is worded as a private message, by the game or by a plugin."""
    if any(map(_ADDRESSED.search, line.leading)) or _SENT.match(line.rest):
        return True
    if line.frame in ("", "says"):
        head = _HEAD.match(_INSIDE.sub("", line.rest))
        return bool(head and _is_whispered(head[0]))
    return _is_whispered(line.name)


@lru_cache(1024)
def _is_whispered(head: str) -> bool:
    return not is_account(head) and _WHISPERED.search(head) is not None


def _end_of(opening: re.Pattern[str], text: str) -> int:
    found = opening.match(text)
    return found.end() if found else 0
