"""A host's command from the terminal."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from adjudicator.cli import options, output
from adjudicator.errors import BadInput
from adjudicator.games.prose import quoted
from adjudicator.output import documents, layout, paste
from adjudicator.output.views import Screen, view_of
from parsers.declarations import Ask

if TYPE_CHECKING:
    from adjudicator.store.league_file import LeagueFile


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option(
    "--host", type=options.name, metavar="NAME", help="Who gives it. The default is the first host."
)
@click.option("--race", metavar="RACE", help="Which race it is for, if several are running.")
@options.league
@options.as_json
def say(
    words: tuple[str, ...], host: str | None, race: str | None, folder: Path, as_json: bool
) -> None:
    """Give a host command, as if in chat: adjudicator say "!skip Wren".

    It works while `watch` runs. The ! may be left off.
    """
    from adjudicator.sources import terminal

    settings = options.read_settings(folder)
    act = terminal.parse(" ".join(map(quoted, words)) if len(words) > 1 else words[0], settings)
    with options.opened(folder) as file:
        _catch_up(file, folder)
        with file.writing() as journal:
            named = file.record.find_race(race) if race else None
            entry = terminal.say(act, journal, file.league, host, named)
            (ruling,) = file.rule(lambda made: made if made.origin.entry == entry.id else None)
            if ruling.reason == "unclear":
                raise BadInput(ruling.message)
            league = file.league
            own = (
                league.race_opened_by(entry.about) if entry.about else league.race_in(entry.channel)
            )
            line = paste.NO_RACE if act == Ask("status") else None
            if act == Ask("standings"):
                line = paste.standings_line(
                    file.record.find_standings(league, own.game.name if own else None)
                )
            elif own and (ruling.race or act == Ask("status")) and not ruling.reason:
                line = paste.race_line(view_of(own, league), prefix=settings.reading.prefix)
    if as_json:
        output.show_json(documents.ruling(ruling, None) | ({"paste": line} if line else {}))
    else:
        output.show(filter(None, (layout.ruling_line(ruling), line)))


def _catch_up(league: "LeagueFile", folder: Path) -> None:
    """With the watcher stopped, a command must still come after what the log already holds."""
    with league.reading():
        sources = [log for log in league.settings.reading.logs if log in league.journal.sources]
    if sources:
        from adjudicator.watch.followers import following
        from adjudicator.watch.watcher import Watcher, sole_watcher

        with (
            suppress(BadInput),
            sole_watcher(folder, patience=0),
            following(
                map(options.source, sources), folder, league.settings, Screen().notice
            ) as all_of,
        ):
            Watcher(league, folder, all_of, Screen()).catch_up()
