"""How a game declares the numbers of its rulebook, so that a host can change them (O12)."""

import sys
from functools import partial
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

RULES_LIMIT = 200
"""The most characters in which `!rules` may say how a game is played."""

Sides = Annotated[int, Meta(ge=2, le=1000)]
Target = Annotated[int, Meta(ge=1, le=1001)]
"""The lowest roll that gives an outcome. One above the die's sides is never rolled."""
Seats = Annotated[int, Meta(ge=1, le=50)]


def about(description: str) -> Meta:
    """What a host reads above a key in the file."""
    return Meta(description=description)


def within(least: int, most: int) -> Meta:
    return Meta(ge=least, le=most)


def require(holds: object, key: str, otherwise: str) -> None:
    if not holds:
        raise ValueError(f"{key}: {otherwise}")


class Numbers(Struct, frozen=True):
    """The numbers of one game. Each field is a key of its file, and each default is as printed."""

    league_wide: ClassVar[tuple[str, ...]] = ()
    """The keys that no race reads, so that only the league's own version of the game has a say."""

    def check(self) -> None:
        """Raises ValueError, by key, unless the numbers agree and every racer could finish."""
        raise NotImplementedError

    def __reduce__(self) -> Any:
        """A race is copied by pickling, at every act. So its module's STANDARD goes by name."""
        is_standard = self is sys.modules[self.__module__].STANDARD
        return "STANDARD" if is_standard else super().__reduce__()


class Reworded:
    """A game's phrasebook, whose words for an event quote the numbers of a rulebook."""

    def __init__(self, words: Any, book: Numbers) -> None:
        self.course, self.rules, self.stage = words.course, words.rules, words.stage
        self.outlook, self.due, self.story = words.outlook, words.due, words.story
        self.event = partial(words.event, book)
