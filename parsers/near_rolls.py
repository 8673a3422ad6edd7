"""Spots rolls in a wording that we cannot read, and works out the template that would read them."""

import re

from parsers.messages import Message, Narration, Speech

_DICE_TALK = re.compile(
    r"\b(?:roll\w*|thr[eo]ws?|toss\w*|casts?|dice|die|würfel\w*|[0-9]*d[0-9]+)\b|🎲", re.IGNORECASE
)
_LOWER_BOUND = re.compile(r"\b1(?=d[0-9]|\s?(?:-|–|\.\.|to|and)\s?[0-9])")
_NUMBER = re.compile(r"(?:(?<![\w.])|(?<=[\s(1\0][dD])|(?<=\.\.))[0-9]{1,4}(?!\w|\.[0-9])")
_NAME = re.compile(r"(?:\[[^\]]*\]|\W)*(?P<name>\w[\w'-]*(?: (?![a-z0-9])\w[\w'-]*)*)")
_NAMED_AS_DIE = re.compile(r"(?:\bd|\0d|/|\0\W{1,3}|\0 (?:to|and) |out of )$", re.IGNORECASE)


def suggest_template(message: Message) -> str | None:
    """A template for a message that looks like a roll, unless a player plainly typed it."""
    match message:
        case Narration(text):
            return _template(text)
        case Speech(name, text, manner="broadcast") if name not in text:
            return _template(f"[{name}] {text}")
    return None


def _template(text: str) -> str | None:
    name = _NAME.match(text)
    if not name or "{" in text or not _DICE_TALK.search(text):
        return None
    rest = _LOWER_BOUND.sub("\0", text[name.end() :])
    numbers = list(_NUMBER.finditer(rest))
    if len(numbers) != 2:
        return None
    first, second = numbers
    value, sides = (second, first) if _NAMED_AS_DIE.search(rest[: first.start()]) else numbers
    if not 1 <= int(value[0]) <= int(sides[0]):
        return None
    rest = _NUMBER.sub(lambda n: "{value}" if n.start() == value.start() else "{sides}", rest)
    return text[: name.start("name")] + "{name}" + rest.replace("\0", "1")
