"""What players and hosts can declare. Names are as written; a blank racer is the speaker."""

import re
from functools import lru_cache
from typing import Any, ClassVar, Self

from msgspec import Struct


@lru_cache(256)
def sides_of(dice: str) -> int:
    """0 unless it is one die, such as `d20`."""
    return int(dice[1:]) if re.fullmatch(r"d[1-9][0-9]{0,9}", dice) else 0


@lru_cache(256)
def dice_in(dice: str) -> tuple[int, int]:
    """How many dice a plain roll such as `d20` or `3d20` has, and their sides. Else both are 0."""
    if several := re.fullmatch(r"([2-9])d([0-9]+)", dice):
        return int(several[1]), int(several[2])
    return (1, sides) if (sides := sides_of(dice)) else (0, 0)


class Declaration(Struct, frozen=True, gc=False):
    pass


class Open(Declaration, frozen=True):
    game: str
    name: str = ""
    deadline: int = 0
    """Seconds per turn, or 0 for none."""
    setup: dict[str, Any] = {}
    is_friendly: bool = False
    times: int = 1
    """What its points are multiplied by."""
    top: int = 0
    heats: tuple[str, ...] = ()
    """A final is for the `top` places of these races."""
    racers: tuple[str, ...] = ()
    """Those who had the places, once the referee has looked."""
    field: tuple["Join", ...] = ()
    """Those of them who could be entered at once."""


class Entrants(Declaration, frozen=True):
    """Whether any roll enters its roller, until the start."""

    by_roll: bool


class Start(Declaration, frozen=True):
    pass


class Next(Declaration, frozen=True):
    pass


class Resume(Declaration, frozen=True):
    pass


class Finish(Declaration, frozen=True):
    pass


class Abandon(Declaration, frozen=True):
    pass


class AboutRacer(Declaration, frozen=True):
    racer: str = ""


class Join(AboutRacer, frozen=True):
    mount: str = ""
    team: str = ""
    new: bool = False
    """The mount's name starts with a bare "new"."""


class Call(AboutRacer, frozen=True):
    """One of a game's own calls, such as a pit stop."""

    word: str = ""


class Retire(AboutRacer, frozen=True):
    by_host: bool = False


class Away(AboutRacer, frozen=True):
    pass


class Back(AboutRacer, frozen=True):
    pass


class Skip(AboutRacer, frozen=True):
    pass


class Proxy(AboutRacer, frozen=True):
    pass


class Disqualify(AboutRacer, frozen=True):
    pass


class Rolled(AboutRacer, frozen=True):
    value: int = 0
    sides: int = 0


class Move(AboutRacer, frozen=True):
    by: int = 0
    to: int | None = None


class Answer(Declaration, frozen=True):
    """A host's yes or no. The number may be left out while only one question is open."""

    is_yes: bool
    number: int = 0
    name: str = ""
    """Whom a stranger is."""


class Undo(Declaration, frozen=True):
    racer: str = ""
    """Blank for the latest act, whoever made it."""


class UndoAnything(Undo, frozen=True):
    """A `!takeback`. The latest act may be a host's that is part of no race, or of another."""


class AboutLine(Declaration, frozen=True):
    """A correction that points at an act, by its line or else by its entry's number."""

    line: int = 0
    entry: int = 0


class Strike(AboutLine, frozen=True):
    pass


class StrikeDeadline(Strike, frozen=True):
    """It is for the turns that ran out just before an entry, and not for the entry's own act."""


class RolledAfter(AboutLine, frozen=True):
    racer: str = ""
    value: int = 0
    sides: int = 0


class Placing(Struct, frozen=True):
    """One racer's part of a result that somebody has typed."""

    racer: str
    place: int | None
    is_disqualified: bool = False


class StewardsResult(Declaration, frozen=True):
    placings: tuple[Placing, ...] = ()


class Void(Declaration, frozen=True):
    pass


class Reinstate(Declaration, frozen=True):
    racer: str = ""
    """Blank for the race itself."""


class Season(Declaration, frozen=True):
    name: str
    races: int = 0


class EndSeason(Declaration, frozen=True):
    pass


class Rename(Declaration, frozen=True):
    name: str
    new_name: str
    kind: str = ""
    """Whether it is a player, a team or a mount. Blank if the host did not say."""
    owner: str = ""
    """Whose mount it is, where several have that name."""


class Adjust(Declaration, frozen=True):
    racer: str
    points: int
    reason: str
    table: str = ""
    """The game whose table it goes to. Blank if the host did not say."""


class Transfer(Declaration, frozen=True):
    racer: str
    team: str


class Alias(Declaration, frozen=True):
    name: str
    other: str


class Unalias(Declaration, frozen=True):
    name: str


class Ask(Declaration, frozen=True):
    """A request for the race's status, the standings, help or the rules."""

    topic: str


class GameAct(Declaration, frozen=True):
    """A command of one game's own, about careers rather than a race."""

    game: ClassVar[str]
    spends: ClassVar[bool] = False
    """Whether its player spends, stakes, gives up or resets something, or consents to that."""

    @property
    def in_words(self) -> str:
        """What it does, for a question about whether it was meant."""
        raise NotImplementedError

    def for_mount(self, name: str) -> Self:
        """The same, when it is said of one of the player's mounts."""
        return self

    @property
    def asks_about(self) -> str:
        """Its `name`, if it only asks for that player's or that mount's sheet."""
        return ""

    @property
    def mount(self) -> str:
        """The one that it registers, if any."""
        return ""

    @property
    def is_beginners(self) -> bool:
        """It registers no more than a first `!join` would."""
        return False


class Malformed(Declaration, frozen=True):
    """One of our commands, or nearly, that cannot be read. Only the word at fault is kept."""

    word: str
    problem: str
    usage: str
