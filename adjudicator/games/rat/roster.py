"""A spreadsheet of rats that raced before the league's records began (R9)."""

import re
from collections.abc import Mapping

from adjudicator.games.game import Roster
from adjudicator.games.rat.acts import RegisterRat
from adjudicator.games.rat.rats import ATTRIBUTES, MOST_POINTS
from parsers.text import NAME_LIMIT

_NAMED_VALUES = {"base": 0, "champion": MOST_POINTS}


def _read(row: Mapping[str, str]) -> RegisterRat:
    for column in ROSTER.required:
        if not 0 < len(row.get(column, "")) <= NAME_LIMIT:
            raise ValueError(f"its {column} needs a name of 1 to {NAME_LIMIT} characters")
    zoomies, gumption, rotundity, guts = (_number(a, row.get(a) or "1") for a in ATTRIBUTES)
    plus = _number("plus", row["plus"]) if row.get("plus") else None
    return RegisterRat(row["owner"], row["rat"], zoomies, gumption, rotundity, guts, plus, True)


def _number(column: str, cell: str) -> int:
    if column == "plus" and cell.lower() in _NAMED_VALUES:
        return _NAMED_VALUES[cell.lower()]
    found = re.fullmatch(r"'?\+?([0-9]{1,3})(?:[.,]0+)?", cell)
    if not found:
        raise ValueError(f'its {column} is "{cell[:20]}", and must be a whole number')
    return int(found[1])


ROSTER = Roster(
    columns={
        "owner": ("player", "racer", "owner name", "player name", "character"),
        "rat": ("name", "rat name", "mount"),
        **dict.fromkeys(ATTRIBUTES, ()),
        "plus": ("plus value", "points"),
    },
    required=("owner", "rat"),
    read=_read,
)
