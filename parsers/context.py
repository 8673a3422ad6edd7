"""What a line cannot be read without: the league's conventions, and what earlier lines said."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from parsers.wordings import Wording, Wordings


class Conventions(Struct, frozen=True, kw_only=True):
    """How a league's chat is written, from its settings. Tags are in lower case."""

    wordings: tuple[Wording, ...] = ()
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
    """Kept with a log, so that reading on from the middle gives what reading from the top does."""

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


class Context:
    def __init__(
        self,
        wordings: Iterable[Wording],
        conventions: Conventions | None = None,
        memory: Memory | None = None,
    ) -> None:
        self.conventions = conventions or Conventions()
        self.wordings = Wordings((*self.conventions.wordings, *wordings))
        self.memory = memory or Memory()
        self.earlier_lines: Callable[[Iterable[str]], Iterator[str]] = lambda words: iter(())
        """The recent lines that hold any of these words, in any case, latest first, read or not."""

    def is_player(self, name: str) -> bool:
        """Whether earlier lines show that somebody of this name takes part in races."""
        return name in self.memory.tags or name.casefold() in self.memory.regulars
