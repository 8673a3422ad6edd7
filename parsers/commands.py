"""The commands that every game shares, and the forms in which a game adds its own."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import pyparsing as pp
from msgspec import Struct

from parsers import declarations as d
from parsers.terms import COMMA, DURATION, NUMBER, Problem, keyword, maybe, name, once


class Command(Struct, frozen=True):
    word: str
    usage: str
    """What follows the word, for people to read. Each form has a line."""
    summary: str
    build: Callable[..., d.Declaration]
    """Takes the named results of `arguments`."""
    arguments: Callable[[], pp.ParserElement] = pp.Empty
    """Called on first use, since most logs hold few of the commands."""
    host_only: bool = False

    @property
    def usages(self) -> list[str]:
        return self.usage.split("\n")


class SpokenCall(Struct, frozen=True):
    """A call that is a command, and can be made in plain speech too."""

    word: str
    summary: str
    phrases: Callable[[], pp.ParserElement]
    cues: tuple[str, ...]
    """Every phrase has a word that starts with one of these."""


class Dialect(Struct, frozen=True):
    """What one game adds to the grammar."""

    game: str
    clauses: Mapping[str, pp.ParserElement]
    """The set-up that `!race` takes, by first word. Each is `once` or `repeated`."""
    example: str
    calls: tuple[SpokenCall, ...]


def all_commands(dialects: Iterable[Dialect]) -> list[Command]:
    dialects = list(dialects)
    race = Command(
        "race",
        "\n".join(dialect.example for dialect in dialects),
        "Opens a race. Everything after the game is optional.",
        _open,
        lambda: pp.MatchFirst([_race(dialect) for dialect in dialects]),
        host_only=True,
    )
    calls = [
        Command(call.word, "", call.summary, partial(d.Call, word=call.word))
        for dialect in dialects
        for call in dialect.calls
    ]
    return [race, *_FOR_HOSTS, *_FOR_ANYONE, *calls]


def _race(dialect: Dialect) -> pp.ParserElement:
    clauses = {**dialect.clauses, "deadline": once(keyword("deadline") + DURATION("deadline"))}
    game = keyword(dialect.game).add_parse_action(pp.replace_with(dialect.game))
    return game("game") + pp.Opt(name(*clauses)("name")) + pp.Each(clauses.values())


def _open(game: str, name: str = "", deadline: int = 0, **setup: Any) -> d.Open:
    return d.Open(game, name, deadline, setup)


def _racer() -> pp.ParserElement:
    return name()("racer")


def _any_racer() -> pp.ParserElement:
    return pp.Opt(_racer())


def _team() -> pp.ParserElement:
    return pp.Opt(COMMA + keyword("team") + name()("team"))


def _rolled() -> pp.ParserElement:
    roll = maybe("a") + NUMBER("value") + (keyword("of", "out of") | "/") + NUMBER("sides")
    return name(before=roll)("racer") + roll


def _points() -> pp.ParserElement:
    signed = pp.Regex(r"[-+][0-9]+").set_parse_action(_refuse_sign)
    reason = maybe("points", "point") + pp.Regex(r".{1,200}")("reason")
    return name(before=signed | NUMBER)("racer") + (signed | NUMBER("points")) + reason


def _refuse_sign(text: str, at: int, found: pp.ParseResults) -> None:
    raise Problem(text, at, "Leave out the sign: !penalty takes points, and !bonus adds them.")


def _penalty(racer: str, points: int, reason: str) -> d.Adjust:
    return d.Adjust(racer, -points, reason)


def _season() -> pp.ParserElement:
    races = keyword("races") + NUMBER("races")
    return name(before=races)("name") + pp.Opt(COMMA + races)


_host = partial(Command, host_only=True)

_FOR_HOSTS = (
    _host("start", "", "Closes the entries and starts the race.", d.Start),
    _host("next", "", "Opens the next round, where rounds are called.", d.Next),
    _host("finish", "", "Ends the race now, and places the rest by distance.", d.Finish),
    _host("abandon", "", "Ends the race with no result.", d.Abandon),
    _host("undo", "[NAME]", "Strikes the latest act, or that racer's roll.", d.Undo, _any_racer),
    _host("skip", "NAME", "Makes a racer miss this turn.", d.Skip, _racer),
    _host("proxy", "NAME", "Makes your next roll count for that racer.", d.Proxy, _racer),
    _host("rolled", "NAME 14 of 20", "Enters a roll that the log missed.", d.Rolled, _rolled),
    _host("dq", "NAME", "Disqualifies a racer, even after the finish.", d.Disqualify, _racer),
    _host(
        "enter",
        'NAME [team "Red Shells"]',
        "Joins the race for a player.",
        d.Join,
        lambda: name("team")("racer") + _team(),
    ),
    _host("season", '"391 E.S." [races 8]', "Starts or resumes a season.", d.Season, _season),
    _host("penalty", "NAME 5 reason", "Takes championship points.", _penalty, _points),
    _host("bonus", "NAME 5 reason", "Adds championship points.", d.Adjust, _points),
    _host(
        "transfer",
        'NAME to "Red Shells"',
        "Moves a racer to a team for later races. The team `none` frees their seat.",
        d.Transfer,
        lambda: name("to")("racer") + keyword("to") + maybe("team") + name()("team"),
    ),
    _host(
        "alias",
        'Wren_7 = "Wren Ashby"',
        "Links two names of one player.",
        d.Alias,
        lambda: name()("name") + "=" + name()("other"),
    ),
    _host("unalias", "NAME", "Takes that link back.", d.Unalias, lambda: name()("name")),
)

_FOR_ANYONE = (
    Command(
        "join",
        '[MOUNT] [team "Red Shells"]',
        "Enters the open race. Your mount and team are remembered.",
        d.Join,
        lambda: pp.Opt(name("team")("mount")) + _team(),
    ),
    Command("retire", "[NAME]", "Leaves the race. A host may name a racer.", d.Retire, _any_racer),
    Command("away", "[NAME]", "Skips every turn until `!back`.", d.Away, _any_racer),
    Command("back", "[NAME]", "Ends `!away`.", d.Back, _any_racer),
    Command("status", "", "Asks who is where, and who is awaited.", partial(d.Ask, "status")),
    Command("standings", "", "Asks for the championship table.", partial(d.Ask, "standings")),
)
