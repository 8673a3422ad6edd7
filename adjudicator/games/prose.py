"""Small pieces of English."""

from collections.abc import Sequence
from itertools import pairwise
from string import Formatter
from typing import Any

_MOST_LISTED = 8


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1} more"]
    return f" {conjunction} ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def quoted(name: str) -> str:
    """A name as it is best typed in a command."""
    return in_quotes(name) if " " in name else name


def in_quotes(name: str) -> str:
    """A name that no command can take for a word of its own."""
    return f'"{name}"'


def addressed(message: str, name: str) -> str:
    """A message with a name put before it, unless it has that name already."""
    around = pairwise(message.casefold().split(name.casefold()))
    is_named = any(not (before[-1:].isalnum() or after[:1].isalnum()) for before, after in around)
    return message if is_named else f"{name}: {message}"


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 2]}.."


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def in_words(number: int) -> str:
    words = "one two three four five six seven eight nine ten".split()
    return words[number - 1] if 0 < number <= len(words) else str(number)


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{suffix or 'th'}"


def duration(seconds: int) -> str:
    size, unit = next(u for u in ((3600, "h"), (60, "m"), (1, "s")) if seconds % u[0] == 0)
    return f"{seconds // size}{unit}"


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


class _Blanks(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        write = quoted if "quoted" in format_spec else str
        return listed([*map(write, value)], "or") if "any" in format_spec else write(value)


filled = _Blanks().format
"""Fills a sentence's blanks. `{name:quoted}` is ready to type, and `{names:any}` is "a or b"."""
