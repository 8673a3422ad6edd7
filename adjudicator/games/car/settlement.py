"""What the end of a race pays, costs and decides (P18, P20, P23, P25)."""

import math
from collections.abc import Callable, Iterator

from adjudicator.games.car import deeds
from adjudicator.games.car.counter import free_name
from adjudicator.games.car.garage import Car, Garage
from adjudicator.games.car.switches import Switches
from adjudicator.games.career import Ending
from adjudicator.games.play import Event, Result


def settle(ending: Ending, garage: Garage, key: Callable[[str], str]) -> Iterator[Event]:
    for result in ending.results:
        car = garage.cars[ending.stats[result.racer].car]
        yield deeds.DriverRaced("P2", result.racer, result.place)
        yield from _winnings(result, car, ending.switches, garage, key)
        if bill := result.extras["fixcar"]:
            yield deeds.CarDamaged("P18", result.racer, car.id, car.name, garage.owners(car), bill)

    places = {key(result.racer): result.place or math.inf for result in ending.results}
    won_names: list[str] = []
    for number, wager in list(garage.wagers.items()):
        if wager.race == ending.race.number:
            racers = [stake.racer for stake in wager.stakes]
            one, other = (places.get(key(racer)) for racer in racers)
            # One who withdrew before the start has no place, and has not lost either.
            winner = racers[other < one] if one and other and one != other else ""
            yield deeds.WagerClosed("P25", racers[0], number, wager, winner)
            for stake in wager.stakes:
                yield from _hand_over(stake, winner or stake.racer, garage, won_names)


def _winnings(
    result: Result, car: Car, switches: Switches, garage: Garage, key: Callable[[str], str]
) -> Iterator[Event]:
    if not result.place or result.place > len(switches.prizes):
        yield deeds.Paid("P20", result.racer, switches.start_money, "for starting")
        return
    prize = switches.prizes[result.place - 1]
    yield deeds.Paid("P20", result.racer, prize, "as a prize")
    if car.borrower == key(result.racer):
        whole = sum(car.shares.values())
        for owner, share in car.shares.items():
            part = (
                prize * car.percent * (share if whole else 1) // (100 * (whole or len(car.shares)))
            )
            purpose = f"for the loan of {car.name}"
            yield deeds.Paid("P23", garage.names[owner], part, purpose, result.racer)


def _hand_over(
    stake: deeds.Stake, to: str, garage: Garage, won_names: list[str]
) -> Iterator[Event]:
    if stake.credits:
        yield deeds.StakePaid("P25", to, stake.credits, "from the stakes")
    elif to != stake.racer and stake.part:
        yield deeds.PartWon("P25", to, stake.part, stake.name, stake.racer)
    elif to != stake.racer:
        car = garage.cars[stake.car]
        name = free_name(garage, car.name, [to], besides=car, also_taken=won_names)
        won_names.append(name)
        yield deeds.CarWon("P25", to, car.id, car.name, garage.owners(car), name)
