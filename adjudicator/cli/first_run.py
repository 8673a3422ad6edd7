"""Finds the log and asks for the host, when neither the command nor the league names them."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import click

from adjudicator.cli import options
from adjudicator.cli.posting import ask, ask_and_connect
from adjudicator.errors import BadInput
from adjudicator.net import secrets
from adjudicator.net.secrets import BOT_TOKEN
from adjudicator.output.services import connected
from adjudicator.settings.model import Settings
from adjudicator.sources.finished import Forced
from adjudicator.sources.folders import Location, location
from adjudicator.watch.choosing import owner_of, remembered, to_follow
from adjudicator.watch.handover import usual_logs

_MOST_OFFERED = 5


def sources_to_follow(
    named: Sequence[Location], forced: Forced, settings: Settings, *, must_exist: bool
) -> list[Location]:
    named = named or remembered(settings.reading.logs, partial(click.echo, err=True))
    return to_follow(named or [find_log()], forced, settings, must_exist=must_exist)


def find_log() -> Location:
    found = usual_logs()
    logs = list(found)[:_MOST_OFFERED]
    if not logs:
        problem = "No chat log is in any of the usual places."
        if not sys.stdin.isatty():
            raise BadInput(f"{problem} Name it, as in `adjudicator watch LOG`, or - to paste chat.")
        question = f"{problem}\nDrag a log here, give a thread's address, or type - to paste chat"
        return location(click.prompt(question, err=True).strip("&\"' "))
    if len(logs) > 1 and sys.stdin.isatty():
        click.echo("There are logs in several places here. The latest is first.", err=True)
        for number, log in enumerate(logs, 1):
            click.echo(f"  {number}. {found[log]}: {log}", err=True)
        choice = click.IntRange(1, len(logs))
        return logs[int(click.prompt("Which one", default=1, type=choice, err=True)) - 1]
    click.echo(f"Found: {found[logs[0]]}, {logs[0]}", err=True)
    return logs[0]


def ask_host(source: Location) -> str:
    question = "Who is hosting? Give their name (in Minecraft or on Discord, the account's)"
    owner = owner_of(source)
    try:
        return str(click.prompt(question, default=owner, value_proc=options.name, err=True))
    except click.Abort:
        raise options.no_host() from None


@contextmanager
def bot_token(sources: Sequence[Location], folder: Path) -> Iterator[bool]:
    """Asks for one if a Discord channel needs it, and forgets one that Discord refuses."""
    if not (addresses := [source for source in sources if isinstance(source, str)]):
        yield False
        return
    from adjudicator.net.secrets import WRONG_TOKEN
    from adjudicator.sites import is_discord

    is_needed = any(map(is_discord, addresses))
    if is_needed and sys.stdin.isatty() and not secrets.read(folder).get(BOT_TOKEN.name):
        secrets.store(folder, {BOT_TOKEN.name: ask(BOT_TOKEN)})
    try:
        yield is_needed
    except BadInput as problem:
        if WRONG_TOKEN in str(problem) and secrets.variable(BOT_TOKEN.name) not in os.environ:
            secrets.store(folder, {BOT_TOKEN.name: ""})
        raise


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
