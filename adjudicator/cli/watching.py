"""Commands that run the watcher, or give it a host's command from the terminal."""

import signal
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from adjudicator.cli import first_run, options, output
from adjudicator.games.catalogue import GAMES
from adjudicator.games.prose import quoted
from adjudicator.output import documents, layout, markup
from adjudicator.output.views import Screen
from adjudicator.sources.files import TERMINAL
from adjudicator.sources.finished import Forced
from adjudicator.sources.folders import Location, location


def _watching(command: Callable[..., None]) -> Callable[..., None]:
    """The argument and the options that `app` and `watch` share."""
    port = click.IntRange(0, 65535)
    for decorate in reversed(
        (
            click.argument("sources", nargs=-1, type=location, metavar="[SOURCE]..."),
            options.hosts,
            options.me,
            options.encoding,
            options.league,
            options.log_format,
            click.option("--web", is_flag=True, help="Serve a live page, to this computer only."),
            click.option("--port", type=port, metavar="N", help="The pages' port."),
            click.option("--once", is_flag=True, help="Catch up with the logs, and then stop."),
            options.as_json,
        )
    ):
        command = decorate(command)
    return command


@click.command()
@_watching
@click.option("--no-browser", is_flag=True, help="Only print race control's address.")
def app(
    sources: tuple[Location, ...],
    hosts: tuple[str, ...],
    me: str,
    encoding: str,
    folder: Path,
    log_format: Forced,
    web: bool,
    port: int | None,
    once: bool,
    as_json: bool,
    no_browser: bool,
) -> None:
    """Run the watcher, and open race control in the browser.

    It takes the same sources and options as `watch`, and always serves the live page. Whatever it
    has not been told, it asks on the page. Stop it with Ctrl+C.
    """
    import webbrowser

    from adjudicator.control.pages import serving
    from adjudicator.control.watching import Control, Plan
    from adjudicator.watch.choosing import to_follow
    from adjudicator.watch.screens import JsonScreen, NoticeScreen

    if sources:
        to_follow(sources, log_format, options.read_settings(folder), must_exist=once)
    plan = Plan(sources, hosts, log_format, {"me": me, "encoding": encoding})
    control = Control(folder, plan, JsonScreen() if as_json else NoticeScreen())

    def announce(address: str) -> None:
        click.echo(f"Race control: {address}", err=as_json)
        click.echo("Leave this window open while you host. Ctrl+C stops it.", err=True)
        if not (no_browser or once):  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with serving(control, port) as address:
        _on_ctrl_c(control.stop)
        control.run(partial(announce, address), once=once)


@click.command()
@_watching
def watch(
    sources: tuple[Location, ...],
    hosts: tuple[str, ...],
    me: str,
    encoding: str,
    folder: Path,
    log_format: Forced,
    web: bool,
    port: int | None,
    once: bool,
    as_json: bool,
) -> None:
    """Follow a game's log or a thread, and rule on each roll as it lands.

    A SOURCE is a log, a folder whose newest log is followed, or - for chat pasted here. It may be
    the address of a forum thread or a Discord channel, or its export or saved pages.
    The sources and the hosts are remembered, so next time `adjudicator watch` is enough.
    It starts where it left off. Stop it with Ctrl+C.
    """
    from adjudicator.saying import obey
    from adjudicator.watch.session import Session

    settings = options.read_settings(folder, hosts, me=me, encoding=encoding)
    followed = first_run.sources_to_follow(sources, log_format, settings, must_exist=once)
    is_first_run = not settings.reading.hosts
    if is_first_run:
        if sources and not sys.stdin.isatty():
            raise options.no_host()
        settings = settings.with_hosts((first_run.ask_host(followed[0]),))
    terminal = _screen(as_json, live=not once and TERMINAL not in followed)
    with Session(folder, settings, terminal, once=once) as session:
        session.open()
        with first_run.bot_token(followed, folder) as has_bot:
            session.follow(followed, log_format, are_new=bool(sources))
        if is_first_run and sys.stdin.isatty() and not has_bot:
            first_run.offer_discord(folder)
        if web or port is not None:
            session.serve_page(port)
        session.post()
        _on_ctrl_c(session.stop.set)
        session.run(obey)


def _on_ctrl_c(stop: Callable[[], None]) -> None:
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_: stop())


@click.command()
@click.option("--game", type=click.Choice(list(GAMES)), help="Play only this game's races.")
@click.option("--fast", is_flag=True, help="Do not pause between lines.")
@options.as_json
def demo(game: str | None, fast: bool, as_json: bool) -> None:
    """Play a simulated season through the real watcher, in a scratch league.

    Ctrl+C skips to the results.
    """
    from adjudicator.demo import play

    paced = sys.stdout.isatty() and not (fast or as_json)
    screen = Screen() if as_json else _screen(False, live=paced)
    sheets, tables = play([game] if game else list(GAMES), screen, paced=paced)
    if as_json:
        standings = list(map(documents.standings, tables))
        output.show_json({"races": list(map(documents.race, sheets)), "standings": standings})
        return
    posts = [*map(layout.race, sheets), *map(layout.season, tables)]
    closing = "That was a simulated log. To host a real race, run: adjudicator app"
    output.show(f"\n{paragraph}" for paragraph in (*map(markup.plain, posts), closing))


def _screen(as_json: bool, *, live: bool) -> Screen:
    from adjudicator.watch.screens import BoardScreen, JsonScreen, LineScreen

    if as_json:
        return JsonScreen()
    return BoardScreen() if live and sys.stdout.isatty() else LineScreen()


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option(
    "--host", type=options.name, metavar="NAME", help="Who gives it. The default is the first host."
)
@click.option("--race", metavar="RACE", help="Which race it is for, by its number or its name.")
@options.league
@options.as_json
def say(
    words: tuple[str, ...], host: str | None, race: str | None, folder: Path, as_json: bool
) -> None:
    """Give a host command, as if in chat: adjudicator say "!skip Wren".

    It works while `watch` runs. The ! may be left off. With --race, it can correct any race.
    """
    from adjudicator.saying import give
    from adjudicator.sources import terminal
    from adjudicator.store.database import FILE_NAME
    from adjudicator.watch.session import catch_up

    text = " ".join(map(quoted, words)) if len(words) > 1 else words[0]
    if not (folder / FILE_NAME).exists():  # A mistyped command must not start a league.
        terminal.command_in(text, options.read_settings(folder))
    with options.opened(folder) as file:
        catch_up(file, folder, partial(click.echo, err=True))
        said = give(text, file, host, race)
    if as_json:
        document = documents.ruling(said.ruling, None)
        document |= {"paste": said.paste} if said.paste else {}
        changed = [documents.ruling(ruling, file) for ruling, file in said.changed]
        document |= {"changed": changed} if changed else {}
        questions = [
            documents.question(it.question, it.message, file) for it, file in said.questions
        ]
        output.show_json(document | {"questions": questions})
    else:
        changes = (f"  {layout.ruling_line(ruling)}" for ruling, _ in said.changed)
        asked = (layout.question_line(it, "adjudicator say ") for it, _ in said.questions)
        output.show(filter(None, (layout.ruling_line(said.ruling), *changes, said.paste, *asked)))
