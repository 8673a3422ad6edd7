"""Commands for a league's game files: checking them, and starting one from an example."""

from pathlib import Path

import click
from click.core import ParameterSource

from adjudicator.cli import options, output
from adjudicator.errors import BadInput
from adjudicator.games.catalogue import examples, games_with
from adjudicator.games.prose import counted
from adjudicator.settings import game_files


@click.group(invoke_without_command=True)
@options.league
@click.pass_context
def games(context: click.Context, folder: Path) -> None:
    """List the league's games, and check their files.

    Each file games/NAME.toml in the league's folder is a game, which `!race NAME` opens.
    """
    if context.invoked_subcommand:
        return
    files = list(game_files.read(folder))
    found = games_with(tuple((file.name, file.data) for file in files if file.data))
    width = max(map(len, found))
    output.show([f"{name:{width}}  {game_files.summary(game)}" for name, game in found.items()])
    usable = (file for file in files if file.data)
    if remarks := [f"{file.path}: {it}" for file in usable for it in found[file.name].remarks]:
        output.show(["", *remarks])
    if mistaken := [file for file in files if file.mistakes]:
        output.show(["", *(mistake for file in mistaken for mistake in file.mistakes)])
        raise BadInput(f"{counted(len(mistaken), 'game file')} cannot be used until mended.")
    output.show(
        [
            f"\nGame files go in {folder / game_files.FOLDER}",
            f"To start one: adjudicator games copy EXAMPLE NEW, from {', '.join(examples())}.",
        ]
    )


@games.command("copy")
@click.argument("example")
@click.argument("new")
@options.league
@click.pass_context
def _copy(context: click.Context, example: str, new: str, folder: Path) -> None:
    """Write an example, or a standard game's numbers, as a file to edit.

    EXAMPLE is sprint, horses, board, steeplechase, chocobo or draw, or else snail, rat or car.
    """
    if context.parent and context.get_parameter_source("folder") != ParameterSource.COMMANDLINE:
        folder = context.parent.params["folder"]  # --league may come before `copy`.
    path = game_files.copy(example, new, folder)
    name = game_files.name_of(path)
    output.show(
        [
            f"Wrote {path}",
            f"Edit it, check it with `adjudicator games`, and open a race with !race {name}",
        ]
    )
