"""A CSV file as people save one: any of three separators, and a title above the headings."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from parsers.text import decode, plain

SIZE_LIMIT = 10_000_000
ROW_LIMIT = 100_000

_SEPARATORS = ",;\t"
_GZIP = b"\x1f\x8b"
_TIME_OR_ORDINAL = re.compile(r"[T ]\d\d?:\d\d.*|(?<=\d)(?:st|nd|rd|th)\b|,")
_CLEAR_DATES = "%Y-%m-%d|%Y/%m/%d|%d.%m.%Y|%d %B %Y|%d %b %Y|%B %d %Y|%b %d %Y|%d-%b-%Y|%d-%b-%y"
_DAY_FIRST, _MONTH_FIRST = "%d/%m/%Y|%d/%m/%y|%d-%m-%Y", "%m/%d/%Y|%m/%d/%y|%m-%d-%Y"


class SheetError(ValueError):
    pass


class Row(NamedTuple):
    number: int
    cells: dict[str, str]


def load(path: Path) -> bytes:
    with path.open("rb") as file:
        is_packed = file.peek(2).startswith(_GZIP)
        try:
            return (gzip.GzipFile(fileobj=file) if is_packed else file).read(SIZE_LIMIT + 1)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise SheetError("the archive is cut off or damaged. Get a whole copy") from None


def read(
    data: bytes, columns: Mapping[str, Sequence[str]], required: Sequence[str], encoding: str
) -> list[Row]:
    """The rows below the first that has the required headings. Other columns are left out.

    `columns` gives each column's name, and the other headings that it may have.
    """
    if len(data) > SIZE_LIMIT:
        raise SheetError(f"it is over {SIZE_LIMIT // 10**6} MB")
    text = decode(data, encoding)
    if data.startswith(b"PK") or "\0" in text[:100]:
        raise SheetError("it is not a CSV file. Save the sheet as CSV")
    names = {heading: name for name, others in columns.items() for heading in (name, *others)}
    for separator in _SEPARATORS:
        rows = _filled_rows(text, separator)
        for _, row in rows:
            headings = [names.get(_heading(cell)) for cell in row]
            if all(name in headings for name in required):
                return _below(headings, list(rows), separator)
    raise SheetError(f"no row has the headings {', '.join(required)}")


def _filled_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each with its number. Excel may save a million blank ones, so those are not counted."""
    rows = enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=separator), 1)
    try:
        for count, row in enumerate(row for row in rows if any(row[1])):
            if count > ROW_LIMIT:
                raise SheetError(f"it has over {ROW_LIMIT:,} rows")
            yield row
    except csv.Error:
        raise SheetError(
            f"a cell has over {csv.field_size_limit():,} characters. "
            "Look for a quotation mark that is not closed"
        ) from None


@lru_cache(256)
def _heading(cell: str) -> str:
    return re.sub(r"[\W_]+", " ", cell).strip().lower()


def _below(
    headings: list[str | None], rows: list[tuple[int, list[str]]], separator: str
) -> list[Row]:
    if twice := [name for name, count in Counter(headings).items() if name and count > 1]:
        raise SheetError(f"two columns are for {twice[0]}")
    for number, row in rows:
        if any(cell.strip() for cell in row[len(headings) :]):
            raise SheetError(f"row {number} has more cells than there are headings")
        if any(cell.count("\n") and cell.count(separator) > 1 for cell in row):
            raise SheetError(f"row {number} has a quotation mark that is not closed")
    found = (
        Row(number, {name: plain(cell) for name, cell in zip(headings, row, strict=False) if name})
        for number, row in rows
    )
    return [row for row in found if any(row.cells.values())]


def dates(cells: Collection[str]) -> dict[str, set[date]]:
    """What each cell of a column could mean. One such as 14/3/2010 shows how 4/3/2010 is meant."""
    readings = [
        {cell: day for cell in cells if (day := _date(cell, f"{_CLEAR_DATES}|{order}"))}
        for order in (_DAY_FIRST, _MONTH_FIRST)
    ]
    fitting = [it for it in readings if all(it.keys() >= other.keys() for other in readings)]
    return {cell: {it[cell] for it in fitting or readings if cell in it} for cell in cells}


def _date(cell: str, shapes: str) -> date | None:
    for shape in shapes.split("|"):
        with suppress(ValueError):
            return datetime.strptime(_TIME_OR_ORDINAL.sub("", cell), shape).date()
    return None
