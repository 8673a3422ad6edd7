"""What a player typed, and the context that a line of chat is read in.

The context is the league's conventions, and a memory of what earlier lines said.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from parsers.chat.wordings import RollWording, RollWordings, has_digit
from parsers.messages import OWN_TAG, Imitation, Manner, Message, Roll, Speech


class Conventions(Struct, frozen=True, kw_only=True):
    """How a league's chat is written, from its settings. Tags are in lower case."""

    wordings: tuple[RollWording, ...] = ()
    dice_bots: tuple[str, ...] = ()
    party_dice: bool = False
    dice_wordings: tuple[str, ...] = ()
    me: str = ""
    """The log's owner, where the log does not show who that is."""
    prefix: str = "!"
    encoding: str = ""
    line_shapes: tuple[str, ...] = ()
    chat_shapes: tuple[str, ...] = ()
    private_tags: frozenset[str] = frozenset()
    roll_tags: frozenset[str] = frozenset()
    nicknames: bool = False


class DiceRequest(Struct, frozen=True):
    """A roll that a bot has been asked for, and has not given yet."""

    nick: str
    name: str
    prefix: str
    dice: str
    seconds: int


class Memory(Struct, omit_defaults=True):
    """What a log's earlier lines showed. It is stored, so that reading can resume."""

    owner: str = ""
    """Whom the log calls "You"."""
    rolls_are_marked: bool = False
    """The client's language starts a roll with words that no emote can."""
    players: dict[str, str] = {}
    """Who is behind each changed nick."""
    regulars: list[str] = []
    """The IRC names that have lately hosted, joined or rolled, in lower case and oldest first."""
    requests: list[DiceRequest] = []
    pasted_before: list[int] = []
    """Checksums of the last lines pasted before this log."""
    pasted: list[int] = []
    tags: dict[str, list[str]] = {}
    """The Minecraft players who have given a command, with the ranks and teams in their chat."""
    read_with: int = 0
    """A checksum of the settings that it was read with, or 0 if its format is in doubt."""


class ChatContext:
    """All that a line is read with: the conventions, the roll wordings and the log's memory."""

    def __init__(
        self,
        wordings: Iterable[RollWording],
        conventions: Conventions | None = None,
        memory: Memory | None = None,
    ) -> None:
        self.conventions = conventions or Conventions()
        self.wordings = RollWordings((*self.conventions.wordings, *wordings))
        self.memory = memory or Memory()
        self.earlier_lines: Callable[[Iterable[str]], Iterator[str]] = lambda words: iter(())
        """The recent lines that hold any of these words, in any case, latest first, read or not."""

    def is_player(self, name: str) -> bool:
        """Whether earlier lines show that somebody of this name takes part in races."""
        return name in self.memory.tags or name.casefold() in self.memory.regulars


# Whatever a player typed is speech, or else an imitation of a roll. It is never a roll.


def typed(
    name: str,
    text: str,
    context: ChatContext,
    manner: Manner = "chat",
    world: str | None = None,
    *,
    by_account: bool = True,
) -> Message | None:
    if text.lstrip('“"').startswith(OWN_TAG):
        return None
    if roll := imitated(name, text, context):
        return Imitation(name, roll.value, roll.dice, world=world)
    return Speech(name, text, by_account, manner, world)


def is_named_like_a_bot(name: str) -> bool:
    return re.search(r"(?i)bot|dice|roll|serv$", name) is not None


def imitated(name: str, text: str, context: ChatContext) -> Roll | None:
    """The roll that some words are nothing but, by themselves or after their typist's name."""
    if not (has_digit(text) or has_digit(name)):
        return None
    find = context.wordings.find
    if roll := find(text, lambda other: other == name or context.is_player(other)):
        return roll
    roll = find(f"{name} {text}", name.__eq__)
    return roll if roll and roll.name == name else None
