"""The garage in words."""

from typing import cast

from adjudicator.games.car import deeds as d
from adjudicator.games.car.garage import SMALLEST_TEAM, Offer
from adjudicator.games.car.objections import Fault, Objection
from adjudicator.games.car.ratings import Ratings
from adjudicator.games.play import Event
from adjudicator.games.prose import counted, listed, ordinal, quoted

_OBJECTIONS = {
    Fault.NO_DRIVER: "{name} is no driver. Become one with !driver iq 12 me 10 ma 9 pp 14.",
    Fault.NOT_APPROVED: "{name} is not approved yet. Ask a host to !approve them.",
    Fault.DICE_OWED: "{name}'s skill is not complete. Roll a d20 for it, two in all.",
    Fault.TOO_MANY_DICE: "That is too many dice for {name}'s skill. Roll {owed}d20.",
    Fault.ALREADY_A_DRIVER: "{name}'s skill is settled. Only a host's !register can change it.",
    Fault.TOO_POOR: "{name} has {credits} credits, and that takes {price}. Try less, or earn more.",
    Fault.NOT_IN_SHOP: 'The shop has no "{item}". Name {options}.',
    Fault.PART_NOT_SHARED: "A part has one owner, and no name of its own. Say !buy {item}.",
    Fault.BAD_SPLIT: "A {item} costs {price}. Name a share from 0 to that.",
    Fault.NAME_TAKEN: "That would leave somebody with two cars called {item}. Pick another.",
    Fault.NO_CAR: "{name} has no car. See the !shop, and !buy one.",
    Fault.NO_SUCH_CAR: '{name} has no car called "{item}". Name {options}.',
    Fault.WHICH_CAR: "Which car? Name {options}.",
    Fault.NO_SUCH_PART: '{name} has no {where} "{item}". See your !garage.',
    Fault.ALREADY_OWNS: "{name} owns a share of {item}, and can just !join with it.",
    Fault.NOT_OWNER: "{name} does not own {item}. Ask its owner.",
    Fault.ALREADY_FITTED: "{item} has a {part} already. Fit this one to another car.",
    Fault.DAMAGED: "{item} is damaged. Pay its {bill} credits with !fixcar, and !join again.",
    Fault.UNDAMAGED: "{name} has no such repair to pay for. Just !join the next race.",
    Fault.CAR_ENTERED: "{name} has entered {item} in this race. Wait for the finish.",
    Fault.CAR_ON_LOAN: "{item} is lent to {name}. First end that with !enddeal.",
    Fault.NO_DEAL: "{name} has no such deal to end. See your !garage.",
    Fault.STAKED: "{item} is held for a wager. Wait for the finish.",
    Fault.ON_OFFER: "{item} is part of offer {offer}. First !decline {offer}.",
    Fault.NOT_WITH_ONESELF: "That takes two. Name another driver.",
    Fault.WAGERS_CLOSED: "A wager is made before a car race starts. Wait for the next !race.",
    Fault.NOT_AN_ENTRANT: "{name} is not in this race. Both of you must !join first.",
    Fault.NO_SUCH_STAKE: '{name} has no car or spare part called "{item}". Name another stake.',
    Fault.SAME_STAKE: "Both sides cannot stake the same thing. Name another stake.",
    Fault.IN_A_TEAM: "{name} is in {team}. First say !team leave.",
    Fault.IN_NO_TEAM: "{name} is in no team. Say !team join TEAM to ask to join one.",
    Fault.TEAM_EXISTS: "{team} exists already. Say !team join {team}, or pick another name.",
    Fault.NO_SUCH_TEAM: 'There is no team "{team}". Found it: !team found {team} with NAME, NAME.',
    Fault.TEAM_TOO_SMALL: "A team needs {fewest} members. Name the others, with commas between.",
    Fault.NO_OFFER: "No offer is waiting for {name}. Ask for it to be made again.",
    Fault.WHICH_OFFER: "Add the offer's number, to be sure. {offers}",
    Fault.TOO_MANY_OFFERS: "You have {most} offers open. First !decline one by its number.",
}


def event(event: Event) -> str:
    if isinstance(event, Objection):
        return _objection(event)
    return _of_driver(event) or _of_property(event) or _of_offer(event)


def _objection(objection: Objection) -> str:
    facts = dict(objection.facts)
    if options := cast(list[str], facts.get("options")):
        facts["options"] = listed([*map(quoted, options)], "or")
    if offers := cast(list[Offer], facts.get("offers")):
        facts["offers"] = " ".join(f"Offer {offer.id}: {_terms(offer.terms)}." for offer in offers)
    return _OBJECTIONS[objection.fault].format_map(facts)


def _ratings(car: Ratings) -> str:
    sdc = f", S.D.C. {car.sdc}" if car.sdc else ""
    handling = f"Corner {car.corner}, Grip {car.grip}, control {car.control}"
    return f"Accel {car.accel:g}, Top {car.top}, {handling}{sdc}"


def changes(part: Ratings) -> str:
    named = ("Accel", part.accel), ("Top", part.top), ("Corner", part.corner), ("Grip", part.grip)
    return ", ".join(f"{name} {by:+g}" for name, by in (*named, ("control", part.control)) if by)


def _of_driver(event: Event) -> str | None:
    match event:
        case d.DriverDeclared(_, name, attributes):
            working = f"{' + '.join(map(str, attributes))} = {sum(attributes)}"
            return f"{name} declares {working}. Now roll two d20."
        case d.SkillRolled(_, name, value, total, is_last):
            then = f"A host can now !approve {quoted(name)}" if is_last else "Roll one more d20"
            return f"{name} rolls {value} for skill: {total - value} + {value} = {total}. {then}."
        case d.DriverApproved(_, name, skill, races):
            return (
                f"{name} can race, with a total skill of {skill} and {counted(races, 'race')} run."
            )
        case d.DriverRaced(_, name, place):
            return f"{name} {f'comes {ordinal(place)}' if place else 'does not finish'}."
        case d.Paid(_, name, amount, purpose, other):
            source = f" from {other}" if other else ""
            return f"{name} {'pays' if amount < 0 else 'gets'} {abs(amount)}{source} {purpose}."
        case d.TeamJoined(_, name, team):
            return f"{name} is in {team}."
        case d.TeamLeft(_, name, team, remaining):
            idle = f", which scores nothing until it has {SMALLEST_TEAM} again"
            return f"{name} leaves {team}{idle * (0 < remaining < SMALLEST_TEAM)}."
        case d.DriverSheet():
            return f"{'; '.join(sheet_lines(event))}."
        case d.ShopList(_, cars, parts):
            shelves = (", ".join(f"{name} {price}" for name, price in s) for s in (cars, parts))
            return "Cars: {}. Parts: {}. Say !buy and a name.".format(*shelves)
        case d.RepairsDue(_, bills):
            owed = ", ".join(f"{name} {bill}" for name, bill in bills)
            return f"Repairs to pay with !fixcar: {owed}."
    return None


def sheet_lines(sheet: d.DriverSheet) -> list[str]:
    skill = f"skill {sheet.skill_in_use} of {sheet.skill} in race {sheet.races + 1}"
    team = f", {sheet.team}" if sheet.team else ""
    standing = skill if sheet.approved else "not approved"
    parts = [f"{sheet.driver}: {standing}, {sheet.credits} credits{team}"]
    for car in sheet.cars:
        remarks = (
            car.parts and f"with {listed(car.parts)}",
            car.owners != (sheet.driver,) and f"owned by {listed(car.owners)}",
            car.borrower and f"lent to {car.borrower}",
            car.bill and f"needs a Fixcar of {car.bill}",
            car.staked and "held for a wager",
        )
        parts.append(
            ", ".join([f"{car.name} ({_ratings(car.ratings)})", *map(str, filter(None, remarks))])
        )
    if sheet.spare_parts:
        parts.append(f"spare: {', '.join(sheet.spare_parts)}")
    return parts


def _of_property(event: Event) -> str | None:
    match event:
        case d.CarAcquired(name=name, owners=owners, ratings=ratings):
            return (
                f"{listed(owners)} now own{'s' * (len(owners) == 1)} {name} ({_ratings(ratings)})."
            )
        case d.CarRerated(name=name, ratings=ratings):
            return f"{name} now has {_ratings(ratings)}."
        case d.CarWon(_, winner, _, name, owners):
            return f"{winner} takes {name} from {listed(owners)}."
        case d.CarDamaged(name=name, bill=bill):
            return f"{name} needs a Fixcar of {bill}."
        case d.CarRepaired(name=name):
            return f"{name} is repaired."
        case d.CarLent(_, borrower, _, name, owners, percent):
            return f"{borrower} drives {name}, for {percent}% of its prizes to {listed(owners)}."
        case d.CarReturned(_, borrower, _, name, owners):
            return f"The deal is over: {name} goes back from {borrower} to {listed(owners)}."
        case d.PartBought(_, buyer, _, name, ratings):
            return f"{buyer} has a new {name} ({changes(ratings)}), to !fit."
        case d.PartFitted(_, owner, _, name, car, car_name):
            return (
                f"{owner} {f'fits the {name} to' if car else f'takes the {name} off'} {car_name}."
            )
        case d.PartWon(_, winner, _, name, loser):
            return f"{winner} takes {loser}'s {name}."
    return None


def _of_offer(event: Event) -> str:
    match event:
        case d.Offered(_, _, number, terms, asked):
            whom = listed(asked, "or" if terms.one_is_enough else "and")
            return f"Offer {number}: {_terms(terms)}. {whom} can !accept or !decline."
        case d.Answered(_, name, number, answer, awaited):
            waiting = f", which still needs {listed(awaited)}" if awaited else ""
            return f"{name} {answer} offer {number}{waiting}."
        case d.WagerClosed(wager=wager, winner=winner):
            outcome = f"{winner} wins the wager" if winner else "The stakes go back"
            return f"{outcome}: {_terms(wager)}."
        case d.WagerStruck(wager=wager):
            return f"Held until the finish: {_terms(wager)}."
    raise AssertionError(event)


def _terms(terms: d.AnyTerms) -> str:
    match terms:
        case d.Purchase(model, name, _, shares):
            paying = listed([f"{buyer} paying {share}" for buyer, share in shares.items()])
            return f"to buy a {model} as {name}, with {paying}"
        case d.Loan(_, name, lender, borrower, percent):
            return f"{lender} lends {name} to {borrower}, for {percent}% of its prizes"
        case d.Wager(_, stakes):
            return " against ".join(map(_stake, stakes))
        case d.Membership(team, newcomers, founding):
            return f"{listed(newcomers)} {'found' if founding else 'joins'} {team}"


def _stake(stake: d.Stake) -> str:
    what = f"car {stake.name}" if stake.car else stake.name or f"{stake.credits} credits"
    return f"{stake.racer}'s {what}"
