"""What all of race control's pages share: reading a form, and answering with a page or a reply."""

import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from flask import g, request
from msgspec import Struct
from werkzeug.datastructures import FileStorage
from werkzeug.local import LocalProxy

from adjudicator.control.watching import Control
from adjudicator.errors import BadInput, cause_of
from adjudicator.games.game import Blank
from adjudicator.games.prose import in_quotes
from adjudicator.output.web import render
from adjudicator.windows import is_device
from parsers.text import plain, typed_name

UPLOAD_LIMIT = 200 * 2**20
_MOST_FILES = 500
_NOT_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')

control = cast(Control, LocalProxy(lambda: g.control))
Reply = dict[str, str]
"""For control.js: what is `said`, or `go`, `html`, or a `problem` with `field` or `sheet`."""


class Mistake(BadInput):
    """What is wrong with one field of a form."""

    def __init__(self, field: str, label: str, problem: str) -> None:
        super().__init__(f"{label}: {problem}")
        self.field = field


@contextmanager
def blaming(field: str, label: str) -> Iterator[None]:
    try:
        yield
    except (BadInput, OSError) as error:
        raise Mistake(field, label, cause_of(error)) from None
    except ValueError as error:
        raise Mistake(field, label, str(error)) from None


def page(template: str, **values: object) -> str:
    version = control.panel.changes.version  # Taken first, so that no change is missed.
    return render(
        f"control/{template}.html",
        version=version,
        status=control.status(),
        practice=control.practice,
        league_mark=control.league_mark,
        notices=control.panel.notices,
        here=request.args.get("here") or request.path.rpartition("/")[2],
        upload_limit=UPLOAD_LIMIT,
        Blank=Blank,
        in_quotes=in_quotes,
        **values,
    )


def lines_of(field: str) -> list[str]:
    lines = (line for text in request.form.getlist(field) for line in text.splitlines())
    return list(filter(None, map(str.strip, lines)))


def names_in(field: str, label: str) -> tuple[str, ...]:
    with blaming(field, label):
        return tuple(map(typed_name, lines_of(field)))


def name_in(field: str, label: str) -> str:
    return next(iter(names_in(field, label)), "")


class Filled(Struct, frozen=True):
    """A blank that the host has filled in, and the part of a command that it makes."""

    field: str
    label: str
    words: str


def filled_blanks() -> list[Filled]:
    """In the form's order. A blank's field is named `kind|label|words`."""
    filled = []
    for field, typed in request.form.items():
        if field.count("|") == 2 and (value := plain(typed).strip()):
            kind, label, words = field.split("|")
            with blaming(field, label):
                if kind == "number" and not value.lstrip("+-").isdecimal():
                    raise ValueError("it must be a whole number.")
                value = in_quotes(typed_name(value)) if kind == "name" else value
            if kind == "prose" and re.search(r"(?i)\brace\b", value):  # It names no race here.
                value = in_quotes(re.sub('["“”]', "'", value))
            filled.append(Filled(field, label, words.replace("{}", value)))
    return filled


def command_of(opening: str, filled: list[Filled]) -> str:
    return " ".join([opening, *(blank.words for blank in filled)])


def at_fault(opening: str, filled: list[Filled], check: Callable[[str], object]) -> Filled | None:
    """The blank that follows the longest part of a command which passes the check."""
    for count in reversed(range(len(filled) + 1)):
        try:
            check(command_of(opening, filled[:count]))
        except BadInput:
            continue
        return filled[count] if count < len(filled) else None
    return filled[0] if len(filled) == 1 else None


@contextmanager
def uploads(field: str, label: str) -> Iterator[list[Path]]:
    """The files of a form, in a folder that is deleted afterwards. They keep their dates."""
    files = [file for file in request.files.getlist(field) if file.filename]
    if not 0 < len(files) <= _MOST_FILES:
        raise Mistake(field, label, f"choose from 1 to {_MOST_FILES} files.")
    with TemporaryDirectory() as scratch:
        paths = list(_saved(files, Path(scratch)))
        try:
            yield paths
        except Mistake:
            raise
        except BadInput as problem:
            raise Mistake(field, label, without_scratch(str(problem), paths)) from None


def _saved(files: list[FileStorage], scratch: Path) -> Iterator[Path]:
    """Several people's logs may have one name, and a log with no dates is dated by its file."""
    namesakes, times = Counter[str](), request.form.getlist("modified", type=float)
    for file, modified in zip(files, chain(times, repeat(0.0)), strict=False):
        name = _NOT_IN_A_FILE_NAME.sub("_", file.filename or "").strip(". ")[-100:] or "log"
        name = f"_{name}" if is_device(name) else name
        namesakes[name.casefold()] += 1
        (folder := scratch / str(namesakes[name.casefold()])).mkdir(exist_ok=True)
        file.save(folder / name)
        if modified and 0 < modified < time.time():
            os.utime(folder / name, (modified, modified))
        yield folder / name


def without_scratch(words: str, paths: list[Path]) -> str:
    for folder in {path.parent for path in paths}:
        words = words.replace(f"{folder}{os.sep}", "")
    return words
