"""Commands that put the league where players will see it."""

import sys
from pathlib import Path

import click

from adjudicator.cli import options
from adjudicator.delivery.connections import BOT_TOKEN, SERVICES, Question
from adjudicator.errors import BadInput


@click.command()
@click.argument("service", type=click.Choice(list(SERVICES), case_sensitive=False))
@click.option("--remove", is_flag=True, help="Stop posting there, and forget its keys.")
@options.league
def connect(service: str, remove: bool, folder: Path) -> None:
    """Set up where `watch` posts. It asks what it needs, and sends a test post."""
    from adjudicator.delivery import secrets

    if remove:
        questions = (*SERVICES[service], *[BOT_TOKEN] * (service == "discord"))
        secrets.store(folder, {question.name: "" for question in questions})
        options.show([f"Races are no longer posted to {service}."])
    else:
        ask_and_connect(service, folder)


def ask(question: Question) -> str:
    hidden = question.is_secret and sys.stdin.isatty()
    prompt = f"{question.words}{'. It is not shown as you paste it' * hidden}"
    return str(click.prompt(prompt, hide_input=hidden, err=True)).strip("\"' ")


def ask_and_connect(service: str, folder: Path) -> None:
    """Nothing is kept unless the test post arrives."""
    from adjudicator.delivery import connections, secrets

    answers = {question.name: ask(question) for question in SERVICES[service]}
    with options.opened(folder) as league:
        connections.send_trial(service, answers, league)
    secrets.store(folder, answers)
    click.echo(f"The test post arrived. `adjudicator watch` now posts to {service}.", err=True)


@click.command("test-post")
@options.league
def test_post(folder: Path) -> None:
    """Send a test post to everything that is connected, and explain any failure."""
    from adjudicator.delivery import connections

    services, failures = connections.connected(folder), []
    if not services:
        raise BadInput("Nothing is connected. Run: adjudicator connect discord")
    with options.opened(folder) as league:
        for service, answers in services.items():
            try:
                connections.send_trial(service, answers, league)
            except BadInput as failure:
                failures.append(str(failure))
            else:
                options.show([f"The test post to {service} arrived."])
    if failures:
        raise BadInput(" ".join(failures))


@click.command()
@click.argument("site", type=options.PATH, metavar="DIR")
@options.league
def publish(site: Path, folder: Path) -> None:
    """Write the league as a static web site."""
    from adjudicator.web import site as pages

    with (
        options.opened(folder) as league,
        league.reading() as desk,
        options.Progress("Publishing") as progress,
    ):
        index = pages.publish(league.record, desk.league, site, progress)
    options.show([f"Published. The front page is {index}"])
