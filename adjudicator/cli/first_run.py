"""Finds the log and asks for the host, when neither the command nor the league names them."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from adjudicator.cli import options
from adjudicator.cli.posting import ask_and_connect
from adjudicator.delivery.connections import connected
from adjudicator.errors import BadInput
from adjudicator.intake.files import BLOCK, LIVE_NAME, open_log
from parsers.formats.catalogue import FORMATS
from parsers.text import decode

_MOST_OFFERED = 5


def live_log(path: Path) -> Path:
    """The log itself, given it or a folder that holds it."""
    path = path.expanduser().resolve()
    if path.is_dir():
        return path / "logs" / LIVE_NAME if (path / "logs").is_dir() else path / LIVE_NAME
    return path


def find_log() -> Path:
    found = {log.resolve() for log_format in FORMATS.values() for log in log_format.usual_logs()}
    logs = sorted(found, key=lambda log: -log.stat().st_mtime)[:_MOST_OFFERED]
    if not logs:
        problem = "No Minecraft log is in any of the usual places."
        if not sys.stdin.isatty():
            raise BadInput(f"{problem} Name it: adjudicator watch PATH/logs/{LIVE_NAME}")
        question = f"{problem}\nDrag the game's {LIVE_NAME} onto this window, or type its path"
        return live_log(Path(click.prompt(question, err=True).strip("&\"' ")))
    if len(logs) > 1 and sys.stdin.isatty():
        click.echo("Minecraft keeps logs in several places here. The latest is first.", err=True)
        for number, log in enumerate(logs, 1):
            click.echo(f"  {number}. {log}", err=True)
        choice = click.IntRange(1, len(logs))
        return logs[int(click.prompt("Which one", default=1, type=choice, err=True)) - 1]
    click.echo(f"Found the game's log: {logs[0]}", err=True)
    return logs[0]


def ask_host(log: Path) -> str:
    question = "Who is hosting? Give their Minecraft account name, not a character's"
    try:
        return str(click.prompt(question, default=_owner(log), value_proc=options.name, err=True))
    except click.Abort:
        raise options.no_host() from None


def offer_discord(folder: Path) -> None:
    question = (
        "Post races to a Discord channel? You can also do it later, with `adjudicator connect`"
    )
    with suppress(click.Abort):
        while not connected(folder) and click.confirm(question, err=True):
            try:
                ask_and_connect("discord", folder)
            except BadInput as failure:
                click.echo(failure, err=True)
                question = "Try again?"


def _owner(log: Path) -> str | None:
    if not log.exists():
        return None
    with open_log(log) as file:
        log_format = file.recognise()
        found = log_format and log_format.owner and log_format.owner.search(file.read(0, 4 * BLOCK))
    return decode(found[1]) if found else None
