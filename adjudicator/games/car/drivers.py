"""Making drivers (P1), and what a host can set for them."""

from adjudicator.games.car import acts, deeds
from adjudicator.games.car.counter import Counter
from adjudicator.games.car.objections import Fault, objection
from adjudicator.games.car.ratings import Ratings
from adjudicator.games.play import Event


def declare(act: acts.DeclareDriver, at: Counter) -> list[Event]:
    driver = at.garage.drivers.get(at.key(at.player))
    if driver and driver.dice_owed < 2:
        raise objection("P1", Fault.ALREADY_A_DRIVER, name=at.player)
    return [deeds.DriverDeclared("P1", at.player, (act.iq, act.me, act.ma, act.pp))]


def roll_skill(act: acts.SkillDie, at: Counter) -> list[Event]:
    driver = at.garage.drivers[at.key(at.player)]
    if act.count > driver.dice_owed:
        raise objection("P1", Fault.TOO_MANY_DICE, name=at.player, owed=driver.dice_owed)
    total, is_last = driver.skill + act.value, driver.dice_owed == act.count
    return [deeds.SkillRolled("P1", at.player, act.value, total, is_last)]


def approve(act: acts.Approve, at: Counter) -> list[Event]:
    driver = at.garage.drivers.get(at.key(act.driver))
    if driver is None or driver.dice_owed or driver.approved:
        raise objection("P1", Fault.ALREADY_A_DRIVER, name=at.driver(act.driver))
    return register(acts.RegisterDriver(act.driver, driver.skill), at)


def register(act: acts.RegisterDriver, at: Counter) -> list[Event]:
    key = at.key(act.driver)
    driver, name = at.garage.drivers.get(key), at.garage.names.get(key, act.driver)
    races = (driver.races if driver else 0) if act.races is None else act.races
    approved = deeds.DriverApproved("P1", name, act.skill, races)
    if driver and driver.approved:
        return [approved]
    return [approved, deeds.Paid("P20", name, at.switches.starting_credits, "to start with")]


def register_car(act: acts.RegisterCar, at: Counter) -> list[Event]:
    garage, name = at.garage, at.garage.names.get(at.key(act.driver), act.driver)
    ratings = Ratings(act.accel, act.top, act.corner, act.grip, act.control, act.sdc)
    for car in garage.cars_of(name):
        if car.name.casefold() == act.car.casefold():
            garage.check_free(car, name)
            at.check_not_entered(car, until_start=True)
            return [deeds.CarRerated("P3", name, car.id, car.name, garage.owners(car), ratings)]
    number = len(garage.cars) + 1
    return [deeds.CarAcquired("P3", name, number, act.car, (name,), (1,), "", ratings)]


def give_credits(act: acts.GiveCredits, at: Counter) -> list[Event]:
    name = at.driver(act.driver)
    at.garage.check_affordable(name, -act.amount)
    return [deeds.Paid("P20", name, act.amount, f"by {at.player}'s ruling ({act.reason})")]
