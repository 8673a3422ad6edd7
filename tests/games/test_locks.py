"""A mount that is in a race is locked in every channel."""

import pytest

from adjudicator.games.car import careers as garage
from adjudicator.games.car import offers
from adjudicator.games.car.deeds import CarDamaged
from adjudicator.games.career import Circumstances, Deed, Entries
from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import Illegal
from adjudicator.games.rat import careers as rats
from adjudicator.games.rat.rules import Cup
from parsers.declarations import Join


class Venue:
    """One game's careers, with `race` live in this channel and `elsewhere` in others."""

    def __init__(self, game):
        self.game = GAMES[game]
        self.careers = self.game.careers(str.casefold)
        self.race, self.elsewhere = None, []

    def act(self, player, act):
        settings = self.game.switches(), self.game.catalogue()
        now = Circumstances(player, *settings, self.race, self.elsewhere)
        if isinstance(act, Join):
            return self.careers.enter(act, "", now)[0]
        happened = self.careers.decide(act, now)
        for event in happened:
            if isinstance(event, Deed):
                self.careers.learn(event)
        return type(happened[-1]).__name__

    def refusal(self, player, act):
        with pytest.raises(Illegal) as refused:
            self.act(player, act)
        return self.game.wording.event(refused.value.why)


def race(number, started=False, **mounts):
    return Entries(number, Cup(), started, mounts)


def car(driver, name):
    return garage.RegisterCar(driver, name, 7, 200, 4, 4, 5)


@pytest.fixture
def cars():
    venue = Venue("car")
    for driver, name in (("Wren", "Comet"), ("Tam", "Bolt"), ("Bo", "Comet")):
        venue.act("Marshal", garage.RegisterDriver(driver, 60))
        venue.act("Marshal", car(driver, name))
    venue.act("Marshal", car("Wren", "Spare"))
    for act in (garage.Buy("turbo"), garage.Buy("tyres"), garage.Fit("tyres", "Comet")):
        venue.act("Wren", act)
    return venue


COMET_IS_AWAY = "Wren has entered Comet in another race. {} can try again after its finish."


@pytest.mark.parametrize(
    "act",
    [
        garage.Fit("turbo", "Comet"),
        garage.Unfit("tyres"),
        car("Wren", "comet"),
        offers.Lend("Comet", "Tam", 10),
        offers.Bet("Comet", "Tam", 100),
        offers.Sell("Tam", "Comet", price=5),
        garage.NameCar("Flash", "Comet"),
        Join("Wren", "Comet"),
    ],
    ids=lambda act: type(act).__name__,
)
def test_a_car_is_locked_until_its_race_elsewhere_is_over(cars, act):
    cars.race = race(2, Wren="Spare", Tam="Bolt")
    cars.elsewhere = [race(1, started=True, Wren="Comet")]
    assert cars.refusal("Wren", act) == COMET_IS_AWAY.format("Wren")
    cars.elsewhere = []
    assert cars.act("Wren", act)


def test_before_the_start_a_car_can_be_tuned_but_not_entered_again(cars):
    cars.race, cars.elsewhere = race(2), [race(1, Wren="Comet")]
    assert cars.act("Wren", garage.Fit("turbo", "Comet")) == "PartFitted"
    assert cars.refusal("Wren", Join("Wren", "Comet")) == COMET_IS_AWAY.format("Wren")


def test_the_drivers_other_car_and_anothers_namesake_are_free(cars):
    cars.race, cars.elsewhere = race(2), [race(1, started=True, Wren="Comet")]
    assert cars.act("Wren", Join("Wren", "Spare")) == "Spare"
    assert cars.act("Bo", Join("Bo", "Comet")) == "Comet"


def test_a_borrowed_car_cannot_be_taken_back_from_a_race_elsewhere(cars):
    cars.act("Wren", offers.Lend("Comet", "Tam", 10))
    cars.act("Tam", offers.Accept())
    cars.elsewhere = [race(1, Tam="Comet")]
    assert "Tam has entered Comet in another race" in cars.refusal("Wren", garage.EndDeal())


@pytest.mark.parametrize("offer", [offers.Lend("Comet", "Tam", 10), offers.Bet("Comet", "Tam", 9)])
def test_an_offer_cannot_be_accepted_once_its_car_is_entered_elsewhere(cars, offer):
    cars.race = race(2, Wren="Spare", Tam="Bolt")
    cars.act("Wren", offer)
    cars.elsewhere = [race(1, Wren="Comet")]
    assert cars.refusal("Tam", offers.Accept()) == COMET_IS_AWAY.format("Tam")


def test_a_car_offered_or_held_as_a_stake_is_locked_in_other_channels(cars):
    wagered = cars.race = race(1, Wren="Spare", Tam="Bolt")
    cars.act("Wren", offers.Bet("Comet", "Tam", 100))
    cars.race, cars.elsewhere = race(2), [wagered]
    assert "is part of offer 1" in cars.refusal("Wren", garage.Fit("turbo", "Comet"))

    cars.race, cars.elsewhere = wagered, []
    cars.act("Tam", offers.Accept())
    assert cars.act("Wren", Join("Wren", "Comet")) == "Comet"
    cars.race, cars.elsewhere = race(2), [wagered]
    assert "Comet is a stake in another race" in cars.refusal("Wren", Join("Wren", "Comet"))


@pytest.mark.parametrize("started", [False, True])
@pytest.mark.parametrize(
    "act",
    [
        rats.Allocate("guts"),
        rats.Cheese("brie"),
        rats.RegisterRat("wren", "Brie"),
        Join("Wren", "Brie"),
    ],
    ids=lambda act: type(act).__name__,
)
def test_a_rat_is_locked_until_its_race_elsewhere_is_over(act, started):
    venue = Venue("rat")
    venue.act("Marshal", rats.RegisterRat("Wren", "Brie", plus=1))
    venue.race, venue.elsewhere = race(3), [race(1, Tam="Brie"), race(2, started, Wren="Brie")]
    assert venue.refusal("Wren", act).startswith("Wren's Brie is entered in another race.")
    venue.elsewhere.pop()
    assert venue.act("Wren", act)


def test_a_car_that_is_damaged_after_an_offer_is_not_the_one_offered(cars):
    cars.act("Wren", offers.Sell("Tam", "Comet", price=5))
    cars.careers.learn(CarDamaged("P18", "Wren", 1, "Comet", ("Wren",), 250))
    assert "damaged since Tam was offered it" in cars.refusal("Tam", offers.Accept())


def test_a_players_mounts_are_listed(cars):
    assert cars.careers.mounts("wren") == ["Comet", "Spare"]
    assert Venue("snail").careers.mounts("Wren") == []


def test_the_acts_that_spend_are_marked():
    acts = (*offers.CarAct.__subclasses__(), *rats.RatAct.__subclasses__())
    spending = "Buy NameCar Fit Unfit Fixcar Lend Sell EndDeal Bet Accept LeaveTeam Allocate Cheese"
    assert {act.__name__ for act in acts if act.spends} == set(spending.split())
