"""Commands that add finished logs, results or a roster to the league."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from adjudicator.cli import options, output
from adjudicator.errors import BadInput
from adjudicator.games.catalogue import game_named
from adjudicator.games.prose import counted
from adjudicator.output import documents, layout, markup
from adjudicator.reconstruction.card import Card
from adjudicator.sources.finished import Forced
from adjudicator.sources.folders import holds_threads

if TYPE_CHECKING:
    from adjudicator.importing import Imported
    from adjudicator.store.league_file import LeagueFile

_NOTHING_NEW = (
    "Nothing new: it was all read before, or it has no commands. "
    "For races that were run without them, see `adjudicator audit`."
)
_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".ods")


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
    files: tuple[options.Source, ...],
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
    from adjudicator import importing
    from adjudicator.sources.spreadsheets import read_results
    from adjudicator.store.league_file import open_league

    if card.announced and not card.race:
        raise BadInput("--announced goes with --race here. To judge a result, use `audit`.")
    settings = options.read_settings(folder, hosts, me=me, encoding=encoding, season=season)
    paths = [path for path in files if isinstance(path, Path)]
    is_sheet = game or any(path.suffix.lower() in _SPREADSHEETS for path in paths)
    if is_sheet and paths == list(files) and not any(holds_threads(path, None) for path in paths):
        sheets = {path: read_results(path, settings.reading.encoding) for path in paths}
        if game is None:
            raise BadInput(f"{files[0]}: say which game these results are of, as in --game snail.")
        game = game_named(game, settings.games, settings.game_files).name
        with open_league(folder, settings) as league:
            imported = importing.import_spreadsheets(league, sheets, game)
            _finish(imported, league, folder)
    else:
        logs = options.survey(files, log_format, settings, folder)
        if not (settings.reading.hosts or card.race):
            raise options.no_host()
        with open_league(folder, settings) as league, output.Progress("Importing") as progress:
            if card.race:
                imported = importing.import_reconstructed(league, logs, card, progress, merge=merge)
            else:
                imported = importing.import_logs(league, logs, progress, merge=merge)
            _finish(imported, league, folder)
    _show(imported, as_json)


def _finish(imported: "Imported", file: "LeagueFile", folder: Path) -> None:
    """Remembers the hosts, and puts the names as they are to be shown."""
    from adjudicator.settings import file as settings_file

    with file.reading() as league:
        masked = file.journal.forgotten.masked
        imported.races = league.names.shown(imported.races)
        imported.notes = masked(imported.notes)
    if not imported.held_back:
        hosts = masked(file.settings.reading.hosts, "player")
        settings_file.write(folder, hosts=list(dict.fromkeys(hosts)))


def _show(imported: "Imported", as_json: bool) -> None:
    sheets = imported.races
    if as_json:
        counts = {"accepted": imported.accepted, "refused": imported.refused}
        races = list(map(documents.race, sheets))
        output.show_json({"races": races, "acts": counts, "notes": imported.notes})
    elif sheets or imported.accepted or imported.refused:
        acts = f": {counted(imported.accepted, 'act')} accepted, {imported.refused} refused"
        has_acts = bool(imported.accepted or imported.refused)
        summary = f"Imported {counted(len(sheets), 'race')}{acts * has_acts}."
        output.show([*markup.columns(layout.race_list(sheets).grids[0]), *imported.notes, summary])
    else:
        output.show(imported.notes or [_NOTHING_NEW])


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
