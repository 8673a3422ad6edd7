"""Works out the shape of a line which holds a command or a roll, and is not read.

Each takes the names that are `known` to be players', since a name is otherwise only a guess.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from parsers import shapes
from parsers.formats.stamps import DATE, TIME_12_OR_24, unnamed
from parsers.near_rolls import players_roll
from parsers.wordings import TemplateError, Wordings

_TIME = re.compile(rf"(?<!\d){unnamed(TIME_12_OR_24)}(?:\.\d+)?")
_DATE = re.compile(unnamed(DATE))
_WORD = re.compile(r"(?:(?<![^\s\]<])[.*~](?!\w+\*))?\w+(?:['-]\w+)*")
_PIECE = re.compile(rf"\[[^\[\]]*\]|\([^()]*\)|\{{[^{{}}]*\}}|{_WORD.pattern}")
_NOT_PUBLIC_CHAT = re.compile(
    r"(?i)\b(?:whisper\w*|tells?|pm|dm|msg|private|guild|officer|staff|notice|topic|command"
    r"|to|from|me|you|type|typing|use|using|say|try|with)\b|(?:->|→|➜) ?[\w\[]"
)
_MOST_WORDS, _LONGEST = 4, 300


def speech_shape(head: str, known: Collection[str], *, is_whole_line: bool = False) -> str | None:
    """The shape of a line in which `head` comes before what a player typed."""
    if len(head) > _LONGEST or _NOT_PUBLIC_CHAT.search(head):
        return None
    timeless = _without_time(head) if is_whole_line else head
    if not (span := _known_name(timeless, known) or _likely_name(timeless)):
        return None
    before, name, after = timeless[: span[0]], timeless[slice(*span)], timeless[span[1] :]
    # With no mark before it, a command after some words is the end of a sentence.
    if re.search(r"\w $", after) and len(after.split()) > (name in known):
        return None
    if is_whole_line:
        shape = f"{_with_time(before)}{{name}}{_with_time(after)}{{text}}"
    elif len(_PIECE.findall(before + " " + after)) <= _MOST_WORDS:
        # A word in lower case after the name is a verb, such as "says".
        after = _PIECE.sub(lambda piece: piece[0] if piece[0].islower() else _varied(piece), after)
        shape = f"{_PIECE.sub(_varied, before)}{{name}}{after}{{text}}"
    else:
        return None
    with suppress(TemplateError):
        found = shapes.Matcher((shape,)).match(f"{head}!")
        return shape if found and (found["name"], found["text"]) == (name, "!") else None
    return None


def speaker_in(head: str) -> str:
    """Who the start of a line may say that the rest is from."""
    span = _likely_name(timeless := _without_time(head))
    return timeless[slice(*span)] if span else ""


def roll_line(line: str, known: Collection[str], wordings: Wordings) -> tuple[str, str, str] | None:
    """For a whole line with a roll in it: what is before the roll, its shape, and any wording."""
    if len(line) > _LONGEST:
        return None
    timeless = _without_time(line)
    starts = [m.start() for m in re.finditer(r"(?<![^\s>|\0])[\w\[(.*]", timeless)]
    rolls = {at: roll for at in starts[:12] if (roll := wordings.read(timeless[at:]))}
    named = [at for at, roll in rolls.items() if roll.name in known]
    alone = [at for at in rolls if timeless[at] != "*" and wordings.find(timeless[at:])]
    for at, template in _cuts(timeless, named or alone, known):
        head = line[: len(line) - len(timeless[at:])]
        if "\0" not in timeless[at:] and not _NOT_PUBLIC_CHAT.search(head):
            return head, f"{_with_time(timeless[:at])}{{text}}", template
    return None


def _cuts(text: str, read_at: list[int], known: Collection[str]) -> Iterator[tuple[int, str]]:
    yield from ((at, "") for at in read_at)
    first = re.match(r"(?:\[[^\]]*\]|[\W\d])*", text)
    for at, _ in filter(None, (_known_name(text, known), first and (first.end(), 0))):
        if template := players_roll(text[at:], known):
            yield at, template


def _known_name(text: str, known: Collection[str]) -> tuple[int, int] | None:
    """Where the longest known name is."""
    for name in sorted((name for name in known if name in text), key=len, reverse=True):
        if found := re.search(rf"(?<![\w.~]){re.escape(name)}(?!\w)", text):
            return found.span()
    return None


def _likely_name(head: str) -> tuple[int, int] | None:
    """The last word that is no verb, and if possible is not in brackets."""
    words = [word for word in _WORD.finditer(head) if not word[0].isdigit()]
    outside = {piece.span() for piece in _PIECE.finditer(head)}
    best = max(
        reversed(words), key=lambda w: (w.span() in outside, not w[0].islower()), default=None
    )
    return best and best.span()


def _varied(piece: re.Match[str]) -> str:
    text = piece[0]
    return f"{text[0]}{{any}}{text[-1]}" if text[0] in "[({" else "{rank}"


def _without_time(text: str) -> str:
    """The text with a NUL for its time and two for its date, so that neither seems a word."""
    text, times = _TIME.subn("\0", text, 1)
    return _DATE.sub("\0\0", text, 1) if times else text


def _with_time(text: str) -> str:
    """A shape's text, with placeholders for its time, its date and any other number."""
    numbered = re.sub(r"\w[^\0]*\d(?=[^\0]*\0)|\d+(?:[/.,:+-]\d+)*", "{any}", text)
    return numbered.replace("\0\0", "{date}").replace("\0", "{time}")
