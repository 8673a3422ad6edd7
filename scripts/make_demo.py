"""Writes the demo's logs: for each game, the first simulation that is short and shows it well.

python -m scripts.make_demo
"""

from datetime import timedelta
from itertools import count
from pathlib import Path
from typing import NamedTuple

from adjudicator.league.standings import standings
from adjudicator.output.pictures import race_picture, season_picture
from adjudicator.output.views import view_of
from adjudicator.race.replay import legs_of
from scripts.simulate import HOST, RACERS, Simulation

DEMO = Path(__file__).parent.parent / "adjudicator" / "demo"
DOCS = Path(__file__).parent.parent / "docs"


class Show(NamedTuple):
    races: tuple[str, ...]
    racers: int
    features: tuple[str, ...]
    most_lines: int
    before: tuple[tuple[str, str], ...] = ()
    after: tuple[tuple[str, str], ...] = ()


SHOWS = {
    "snail": Show(
        (
            '"Karosgrad GP" length 7 shortcut 2-5 in 2',
            '"Cabbage Patch Sprint" length 4',
            '"Garden Wall GP" length 5 shortcut 1-4 in 2',
        ),
        racers=4,
        features=("Safety Snail is out", "takes the shortcut", "typed, not rolled", "strikes"),
        most_lines=135,
        before=((HOST, '!season "391 E.S."'),),
    ),
    "rat": Show(
        ('"Spring Cup" beginner',),
        racers=3,
        features=("+ 1 Guts", "cheese trap"),
        most_lines=68,
        after=(("Tam", "put my point in Guts"), ("Wren_7", "!allocate zoomies")),
    ),
    "car": Show(
        ('"Dock Run" track street',),
        racers=3,
        features=("a serious wreck", "has the line", "will take the next turn"),
        most_lines=50,
    ),
}


def attempt(game: str, seed: int) -> list[str] | None:
    show, simulation = SHOWS[game], Simulation(seed, mishaps=0.04)
    simulation.at += timedelta(minutes=20 * list(SHOWS).index(game))
    lines = [simulation.header(), *(simulation.say(*speech) for speech in show.before)]
    for race in show.races:
        lines += simulation.race(f"{game} {race}", RACERS[: show.racers])
    lines += (simulation.say(*speech) for speech in show.after)
    rulings = simulation.referee.league.changes.rulings
    said = " ".join(ruling.message for ruling in rulings)
    is_tidy = sum(ruling.reason is not None for ruling in rulings) <= 4
    shows_all = all(feature in said for feature in show.features)
    return lines if len(lines) <= show.most_lines and is_tidy and shows_all else None


def draw_pictures() -> None:
    """For the manual: the demo's first race with the Safety Snail out, and its season."""
    simulation, shown = Simulation(0), None
    league = simulation.referee.league
    for line in (DEMO / "snail.log").read_text("utf-8").splitlines():
        simulation.post(line.partition("[CHAT] ")[2])
        race = simulation.latest_race
        if not shown and race and race.is_live and (view := view_of(race, league)).outlook:
            shown = race_picture(view, legs_of(race))
    sheets = [race.sheet() for race in league.changes.races.values()]
    (DOCS / "race.png").write_bytes(shown)
    (DOCS / "season.png").write_bytes(
        season_picture(standings(league, "snail", league.season, sheets))
    )


if __name__ == "__main__":
    for name in SHOWS:
        chosen = next(filter(None, (attempt(name, seed) for seed in count())))
        (DEMO / f"{name}.log").write_bytes("".join(f"{line}\n" for line in chosen).encode())
    draw_pictures()
