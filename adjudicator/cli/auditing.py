"""Commands that look at logs and dice, and change nothing."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from adjudicator.cli import options, output
from adjudicator.errors import BadInput
from adjudicator.output import markup
from adjudicator.reconstruction.card import Card
from adjudicator.sources.finished import Forced
from adjudicator.sources.folders import Location, location

if TYPE_CHECKING:
    from adjudicator.store.league_file import LeagueFile


@click.command()
@options.files
@options.hosts
@options.me
@options.encoding
@options.race_card
@click.option(
    "--only", metavar="RACE", default="", help="Report on this race alone, by name or number."
)
@click.option(
    "--set", "changes", multiple=True, metavar="SWITCH=VALUE", help="Replay under another switch."
)
@click.option(
    "--server-log",
    "server_logs",
    multiple=True,
    type=options.PATH,
    metavar="FILE",
    help="Check each roll against its /roll commands.",
)
@click.option("--report", type=options.PATH, metavar="FILE.html", help="Write a report to hand on.")
@click.option(
    "--post",
    type=click.Choice(["markdown", "bbcode", "text"]),
    help="Print only the verdict on --announced, short enough for one Discord message.",
)
@click.option(
    "--league",
    "folder",
    type=options.PATH,
    metavar="DIR",
    help="Use the set-up and corrections that this league has stored for these races.",
)
@click.option("--full", is_flag=True, help="List every ruling, and everybody's dice.")
@options.log_format
@options.as_json
def audit(
    files: tuple[Location, ...],
    hosts: tuple[str, ...],
    me: str,
    encoding: str,
    card: Card,
    only: str,
    changes: tuple[str, ...],
    server_logs: tuple[Path, ...],
    report: Path | None,
    post: str | None,
    folder: Path | None,
    full: bool,
    log_format: Forced,
    as_json: bool,
) -> None:
    """Replay logs and report on their races. Changes nothing.

    Several people's logs of one race are merged, and the first one given is believed.
    With no host named, whoever opened a race is taken as its host. For a log with no commands, it
    lists what looks like a race, to be audited with --race.
    """
    from adjudicator.audit import report as reports
    from adjudicator.audit.case import investigate
    from adjudicator.audit.replay import Request
    from adjudicator.audit.server_log import set_apart

    if report and report.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"{report}: a report's name must end in .html")
    if post and (as_json or not card.announced):
        raise BadInput(
            '--post prints a verdict, so it needs --announced "Wren, Tam", and no --json.'
        )
    if folder and not folder.exists():
        output.warn_once(f"{folder}: there is no league here, so the standard rules are used.")
    settings, overrides = options.read_settings(folder, hosts, me=me, encoding=encoding), {}
    if changes:
        from adjudicator.settings.file import read_changes

        overrides = read_changes(changes)
    logs, from_server = set_apart(options.survey(files, log_format, settings | overrides, folder))
    from_server += options.survey(server_logs, None, settings, folder)
    with ExitStack() as stack:

        def copy_league() -> "LeagueFile":
            from adjudicator.store.league_file import open_copy

            return stack.enter_context(open_copy(folder or Path(), settings))

        progress = stack.enter_context(output.Progress("Auditing"))
        given = [("--league", folder), ("--format", log_format and log_format.name), ("--me", me)]
        given += [("--encoding", encoding)]
        given += (("--host", host) for host in hosts)
        again = tuple(str(word) for option in given if option[1] for word in option)
        copy, league = copy_league if folder and _has_record(folder) else None, str(folder or "")
        request = Request(logs, settings, card, copy, overrides, again, league, len(files) == 1)
        case = investigate(request, from_server, only, progress)
    if report:
        from adjudicator.audit.page import as_html

        report.write_bytes(as_html(case).encode())
    if as_json:
        output.show_json(reports.as_json(case))
    elif post:
        from adjudicator.audit.statement import statement

        output.show([statement(case, is_public=True).post(post)])
    else:
        output.show([reports.as_text(case, full=full)])


def _has_record(folder: Path) -> bool:
    """A folder with only settings has nothing to line a log up with, so its audit can hurry."""
    from adjudicator.store.damage import has_record
    from adjudicator.store.database import FILE_NAME

    return has_record(folder / FILE_NAME)


@click.command()
@click.argument("file", type=location)
@options.me
@options.encoding
@options.league
@options.log_format
@options.as_json
def check(
    file: Location,
    me: str,
    encoding: str,
    folder: Path,
    log_format: Forced,
    as_json: bool,
) -> None:
    """Say which format a log is, what was read in it, and which lines nearly were."""
    from adjudicator.audit import check as checking
    from adjudicator.settings.file import FILE_NAME

    settings = options.read_settings(folder, me=me, encoding=encoding)
    logs = options.survey([file], log_format, settings, folder)
    checks = checking.check(logs, settings, str(folder / FILE_NAME))
    with suppress(BadInput), options.opened(folder, reading=True) as league:
        checks = league.record.forgotten().masked(checks)
    if as_json:
        output.show_json({"logs": msgspec.to_builtins(checks)})
    else:
        output.show(["\n\n".join("\n".join(checking.as_text(found)) for found in checks)])


@click.command()
@click.argument("race", nargs=-1, metavar="[RACE]")
@click.option("--season", metavar="NAME", help="The default is the current season.")
@options.league
@options.as_json
def fairness(race: tuple[str, ...], season: str | None, folder: Path, as_json: bool) -> None:
    """Test each player's dice, over a stored race or a season."""
    from adjudicator.audit import fairness as dice
    from adjudicator.audit.report import luck_post

    with options.opened(folder, reading=True) as file, file.reading() as league:
        if race:
            rulings = file.record.rulings_in(file.record.find_race(" ".join(race)).number)
        else:
            name = file.record.find_standings(league, season=season).season
            rulings = file.record.throws_of(name)
        luck = league.names.shown(dice.fairness(rulings, league))
    if as_json:
        output.show_json({"fairness": msgspec.to_builtins(luck)})
    else:
        output.show([markup.plain(luck_post(luck)) if luck else "No rolls are stored for that."])
