"""What owners and hosts can do to a rat's career."""

from typing import ClassVar

from adjudicator.games.rat.rats import Attribute
from parsers.declarations import GameAct


class RatAct(GameAct, frozen=True):
    game: ClassVar[str] = "rat"


class Allocate(RatAct, frozen=True):
    attribute: Attribute
    rat: str = ""


class Cheese(RatAct, frozen=True):
    rat: str


class RegisterRat(RatAct, frozen=True):
    owner: str
    rat: str
    zoomies: int = 1
    gumption: int = 1
    rotundity: int = 1
    guts: int = 1
    plus: int | None = None
    from_roster: bool = False
    """A roster may be read in again, and must not then set a career back."""

    @property
    def mount(self) -> str:
        return self.rat

    @property
    def is_beginners(self) -> bool:
        return self == RegisterRat(self.owner, self.rat)


class AskRats(RatAct, frozen=True):
    name: str = ""
