"""phpBB's dice add-on, which writes `1d20 => 14 => 14` in a box that no player can type."""

import re

from parsers.messages import TAMPERED, Imitation, Roll
from parsers.threads.dice import lookalike, natural

KIND = "fancydice"
SELECTOR = "div.dicebox"

_BOX = re.compile(
    r"(?:\d+: )?(?P<expression>[-+*/\w ]{1,40}) => (?P<face>\d{1,9})(?:, [-+]?\d+)* "
    r"=> (?P<total>-?\d{1,9})(?P<verdict>\D.*)?"
)


def read(text: str) -> Roll | Imitation | None:
    if not (found := _BOX.fullmatch(text)):
        return lookalike(text)
    roll = natural(KIND, found["expression"], int(found["face"]), int(found["total"]))
    # The word for a roll that was tampered with is in the forum's own language.
    return Imitation("", roll.value, roll.dice, TAMPERED) if found["verdict"] else roll
