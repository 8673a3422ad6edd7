"""What follows the game in `!race`: a name, and clauses. No mistaken rule passes for a name."""

import re
from collections.abc import Mapping
from typing import NoReturn

import pyparsing as pp

from parsers.chat.terms import COMMA, QUOTED_NAME, Problem, choice, keyword, name, number, once

_MOST_HEATS = 50

# The words that a host may use for a rule, whether or not any game has such a rule.
_RULES = (
    r"(?:lap|length|distance|spot|fulm|(?:pit ?)?stop|pit|short ?cut|safety|track|straight|corner"
    r"|curve|difficulty|obstacle|deadline|timer|timeout|point|prize|rule)s?|rounds|crashes|dice"
    r"|friendly|(?:un)?(?:ranked|sanctioned|scored)|(?:beginner|intermediate|champion)\W?s?"
)
_MEASURES = (
    rf"{_RULES}|long|top|max|min|(?:space|square|met(?:er|re)|turn|limit|second|minute|team|racer"
    r"|player)s?"
)
_NUMBER = r"[0-9]{1,4}|one|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty"
_NUMBERED_IN_NAMES = (
    r"heat|race|round|stage|leg|week|day|night|season|part|cup|gp|\w*final|test|no|of"
)

_ANYWHERE = re.compile(
    rf"\b(?:no|without|(?![0-9]{{4}} (?-i:[A-Z]))(?:{_NUMBER}))[ -]?(?:{_MEASURES})\b"
    rf"|\b(?:{_MEASURES})[ :=]*+(?:[-+x]?(?!20[0-9]{{2}})(?:{_NUMBER})|off)\b"
    r"|\b(?:beginner|intermediate|champion)\W?s?\W? cup\b"
    rf"|(?:^|,)\W*+(?:(?:and|with|but|as|an?) )*+(?:{_RULES})\W*(?:,|$)",
    re.IGNORECASE,
)
# A title has capitals, so these count only in lower case.
_IN_A_NAME = re.compile(
    rf"\b(?:{_RULES}|[xd][0-9]+|[0-9]+(?:[xsmh]|secs?|mins?)|(?:no|without) [a-z]+)(?![\w'’])"
    rf"|(?<![\w'’])(?!(?:{_NUMBERED_IN_NAMES})\b)[a-z]+:? (?:[-+]?[0-9]{{1,3}}|off|on$)\b"
    r"|(?<![\w-])[0-9]{1,3}(?: [a-z]+s|[-–][0-9]{1,3})\b|^[0-9]{1,3}$|[a-z]:\w|(?:^| )--?[a-z]"
)


def states_a_rule(words: str) -> bool:
    """Whether words are meant as a rule of the race even among prose, as "no pit stops" is."""
    return bool(_ANYWHERE.search(words))


def _events() -> list[pp.ParserElement]:
    """The clauses that every game has. Their words alone do not end a name: "Top Snail Cup"."""
    by = pp.Regex(r"(?i)[x×*]").suppress()
    times = keyword("points") + by + number("What points are multiplied by", 1, 10)("times")
    double = keyword("double points").add_parse_action(pp.replace_with(2))("times")
    heat = QUOTED_NAME | pp.Regex(r"(?i)(?:(?:heat|race) )?[0-9]{1,9}\b")
    heats = pp.Group(pp.DelimitedList(heat, pp.Regex(r"(?i),? ?and\b|,"), max=_MOST_HEATS))
    top = keyword("top") + number("The number who go through", 1, 200)("top")
    final = top + keyword("of", "from") + heats("heats")
    return [once(choice("friendly")("friendly")), once(times | double), once(final)]


def race_setup(game: str, clauses: Mapping[str, pp.ParserElement]) -> pp.ParserElement:
    """The clauses in any order. A name in quotes may go anywhere, and a bare one comes first."""

    def refuse(text: str, at: int, found: pp.ParseResults) -> NoReturn:
        words = ", ".join([*clauses, "friendly", "points x2", 'top 3 of "Heat"'])
        allowed = f"A {game} race takes {words}, and any name in quotes."
        raise Problem(text, at, f'!race cannot be read at "{found[0][:40]}". {allowed}')

    def check_name(text: str, at: int, found: pp.ParseResults) -> None:
        is_quoted = text[at:].lstrip().startswith(('"', "“", "”"))
        if not is_quoted and (states_a_rule(found[0]) or _IN_A_NAME.search(found[0])):
            refuse(text, at, found)

    distinct = [*{id(clause): clause for clause in clauses.values()}.values(), *_events()]
    any_clause = pp.MatchFirst(it.expr for it in distinct if isinstance(it, pp.ParseElementEnhance))
    first = name(*clauses, before=any_clause).add_parse_action(check_name)
    rest = pp.FollowedBy(pp.StringEnd()) | pp.Each(distinct)  # Each is slow to find nothing.
    setup = first("name") + rest | pp.Each([*distinct, once(QUOTED_NAME("name"))])
    return setup + COMMA + pp.Opt(pp.Regex(r"\S+").set_parse_action(refuse))
