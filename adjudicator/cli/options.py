"""The options that commands share, and what they name."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource
from msgspec.structs import replace

from adjudicator.cli.output import Progress, warn_once
from adjudicator.errors import BadInput
from adjudicator.reconstruction.card import Card, read_card
from adjudicator.settings.model import Settings
from adjudicator.sources import finished
from adjudicator.sources.finished import Finished, Forced
from adjudicator.sources.folders import Location, location
from parsers.logs import catalogue
from parsers.text import code_page, typed_name
from parsers.threads import catalogue as threads

if TYPE_CHECKING:
    from adjudicator.store.league_file import LeagueFile

_FORMATS = (*catalogue.NAMES, *threads.NAMES)
PATH = click.Path(path_type=Path)


def survey(
    sources: Sequence[Location], forced: Forced, settings: Settings, folder: Path | None
) -> list[Finished]:
    with Progress("Checking") as progress:
        paths = [each for each in sources if isinstance(each, Path)]
        logs = finished.survey(paths, forced, progress, settings)
    for address in (each for each in sources if isinstance(each, str)):
        from adjudicator.sites import download

        logs.append(download(address, settings, folder or default_league()))
    return logs


def default_league() -> Path:
    from platformdirs import user_data_path

    return user_data_path("adjudicator", appauthor=False) / "league"


def name(typed: str) -> str:
    try:
        return typed_name(typed)
    except ValueError as mistake:
        raise click.BadParameter(str(mistake)) from None


def _code_page(typed: str) -> str:
    try:
        return code_page(typed)
    except (LookupError, ValueError):
        raise click.BadParameter("name a code page, such as cp1251, cp932 or gbk.") from None


league = click.option(
    "--league",
    "folder",
    type=PATH,
    metavar="DIR",
    default=default_league,
    envvar="ADJUDICATOR_LEAGUE",
    help="The league's folder, made on first use. The default is in your data folder.",
)
hosts = click.option(
    "--host",
    "hosts",
    multiple=True,
    metavar="NAME",
    callback=lambda _context, _option, typed: tuple(map(name, typed)),
    help="Who may give host commands. May be repeated.",
)
me = click.option(
    "--me",
    metavar="NAME",
    callback=lambda _context, _option, typed: name(typed) if typed else "",
    help='Who "You" is, if the log does not say. The default is the host.',
)
encoding = click.option(
    "--encoding",
    metavar="NAME",
    callback=lambda _context, _option, typed: _code_page(typed) if typed else "",
    help="The code page of text that is not UTF-8, such as cp1251. The default is this computer's.",
)
log_format = click.option(
    "--format",
    "log_format",
    metavar="NAME",
    type=click.Choice(_FORMATS),
    callback=lambda _context, _option, chosen: (
        chosen and (threads.platform if chosen in threads.NAMES else catalogue.named)(chosen)
    ),
    help=f"The log's format, in place of the one that it seems to be: {', '.join(_FORMATS)}.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
files = click.argument("files", nargs=-1, required=True, type=location, metavar="FILE...")


def race_card(command: Callable[..., None]) -> Callable[..., None]:
    """The options for a log with no commands, which reach the command as one `card`."""

    @click.option("--race", metavar="SETUP", help="For a log with no commands: 'snail length 10'.")
    @click.option(
        "--from", "start", metavar="PLACE", help="Its first line, or a time such as 20:15."
    )
    @click.option("--to", "end", metavar="PLACE", help="Its last line, or time.")
    @click.option(
        "--racer", "racers", multiple=True, metavar="NAME", help="Who raced. May be repeated."
    )
    @click.option("--card", "card_path", type=PATH, metavar="FILE", help="A race card, in TOML.")
    @click.option("--announced", metavar="RESULT", help='The result to judge: "Wren, Tam, Bo dnf".')
    @wraps(command)
    def with_card(card_path: Path | None, **given: Any) -> None:
        typed = {key: given.pop(key) for key in ("race", "start", "end", "racers", "announced")}
        typed["racers"] = tuple(map(name, typed["racers"]))
        card = read_card(card_path) if card_path else Card()
        card = replace(card, **{key: value for key, value in typed.items() if value})
        if not card.race and card != Card(announced=card.announced):
            raise BadInput("Say what was raced too, as in --race 'snail length 10'.")
        command(card=card, **given)

    return with_card


def read_settings(folder: Path | None, named_hosts: tuple[str, ...] = (), **given: str) -> Settings:
    """The league's settings, and over them those that were `given` on the command line."""
    settings = Settings()
    if folder:
        from adjudicator.settings import file

        if folder.is_file():
            raise BadInput(f"{folder}: a league is a folder, and this is a file.")
        settings = file.read(folder, warn_once)
    return settings.given(named_hosts, **given)


def opened(
    folder: Path, *, reading: bool = False, briefly: bool = True
) -> AbstractContextManager["LeagueFile"]:
    from adjudicator.store.database import FILE_NAME, explained
    from adjudicator.store.league_file import open_copy, open_league

    if reading:
        check_league_exists(folder)
    # A damaged value may do no harm until it is printed, after the league is closed.
    click.get_current_context().with_resource(explained(folder / FILE_NAME))
    settings = read_settings(folder)
    return (
        open_copy(folder, settings, briefly=briefly) if reading else open_league(folder, settings)
    )


def check_league_exists(folder: Path) -> None:
    """A `--league` that is no folder is mistyped. JSON still has the shape of an empty league's."""
    context = click.get_current_context()
    is_typed = context.get_parameter_source("folder") is ParameterSource.COMMANDLINE
    if is_typed and not folder.exists():
        if not context.params.get("as_json"):
            raise no_league(folder)
        warn_once(str(no_league(folder)))


def no_league(folder: Path) -> BadInput:
    return BadInput(f"{folder}: there is no league here. Check --league, or import a log first.")


def no_host() -> BadInput:
    return BadInput("No host is known. Add --host NAME. On Minecraft, name the host's account.")
