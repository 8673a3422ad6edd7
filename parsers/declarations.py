"""What players and hosts can declare. Names are as written; a blank racer is the speaker."""

from typing import Any, ClassVar

from msgspec import Struct


class Declaration(Struct, frozen=True):
    pass


class Open(Declaration, frozen=True):
    game: str
    name: str = ""
    deadline: int = 0
    """Seconds per turn, or 0 for none."""
    setup: dict[str, Any] = {}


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


class Undo(Declaration, frozen=True):
    racer: str = ""
    """Blank for the latest act, whoever made it."""


class Season(Declaration, frozen=True):
    name: str
    races: int = 0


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
    """A request for the race's status or the standings."""

    topic: str


class GameAct(Declaration, frozen=True):
    """A command of one game's own, about careers rather than a race."""

    game: ClassVar[str]
    spends: ClassVar[bool] = False
    """Whether its player spends, stakes, gives up or resets something, or consents to that."""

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
