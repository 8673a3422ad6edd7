"""The two small notations of a game's file: sums such as "2d6 + pace", and rows such as "4-17"."""

from math import inf

import pyparsing as pp

from adjudicator.games.own.rulebook import FARTHEST, Sum
from parsers.text import excerpt

MOST_DICE, MOST_SIDES = 9, 1000
STAT = r"[a-z][a-z_]{0,19}"
_LONGEST = 100

_SIGN = pp.one_of("+ - – −").set_parse_action(lambda found: 1 if found[0] == "+" else -1)
_TERM = (
    pp.Regex(r"(?P<count>[0-9]*)d(?P<sides>[0-9]+)\b")
    | pp.Regex(r"(?P<number>[0-9]+)\b")
    | pp.Regex(rf"(?P<stat>{STAT})\b")
)
_SUM = pp.Group(pp.Opt(_SIGN, 1) + _TERM) + pp.Group(_SIGN + _TERM)[...]

_TOTAL = pp.Regex(r"-?[0-9]{1,9}").set_parse_action(lambda found: int(found[0]))
_ROW = (
    (_TOTAL + pp.Regex(r"or\s+less")).set_parse_action(lambda found: [-inf, found[0]])
    | (_TOTAL + pp.Regex(r"or\s+more|\+")).set_parse_action(lambda found: [found[0], inf])
    | _TOTAL + pp.one_of("- – to").suppress() + _TOTAL
    | pp.And([_TOTAL]).set_parse_action(lambda found: [found[0], found[0]])
)


def read_sum(text: str) -> Sum:
    """Raises ValueError with what would be right."""
    if len(text) > _LONGEST:
        raise ValueError(f"a sum has at most {_LONGEST} characters.")
    try:
        terms = _SUM.parse_string(text.lower(), parse_all=True)
    except pp.ParseBaseException:
        raise ValueError(
            f'"{excerpt(text)}" is not a sum. Join dice, stats and whole numbers with + and -, '
            'as in "2d6 + pace - 1".'
        ) from None
    handfuls = [(it[0], int(it["count"] or 1), int(it.sides)) for it in terms if it.sides]
    if sum(count or inf for _, count, _ in handfuls) > MOST_DICE:
        raise ValueError(f"a sum has 1 to {MOST_DICE} dice.")
    if not all(2 <= sides <= MOST_SIDES for _, _, sides in handfuls):
        raise ValueError(f"a die has 2 to {MOST_SIDES} sides.")
    number = sum(term[0] * int(term.number) for term in terms if term.number)
    if abs(number) > FARTHEST:
        raise ValueError(f"the numbers in a sum come to at most {FARTHEST} either way.")
    dice = tuple((sign, sides) for sign, count, sides in handfuls for _ in range(count))
    return Sum(dice, tuple((term[0], term.stat) for term in terms if term.stat), number)


def read_row(label: str) -> tuple[float, float]:
    """The lowest and highest totals in a row. Raises ValueError with what would be right."""
    try:
        lowest, highest = _ROW.parse_string(label.lower(), parse_all=True)
    except pp.ParseBaseException:
        raise ValueError('a row is written as "7", "4-17", "3 or less" or "18 or more".') from None
    if lowest > highest:
        raise ValueError(f'the lower total comes first, as in "{highest}-{lowest}".')
    return lowest, highest
