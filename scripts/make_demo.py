"""Writes the demo's log: the first simulated season that is short and shows every feature.

python -m scripts.make_demo
"""

from itertools import count
from pathlib import Path

from scripts.simulate import HOST, RACERS, Simulation

DEMO_LOG = Path(__file__).parent.parent / "adjudicator" / "demo" / "season.log"
RACES = (
    'snail "Karosgrad GP" length 7 shortcut 2-5 in 2',
    'snail "Cabbage Patch Sprint" length 4',
    'snail "Garden Wall GP" length 5 shortcut 1-4 in 2',
)
FEATURES = ("Safety Snail is out", "takes the shortcut", "typed, not rolled", "strikes")
MOST_LINES = 135


def season(seed: int) -> list[str] | None:
    simulation = Simulation(seed, mishaps=0.04)
    lines = [simulation.header(), simulation.say(HOST, f'!season "391 E.S." races {len(RACES)}')]
    for race in RACES:
        lines += simulation.race(race, RACERS[:4])
    rulings = simulation.referee.league.new_rulings
    said = " ".join(ruling.message for ruling in rulings)
    is_tidy = sum(ruling.reason is not None for ruling in rulings) <= 4
    shows_all = all(feature in said for feature in FEATURES)
    return lines if len(lines) <= MOST_LINES and is_tidy and shows_all else None


if __name__ == "__main__":
    chosen = next(filter(None, map(season, count())))
    DEMO_LOG.write_bytes("".join(f"{line}\n" for line in chosen).encode())
