"""Drivers' careers: the garage's commands, entering a race, and what a race pays."""

import math
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import ClassVar

from adjudicator.games.car import deeds, offers
from adjudicator.games.car.garage import Car, Driver, Garage, Visit, next_id
from adjudicator.games.car.offers import CarAct
from adjudicator.games.car.rulebook import STANDARD, Rulebook
from adjudicator.games.car.track import Ratings, Starter, Stock, Switches
from adjudicator.games.career import Careers, Circumstances, Deed, Dossier, Ending, Entries
from adjudicator.games.play import Event, Result, refusal
from parsers.declarations import GameAct, Join

# Making drivers (P1), and what a host can set for them


class DeclareDriver(CarAct, frozen=True):
    iq: int
    me: int
    ma: int
    pp: int

    def decide(self, visit: Visit) -> list[Event]:
        driver = visit.garage.drivers.get(visit.key(visit.player))
        if driver and driver.dice_owed < visit.garage.book.skill_dice:
            raise refusal("P1", "already a driver", name=visit.player)
        return [deeds.DriverDeclared("P1", visit.player, (self.iq, self.me, self.ma, self.pp))]


class SkillDie(CarAct, frozen=True):
    value: int
    count: int = 1
    """How many dice it is the sum of."""

    def decide(self, visit: Visit) -> list[Event]:
        driver = visit.garage.drivers[visit.key(visit.player)]
        if self.count > driver.dice_owed:
            owed, die = driver.dice_owed, visit.garage.book.skill_die
            raise refusal("P1", "too many dice", name=visit.player, owed=owed, die=die)
        total, left = driver.skill + self.value, driver.dice_owed - self.count
        return [deeds.SkillRolled("P1", visit.player, self.value, total, not left, left or 1)]


class Approve(CarAct, frozen=True):
    driver: str

    def decide(self, visit: Visit) -> list[Event]:
        driver = visit.garage.drivers.get(visit.key(self.driver))
        if driver is None or driver.dice_owed or driver.approved:
            raise refusal("P1", "already a driver", name=visit.driver(self.driver))
        return RegisterDriver(self.driver, driver.skill).decide(visit)


class RegisterDriver(CarAct, frozen=True):
    driver: str
    skill: int
    races: int | None = None

    def decide(self, visit: Visit) -> list[Event]:
        key = visit.key(self.driver)
        driver, name = visit.garage.drivers.get(key), visit.garage.names.get(key, self.driver)
        races = (driver.races if driver else 0) if self.races is None else self.races
        approved = deeds.DriverApproved("P1", name, self.skill, races)
        if driver and driver.approved:
            return [approved]
        purse = visit.now.switches.starting_credits
        return [approved, deeds.Paid("P20", name, purse, "to start with")]


class RegisterCar(CarAct, frozen=True):
    driver: str
    car: str
    accel: float
    top: int
    corner: int
    grip: int
    control: int
    sdc: str = ""

    @property
    def mount(self) -> str:
        return self.car

    def decide(self, visit: Visit) -> list[Event]:
        garage, name = visit.garage, visit.garage.names.get(visit.key(self.driver), self.driver)
        ratings = Ratings(self.accel, self.top, self.corner, self.grip, self.control, self.sdc)
        for car in garage.cars_of(name):
            if car.name.casefold() == self.car.casefold():
                visit.check_changeable(car, name)
                return [deeds.CarRerated("P3", name, car.id, car.name, garage.owners(car), ratings)]
        number = next_id(garage.cars)
        return [deeds.CarAcquired("P3", name, number, self.car, (name,), (1,), "", ratings)]


class GiveCredits(CarAct, frozen=True):
    driver: str
    amount: int
    reason: str

    def decide(self, visit: Visit) -> list[Event]:
        name = visit.driver(self.driver)
        visit.garage.check_affordable(name, -self.amount)
        return [deeds.Paid("P20", name, self.amount, f"by {visit.player}'s ruling ({self.reason})")]


# What a driver can do alone


class AskShop(CarAct, frozen=True):
    def decide(self, visit: Visit) -> list[Event]:
        shelves = visit.now.catalogue.cars_for_sale(), visit.now.catalogue.parts_for_sale()
        cars, parts = (
            tuple((item.name, item.price) for item in shelf.values()) for shelf in shelves
        )
        return [deeds.ShopList("P21", cars, parts)]


class Buy(CarAct, frozen=True):
    item: str
    name: str = ""
    partner: str = ""
    partner_pays: int | None = None

    spends: ClassVar[bool] = True

    def decide(self, visit: Visit) -> list[Event]:
        buyer = visit.driver(visit.player)
        cars, parts = visit.now.catalogue.cars_for_sale(), visit.now.catalogue.parts_for_sale()
        if model := cars.get(self.item.casefold()):
            return self._buy_car(model, buyer, visit)
        part = parts.get(self.item.casefold())
        if part is None:
            options = [item.name for item in (*cars.values(), *parts.values())]
            raise refusal("P21", "not in shop", name=buyer, item=self.item, options=options)
        if self.partner or self.name:
            raise refusal("P22", "part not shared", name=buyer, item=part.name)
        visit.garage.check_affordable(buyer, part.price)
        return [
            deeds.PartBought("P21", buyer, next_id(visit.garage.parts), part.name, part.ratings),
            deeds.Paid("P20", buyer, -part.price, f"for a {part.name}"),
        ]

    def _buy_car(self, model: Stock, buyer: str, visit: Visit) -> list[Event]:
        buyers = {visit.key(name) for name in (buyer, self.partner) if name}
        for car in reversed(visit.garage.cars_of(buyer) if self.name else []):
            if car.model == model.name and car.is_unnamed and buyers <= car.shares.keys():
                return [*NameCar(self.name, car.name).decide(visit), deeds.NothingBought("P32")]
        shares = {buyer: model.price}
        if self.partner:
            theirs = model.price // 2 if self.partner_pays is None else self.partner_pays
            if theirs > model.price:
                raise refusal("P23", "bad split", name=buyer, item=model.name, price=model.price)
            shares = {buyer: model.price - theirs, visit.another_driver(self.partner): theirs}
        name = self.name or visit.garage.free_name(f"{buyer}'s {model.name}", shares)
        return offers.propose(deeds.Purchase(model.name, name, model.ratings, shares), visit)


class NameCar(CarAct, frozen=True):
    name: str
    car: str = ""

    spends: ClassVar[bool] = True

    def decide(self, visit: Visit) -> list[Event]:
        garage, car = visit.garage, visit.car(self.car, visit.player, lambda car: car.is_unnamed)
        _check_workable(car, visit)
        visit.check_not_entered(car, visit.now.races)  # A race knows it by its name.
        visit.check_name_free(self.name, garage.drivers_of(car), besides=car)
        return [
            deeds.CarNamed("P32", visit.player, car.id, self.name, garage.owners(car), car.name)
        ]


class Fit(CarAct, frozen=True):
    part: str
    car: str = ""

    spends: ClassVar[bool] = True

    def decide(self, visit: Visit) -> list[Event]:
        spare = [part for part in visit.parts_called(self.part, visit.player) if not part.car]
        if not spare:
            raise refusal("P21", "no such part", name=visit.player, item=self.part, where="spare")
        car = visit.car(self.car, visit.player, lambda car: visit.key(visit.player) in car.shares)
        _check_workable(car, visit)
        visit.garage.check_free(spare[0], visit.player)
        if any(part.name == spare[0].name for part in visit.garage.fitted_to(car)):
            raise refusal(
                "P21", "already fitted", name=visit.player, item=car.name, part=spare[0].name
            )
        return [deeds.PartFitted("P21", visit.player, spare[0].id, spare[0].name, car.id, car.name)]


class Unfit(CarAct, frozen=True):
    part: str
    car: str = ""

    spends: ClassVar[bool] = True

    def decide(self, visit: Visit) -> list[Event]:
        parts = visit.parts_called(self.part, visit.player)
        fitted = {part.car: part for part in parts if part.car}
        car = visit.car(self.car, visit.player, lambda car: car.id in fitted) if fitted else None
        if car is None or car.id not in fitted:
            raise refusal("P21", "no such part", name=visit.player, item=self.part, where="fitted")
        _check_workable(car, visit)
        part = fitted[car.id]
        return [deeds.PartFitted("P21", visit.player, part.id, part.name, 0, car.name)]


def _check_workable(car: Car, visit: Visit) -> None:
    visit.check_changeable(car, visit.player)
    visit.check_not_on_offer(car)


class Fixcar(CarAct, frozen=True):
    car: str = ""

    spends: ClassVar[bool] = True

    def decide(self, visit: Visit) -> list[Event]:
        payer = visit.driver(visit.player)
        damaged = [car for car in visit.garage.cars_of(payer) if car.bill]
        car = visit.car(self.car, payer, damaged.__contains__) if damaged else None
        if car is None or not car.bill:
            raise refusal("P18", "undamaged", name=payer)
        visit.garage.check_affordable(payer, car.bill)
        return [
            deeds.CarRepaired("P18", payer, car.id, car.name, visit.garage.owners(car), car.bill),
            deeds.Paid("P20", payer, -car.bill, f"to repair {car.name}"),
        ]


class EndDeal(CarAct, frozen=True):
    car: str = ""

    spends: ClassVar[bool] = True

    def decide(self, visit: Visit) -> list[Event]:
        lent = [car for car in visit.garage.cars_of(visit.player) if car.borrower]
        car = visit.car(self.car, visit.player, lent.__contains__) if lent else None
        if car is None or not car.borrower:
            raise refusal("P23", "no deal", name=visit.player)
        visit.check_not_entered(car, visit.now.races)
        borrower = visit.garage.names[car.borrower]
        return [deeds.CarReturned("P23", borrower, car.id, car.name, visit.garage.owners(car))]


# Drivers' sheets


class AskGarage(CarAct, frozen=True):
    name: str = ""

    @property
    def asks_about(self) -> str:
        return self.name

    def decide(self, visit: Visit) -> list[Event]:
        name = self.name or visit.player
        if sheets := _sheets(name, visit.garage):
            return list(sheets.values())
        raise refusal("P1", "no driver", name=name)


def _sheets(name: str, garage: Garage) -> dict[str, deeds.DriverSheet]:
    """The sheet of the driver with this name or, failing that, of each owner of such a car."""
    keys = [garage.key(name)]
    if keys[0] not in garage.names:
        keys = [key for car in garage.cars_named(name) for key in car.shares]
    return {key: _sheet(key, garage) for key in keys}


def _sheet(key: str, garage: Garage) -> deeds.DriverSheet:
    name, driver = garage.names[key], garage.drivers.get(key, Driver())
    cars = tuple(
        deeds.CarSheet(
            car.name,
            garage.ratings(car),
            garage.owners(car),
            tuple(part.name for part in garage.fitted_to(car)),
            car.bill,
            garage.names.get(car.borrower, ""),
            car.staked_in is not None,
        )
        for car in garage.cars_of(name)
    )
    return deeds.DriverSheet(
        "P2",
        name,
        driver.approved,
        driver.skill,
        driver.races,
        garage.book.skill_in_use(driver.skill, driver.races + 1),
        garage.credits[key],
        garage.teams.get(key, ""),
        cars,
        tuple(part.name for part in garage.parts_of(name) if not part.car),
    )


# What the end of a race pays, costs and decides (P18, P20, P23, P25)


def _settle(ending: Ending, garage: Garage) -> Iterator[Deed]:
    for result in ending.results:
        car = garage.cars[ending.stats[result.racer].car]
        yield deeds.DriverRaced("P2", result.racer, result.place)
        yield from _winnings(result, ending.stats[result.racer], car, ending.switches)
        if bill := result.extras["fixcar"]:
            yield deeds.CarDamaged("P18", result.racer, car.id, car.name, garage.owners(car), bill)

    places = {garage.key(result.racer): result.place or math.inf for result in ending.results}
    for number, wager in garage.wagers.get(ending.race.number, {}).items():
        racers = [stake.racer for stake in wager.stakes]
        one, other = (places.get(garage.key(stake.entrant)) for stake in wager.stakes)
        # One who withdrew before the start has no place, and has not lost either.
        winner = racers[other < one] if one and other and one != other else ""
        yield deeds.WagerClosed("P25", racers[0], number, wager, winner)
        for stake in wager.stakes:
            yield from _hand_over(stake, winner or stake.racer, garage)


def _winnings(result: Result, starter: Starter, car: Car, switches: Switches) -> Iterator[Deed]:
    if not result.place or result.place > len(switches.prizes):
        yield deeds.Paid("P20", result.racer, switches.start_money, "for starting")
        return
    prize = switches.prizes[result.place - 1]
    yield deeds.Paid("P20", result.racer, prize, "as a prize")
    shares = starter.lenders if any(starter.lenders.values()) else dict.fromkeys(starter.lenders, 1)
    for lender, share in shares.items():
        part = prize * starter.percent * share // (100 * sum(shares.values()))
        yield deeds.Paid("P23", lender, part, f"for the loan of {car.name}", result.racer)


def _hand_over(stake: deeds.Stake, to: str, garage: Garage) -> Iterator[Deed]:
    if stake.credits:
        yield deeds.StakePaid("P25", to, stake.credits, "from the stakes")
    elif to != stake.racer and stake.part:
        yield deeds.PartWon("P25", to, stake.part, stake.name, stake.racer)
    elif to != stake.racer:
        owners = garage.owners(garage.cars[stake.car])  # Others, if it has been won already.
        losers = owners if garage.key(stake.racer) in map(garage.key, owners) else (stake.racer,)
        yield deeds.CarWon("P25", to, stake.car, stake.name, losers)


class CarCareers(Careers):
    """The garage as the referee sees it: commands, entries and awards."""

    is_kept = True
    book: ClassVar[Rulebook] = STANDARD

    def __init__(self, key: Callable[[str], str]) -> None:
        super().__init__(key)
        self.garage = Garage(key, self.book)

    def learn(self, deed: Deed) -> None:
        assert isinstance(deed, deeds.GarageDeed)
        self.garage.learn(deed)

    def decide(self, act: GameAct, now: Circumstances) -> list[Event]:
        assert isinstance(act, CarAct)
        return act.decide(Visit(self.garage, now))

    @property
    def awaits_dice(self) -> bool:
        return bool(self.garage.rolling)

    def claim(self, player: str, value: int, dice: str) -> GameAct | None:
        found = re.fullmatch(rf"([2-9])?d{self.book.skill_die}", dice)
        if not found or self.key(player) not in self.garage.rolling:
            return None
        count = int(found[1] or 1)
        return SkillDie(value, count) if count <= value <= self.book.skill_die * count else None

    def team_of(self, player: str) -> str:
        return self.garage.teams.get(self.key(player), "")

    def mounts(self, player: str) -> list[str]:
        return [car.name for car in self.garage.cars_of(player)]

    def dormant_teams(self) -> list[str]:
        return self.garage.dormant_teams()

    # Races

    def enter(self, join: Join, last_mount: str, now: Circumstances) -> tuple[str, list[Event]]:
        assert now.race
        visit = Visit(self.garage, now)
        car = self._raceable(join.racer, join.mount, last_mount, visit)
        visit.check_not_entered(car, now.elsewhere)
        if car.staked_in not in (None, now.race.number):
            raise refusal("P25", "staked elsewhere", name=join.racer, item=car.name)
        return car.name, []

    def _raceable(self, racer: str, name: str, last_mount: str, visit: Visit) -> Car:
        visit.driver(racer)
        car = visit.car(name, racer, lambda car: car.name == last_mount)
        if car.bill:
            raise refusal("P18", "damaged", name=racer, item=car.name, bill=car.bill)
        visit.check_not_lent(car, racer)
        visit.check_not_entered(car, [visit.race] if visit.race else [], besides=racer)
        return car

    def line_up(self, race: Entries, now: Circumstances) -> dict[str, Starter]:
        visit, grid = Visit(self.garage, now), {}
        for racer, mount in race.mounts.items():
            car = self._raceable(racer, mount, "", visit)
            driver = self.garage.drivers[self.key(racer)]
            skill = race.course.book.skill_in_use(driver.skill, driver.races + 1)
            lenders = {self.garage.names[owner]: share for owner, share in car.shares.items()}
            deal = (car.percent, lenders) if car.borrower else (0, {})
            grid[racer] = Starter(skill, car.id, self.garage.ratings(car), *deal)
        return grid

    def settle(self, ending: Ending) -> list[Deed]:
        return list(_settle(ending, self.garage))

    def lots(self, awards: Sequence[Deed]) -> Iterator[Hashable]:
        wager = None  # Each is followed by its stakes.
        for deed in awards:
            wager = deed.offer if isinstance(deed, deeds.WagerClosed) else wager
            bill = ("bill", deed.car) if isinstance(deed, deeds.CarDamaged) else None
            yield wager if deed.rule == "P25" else bill

    def write_offs(self) -> list[Deed]:
        return [
            deeds.WrittenOff(
                "G20", self.garage.names[key], -credits, "that could not be taken back"
            )
            for key, credits in self.garage.credits.items()
            if credits < 0
        ]

    def reminder(self, racers: Sequence[str]) -> Event | None:
        bills = tuple((r, car.bill) for r in racers for car in self.garage.cars_of(r) if car.bill)
        return deeds.RepairsDue("P18", bills) if bills else None

    def dossiers(self, name: str) -> list[Dossier]:
        sheets = _sheets(name, self.garage)
        return [Dossier(sheet, partial(self._concerns, key)) for key, sheet in sheets.items()]

    def _concerns(self, key: str, deed: Deed) -> bool:
        assert isinstance(deed, deeds.GarageDeed)
        return key in map(self.key, (deed.racer, *deed.others))
