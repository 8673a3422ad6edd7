"""What a line cannot be read without: the league's conventions, and what earlier lines said."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from parsers.wordings import Wording, Wordings


class Conventions(Struct, frozen=True):
    wordings: tuple[Wording, ...] = ()
    dice_bots: tuple[str, ...] = ()
    party_dice: bool = False
    dice_wordings: tuple[str, ...] = ()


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
    requests: list[DiceRequest] = []
    pasted_before: list[int] = []
    """Checksums of the last lines pasted before this log."""
    pasted: list[int] = []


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
