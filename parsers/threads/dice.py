"""What all bots' and add-ons' rolls have in common."""

import re
from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from parsers.messages import ECHOED, NO_REQUEST, Author, Imitation, Roll
from parsers.wordings import one_die

T = TypeVar("T", bound=Roll | Imitation)

WORDS = (
    ":game_die:",
    "🎲",
    "request:",
    "roll:",
    "⟵",
    " => ",
    " = `",
    "**total",
    "total:",
    "result",
)
"""What is typed to look like a known wording holds one of these."""
UNSURE = Imitation("", 0, "", ECHOED)
"""A roll in a known wording, which a player's own text could have put there."""

_FLATS = r"(?:[-+][0-9]{1,9})*"
_PLAIN = re.compile(
    r"(?P<before>(?:[-+]?[0-9]{1,9})?(?:[-+][0-9]{1,9})*\+)?"
    rf"(?P<count>[0-9]{{0,4}})[dD](?P<sides>[0-9]{{1,9}})(?P<after>{_FLATS})"
)
_SIGNED = re.compile(r"[-+]?[0-9]+")
_FACES = re.compile(r"[0-9]{1,9}(?:, [0-9]{1,9})*")

_DIE = r"(?P<dice>\d{0,4}d\d{1,6})"
_FACE = r"\*{0,2}(?P<value>\d{1,6})\*{0,2}(?:, [\d*]{1,10}){0,20}"
_BONUS = r"(?: ?[-+] ?\d{1,9}){0,5}"
_TOTAL = r"[`*]{0,2} ?-?\d{1,9} ?[`*]{0,2}"
_MAIDENS_ASK = rf"Request: `?\[?{_DIE}{_BONUS}\]?`?"
_MAIDENS_ROLL = rf"Roll: `?\[{_FACE}\]`?{_BONUS} (?:=|Result:) {_TOTAL}"
_AROUND = r"""[\s*_|`"'“”„«»]{0,6}"""
_LOOKALIKES = tuple(
    re.compile(rf"{_AROUND}{shape}[.!]?{_AROUND}\.?", re.IGNORECASE)
    for shape in (
        rf"(?:(?:<?@.{{1,32}} (?::game_die:|🎲) )?(?:Result:|\*\*[^*]{{1,100}}(?:\*\*:|:\*\*)) )?"
        rf"{_DIE} \({_FACE}\){_BONUS}(?: = {_TOTAL}| \**Total\**:\** {_TOTAL})?",
        rf"\({_DIE} \({_FACE}\){_BONUS} = {_TOTAL}\)",
        rf"(?:.{{1,50}} )?{_MAIDENS_ASK} {_MAIDENS_ROLL}(?: Reason: .*)?",
        rf".{{1,32}} {_MAIDENS_ROLL} {_MAIDENS_ASK}",
        rf"(?:'.{{1,100}}', )?{_TOTAL} ⟵ \[{_FACE}\] ?{_DIE}{_BONUS}",
        rf"(?::game_die:|🎲) ?{_FACE}",
        rf"(?:\d+: )?{_DIE}{_BONUS} => {_FACE} => {_TOTAL}",
    )
)
_ROLL_WORD = re.compile(r"(?i)\b(?:roll(?:s|ed)?|thr[eo]ws?|result|total)\b|⟵|🎲|:game_die:")
_ANY_DIE = re.compile(r"(?i)\b\d*d\d+")
_RANGE = re.compile(r"\bout of \d+|\(1 ?(?:-|to) ?\d+\)|\b\d+-sided")
_MENTION = re.compile(r"<@\d+>")
_COMPLAINT = re.compile(r"(?i)\b(?:error|invalid|usage)\b")


def natural(
    kind: str, expression: str, faces: Sequence[int] | None, total: int, *, in_order: bool
) -> Roll:
    """A roll of plain dice without its flat modifiers, or else of the dice as they were written.

    `faces` is None for a wording that shows only the total.
    """
    written = re.sub(r" ?([-+]) ?", r"\1", " ".join(expression.split()))
    found = _PLAIN.fullmatch(written)
    # To Dice Maiden, `+d20` is a roll with advantage, and only its faces would show that.
    if not found or (faces is None and found["before"]):
        return Roll("", total, written[:20], kind, verified=True)
    count, sides = int(found["count"] or 1), int(found["sides"])
    value = total - sum(map(int, _SIGNED.findall((found["before"] or "") + found["after"])))
    if faces is not None and (len(faces), sum(faces)) != (count, value):
        return Roll("", total, f"{written[:20]}?", kind, verified=True)
    roll = Roll("", value, one_die(f"{count}d{sides}"), kind, verified=True)
    return replace(roll, faces=tuple(faces), in_order=in_order) if faces and count > 1 else roll


def faces_in(shown: str) -> list[int]:
    """The numbers in a list such as `14, **20**, 3`. There are none if any is marked otherwise."""
    bare = shown.replace("*", "")
    return list(map(int, bare.split(", "))) if _FACES.fullmatch(bare) else []


def by(author: Author, roll: T) -> T:
    return replace(roll, name=author.nickname, author=author)


def for_whom(roller: Author | None, bot: Author, roll: Roll | Imitation) -> Roll | Imitation:
    """The roll as its roller's. If nobody is known to have asked for it, it cannot count."""
    if roller:
        return by(roller, roll)
    is_real = isinstance(roll, Roll)
    return by(bot, Imitation("", roll.value, roll.dice, NO_REQUEST) if is_real else roll)


def lookalike(text: str) -> Imitation | None:
    """The roll that a line imitates, if it is nothing but a bot's or an add-on's wording."""
    found = next(filter(None, (shape.fullmatch(text) for shape in _LOOKALIKES)), None)
    return found and Imitation("", int(found["value"]), one_die(found.groupdict().get("dice", "")))


def names_a_die(text: str) -> bool:
    return bool(_ANY_DIE.search(text) or _RANGE.search(text))


def seems_a_roll(text: str) -> bool:
    """Whether a bot's words give a number for a die or a roll, in any wording."""
    has_number = re.search(r"\d", _ANY_DIE.sub("", _MENTION.sub("", text)))
    is_about_dice = names_a_die(text) or _ROLL_WORD.search(text)
    return bool(is_about_dice and has_number and not _COMPLAINT.search(text))
