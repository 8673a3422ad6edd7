"""What the referee decides: rulings, refusals, and what can happen in a race of any game."""

from typing import Literal

from msgspec import Struct

from adjudicator.games.play import Due, Event
from adjudicator.race.acts import Act, Correction, Origin, Throw
from parsers.declarations import Undo

Reason = Literal[
    "not-due", "wrong-die", "not-entered", "not-host", "forged", "not-allowed", "unclear"
]


class Refused(Exception):
    """An act does not count. Nothing has changed, and the message says what to do instead."""

    def __init__(self, reason: Reason, rule: str, message: str, why: Event | None = None) -> None:
        self.reason = reason
        self.rule = rule
        self.message = message
        self.why = why


class Moment(Struct, frozen=True, gc=False):
    """How a race stood just before an act."""

    stage: str = ""
    due: Due | None = None
    """What the act's racer owed."""
    is_mid_round: bool = False
    """Whether anybody owed a roll."""


class Ruling(Struct, gc=False):
    """The verdict on one act. It may be struck or replaced, but its words never change (G13)."""

    id: int
    """Its place among the league's rulings."""
    origin: Origin
    who: str
    act: Act
    race: int | None
    rule: str
    message: str
    reason: Reason | None = None
    """Why it was refused, if it was."""
    events: tuple[Event, ...] = ()
    """What the message was made from. The league keeps only the words."""
    struck_by: int | None = None
    replaced_by: int | None = None
    """Set when a correction has had its race ruled on again, so that it is no longer shown."""
    moment: Moment = Moment()
    """For an audit. The league does not keep it."""
    serial: int = 0
    """Grows with each verdict that is new, so that what has been told is not told again."""
    is_imported: bool = False
    is_padded: bool = False
    """For an audit: its line has chatter beside the command."""
    is_new: bool = True
    """False if the league had this verdict before the act was ruled on again."""

    @property
    def stands(self) -> bool:
        return self.reason is None and self.struck_by is None

    @property
    def is_step(self) -> bool:
        """Whether it still bears on its race. A proxy is spent, even if its roll is struck."""
        if self.reason or type(self.act) is Undo:
            return False
        return self.struck_by is None or (isinstance(self.act, Throw) and bool(self.act.proxy))

    def supposes(self, *kinds: type[Act]) -> bool:
        """Whether it is on an act of such a kind, that a log with no commands only suggests."""
        return self.origin.via == "inferred" and isinstance(self.act, kinds)

    @property
    def is_correction(self) -> bool:
        return self.reason is None and isinstance(self.act, Correction)

    @property
    def is_bystanders(self) -> bool:
        """A bystander's roll is listed in an audit, and never posted."""
        return self.reason == "not-entered" and isinstance(self.act, Throw)

    @property
    def line(self) -> int | None:
        return self.origin.line if self.origin.via == "chat" else None
