"""Finds the log and asks for the host, when neither the command nor the league names them."""

import os
import sys
from collections.abc import Collection, Iterator, Sequence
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
from adjudicator.sources import folders
from adjudicator.sources.files import BLOCK, LIVE_NAME, TERMINAL, dated_kin, open_log
from adjudicator.sources.finished import Forced
from adjudicator.sources.folders import current_log
from adjudicator.watch.handover import on_this_computer, usual_logs
from parsers.logs.catalogue import recognise
from parsers.text import decode
from parsers.threads.posts import Platform

_MOST_OFFERED = 5
_LIVE_NAMES = (LIVE_NAME, "WoWChatLog.txt")


def sources_to_follow(
    named: Sequence[options.Source], forced: Forced, settings: Settings, *, must_exist: bool
) -> list[options.Source]:
    named = named or _here(settings.reading.logs) or [find_log()]
    sources = list(dict.fromkeys(live_log(it) if isinstance(it, Path) else it for it in named))
    for path in (source for source in sources if isinstance(source, Path)):
        _check_watchable(path, forced, settings, must_exist=must_exist)
    return sources


def sources_to_catch_up(settings: Settings, watched: Collection[str]) -> list[options.Source]:
    """Of those that have been `watched`, with this computer's log for another's."""
    return _here([source for source in settings.reading.logs if source in watched])


def _here(remembered: Sequence[str]) -> list[options.Source]:
    sources = map(options.source, on_this_computer(remembered, partial(click.echo, err=True)))
    return [live_log(it) if isinstance(it, Path) else it for it in sources]


def live_log(path: Path) -> Path:
    """What to follow: a log that keeps its name, or else the folder in which each day has one."""
    if path == TERMINAL:
        return path
    path = path.expanduser().resolve()
    if folders.holds_threads(path, None):
        return path
    if path.is_dir():
        folder = folders.logs_folder(path) or path
        return next((folder / name for name in _LIVE_NAMES if (folder / name).exists()), None) or (
            folder / LIVE_NAME if any(folder.glob("*-[0-9].log.gz")) else folder
        )
    logs = folders.live_logs(path.parent) if path.exists() and dated_kin(path.name) else []
    is_daily = logs[-1:] == [path] and len({dated_kin(log.name) for log in logs}) == 1
    return path.parent if is_daily else path


def _check_watchable(path: Path, forced: Forced, settings: Settings, *, must_exist: bool) -> None:
    log = current_log(path)
    if isinstance(forced, Platform):
        return
    if path == TERMINAL or (path.exists() and folders.holds_threads(path, settings.own_format)):
        return
    if log.exists() or must_exist:
        with open_log(log) as file:
            is_begun = forced and b"\n" in file.opening
            log_format = file.format_when_finished(forced, settings) if is_begun else forced
            log_format = log_format or file.recognise(settings)
        if log_format and not log_format.is_live:
            raise BadInput(f"{log}: {log_format.when_watched}")


def find_log() -> options.Source:
    found = usual_logs()
    logs = list(found)[:_MOST_OFFERED]
    if not logs:
        problem = "No chat log is in any of the usual places."
        if not sys.stdin.isatty():
            raise BadInput(f"{problem} Name it, as in `adjudicator watch LOG`, or - to paste chat.")
        question = f"{problem}\nDrag a log here, give a thread's address, or type - to paste chat"
        return options.source(click.prompt(question, err=True).strip("&\"' "))
    if len(logs) > 1 and sys.stdin.isatty():
        click.echo("There are logs in several places here. The latest is first.", err=True)
        for number, log in enumerate(logs, 1):
            click.echo(f"  {number}. {found[log]}: {log}", err=True)
        choice = click.IntRange(1, len(logs))
        return logs[int(click.prompt("Which one", default=1, type=choice, err=True)) - 1]
    click.echo(f"Found: {found[logs[0]]}, {logs[0]}", err=True)
    return logs[0]


def ask_host(source: options.Source) -> str:
    question = "Who is hosting? Give their name (in Minecraft or on Discord, the account's)"
    owner = _owner(current_log(source)) if isinstance(source, Path) else None
    try:
        return str(click.prompt(question, default=owner, value_proc=options.name, err=True))
    except click.Abort:
        raise options.no_host() from None


@contextmanager
def bot_token(sources: Sequence[options.Source], folder: Path) -> Iterator[bool]:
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


def _owner(log: Path) -> str | None:
    if not log.exists():
        return None
    with open_log(log) as file:
        log_format = recognise(file.opening)
        found = log_format and log_format.owner and log_format.owner.search(file.read(0, 8 * BLOCK))
    return decode(found[1]) if found else None
