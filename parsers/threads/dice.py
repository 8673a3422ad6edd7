"""What all bots' and add-ons' rolls have in common."""

import re
from typing import TypeVar

from msgspec.structs import replace

from parsers.messages import NO_REQUEST, Author, Imitation, Roll
from parsers.wordings import one_die

T = TypeVar("T", bound=Roll | Imitation)

WORDS = (":game_die:", "🎲", "request:", "⟵", " => ", "**total", "total:", "result")
"""Each known wording holds one of these, and so does what is typed to look like it."""

_TERM = re.compile(r"([-+]?)([^-+]+)")
_FLAT = re.compile(r"[0-9]{1,9}")
_DIE = r"(?P<dice>\b\d{0,4}d\d{1,6})"
_FACE = r"\*{0,2}(?P<value>\d{1,6})\b"
_LOOKALIKES = tuple(
    map(
        re.compile,
        (
            rf"(?:^|:\W{{0,3}} ){_DIE} \({_FACE}",
            rf"Request: \W{{0,2}}{_DIE}.{{0,100}}?Roll: \W?\[{_FACE}",
            rf"⟵ \[{_FACE}\W{{1,5}}{_DIE}",
            rf"^(?::game_die:|🎲) ?{_FACE}$",
            rf"{_DIE} => {_FACE}.{{0,20}} => ",
        ),
    )
)


def natural(kind: str, expression: str, face: int | None, total: int) -> Roll:
    """One die without its flat modifiers. Anything else keeps the dice as they were written."""
    terms = _TERM.findall(written := expression.replace(" ", ""))
    dice = [(sign, term) for sign, term in terms if not _FLAT.fullmatch(term)]
    flat = sum(int(sign + term) for sign, term in terms if _FLAT.fullmatch(term))
    if len(dice) == 1 and dice[0][0] != "-" and face is not None and face + flat == total:
        return Roll("", face, one_die(dice[0][1])[:20], kind, verified=True)
    is_plain = re.fullmatch(r"1?d\d+", written, re.IGNORECASE)  # Though it does not add up.
    return Roll("", total, written[:20] + "?" * bool(is_plain), kind, verified=True)


def by(author: Author, roll: T) -> T:
    return replace(roll, name=author.nickname, author=author)


def for_whom(roller: Author | None, bot: Author, roll: Roll) -> Roll | Imitation:
    if roller:
        return by(roller, roll)
    return by(bot, Imitation("", roll.value, roll.dice, NO_REQUEST))


def lookalike(text: str) -> Imitation | None:
    found = next(filter(None, (shape.search(text) for shape in _LOOKALIKES)), None)
    return found and Imitation("", int(found["value"]), one_die(found.groupdict().get("dice", "")))
