"""Commands that show the stored league, back it up, and put a backup back."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from adjudicator.cli import options, output
from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.league.racer_sheets import sheets_of
from adjudicator.output import documents, layout
from adjudicator.output.markup import MARKUPS, plain
from adjudicator.output.views import view_of
from adjudicator.race.replay import legs_of
from adjudicator.race.rulings import Ruling

_CUPS = [cup for game in GAMES.values() for cup in game.divisions]

_markup = click.option(
    "--format",
    "markup",
    type=click.Choice(list(MARKUPS), case_sensitive=False),
    default="text",
    help="The markup to print in, for a forum or a spreadsheet.",
)
_picture = click.option(
    "--picture", type=options.PATH, metavar="FILE.png", help="Save a picture too."
)


@click.command()
@click.argument("race", nargs=-1, metavar="[RACE]")
@_markup
@_picture
@options.league
@options.as_json
def races(
    race: tuple[str, ...], markup: str, picture: Path | None, folder: Path, as_json: bool
) -> None:
    """List the league's races or, given one's name or number, show it in full."""
    from adjudicator.library import open_league

    if picture and not race:
        raise BadInput("Name the race to picture: adjudicator races 1 --picture race.png")
    if as_json and not picture:
        options.check_league_exists(folder)
        reader = open_league(folder)
        output.show_json(reader.race(" ".join(race)) if race else reader.races())
        return
    if not race:
        with options.opened(folder, reading=True) as file, file.reading() as league:
            sheets = league.names.shown(file.record.sheets())
        output.show([MARKUPS[markup](layout.race_list(sheets))])
        return
    with options.opened(folder, reading=True) as file, file.reading() as league:
        sheet = file.record.find_race(" ".join(race))
        replayed = (
            file.record.race(sheet)
            if picture or sheet.status == "running" or sheet.uncorrected
            else None
        )
        view = view_of(replayed, league) if replayed else None
        legs = legs_of(replayed) if replayed and picture else []
        found = sheet, file.record.rulings_in(sheet.number), file.record.changed_posts(sheet), legs
        sheet, stored, changed, legs = league.names.shown(found)
        rulings = [(ruling, file.journal.name_of(ruling.origin.log)) for ruling in stored]
    if picture:
        from adjudicator.output.pictures import race_picture

        if not (view and view.lanes):
            raise BadInput(
                f"{sheet.title} never started, or not under today's rules, so has no picture."
            )
        output.save_picture(picture, race_picture(view, legs))
    if as_json:
        output.show_json(open_league(folder).race(sheet.number))
    else:
        post = MARKUPS[markup](layout.race(sheet, view))
        output.show(
            [post, *_by_file(rulings), *(f"\n  {it.report}" for it in changed)]
            if markup == "text"
            else [post]
        )


def _by_file(rulings: Sequence[tuple[Ruling, str | None]]) -> Iterator[str]:
    last_file = None
    for ruling, file in rulings:
        if last_file is None or (file and file != last_file):
            last_file = file or ""
            yield f"\n  From {file or 'the terminal'}"
        yield f"  {layout.ruling_line(ruling, numbered=True)}"


@click.command()
@click.option(
    "--game",
    metavar="NAME",
    help="The default is the game raced last.",
)
@click.option("--season", metavar="NAME", help="The default is the current season.")
@click.option("--cup", type=click.Choice(_CUPS, case_sensitive=False), help="Count only this cup.")
@_markup
@_picture
@options.league
@options.as_json
def standings(
    game: str | None,
    season: str | None,
    cup: str | None,
    markup: str,
    picture: Path | None,
    folder: Path,
    as_json: bool,
) -> None:
    """Show the racers' and teams' tables."""

    with options.opened(folder, reading=True) as file, file.reading() as league:
        found = file.record.find_standings(league, game, season, cup or "")
    if picture:
        from adjudicator.output.pictures import season_picture

        output.save_picture(picture, season_picture(found))
    if as_json:
        output.show_json(documents.standings(found))
    else:
        output.show([MARKUPS[markup](layout.season(found))])


@click.command()
@click.argument("name", nargs=-1, required=True, metavar="NAME")
@options.league
@options.as_json
def sheet(name: tuple[str, ...], folder: Path, as_json: bool) -> None:
    """Show a racer's or a mount's results, titles, head-to-head and career."""
    from adjudicator.library import open_league

    wanted = options.name(" ".join(name))
    if as_json:
        output.show_json(open_league(folder).sheet(wanted))
        return
    with options.opened(folder, reading=True) as file, file.reading() as league:
        sheets = sheets_of(wanted, league, file.record.sheets())
    paragraphs: list[str] = []
    for own in sheets:
        careers = ("\n".join(layout.career_lines(career, own.game)) for career in own.careers)
        paragraphs += map(league.with_prefix, careers)
        paragraphs += [plain(layout.form(own))] if own.results or not own.careers else []
    output.show(["\n\n".join(paragraphs)])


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
    output.show([f"Restored {file}", *([backups.what_follows(str(kept))] if kept else [])])
