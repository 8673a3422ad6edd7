"""phpBB's dice add-on, which writes `1d20 => 14 => 14` in a box that no player can type."""

import re

from parsers.messages import TAMPERED, Imitation, Roll
from parsers.threads.dice import UNSURE, natural

KIND = "fancydice"
SELECTOR = "div.dicebox"

_BOX = re.compile(
    r"(?:\d+: )?(?P<expression>[-+*/\w ]{1,40}) => (?P<terms>[-+]?\d{1,9}(?:, [-+]?\d{1,9})*) "
    r"=> (?P<total>-?\d{1,9})(?P<verdict>\D.*)?"
)
_UP_TO_THE_DICE = re.compile(r"([^d]*?)(\d{0,4})d", re.IGNORECASE)


def read(text: str) -> Roll | Imitation | None:
    if not (found := _BOX.fullmatch(text)):
        return UNSURE if " => " in text else None  # Its expression may hold any text.
    # It lists the dice as they were rolled, among the flat modifiers.
    terms, faces = list(map(int, found["terms"].split(", "))), []
    if dice := _UP_TO_THE_DICE.match(found["expression"]):
        faces = terms[len(re.findall(r"\d+", dice[1])) :][: int(dice[2] or 1)]
    roll = natural(KIND, found["expression"], faces, int(found["total"]), in_order=True)
    # The word for a roll that was tampered with is in the forum's own language.
    return Imitation("", roll.value, roll.dice, TAMPERED) if found["verdict"] else roll
