"""Simulated races from before the adjudicator: no commands, missed turns, bystanders rolling."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random

from adjudicator.reconstruction.card import Card
from scripts.simulate import BYSTANDER, HOST, RACERS, Simulation

SETUPS = {
    "snail": ("snail", "snail length 7", "snail length 14 shortcut 3-8 in 3"),
    "rat": ("rat champion",),
    "car": ("car track oval", "car track street", "car track hill"),
}
_ROLL = re.compile(r"CHAT] [^<:]+has rolled")


@dataclass
class PastRace:
    card: Card
    lines: list[str] = field(default_factory=list)
    results: dict[str, int | None] = field(default_factory=dict)


def past_race(
    game: str,
    seed: int,
    missed: float = 0,
    round_calls: bool = False,
    commands: bool = False,
    size: int = 0,
) -> PastRace:
    """A snail or a rat misses its turn. A car cannot, so its driver leaves the race."""
    simulation = Simulation(seed)
    chance = simulation.random
    racers = [f"Racer_{n}" for n in range(size)] or chance.sample(RACERS, chance.randint(3, 8))
    setup = chance.choice(SETUPS[game])
    stats = {racer: _stats(game, simulation) for racer in racers}
    opening = [simulation.header(), simulation.say(HOST, f"!race {setup}")]
    for racer in racers:
        opening += (simulation.say(HOST, f"!register {racer} {words}") for words in stats[racer])
        opening.append(simulation.say(racer, "!join"))
    opening.append(simulation.say(HOST, "!start"))

    called = 0
    past = PastRace(Card(race=setup, stats=stats), [simulation.header()])
    past = PastRace(Card(), opening) if commands else past
    while (race := simulation.latest_race).is_live:
        if round_calls and race.play.round > called:
            called = race.play.round
            past.lines.append(simulation.say(HOST, f"Round {called}!"))
        if chance.random() < 0.03:
            simulation.at += timedelta(seconds=chance.randint(60, 400))
        racer = chance.choice(list(race.owed))
        due, is_missed = race.owed[racer], chance.random() < missed and racer in racers
        in_mid_turn = due.purpose == "burst" and due.number > 1
        if is_missed and not in_mid_turn:
            simulation.at += timedelta(seconds=5)
            simulation.say(HOST, f"!{'skip' if race.game.can_skip else 'retire'} {racer}")
        elif chance.random() < 0.04 * min(1, 8 / len(racers)):
            past.lines.append(simulation.roll(chance.choice((BYSTANDER, "Passer_by")), 20))
        elif game == "snail" and chance.random() < 0.2:
            past.lines.append(simulation.say(racer, "I take the shortcut"))
        else:
            roller = racer if racer in racers else HOST
            past.lines.append(simulation.roll(roller, simulation.die(race, racer)))
    results, log = race.sheet().entrants, "".join(past.lines)
    past.results = {r.racer: r.place for r in results if f"{r.racer} has rolled" in log}
    return past


def witnessed(
    lines: Sequence[str], chance: Random, lost: float, *, may_coincide: bool
) -> tuple[list[str], list[str]]:
    """Two people's logs of some lines, on different clocks. Each lacks a share of the rolls."""
    first, second, ahead = [], [], timedelta(seconds=chance.randint(-8 * 3600, 8 * 3600))
    for line in lines:
        luck = chance.random() if _ROLL.search(line) else 1
        others = chance.random() if may_coincide and luck < 1 else (luck - lost) % 2
        at = datetime.strptime(line[:10], "[%H:%M:%S]") + ahead
        first += [line] * (luck >= lost)
        second += [f"[{at:%H:%M:%S}]{line[10:]}"] * (others >= lost)
    return first, second


def _stats(game: str, simulation: Simulation) -> list[str]:
    pick = simulation.random.randint
    if game == "rat":
        zoomies = pick(0, 4)
        return [f"rat Brie zoomies {1 + zoomies} guts {5 - zoomies}"]
    car = f"car Comet accel {pick(6, 8)} top {pick(190, 220)} corner {pick(3, 5)} grip 4 control 9"
    return [f"driver skill {pick(55, 70)}", car] if game == "car" else []
