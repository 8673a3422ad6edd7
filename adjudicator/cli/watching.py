"""Commands that run the watcher."""

import signal
import sys
import threading
from pathlib import Path

import click

from adjudicator.cli import first_run, options
from adjudicator.games.catalogue import GAMES
from adjudicator.intake.files import TERMINAL
from adjudicator.posts import documents, layout, markup
from adjudicator.posts.screen import Screen
from parsers.formats.base import Format


@click.command()
@click.argument("sources", nargs=-1, type=options.PATH, metavar="[SOURCE]...")
@options.hosts
@options.me
@options.league
@options.log_format
@click.option("--web", is_flag=True, help="Serve a live page, to this computer only.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The live page's port.")
@click.option("--once", is_flag=True, help="Catch up with the logs, and then stop.")
@options.as_json
def watch(
    sources: tuple[Path, ...],
    hosts: tuple[str, ...],
    me: str,
    folder: Path,
    log_format: Format | None,
    web: bool,
    port: int | None,
    once: bool,
    as_json: bool,
) -> None:
    """Follow the game's log, and rule on each roll as it lands.

    A SOURCE is a log, a folder whose newest log is followed, or - for chat pasted here.
    The log and the hosts are remembered, so next time `adjudicator watch` is enough.
    It starts where it left off. Stop it with Ctrl+C.
    """
    from adjudicator.delivery.connections import posters
    from adjudicator.settings import file as settings_file
    from adjudicator.store.league_file import open_league
    from adjudicator.watch.screens import Screens
    from adjudicator.watch.terminal import Pastes
    from adjudicator.watch.watcher import Watcher, sole_watcher

    settings = options.read_settings(folder, hosts, me)
    named = sources or tuple(map(Path, settings.reading.logs))
    paths = list(dict.fromkeys(map(first_run.live_log, named))) or [first_run.find_log()]
    for path in paths:
        first_run.check_watchable(path, log_format, settings, must_exist=once)
    is_first_run = not settings.reading.hosts
    if is_first_run:
        if sources and not sys.stdin.isatty():
            raise options.no_host()
        settings = settings.with_hosts((first_run.ask_host(paths[0]),))

    stop = threading.Event()
    with open_league(folder, settings) as league_file, sole_watcher(folder):
        logs = [str(path) for path in paths if path != TERMINAL] or list(settings.reading.logs)
        settings_file.write(
            folder, hosts=list(settings.reading.hosts), me=settings.reading.me, logs=logs
        )
        if is_first_run and sys.stdin.isatty():
            first_run.offer_discord(folder)
        terminal = _screen(as_json, live=not once and TERMINAL not in paths)
        screens = [terminal, *posters(league_file, folder, terminal.notice)]
        notices = [f"Settings: {folder / settings_file.FILE_NAME}"]
        if web or port is not None:
            from adjudicator.web.live import LivePage

            screens.append(page := LivePage(port))
            notices.append(f"Live page: {page.url}  For a stream overlay: {page.url}?overlay")
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: stop.set())
        with Screens(*screens) as screen:
            following = list(map(_following, paths))
            for notice in (". ".join([*following, notices[0]]), *notices[1:]):
                screen.notice(notice)
            pastes = Pastes() if TERMINAL in paths else None
            watcher = Watcher(league_file, folder, paths, log_format, screen, pastes)
            watcher.run(lambda: stop.is_set() or (pastes.ended.is_set() if pastes else once))


def _following(path: Path) -> str:
    if path == TERMINAL:
        return "Paste the chat here, and press Enter after each paste"
    if path.is_dir():
        return f"Following the newest log in {path}"
    return f"{'Following' if path.exists() else 'Waiting for'} {path}"


@click.command()
@click.option("--game", type=click.Choice(list(GAMES)), help="Play only this game's races.")
@click.option("--fast", is_flag=True, help="Do not pause between lines.")
@options.as_json
def demo(game: str | None, fast: bool, as_json: bool) -> None:
    """Play a simulated season through the real watcher, in a scratch league.

    Ctrl+C skips to the results.
    """
    from adjudicator.demo.player import play

    paced = sys.stdout.isatty() and not (fast or as_json)
    screen = Screen() if as_json else _screen(False, live=paced)
    sheets, tables = play([game] if game else list(GAMES), screen, paced=paced)
    if as_json:
        standings = list(map(documents.standings, tables))
        options.show_json({"races": list(map(documents.race, sheets)), "standings": standings})
        return
    posts = [*map(layout.race, sheets), *map(layout.season, tables)]
    closing = "That was a simulated log. To host a real race, run: adjudicator watch"
    options.show(f"\n{paragraph}" for paragraph in (*map(markup.plain, posts), closing))


def _screen(as_json: bool, *, live: bool) -> Screen:
    from adjudicator.watch.screens import BoardScreen, JsonScreen, LineScreen

    if as_json:
        return JsonScreen()
    return BoardScreen() if live and sys.stdout.isatty() else LineScreen()
