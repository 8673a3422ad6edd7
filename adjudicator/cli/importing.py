"""Commands that add finished logs, results or a roster to the league."""

from pathlib import Path

import click

from adjudicator.cli import options, output
from adjudicator.errors import BadInput
from adjudicator.output import documents, layout, markup
from adjudicator.reconstruction.card import Card
from adjudicator.sources.finished import Finished, Forced
from adjudicator.sources.folders import Location


@click.command("import")
@options.files
@options.hosts
@options.me
@options.encoding
@click.option(
    "--season",
    metavar="NAME",
    callback=lambda _context, _option, typed: options.name(typed) if typed else "",
    help="The season that these races belong to.",
)
@click.option(
    "--game",
    metavar="NAME",
    help="The game of a CSV of results.",
)
@click.option("--merge", is_flag=True, help="Accept what would change a finished race's result.")
@options.race_card
@options.league
@options.log_format
@options.as_json
def import_(
    files: tuple[Location, ...],
    hosts: tuple[str, ...],
    me: str,
    encoding: str,
    season: str,
    game: str | None,
    merge: bool,
    card: Card,
    folder: Path,
    log_format: Forced,
    as_json: bool,
) -> None:
    """Add finished logs to the league, or a CSV of results.

    A FILE may be gzipped, or a folder. A log counts once, under any name.
    """
    from adjudicator.importing import import_files

    if card.announced and not card.race:
        raise BadInput("--announced goes with --race here. To judge a result, use `audit`.")
    settings = options.read_settings(folder, hosts, me=me, encoding=encoding, season=season)

    def logs() -> list[Finished]:
        found = options.survey(files, log_format, settings, folder)
        if not (settings.reading.hosts or card.race):
            raise options.no_host()
        return found

    with output.Progress("Importing") as progress:
        imported = import_files(folder, settings, files, logs, game, card, progress, merge=merge)
    if as_json:
        counts = {"accepted": imported.accepted, "refused": imported.refused}
        races = list(map(documents.race, imported.races))
        output.show_json({"races": races, "acts": counts, "notes": imported.notes})
    else:
        table = markup.columns(layout.race_list(imported.races).grids[0]) if imported.races else []
        output.show([*table, *imported.report])


@click.command()
@click.argument("file", type=options.PATH)
@options.encoding
@options.league
@options.as_json
def roster(file: Path, encoding: str, folder: Path, as_json: bool) -> None:
    """Register careers from a CSV file. One that has moved on since it was registered is kept."""
    from adjudicator.importing import import_roster
    from adjudicator.sources.spreadsheets import read_roster

    acts = read_roster(file, options.read_settings(folder, encoding=encoding))
    with options.opened(folder) as opened:
        made = import_roster(opened, file, acts)
        rulings = opened.league.names.shown(made)
    if as_json:
        output.show_json({"rulings": [documents.ruling(ruling, None) for ruling in rulings]})
    else:
        output.show([ruling.message for ruling in rulings] or ["The roster has no rows."])
