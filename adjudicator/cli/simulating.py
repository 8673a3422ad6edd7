"""The command that tries a race out, with dice of its own that never reach a league."""

import random
from pathlib import Path

import click

from adjudicator.cli import options, output
from adjudicator.race.race import FEWEST_RACERS, MOST_RACERS


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="GAME [SETUP]...")
@click.option(
    "--racers",
    type=click.IntRange(FEWEST_RACERS, MOST_RACERS),
    default=6,
    metavar="N",
    help="How many race. The default is 6.",
)
@click.option(
    "--races",
    type=click.IntRange(1, 100_000),
    default=2000,
    metavar="N",
    help="How many races to play. The default is 2000. Very long ones are played fewer times.",
)
@click.option(
    "--pace",
    type=click.IntRange(1, 86_400),
    default=20,
    metavar="SECONDS",
    help="How long your racers take to roll, once they can. The default is 20.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 10**9),
    default=lambda: random.randrange(10**6),
    metavar="N",
    help="The same seed gives the same report.",
)
@options.league
@options.as_json
def simulate(
    words: tuple[str, ...],
    racers: int,
    races: int,
    pace: int,
    seed: int,
    folder: Path,
    as_json: bool,
) -> None:
    """Try a race out, by playing it thousands of times.

    Give the words of a !race, as in: adjudicator simulate snail length 12 --racers 8

    The league's settings and games are read. Nothing is written, and no league is made.
    """
    from adjudicator.simulation import report
    from adjudicator.simulation.forecast import forecast
    from adjudicator.simulation.trials import lined_up, trials

    race = lined_up(" ".join(words), racers, options.read_settings(folder))
    with output.Progress("Racing") as progress:
        found = forecast(race, trials(race, races, random.Random(seed), progress), seed, pace)
    if as_json:
        output.show_json(report.document(found))
    else:
        output.show([report.text(found, race.game.title)])
