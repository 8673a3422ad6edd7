"""Commands on careers."""

from pathlib import Path

import click

from adjudicator.cli import options, output
from adjudicator.errors import BadInput
from adjudicator.output import documents


@click.command()
@click.argument("name", nargs=-1, required=True, metavar="NAME")
@options.league
@options.as_json
def sheet(name: tuple[str, ...], folder: Path, as_json: bool) -> None:
    """Show a player's or a mount's career, with its history."""
    from adjudicator.output import documents, layout, views

    wanted = options.name(" ".join(name))
    with options.opened(folder, reading=True) as file, file.reading() as league:
        sheets = views.sheets_of(wanted, league)
    if not sheets:
        raise BadInput(f'No player or mount called "{wanted}" has a career in this league.')
    if as_json:
        output.show_json({"sheets": list(map(documents.career, sheets))})
    else:
        output.show(["\n\n".join("\n".join(layout.career_lines(s, league)) for s in sheets)])


@click.command()
@click.argument("file", type=options.PATH)
@options.encoding
@options.league
@options.as_json
def roster(file: Path, encoding: str, folder: Path, as_json: bool) -> None:
    """Register careers from a CSV file. One that has moved on since it was registered is kept."""
    from adjudicator.importing import import_roster
    from adjudicator.sources.spreadsheets import read_roster

    acts = read_roster(file, options.read_settings(folder, encoding=encoding).reading.encoding)
    with options.opened(folder) as league:
        rulings = import_roster(league, file, acts)
    if as_json:
        output.show_json({"rulings": [documents.ruling(ruling, None) for ruling in rulings]})
    else:
        output.show([ruling.message for ruling in rulings] or ["The roster has no rows."])
