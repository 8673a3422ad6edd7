"""The words for a track, a car and a part. They are the same in chat and in league.toml."""

import re
from functools import cache
from typing import Any

import pyparsing as pp

from parsers.chat.terms import NUMBER, Problem, choice, fields, keyword, maybe, number, once

MOST_PARTS = 100
RATINGS = ("accel", "top", "corner", "grip", "control")

_KINDS = r"(?:straight|corner|curve)\b"
_PART_BREAK = re.compile(rf"\s*[,;]\s*|\s+(?={_KINDS})", re.IGNORECASE)
_RANGES = {"top": (1, 2000), "corner": (-99, 99), "grip": (-99, 99), "control": (0, 999)}


def track() -> pp.ParserElement:
    """Gives `parts`, or else `track`, the name of one."""
    words = pp.Regex(r".+?(?=,? (?:deadline|difficulty)\b|$)", re.IGNORECASE)
    return words.set_parse_action(_parts_or_name)


def difficulty() -> pp.ParserElement:
    return once(keyword("difficulty") + NUMBER("difficulty"))


def _parts_or_name(text: str, at: int, found: pp.ParseResults) -> None:
    words = found[0].strip('"“” ,')
    if "," not in words and not re.match(_KINDS, words, re.IGNORECASE):
        found["track"] = words
        return
    pieces = _PART_BREAK.split(words)
    if len(pieces) > MOST_PARTS:
        raise Problem(text, at, f"A track has at most {MOST_PARTS} parts.")
    parts = []
    for position, piece in enumerate(pieces, 1):
        if (part := _part(piece.lower())) is None:
            raise Problem(
                text,
                at,
                f'Part {position} of the track, "{piece[:20]}", should be like one of these: '
                "straight, straight uphill, corner 18, curve +2.",
            )
        parts.append(part)
    found["parts"] = parts


@cache
def _part(words: str) -> dict[str, Any] | None:
    try:
        part = _part_grammar().parse_string(words, parse_all=True).as_dict()
    except pp.ParseException:
        return None
    if "difficulty" in part:
        part |= {"relative": part["difficulty"][0] in "+-", "difficulty": int(part["difficulty"])}
    return part


@cache
def _part_grammar() -> pp.ParserElement:
    slope = choice("level", "uphill", "downhill")("slope")
    turn = choice("corner", "curve")("kind") + pp.Regex(r"[-+]?[0-9]{1,3}")("difficulty")
    return choice("straight")("kind") + pp.Opt(slope) | turn


def _seconds(low: float) -> pp.ParserElement:
    def check(text: str, at: int, found: pp.ParseResults) -> float:
        seconds = float(found[0].replace(",", "."))
        if not low <= seconds <= 99:
            raise Problem(text, at, f"accel must be from {low:g} to 99 seconds.")
        return seconds

    return pp.Regex(r"[-+]?[0-9]{1,9}(?:[.,][0-9]{1,2})?(?![\w.])").set_parse_action(check)


def car(**more: pp.ParserElement) -> pp.ParserElement:
    ratings = {word: maybe("speed") + number(word, *span) for word, span in _RANGES.items()}
    sdc = pp.Regex(r"[0-9]{1,5}(?:/[0-9]{1,5}){2}")
    return fields({**more, "accel": _seconds(0.1), **ratings, "sdc": sdc}, optional=("sdc",))


def part(**more: pp.ParserElement) -> pp.ParserElement:
    changes = {word: number(word, -999, 999) for word in _RANGES}
    return fields({**more, "accel": _seconds(-99), **changes}, optional=RATINGS)
