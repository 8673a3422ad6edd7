"""Where names are, in any act, ruling, sheet or view, and how to put others in their place."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Any, Literal, TypeVar, get_origin

from msgspec import Struct, structs

from adjudicator.journal.entries import Entry
from parsers import declarations as d

T = TypeVar("T")

Kind = Literal["player", "team", "mount", "anybody", "title", "words"]
"""What a field holds. `anybody` is a name as it was typed, and a `title` a race's or a season's."""
Swap = Callable[[Kind, str, str], str]
"""Gives the text to put in a field, from its kind, its text, and the player whom it is about."""

_FIELDS: dict[Kind | None, str] = {
    "player": """
        who host hosts player players owner owners driver proxy partner rival borrower lender
        lenders other others loser winner winners asked awaited shares stats results racer racers
        taker Stake.backs
        bills owed account bracket nickname nick regulars tags speakers Join.racer
        guess Throw.racer Speaker.name Alias.name Unalias.name Link.name Claim.name Account.name
        Home.name Obeyed.name DiceRequest.name Roll.name Imitation.name Speech.name
    """,
    "team": "team dormant_teams",
    "mount": """
        mount rat rats car car_name stake eligible Rat.name Buy.name Purchase.name Loan.name
        CarDeed.name CarSheet.name NameCar.name CarNamed.old_name Sell.item
    """,
    "anybody": """
        Bet.backs Bet.rival_backs
        AboutRacer.racer RolledAfter.racer Placing.racer Reinstate.racer Undo.racer Adjust.racer
        Transfer.racer AskRats.name AskGarage.name Stake.name rival_stake Rename.name new_name
        Answer.name on_behalf
    """,
    "title": "season title heats Open.name Sheet.name Results.name Season.name SeasonFact.name",
    "words": """
        message words reason purpose notes details outlook reminder prompt problem advice content
        text sentence sentences heading embeds command changes Log.name Author.id Account.id
    """,
    None: "Due.purpose Refusal.reason",
}
"""By a field's name or, where that is not enough, by its class's too."""
_KINDS = {field: kind for kind, fields in _FIELDS.items() for field in fields.split()}
_IN_STATS: dict[str, Kind] = {"name": "mount", "lenders": "player"}
_WORD = re.compile(r"\w+|[^\w\s]")
_LONGEST_NUMBER = 10
"""More digits than that are an account's id."""
_SUBJECT = re.compile(r"(?:^|[.:\]] )\Z")


def swapped(value: T, swap: Swap, kind: Kind | None = None, owner: str = "") -> T:
    """A value with its names swapped, at any depth. It is the very same value if none was."""
    new: Any = value
    if isinstance(value, str):
        new = swap(kind, value, owner) if kind and value else value
    elif isinstance(value, Struct):
        owner, changes = owner_of(value) or owner, {}
        for field, own_kind in fields_of(type(value)).items():
            old = getattr(value, field)
            walk = _stats if field == "stats" else swapped
            if old and (it := walk(old, swap, own_kind, owner)) is not old:
                changes[field] = it
        return structs.replace(value, **changes) if changes else value
    elif isinstance(value, dict):
        new = dict(swapped(list(value.items()), swap, kind, owner))
    elif isinstance(value, tuple) and hasattr(value, "_make"):
        named = zip(value._fields, value, strict=True)  # type: ignore[attr-defined]
        new = value._make(swapped(it, swap, _KINDS.get(field), owner) for field, it in named)
    elif isinstance(value, list | tuple):
        new = type(value)(swapped(item, swap, kind, owner) for item in value)
    return value if new == value else new


def players_named(entry: Entry) -> list[str]:
    """Those whom a command enters, registers or links."""
    is_naming = isinstance(entry.act, d.Alias | d.Join | d.GameAct)
    return players_in((entry.act, d.Join(entry.on_behalf))) if is_naming else []


def players_in(value: object) -> list[str]:
    found: list[str] = []

    def take(kind: Kind, text: str, _owner: str) -> str:
        found.extend([text] * (kind == "player"))
        return text

    swapped(value, take)
    return found


def _stats(stats: dict[str, Any], swap: Swap, kind: Kind | None, _owner: str) -> dict[str, Any]:
    """A race keeps each racer's stats as plain JSON."""
    new = {
        swapped(racer, swap, kind): {
            key: swapped(it, swap, _IN_STATS.get(key), racer) for key, it in own.items()
        }
        for racer, own in stats.items()
    }
    return stats if new == stats else new


@cache
def fields_of(struct: type[Struct]) -> dict[str, Kind | None]:
    """Those that could hold a name, or hold something that does."""

    def kind_of(field: str) -> Kind | None:
        labels = (*(f"{base.__name__}.{field}" for base in struct.__mro__), field)
        return next((_KINDS[label] for label in labels if label in _KINDS), None)

    return {
        field.name: kind_of(field.name)
        for field in structs.fields(struct)
        if field.type not in (int, bool, float) and not _is_fixed(field.type)
    }


def _is_fixed(annotation: Any) -> bool:
    """Whether its text is one of a few words of our own."""
    options = (annotation, *getattr(annotation, "__args__", ())[:1])
    return any(get_origin(option) is Literal for option in options)


def owner_of(value: Struct) -> str:
    """The player whom something is about, and so whose mount it names."""
    names = (getattr(value, field, "") for field in ("racer", "owner", "driver", "who"))
    return next((name for name in names if name and isinstance(name, str)), "")


def size_of(name: str) -> int:
    """How many words and marks it has."""
    return len(_WORD.findall(name))


def in_words(
    text: str,
    sizes: Iterable[int],
    swap: Callable[[str, str], str | None],
    longer: Collection[str],
) -> str:
    """Some text with names swapped, unless they are only part of a word or of a `longer` name.

    `swap` is offered each run of words of those sizes, with the text before it. The `longer` names
    are in lower case.
    """
    words, sizes = [word.span() for word in _WORD.finditer(text)], sorted(sizes, reverse=True)
    parts, done = list[str](), 0
    for at, (start, _) in enumerate(words):
        for end in (words[at + size - 1][1] for size in sizes if at + size <= len(words)):
            new = swap(text[start:end], text[:start]) if start >= done else None
            if new is not None and _is_a_name(text, start, end, longer):
                parts += text[done:start], new
                done = end
    return "".join((*parts, text[done:])) if parts else text


def _is_a_name(text: str, start: int, end: int, longer: Collection[str]) -> bool:
    before, name, after = text[:start].casefold(), text[start:end].casefold(), text[end:].casefold()
    if name.isdecimal() and len(name) <= _LONGEST_NUMBER:
        # Anywhere else, it is far likelier to be a roll.
        is_subject = _SUBJECT.search(before) and not after.startswith((",", "."))
        if not (is_subject or after.startswith(("'s", " wins"))):
            return False
    around = (other.partition(name) for other in longer if name in other and name != other)
    return not any(before.endswith(head) and after.startswith(tail) for head, _, tail in around)
