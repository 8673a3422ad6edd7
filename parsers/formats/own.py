"""A league's own line shapes, written as templates such as `{time} | {name} | {text}`."""

import re
from collections.abc import Callable, Sequence

from parsers import cues, hidden
from parsers.context import Context
from parsers.formats.base import Format, signature
from parsers.formats.catalogue import OWN
from parsers.formats.stamps import DATE, TIME_12_OR_24, stamp_reader, unnamed
from parsers.formats.typed import typed
from parsers.messages import Message, Narration
from parsers.text import NAME_LIMIT, plain
from parsers.wordings import PLACEHOLDER, TemplateError, check_fields

_PLACEHOLDERS = {
    "date": DATE,
    "time": rf"{TIME_12_OR_24}(?:\.\d+)?",
    "name": rf"(?P<name>[^\s:<>\[\]*][^\n:<>\[\]*]{{0,{NAME_LIMIT - 1}}}?)",
    "text": r"(?P<text>.*)",
    "any": r"[^\n]{0,100}?",
}
# Cues take a call by its place at the end of a line, and a word by what is before it.
_TEXT_COMES_LAST = re.compile(r"(?<![A-Za-z}])\{text\}[^\w?|{]{0,3}$")


def pattern_of(shape: str) -> str:
    parts = PLACEHOLDER.split(plain(shape))
    fields = parts[1::2]
    check_fields(fields, _PLACEHOLDERS, [("text",)])
    if twice := [field for field in fields if field != "any" and fields.count(field) > 1]:
        raise TemplateError(f"it has {{{twice[0]}}} twice")
    if "date" in fields and "time" not in fields:
        raise TemplateError("it has a {date} but no {time}")
    parts[::2] = (r"[ \t]+".join(map(re.escape, literal.split(" "))) for literal in parts[::2])
    parts[1::2] = map(_PLACEHOLDERS.__getitem__, fields)
    return "".join(parts)


def matcher(shapes: Sequence[str]) -> Callable[[str], tuple[str, re.Match[str]] | None]:
    """Speech is tried first, so that nothing a player says can pass for the game's own text."""
    ordered = sorted(shapes, key=lambda shape: "{name}" not in shape)
    patterns = {shape: re.compile(pattern_of(shape)) for shape in ordered}

    def match(line: str) -> tuple[str, re.Match[str]] | None:
        line = plain(line)
        matches = ((shape, pattern.fullmatch(line)) for shape, pattern in patterns.items())
        return next(((shape, found) for shape, found in matches if found), None)

    return match


def own_format(shapes: Sequence[str]) -> Format:
    """A shape with a {name} is speech. One without is the game's own text, and may be a roll."""
    patterns, match = list(map(pattern_of, shapes)), matcher(shapes)
    speech = [pattern for pattern in patterns if "(?P<name>" in pattern]
    timed = [pattern for pattern in patterns if "(?P<hour>" in pattern]
    can_skip = all(_TEXT_COMES_LAST.search(plain(shape)) for shape in shapes)

    def read(line: str, context: Context) -> Message | None:
        _, found = match(line) or ("", None)
        if not (found and found["text"]):
            return None
        name, text = found.groupdict().get("name"), found["text"]
        if name is None or name.casefold() in map(str.casefold, context.conventions.dice_bots):
            return context.wordings.read(text) or Narration(text)
        return typed(name, text, context)

    return Format(
        name=OWN,
        title="log in the league's own line shapes",
        signature=signature(unnamed("|".join(speech or patterns))),
        stamp=stamp_reader(*timed),
        read=read,
        wordings=(),
        cues=hidden.SPLIT_WORDS if can_skip else (cues.every_line,),
        timed=False,
        has_times=bool(timed),
    )
