"""league.toml: written with comments, read with every mistake named by its key."""

import re
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import tomlkit
from msgspec import inspect
from tomlkit.exceptions import TOMLKitError

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.settings import game_files
from adjudicator.settings.model import SECTIONS, Settings
from adjudicator.settings.toml import parse
from adjudicator.settings.whole_file import write_whole
from parsers.chat.wordings import RollWording, TemplateError
from parsers.logs.catalogue import OWN, all_formats
from parsers.logs.format import Format
from parsers.logs.shapes import pattern_of
from parsers.messages import PARTY_DICE
from parsers.text import code_page, decode, excerpt
from parsers.threads import catalogue as threads
from parsers.threads.posts import Platform

FILE_NAME = "league.toml"

_HEADING = (
    "This league's settings. Change a value and save: a running watcher picks it up. "
    "A race keeps the rules that it started with."
)
_SECTIONS = {
    title: [field for kind in kinds for field in msgspec.structs.fields(kind)]
    for title, kinds in SECTIONS.items()
}
_FIELDS = {field.name: field for fields in _SECTIONS.values() for field in fields}
_TEMPLATES: dict[str, Callable[[str], object]] = {
    "roll_wordings": partial(RollWording, OWN),
    "line_shapes": pattern_of,
    "chat_shapes": partial(pattern_of, needs=("name", "text")),
    "dice_wordings": partial(RollWording, OWN, implied={"name": ""}),
    "dice_selectors": threads.check_selector,
}


def read_changes(changes: Sequence[str]) -> dict[str, Any]:
    """Each is `key=value`, where text needs no quotes, and a list no brackets."""
    values = {}
    for key, _, text in (change.partition("=") for change in changes):
        if text != text.encode(errors="replace").decode():
            raise BadInput(f"--set: {excerpt(key)} is given bytes that are not text.")
        for written in (text, f"[{text}]", f'"{text}"', f'["{text}"]'):
            with suppress(TOMLKitError):
                value = tomlkit.value(written.strip()).unwrap()
                if not _mistake(key.strip(), value):
                    values[key.strip()] = value
                    break
                values.setdefault(key.strip(), value)
        if mistake := _mistake(key.strip(), values.get(key.strip(), text)):
            raise BadInput(f"--set: {mistake}")
    return values


def read(
    folder: Path, warn: Callable[[str], None] = lambda _: None, before: Settings | None = None
) -> Settings:
    """league.toml, and the league's game files. A mistake in one of those is only warned of."""
    settings = _read(folder / FILE_NAME)
    if before and before.game_files:
        settings |= {"games": dict(before.game_files)}
    return with_games(settings, folder, warn)


def with_games(settings: Settings, folder: Path, warn: Callable[[str], None]) -> Settings:
    """The settings with the game files as they are now. One with a mistake stays as it was."""
    earlier, files = dict(settings.game_files), dict[str, str]()
    for file in game_files.read(folder):
        for mistake in file.mistakes:
            warn(mistake)
        data = file.data or earlier.get(file.name, "")
        has_room = len(files) < game_files.MOST_FILES or file.name in GAMES
        if data or (has_room and game_files.is_a_name(file.name)):
            files.setdefault(file.name, data)
    return settings if files == earlier else settings | {"games": files}


def _read(path: Path) -> Settings:
    return _checked(parse(path).unwrap(), f"{path}: ") if path.exists() else Settings()


def _checked(values: dict[str, Any], where: str = "") -> Settings:
    for key, value in values.items():
        if mistake := _mistake(key, value):
            raise BadInput(f"{where}{mistake}")
    settings = Settings(values)
    try:
        for game in GAMES.values():
            settings.of_game(game)
    except msgspec.ValidationError as error:  # A catalogue checks its own entries, by key.
        raise BadInput(f"{where}{error}") from None
    return settings


def write(folder: Path, **changes: object) -> None:
    """Creates the file if need be, and changes some keys, leaving the host's own edits alone."""
    path = folder / FILE_NAME
    document = parse(path) if path.exists() else tomlkit.parse(template())
    changes = {key: value for key, value in changes.items() if document.get(key) != value}
    if changes or not path.exists():
        document.update(changes)
        write_whole(path, tomlkit.dumps(document).replace("\r\n", "\n"))


def change(folder: Path, key: str, value: object) -> None:
    """Raises BadInput, and leaves the file as it was, if the value will not do."""
    _checked({key: value})
    write(folder, **{key: value})


def mask(folder: Path, masked: Callable[[Any], Any]) -> None:
    if (path := folder / FILE_NAME).exists():
        before = decode(path.read_bytes()).replace("\r\n", "\n")
        if (text := masked_text(before, masked)) != before:
            write_whole(path, text)


def masked_text(text: str, masked: Callable[[Any], Any]) -> str:
    """The file's text with other names in its comments, and in the settings that name players."""
    text = re.sub(r"(?m)^[ \t]*#.*|(?<= )#[^'\"\n]*$", lambda comment: masked(comment[0]), text)
    try:
        document = tomlkit.parse(text)
    except TOMLKitError:  # It may be a backup of a file with a mistake in it.
        return str(masked(text))
    for key, value in document.unwrap().items():
        if key in ("hosts", "me", "name") and masked(value) != value:
            document[key] = masked(value)
    return tomlkit.dumps(document)


def template() -> str:
    paragraphs = [_comment(_HEADING)]
    for title, fields in _SECTIONS.items():
        paragraphs.append(f"\n# ---- {title} ----")
        for field in fields:
            help_text = field.type.__metadata__[-1].description
            paragraphs.append("\n".join([_comment(help_text), *_default_lines(field)]))
    return "\n\n".join(paragraphs) + "\n"


def _default_lines(field: msgspec.structs.FieldInfo) -> list[str]:
    """A table is written with dotted keys, so that a key added below it is not swallowed."""
    if field.default is msgspec.NODEFAULT:
        values = {f"{field.name}.{key}": item for key, item in field.default_factory().items()}
    else:
        values = {field.name: msgspec.to_builtins(field.default)}
    return [f"{key} = {tomlkit.item(value).as_string()}" for key, value in values.items()]


def _comment(text: str) -> str:
    return textwrap.fill(text, 96, initial_indent="# ", subsequent_indent="# ")


def _mistake(key: str, value: Any) -> str | None:
    if key not in _FIELDS:
        meant = get_close_matches(key.lower(), _FIELDS, 1)
        advice = f"Is it meant to be {meant[0]}?" if meant else f"They are {', '.join(_FIELDS)}."
        return f"{excerpt(key)} is not a setting. {advice}"
    try:
        msgspec.convert(value, _FIELDS[key].type)
    except msgspec.ValidationError:
        expected = _expected(inspect.type_info(_FIELDS[key].type))
        return f"{key} must be {expected}, not {excerpt(repr(value))}."
    if key == "dice" and value != "first":
        sources: list[Format | Platform] = [*all_formats(), *map(threads.platform, threads.NAMES)]
        kinds = {kind for source in sources for kind in source.kinds}
        if value not in (choices := ("first", *sorted(kinds), PARTY_DICE, OWN)):
            return f"dice must be {_one_of(choices)}, not {excerpt(repr(value))}."
    if key == "encoding":
        try:
            code_page(value)
        except (LookupError, ValueError):
            return f'encoding must be a code page, such as "cp1251", not {excerpt(repr(value))}.'
    for written in value if key in _TEMPLATES else ():
        try:
            _TEMPLATES[key](written)
        except TemplateError as error:
            return f'{key} cannot hold "{excerpt(written)}": {error}.'
    return None


def _expected(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata():
            return _expected(kind.type)
        case inspect.LiteralType():
            return _one_of(kind.values)
        case inspect.VarTupleType():
            return f"a list in [brackets], each item {_expected(kind.item_type)}"
        case inspect.DictType():
            return "lines of the form its comment shows, each with some text in quotes"
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType():
            return f"a whole number from {kind.ge} to {kind.le}"
        case inspect.StrType(pattern=None):
            return "some text in quotes"
    return "as its comment describes"


def _one_of(choices: tuple[Any, ...]) -> str:
    return " or ".join(f'"{choice}"' for choice in choices)
