"""One player at the garage's counter: finds what their words name, and checks that it is theirs."""

from collections.abc import Callable, Iterable

from adjudicator.games.car import deeds
from adjudicator.games.car.garage import Car, Garage, Part
from adjudicator.games.car.objections import Fault, objection
from adjudicator.games.career import Context


class Counter:
    def __init__(self, garage: Garage, key: Callable[[str], str], context: Context) -> None:
        self.garage = garage
        self.key = key
        self.player = context.player
        self.race = context.race
        self.switches = context.switches
        self.catalogue = context.catalogue

    def driver(self, name: str) -> str:
        """An approved driver's name, as the garage spells it."""
        driver = self.garage.drivers.get(self.key(name))
        if driver is None:
            raise objection("P1", Fault.NO_DRIVER, name=name)
        if not driver.approved:
            fault = Fault.DICE_OWED if driver.dice_owed else Fault.NOT_APPROVED
            raise objection("P1", fault, name=name)
        return self.garage.names[self.key(name)]

    def another_driver(self, name: str) -> str:
        if self.key(name) == self.key(self.player):
            raise objection("P23", Fault.NOT_WITH_ONESELF)
        return self.driver(name)

    def cars_called(self, name: str, player: str) -> list[Car]:
        """By their own name or, failing that, by their model's."""
        cars, wanted = self.garage.cars_of(player), name.casefold()
        named = [car for car in cars if car.name.casefold() == wanted]
        return named or [car for car in cars if car.model.casefold() == wanted]

    def car(self, name: str, player: str, likely: Callable[[Car], object] = bool) -> Car:
        """The car that is named or, with no name, their only likely one."""
        cars = self.garage.cars_of(player)
        if not cars:
            raise objection("P21", Fault.NO_CAR, name=player)
        found = self.cars_called(name, player) if name else list(filter(likely, cars)) or cars
        if not found:
            raise objection("P21", Fault.NO_SUCH_CAR, name=player, item=name, options=_names(cars))
        if len(found) > 1:
            raise objection("P21", Fault.WHICH_CAR, options=_names(found))
        return found[0]

    def parts_called(self, name: str, player: str) -> list[Part]:
        """Those that no wager holds come first."""
        parts = (p for p in self.garage.parts_of(player) if p.name.casefold() == name.casefold())
        return sorted(parts, key=lambda part: part.staked)

    def entered_cars(self) -> dict[str, Car]:
        """By racer."""
        mounts = self.race.mounts.items() if self.race else ()
        return {
            racer: cars[0] for racer, mount in mounts if (cars := self.cars_called(mount, racer))
        }

    def check_not_entered(self, car: Car, *, until_start: bool = False) -> None:
        if self.race and (self.race.started or not until_start):
            for racer, entered in self.entered_cars().items():
                if entered is car:
                    raise objection("P23", Fault.CAR_ENTERED, item=car.name, name=racer)

    def check_not_on_offer(self, car: Car) -> None:
        """Whoever accepts must get the car that they were offered."""
        for offer in self.garage.offers.values():
            match offer.terms:
                case deeds.Loan(car=offered) if offered == car.id:
                    raise objection("P23", Fault.ON_OFFER, item=car.name, offer=offer.id)
                case deeds.Wager(race, stakes) if self.takes_wagers(race):
                    if any(stake.car == car.id for stake in stakes):
                        raise objection("P25", Fault.ON_OFFER, item=car.name, offer=offer.id)

    def takes_wagers(self, race: int) -> bool:
        return self.race is not None and self.race.number == race and not self.race.started

    def check_name_free(self, name: str, players: Iterable[str]) -> None:
        if self.garage.free_name(name, players) != name:
            raise objection("P21", Fault.NAME_TAKEN, item=name)


def _names(cars: Iterable[Car]) -> list[str]:
    return [car.name for car in cars]
