"""What the referee rules on, and where it came from."""

from datetime import date, datetime, timedelta
from functools import cache
from string import digits
from typing import Literal

from msgspec import Struct, structs

from adjudicator.games.play import Result
from parsers import declarations as d
from parsers.declarations import AboutRacer, Declaration, Malformed

Act = Declaration

Via = Literal["chat", "terminal", "deadline", "inferred"]

SILENCE = timedelta(hours=6)
"""After so long with no act, a race in a game's log lapses."""
THREAD = "thread"
"""Is in the name of each channel that is a thread."""


class Throw(AboutRacer, frozen=True):
    """A native roll, put down to the racer that it is for."""

    value: int = 0
    dice: str = ""
    kind: str = ""
    verified: bool = False
    proxy: str = ""
    """The host who rolled it for them."""
    faces: tuple[int, ...] = ()
    """Each die of a roll of several, if the source shows them in the order that they fell."""

    @property
    def values(self) -> tuple[int, ...]:
        return self.faces or (self.value,)

    @property
    def die(self) -> str:
        """The die that each of `values` is from."""
        return self.dice.lstrip(digits) if self.faces else self.dice


class Forgery(AboutRacer, frozen=True):
    """What looks like a roll, and cannot be relied on."""

    value: int = 0
    dice: str = ""
    doubt: str = ""


class Waited(Act, frozen=True):
    """The sign that a log has reached some time with no more acts, so that turns may run out."""


class Results(Act, frozen=True, omit_defaults=True):
    """A race from a spreadsheet, of which only the result is known."""

    game: str
    name: str
    results: tuple[Result, ...]
    has_own_season: bool
    day: date | None = None


class Kept(Act, frozen=True):
    """The result that a race keeps, when a correction has left it unfinished (G17)."""

    results: tuple[Result, ...]


class TakenBack(d.Strike, frozen=True):
    """An `!undo` that has struck a `!start`, an `!enter` or a correction of this kind."""


class Revoked(Act, frozen=True):
    """An `!undo` that has taken back an act which is part of no race."""

    entry: int


class Confirmed(d.AboutLine, frozen=True):
    """A host's yes to a question about an entry of a race."""

    number: int = 0
    kind: str = ""
    is_late: bool = False
    """The racer had rolled by then."""


class Needless(AboutRacer, frozen=True):
    """A host's stand-in for a roll that another log has since turned out to have (G9)."""

    roll: int = 0
    """That roll's entry."""
    is_entered: bool = False
    """The host gave its value, and so bears it out."""


StandIn = d.Rolled | d.RolledAfter | d.Skip | d.Proxy
"""What a host does for want of a racer's roll."""
Mend = d.AboutLine | d.Reinstate
"""A correction that has its race ruled on again."""
Correction = Mend | d.Undo | d.Disqualify | d.StewardsResult | d.Void
"""What a host can do to a race that is over."""


def without_typed_words(act: Act) -> Act:
    """A refused command as it is kept, since its words may have been chatter after all."""
    if isinstance(act, Throw | Forgery | Malformed):
        return act
    if isinstance(act, d.StewardsResult):
        return d.StewardsResult()
    return structs.replace(act, **dict.fromkeys(_typed_fields(type(act)), ""))


@cache
def _typed_fields(kind: type[Act]) -> list[str]:
    texts = (field.name for field in structs.fields(kind) if field.type is str)
    return [name for name in texts if name not in ("game", "word", "topic")]


class Origin(Struct, frozen=True, gc=False):
    """Where and when an act was made."""

    via: Via
    at: datetime
    log: int | None = None
    line: int = 0
    """The act's own line or, if it is not from chat, the last line read before it."""
    link: str = ""
    """The address of its post, in a thread."""
    entry: int = 0
    """The id of its entry in the journal."""
