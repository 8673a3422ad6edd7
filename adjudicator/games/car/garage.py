"""Every driver, credit, car, part, offer and team, as the deeds so far leave them."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import count

from msgspec import Struct

from adjudicator.games.car import deeds
from adjudicator.games.car.objections import Fault, objection
from adjudicator.games.car.ratings import Ratings

SMALLEST_TEAM = 3


class Driver(Struct):
    skill: int = 0
    dice_owed: int = 0
    approved: bool = False
    races: int = 0


class Car(Struct):
    id: int
    name: str
    model: str
    base: Ratings
    shares: dict[str, int]
    """By owner."""
    bill: int = 0
    borrower: str = ""
    percent: int = 0
    staked: bool = False


class Part(Struct):
    id: int
    name: str
    changes: Ratings
    owner: str
    car: int = 0
    staked: bool = False


class Offer(Struct):
    id: int
    maker: str
    terms: deeds.AnyTerms
    asked: list[str]
    awaited: list[str]


class Garage:
    """Players are held by their keys. `names` turns those back into names."""

    def __init__(self, key: Callable[[str], str]) -> None:
        self._key = key
        self.names: dict[str, str] = {}
        self.drivers: dict[str, Driver] = {}
        self.rolling: set[str] = set()
        self.credits: Counter[str] = Counter()
        self.cars: dict[int, Car] = {}
        self.parts: dict[int, Part] = {}
        self.offers: dict[int, Offer] = {}
        self.last_offer = 0
        self.wary: set[str] = set()
        """An offer to them has vanished, so a bare `!accept` could land on a different one."""
        self.wagers: dict[int, deeds.Wager] = {}
        self.teams: dict[str, str] = {}
        """By member."""

    def key(self, name: str) -> str:
        self.names.setdefault(key := self._key(name), name)
        return key

    # Questions

    def cars_of(self, player: str) -> list[Car]:
        """Those that they own or have borrowed."""
        key = self._key(player)
        return [car for car in self.cars.values() if key in car.shares or key == car.borrower]

    def parts_of(self, player: str) -> list[Part]:
        key = self._key(player)
        return [part for part in self.parts.values() if part.owner == key]

    def fitted_to(self, car: Car) -> list[Part]:
        return [part for part in self.parts.values() if part.car == car.id]

    def ratings(self, car: Car) -> Ratings:
        return sum((part.changes for part in self.fitted_to(car)), car.base)

    def owners(self, car: Car) -> tuple[str, ...]:
        return tuple(self.names[owner] for owner in car.shares)

    def members(self, team: str) -> list[str]:
        return [
            self.names[key] for key, own in self.teams.items() if own.casefold() == team.casefold()
        ]

    def free_name(self, wanted: str, players: Iterable[str], besides: Car | None = None) -> str:
        """A name that none of their other cars has."""
        cars = (car for player in players for car in self.cars_of(player) if car is not besides)
        taken = {car.name.casefold() for car in cars}
        names = (f"{wanted} {number}" if number > 1 else wanted for number in count(1))
        return next(name for name in names if name.casefold() not in taken)

    def check_affordable(self, player: str, price: int) -> None:
        if (held := self.credits[self._key(player)]) < price:
            raise objection("P20", Fault.TOO_POOR, name=player, credits=held, price=price)

    def check_free(self, item: Car | Part, player: str) -> None:
        """It is the player's own, and no wager holds it."""
        if self._key(player) not in (item.shares if isinstance(item, Car) else (item.owner,)):
            raise objection("P23", Fault.NOT_OWNER, name=player, item=item.name)
        if item.staked:
            raise objection("P25", Fault.STAKED, item=item.name)

    # Changes

    def learn(self, deed: deeds.GarageDeed) -> None:
        player = self.key(deed.racer)
        match deed:
            case deeds.Paid():
                self._pay(player, deed)
            case deeds.CarDeed():
                self._change_car(player, deed)
            case deeds.PartDeed():
                self._change_part(player, deed)
            case deeds.Offered(offer=number):
                asked = [*map(self.key, deed.asked)]
                self.offers[number] = Offer(number, player, deed.terms, asked, asked)
                self.last_offer = number
            case deeds.Answered():
                self._answer(player, deed)
            case deeds.WagerStruck():
                self._hold(deed)
            case deeds.TeamJoined(team=team):
                self.teams[player] = team
            case deeds.TeamLeft():
                self.teams.pop(player, None)
            case _:
                self._change_driver(player, deed)

    def _change_driver(self, player: str, deed: deeds.GarageDeed) -> None:
        driver = self.drivers.setdefault(player, Driver())
        match deed:
            case deeds.DriverDeclared() if not driver.approved:
                driver.skill, driver.dice_owed = sum(deed.attributes), 2
            case deeds.SkillRolled() if driver.dice_owed:
                driver.skill, driver.dice_owed = deed.total, 0 if deed.is_last else 1
            case deeds.DriverApproved():
                driver = self.drivers[player] = Driver(deed.skill, 0, True, deed.races)
            case deeds.DriverRaced():
                driver.races += 1
        (self.rolling.add if driver.dice_owed else self.rolling.discard)(player)

    def _pay(self, player: str, paid: deeds.Paid) -> None:
        self.check_affordable(paid.racer, -paid.amount)
        if paid.other:
            self.check_affordable(paid.other, paid.amount)
            self.credits[self.key(paid.other)] -= paid.amount
        self.credits[player] += paid.amount

    def _change_car(self, player: str, deed: deeds.CarDeed) -> None:
        if isinstance(deed, deeds.CarAcquired):
            shares = dict(zip(map(self.key, deed.owners), deed.shares, strict=True))
            name = self.free_name(deed.name, deed.owners)  # An undo may have given a namesake back.
            self.cars[deed.car] = Car(deed.car, name, deed.model, deed.ratings, shares)
            return
        car = self.cars[deed.car]
        match deed:
            case deeds.CarRerated():
                car.base = deed.ratings
            case deeds.CarWon():
                car.name = self.free_name(car.name, [deed.racer], besides=car)
                car.shares, car.borrower = {player: 1}, ""
                for part in self.fitted_to(car):
                    part.owner = player
            case deeds.CarDamaged():
                car.bill = max(car.bill, deed.bill)
            case deeds.CarRepaired():
                if car.bill != deed.bill:
                    raise objection("P18", Fault.UNDAMAGED, name=deed.racer)
                car.bill = 0
            case deeds.CarLent():
                self.check_free(car, deed.owners[0])
                car.borrower, car.percent = player, deed.percent
            case deeds.CarReturned():
                car.borrower = ""

    def _change_part(self, player: str, deed: deeds.PartDeed) -> None:
        match deed:
            case deeds.PartBought():
                self.parts[deed.part] = Part(deed.part, deed.name, deed.changes, player)
            case deeds.PartWon():
                self.parts[deed.part].owner = player
            case deeds.PartFitted():
                part = self.parts[deed.part]
                self.check_free(part, deed.racer)
                self.check_free(self.cars[deed.car or part.car], deed.racer)
                part.car = deed.car

    def _answer(self, player: str, answered: deeds.Answered) -> None:
        offer = self.offers[answered.offer]
        if answered.answer != "accepts":
            self.wary.update(offer.awaited)
        self.wary.discard(player)
        offer.awaited = [*map(self.key, answered.awaited)]
        if not offer.awaited:
            del self.offers[offer.id]

    def _hold(self, deed: deeds.WagerStruck) -> None:
        is_held = not isinstance(deed, deeds.WagerClosed)
        for stake in deed.wager.stakes:
            if item := self.cars.get(stake.car) or self.parts.get(stake.part):
                if is_held:
                    self.check_free(item, stake.racer)
                item.staked = is_held
        if is_held:
            self.wagers[deed.offer] = deed.wager
        else:
            del self.wagers[deed.offer]
