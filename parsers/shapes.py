"""A league's own shapes of line, written as templates such as `{time} | {name} | {text}`."""

import re
from collections.abc import Collection
from functools import cache

from parsers.formats.stamps import DATE, TIME_12_OR_24
from parsers.text import NAME_LIMIT, plain
from parsers.wordings import PLACEHOLDER, TemplateError, check_fields

_PLACEHOLDERS = {
    "date": DATE,
    "time": rf"{TIME_12_OR_24}(?:\.\d+)?",
    "name": rf"(?P<name>\*?[^\s:<>\[\]*][^\n:<>\[\]*]{{0,{NAME_LIMIT - 1}}}?)",
    "rank": r"[^\s:<>\[\]*]{1,40}",
    "text": r"(?P<text>.*)",
    "any": r"[^\n]{0,100}?",
}
_MOST_RANKS = 4
_COLOURS = r"(?:\x1b\[[0-9;]*m)*+"


def pattern_of(shape: str, needs: Collection[str] = ("text",), *, in_colour: bool = False) -> str:
    """The regex for a shape. Raises TemplateError if the shape cannot describe a line.

    One `in_colour` is for a log's own bytes, where a terminal's colours may be among its marks.
    """
    parts = PLACEHOLDER.split(plain(shape))
    fields = parts[1::2]
    check_fields(fields, _PLACEHOLDERS, [(field,) for field in needs])
    if twice := [f for f in fields if f not in ("any", "rank") and fields.count(f) > 1]:
        raise TemplateError(f"it has {{{twice[0]}}} twice")
    if fields.count("rank") > _MOST_RANKS:
        raise TemplateError(f"it has {{rank}} more than {_MOST_RANKS} times")
    if "date" in fields and "time" not in fields:
        raise TemplateError("it has a {date} but no {time}")
    gap = _COLOURS * in_colour
    marks = ([r"[ \t]+" if c == " " else re.escape(c) for c in literal] for literal in parts[::2])
    parts[::2] = (gap.join(["", *each, ""]) for each in marks)
    parts[1::2] = map(_PLACEHOLDERS.__getitem__, fields)
    return "".join(parts)


class Matcher:
    """Some shapes. Speech is tried first, so that nothing said can pass for the game's text."""

    def __init__(self, shapes: tuple[str, ...]) -> None:
        ordered = sorted(shapes, key=lambda shape: "{name}" not in shape)
        self.shapes = {re.compile(pattern_of(shape)): shape for shape in ordered}

    def match(self, text: str) -> re.Match[str] | None:
        return next(filter(None, (pattern.fullmatch(text) for pattern in self.shapes)), None)


matcher = cache(Matcher)
