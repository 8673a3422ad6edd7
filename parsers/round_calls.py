"""A host calling out a round, in a log from before there were commands."""

import pyparsing as pp

from parsers.commands import Phrase
from parsers.declarations import Declaration
from parsers.grammar import Phrases
from parsers.terms import NUMBER, choice, keyword, maybe

_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
).split()


class RoundCall(Declaration, frozen=True):
    number: int


def _words() -> pp.ParserElement:
    spelt = choice(*_NUMBERS).add_parse_action(lambda found: _NUMBERS.index(found[0]) + 1)
    before = pp.ZeroOrMore(
        keyword("ok", "okay", "and", "now", "next", "on to", "time for", "begin")
    )
    after = keyword("go", "begin", "begins", "starts", "roll", "now", "everyone", "please")
    marks = pp.Regex(r"[-–—:.]+").suppress()
    return (
        before
        + keyword("round")
        + maybe("number")
        + (NUMBER | spelt)("number")
        + pp.ZeroOrMore(after | marks)
    )


ROUND_CALLS = Phrases([Phrase(RoundCall, _words, ("round",))])
