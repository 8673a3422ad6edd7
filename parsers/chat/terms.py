"""The pyparsing pieces that commands and spoken calls are built from, with their spelling hints."""

import re
from collections.abc import Collection, Mapping, Sequence

import pyparsing as pp

from parsers.text import NAME_LIMIT

# Slips of the fingers


def is_swap(typed: str, word: str) -> bool:
    """Two neighbouring letters have changed places."""
    at = _first_difference(typed, word)
    return typed != word and typed == word[:at] + word[at : at + 2][::-1] + word[at + 2 :]


def is_slip(typed: str, word: str, *, shortest: int = 4) -> bool:
    """One letter is swapped or doubled or, unless the word is short, wrong, missing or extra."""
    at = _first_difference(typed, word)
    if is_swap(typed, word) or (at > 0 and typed == word[:at] + word[at - 1 :]):
        return True
    one_edit = word[at + 1 :] in (typed[at + 1 :], typed[at:]) or word[at:] == typed[at + 1 :]
    return typed != word and len(word) >= shortest and one_edit


def _first_difference(typed: str, word: str) -> int:
    differences = (at for at, pair in enumerate(zip(typed, word, strict=False)) if len({*pair}) > 1)
    return next(differences, min(len(typed), len(word)))


# Terms

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_UNITS = r"s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?"
_LONGEST_DEADLINE_DAYS = 30
_BARE_WORD = r'[^\s"“”=]+'


class Problem(pp.ParseFatalException):
    """A mistake that we can name better than "this is not the usage"."""


def choice(*words: str) -> pp.ParserElement:
    """Any one of some words or phrases, in any letter case. Gives it in lower case."""
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    # Under Unicode's rules a Turkish İ would match an i, and then not be one in lower case.
    either = pp.Regex(rf"(?ai:{choices})(?![\w'’])")
    return either.set_parse_action(lambda found: found[0].lower())


def keyword(*words: str) -> pp.ParserElement:
    return choice(*words).suppress()


def spelt(*words: str) -> pp.ParserElement:
    """A `choice` that says so when it was nearly typed."""

    def hint(text: str, at: int, found: pp.ParseResults) -> None:
        _check_spelling(text, at, found[0], words, shortest=4)
        raise pp.ParseException(text, at)

    return choice(*words) | pp.Regex(r"\w+").set_parse_action(hint, call_during_try=True)


def _check_spelling(text: str, at: int, typed: str, words: Sequence[str], shortest: int) -> None:
    for meant in words:
        if is_slip(typed.lower(), meant, shortest=shortest):
            raise Problem(text, at, f'Is "{typed}" meant to be "{meant}"?')


def maybe(*words: str) -> pp.ParserElement:
    return pp.Opt(keyword(*words))


def name(*keywords: str, before: pp.ParserElement | None = None) -> pp.ParserElement:
    """A name in quotes, or bare words up to one of the keywords or to what it comes `before`."""

    def check_spelling(text: str, at: int, found: pp.ParseResults) -> None:
        for typed in found[0].split():
            _check_spelling(text, at, typed, keywords, shortest=6)

    stops = [*([keyword(*keywords)] if keywords else []), *([before] if before else [])]
    words = pp.OneOrMore(pp.Regex(_BARE_WORD), stop_on=pp.MatchFirst(stops) if stops else None)
    bare = pp.Combine(words, " ", adjacent=False)
    return QUOTED_NAME | bare.set_parse_action(check_spelling, _within_limit, _without_commas)


def bare_name(pattern: str) -> pp.ParserElement:
    return pp.Regex(pattern).set_parse_action(_within_limit)


def _without_commas(found: pp.ParseResults) -> str:
    """A name less the comma that parts it from the next clause."""
    return str(found[0].rstrip(", ") or found[0])


def _within_limit(text: str, at: int, found: pp.ParseResults) -> None:
    if len(found[0]) > NAME_LIMIT:
        raise Problem(text, at, f"A name has at most {NAME_LIMIT} characters.")


def _seconds(text: str, at: int, found: pp.ParseResults) -> int:
    amounts = re.findall(r"([0-9]+) ?([a-z])", found[0].lower())
    seconds = sum(int(amount) * _UNIT_SECONDS[unit] for amount, unit in amounts)
    if not 0 < seconds <= _LONGEST_DEADLINE_DAYS * _UNIT_SECONDS["d"]:
        raise Problem(text, at, f"A deadline is from 1 second to {_LONGEST_DEADLINE_DAYS} days.")
    return seconds


NUMBER = pp.Regex(r"[0-9]{1,9}(?!\w|[.,][0-9])").set_parse_action(lambda found: int(found[0]))
DURATION = pp.Regex(rf"(?:[0-9]{{1,9}} ?(?ai:{_UNITS}))+\b").set_parse_action(_seconds)
QUOTED_NAME = pp.Regex(r'["“”] ?[^\s"“”][^"“”]*["“”]').set_parse_action(
    lambda found: found[0][1:-1].strip(), _within_limit
)
COMMA = pp.Opt(pp.Suppress(","))


def once(clause: pp.ParserElement) -> pp.ParserElement:
    return pp.Opt(COMMA + clause)


def repeated(clause: pp.ParserElement) -> pp.ParserElement:
    return pp.ZeroOrMore(COMMA + clause)


def number(what: str, low: int, high: int) -> pp.ParserElement:
    def check(text: str, at: int, found: pp.ParseResults) -> int:
        if not low <= int(found[0]) <= high:
            raise Problem(text, at, f"{what} must be from {low} to {high}.")
        return int(found[0])

    return pp.Regex(r"[-+]?[0-9]{1,9}(?!\w|[.,][0-9])").set_parse_action(check)


def _label(word: str) -> pp.ParserElement:
    """A field's keyword as a character sheet might have it: `iq`, `I.Q.`, `IQ:` or `iq=`."""
    letters = r"\.?".join(word)
    label = pp.Regex(rf"(?ai:{letters})(?![^\W\d]|['’])\.?(?: ?[:=]| [-–—](?= ))?")
    return label.set_parse_action(pp.replace_with(word))


def fields(
    values: Mapping[str, pp.ParserElement], optional: Collection[str] = ()
) -> pp.ParserElement:
    """Keywords, each with its value, in any order. A mistake is named by its keyword."""

    def refuse(message: str) -> pp.ParserElement:
        def action(text: str, at: int, found: pp.ParseResults) -> None:
            raise Problem(text, at, message)

        return pp.Empty().set_parse_action(action, call_during_try=True)

    def collect(text: str, at: int, found: pp.ParseResults) -> None:
        given = [word for word, _ in found]
        for word in values:
            if given.count(word) > 1 or (word not in given and word not in optional):
                problem = "given twice" if word in given else "missing"
                raise Problem(text, at, f"{word} is {problem}.")
        for word, value in list(found):
            found[word] = value

    pairs = (
        _label(word) + (value | refuse(f"{word} cannot be read.")) for word, value in values.items()
    )
    gap = pp.Regex(r"[.,;|/]? ?(?i:and\b)?").suppress()
    field = pp.Group(pp.MatchFirst([*pairs, spelt(*values)]))
    return (pp.ZeroOrMore(gap + field) + COMMA).set_parse_action(collect)
