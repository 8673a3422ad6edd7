"""Commands on finished logs."""

from contextlib import ExitStack
from pathlib import Path

import click
import msgspec

from adjudicator.cli import options
from adjudicator.games.prose import counted
from adjudicator.intake.batch import survey
from adjudicator.posts import documents, layout, markup
from parsers.formats.base import Format

_files = click.argument("files", nargs=-1, required=True, type=options.PATH, metavar="FILE...")


@click.command("import")
@_files
@options.hosts
@click.option(
    "--season",
    metavar="NAME",
    callback=lambda _context, _option, typed: options.name(typed) if typed else "",
    help="The season that these races belong to.",
)
@options.league
@options.log_format
@options.as_json
def import_(
    files: tuple[Path, ...],
    hosts: tuple[str, ...],
    season: str,
    folder: Path,
    log_format: Format | None,
    as_json: bool,
) -> None:
    """Add finished logs to the league, oldest first.

    A FILE may be gzipped, or a folder. A log counts once, under any name.
    """
    from adjudicator.settings import file as settings_file
    from adjudicator.store.importing import import_logs
    from adjudicator.store.league_file import open_league

    settings = options.read_settings(folder, hosts)
    with options.Progress("Checking") as progress:
        logs = survey(files, log_format, progress)
    if not settings.reading.hosts:
        raise options.no_host()
    with open_league(folder, settings) as league_file, options.Progress("Importing") as progress:
        imported = import_logs(league_file, logs, season, progress)
    if not imported.held_back:
        settings_file.write(folder, hosts=list(settings.reading.hosts))

    sheets = [sheet for sheet in imported.races.values() if sheet.status != "skipped"]
    if as_json:
        counts = {"accepted": imported.accepted, "refused": imported.refused}
        races = list(map(documents.race, sheets))
        options.show_json({"races": races, "acts": counts, "notes": imported.notes})
    elif imported.accepted or imported.refused:
        acts = f"{counted(imported.accepted, 'act')} accepted, {imported.refused} refused"
        summary = (
            f"Imported {counted(len(sheets), 'race')} from {counted(len(logs), 'log')}: {acts}."
        )
        options.show([*markup.columns(layout.race_list(sheets).grids[0]), *imported.notes, summary])
    else:
        nothing = "Nothing new: the league has these logs already, or they hold no race."
        options.show(imported.notes or [nothing])


@click.command()
@_files
@options.hosts
@click.option(
    "--league",
    "folder",
    type=options.PATH,
    metavar="DIR",
    help="Use the set-up and corrections that this league has stored for these races.",
)
@click.option("--full", is_flag=True, help="List every ruling, not only refusals and corrections.")
@options.log_format
@options.as_json
def audit(
    files: tuple[Path, ...],
    hosts: tuple[str, ...],
    folder: Path | None,
    full: bool,
    log_format: Format | None,
    as_json: bool,
) -> None:
    """Replay logs and report on their races. Changes nothing.

    With no host named, whoever opened a race is taken as its host.
    """
    from adjudicator.audit import replay, report

    settings = options.read_settings(folder, hosts)
    with options.Progress("Checking") as progress:
        logs = survey(files, log_format, progress)
    with ExitStack() as stack:
        precedent = None
        if folder:
            from adjudicator.audit.precedent import Precedent
            from adjudicator.store.league_file import open_copy

            precedent = Precedent(stack.enter_context(open_copy(folder, settings)).record)
        progress = stack.enter_context(options.Progress("Auditing"))
        found = replay.audit(logs, settings, precedent, progress)
    if as_json:
        options.show_json(report.as_json(found))
    else:
        options.show(report.as_text(found, full=full))


@click.command()
@click.argument("file", type=options.PATH)
@options.league
@options.log_format
@options.as_json
def check(file: Path, folder: Path, log_format: Format | None, as_json: bool) -> None:
    """Say which format a log is, what was read in it, and which lines nearly were."""
    from adjudicator.audit import check as checking
    from adjudicator.settings.file import FILE_NAME

    settings = options.read_settings(folder)
    logs = survey([file], log_format)
    checks = [checking.check(log, settings, str(folder / FILE_NAME)) for log in logs]
    if as_json:
        options.show_json({"logs": msgspec.to_builtins(checks)})
    else:
        options.show(["\n\n".join("\n".join(checking.as_text(found)) for found in checks)])
