"""Commands that put the league where players will see it."""

import sys
from pathlib import Path

import click

from adjudicator.cli import options, output
from adjudicator.errors import BadInput
from adjudicator.net.secrets import BOT_TOKEN, Credential
from adjudicator.output.services import SERVICES, disconnect


@click.command()
@click.argument("service", type=click.Choice(list(SERVICES), case_sensitive=False))
@click.option("--remove", is_flag=True, help="Stop posting there, and forget its keys.")
@options.league
def connect(service: str, remove: bool, folder: Path) -> None:
    """Set up where `watch` posts. It asks what it needs, and sends a test post."""
    if remove:
        disconnect(service, folder)
        output.show([f"Races are no longer posted to {service}."])
    else:
        ask_and_connect(service, folder)


def ask(credential: Credential) -> str:
    hidden = credential.is_secret and sys.stdin.isatty()
    prompt = f"{credential.words}{'. It is not shown as you paste it' * hidden}"
    return str(click.prompt(prompt, hide_input=hidden, err=True)).strip("\"' ")


def ask_and_connect(service: str, folder: Path) -> None:
    """Nothing is kept unless the test post arrives."""
    from adjudicator.net import secrets
    from adjudicator.output.services import send_trial

    answers = {credential.name: ask(credential) for credential in SERVICES[service]}
    with options.opened(folder) as league:
        send_trial(service, answers, league)
    secrets.store(folder, answers)
    click.echo(f"The test post arrived. `adjudicator watch` now posts to {service}.", err=True)


@click.command("test-post")
@options.league
def test_post(folder: Path) -> None:
    """Send a test post to everything that is connected, and explain any failure."""
    from adjudicator.net import secrets
    from adjudicator.output.services import connected, send_trial

    options.check_league_exists(folder)
    services, failures = connected(folder), []
    if not services and secrets.read(folder).get(BOT_TOKEN.name):
        raise BadInput(
            "Only the Discord bot is connected. It posts in the channel that is watched, so try it "
            "by saying !status there."
        )
    if not services:
        raise BadInput("Nothing is connected. Run: adjudicator connect discord")
    with options.opened(folder) as league:
        for service, answers in services.items():
            try:
                send_trial(service, answers, league)
            except BadInput as failure:
                failures.append(str(failure))
            else:
                output.show([f"The test post to {service} arrived."])
    if failures:
        raise BadInput(" ".join(failures))


@click.command()
@click.argument("site", type=options.PATH, metavar="[DIR]", required=False)
@options.league
def publish(site: Path | None, folder: Path) -> None:
    """Write the league as a static web site.

    The default DIR is `site` in league.toml, and `name` there is what the league is called.
    """
    from adjudicator.output.web.site import publish as write_site
    from adjudicator.store.damage import has_record
    from adjudicator.store.database import FILE_NAME

    settings = options.read_settings(folder).publishing
    if not has_record(folder / FILE_NAME):
        raise options.no_league(folder)
    if not (site := site or settings.folder_for(folder)):
        raise BadInput("Say which folder to write the site in: adjudicator publish DIR")
    with (
        options.opened(folder, reading=True, briefly=False) as file,
        file.reading() as league,
        output.Progress("Publishing") as progress,
    ):
        index = write_site(file.record, league, site, progress)
    naming = f'To name the league, put name = "Your League" in {folder / "league.toml"}'
    output.show([f"Published. The front page is {index}", *[naming] * (not settings.name)])
