"""What a line of Minecraft chat is: whose speech, in which channel, or whether it is a roll."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from parsers.chat.speech import ChatContext, imitated, typed
from parsers.chat.wordings import RollWording, is_account
from parsers.logs import minecraft_line, shapes
from parsers.logs.minecraft_line import PLAYER, ROLLS, ChatLine, name_and_tags, take_apart
from parsers.logs.near_misses import talks_of_dice
from parsers.messages import (
    OWN_TAG,
    UNKNOWN_TAG,
    Imitation,
    Manner,
    Message,
    Narration,
    Roll,
    Speech,
)

_VANILLA = ("{name} rolled {value} (from {low} to {sides})", *ROLLS)
WORDINGS = (
    # An emote could print the bracket, so it links no names.
    RollWording("rpengine", "{name} ({bracket}) has rolled {value} out of {sides}", name=PLAYER),
    RollWording("roleplay", "{name} has rolled {value} out of {sides}", name=PLAYER),
    RollWording("roleplay", "{name} has rolled a {value} out of {sides}", name=PLAYER),
    RollWording("roleplay", "{name} has rolled an {value} out of {sides}", name=PLAYER),
    RollWording("rpkit", "{name}/{account} rolled {faces} = {value} from {dice}", in_order=True),
    RollWording("dice", "[Dice] {name} rolled {value} ({dice})", name=PLAYER),
    RollWording("rpplugins", "{name} rolled {value} ({low}-{sides})", name=PLAYER),
    *(RollWording("vanilla", template, verified=True, name=PLAYER) for template in _VANILLA),
)

_MEMBERS_ONLY = re.compile(
    r"(?:pm|dm|msg|mail|private|(?:private )?message|tell|from|to|лс|✉\ufe0f?|(?:social ?)?spy"
    r"|party|group|friends|team|guild|officer|co-op|clan|faction|ally|nation|town|tc|nc|staff|sc|helpop"
    r"|(?:admin|mod)(?=.?chat))(?:.?chat)?"
)
# As in "Guild > Wren: hi", "Party | Wren: hi" and "<Town> Wren: hi".
_BARE_CHANNEL = re.compile(r"<?([\w -]{1,20}?) ?[>»›➤➢►▶▸|][^!]{1,60}[:»>]")
_RANGES = frozenset("w q s y whisper quiet low shout yell loud ic rp emote".split())
_ANONYMOUS = "!"
_OUT_OF_CHARACTER = re.compile(r"(?:l|[wqs]-)?ooc")
# A bridge shows a name that its owner chose somewhere else.
_BRIDGE = re.compile(r"(?:discord|irc|web|telegram|twitch|matrix)\b")
_CONSOLES = ("server", "rcon", "console", "@")
_LABELS = frozenset(
    "warning error info notice note tip hint usage server console balance version website".split()
)
_DICE_TAGS = ("dice", "roll", "rolls")
_AFTER_A_PLAYER = (">", ":", " »", " joined")
_QUOTES = ("“", '"')
_UNQUOTED_NAME_WORDS = 4
_MOST_TAGS = 20

ChatIn = Callable[[str], tuple[str, bool] | None]
"""Gives the text on a log's line, and whether it is surely chat and no note of the server's."""


def read(
    line: str, context: ChatContext, chat_in: ChatIn = lambda text: (text, True)
) -> Message | None:
    """The message on a line, or None when it is private, our own, or no chat at all."""
    text, is_chat = chat_in(line) or ("", False)
    text = minecraft_line.as_shown(text, context.conventions.prefix)
    if not text or text.startswith(OWN_TAG):
        return None
    if (roll := context.wordings.read(text)) and is_account(roll.name):
        return replace(roll, verified=False) if _in_own_shape(text, context) else roll
    return _Chat(context, chat_in).read(text, roll, is_chat)


def _in_own_shape(text: str, context: ChatContext) -> re.Match[str] | None:
    own = context.conventions.chat_shapes
    return shapes.matcher(own).match(text) if own else None


class _Chat:
    """A log's chat, with what its earlier lines show of who plays and which tags they carry."""

    def __init__(self, context: ChatContext, chat_in: ChatIn) -> None:
        self._context = context
        self._conventions = context.conventions
        self._chat_in = chat_in

    def read(self, text: str, roll: Roll | None, is_chat: bool) -> Message | None:
        """`roll` is what the whole text reads as, though its roller's name is no account's."""
        context = self._context
        line = self._parts(text)
        is_typed = line.frame == "shape"
        if roll and not is_typed:
            return self._under_tags(roll, ())
        if _is_private(line, self._conventions.private_tags):
            # A team may be called Staff, as its members' public chat then shows.
            tagged = None if line.frame else self._tagged_roll(line)
            return tagged if isinstance(tagged, Roll) else None
        if _ANONYMOUS in line.leading or (line.frame == "angled" and _is_in_range(line)):
            return _anonymous(text, line, context)
        operator = _operator(text, line)
        if not (operator and self._is_operators(operator, line)):
            if not (is_typed or _is_in_range(line)) and (tagged := self._tagged_roll(line)):
                return tagged
            if self._is_speech(line, is_chat):
                return self._speech(text, line)
        if operator:
            return typed(
                operator, text.partition(f"{line.leading[0]}]")[2].strip(), context, "broadcast"
            )
        if _is_in_range(line) or line.rest.startswith("* "):
            return _anonymous(text, line, context)
        return Narration(text)

    def _parts(self, text: str) -> ChatLine:
        """The line in pieces. The league's own shapes come first, with or without leading tags."""
        line = take_apart(text)
        found = _in_own_shape(line.rest, self._context) or _in_own_shape(text, self._context)
        if not found or line.frame == "emote" or minecraft_line.is_whisper(line):
            return line
        around = found.string[: found.start("text")].replace(found["name"], " ", 1)
        name, inner = name_and_tags(found["name"])
        tags = (*line.leading, *inner, *minecraft_line.tags_in(around), *re.findall(r"\w+", around))
        return ChatLine(line.leading, line.rest, tags, "shape", name, found["text"])

    # Speech

    def _is_operators(self, operator: str, line: ChatLine) -> bool:
        """Whether a line's first tag is the sender of a `/say`, and not a rank."""
        carried = self._context.memory.tags
        if operator == line.name or operator in carried.get(line.name, ()):
            return False
        if any(operator in tags for tags in carried.values()):
            return self._context.is_player(operator)
        return operator.casefold() in _CONSOLES or self._is_player(operator)

    def _is_speech(self, line: ChatLine, is_chat: bool) -> bool:
        if line.frame in ("", "emote", "angled", "shape") or line.said.startswith(_QUOTES):
            return bool(line.frame)
        if _is_ooc(line) or line.said.startswith(self._conventions.prefix):
            return True
        has_number = any(map(str.isdigit, line.said))
        if has_number and any(tag.casefold() in _DICE_TAGS for tag in line.leading):
            return False
        is_label = line.name.casefold() in _LABELS or (has_number and talks_of_dice(line.name))
        if is_label or line.name.count(" ") >= _UNQUOTED_NAME_WORDS:
            return self._context.is_player(line.name)
        return is_chat or self._is_player(line.name)

    def _speech(self, text: str, line: ChatLine) -> Message | None:
        name = line.name.rpartition(" ")[2] if _is_ooc(line) else line.name
        if self._conventions.prefix in line.said[: 8 if line.tags else 3]:
            self._remember(name, line.tags)
        manner: Manner = "emote" if line.frame == "emote" else "chat"
        by_account = self._is_account(name, line)
        # What follows an emote's name may be a team's suffix, or the start of a copied roll.
        whole = line.rest.partition(name)[2].strip() if line.frame == "emote" else ""
        said = whole if whole and imitated(name, whole, self._context) else line.said
        speech = typed(name, said, self._context, manner, by_account=by_account)
        # A rank may have been read as a part of the name, or as the name.
        is_in_doubt = not is_account(name) or self._conventions.prefix in said[1:]
        if is_in_doubt and isinstance(speech, Speech) and not said.startswith(_QUOTES):
            return replace(speech, head=text.removesuffix(said))
        return speech

    def _is_account(self, name: str, line: ChatLine) -> bool:
        """Whether the line shows an account's name, which nobody else can take."""
        if not is_account(name) or any(_BRIDGE.match(tag.casefold()) for tag in line.leading):
            return False
        if _is_in_range(line):
            return False
        if _is_ooc(line) or (line.frame in ("angled", "emote") and not line.tags):
            return True
        is_plugins = bool(line.tags) or line.frame in ("arrow", "shape")
        return is_plugins and not self._conventions.nicknames

    # Rolls

    def _tagged_roll(self, line: ChatLine) -> Roll | Imitation | None:
        for text, tags in minecraft_line.untagged(line):
            if roll := self._context.wordings.read(text):
                return self._under_tags(roll, tags)
        return None

    def _under_tags(self, roll: Roll, outer: tuple[str, ...]) -> Roll | Imitation:
        """The roll, if the roller's own chat carries each tag: a `/say` can print one too."""
        name, inner = name_and_tags(roll.name)
        if self._conventions.chat_shapes:
            name = self._without_ranks(name)
        strange = self._strange_tags(name, (*outer, *inner))
        if strange:
            return Imitation(strange[0], roll.value, roll.dice, UNKNOWN_TAG)
        if name == roll.name:
            return roll
        return replace(roll, name=name, verified=roll.kind == "vanilla" and is_account(name))

    def _without_ranks(self, shown: str) -> str:
        """The one word that is a name, where that player's chat has the others as its ranks."""
        words = re.findall(r"[.*~]?\w+", shown)
        for word in words if len(words) > 1 else ():
            if not self._strange_tags(word, [other for other in words if other != word]):
                return str(word)
        return shown

    def _strange_tags(self, name: str, tags: Iterable[str]) -> list[str]:
        strange = {tag: None for tag in tags if tag.casefold() not in self._conventions.roll_tags}
        for known in self._context.memory.tags.get(name, ()):
            strange.pop(known, None)
        for line in self._earlier([name]) if strange else ():
            if line.name == name and (carried := strange.keys() & line.tags):
                self._remember(name, line.tags)
                if not (strange := {tag: None for tag in strange if tag not in carried}):
                    break
        return list(strange)

    # Earlier lines

    def _remember(self, name: str, tags: tuple[str, ...]) -> None:
        known = self._context.memory.tags
        known[name] = list(dict.fromkeys((*tags, *known.get(name, ()))))[:_MOST_TAGS]

    def _is_player(self, name: str) -> bool:
        if self._context.is_player(name):
            return True
        lines = self._earlier(name + mark for mark in _AFTER_A_PLAYER)
        return any(line.name == name or line.rest.startswith(f"{name} joined") for line in lines)

    def _earlier(self, words: Iterable[str]) -> Iterator[ChatLine]:
        """The recent public lines that hold any of these words, latest first."""
        for logged in self._context.earlier_lines(words):
            text, is_chat = self._chat_in(logged) or ("", False)
            line = self._parts(minecraft_line.as_shown(text, self._conventions.prefix))
            is_public = not _is_private(line, self._conventions.private_tags)
            if is_public and (is_chat or line.frame not in ("colon", "arrow")):
                yield line


@lru_cache(4096)
def _operator(text: str, line: ChatLine) -> str:
    """Whose `/say` the line would be, if it has that shape."""
    if not (line.leading and text.startswith(f"[{line.leading[0]}] ")):
        return ""
    name, _ = name_and_tags(line.leading[0])
    is_channel = _is_ooc(line) or name.casefold() in _RANGES
    return name if (is_account(name) or name in _CONSOLES) and not is_channel else ""


def _anonymous(text: str, line: ChatLine, context: ChatContext) -> Message:
    """An emote, which a player wrote and which need not start with their name."""
    if roll := context.wordings.find(text.removeprefix("* ")):
        return Imitation(roll.name, roll.value, roll.dice)
    return Narration(line.rest if _ANONYMOUS not in line.leading else "", is_typed=True)


@lru_cache(4096)
def _is_in_range(line: ChatLine) -> bool:
    return any(tag.casefold() in _RANGES for tag in line.leading)


def _is_ooc(line: ChatLine) -> bool:
    return bool(line.leading and _OUT_OF_CHARACTER.fullmatch(line.leading[0].casefold()))


@lru_cache(4096)
def _is_private(line: ChatLine, private_tags: frozenset[str]) -> bool:
    channels = [tag.casefold() for tag in line.leading]
    if bare := _BARE_CHANNEL.match(line.rest):
        channels.append(bare[1].casefold())
    if not private_tags.isdisjoint(channels):
        return True
    # After the tag of a public channel, [Staff] is only a rank.
    is_members = any(map(_MEMBERS_ONLY.fullmatch, channels)) and not _is_ooc(line)
    return is_members or minecraft_line.is_whisper(line)
