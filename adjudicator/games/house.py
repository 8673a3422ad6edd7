"""House rules (O12): one of the built-in games with other numbers, read from a host's file.

Both the reading and the commented file follow the declarations in each game's `rulebook`.
"""

import json
import textwrap
from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

import msgspec
from msgspec import Struct, inspect
from msgspec.structs import FieldInfo, fields, replace

from adjudicator.games.car import game as car
from adjudicator.games.car import rulebook as car_book
from adjudicator.games.game import Game
from adjudicator.games.rat import game as rat
from adjudicator.games.rat import rulebook as rat_book
from adjudicator.games.rulebook import Numbers, require
from adjudicator.games.snail import game as snail
from adjudicator.games.snail import rulebook as snail_book
from parsers.text import NAME_LIMIT, excerpt, plain

_BASES: dict[str, tuple[Numbers, Callable[[Any], Game]]] = {
    "snail": (snail_book.STANDARD, snail.game_of),
    "rat": (rat_book.STANDARD, rat.game_of),
    "car": (car_book.STANDARD, car.game_of),
}
_Section = TypeVar("_Section", bound=Struct)


def house_game(name: str, written: Mapping[str, Any]) -> Game:
    """The game in a parsed file. Raises ValueError, starting with the key that is wrong."""
    changes = dict(written)
    base = changes.pop("based_on", None)
    is_known = isinstance(base, str) and base in _BASES
    require(is_known, "based_on", f"it must be {_one_of(_BASES)}, not {_shown(base)}.")
    standard, game_of = _BASES[base]
    original = game_of(standard)

    title = changes.pop("title", original.title if name == base else name.capitalize())
    is_title = isinstance(title, str) and 0 < len(plain(title)) <= NAME_LIMIT
    require(is_title, "title", f"it must be 1 to {NAME_LIMIT} characters, in quotes.")
    for setting in (*fields(original.switches), *fields(original.catalogue)):
        require(
            setting.name not in changes, setting.name, "it is a setting. Put it in league.toml."
        )

    book = _changed(standard, changes)
    book.check()
    for key in standard.league_wide if name != base else ():
        advice = f"every {base} game shares it. Change it in {base}.toml instead."
        require(getattr(book, key) == getattr(standard, key), key, advice)
    game = game_of(book)
    example = game.dialect.example.replace(base, name, 1)
    dialect = replace(game.dialect, game=name, example=example)
    return replace(game, name=name, title=plain(title), dialect=dialect)


def house_file(base: str) -> str:
    """A commented file with every key of a built-in game at its standard value."""
    standard, game_of = _BASES[base]
    title = game_of(standard).title
    heading = _comment(
        f"House rules for {title}. Change a value after its = sign, and save. Lines like this "
        "one are only notes, and a key that you delete keeps its standard value. "
        f"Named {base}.toml, this file replaces the league's own game. Under any other name it "
        "is one more game, with its own championship."
    )
    naming = f"{_comment('What the game is called in posts and tables.')}\n# title = {_toml(title)}"
    return (
        "\n\n".join([heading, f"based_on = {_toml(base)}", naming, *_paragraphs(standard)]) + "\n"
    )


# Reading


def _changed(standard: _Section, written: Any, path: str = "") -> _Section:
    """The standard values, with those that are written in their place."""
    declared = {field.name: field for field in fields(standard)}
    changes = {}
    for key, value in written.items():
        _check_known(key, declared, path)
        if isinstance(section := getattr(standard, key), Struct):
            first = section.__struct_fields__[0]
            example = f"{first} = {_toml(getattr(section, first))}"
            advice = f"it is a heading. Write [{path}{key}], and below it a line such as {example}."
            require(isinstance(value, Mapping), path + key, advice)
            changes[key] = _changed(section, value, f"{path}{key}.")
        else:
            changes[key] = _converted(value, declared[key], path + key)
    return replace(standard, **changes)


def _check_known(key: str, known: Collection[str], path: str) -> None:
    if key not in known:
        meant = get_close_matches(key.lower(), known, 1)
        advice = f"Is it meant to be {meant[0]}?" if meant else f"The keys are {', '.join(known)}."
        if path and not meant:
            advice += " A key that belongs to no [heading] goes above the first one."
        raise ValueError(f"{path}{excerpt(key)}: there is no such key. {advice}")


def _converted(value: Any, field: FieldInfo, key: str) -> Any:
    try:
        converted = msgspec.convert(value, field.type)
    except msgspec.ValidationError:
        expected = _expected(inspect.type_info(field.type))
        raise ValueError(f"{key}: it must be {expected}, not {_shown(value)}.") from None
    if isinstance(converted, tuple):
        for row, item in zip(value, converted, strict=True):
            for inner in row if isinstance(item, Struct) else ():
                _check_known(inner, item.__struct_fields__, f"{key}.")
    return converted


def _expected(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata():
            return _expected(kind.type)
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType():
            return f"a whole number from {kind.ge} to {kind.le}"
        case inspect.LiteralType():
            return _one_of(kind.values)
        case inspect.VarTupleType(min_length=least, max_length=most):
            count = most if least == most else f"{least or 0} to {most}"
            return f"a list in [brackets] of {count} items, each {_expected(kind.item_type)}"
        case inspect.StructType():
            keys = (f"{field.name} = {_expected(field.type)}" for field in kind.fields)
            return f"{{ {', '.join(keys)} }}"
    assert isinstance(kind, inspect.StrType)
    return f"text in quotes, of up to {kind.max_length} characters"


def _one_of(choices: Collection[Any]) -> str:
    return " or ".join(map(_toml, choices))


def _shown(value: object) -> str:
    return excerpt(json.dumps(value, default=str, ensure_ascii=False))


# Writing


def _paragraphs(section: Struct, path: str = "") -> Iterator[str]:
    """A section's own keys come first, since a heading takes every key below it."""
    values = [(field, getattr(section, field.name)) for field in fields(section)]
    for field, value in sorted(values, key=lambda pair: isinstance(pair[1], Struct)):
        note = _comment(get_args(field.type)[-1].description)
        if isinstance(value, Struct):
            yield f"\n{note}\n[{path}{field.name}]"
            yield from _paragraphs(value, f"{path}{field.name}.")
        else:
            yield f"{note}\n{field.name} = {_toml(value)}"


def _toml(value: object) -> str:
    match value:
        case Struct():
            pairs = msgspec.structs.asdict(value).items()
            return f"{{ {', '.join(f'{key} = {_toml(item)}' for key, item in pairs)} }}"
        case (Struct(), *_):
            return "".join(["[\n", *(f"    {_toml(row)},\n" for row in value), "]"])
    return json.dumps(value, ensure_ascii=False)


def _comment(text: str) -> str:
    return textwrap.fill(text, 96, initial_indent="# ", subsequent_indent="# ")
