"""The garage as the referee sees it: commands, entries and awards."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from adjudicator.games.car import acts, deeds, drivers, offers, settlement, workshop
from adjudicator.games.car.counter import Counter
from adjudicator.games.car.garage import SMALLEST_TEAM, Car, Driver, Garage
from adjudicator.games.car.objections import Fault, objection
from adjudicator.games.car.ratings import Starter, skill_in_use
from adjudicator.games.career import Careers, Context, Deed, Dossier, Ending, Entries
from adjudicator.games.play import Event
from parsers.declarations import GameAct, Join, dice_in

_HANDLERS: dict[type[GameAct], Callable[[Any, Counter], list[Event]]] = {
    acts.DeclareDriver: drivers.declare,
    acts.SkillDie: drivers.roll_skill,
    acts.Approve: drivers.approve,
    acts.RegisterDriver: drivers.register,
    acts.RegisterCar: drivers.register_car,
    acts.GiveCredits: drivers.give_credits,
    acts.AskShop: workshop.list_shop,
    acts.Buy: workshop.buy,
    acts.Fit: workshop.fit,
    acts.Unfit: workshop.unfit,
    acts.Fixcar: workshop.fixcar,
    acts.EndDeal: workshop.end_deal,
    acts.Lend: offers.lend,
    acts.Bet: offers.bet,
    acts.FoundTeam: offers.found_team,
    acts.JoinTeam: offers.join_team,
    acts.LeaveTeam: offers.leave_team,
    acts.Accept: offers.accept,
    acts.Decline: offers.decline,
}


class CarCareers(Careers):
    is_kept = True

    def __init__(self, key: Callable[[str], str]) -> None:
        super().__init__(key)
        self.garage = Garage(key)

    def learn(self, deed: Deed) -> None:
        assert isinstance(deed, deeds.GarageDeed)
        self.garage.learn(deed)

    def decide(self, act: GameAct, context: Context) -> list[Event]:
        if not isinstance(act, acts.AskGarage):
            return _HANDLERS[type(act)](act, Counter(self.garage, self.key, context))
        name = act.name or context.player
        if found := self.dossiers(name):
            return [dossier.summary for dossier in found]
        raise objection("P1", Fault.NO_DRIVER, name=name)

    @property
    def awaits_dice(self) -> bool:
        return bool(self.garage.rolling)

    def claim(self, player: str, value: int, dice: str) -> GameAct | None:
        count, sides = dice_in(dice)
        is_theirs = sides == 20 and self.key(player) in self.garage.rolling
        return acts.SkillDie(value, count) if is_theirs and count <= value <= 20 * count else None

    def team_of(self, player: str) -> str:
        return self.garage.teams.get(self.key(player), "")

    def dormant_teams(self) -> list[str]:
        teams = list(self.garage.teams.values())
        return sorted({team for team in teams if teams.count(team) < SMALLEST_TEAM})

    # Races

    def enter(self, join: Join, last_mount: str, context: Context) -> tuple[str, list[Event]]:
        at = Counter(self.garage, self.key, context)
        car = self._raceable(join.racer, join.mount, last_mount, at)
        return car.name, []

    def _raceable(self, racer: str, name: str, last_mount: str, at: Counter) -> Car:
        at.driver(racer)
        car = at.car(name, racer, lambda car: car.name == last_mount)
        if car.bill:
            raise objection("P18", Fault.DAMAGED, item=car.name, bill=car.bill)
        if car.borrower not in ("", self.key(racer)):
            borrower = self.garage.names[car.borrower]
            raise objection("P23", Fault.CAR_ON_LOAN, item=car.name, name=borrower)
        for other, entered in at.entered_cars().items():
            if entered is car and other != racer:
                raise objection("P23", Fault.CAR_ENTERED, item=car.name, name=other)
        return car

    def line_up(self, race: Entries, context: Context) -> dict[str, Starter]:
        at, grid = Counter(self.garage, self.key, context), {}
        for racer, mount in race.mounts.items():
            car, driver = self._raceable(racer, mount, "", at), self.garage.drivers[self.key(racer)]
            skill = skill_in_use(driver.skill, driver.races + 1)
            lenders = {self.garage.names[owner]: share for owner, share in car.shares.items()}
            deal = (car.percent, lenders) if car.borrower else (0, {})
            grid[racer] = Starter(skill, car.id, self.garage.ratings(car), *deal)
        return grid

    def settle(self, ending: Ending) -> list[Event]:
        return list(settlement.settle(ending, self.garage, self.key))

    def reminder(self, racers: Sequence[str]) -> Event | None:
        bills = tuple((r, car.bill) for r in racers for car in self.garage.cars_of(r) if car.bill)
        return deeds.RepairsDue("P18", bills) if bills else None

    # Sheets

    def dossiers(self, name: str) -> list[Dossier]:
        garage = self.garage
        cars = (car for car in garage.cars.values() if car.name.casefold() == name.casefold())
        keys = (
            [self.key(name)]
            if self.key(name) in garage.names
            else [key for car in cars for key in car.shares]
        )
        return [
            Dossier(self._sheet(key), partial(self._concerns, key)) for key in dict.fromkeys(keys)
        ]

    def _concerns(self, key: str, deed: Deed) -> bool:
        assert isinstance(deed, deeds.GarageDeed)
        return key in map(self.key, (deed.racer, *deed.others))

    def _sheet(self, key: str) -> deeds.DriverSheet:
        garage = self.garage
        name, driver = garage.names[key], garage.drivers.get(key, Driver())
        cars = tuple(
            deeds.CarSheet(
                car.name,
                garage.ratings(car),
                garage.owners(car),
                tuple(part.name for part in garage.fitted_to(car)),
                car.bill,
                garage.names.get(car.borrower, ""),
                car.staked,
            )
            for car in garage.cars_of(name)
        )
        return deeds.DriverSheet(
            "P2",
            name,
            driver.approved,
            driver.skill,
            driver.races,
            skill_in_use(driver.skill, driver.races + 1),
            garage.credits[key],
            self.team_of(name),
            cars,
            tuple(part.name for part in garage.parts_of(name) if not part.car),
        )
