"""What a driver can do alone: buy, fit, repair, and end a deal."""

from adjudicator.games.car import acts, deeds, offers
from adjudicator.games.car.counter import Counter
from adjudicator.games.car.garage import Car
from adjudicator.games.car.objections import Fault, objection
from adjudicator.games.car.ratings import Stock
from adjudicator.games.play import Event


def list_shop(act: acts.AskShop, at: Counter) -> list[Event]:
    shelves = at.catalogue.cars_for_sale(), at.catalogue.parts_for_sale()
    cars, parts = (tuple((item.name, item.price) for item in shelf.values()) for shelf in shelves)
    return [deeds.ShopList("P21", cars, parts)]


def buy(act: acts.Buy, at: Counter) -> list[Event]:
    buyer = at.driver(at.player)
    cars, parts = at.catalogue.cars_for_sale(), at.catalogue.parts_for_sale()
    if model := cars.get(act.item.casefold()):
        return _buy_car(act, model, buyer, at)
    part = parts.get(act.item.casefold())
    if part is None:
        options = [item.name for item in (*cars.values(), *parts.values())]
        raise objection("P21", Fault.NOT_IN_SHOP, item=act.item, options=options)
    if act.partner or act.name:
        raise objection("P22", Fault.PART_NOT_SHARED, item=part.name)
    at.garage.check_affordable(buyer, part.price)
    return [
        deeds.PartBought("P21", buyer, len(at.garage.parts) + 1, part.name, part.ratings),
        deeds.Paid("P20", buyer, -part.price, f"for a {part.name}"),
    ]


def _buy_car(act: acts.Buy, model: Stock, buyer: str, at: Counter) -> list[Event]:
    shares = {buyer: model.price}
    if act.partner:
        theirs = model.price // 2 if act.partner_pays is None else act.partner_pays
        if theirs > model.price:
            raise objection("P23", Fault.BAD_SPLIT, item=model.name, price=model.price)
        shares = {buyer: model.price - theirs, at.another_driver(act.partner): theirs}
    name = act.name or at.garage.free_name(f"{buyer}'s {model.name}", shares)
    return offers.propose(deeds.Purchase(model.name, name, model.ratings, shares), at)


def fit(act: acts.Fit, at: Counter) -> list[Event]:
    spare = [part for part in at.parts_called(act.part, at.player) if not part.car]
    if not spare:
        raise objection("P21", Fault.NO_SUCH_PART, name=at.player, item=act.part, where="spare")
    car = at.car(act.car, at.player, lambda car: at.key(at.player) in car.shares)
    _check_workable(car, at)
    at.garage.check_free(spare[0], at.player)
    if any(part.name == spare[0].name for part in at.garage.fitted_to(car)):
        raise objection("P21", Fault.ALREADY_FITTED, item=car.name, part=spare[0].name)
    return [deeds.PartFitted("P21", at.player, spare[0].id, spare[0].name, car.id, car.name)]


def unfit(act: acts.Unfit, at: Counter) -> list[Event]:
    fitted = {part.car: part for part in at.parts_called(act.part, at.player) if part.car}
    car = at.car(act.car, at.player, lambda car: car.id in fitted) if fitted else None
    if car is None or car.id not in fitted:
        raise objection("P21", Fault.NO_SUCH_PART, name=at.player, item=act.part, where="fitted")
    _check_workable(car, at)
    return [deeds.PartFitted("P21", at.player, fitted[car.id].id, fitted[car.id].name, 0, car.name)]


def _check_workable(car: Car, at: Counter) -> None:
    at.garage.check_free(car, at.player)
    at.check_not_entered(car, until_start=True)
    at.check_not_on_offer(car)


def fixcar(act: acts.Fixcar, at: Counter) -> list[Event]:
    payer = at.driver(at.player)
    damaged = [car for car in at.garage.cars_of(payer) if car.bill]
    car = at.car(act.car, payer, damaged.__contains__) if damaged else None
    if car is None or not car.bill:
        raise objection("P18", Fault.UNDAMAGED, name=payer)
    at.garage.check_affordable(payer, car.bill)
    return [
        deeds.CarRepaired("P18", payer, car.id, car.name, at.garage.owners(car), car.bill),
        deeds.Paid("P20", payer, -car.bill, f"to repair {car.name}"),
    ]


def end_deal(act: acts.EndDeal, at: Counter) -> list[Event]:
    lent = [car for car in at.garage.cars_of(at.player) if car.borrower]
    car = at.car(act.car, at.player, lent.__contains__) if lent else None
    if car is None or not car.borrower:
        raise objection("P23", Fault.NO_DEAL, name=at.player)
    at.check_not_entered(car)
    borrower = at.garage.names[car.borrower]
    return [deeds.CarReturned("P23", borrower, car.id, car.name, at.garage.owners(car))]
