"""Commands on the stored league."""

from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from adjudicator.cli import options
from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.games.prose import quoted
from adjudicator.posts import documents, paste, text
from adjudicator.posts.view import view_of
from parsers.declarations import Ask

if TYPE_CHECKING:
    from adjudicator.intake.desk import Desk
    from adjudicator.store.league_file import LeagueFile


@click.command()
@click.argument("race", nargs=-1, metavar="[RACE]")
@options.league
@options.as_json
def races(race: tuple[str, ...], folder: Path, as_json: bool) -> None:
    """List the league's races or, given one's name or number, show it in full."""
    from adjudicator.posts import board
    from adjudicator.store.league_file import open_league
    from adjudicator.store.lookup import find_race

    with open_league(folder, options.read_settings(folder)) as league, league.reading() as desk:
        if not race:
            sheets = league.record.sheets()
            if as_json:
                options.show_json({"races": list(map(documents.race, sheets))})
            else:
                options.show(
                    text.race_list(sheets) or [f"The league in {folder} has no races yet."]
                )
            return
        sheet = find_race(league.record, " ".join(race))
        rulings = [
            (r, desk.logs.name_of(r.origin.log)) for r in league.record.rulings_in(sheet.number)
        ]
        running = None
        if sheet.status == "running" and (replayed := league.record.race(sheet)):
            running = view_of(replayed, desk.league)
    if as_json:
        entries = [documents.ruling(*ruling) for ruling in rulings]
        refused = [entry for entry in entries if not entry["accepted"]]
        options.show_json(
            {"races": [documents.race(sheet) | {"rulings": entries}], "refused": refused}
        )
        return
    state = [line.plain for line in board.race_lines(running)[1:]] if running else None
    lines = [*text.race_heading(sheet), "", *(state or text.results(sheet))]
    last_file = None
    for ruling, file in rulings:
        if last_file is None or (file and file != last_file):
            last_file = file or ""
            lines += ["", f"  From {file or 'the terminal'}"]
        lines.append(f"  {text.ruling_line(ruling)}")
    options.show(lines)


@click.command()
@click.option(
    "--game",
    type=click.Choice(list(GAMES), case_sensitive=False),
    help="The default is the game raced last.",
)
@click.option("--season", metavar="NAME", help="The default is the current season.")
@click.option(
    "--cup",
    type=click.Choice(
        [cup for game in GAMES.values() for cup in game.divisions], case_sensitive=False
    ),
    help="Count only this cup's races.",
)
@options.league
@options.as_json
def standings(
    game: str | None, season: str | None, cup: str | None, folder: Path, as_json: bool
) -> None:
    """Show the racers' and teams' tables."""
    from adjudicator.store.league_file import open_league
    from adjudicator.store.lookup import find_standings

    with open_league(folder, options.read_settings(folder)) as league, league.reading() as desk:
        found = find_standings(league.record, desk.league, game, season, cup or "")
    if as_json:
        options.show_json(documents.standings(found))
    else:
        options.show(text.standings_tables(found))


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@options.hosts
@click.option("--race", metavar="RACE", help="Which race it is for, if several are running.")
@options.league
@options.as_json
def say(
    words: tuple[str, ...], hosts: tuple[str, ...], race: str | None, folder: Path, as_json: bool
) -> None:
    """Give a host command, as if in chat: adjudicator say "!skip Wren".

    It works while `watch` runs. The ! may be left off.
    """
    from adjudicator.intake import terminal
    from adjudicator.store.league_file import open_league
    from adjudicator.store.lookup import find_race, find_standings

    settings = options.read_settings(folder)
    act = terminal.parse(" ".join(map(quoted, words)) if len(words) > 1 else words[0], settings)
    with open_league(folder, settings) as league, _caught_up(league, folder) as desk:
        referee = terminal.referee_for(act, desk, find_race(league.record, race) if race else None)
        ruling = terminal.say(desk, referee, act, hosts[0] if hosts else None)
        line = None
        if act == Ask("standings"):
            line = paste.standings_line(find_standings(league.record, desk.league))
        elif referee.race and (ruling.race or act == Ask("status")) and not ruling.reason:
            line = paste.race_line(
                view_of(referee.race, desk.league), prefix=settings.reading.prefix
            )
    if as_json:
        options.show_json(documents.ruling(ruling, None) | ({"paste": line} if line else {}))
    else:
        options.show(filter(None, (text.ruling_line(ruling), line)))


def _caught_up(league: "LeagueFile", folder: Path) -> AbstractContextManager["Desk"]:
    """With the watcher stopped, a command must still come after what the log already holds."""
    with league.reading() as desk:
        paths = [Path(log) for log in league.settings.reading.logs if log in desk.sources]
    if paths:
        from adjudicator.watch.screens import SilentScreen
        from adjudicator.watch.watcher import Watcher, sole_watcher

        with suppress(BadInput), sole_watcher(folder):
            Watcher(league, folder, paths, None, SilentScreen()).look()
    return league.writing()
