"""Rat racing as chat and spreadsheets meet it: cups, commands, and rosters of rats."""

import re
from collections.abc import Mapping
from functools import partial

import pyparsing as pp
from msgspec.structs import replace

from adjudicator.games.game import Blank, Form, Game, Roster
from adjudicator.games.play import Event
from adjudicator.games.rat import handbook, wording
from adjudicator.games.rat.careers import Allocate, AskRats, Cheese, RatCareers, RegisterRat
from adjudicator.games.rat.rulebook import ATTRIBUTES, CUPS, STANDARD, Rulebook
from adjudicator.games.rat.rules import UNSANCTIONED, Cup, Rat, RatRace, SoundsLikeACup, Switches
from adjudicator.games.rat.speech import SPEECH
from adjudicator.games.rulebook import Reworded
from parsers.chat.terms import fields, keyword, maybe, name, number, once, spelt
from parsers.commands import Command, Dialect
from parsers.declarations import GameAct, Open
from parsers.text import NAME_LIMIT


def _cups() -> dict[str, pp.ParserElement]:
    cups = (*CUPS, UNSANCTIONED)
    cup, mark = f"(?:{'|'.join(CUPS)})", "['’‘`´ʼ′]"
    # "Champions" alone is more likely a part of the race's name.
    titles = rf"(?:the )?{cup}{mark}?s?{mark}? cup|{cup}(?:{mark}s|s{mark})|(?-i:{cup}s)"
    title = pp.Regex(rf"(?ai:{titles})(?!\w)")
    title.set_parse_action(lambda found: next(it for it in CUPS if it in found[0].lower()))
    return dict.fromkeys(cups, once((title | spelt(*cups))("cup") + maybe("cup")))


def _allocation() -> pp.ParserElement:
    rat = maybe("for", "to", "on") + name()("rat")
    attribute = maybe("to", "in") + spelt(*ATTRIBUTES)("attribute")
    return attribute + pp.Opt(rat) | name(before=attribute)("rat") + attribute


def _registration() -> pp.ParserElement:
    stats = {word: number(word, 0, 99) for word in (*ATTRIBUTES, "plus")}
    owner = name(before=keyword("rat"))("owner") + keyword("rat")
    return owner + name(*stats)("rat") + fields(stats, optional=stats)


DIALECT = Dialect(
    game="rat",
    clauses=_cups,
    example='rat "Spring Cup" beginner',
    commands=(
        Command(
            "allocate",
            "guts [RAT]",
            "Spends a rat's point on Zoomies, Gumption, Rotundity or Guts.",
            Allocate,
            _allocation,
        ),
        Command(
            "cheese",
            "RAT",
            "Resets your rat to Base. Its points are gone for good.",
            Cheese,
            lambda: name()("rat"),
            takes_padding=False,
        ),
        Command(
            "rats",
            "[NAME]",
            "Asks for the sheets of your rats, or of a player's or a rat's.",
            AskRats,
            lambda: pp.Opt(name()("name")),
            common_word=True,
        ),
        Command(
            "register",
            "NAME rat Brie zoomies 4 guts 2 [plus 4]",
            "Sets a rat's sheet. Attributes not named are 1, and `plus` counts unspent points too.",
            RegisterRat,
            _registration,
            host_only=True,
        ),
    ),
    speech=SPEECH,
)

_FORMS = (
    Form(
        "Spend a point",
        "for {} allocate",
        [Blank("On", choices=ATTRIBUTES, is_needed=True), Blank("Rat", kind="name")],
    ),
    Form(
        "Set a rat's sheet",
        "register {} rat",
        [
            Blank("Rat", kind="name", is_needed=True),
            *(Blank(word.title(), f"{word} {{}}", "number", "1") for word in ATTRIBUTES),
        ],
    ),
)


# A roster of rats that raced before the league's records began (R9)


_REQUIRED = ("owner", "rat")


def _read_row(champion: int, row: Mapping[str, str]) -> RegisterRat:
    for column in _REQUIRED:
        if not 0 < len(row.get(column, "")) <= NAME_LIMIT:
            raise ValueError(f"its {column} needs a name of 1 to {NAME_LIMIT} characters")
    zoomies, gumption, rotundity, guts = (_number(a, row.get(a) or "1") for a in ATTRIBUTES)
    named = {"": None, "base": 0, "champion": champion}
    cell = row.get("plus", "")
    plus = named[cell.lower()] if cell.lower() in named else _number("plus", cell)
    return RegisterRat(row["owner"], row["rat"], zoomies, gumption, rotundity, guts, plus, True)


def _number(column: str, cell: str) -> int:
    found = re.fullmatch(r"'?\+?([0-9]{1,3})(?:[.,]0+)?", cell)
    if not found:
        raise ValueError(f'its {column} is "{cell[:20]}", and must be a whole number')
    return int(found[1])


_COLUMNS: dict[str, tuple[str, ...]] = {
    "owner": ("player", "racer", "owner name", "player name", "character"),
    "rat": ("name", "rat name", "mount"),
    **dict.fromkeys(ATTRIBUTES, ()),
    "plus": ("plus value", "points"),
}


def _remark_on_name(opening: Open, catalogue: object) -> tuple[Open, list[Event]]:
    sounds_like_one = re.search(rf"\b(?:cup\b|{'|'.join(CUPS)})", opening.name, re.IGNORECASE)
    return opening, [SoundsLikeACup("R9")] if sounds_like_one and not opening.setup else []


def _least_for_cup(owner: str, course: Cup) -> list[GameAct]:
    points = course.book.career.taken_by(course.cup).start if course.cup in CUPS else 0
    each, spare = divmod(points, len(ATTRIBUTES))
    zoomies, gumption, rotundity, guts = (1 + each + (index < spare) for index in range(4))
    return [RegisterRat(owner, f"{owner}'s rat", zoomies, gumption, rotundity, guts)]


def _edges(rat: Rat, course: Cup) -> dict[str, Rat]:
    return {f"+1 {it.title()}": replace(rat, **{it: rat.value(it) + 1}) for it in ATTRIBUTES}


def game_of(book: Rulebook) -> Game:
    class Careers(RatCareers):
        career = book.career

    return Game(
        name="rat",
        title="Rat racing",
        rules_version=1,
        switches=Switches,
        course=partial(Cup, book=book),
        prepare=_remark_on_name,
        start=RatRace,
        figure="rat",
        stats=Rat,
        careers=Careers,
        roster=Roster(_COLUMNS, _REQUIRED, partial(_read_row, book.career.most_points)),
        stat_cards=partial(handbook.stat_cards, book),
        plain_rules=partial(handbook.rules, book),
        dialect=DIALECT,
        blanks=lambda _: [Blank("Cup", choices=(*CUPS, UNSANCTIONED), is_needed=True)],
        forms=lambda _: _FORMS,
        first_mount="{} Jr",
        wording=Reworded(wording, book),
        dice=(book.die, *book.hosts_dice),
        hosts_die="".join(f"d{sides}" for sides in book.hosts_dice),
        assume=_least_for_cup,
        edges=_edges,
        team_seats=book.team_seats,
        divisions=CUPS,
        prompt=wording.prompt,
    )


RAT = game_of(STANDARD)
