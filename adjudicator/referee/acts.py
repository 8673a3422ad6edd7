"""What the referee rules on, and where it came from."""

from datetime import datetime
from functools import cache
from string import digits
from typing import Literal

from msgspec import Struct, structs

from parsers.declarations import AboutRacer, Declaration, Malformed

Act = Declaration

THREADS = "threads"
"""The series of every Discord channel and forum thread."""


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
    value: int = 0
    dice: str = ""
    doubt: str = ""


def without_typed_words(act: Act) -> Act:
    """For the record of a refused command, whose words may have been chatter after all."""
    if isinstance(act, Throw | Forgery | Malformed):
        return act
    return structs.replace(act, **dict.fromkeys(_typed_fields(type(act)), ""))


@cache
def _typed_fields(kind: type[Act]) -> list[str]:
    texts = (field.name for field in structs.fields(kind) if field.type is str)
    return [name for name in texts if name not in ("game", "word", "topic")]


class Origin(Struct, frozen=True):
    via: Literal["chat", "terminal", "deadline", "inferred"]
    at: datetime
    log: int | None = None
    line: int = 0
    """The act's own line or, if it is not from chat, the last line read before it."""
    digest: int = 0
    """A checksum of the act's line, by which a copy of the log is known."""
    series: str = ""
    """Shared by the files that one game wrote one after another."""
    link: str = ""
    """The address of its post, in a thread."""


class Speaker(Struct, frozen=True):
    name: str
    by_account: bool = True
    at_terminal: bool = False
    world: str = ""
    written: str = ""
    """The name on the line, where `name` was worked out from it. Only this carries authority."""
