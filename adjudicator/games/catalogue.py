"""The games that can be raced: the standard ones, and those that a league's files describe."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.games.car.game import CAR
from adjudicator.games.game import Game
from adjudicator.games.rat.game import RAT
from adjudicator.games.snail.game import SNAIL
from parsers.commands import Dialect, all_commands
from parsers.text import excerpt

GAMES = {game.name: game for game in (SNAIL, RAT, CAR)}
"""The standard games. `settings.games` adds the league's files, `league.games` those that it has
raced too, and `race.game` is a race's own as it was at the start."""

GameFiles = tuple[tuple[str, str], ...]
"""Each game file's name, with its data as JSON. That is blank if the file has a mistake."""

_EXAMPLES = Path(__file__).parent / "own" / "examples"


def examples() -> list[str]:
    """What a game's file can start from."""
    return [*sorted(path.stem for path in _EXAMPLES.glob("*.toml")), *GAMES]


def example_file(example: str) -> str:
    from adjudicator.games.house import house_file

    if example in GAMES:
        return house_file(example)
    heading = "# Change what you like, and save. A line that starts with # is only a note.\n"
    return heading + (_EXAMPLES / f"{example}.toml").read_text("utf-8")


def games_with(files: GameFiles) -> Mapping[str, Game]:
    return GAMES | {name: game_of(name, file) for name, file in files if file}


def dialects_with(files: GameFiles, raced: GameFiles) -> list[Dialect]:
    """What chat can say under today's files, and in races that have kept other ones (O1)."""
    dialects = {name: game.dialect for name, game in games_with(files).items()}
    for name in (name for name, file in files if not file):
        dialect = dialects.get(name, Dialect(name, dict, name))
        dialects[name] = replace(dialect, closed_because=_has_a_mistake(name))
    for name, file in raced:
        dialect = dialects.get(name, Dialect(name, dict, name, has_gone=True))
        dialects[name] = dialect.with_calls_of(game_of(name, file).dialect)
    return list(dialects.values())


def game_named(typed: str, games: Mapping[str, Game], files: GameFiles) -> Game:
    if (name := typed.lower()) in games:
        return games[name]
    if (name, "") in files:
        raise BadInput(_has_a_mistake(name))
    raise BadInput(f'"{excerpt(typed)}" is not a game. They are: {", ".join(games)}.')


def _has_a_mistake(name: str) -> str:
    return f"The league's {name}.toml has a mistake, which `adjudicator games` shows."


def game_of(name: str, file: str) -> Game:
    """The game that a file's data describes or, with none, the standard one.

    Raises ValueError, which names the key of each mistake on a line of its own.
    """
    return _described(name, file) if file else GAMES[name]


@lru_cache(1024)
def _described(name: str, file: str) -> Game:
    # Most leagues have no game file, and need not wait for these to load.
    from adjudicator.games.house import house_game
    from adjudicator.games.own.game import own_game

    written = msgspec.json.decode(file)
    base = written.get("based_on")
    if name in GAMES and base != name:
        raise ValueError(
            f'based_on: a file with this name changes the standard game, so it needs based_on = "'
            f'{name}". For another game, give the file another name.'
        )
    if base is None:
        commands = all_commands([game.dialect for game in GAMES.values()])
        return replace(own_game(name, written, {it.word for it in commands}), file=file)
    game = house_game(name, written)
    # Its careers are its base's, and so are the commands for them.
    dialect = game.dialect if name == base else replace(game.dialect, commands=())
    return replace(game, dialect=dialect, base=base, file=file)
