"""The command that forgets a player, in the league and in all else that its folder holds."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from adjudicator.cli import options, output
from adjudicator.errors import BadInput
from adjudicator.games.prose import listed

if TYPE_CHECKING:
    from adjudicator.journal.forgotten import Forgotten
    from adjudicator.store.forgetting import Forgetting


@click.command()
@click.argument("name", nargs=-1, required=True, metavar="NAME")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.league
def forget(name: tuple[str, ...], yes: bool, folder: Path) -> None:
    """Take every name of a player's out of the league's folder, for good.

    Their results and careers are kept under a placeholder. It works while `watch` runs.
    """
    from adjudicator.output.web.site import is_site, publish, sites_in
    from adjudicator.settings import file as settings_file
    from adjudicator.store import backups, forgetting

    typed = options.name(" ".join(name))
    with options.opened(folder, reading=True) as file, file.reading() as league:
        plan = forgetting.plan(typed, file.db, league)
    if plan.placeholders and not yes:
        _ask(plan)
    with options.opened(folder) as file:
        plan = forgetting.forget(typed, file)
        forgotten = file.record.forgotten()
    settings_file.mask(folder, forgotten.masked)
    lost = backups.erase_from_all(folder, forgotten)
    kept_up = file.settings.publishing.folder_for(folder)
    for site in {*sites_in(folder), *([kept_up] if kept_up and is_site(kept_up) else [])}:
        with options.opened(folder, reading=True, briefly=False) as file, file.reading() as league:
            publish(file.record, league, site, lambda _: None)
    output.show(forgotten.masked(list(_report(plan, lost, _still_holding(folder, forgotten)))))


def _ask(plan: "Forgetting") -> None:
    names = list({name.casefold(): name for name in plan.placeholders}.values())
    namesakes = f" {listed(plan.namesakes)} would lose that name too." * bool(plan.namesakes)
    what = (
        f"This would take {listed(names)} out of the league and its backups, for good, and keep "
        f"the results as {plan.placeholder}'s.{namesakes}"
    )
    if not sys.stdin.isatty():
        raise BadInput(f"{what} To go ahead, add --yes.")
    click.confirm(f"{what} Go ahead?", abort=True, err=True)


def _still_holding(folder: Path, forgotten: "Forgotten") -> Iterator[Path]:
    """The files of text that the host has put there, and the settings if a path has the name."""
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() in (".log", ".txt", ".csv", ".json", ".html", ".md", ".toml"):
            with suppress(OSError), path.open(encoding="utf-8", errors="replace") as lines:
                if any(forgotten.masked(line) != line for line in lines):
                    yield path


def _report(plan: "Forgetting", lost: list[Path], kept: Iterator[Path]) -> Iterator[str]:
    yield f"Forgotten. Their results are kept as {plan.placeholder}'s."
    if plan.namesakes:
        yield f"Another player had the same name, and is now {listed(plan.namesakes)}."
    for path in lost:
        yield f"{path} could not be read, and may have held the name, so it is deleted."
    for path in kept:
        yield f"{path} is yours, and still holds the name. Change it, or move it elsewhere."
    yield "Posts are edited by `watch`. Publish again any site that you keep elsewhere."
