"""How a rat race is set up in chat, and how careers are managed there."""

import pyparsing as pp

from adjudicator.games.rat import acts
from adjudicator.games.rat.rats import ATTRIBUTES, CUPS, UNSANCTIONED
from parsers.chat.terms import announcing, choice, fields, keyword, maybe, name, number, once, spelt
from parsers.commands import Command, Dialect, Phrase


def _cups() -> dict[str, pp.ParserElement]:
    cups = (*CUPS, UNSANCTIONED)
    possessive = pp.Regex(rf"(?ai:(?:{'|'.join(CUPS)})['’]s)")
    possessive.set_parse_action(lambda found: found[0][:-2].lower())
    return dict.fromkeys(cups, once((possessive | spelt(*cups))("cup") + maybe("cup")))


def _allocation() -> pp.ParserElement:
    rat = maybe("for", "to", "on") + name()("rat")
    attribute = maybe("to", "in") + spelt(*ATTRIBUTES)("attribute")
    return attribute + pp.Opt(rat) | name(before=attribute)("rat") + attribute


def _spoken_allocation() -> pp.ParserElement:
    point = keyword("my", "the", "a", "one", "their") + maybe("new") + keyword("point")
    put = announcing("put", "puts", "putting") | announcing("spend", "spends", "spending")
    where = keyword("in", "into", "on", "to") + choice(*ATTRIBUTES)("attribute")
    rat = keyword("for") + ~keyword("now") + name()("rat")
    return (put + point | point + maybe("goes")) + where + pp.Opt(rat) + maybe("please")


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
            acts.Allocate,
            _allocation,
        ),
        Command(
            "cheese",
            "RAT",
            "Resets your rat to Base. Its points are gone for good.",
            acts.Cheese,
            lambda: name()("rat"),
            takes_padding=False,
        ),
        Command(
            "rats",
            "[NAME]",
            "Asks for the sheets of your rats, or of a player's or a rat's.",
            acts.AskRats,
            lambda: pp.Opt(name()("name")),
            common_word=True,
        ),
        Command(
            "register",
            "NAME rat Brie zoomies 4 guts 2 [plus 4]",
            "Sets a rat's sheet. Attributes not named are 1, and `plus` counts unspent points too.",
            acts.RegisterRat,
            _registration,
            host_only=True,
        ),
    ),
    phrases=(Phrase(acts.Allocate, _spoken_allocation, ("point",)),),
)
