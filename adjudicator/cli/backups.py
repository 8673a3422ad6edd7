"""Commands that back the league up, and put a backup back."""

from pathlib import Path

import click

from adjudicator.cli import options, output


@click.command()
@click.argument("file", type=options.PATH, required=False)
@options.league
def backup(file: Path | None, folder: Path) -> None:
    """Save the league's record and settings as one file, which holds no secrets.

    FILE may be a folder. The default is a dated file in the league's folder.
    """
    from adjudicator.store import backups

    output.show([f"The league is backed up in {backups.back_up(folder, file)}"])


@click.command()
@click.argument("file", type=options.PATH)
@options.league
def restore(file: Path, folder: Path) -> None:
    """Put a backup in the league's place, and keep what it replaces.

    It works when the league is damaged or missing, and while `watch` runs.
    """
    from adjudicator.store import backups

    kept = backups.restore(folder, file)
    output.show([f"Restored {file}", *([f"What it replaced is kept in {kept}"] if kept else [])])
