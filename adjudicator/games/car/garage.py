"""The garage: every driver, credit, car, part, offer and team, as the deeds leave them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from typing import TypeVar

from msgspec import Struct

from adjudicator.games.car import deeds
from adjudicator.games.car.rulebook import Rulebook
from adjudicator.games.car.track import Ratings
from adjudicator.games.career import Circumstances, Entries
from adjudicator.games.play import refusal
from adjudicator.games.prose import in_words


def next_id(taken: Iterable[int]) -> int:
    """For a new car or part. One that a host has taken back leaves a gap."""
    return max(taken, default=0) + 1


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
    """What each owner paid for it."""
    bill: int = 0
    borrower: str = ""
    percent: int = 0
    staked_in: int | None = None
    """The race whose wager holds it."""

    @property
    def is_unnamed(self) -> bool:
        """Whether it still has the name that the shop gave it, such as "Wren's hatch 2"."""
        return bool(re.fullmatch(rf".+'s {re.escape(self.model)}(?: [0-9]+)?", self.name))


class Part(Struct):
    id: int
    name: str
    changes: Ratings
    owner: str
    car: int = 0
    staked_in: int | None = None
    """The race whose wager holds it."""


class Offer(Struct):
    id: int
    maker: str
    terms: deeds.AnyProposal
    asked: list[str]
    awaited: list[str]

    @property
    def concerns(self) -> set[str | int]:
        """The players who are party to it, and the ids of the cars that it is about."""
        match self.terms:
            case deeds.Loan(car=car) | deeds.Trade(deeds.Stake(car=car)) if car:
                return {self.maker, *self.asked, car}
            case deeds.Wager(stakes=stakes):
                return {self.maker, *self.asked, *(stake.car for stake in stakes if stake.car)}
        return {self.maker, *self.asked}

    def stands(self, races: Iterable[Entries]) -> bool:
        """Whether it can be accepted beside these races. A wager lapses at its race's start."""
        if not isinstance(self.terms, deeds.Wager):
            return True
        return any(race.number == self.terms.race and not race.started for race in races)


_Item = TypeVar("_Item", Car, Part)


def _oldest_first(items: dict[int, _Item], ids: Iterable[int]) -> list[_Item]:
    return [items[number] for number in sorted(ids)]


class Garage:
    """A league's drivers and all that they have. It holds players by key, and `names` them."""

    def __init__(self, key: Callable[[str], str], book: Rulebook) -> None:
        self.key, self.book = key, book
        self.names: dict[str, str] = {}
        self.drivers: dict[str, Driver] = {}
        self.rolling: set[str] = set()
        self.credits: Counter[str] = Counter()
        self.cars: dict[int, Car] = {}
        self.parts: dict[int, Part] = {}
        self.offers: dict[int, Offer] = {}
        self.last_offer = 0
        self.wary: set[str] = set()
        """Players who have seen an offer vanish, so that a bare `!accept` could hit another."""
        self.wagers: dict[int, dict[int, deeds.Wager]] = defaultdict(dict)
        """Every wager that was struck, by race and then by offer."""
        self.teams: dict[str, str] = {}
        """Each member's team."""
        self._members: dict[str, list[str]] = defaultdict(list)
        self._short_teams: set[str] = set()
        self._offers_about: dict[str | int, dict[int, Offer]] = defaultdict(dict)
        # Ids that have ever matched, so that a question sifts a few items rather than all of them.
        self._cars_had: dict[str, set[int]] = defaultdict(set)
        self._cars_named: dict[str, set[int]] = defaultdict(set)
        self._parts_had: dict[str, set[int]] = defaultdict(set)
        self._parts_fitted: dict[int, set[int]] = defaultdict(set)

    def _meet(self, name: str) -> str:
        self.names.setdefault(key := self.key(name), name)
        return key

    # Questions

    def cars_of(self, player: str) -> list[Car]:
        """The cars that a player owns or has borrowed."""
        key = self.key(player)
        cars = _oldest_first(self.cars, self._cars_had.get(key, ()))
        return [car for car in cars if key in car.shares or key == car.borrower]

    def cars_named(self, name: str) -> list[Car]:
        cars = _oldest_first(self.cars, self._cars_named.get(name.casefold(), ()))
        return [car for car in cars if car.name.casefold() == name.casefold()]

    def parts_of(self, player: str) -> list[Part]:
        key = self.key(player)
        parts = _oldest_first(self.parts, self._parts_had.get(key, ()))
        return [part for part in parts if part.owner == key]

    def fitted_to(self, car: Car) -> list[Part]:
        parts = _oldest_first(self.parts, self._parts_fitted.get(car.id, ()))
        return [part for part in parts if part.car == car.id]

    def offers_about(self, subject: str | int) -> Iterable[Offer]:
        """The unanswered offers that concern a player's key or a car's id, oldest first."""
        return self._offers_about.get(subject, {}).values()

    def ratings(self, car: Car) -> Ratings:
        return sum((part.changes for part in self.fitted_to(car)), car.base)

    def owners(self, car: Car) -> tuple[str, ...]:
        return tuple(self.names[owner] for owner in car.shares)

    def drivers_of(self, car: Car) -> list[str]:
        """A car's owners, and any borrower."""
        return [self.names[key] for key in (*car.shares, car.borrower) if key]

    def members(self, team: str) -> list[str]:
        return [self.names[key] for key in self._members.get(team.casefold(), ())]

    def dormant_teams(self) -> list[str]:
        return sorted(
            {self.teams[key] for team in self._short_teams for key in self._members[team]}
        )

    def free_name(self, wanted: str, players: Iterable[str], besides: Car | None = None) -> str:
        """A name like the wanted one, which none of these players' other cars has."""
        cars = (car for player in players for car in self.cars_of(player) if car is not besides)
        taken = {car.name.casefold() for car in cars}
        names = (f"{wanted} {number}" if number > 1 else wanted for number in count(1))
        return next(name for name in names if name.casefold() not in taken)

    def check_affordable(self, player: str, price: int) -> None:
        if (held := self.credits[self.key(player)]) < price:
            raise refusal("P20", "too poor", name=player, credits=held, price=price)

    def check_free(self, item: Car | Part, player: str) -> None:
        """Refuses unless the item is the player's own, and no wager holds it."""
        if self.key(player) not in (item.shares if isinstance(item, Car) else (item.owner,)):
            raise refusal("P23", "not owner", name=player, item=item.name)
        if item.staked_in is not None:
            raise refusal("P25", "staked", name=player, item=item.name)

    def check_spare(self, part: Part, player: str) -> None:
        self.check_free(part, player)
        if part.car:
            raise refusal("P24", "not theirs to offer", name=player, item=part.name)

    # Changes

    def learn(self, deed: deeds.GarageDeed) -> None:
        player = self._meet(deed.racer)
        match deed:
            case deeds.Paid():
                self._pay(player, deed)
            case deeds.CarDeed():
                self._change_car(player, deed)
                car = self.cars[deed.car]
                self._cars_named[car.name.casefold()].add(car.id)
                for driver in (player, *car.shares):
                    self._cars_had[driver].add(car.id)
            case deeds.PartDeed():
                self._change_part(player, deed)
                self._parts_had[player].add(deed.part)
            case deeds.Offered(offer=number):
                asked = [*map(self._meet, deed.asked)]
                offer = self.offers[number] = Offer(number, player, deed.terms, asked, asked)
                for subject in offer.concerns:
                    self._offers_about[subject][number] = offer
                self.last_offer = number
            case deeds.Answered():
                self._answer(player, deed)
            case deeds.WagerStruck():
                self._hold(deed)
            case deeds.TeamJoined(team=team):
                self._transfer(player, team)
            case deeds.TeamLeft():
                self._transfer(player, "")
            case _:
                self._change_driver(player, deed)

    def _change_driver(self, player: str, deed: deeds.GarageDeed) -> None:
        driver = self.drivers.setdefault(player, Driver())
        match deed:
            case deeds.DriverDeclared() if not driver.approved:
                driver.skill, driver.dice_owed = sum(deed.attributes), self.book.skill_dice
            case deeds.SkillRolled() if driver.dice_owed:
                driver.skill, driver.dice_owed = deed.total, 0 if deed.is_last else deed.left
            case deeds.DriverApproved():
                driver = self.drivers[player] = Driver(deed.skill, 0, True, deed.races)
            case deeds.DriverRaced():
                driver.races += 1
        (self.rolling.add if driver.dice_owed else self.rolling.discard)(player)

    def _pay(self, player: str, paid: deeds.Paid) -> None:
        if paid.other:
            self.credits[self._meet(paid.other)] -= paid.amount
        self.credits[player] += paid.amount

    def _change_car(self, player: str, deed: deeds.CarDeed) -> None:
        if isinstance(deed, deeds.CarAcquired):
            shares = dict(zip(map(self._meet, deed.owners), deed.shares, strict=True))
            name = self.free_name(deed.name, deed.owners)  # An undo may have given a namesake back.
            self.cars[deed.car] = Car(deed.car, name, deed.model, deed.ratings, shares)
            return
        car = self.cars[deed.car]
        match deed:
            case deeds.CarRerated():
                car.base = deed.ratings
            case deeds.CarNamed():
                car.name = self.free_name(deed.name, self.drivers_of(car), besides=car)
            case deeds.CarWon():
                if isinstance(deed, deeds.CarTraded):
                    self.check_free(car, deed.owners[0])
                    if car.shares.keys() != set(map(self.key, deed.owners)):
                        raise refusal("P23", "not owner", name=deed.owners[0], item=car.name)
                car.name = self.free_name(car.name, [deed.racer], besides=car)
                car.shares, car.borrower = {player: 1}, ""
                for part in self.fitted_to(car):
                    part.owner = player
                    self._parts_had[player].add(part.id)
            case deeds.CarDamaged():
                car.bill = max(car.bill, deed.bill)
            case deeds.CarRepaired():
                if car.bill != deed.bill:
                    raise refusal("P18", "undamaged", name=deed.racer)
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
                if isinstance(deed, deeds.PartTraded):
                    self.check_spare(self.parts[deed.part], deed.loser)
                self.parts[deed.part].owner = player
            case deeds.PartFitted():
                part = self.parts[deed.part]
                self.check_free(part, deed.racer)
                self.check_free(self.cars[deed.car or part.car], deed.racer)
                part.car = deed.car
                self._parts_fitted[deed.car].add(part.id)

    def _transfer(self, player: str, team: str) -> None:
        if old := self.teams.pop(player, "").casefold():
            self._members[old].remove(player)
        if new := team.casefold():
            self.teams[player] = team
            self._members[new].append(player)
        for changed in (old, new):
            is_short = 0 < len(self._members[changed]) < self.book.smallest_team
            (self._short_teams.add if is_short else self._short_teams.discard)(changed)

    def _answer(self, player: str, answered: deeds.Answered) -> None:
        offer = self.offers[answered.offer]
        if answered.answer != "accepts":
            self.wary.update(offer.awaited)
        self.wary.discard(player)
        offer.awaited = [*map(self._meet, answered.awaited)]
        if not offer.awaited:
            del self.offers[offer.id]
            for subject in offer.concerns:
                del self._offers_about[subject][offer.id]

    def _hold(self, deed: deeds.WagerStruck) -> None:
        is_held = not isinstance(deed, deeds.WagerClosed)
        for stake in deed.wager.stakes:
            if item := self.cars.get(stake.car) or self.parts.get(stake.part):
                if is_held:
                    self.check_free(item, stake.racer)
                item.staked_in = deed.wager.race if is_held else None
        if is_held:
            self.wagers[deed.wager.race][deed.offer] = deed.wager


class Visit:
    """One player's visit to the garage: finds what their words name, and checks that it is free."""

    def __init__(self, garage: Garage, now: Circumstances) -> None:
        self.garage, self.key, self.now = garage, garage.key, now
        self.player, self.race = now.player, now.race

    def driver(self, name: str) -> str:
        """An approved driver's name, as the garage spells it."""
        driver = self.garage.drivers.get(self.key(name))
        if driver is None:
            raise refusal("P1", "no driver", name=name)
        if not driver.approved:
            reason = "dice owed" if driver.dice_owed else "not approved"
            book = self.garage.book
            raise refusal(
                "P1", reason, die=book.skill_die, dice=in_words(book.skill_dice), name=name
            )
        return self.garage.names[self.key(name)]

    def another_driver(self, name: str) -> str:
        if self.key(name) == self.key(self.player):
            raise refusal("P23", "not with oneself", name=self.player)
        return self.driver(name)

    def cars_called(self, name: str, player: str) -> list[Car]:
        """A player's cars of this name or, failing that, of this model."""
        cars, wanted = self.garage.cars_of(player), name.casefold()
        named = [car for car in cars if car.name.casefold() == wanted]
        return named or [car for car in cars if car.model.casefold() == wanted]

    def car(self, name: str, player: str, likely: Callable[[Car], object] = bool) -> Car:
        """The car that is named or, with no name, their only likely one."""
        cars = self.garage.cars_of(player)
        if not cars:
            raise refusal("P21", "no car", name=player)
        found = self.cars_called(name, player) if name else list(filter(likely, cars)) or cars
        if not found:
            raise refusal("P21", "no such car", name=player, item=name, options=_names(cars))
        if len(found) > 1:
            raise refusal("P21", "which car", name=player, options=_names(found))
        return found[0]

    def parts_called(self, name: str, player: str) -> list[Part]:
        """A player's parts of this name, starting with those that no wager holds."""
        parts = (p for p in self.garage.parts_of(player) if p.name.casefold() == name.casefold())
        return sorted(parts, key=lambda part: part.staked_in is not None)

    def entered_car(self, racer: str, race: Entries) -> Car | None:
        return next(iter(self.cars_called(race.mounts[racer], racer)), None)

    def check_not_entered(self, car: Car, races: Iterable[Entries], besides: str = "") -> None:
        """Refuses if anybody, `besides` one racer, has entered the car in one of these races."""
        names = car.name.casefold(), car.model.casefold()
        for race in races:
            reason = "car entered" if race is self.race else "car elsewhere"
            for racer, mount in race.mounts.items():
                is_namesake = mount.casefold() in names and racer != besides
                if is_namesake and self.entered_car(racer, race) is car:
                    raise refusal("P23", reason, item=car.name, name=racer, player=self.player)

    def check_changeable(self, car: Car, player: str) -> None:
        """Refuses unless the car is the player's own, and neither staked nor racing."""
        self.garage.check_free(car, player)
        self.check_not_entered(car, (race for race in self.now.races if race.started))

    def check_not_on_offer(self, car: Car) -> None:
        """Refuses if the car is on offer, since whoever accepts must get what they were offered."""
        for offer in self.garage.offers_about(car.id):
            # One that was made before the car was theirs cannot be accepted.
            if offer.stands(self.now.races) and self.key(self.player) in offer.concerns:
                rule = "P25" if isinstance(offer.terms, deeds.Wager) else "P23"
                raise refusal(rule, "on offer", name=self.player, item=car.name, offer=offer.id)

    def check_at_home(self, car: Car, owner: str) -> None:
        """Refuses unless the car is the player's own, and neither staked, entered nor lent."""
        self.garage.check_free(car, owner)
        self.check_not_entered(car, self.now.races)
        self.check_not_lent(car, owner)

    def check_not_lent(self, car: Car, player: str) -> None:
        """Refuses if the car is lent to anybody but this player."""
        if car.borrower not in ("", self.key(player)):
            borrower = self.garage.names[car.borrower]
            raise refusal("P23", "car on loan", name=player, item=car.name, borrower=borrower)

    def check_name_free(
        self, name: str, players: Iterable[str], besides: Car | None = None
    ) -> None:
        for player in players:
            if self.garage.free_name(name, [player], besides) != name:
                raise refusal("P21", "name taken", name=player, item=name)


def _names(cars: Iterable[Car]) -> list[str]:
    return [car.name for car in cars]
