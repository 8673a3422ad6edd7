"""Takes a line of Minecraft chat apart into tags, a name and text, in the game's languages."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from parsers.chat.wordings import NAME, is_account

# What a Minecraft client prints for a roll and for a whisper, in the commonest languages. They are
# the game's `commands.random.roll` and `commands.message.display`, old wordings included. The
# whispers are loose enough to take a plugin's wording too.

ROLLS = (
    "{name} hat {value} gewürfelt (zwischen {low} und {sides} einschließlich)",  # German
    "{name} hot {value} gwürflt (zwischn {low} und {sides} inklusive)",
    "{name} a obtenu {value} (entre {low} et {sides})",  # French
    "{name} a obtenu un {value} (entre {low} et {sides})",
    "{name} ha sacado {value} (entre {low} y {sides})",  # Spanish
    "{name} sacó {value} (entre {low} y {sides})",
    "{name} sacó un {value} (entre {low} y {sides})",
    "{name} obteve um {value} (entre {low} e {sides})",  # Portuguese
    "{name} ha estratto {value} (tra {low} e {sides})",  # Italian
    "{name} wierp {value} (tussen {low} en {sides})",  # Dutch
    "{name} slog {value} (mellan {low} och {sides})",  # Swedish
    "{name} rullede {value} (fra {low} til {sides})",  # Danish
    "{name} slo {value} (mellom {low} og {sides})",  # Norwegian
    "{name} pyöritti luvun {value} (väliltä {low}–{sides})",  # Finnish
    "Gracz {name} wylosował liczbę {value} (z przedziału {low}–{sides})",  # Polish
    "Hráč {name} hodil {value} (mezi {low} a {sides})",  # Czech
    "Hráč {name} náhodne vygeneroval číslo {value} spomedzi {low} a {sides}",  # Slovak
    "{name} sorsolva {value} ({low} és {sides} közt)",  # Hungarian
    "{name} a dat {value} (între {low} și {sides})",  # Romanian
    "{name}, {value} yuvarladı ({low} ile {sides} arasında)",  # Turkish
    "У {name} выпало {value} (между {low} и {sides})",  # Russian
    "{name} выпало {value} (между {low} и {sides})",
    "У {name} випало {value} (від {low} до {sides})",  # Ukrainian
    "{name}は{value}を引きました（値の範囲は{low}から{sides}）",  # Japanese
    "{name}이(가) {value}을(를) 뽑았습니다 ({low}과(와) {sides} 사이)",  # Korean
    "{name}掷出了{value}（从{low}到{sides}）",  # Chinese
    "{name} 擲出了 {value}（在 {low} 和 {sides} 之間）",
    "{name} 擲出 {value}（於 {low} 至 {sides}）",
    "{name} đã chọn ngẫu nhiên {value} (từ {low} đến {sides})",  # Vietnamese
    "{name} สุ่มได้ {value} (จาก {low} ถึง {sides})",  # Thai
    "{name} mendapat angka {value} (antara {low} dan {sides})",  # Indonesian
)

WHISPERS = (
    r"whisper(?:s|ed)(?: to .+)?|(?:tells|messages|to) you|You (?:whisper|tell) .+",  # English
    r"shouts at ya|Ya shout at .+",
    r"flüs\w+(?: .+)?",  # German
    r"(?:vous|te) (?:chuchote|murmure)|Vous (?:chuchotez|murmurez) à .+",  # French
    r"te (?:ha )?susurr\w+|(?:Le (?:has )?s|S)usurr\w+ a .+",  # Spanish
    r"sussurr(?:a|ou)(?:-te| para .+)|Sussurraste para .+",  # Portuguese
    r"ti (?:ha sussurrato|sussurra)|Hai sussurrato a .+",  # Italian
    r"fluistert naar .+",  # Dutch
    r"(?:viskar till|hvisker til) .+",  # Swedish, Danish and Norwegian
    r"kuiskasi sinulle|Kuiskasit pelaajalle .+",  # Finnish
    r"szepcze do ciebie|Szepczesz do .+",  # Polish
    r"ti pošeptal|pošeptáno|ti šepká|šepkáš",  # Czech and Slovak
    r"suttog neked|Suttogsz .+",  # Hungarian
    r"îți șoptește|Îi șoptești lui .+",  # Romanian
    r"fısıld\w+",  # Turkish
    r"шепчет вам|Вы прошептали .+|шепоче (?:до вас|вам)|Ви шепочете .+",  # Russian and Ukrainian
    r"ви прошепна|Прошепнахте на .+|ψιθυρίζει|Ψιθυρίζε\w+ .+",  # Bulgarian and Greek
    r"にささや(?:かれ|き)ました|귓속말\w*",  # Japanese and Korean
    r"悄悄地?[对對].+[说說]|對.+[説話]",  # Chinese
    r"(?:nói|thì) thầm (?:với|tới) .+",  # Vietnamese
    r"(?:กระซิบถึง|ส่งข้อความส่วนตัวหา).+|berbisik kepada .+",  # Thai and Indonesian
    r"يهمس لك|انت همست الى .+|לוחש לך|לחשת ל .+",  # Arabic and Hebrew
)
"""Patterns for the words before a whisper's colon, whichever way it goes."""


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
_WHISPERED = rf"^{_FROM_OR_TO}|(?:{'|'.join(WHISPERS)}) ?$|{_ARROW} ?[\w\[.*~]"
_ADDRESSED = re.compile(rf"^{_FROM_OR_TO}|{_ARROW}|[\w\]] ?[>»›➤➢►▶▸]+ ?[\w\[.*~]")
_SENT = re.compile(rf"{_ARROW}|<?[.*~]?\w+>? ?(?:{_ARROW}|[>»›➤➢►▶▸]+) ?(?i:me|you)(?:[:>]| ->)")
_HEAD = re.compile(r"[^:：»]{1,160}+(?=[:：»])")

_VIEWER_CLOCK = re.compile(r"[\[<]\d\d?:\d\d(?::\d\d)?[\]>](?: |$)")
# What § becomes in a code page that lacks it, or when one of East Asia's is read as Western.
_LOST_CODE = re.compile(r"(?:[?\ufffd˜]|¡[ì±×])[0-9a-fk-orx]")
_UP_TO_TEXT = re.compile(rf"[^>:»]*+(?:[>:»] ?(?:{_LOST_CODE.pattern}(?![a-z]) ?)*+)?")


class ChatLine(Struct, frozen=True, cache_hash=True, gc=False):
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


@lru_cache(4096)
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


@lru_cache(4096)
def untagged(line: ChatLine) -> Sequence[tuple[str, tuple[str, ...]]]:
    """The line without the tags that could be around a name in it, each time with those tags.

    A roll's wording may start with a tag of its own, so a second reading keeps the first tag.
    """
    tags = line.leading + tags_in("".join(_INSIDE.findall(line.rest)))
    bare = _INSIDE.sub("", line.rest)
    readings = [(line.rest, line.leading), (bare, tags)] if tags else []
    return readings + [(f"[{first}] {bare}", tags[1:]) for first in line.leading[:1]]


def is_whisper(line: ChatLine) -> bool:
    """Whether the line is worded as a private message, by the game or by a plugin."""
    if any(map(_ADDRESSED.search, line.leading)) or "to you" in line.tags or _SENT.match(line.rest):
        return True
    if line.frame in ("", "says"):
        head = _HEAD.match(_INSIDE.sub("", line.rest))
        return bool(head and _is_whispered(head[0]))
    return _is_whispered(line.name)


@lru_cache(1024)
def _is_whispered(head: str) -> bool:
    return not is_account(head) and re.search(_WHISPERED, head) is not None


def _end_of(opening: re.Pattern[str], text: str) -> int:
    found = opening.match(text)
    return found.end() if found else 0
