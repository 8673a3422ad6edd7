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


class NickClaim(Struct):
    """A change of nick, or a quit if `new` is blank, that later lines may show to be false."""

    old: str
    new: str
    name: str
    old_is_vacant: bool = True
    new_is_present: bool = True


class Memory(Struct, omit_defaults=True):
    """Kept with a log, so that reading on from the middle gives what reading from the top does."""

    owner: str = ""
    """Whom the log calls "You"."""
    rolls_are_marked: bool = False
    """The client's language starts a roll with words that no emote can."""
    players: dict[str, str] = {}
    """Who is behind each changed nick."""
    claims: list[NickClaim] = []
    you_is_a_nick: bool = False
    """Somebody's `/me` could pass for the client's words to its owner."""
    event_stars: int = 0
    """How many stars the client puts before an event, once that is known."""
    requests: list[DiceRequest] = []
    pasted_before: list[int] = []
    """Checksums of the last lines pasted before this log."""
    pasted: list[int] = []
    tags: dict[str, list[str]] = {}
    """The ranks and teams that each player's own chat has carried."""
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
        self.takes_part: Callable[[str], bool] | None = None
        """Whether a name is a host's or a racer's, where a referee is there to say."""
        self.earlier_lines: Callable[[Iterable[str]], Iterator[str]] = lambda words: iter(())
        """The recent lines that hold any of these words, in any case, latest first, read or not."""
