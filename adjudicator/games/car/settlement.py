"""What the end of a race pays, costs and decides (P18, P20, P23, P25)."""

import math
from collections.abc import Callable, Iterator

from adjudicator.games.car import deeds
from adjudicator.games.car.garage import Car, Garage
from adjudicator.games.car.ratings import Starter
from adjudicator.games.car.switches import Switches
from adjudicator.games.career import Ending
from adjudicator.games.play import Event, Result


def settle(ending: Ending, garage: Garage, key: Callable[[str], str]) -> Iterator[Event]:
    for result in ending.results:
        car = garage.cars[ending.stats[result.racer].car]
        yield deeds.DriverRaced("P2", result.racer, result.place)
        yield from _winnings(result, ending.stats[result.racer], car, ending.switches)
        if bill := result.extras["fixcar"]:
            yield deeds.CarDamaged("P18", result.racer, car.id, car.name, garage.owners(car), bill)

    places = {key(result.racer): result.place or math.inf for result in ending.results}
    for number, wager in list(garage.wagers.items()):
        if wager.race == ending.race.number:
            racers = [stake.racer for stake in wager.stakes]
            one, other = (places.get(key(racer)) for racer in racers)
            # One who withdrew before the start has no place, and has not lost either.
            winner = racers[other < one] if one and other and one != other else ""
            yield deeds.WagerClosed("P25", racers[0], number, wager, winner)
            for stake in wager.stakes:
                yield from _hand_over(stake, winner or stake.racer, garage)


def _winnings(result: Result, starter: Starter, car: Car, switches: Switches) -> Iterator[Event]:
    if not result.place or result.place > len(switches.prizes):
        yield deeds.Paid("P20", result.racer, switches.start_money, "for starting")
        return
    prize = switches.prizes[result.place - 1]
    yield deeds.Paid("P20", result.racer, prize, "as a prize")
    shares = starter.lenders if any(starter.lenders.values()) else dict.fromkeys(starter.lenders, 1)
    for lender, share in shares.items():
        part = prize * starter.percent * share // (100 * sum(shares.values()))
        yield deeds.Paid("P23", lender, part, f"for the loan of {car.name}", result.racer)


def _hand_over(stake: deeds.Stake, to: str, garage: Garage) -> Iterator[Event]:
    if stake.credits:
        yield deeds.StakePaid("P25", to, stake.credits, "from the stakes")
    elif to != stake.racer and stake.part:
        yield deeds.PartWon("P25", to, stake.part, stake.name, stake.racer)
    elif to != stake.racer:
        car = garage.cars[stake.car]
        yield deeds.CarWon("P25", to, car.id, car.name, garage.owners(car))
