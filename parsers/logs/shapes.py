"""A league's own shapes of line, written as templates such as `{time} | {name} | {text}`."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from parsers.chat import cues
from parsers.chat.speech import ChatContext, typed
from parsers.chat.wordings import PLACEHOLDER, TemplateError, check_fields
from parsers.logs.catalogue import OWN, all_formats
from parsers.logs.format import DATE, TIME_12_OR_24, Format, signature, stamp_reader, unnamed
from parsers.messages import Message, Narration, Roll, Speech, Unknown
from parsers.text import NAME_LIMIT, plain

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


# Lines in a league's own shapes: in a log of a known format, or as a format by themselves.

# Cues take a call by its place at the end of a line, and a word by what is before it.
_TEXT_COMES_LAST = re.compile(r"(?<![A-Za-z}])\{text\}[^\w?|{]{0,3}$")


def read_in_shapes(line: str, built_in: Message, context: ChatContext) -> Message | None:
    """The line by the league's shapes, unless its format was already sure of it.

    A shape with a {name} is speech. One without is the game's own text, and may be a roll.
    """
    found = matcher(context.conventions.line_shapes).match(plain(line))
    if not (found and found["text"]) or isinstance(built_in, Roll):
        return built_in
    name, text = found.groupdict().get("name"), found["text"]
    if name is None or name.casefold() in map(str.casefold, context.conventions.dice_bots):
        unsure = Narration(text) if isinstance(built_in, Unknown) else built_in
        return context.wordings.read(text) or unsure
    is_in_character = isinstance(built_in, Speech) and not built_in.by_account
    is_unsure = isinstance(built_in, Unknown | Narration) or is_in_character
    return typed(name, text, context) if is_unsure else built_in


def cues_for(line_shapes: Sequence[str]) -> tuple[cues.Cue, ...]:
    """What finds the lines in these shapes that other cues could miss."""
    can_skip = all(_TEXT_COMES_LAST.search(plain(shape)) for shape in line_shapes)
    return cues.SPLIT_WORDS if can_skip else (cues.every_line,)


def own_format(line_shapes: Sequence[str]) -> Format:
    """The format of a log that only these shapes describe. It takes every game's wordings."""
    patterns = [pattern_of(shape, in_colour=True) for shape in line_shapes]
    speech = [pattern for pattern in patterns if "(?P<name>" in pattern]
    timed = [pattern for pattern in patterns if "(?P<hour>" in pattern]
    wordings = dict.fromkeys(wording for each in all_formats() for wording in each.wordings)
    return Format(
        name=OWN,
        title="log in the league's own line shapes",
        place="chat",
        signature=signature(unnamed("|".join(speech or patterns))),
        stamp=stamp_reader(*timed),
        read=lambda line, context: Unknown(line),
        wordings=tuple(wording.unverified() for wording in wordings),
        dice_cues=tuple({cue: None for each in all_formats() for cue in each.cues_for_dice()}),
        has_bots=True,
        timed=False,
        has_times=bool(timed),
    )
