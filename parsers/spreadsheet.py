"""A CSV file as people save one: any of three separators, and a title above the headings."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from parsers.text import decode, plain

SIZE_LIMIT = 10_000_000

_SEPARATORS = ",;\t"


class SheetError(ValueError):
    pass


class Row(NamedTuple):
    number: int
    cells: dict[str, str]


def load(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(SIZE_LIMIT + 1)


def read(data: bytes, columns: Mapping[str, Sequence[str]], required: Sequence[str]) -> list[Row]:
    """The rows below the first that has the required headings. Other columns are left out.

    `columns` gives each column's name, and the other headings that it may have.
    """
    if len(data) > SIZE_LIMIT:
        raise SheetError(f"it is over {SIZE_LIMIT // 10**6} MB")
    text = decode(data)
    if data.startswith(b"PK") or "\0" in text[:100]:
        raise SheetError("it is not a CSV file. Save the sheet as CSV")
    names = {heading: name for name, others in columns.items() for heading in (name, *others)}
    for separator in _SEPARATORS:
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
        except csv.Error as error:
            raise SheetError(f"it is not a CSV file ({error})") from None
        for at, row in enumerate(rows):
            headings = [names.get(_heading(cell)) for cell in row]
            if all(name in headings for name in required):
                return _below(headings, rows[at + 1 :], at + 2, separator)
    raise SheetError(f"no row has the headings {', '.join(required)}")


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]+", " ", cell).strip().lower()


def _below(
    headings: list[str | None], rows: list[list[str]], first: int, separator: str
) -> list[Row]:
    if twice := [name for name in headings if name and headings.count(name) > 1]:
        raise SheetError(f"two columns are for {twice[0]}")
    for number, row in enumerate(rows, first):
        if any(cell.strip() for cell in row[len(headings) :]):
            raise SheetError(f"row {number} has more cells than there are headings")
        if any(cell.count("\n") and cell.count(separator) > 1 for cell in row):
            raise SheetError(f"row {number} has a quotation mark that is not closed")
    found = (
        Row(number, {name: plain(cell) for name, cell in zip(headings, row, strict=False) if name})
        for number, row in enumerate(rows, first)
    )
    return [row for row in found if any(row.cells.values())]
