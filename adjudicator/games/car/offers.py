"""What needs somebody else's consent. Nothing moves until the last of them accepts (P23-P27)."""

from adjudicator.games.car import acts, deeds
from adjudicator.games.car.counter import Counter
from adjudicator.games.car.garage import SMALLEST_TEAM, Offer
from adjudicator.games.car.objections import Fault, objection
from adjudicator.games.play import Event

MOST_OPEN = 5


def propose(terms: deeds.AnyTerms, at: Counter) -> list[Event]:
    number = at.garage.last_offer + 1
    outcome, parties = _carry_out(terms, number, at)
    asked = tuple(dict.fromkeys(name for name in parties if at.key(name) != at.key(at.player)))
    if not asked:
        return outcome
    if sum(offer.maker == at.key(at.player) for offer in _standing(at)) >= MOST_OPEN:
        raise objection("P23", Fault.TOO_MANY_OFFERS, most=MOST_OPEN)
    return [deeds.Offered(outcome[0].rule, at.player, number, terms, asked)]


def accept(act: acts.Accept, at: Counter) -> list[Event]:
    player = at.key(at.player)
    offer = _chosen(act.offer, [offer for offer in _standing(at) if player in offer.awaited], at)
    if act.offer is None and player in at.garage.wary:
        raise objection("P23", Fault.WHICH_OFFER, offers=[offer])
    outcome, parties = _carry_out(offer.terms, offer.id, at)
    if player not in map(at.key, parties):
        raise objection("P23", Fault.NO_OFFER, name=at.player)
    awaited = () if offer.terms.one_is_enough else offer.awaited
    others = (at.garage.names[key] for key in awaited if key != player)
    answered = deeds.Answered(outcome[0].rule, at.player, offer.id, "accepts", tuple(others))
    return [answered] if answered.awaited else [answered, *outcome]


def decline(act: acts.Decline, at: Counter) -> list[Event]:
    player = at.key(at.player)
    own = [offer for offer in _standing(at) if player in (offer.maker, *offer.asked)]
    offer = _chosen(act.offer, own, at)
    return [
        deeds.Answered(
            "P23", at.player, offer.id, "withdraws" if offer.maker == player else "declines"
        )
    ]


def _standing(at: Counter) -> list[Offer]:
    """A wager lapses at the start of its race."""
    return [
        offer
        for offer in at.garage.offers.values()
        if not isinstance(offer.terms, deeds.Wager) or at.takes_wagers(offer.terms.race)
    ]


def _chosen(number: int | None, offers: list[Offer], at: Counter) -> Offer:
    found = [offer for offer in offers if number in (None, offer.id)]
    if len(found) == 1:
        return found[0]
    if offers:
        raise objection("P23", Fault.WHICH_OFFER, offers=offers)
    raise objection("P23", Fault.NO_OFFER, name=at.player)


def _carry_out(terms: deeds.AnyTerms, number: int, at: Counter) -> tuple[list[Event], list[str]]:
    """The deeds, and whose consent they need. Asked again at each answer, as things change."""
    match terms:
        case deeds.Purchase():
            return _purchase(terms, at), list(terms.shares)
        case deeds.Loan():
            return _loan(terms, at)
        case deeds.Wager():
            return _wager(terms, number, at)
        case deeds.Membership():
            return _membership(terms, at)


def _purchase(purchase: deeds.Purchase, at: Counter) -> list[Event]:
    buyers, shares = tuple(purchase.shares), tuple(purchase.shares.values())
    if len(set(map(at.key, buyers))) < len(buyers):
        raise objection("P23", Fault.NOT_WITH_ONESELF)
    at.check_name_free(purchase.name, buyers)
    payments = []
    for buyer, share in purchase.shares.items():
        at.garage.check_affordable(buyer, share)
        payments.append(deeds.Paid("P20", buyer, -share, f"for {purchase.name}"))
    rule, number = "P23" if len(buyers) > 1 else "P21", len(at.garage.cars) + 1
    car = deeds.CarAcquired(
        rule, buyers[0], number, purchase.name, buyers, shares, purchase.model, purchase.ratings
    )
    return [car, *payments]


# Deals


def lend(act: acts.Lend, at: Counter) -> list[Event]:
    lender, borrower = at.driver(at.player), at.another_driver(act.borrower)
    car = at.car("" if act.car.casefold() == "car" else act.car, lender)
    return propose(deeds.Loan(car.id, car.name, lender, borrower, act.percent), at)


def _loan(loan: deeds.Loan, at: Counter) -> tuple[list[Event], list[str]]:
    car = at.garage.cars[loan.car]
    at.garage.check_free(car, loan.lender)
    at.check_not_entered(car)
    if car.borrower:
        raise objection("P23", Fault.CAR_ON_LOAN, item=car.name, name=at.garage.names[car.borrower])
    if at.key(loan.borrower) in car.shares:
        raise objection("P23", Fault.ALREADY_OWNS, name=loan.borrower, item=car.name)
    at.check_name_free(car.name, [loan.borrower])
    owners = at.garage.owners(car)
    lent = deeds.CarLent("P23", loan.borrower, car.id, car.name, owners, loan.percent)
    return [lent], [loan.borrower, *owners]


# Wagers


def bet(act: acts.Bet, at: Counter) -> list[Event]:
    if at.race is None or at.race.started:
        raise objection("P25", Fault.WAGERS_CLOSED)
    racer, rival = at.driver(at.player), at.another_driver(act.rival)
    _check_entrants((racer, rival), at)
    own = _stake(act.stake, racer, at)
    like_for_like = "car" if own.car else act.stake
    theirs = _stake(like_for_like if act.rival_stake is None else act.rival_stake, rival, at)
    return propose(deeds.Wager(at.race.number, (own, theirs)), at)


def _check_entrants(racers: tuple[str, ...], at: Counter) -> None:
    entrants = set(map(at.key, at.race.mounts if at.race else ()))
    for racer in racers:
        if at.key(racer) not in entrants:
            raise objection("P25", Fault.NOT_AN_ENTRANT, name=racer)


def _stake(what: int | str, racer: str, at: Counter) -> deeds.Stake:
    if isinstance(what, int):
        return deeds.Stake(racer, credits=what)
    entered = [car for name, car in at.entered_cars().items() if at.key(name) == at.key(racer)]
    if what.casefold() == "car" and entered:
        return deeds.Stake(racer, entered[0].name, car=entered[0].id)
    if at.cars_called(what, racer):
        car = at.car(what, racer)
        return deeds.Stake(racer, car.name, car=car.id)
    for part in at.parts_called(what, racer):
        if not part.car:
            return deeds.Stake(racer, part.name, part=part.id)
    raise objection("P24", Fault.NO_SUCH_STAKE, name=racer, item=what)


def _wager(wager: deeds.Wager, number: int, at: Counter) -> tuple[list[Event], list[str]]:
    garage, (one, other) = at.garage, wager.stakes
    _check_entrants((one.racer, other.racer), at)
    if (one.car and one.car == other.car) or at.key(one.racer) == at.key(other.racer):
        raise objection("P25", Fault.SAME_STAKE)
    outcome: list[Event] = [deeds.WagerStruck("P25", one.racer, number, wager)]
    parties = [one.racer, other.racer]
    for stake in wager.stakes:
        if car := garage.cars.get(stake.car):
            garage.check_free(car, stake.racer)
            parties += garage.owners(car)
        elif part := garage.parts.get(stake.part):
            garage.check_free(part, stake.racer)
            if part.car:
                raise objection("P24", Fault.NO_SUCH_STAKE, name=stake.racer, item=part.name)
        else:
            garage.check_affordable(stake.racer, stake.credits)
            outcome.append(deeds.StakePaid("P25", stake.racer, -stake.credits, "as a stake"))
    return outcome, parties


# Teams


def found_team(act: acts.FoundTeam, at: Counter) -> list[Event]:
    founders = dict.fromkeys((at.driver(at.player), *map(at.another_driver, act.others)))
    if len(founders) < SMALLEST_TEAM:
        raise objection("P26", Fault.TEAM_TOO_SMALL, fewest=SMALLEST_TEAM)
    return propose(deeds.Membership(act.team, tuple(founders), founding=True), at)


def join_team(act: acts.JoinTeam, at: Counter) -> list[Event]:
    members = at.garage.members(act.team)
    team = at.garage.teams[at.key(members[0])] if members else act.team
    return propose(deeds.Membership(team, (at.driver(at.player),), founding=False), at)


def leave_team(act: acts.LeaveTeam, at: Counter) -> list[Event]:
    team = at.garage.teams.get(at.key(at.player))
    if team is None:
        raise objection("P26", Fault.IN_NO_TEAM, name=at.player)
    return [deeds.TeamLeft("P27", at.player, team, len(at.garage.members(team)) - 1)]


def _membership(terms: deeds.Membership, at: Counter) -> tuple[list[Event], list[str]]:
    members = at.garage.members(terms.team)
    if terms.founding == bool(members):
        raise objection(
            "P26", Fault.TEAM_EXISTS if members else Fault.NO_SUCH_TEAM, team=terms.team
        )
    for name in terms.newcomers:
        if team := at.garage.teams.get(at.key(name)):
            raise objection("P26", Fault.IN_A_TEAM, name=name, team=team)
    joined: list[Event] = [deeds.TeamJoined("P27", name, terms.team) for name in terms.newcomers]
    return joined, members or list(terms.newcomers)
