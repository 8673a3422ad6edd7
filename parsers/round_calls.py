"""A host calling out the start or a round, in a log from before there were commands."""

import re

import pyparsing as pp

from parsers.commands import Phrase
from parsers.declarations import Declaration
from parsers.grammar import Phrases
from parsers.terms import NUMBER, choice, keyword, maybe

_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = ("twenty", "thirty", "forty", "fifty")
_MARKS = r"[-–—:.=~#*\[\]()<>]+"


class RoundCall(Declaration, frozen=True):
    number: int


class StartCall(Declaration, frozen=True):
    """It may as well be a cheer, so it is only a hint."""


def _spelt() -> pp.ParserElement:
    unit = choice(*_UNITS).add_parse_action(lambda found: _UNITS.index(found[0]) + 1)
    tens = choice(*_TENS).add_parse_action(lambda found: 10 * _TENS.index(found[0]) + 20)
    compound = tens + pp.Opt(pp.Opt("-").suppress() + unit)
    return compound.add_parse_action(lambda found: sum(found)) | unit


def _lead_in(*words: str) -> pp.ParserElement:
    common = keyword("ok", "okay", "alright", "all right", "right", "so", "and", "now", "everyone")
    return pp.ZeroOrMore(common | keyword(*words) | pp.Regex(_MARKS).suppress())


def _round() -> pp.ParserElement:
    marks = pp.Regex(_MARKS).suppress()
    urging = keyword(
        "go", "begin", "begins", "start", "starts", "roll", "now", "everyone", "please"
    )
    return (
        _lead_in("next", "on to", "onto", "time for", "begin", "starting", "this is", "it's")
        + keyword("round")
        + maybe("number")
        + pp.Opt(marks)
        + pp.ungroup(NUMBER | _spelt())("number")
        + pp.Opt(marks)
        + pp.Opt(urging + pp.Regex(r"[^?]*").suppress())
    )


def _start() -> pp.ParserElement:
    countdown = ("ready", "set", "get set", "steady", "on your marks", "3", "2", "1", "lights out")
    away = keyword("go", "they're off", "they are off", "away we go")
    return _lead_in(*countdown) + away + pp.Opt(pp.Regex(_MARKS).suppress())


ROUND_CALLS = Phrases(
    [Phrase(RoundCall, _round, ("round",)), Phrase(StartCall, _start, ("go", "off"))]
)


def read_call(text: str) -> Declaration | None:
    """A host may comment first, as in "Tam is in the pit. Round 5!"."""
    return ROUND_CALLS.read(text) or ROUND_CALLS.read(re.split(r"(?<=\w[.!]) +(?=\w)", text)[-1])
