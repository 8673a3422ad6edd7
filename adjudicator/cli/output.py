"""What commands print and save."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from adjudicator.errors import BadInput
from adjudicator.output import documents


def show(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines))


def warn_once(message: str) -> None:
    """A command may read a file several times."""
    told = click.get_current_context().meta.setdefault("warnings", set())
    if message not in told:
        told.add(message)
        click.echo(f"adjudicator: {message}", err=True)


def show_json(document: dict[str, Any]) -> None:
    click.echo(documents.dump(document))


def save_picture(path: Path, png: bytes) -> None:
    if path.suffix.lower() != ".png":
        raise BadInput(f"{path}: a picture's name must end in .png")
    path.write_bytes(png)


class Progress:
    """Says how far a job has got, on standard error, once it has taken a while."""

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._in_place = sys.stderr.isatty()
        self._interval = 0.1 if self._in_place else 2.0
        self._next = time.monotonic() + (0.2 if self._in_place else 1.0)
        self._shown = ""

    def __call__(self, done: float) -> None:
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + self._interval
            self._shown = f"{self._doing} [{'#' * int(done * 30):.<30}] {done:4.0%}"
            click.echo(self._shown + ("\r" if self._in_place else "\n"), nl=False, err=True)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown and self._in_place:
            click.echo(" " * len(self._shown) + "\r", nl=False, err=True)
