"""The commands and rolls in a log that cannot be read, and the settings that would read them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec import Struct

from adjudicator.settings.model import Settings
from parsers.chat.speech import is_named_like_a_bot
from parsers.chat.wordings import RollWordings
from parsers.logs import minecraft_line, near_misses, shapes
from parsers.logs.format import Format
from parsers.logs.reader import Reader
from parsers.logs.shapes import own_format
from parsers.messages import (
    PARTY_DICE,
    UNKNOWN_TAG,
    UNNAMED_BOT,
    Imitation,
    Message,
    Narration,
    Roll,
    RollRequest,
    Speech,
    Unknown,
)
from parsers.text import plain

_MOST_KEPT, _MOST_SUGGESTED, _MOST_LINES = 2000, 12, 1000
_SHARING_A_RANK, _UNANSWERED_REQUESTS = 3, 3
_RANKS = frozenset(
    "member admin owner mod moderator helper builder vip mvp donor guest default player".split()
)
_NUMBERED = re.compile(r"\d")
_PROBLEMS = {
    "chat_shapes": "Chat is in a shape that is not known. If that is how your server shows "
    "public chat",
    "line_shapes": "A command or a roll is on a line whose shape is not known. If that is how "
    "your log shows public chat",
    "roll_wordings": "A line looks like a roll, but its wording is not known. If that is how "
    "your server shows a roll",
    "roll_tags": "A roll is under a tag that the roller's own chat does not carry. If that is a "
    "team or a rank, and not an operator's name",
    "dice_bots": "A roll is from a bot that is not trusted. If that is your dice bot",
}
_NO_DIE = "A roll does not say which die it is, so it cannot count. Use a command that does."
_PARTY_DICE = "/dice cannot be told from typing. Use /random, or set party_dice = true."
_NO_RESULTS = (
    "This server log shows /roll commands but not their results. "
    "Use the log of a player who stands near the race instead."
)
_GARBLED = (
    "Some names are not in UTF-8, and look garbled. Name the code page of the computer that wrote "
    "the log, as in --encoding cp1251 for Russian, cp932 for Japanese or gbk for Chinese."
)

Finding = tuple[str, str]
"""A setting and a value for it, or else a problem that no list mends and a blank."""


class NearMiss(Struct, frozen=True):
    """Some lines that were nearly read, and what to do about them."""

    lines: list[int]
    advice: str
    template: str | None = None
    """The likeliest value, where the advice is a setting."""
    setting: str | None = None
    """The whole line for league.toml."""


class Unread:
    """The near misses of one log, which it works out late, once it knows who the players are."""

    def __init__(self, log_format: Format, settings: Settings) -> None:
        self.settings = settings
        self._format = log_format
        self._grammar = settings.grammar
        self._hosts = set(settings.reading.hosts)
        self._rollers: set[str] = set()
        self._commanders: set[str] = set()
        self._suspects: dict[Message, list[int]] = defaultdict(list)
        self._requests: list[int] = []
        self.commands = 0
        """How many lines hold a command that was not read."""
        self.has_news = False

    def note(self, number: int, message: Message) -> None:
        if type(message) is Roll:
            self.has_news |= message.name not in self._rollers
            self._rollers.add(message.name)
        elif self._is_suspect(message) and len(self._suspects) < _MOST_KEPT:
            lines = self._suspects[message]
            lines += [number] * (len(lines) < _MOST_LINES)
            self.has_news = True
        elif isinstance(message, RollRequest) and len(self._requests) < _MOST_LINES:
            self._requests.append(number)
            self.has_news = True

    def _is_suspect(self, message: Message) -> bool:
        if type(message) is Speech:
            if self._grammar.command(text := message.text):
                self._commanders.add(message.name)
                return bool(message.head) or not message.name.isascii()
            if message.manner == "broadcast":
                return self._holds_an_act(text)
            if message.head and self._holds_a_line(text):
                self.commands += 1
                return True
            return _NUMBERED.search(text) is not None and self._is_bot(message.name)
        match message:
            case Narration(text, is_typed=False):
                return self._holds_an_act(text)
            case Unknown(line):
                return self._holds_an_act(plain(line), needs_dice_talk=True)
        return isinstance(message, Imitation)

    def _holds_a_line(self, text: str) -> bool:
        """Whether what was said is itself a name and a command, as in "Member » Wren: !join"."""
        inner = minecraft_line.take_apart(text)
        return self._grammar.command_in(text) == len(text) - len(inner.said)

    def _holds_an_act(self, text: str, *, needs_dice_talk: bool = False) -> bool:
        if self._grammar.command_in(text) is not None:
            self.commands += 1
            return True
        is_likely = near_misses.talks_of_dice(text)
        # A player's name is a weak sign, so it must not take all the room.
        if not (is_likely or needs_dice_talk) and 2 * len(self._suspects) < _MOST_KEPT:
            is_likely = any(name in text for name in (*self._commanders, *self._hosts))
        return is_likely and _NUMBERED.search(text) is not None

    def near_misses(self, settings_path: object = "league.toml") -> list[NearMiss]:
        """The advice so far. Each setting holds what the league has, so can replace the old one."""
        self.has_news = False
        found: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        known = self._hosts | self._rollers | self._commanders
        for _ in range(2):  # A line that is nearly read may name a player, who explains another.
            found.clear()
            for message, lines in self._suspects.items():
                for key, value in self._findings(message, known):
                    found[key][value] += lines
            known |= self._names_under(found)
        if len(self._requests) >= _UNANSWERED_REQUESTS and not self._rollers:
            found[_NO_RESULTS][""] = self._requests
        return [miss for key in found if (miss := self._near_miss(key, found[key], settings_path))]

    def _near_miss(self, key: str, values: dict[str, list[int]], path: object) -> NearMiss | None:
        lines = sorted({line for each in values.values() for line in each})
        if key not in _PROBLEMS:
            return NearMiss(lines, key)
        held = getattr(self.settings.reading, key)
        new = sorted(values.keys() - set(held), key=lambda value: (-len(values[value]), value))
        if not new:
            return None
        # Shapes are tried in order, so the longest comes first.
        every = [*held, *sorted(new[:_MOST_SUGGESTED], key=len, reverse=True)]
        setting = near_misses.setting(key, every)
        return NearMiss(lines, f"{_PROBLEMS[key]}, put this in {path}: {setting}", new[0], setting)

    def _names_under(self, found: dict[str, dict[str, list[int]]]) -> set[str]:
        """Who gave the unread commands, by the shapes that were found for them."""
        matcher = shapes.Matcher((*found.get("chat_shapes", ()), *found.get("line_shapes", ())))
        texts = (_text_of(message) for message in self._suspects)
        commands = (text for text in texts if self._grammar.command_in(text) is not None)
        matches = filter(None, map(matcher.match, commands))
        return {match["name"] for match in matches if "name" in match.re.groupindex}

    def _findings(self, message: Message, known: set[str]) -> Iterator[Finding]:
        is_players = isinstance(message, Speech | Imitation) and message.name in known
        match message:
            case Imitation(doubt=doubt) if doubt == PARTY_DICE:
                yield _PARTY_DICE, ""
            case Imitation(name, doubt=doubt) if doubt == UNKNOWN_TAG and not is_players:
                yield "roll_tags", name
            case Imitation(name, doubt=doubt) if doubt == UNNAMED_BOT or self._is_bot(name):
                yield "dice_bots", name
            case Speech(name, text) if self._grammar.command(text):
                yield from self._in_name(name, message.head)
            case Speech(name, text, manner="chat") if message.head and not is_players:
                # A player can type the same, so there must be a sign that this is the server's way.
                is_rank = name.casefold() in _RANKS or not self._commanders
                if is_rank and (inner := minecraft_line.take_apart(text)).name in known:
                    yield from self._shape(message.head + text.removesuffix(inner.said), known)
            case Speech(name, text, manner="chat") if self._is_bot(name):
                if template := near_misses.players_roll(text, known - {name}):
                    yield from (("dice_bots", name), ("roll_wordings", template))
            case Narration(text) if self._grammar.command(text) and text.startswith((*known,)):
                pass  # A player's emote, with a command in an aside.
            case Speech(manner="broadcast") | Narration() if not is_players:
                yield from self._in_text(_text_of(message), known)
            case Unknown():
                yield from self._in_line(_text_of(message), known)

    def _is_bot(self, name: str) -> bool:
        return self._format.has_bots and is_named_like_a_bot(name) and name not in self._commanders

    def _in_name(self, name: str, head: str) -> Iterator[Finding]:
        """What is wrong with a commander's name: its code page, or a rank with no brackets."""
        if _is_garbled(name) and not self.settings.reading.encoding:
            yield _GARBLED, ""
        first, *others = re.split(r"[ ,|@-]+", name)
        if not (head and others) or name in self._hosts:
            return
        known = self._hosts | self._rollers
        # A host may well have a character who shares their first name.
        alone = {first} & (self._rollers if others[0].istitle() else known) | {*others} & known
        ranks = Counter(other.split()[0] for other in self._commanders if " " in other)
        if not alone and (first.casefold() in _RANKS or ranks[first] >= _SHARING_A_RANK):
            alone = {others[-1]}
        elif not alone and others[-1].casefold() in _RANKS:
            alone = {first}
        if alone and (name not in self._rollers or alone & self._hosts):
            yield from self._shape(head, alone)

    def _in_text(self, text: str, known: set[str]) -> Iterator[Finding]:
        if (at := self._grammar.command_in(text)) is not None:
            yield from self._shape(text[:at], known)
        elif template := near_misses.players_roll(text, known, strictly=bool(self._rollers)):
            yield "roll_wordings", template
        elif near_misses.lacks_its_die(text, known):
            yield _NO_DIE, ""

    def _shape(self, head: str, known: set[str]) -> Iterator[Finding]:
        if self._format.has_chat_shapes:
            # A shape need not say which tags lead the line, unless the name is in one.
            heads = dict.fromkeys((minecraft_line.take_apart(head).rest, head))
            found = (near_misses.speech_shape(each, known) for each in heads)
            yield from [("chat_shapes", shape) for shape in found if shape][:1]

    def _in_line(self, line: str, known: set[str]) -> Iterator[Finding]:
        if (at := self._grammar.command_in(line)) is not None:
            if shape := near_misses.speech_shape(line[:at], known, is_whole_line=True):
                yield "line_shapes", shape
        elif roll := near_misses.roll_line(line, known, self._wordings):
            head, shape, template = roll
            speaker = near_misses.speaker_in(head)
            if speaker not in known:
                yield "line_shapes", shape
                yield from [("roll_wordings", template)] if template else ()
                yield from [("dice_bots", speaker)] if self._is_bot(speaker) else ()

    @property
    def _wordings(self) -> RollWordings:
        return RollWordings((*self.settings.conventions.wordings, *self._format.wordings))


def in_unknown_log(blocks: Iterable[bytes], settings: Settings) -> list[NearMiss]:
    """The shapes and wordings of a log that is in no format that is known."""
    log_format = own_format(())
    unread = Unread(log_format, settings)
    reader = Reader(log_format, settings.conventions, datetime(2000, 1, 1))
    dice = (*reader.dice_cues, *near_misses.DICE_CUES)
    reader.look_for([settings.grammar.command_cue, *dice])
    for line in (line for block in blocks for line in reader.read(block)):
        unread.note(line.number, line.message)
    return [miss for miss in unread.near_misses() if miss.setting]


def _text_of(message: Message) -> str:
    match message:
        case Speech(name, text, manner="broadcast"):
            return f"[{name}] {text}"
        case Narration(text) | Unknown(text):
            return plain(text)
    return ""


def _is_garbled(name: str) -> bool:
    """Whether most letters have accents, as another alphabet's do when read as Western."""
    is_kana = name.count("ƒ") + name.count("\u201a") > 1  # Each starts with one, in Shift-JIS.
    return is_kana or 2 * sum("\x7f" < letter <= "\xff" for letter in name) > len(name) > 2
