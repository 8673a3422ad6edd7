"""A league's `games` folder, in which each TOML file is a game."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES, example_file, examples, game_of
from adjudicator.games.game import Game
from adjudicator.settings.model import Settings
from adjudicator.settings.toml import parse
from adjudicator.settings.whole_file import write_whole
from adjudicator.windows import is_device
from parsers.text import excerpt

FOLDER = "games"
MOST_FILES = 50
NAME_RULE = (
    "A game's name is one word for !race: up to 24 of a-z, 0-9, - and _, starting with a letter."
)
_SYNTAX = (
    'Words, dice and rows go in "straight quotes", and what is in { braces } stays on one line, '
    "with commas between its parts."
)


class GameFile(Struct, frozen=True):
    """One file, as it was read."""

    path: Path
    data: str = ""
    """As JSON. Blank if it has a mistake."""
    mistakes: tuple[str, ...] = ()
    """Each begins with the path."""

    @property
    def name(self) -> str:
        return name_of(self.path)


def name_of(path: Path) -> str:
    return path.name.lower().removesuffix(".txt").removesuffix(".toml")


def is_a_name(name: str) -> bool:
    return re.fullmatch(r"[a-z][a-z0-9_-]{0,23}(?<!-)", name) is not None


def paths_in(league: Path) -> list[Path]:
    """Notepad may add .txt to a name, and other editors leave hidden files about."""
    found = sorted((league / FOLDER).glob("[!.~#]*"))
    return [path for path in found if path.name.lower().endswith((".toml", ".toml.txt"))]


def read(league: Path) -> Iterator[GameFile]:
    first: dict[str, Path] = {}
    for count, path in enumerate(paths_in(league), 1):
        if (other := first.setdefault(name_of(path), path)) != path:
            yield _mistaken(path, f"{other.name} is the same game. Rename or remove one of them.")
        elif count > MOST_FILES:
            yield _mistaken(path, f"a league has at most {MOST_FILES} game files.")
        else:
            yield _read(path)


def summary(game: Game) -> str:
    if not game.file:
        return game.title
    if game.base:
        return f"{game.title}: the {game.base} game, with house rules"
    return f"{game.title}: {game.wording.rules(game.course(), Settings().of_game(game)[0])}"


def copy(example: str, new: str, league: Path) -> Path:
    """Writes an example as a new game's file, and never over another."""
    example, name = example.lower(), name_of(Path(new)) if Path(new).name == new else ""
    if example not in examples():
        raise BadInput(
            f'"{excerpt(example)}" is not an example. They are: {", ".join(examples())}.'
        )
    if not is_a_name(name):
        raise BadInput(f'"{excerpt(new)}" cannot be the name. {NAME_RULE}')
    if is_device(name):  # On any system, since a league may be handed on.
        raise BadInput(f"Windows allows no file called {name}. Choose another name.")
    if name in GAMES and name != example:
        raise BadInput(f"{name} is a standard game. Choose another name.")
    if held := next((path for path in paths_in(league) if name_of(path) == name), None):
        raise BadInput(f"{held} is there already. Edit it, or choose another name.")
    (league / FOLDER).mkdir(parents=True, exist_ok=True)
    with (path := league / FOLDER / f"{name}.toml").open("x", encoding="utf-8") as file:
        file.write(example_file(example))
    return path


def rewrite(path: Path, text: str) -> None:
    """Raises BadInput, and leaves the file as it was, if the new text has a mistake."""
    with TemporaryDirectory() as scratch:
        write_whole(draft := Path(scratch, path.name), text)
        if mistakes := _read(draft).mistakes:
            raise BadInput(" ".join(it.removeprefix(f"{draft}: ") for it in mistakes))
    write_whole(path, text)


def _read(path: Path) -> GameFile:
    if not is_a_name(name := name_of(path)):
        return _mistaken(path, f"rename the file. {NAME_RULE}")
    if not path.is_file():
        return _mistaken(path, "it is not a file.")
    try:
        data = msgspec.json.encode(parse(path, _SYNTAX).unwrap()).decode()
        game_of(name, data)
    except BadInput as error:
        return GameFile(path, mistakes=(str(error),))
    except OSError as error:
        return _mistaken(path, f"{error.strerror}.")
    except (OverflowError, RecursionError, msgspec.MsgspecError) as error:
        return _mistaken(path, f"it cannot be read: {excerpt(str(error))}.")
    except ValueError as error:
        return _mistaken(path, *str(error).split("\n"))
    return GameFile(path, data)


def _mistaken(path: Path, *mistakes: str) -> GameFile:
    return GameFile(path, mistakes=tuple(f"{path}: {mistake}" for mistake in mistakes))
