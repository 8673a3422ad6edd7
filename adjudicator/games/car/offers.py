"""Offers: the purchases, deals, trades, wagers and teams that need another's consent."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from adjudicator.games.car import deeds
from adjudicator.games.car.garage import Car, Offer, Visit, next_id
from adjudicator.games.career import Entries
from adjudicator.games.play import Event, refusal
from parsers.declarations import GameAct

MOST_OPEN = 5


class CarAct(GameAct, frozen=True):
    """A command of the garage's."""

    game: ClassVar[str] = "car"

    def decide(self, visit: Visit) -> list[Event]:
        raise NotImplementedError


def propose(terms: deeds.AnyProposal, visit: Visit) -> list[Event]:
    number = visit.garage.last_offer + 1
    outcome, parties = _carry_out(terms, number, visit)
    asked = tuple(
        dict.fromkeys(name for name in parties if visit.key(name) != visit.key(visit.player))
    )
    if not asked:
        return outcome
    if sum(offer.maker == visit.key(visit.player) for offer in _standing(visit)) >= MOST_OPEN:
        raise refusal("P23", "too many offers", name=visit.player, most=MOST_OPEN)
    return [deeds.Offered(outcome[0].rule, visit.player, number, terms, asked)]


class Accept(CarAct, frozen=True):
    offer: int | None = None

    spends: ClassVar[bool] = True

    def decide(self, visit: Visit) -> list[Event]:
        player = visit.key(visit.player)
        offer = _chosen(
            self.offer, [offer for offer in _standing(visit) if player in offer.awaited], visit
        )
        if self.offer is None and player in visit.garage.wary:
            raise refusal("P23", "which offer", name=visit.player, offers=[offer])
        outcome, parties = _carry_out(offer.terms, offer.id, visit)
        if player not in map(visit.key, parties):
            raise refusal("P23", "no offer", name=visit.player)
        awaited = () if offer.terms.one_is_enough else offer.awaited
        others = (visit.garage.names[key] for key in awaited if key != player)
        answered = deeds.Answered(outcome[0].rule, visit.player, offer.id, "accepts", tuple(others))
        return [answered] if answered.awaited else [answered, *outcome]


class Decline(CarAct, frozen=True):
    offer: int | None = None

    def decide(self, visit: Visit) -> list[Event]:
        player = visit.key(visit.player)
        offer = _chosen(self.offer, _standing(visit), visit)
        return [
            deeds.Answered(
                "P23", visit.player, offer.id, "withdraws" if offer.maker == player else "declines"
            )
        ]


def _standing(visit: Visit) -> list[Offer]:
    """The offers made by or to the player that can still be answered in this channel."""
    offers = visit.garage.offers_about(visit.key(visit.player))
    return [offer for offer in offers if offer.stands([visit.race] if visit.race else [])]


def _chosen(number: int | None, offers: list[Offer], visit: Visit) -> Offer:
    found = [offer for offer in offers if number in (None, offer.id)]
    if len(found) == 1:
        return found[0]
    if offers:
        raise refusal("P23", "which offer", name=visit.player, offers=offers)
    raise refusal("P23", "no offer", name=visit.player)


def _carry_out(
    terms: deeds.AnyProposal, number: int, visit: Visit
) -> tuple[list[Event], list[str]]:
    """The deeds, and whose consent they need. Asked again at each answer, as things change."""
    match terms:
        case deeds.Purchase():
            return _purchase(terms, visit), list(terms.shares)
        case deeds.Loan():
            return _loan(terms, visit)
        case deeds.Trade():
            return _trade(terms, visit)
        case deeds.Wager():
            return _wager(terms, number, visit)
        case deeds.Membership():
            return _membership(terms, visit)


def _purchase(purchase: deeds.Purchase, visit: Visit) -> list[Event]:
    buyers, shares = tuple(purchase.shares), tuple(purchase.shares.values())
    if len(set(map(visit.key, buyers))) < len(buyers):
        raise refusal("P23", "not with oneself", name=visit.player)
    visit.check_name_free(purchase.name, buyers)
    payments = []
    for buyer, share in purchase.shares.items():
        visit.garage.check_affordable(buyer, share)
        payments.append(deeds.Paid("P20", buyer, -share, f"for {purchase.name}"))
    rule, number = "P23" if len(buyers) > 1 else "P21", next_id(visit.garage.cars)
    car = deeds.CarAcquired(
        rule, buyers[0], number, purchase.name, buyers, shares, purchase.model, purchase.ratings
    )
    return [car, *payments]


# Deals


class Lend(CarAct, frozen=True):
    car: str
    borrower: str
    percent: int

    spends: ClassVar[bool] = True

    def decide(self, visit: Visit) -> list[Event]:
        lender, borrower = visit.driver(visit.player), visit.another_driver(self.borrower)
        car = visit.car("" if self.car.casefold() == "car" else self.car, lender)
        return propose(deeds.Loan(car.id, car.name, lender, borrower, self.percent), visit)


def _loan(loan: deeds.Loan, visit: Visit) -> tuple[list[Event], list[str]]:
    car = visit.garage.cars[loan.car]
    visit.check_at_home(car, loan.lender)
    if visit.key(loan.borrower) in car.shares:
        raise refusal("P23", "already owns", name=loan.borrower, item=car.name)
    visit.check_name_free(car.name, [loan.borrower])
    owners = visit.garage.owners(car)
    lent = deeds.CarLent("P23", loan.borrower, car.id, car.name, owners, loan.percent)
    return [lent], [loan.borrower, *owners]


# Trades


class Sell(CarAct, frozen=True):
    """Offers credits, a car or a spare part to another driver. With no price, it is a gift."""

    taker: str
    item: str = ""
    credits: int = 0
    price: int = 0

    spends: ClassVar[bool] = True

    def decide(self, visit: Visit) -> list[Event]:
        giver, taker = visit.driver(visit.player), visit.another_driver(self.taker)
        goods = _stake(self.credits or self.item, giver, visit)
        bill = visit.garage.cars[goods.car].bill if goods.car else 0
        return propose(deeds.Trade(goods, taker, self.price, bill), visit)


def _trade(trade: deeds.Trade, visit: Visit) -> tuple[list[Event], list[str]]:
    garage, goods, giver, taker = visit.garage, trade.goods, trade.goods.racer, trade.taker
    if visit.key(giver) == visit.key(taker):
        raise refusal("P23", "not with oneself", name=visit.player)
    garage.check_affordable(taker, trade.price)
    sellers = {giver: 1}
    handed: Event
    if car := garage.cars.get(goods.car):
        visit.check_at_home(car, giver)
        if car.bill > trade.bill:
            raise refusal("P30", "damaged since", name=taker, item=car.name)
        handed = deeds.CarTraded("P30", taker, car.id, car.name, garage.owners(car))
        sellers = _sellers(car, taker, visit)
    elif part := garage.parts.get(goods.part):
        garage.check_spare(part, giver)
        handed = deeds.PartTraded("P30", taker, part.id, part.name, giver)
    else:
        garage.check_affordable(giver, goods.credits)
        handed = deeds.Paid("P30", taker, goods.credits, "as a payment", giver)
    paid = (
        deeds.Paid("P30", seller, amount, f"for {goods.name}", taker)
        for seller, amount in _split(trade.price, sellers)
        if amount
    )
    return [handed, *paid], [taker, *sellers]


def _sellers(car: Car, taker: str, visit: Visit) -> dict[str, int]:
    """A car's owners and their shares, less one who is buying the others out."""
    return {
        visit.garage.names[key]: it for key, it in car.shares.items() if key != visit.key(taker)
    }


def _split(price: int, shares: dict[str, int]) -> Iterator[tuple[str, int]]:
    """Each seller's part of a price, to the last credit. If none paid anything, they are equal."""
    shares = shares if any(shares.values()) else dict.fromkeys(shares, 1)
    whole = sum(shares.values())
    for seller, share in shares.items():
        amount = price * share // whole if share else 0
        price, whole = price - amount, whole - share
        yield seller, amount


# Wagers


class Bet(CarAct, frozen=True):
    stake: int | str
    rival: str
    rival_stake: int | str | None = None
    backs: str = ""
    rival_backs: str = ""

    spends: ClassVar[bool] = True

    def decide(self, visit: Visit) -> list[Event]:
        if visit.race is None or visit.race.started:
            raise refusal("P25", "wagers closed", name=visit.player)
        racer, rival = visit.driver(visit.player), visit.another_driver(self.rival)
        backs = _entrant(self.backs or racer, visit.race, visit)
        others = [name for name in visit.race.mounts if name != backs]
        is_a_duel = bool(self.backs) and len(others) == 1
        against = _entrant(
            self.rival_backs or (others[0] if is_a_duel else rival), visit.race, visit
        )
        own = _stake(self.stake, racer, visit)
        like_for_like = "car" if own.car else self.stake
        theirs = _stake(
            like_for_like if self.rival_stake is None else self.rival_stake, rival, visit
        )
        stakes = _backing(own, backs, visit), _backing(theirs, against, visit)
        return propose(deeds.Wager(visit.race.number, stakes), visit)


def _entrant(name: str, race: Entries, visit: Visit) -> str:
    """The entrant with this name, or else with the only car of this name."""
    found = [racer for racer in race.mounts if visit.key(racer) == visit.key(name)]
    found = found or [r for r, car in race.mounts.items() if car.casefold() == name.casefold()]
    if len(found) != 1:
        raise refusal("P25", "not an entrant", name=name, player=visit.player)
    return found[0]


def _backing(stake: deeds.Stake, entrant: str, visit: Visit) -> deeds.Stake:
    return stake if visit.key(entrant) == visit.key(stake.racer) else replace(stake, backs=entrant)


def _stake(what: int | str, racer: str, visit: Visit) -> deeds.Stake:
    if isinstance(what, int):
        return deeds.Stake(racer, credits=what)
    if what.casefold() == "car":
        mounts = visit.race.mounts.items() if visit.race else ()
        entered = (mount for name, mount in mounts if visit.key(name) == visit.key(racer))
        what = next(entered, "") or visit.car("", racer).name
    if visit.cars_called(what, racer):
        car = visit.car(what, racer)
        return deeds.Stake(racer, car.name, car=car.id)
    for part in visit.parts_called(what, racer):
        if not part.car:
            return deeds.Stake(racer, part.name, part=part.id)
    raise refusal("P24", "not theirs to offer", name=racer, item=what)


def _wager(wager: deeds.Wager, number: int, visit: Visit) -> tuple[list[Event], list[str]]:
    garage, (one, other) = visit.garage, wager.stakes
    assert visit.race
    if len({_entrant(stake.entrant, visit.race, visit) for stake in wager.stakes}) == 1:
        raise refusal("P31", "same entrant", name=one.racer, entrant=one.entrant)
    if (one.car and one.car == other.car) or visit.key(one.racer) == visit.key(other.racer):
        raise refusal("P25", "same stake", name=one.racer)
    outcome: list[Event] = [deeds.WagerStruck("P25", one.racer, number, wager)]
    parties = [one.racer, other.racer]
    for stake in wager.stakes:
        if car := garage.cars.get(stake.car):
            garage.check_free(car, stake.racer)
            visit.check_not_entered(car, visit.now.elsewhere)
            parties += garage.owners(car)
        elif part := garage.parts.get(stake.part):
            garage.check_spare(part, stake.racer)
        else:
            garage.check_affordable(stake.racer, stake.credits)
            outcome.append(deeds.StakePaid("P25", stake.racer, -stake.credits, "as a stake"))
    return outcome, parties


# Teams


class FoundTeam(CarAct, frozen=True):
    team: str
    others: tuple[str, ...]

    def decide(self, visit: Visit) -> list[Event]:
        founders = dict.fromkeys(
            (visit.driver(visit.player), *map(visit.another_driver, self.others))
        )
        if len(founders) < (fewest := visit.garage.book.smallest_team):
            raise refusal("P26", "team too small", name=visit.player, fewest=fewest)
        return propose(deeds.Membership(self.team, tuple(founders), founding=True), visit)


class JoinTeam(CarAct, frozen=True):
    team: str

    def decide(self, visit: Visit) -> list[Event]:
        members = visit.garage.members(self.team)
        team = visit.garage.teams[visit.key(members[0])] if members else self.team
        return propose(deeds.Membership(team, (visit.driver(visit.player),), founding=False), visit)


class LeaveTeam(CarAct, frozen=True):
    spends: ClassVar[bool] = True

    def decide(self, visit: Visit) -> list[Event]:
        team = visit.garage.teams.get(visit.key(visit.player))
        if team is None:
            raise refusal("P26", "in no team", name=visit.player)
        return [deeds.TeamLeft("P27", visit.player, team, len(visit.garage.members(team)) - 1)]


def _membership(terms: deeds.Membership, visit: Visit) -> tuple[list[Event], list[str]]:
    members = visit.garage.members(terms.team)
    if terms.founding == bool(members):
        reason = "team exists" if members else "no such team"
        raise refusal("P26", reason, name=terms.newcomers[0], team=terms.team)
    for name in terms.newcomers:
        if team := visit.garage.teams.get(visit.key(name)):
            raise refusal("P26", "in a team", name=name, team=team)
    joined: list[Event] = [deeds.TeamJoined("P27", name, terms.team) for name in terms.newcomers]
    return joined, members or list(terms.newcomers)
