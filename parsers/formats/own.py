"""Lines in a league's own shapes: in a log of a known format, or as a format by themselves."""

import re
from collections.abc import Sequence

from parsers import cues, hidden, shapes
from parsers.context import Context
from parsers.formats.base import Format, signature
from parsers.formats.catalogue import OWN, all_formats
from parsers.formats.stamps import stamp_reader, unnamed
from parsers.formats.typed import typed
from parsers.messages import Message, Narration, Roll, Speech, Unknown
from parsers.text import plain

# Cues take a call by its place at the end of a line, and a word by what is before it.
_TEXT_COMES_LAST = re.compile(r"(?<![A-Za-z}])\{text\}[^\w?|{]{0,3}$")


def read(line: str, built_in: Message, context: Context) -> Message | None:
    """The line by the league's shapes, unless its format was already sure of it.

    A shape with a {name} is speech. One without is the game's own text, and may be a roll.
    """
    found = shapes.matcher(context.conventions.line_shapes).match(plain(line))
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
    return hidden.SPLIT_WORDS if can_skip else (cues.every_line,)


def own_format(line_shapes: Sequence[str]) -> Format:
    """The format of a log that only these shapes describe. It takes every game's wordings."""
    patterns = [shapes.pattern_of(shape, in_colour=True) for shape in line_shapes]
    speech = [pattern for pattern in patterns if "(?P<name>" in pattern]
    timed = [pattern for pattern in patterns if "(?P<hour>" in pattern]
    wordings = dict.fromkeys(wording for each in all_formats() for wording in each.wordings)
    return Format(
        name=OWN,
        title="log in the league's own line shapes",
        signature=signature(unnamed("|".join(speech or patterns))),
        stamp=stamp_reader(*timed),
        read=lambda line, context: Unknown(line),
        wordings=tuple(wording.unverified() for wording in wordings),
        dice_cues=tuple({cue: None for each in all_formats() for cue in each.cues_for_dice()}),
        has_bots=True,
        timed=False,
        has_times=bool(timed),
    )
