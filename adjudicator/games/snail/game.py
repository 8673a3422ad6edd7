"""Snail racing as chat meets it: how a race is set up, and what its racers say."""

from functools import partial

import pyparsing as pp

from adjudicator.games.game import Blank, Game
from adjudicator.games.snail import handbook, wording
from adjudicator.games.snail.rulebook import STANDARD, Rulebook
from adjudicator.games.snail.rules import SnailRace, Switches, lay_out
from adjudicator.games.snail.speech import SPEECH
from parsers.chat.terms import NUMBER, keyword, once, repeated
from parsers.commands import Dialect


def _circuit() -> dict[str, pp.ParserElement]:
    shortcut = NUMBER + pp.one_of("- – — to").suppress() + NUMBER + keyword("in") + NUMBER
    return {
        "length": once(keyword("length") + NUMBER("length")),
        "shortcut": repeated(keyword("shortcut") + pp.Group(shortcut)("shortcuts*")),
    }


DIALECT = Dialect(
    game="snail",
    clauses=_circuit,
    example='snail "Karosgrad GP" length 12 shortcut 3-7 in 2 deadline 90s',
    calls={
        "pit": "Calls a pit stop for your next turn.",
        "stay": "Takes that call back.",
        "shortcut": "Takes the shortcut that starts here.",
    },
    speech=SPEECH,
)


def _blanks(book: Rulebook) -> list[Blank]:
    return [
        Blank("Length", "length {}", "number", str(book.length)),
        Blank("Shortcut", "shortcut {}", hint="such as 3-7 in 2"),
        Blank("Second shortcut", "shortcut {}"),
    ]


def game_of(book: Rulebook) -> Game:
    return Game(
        name="snail",
        title="Snailula One",
        rules_version=1,
        switches=Switches,
        course=partial(lay_out, book),
        start=SnailRace,
        plain_rules=partial(handbook.rules, book),
        dialect=DIALECT,
        blanks=lambda _: _blanks(book),
        wording=wording,
        dice=book.dice,
        free_order=True,
        duties={"S16": "skipped pit stop"},
        team_seats=book.team_seats,
        figure="snail",
    )


SNAIL = game_of(STANDARD)
