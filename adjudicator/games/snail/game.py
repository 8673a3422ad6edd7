"""Snail racing as chat meets it: how a race is set up, and what its racers say."""

import pyparsing as pp

from adjudicator.games.game import Game
from adjudicator.games.snail import wording
from adjudicator.games.snail.rules import SnailRace, Switches, lay_out
from parsers.chat.terms import NUMBER, announcing, keyword, maybe, once, repeated
from parsers.commands import CallWords, Dialect, SpokenCall, Vocabulary
from parsers.declarations import Call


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


_SPEECH = Vocabulary(
    calls=(
        CallWords(
            Call(word="pit"),
            phrases=("pit", "box", "stop for slime"),
            names=(
                *("pit/pits/pitstop", "pit stop/lane/box/entrance/stall", "box box", "box box box"),
                *("in for slime", "in for fresh/new slime"),
                *("my/our/her/his/their/the stop", "slime stop/change", "fresh/new slime"),
            ),
        ),
        CallWords(Call(word="stay"), phrases=("stay out",)),
        CallWords(
            Call(word="shortcut"),
            phrases=("shortcutting",),
            names=("shortcut", "short cut", "short/shorter/risky way/route/path/road"),
            hints=(
                *("short/shorter/shortest/shortcuts/shorty", "cut/cuts/cutting/cuttin"),
                *("risk/risks/risky/riskier", "leave/leaves/leaving the main/track/road/course"),
                "gap/narrow/path/route/trail/tunnel/hedge/hedges/hedgerow/fork/forks/brambles",
            ),
            is_asked=True,
        ),
    ),
    verbs=(
        "steer guide turn pull head ride send drive bring lead urge nudge coax spur aim put ease "
        "swing haul drag yank wheel veer swerve peel dive duck dart dash plunge charge barrel race "
        "slip slide slither glide ooze crawl creep inch roll squeeze cut come get enter hit brave "
        "risk attempt commit disappear vanish follow move run"
    ).split(),
    things=("snail/steed/mount/beast/gastropod/mollusc/shell/rider/turn/luck/chances",),
    ways=("into/in/down/through/for/to/onto/on/via/with",),
    stems=("pit", "box", "stay", "stop", "slime", "sho", "cut", "risk", "leav"),
)

DIALECT = Dialect(
    game="snail",
    clauses=_circuit,
    example='snail "Karosgrad GP" length 12 shortcut 3-7 in 2 deadline 90s',
    calls=(
        SpokenCall("pit", "Calls a pit stop for your next turn.", _pit, ("pit", "box")),
        SpokenCall("stay", "Takes that call back.", _stay, ("stay",)),
        SpokenCall("shortcut", "Takes the shortcut that starts here.", _shortcut, ("short",)),
    ),
    speech=_SPEECH,
)


SNAIL = Game(
    name="snail",
    title="Snailula One",
    rules_version=1,
    switches=Switches,
    course=lay_out,
    start=SnailRace,
    dialect=DIALECT,
    wording=wording,
    dice=(20, 3),
    free_order=True,
    duties={"S16": "skipped pit stop"},
    team_seats=2,
)
