"""The commands that every game shares, and the forms in which a game adds its own."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any, Literal

import pyparsing as pp
from msgspec import Struct
from msgspec.structs import replace

from parsers import declarations as d
from parsers.chat.race_setup import race_setup
from parsers.chat.terms import (
    COMMA,
    DURATION,
    NUMBER,
    QUOTED_NAME,
    Problem,
    bare_name,
    choice,
    keyword,
    maybe,
    name,
    once,
)


class Command(Struct, frozen=True):
    """One form of a command. Several may share a word."""

    word: str
    usage: str
    """What follows the word, for people to read."""
    summary: str
    build: Callable[..., d.Declaration]
    """Takes the named results of `arguments`."""
    arguments: Callable[[], pp.ParserElement] = pp.Empty
    """Called on first use, since most logs hold few of the commands."""
    host_only: bool = False
    common_word: bool = False
    """Other bots use it too, so it is ours only in a league that plays its game."""
    takes_padding: bool = True
    """False where it ends or takes away something, or ends in words of the speaker's own."""
    game: str = ""
    takes_race: bool = False
    """Whether `in race NUMBER` may be added to it."""
    reason: Literal["", "optional", "needed", "all"] = ""
    """Whether `because REASON` follows it. With "all", it takes nothing but its reason."""


class CallWords(Struct, frozen=True):
    """What players call one declaration. In a phrase, `/` parts the words that can fill a place."""

    declaration: d.Declaration
    phrases: Sequence[str] = ()
    """Each is the call in itself, as "stay out" is. Its first word may end in -s or -ing."""
    names: Sequence[str] = ()
    """What is taken or gone into, such as "pit lane". If there are none, the phrases serve."""
    hints: Sequence[str] = ()
    """These may mean it, and are never enough to be sure."""
    is_asked: bool = False
    """When in doubt the host is asked, since no die will show what was meant."""


class Vocabulary(Struct, frozen=True):
    """A game's words for speech, as in "steers (verb) her snail (thing) into (way) the pits"."""

    calls: Sequence[CallWords] = ()
    verbs: Sequence[str] = ()
    """Besides those of any game, such as "take" and "choose"."""
    things: Sequence[str] = ()
    ways: Sequence[str] = ("for", "to", "into")
    stems: Sequence[str] = ()
    """What a log is searched for. A phrase that holds none adds its longest word."""


class Dialect(Struct, frozen=True):
    """What one game adds to the grammar."""

    game: str
    clauses: Callable[[], Mapping[str, pp.ParserElement]]
    """The set-up that `!race` takes, by first word. Each is `once` or `repeated`."""
    example: str
    calls: Mapping[str, str] = {}
    """The word of each call in a race, with what it does."""
    commands: tuple[Command, ...] = ()
    speech: Vocabulary = Vocabulary()
    closed_because: str = ""
    """Why no race of it can be opened, if none can."""
    has_gone: bool = False
    """Whether it is no longer a game, and is known only for the calls of its races."""

    def with_calls_of(self, other: "Dialect") -> "Dialect":
        """This dialect, with any calls of the other's that it lacks, typed and spoken."""
        if not (lacking := {d.Call(word=it) for it in other.calls if it not in self.calls}):
            return self
        ours, theirs = self.speech, other.speech
        speech = replace(
            ours,
            calls=(*ours.calls, *(it for it in theirs.calls if it.declaration in lacking)),
            verbs=tuple(dict.fromkeys((*ours.verbs, *theirs.verbs))),
            things=tuple(dict.fromkeys((*ours.things, *theirs.things))),
        )
        return replace(self, calls={**other.calls, **self.calls}, speech=speech)


def why_no_game(typed: str, dialects: Sequence[Dialect]) -> str:
    """Why a word names no game that can be raced. Blank if it does name one."""
    games = {it.game: it.closed_because for it in dialects if not it.has_gone}
    playable = ", ".join(game for game, is_closed in games.items() if not is_closed)
    return games.get(typed.lower(), f'"{typed[:24]}" is not a game. They are: {playable}.')


def registered_game(words: Sequence[str], forms: Sequence[Command]) -> str:
    """The word that has the game's place in a `!register`, if no form's own word is there."""
    if {form.usage.split()[1] for form in forms} & {word.lower() for word in words}:
        return ""
    # A name has capitals, and the game comes before the first stat and its number.
    for word, after_next in zip_longest(words[1:], words[3:], fillvalue=""):
        if word[0].isalpha() and (word.islower() or after_next.lstrip("+-").isdigit()):
            return word
    return ""


def all_commands(dialects: Sequence[Dialect]) -> list[Command]:
    # "rat-run" is tried before "rat".
    dialects = sorted(dialects, key=lambda dialect: -dialect.game.count("-"))
    summary = "Opens a race. Everything after the game is optional."
    games = (dialect for dialect in dialects if not dialect.has_gone)
    races = [_host("race", g.example, summary, _open, partial(_race, g)) for g in games]
    own = [
        replace(command, game=dialect.game)
        for dialect in dialects
        for command in (
            *(
                Command(word, "", does, partial(d.Call, "", word))
                for word, does in dialect.calls.items()
            ),
            *dialect.commands,
        )
    ]
    points = partial(_points, [dialect.game for dialect in dialects])
    usage = "NAME 5 [in GAME] reason"
    adjustments = (
        _exact("penalty", usage, "Takes championship points.", _penalty, points),
        _exact("bonus", usage, "Adds championship points.", d.Adjust, points),
    )
    return [*races, *_FOR_HOSTS, *adjustments, *_FOR_ANYONE, *own]


def _race(dialect: Dialect) -> pp.ParserElement:
    clauses = {**dialect.clauses(), "deadline": once(keyword("deadline") + DURATION("deadline"))}
    longer_name = pp.Regex(rf"(?i){re.escape(dialect.game)}-\w")

    def check_open(text: str, at: int, _: pp.ParseResults) -> None:
        if dialect.closed_because:
            raise Problem(text, at, dialect.closed_because)

    game = choice(dialect.game).add_parse_action(check_open)
    return ~longer_name + game("game") + race_setup(dialect.game, clauses)


def _open(game: str, name: str = "", deadline: int = 0, **setup: Any) -> d.Open:
    is_friendly, times = bool(setup.pop("friendly", "")), setup.pop("times", 1)
    if is_friendly and times > 1:
        raise Problem("", 0, "A friendly gives no points, so they cannot be multiplied.")
    top, heats = setup.pop("top", 0), tuple(setup.pop("heats", ()))
    return d.Open(game, name, deadline, setup, is_friendly, times, top, heats)


def _racer() -> pp.ParserElement:
    return name()("racer")


def _any_racer() -> pp.ParserElement:
    return pp.Opt(_racer())


def _mount() -> pp.ParserElement:
    new = pp.FollowedBy(keyword("new") + name("team")).set_parse_action(pp.replace_with(True))
    new_and_quoted = pp.Combine(choice("new") + QUOTED_NAME, " ", adjacent=False)
    return pp.Opt(new("new")) + (new_and_quoted | name("team"))("mount")


def _with_mine() -> pp.ParserElement:
    return keyword("with") + maybe("my snail", "my rat", "my car")


def _team() -> pp.ParserElement:
    return pp.Opt(COMMA + keyword("team") + name()("team"))


def _rolled() -> pp.ParserElement:
    roll = maybe("a") + NUMBER("value") + (keyword("of", "out of") | "/") + NUMBER("sides")
    return name(before=roll)("racer") + roll + pp.Opt(keyword("after") + _line())


def _line() -> pp.ParserElement:
    return keyword("entry") + NUMBER("entry") | maybe("line") + NUMBER("line")


def _roll_entered(**found: Any) -> d.Declaration:
    return (d.RolledAfter if found.keys() & {"line", "entry"} else d.Rolled)(**found)


_OUT = r"(?i:\(?(?:dnf|ds?q|out)\)?)"


def _placings() -> pp.ParserElement:
    """Winner first, `Wren, Tam = Bo, Kit dnf`, or with places: `2nd Tam`. It may stop anywhere."""
    end = rf"(?=(?: {_OUT})? ?(?:[,;=]|$))"
    place = pp.Regex(r"(?i)[0-9]{1,3}(?=(?:[.):]|st|nd|rd|th):? )")
    racer = QUOTED_NAME + pp.Regex(end).leave_whitespace().suppress() | bare_name(rf"[^,;=]+?{end}")
    placing = pp.Opt(place("place") + pp.Regex(r"\S+")) + pp.ungroup(racer)("racer")
    level = pp.DelimitedList(pp.Group(placing + pp.Opt(pp.Regex(_OUT)("out"))), "=")
    gap = pp.Regex("[,; ]*").suppress()
    return pp.OneOrMore(gap + pp.Group(level) + gap).set_parse_action(_placed)


def _placed(levels: pp.ParseResults) -> list[d.Placing]:
    placings, place = [], 1
    for level in levels:
        for each in level:
            place, out = int(each.place or place), each.out.lower()
            placings.append(d.Placing(each.racer, None if out else place, "q" in out))
        place += sum(placing.place == place for placing in placings[-len(level) :])
    return placings


def read_placings(text: str) -> tuple[d.Placing, ...]:
    """Raises ValueError, with the cause, if the text is no result."""
    try:
        return tuple(_placings().parse_string(text, parse_all=True))
    except pp.ParseBaseException as error:
        raise ValueError(error.msg if isinstance(error, Problem) else "") from None


def _move() -> pp.ParserElement:
    by = pp.Regex(r"[-+][0-9]{1,6}\b").set_parse_action(lambda found: int(found[0]))("by")
    to = keyword("to") + pp.Regex(r"-?[0-9]{1,6}\b").set_parse_action(lambda at: int(at[0]))("to")
    reason = maybe("because") + pp.Regex(r".{1,200}")("because")
    return name(before=by | to)("racer") + (by | to) + COMMA + reason


def _answer() -> pp.ParserElement:
    return pp.Opt(NUMBER("number") + pp.Opt(name()("name")))


def _renaming() -> pp.ParserElement:
    kind = choice("player", "team", "mount")("kind") + pp.FollowedBy(QUOTED_NAME)
    owner = keyword("of") + name()("owner")
    return pp.Opt(kind) + name()("name") + pp.Opt(owner) + "=" + name()("new_name")


def _points(games: Sequence[str]) -> pp.ParserElement:
    signed = pp.Regex(r"[-+][0-9]+").set_parse_action(_refuse_sign)
    table = keyword("in") + choice(*games)("table") + COMMA + pp.FollowedBy(pp.Regex("."))
    reason = maybe("points", "point") + pp.Opt(table) + pp.Regex(r".{1,200}")("reason")
    return name(before=signed | NUMBER)("racer") + (signed | NUMBER("points")) + reason


def _refuse_sign(text: str, at: int, found: pp.ParseResults) -> None:
    raise Problem(text, at, "Leave out the sign: !penalty takes points, and !bonus adds them.")


def _penalty(racer: str, points: int, reason: str, table: str = "") -> d.Adjust:
    return d.Adjust(racer, -points, reason, table)


def _season() -> pp.ParserElement:
    races = keyword("races") + NUMBER("races")
    return name(before=races)("name") + pp.Opt(COMMA + races)


_host = partial(Command, host_only=True)
_exact = partial(_host, takes_padding=False)

_in_race = partial(_host, takes_race=True)
_ending = partial(_in_race, takes_padding=False)
_correction = partial(_ending, reason="optional")

_FOR_HOSTS = (
    _host(
        "entrants",
        "roll",
        "Lets any roll enter its roller, until the start or `!entrants join`.",
        lambda way: d.Entrants(way == "roll"),
        lambda: choice("roll", "join")("way"),
    ),
    _host("start", "", "Closes the entries and starts the race.", d.Start),
    _in_race("next", "", "Opens the next round, where rounds are called.", d.Next),
    _in_race("resume", "", "Carries on a race that has lapsed, or no longer finishes.", d.Resume),
    _ending("finish", "", "Ends the race now, and places those still running.", d.Finish),
    _ending("abandon", "", "Ends the race with no result.", d.Abandon),
    _in_race("skip", "NAME", "Makes a racer miss this turn.", d.Skip, _racer),
    _host("proxy", "NAME", "Makes your next roll count for that racer.", d.Proxy, _racer),
    _host("for", "NAME COMMAND", "Gives a player's command for them.", d.Declaration),
    _ending("move", "NAME +2 REASON", "Moves a racer by so much, or `to 5`.", d.Move, _move),
    _in_race("yes", "[NUMBER]", "Answers a question.", partial(d.Answer, True), _answer),
    _in_race("no", "[NUMBER]", "Answers a question.", partial(d.Answer, False), _answer),
    _correction(
        "undo", "[NAME]", "Strikes the latest act, or that racer's roll.", d.Undo, _any_racer
    ),
    _correction("takeback", "", "Undoes even a penalty, an alias or the start.", d.UndoAnything),
    _correction(
        "rolled",
        "NAME 14 of 20 [after LINE]",
        "Enters a roll that the log missed, now or at that line.",
        _roll_entered,
        _rolled,
        takes_padding=True,
    ),
    _correction(
        "strike", "LINE", "Strikes that act, and rules on the rest again.", d.Strike, _line
    ),
    _correction(
        "strike",
        "deadline NUMBER",
        "Gives back a turn that ran out of time.",
        d.StrikeDeadline,
        lambda: keyword("deadline") + NUMBER("entry"),
    ),
    _correction("dq", "NAME [because REASON]", "Disqualifies a racer.", d.Disqualify, _racer),
    _correction(
        "result",
        "Wren, Tam = Bo, Isolde dnf because REASON",
        "Sets the places. Those not named follow in their order.",
        lambda placings: d.StewardsResult(tuple(placings)),
        lambda: pp.Group(_placings())("placings"),
        reason="needed",
    ),
    _correction("void", "REASON", "Makes a race count for nothing.", d.Void, reason="all"),
    _correction(
        "reinstate", "[NAME]", "Takes back a void, or that racer's `!dq`.", d.Reinstate, _any_racer
    ),
    _host(
        "enter",
        'NAME [with MOUNT] [team "Red Shells"]',
        "Joins the race for a player, even after the start.",
        d.Join,
        lambda: name("with", "team")("racer") + pp.Opt(keyword("with") + _mount()) + _team(),
    ),
    _exact(
        "season",
        "end",
        "Closes the season, names its champions, and opens the next.",
        d.EndSeason,
        lambda: keyword("end"),
    ),
    _host("season", '"391 E.S." [races 8]', "Starts or resumes a season.", d.Season, _season),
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
    _host(
        "rename",
        "OLD = NEW",
        "Shows a player, team or mount under a new name.",
        d.Rename,
        _renaming,
    ),
    _host("unalias", "NAME", "Takes that link back.", d.Unalias, lambda: name()("name")),
)

_FOR_ANYONE = (
    Command(
        "join",
        '[MOUNT] [team "Red Shells"]',
        "Enters the open race. Your mount and team are remembered.",
        d.Join,
        lambda: pp.Opt(_with_mine()) + pp.Opt(_mount()) + _team(),
    ),
    Command(
        "retire",
        "[NAME]",
        "Leaves the race. A host may name a racer.",
        d.Retire,
        _any_racer,
        takes_padding=False,
        takes_race=True,
    ),
    Command("away", "[NAME]", "Skips every turn until `!back`.", d.Away, _any_racer),
    Command("back", "[NAME]", "Ends `!away`.", d.Back, _any_racer),
    Command("status", "", "Asks who is where, and who is awaited.", partial(d.Ask, "status")),
    Command("help", "", "Asks what to do now.", partial(d.Ask, "help")),
    Command("rules", "", "Asks how the game is played.", partial(d.Ask, "rules")),
    Command("standings", "", "Asks for the championship table.", partial(d.Ask, "standings")),
)
