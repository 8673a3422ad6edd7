"""How a snail race is set up in chat, and what its racers say."""

import pyparsing as pp

from parsers.chat.terms import NUMBER, announcing, keyword, maybe, once, repeated
from parsers.commands import Dialect, SpokenCall


def _circuit() -> dict[str, pp.ParserElement]:
    shortcut = NUMBER + pp.one_of("- – — to").suppress() + NUMBER + keyword("in") + NUMBER
    return {
        "length": once(keyword("length") + NUMBER("length")),
        "shortcut": repeated(keyword("shortcut") + pp.Group(shortcut)("shortcuts*")),
    }


def _pit() -> pp.ParserElement:
    stop = keyword("a pit stop", "a pitstop", "my pit stop", "their pit stop")
    pits = keyword("the pit", "the pits", "the pit lane")
    return (
        keyword("box box box", "box box", "pit stop", "pitstop")
        | announcing("pit", "pits", "pitting", maybe("in"))
        | announcing("box", "boxes", "boxing", bare=False)
        | announcing("make", "makes", "making", stop)
        | announcing("take", "takes", "taking", stop)
        | announcing("pull", "pulls", "pulling", keyword("into", "in to") + pits)
        | announcing("head", "heads", "heading", keyword("into", "to", "for") + pits)
    ) + maybe("now", "this round", "this turn", "this lap")


def _stay() -> pp.ParserElement:
    return announcing("stay", "stays", "staying", keyword("out"))


def _shortcut() -> pp.ParserElement:
    shortcut = keyword("shortcut", "short cut", "short-cut")
    taken = announcing("take", "takes", "taking", maybe("the", "a", "this") + shortcut)
    return (taken | shortcut) + maybe("now")


DIALECT = Dialect(
    game="snail",
    clauses=_circuit,
    example='snail "Karosgrad GP" length 12 shortcut 3-7 in 2 deadline 90s',
    calls=(
        SpokenCall("pit", "Calls a pit stop for your next turn.", _pit, ("pit", "box")),
        SpokenCall("stay", "Takes that call back.", _stay, ("stay",)),
        SpokenCall("shortcut", "Takes the shortcut that starts here.", _shortcut, ("short",)),
    ),
)
