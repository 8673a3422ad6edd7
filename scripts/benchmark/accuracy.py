"""How well races are reconstructed with no commands, and from two logs that each have gaps."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from random import Random
from statistics import median

import tomlkit

from adjudicator.audit import replay
from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.settings.model import Settings
from adjudicator.sources.finished import survey
from scripts.benchmark.timing import ADJUDICATOR, run
from scripts.simulate_past import PastRace, past_race, witnessed

RACES, LARGE_RACES, LOST = 400, 20, 0.06


def accuracy(scratch: Path, seed: int) -> Iterator[str]:
    """How often every place of a race comes out right, with the racers not named."""
    seeds = range(seed * RACES, (seed + 1) * RACES)
    for game, missed, round_calls in (
        *((game, 0, False) for game in GAMES),
        ("snail", 0.03, True),
        *((game, 0.03, False) for game in GAMES),
    ):
        pasts = (past_race(game, each, missed, round_calls) for each in seeds)
        right = sum(is_right(scratch, past, [past.lines]) for past in pasts)
        calls = ", with round calls" * round_calls
        yield f"{game}, {missed:.0%} of turns missed{calls}: {right / RACES:.1%} of {RACES} right"
    for may_coincide, commands, game in product((False, True), (True, False), GAMES):
        right = 0
        for each in seeds:
            past = past_race(game, each, round_calls=not commands, commands=commands)
            logs = witnessed(past.lines, Random(each), LOST, may_coincide=may_coincide)
            right += is_right(scratch, past, logs)
        how = "independently" if may_coincide else "never the same one"
        given = "commands" if commands else "round calls"
        yield (
            f"{game}, two logs that each lack {LOST:.0%} of the rolls, {how}, with {given}: "
            f"{right / RACES:.1%} of {RACES} right"
        )


def large_fields(scratch: Path, seed: int) -> Iterator[str]:
    """The time that an audit takes to find 40 racers and their race, with no commands."""
    log, card = scratch / "witness 0.log", scratch / "card.toml"
    for game, missed in (*((game, 0) for game in GAMES), ("snail", 0.03), ("rat", 0.03)):
        right, times = 0, []
        for each in range(seed * LARGE_RACES, (seed + 1) * LARGE_RACES):
            past = past_race(game, each, missed, size=40)
            right += is_right(scratch, past, [past.lines])
            card.write_text(tomlkit.dumps({"race": past.card.race, "stats": past.card.stats}))
            times.append(run(*ADJUDICATOR, "audit", log, "--card", card))
        yield (
            f"{game}, 40 racers, {missed:.0%} of turns missed: median {median(times):.2f} s, "
            f"slowest {max(times):.2f} s, {right} of {LARGE_RACES} right"
        )


def is_right(scratch: Path, past: PastRace, logs: Sequence[Sequence[str]]) -> bool:
    paths = [scratch / f"witness {number}.log" for number in range(len(logs))]
    for path, lines in zip(paths, logs, strict=True):
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    with suppress(BadInput):
        found = replay.audit(replay.Request(survey(paths), Settings(), past.card))
        places = [{r.racer: r.place for r in race.sheet().entrants} for race in found.races]
        return places == [past.results]
    return False
