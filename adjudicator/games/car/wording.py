"""The words in which a car race and the garage are told."""

from functools import lru_cache

from adjudicator.games.car import deeds as d
from adjudicator.games.car import rules as r
from adjudicator.games.car import track
from adjudicator.games.car.rulebook import SPEEDS, Accident, Rulebook, Speed
from adjudicator.games.car.track import Part, Ratings, Track
from adjudicator.games.play import Due, Event, Refusal
from adjudicator.games.prose import counted, filled, in_words, listed, ordinal, quoted
from adjudicator.games.rulebook import RULES_LIMIT

_REFUSALS = {
    "part done": "{racer} is through this part. Roll again at the next turn.",
    "line undecided": "The line is not decided in {racer}'s zone. Roll once its winner has.",
    "line won": "{winner} has the line, and goes before {racer}. Roll after them.",
    "no latecomers": "{racer} cannot enter a car race that has started. Wait for the next !race.",
    "off the track": "{racer} cannot go that far. Name metres from -{most} to {most}.",
    "no driver": "{name} is no driver. Become one with !driver iq 12 me 10 ma 9 pp 14.",
    "not approved": "{name} is not approved yet. Ask a host to !approve them.",
    "dice owed": "{name}'s skill is not complete. Roll a d{die} for it, {dice} in all.",
    "too many dice": "That is too many dice for {name}'s skill. Roll {owed}d{die}.",
    "already a driver": "{name}'s skill is settled. Only a host's !register can change it.",
    "too poor": "{name} has {credits} credits, and that takes {price}. Try less, or earn more.",
    "not in shop": 'The shop has no "{item}" for {name}. Name {options:any quoted}.',
    "part not shared": "{name} cannot share or name a part. Say !buy {item}.",
    "bad split": "{name}'s {item} would cost {price}. Name a share from 0 to that.",
    "name taken": "That would leave {name} with two cars called {item}. Pick another.",
    "no car": "{name} has no car. See the !shop, and !buy one.",
    "no such car": '{name} has no car called "{item}". Name {options:any quoted}.',
    "which car": "Which of {name}'s cars? Name {options:any quoted}.",
    "no such part": '{name} has no {where} "{item}". See your !garage.',
    "already owns": "{name} owns a share of {item}, and can just !join with it.",
    "not owner": "{name} does not own {item}. Ask its owner.",
    "already fitted": "{name}'s {item} has a {part} already. Fit this one to another car.",
    "damaged": "{name} cannot race {item} damaged. Pay {bill} with !fixcar, and !join again.",
    "undamaged": "{name} has no such repair to pay for. Just !join the next race.",
    "car entered": "{name} has entered {item} in this race. "
    "{player} can try again after the finish, or a !retire before the start.",
    "car elsewhere": "{name} has entered {item} in another race. "
    "{player} can try again after its finish.",
    "car on loan": "{name}'s {item} is lent to {borrower}. First end that with !enddeal.",
    "no deal": "{name} has no such deal to end. See your !garage.",
    "staked": "{name}'s {item} is held for a wager. Wait for the finish.",
    "staked elsewhere": "{name}'s {item} is a stake in another race. Wait for its finish.",
    "on offer": "{name}'s {item} is part of offer {offer}. First !decline {offer}.",
    "not with oneself": "{name} cannot be on both sides. Name another driver.",
    "wagers closed": "{name} can wager only before a car race starts. Wait for the next !race.",
    "not an entrant": "{name} is not in this race. {player} can wager on any two who have joined: "
    "!wager 200 with NAME on RACER against RACER.",
    "same entrant": "{name}'s wager has both sides on {entrant}. Add: against RACER.",
    "damaged since": "{item} has been damaged since {name} was offered it. Ask for a new offer.",
    "not theirs to offer": '{name} has no car or spare part called "{item}". See your !garage.',
    "same stake": "{name}'s wager has the same stake on both sides. Name another stake.",
    "in a team": "{name} is in {team}. First say !team leave.",
    "in no team": "{name} is in no team. Say !team join TEAM to ask to join one.",
    "team exists": "{name} cannot found {team} again. Say !team join {team}, or pick another name.",
    "no such team": 'There is no team "{team}" for {name} to join. '
    "Found it: !team found {team} with NAME, NAME.",
    "team too small": "{name}'s team needs {fewest} members. Name the others, with commas between.",
    "no offer": "No offer is waiting for {name}. Ask for it to be made again.",
    "which offer": "{name} must add the offer's number, to be sure. {offers}",
    "too many offers": "{name} has {most} offers open. First !decline one by its number.",
}
_ACCIDENTS: dict[Accident, tuple[str, str]] = {
    "no_harm": ("no harm", "skids, and gets away with it"),
    "grind": ("a grind", "grinds along the barrier"),
    "spin_out": ("a spin-out", "spins out in a cloud of smoke"),
    "serious_wreck": ("a serious wreck", "slams into the wall, and limps on"),
    "major_accident": ("a major accident", "crashes out of the race"),
}
"""Each accident's name, and its story."""


def course(course: Track) -> str:
    name = f"{course.name}: " if course.name else ""
    difficulty = "" if course.difficulty is None else f", difficulty {course.difficulty}"
    return f"{name}{', '.join(map(_part, course.parts))}{difficulty}"


def rules(course: Track, switches: track.Switches) -> str:
    book, dice, line = course.book, course.book.dice, course.book.racing_line
    turns = (
        f"Most metres wins. At each turn roll a d{dice.slow} (slow), d{dice.medium} (medium) or "
        f"d{dice.fast} (fast): faster gains more, and fails more. Fail, and roll a "
        f"d{book.accident_die} for the accident."
    )
    words = f"{turns} Cars within {line.within} m first roll a d{line.die} for the line."
    return words if line.on and len(words) <= RULES_LIMIT else turns


def _part(part: Part) -> str:
    if part.kind == "straight":
        return f"straight {part.slope}".strip()
    return f"{part.kind} {part.difficulty:{'+' if part.relative else ''}}"


def stage(play: r.CarRace) -> str:
    return f"part {play.round} of {len(play.parts)} ({_part(play.part)})"


def outlook(play: r.CarRace) -> str:
    turns = (part for part in play.parts[play.round :] if part.kind != "straight")
    return f"Next turn: {_part(turn)}" if (turn := next(turns, None)) else "No turn follows"


def due(due: Due) -> str:
    if isinstance(due, r.TurnDue):
        odds = [_odds(speed, due) for speed in SPEEDS if due.speeds.sides(speed) in due.dice]
        return ", ".join(odds) if len(odds) > 1 else f"{odds[0]}, as declared"
    purpose = "the accident" if isinstance(due, r.AccidentDue) else "the racing line"
    return f"d{due.dice[0]} for {purpose}"


@lru_cache(1024)
def prompt(due: Due) -> str:
    if not isinstance(due, r.TurnDue):
        return ""
    if not 1 < due.needed <= due.speeds.best_roll:
        return "cannot fail" if due.needed <= 1 else "cannot pass"
    chances = (f"{speed} {_chance(due.speeds.sides(speed), due.needed)}" for speed in SPEEDS)
    return f"{due.needed}+ ({', '.join(chances)})"


def _chance(sides: int, needed: int) -> str:
    return f"{max(0, sides - needed + 1) / sides:.0%}"


def _odds(speed: Speed, due: r.TurnDue) -> str:
    sides, needed = due.speeds.sides(speed), due.needed
    if not 1 < needed <= sides:
        return f"{speed} d{sides} {'cannot fail' if needed <= 1 else 'cannot pass'}"
    return f"{speed} d{sides} {needed}+ ({_chance(sides, needed)})"


def _moved(start: int, metres: int) -> str:
    return f"{start} {'-' if metres < 0 else '+'} {abs(metres)} = {start + metres} m"


def event(book: Rulebook, event: Event) -> str:
    if isinstance(event, Refusal):
        offers = (f"Offer {o.id}: {_terms(o.terms)}." for o in event.facts.get("offers", ()))
        return filled(_REFUSALS[event.reason], **{**event.facts, "offers": " ".join(offers)})
    said = _on_track(event, book) or _aside(event) or _of_driver(event, book)
    return said or _of_property(event) or _of_offer(event)


def story(event: Event) -> str:
    match event:
        case r.Crashed(racer=racer, accident=accident):
            return f"{racer} {_ACCIDENTS[accident][1]}"
        case r.TurnTaken(_, racer, "fast", roll, owed) if roll >= owed.needed:
            return f"{racer} takes the {owed.part.kind} flat out"
        case r.LineWon(_, racer):
            return f"{racer} steals the racing line"
    return ""


def _on_track(event: Event, book: Rulebook) -> str | None:
    match event:
        case r.TurnTaken(_, racer, speed, roll, owed, start, gain):
            metres = f" {_moved(start, gain)}." if gain else ""
            return f"{racer} takes it {speed}: {_turn_roll(roll, owed, book.accident_die)}.{metres}"
        case r.Crashed(_, racer, roll, accident):
            name, _ = _ACCIDENTS[accident]
            return f"{racer} rolls {roll} for the accident: {name}{_harm(event, book)}."
        case r.LineRolled(_, racer, roll):
            return f"{racer} rolls {roll} for the racing line."
        case r.LineTied(_, racers):
            return f"{listed(racers)} tie, and roll again."
        case r.LineWon(_, racer):
            return f"{racer} has the line, and goes first."
        case r.LineGained(_, _, metres):
            gain = book.racing_line.gain
            return f"With the line: {_moved(metres - gain, gain)}."
        case r.Gained("P9", _, slowest, gains):
            working = (
                f"{racer} {book.metres_per_second} x ({slowest:g} - {accel:g}) = {m} m"
                for racer, accel, m in gains
            )
            return f"Off the start: {', '.join(working) or 'all are level'}."
        case r.Gained(_, part, slowest, gains):
            working = (
                f"{racer} ({top} - {slowest}) / {book.kph_per_metre} = {m} m"
                for racer, top, m in gains
            )
            return f"Part {part} is a straight: {', '.join(working) or 'nobody gains'}."
        case r.TurnOpened(_, number, part, zones, dues):
            needs = "; ".join(f"{racer} {prompt(owed)}" for racer, owed in dues.items())
            die = book.racing_line.die
            contests = "".join(f" {listed(zone)} roll a d{die} for the line." for zone in zones)
            turn = f"a {part.kind} of difficulty {part.difficulty}"
            return f"Part {number} is {turn}: {needs}.{contests}"
        case r.SpeedDeclared(_, racer, speed):
            return f"{racer} will take the next turn {speed}, on a d{book.dice.sides(speed)}."
    return None


def _turn_roll(roll: int, due: r.TurnDue, accident_die: int) -> str:
    penalty = f" - {due.penalty} for control" if due.penalty else ""
    working = f"{roll} + {due.trs} TRS{penalty} = {roll + due.trs - due.penalty}"
    failed = f"failed, so a d{accident_die} for the accident is next"
    outcome = "through" if roll >= due.needed else failed
    return f"{working} against {due.part.difficulty}, {outcome}"


def _harm(crash: r.Crashed, book: Rulebook) -> str:
    if crash.accident == "major_accident":
        return ", and is out of the race"
    metres = f", {_moved(crash.start, -crash.lost)}" if crash.lost else ""
    if crash.accident == "serious_wreck" and (
        worse := _changes(track.damage_of(book.serious_wreck))
    ):
        return f"{metres}, and from here {worse} (P17)"
    return metres


def _aside(event: Event) -> str | None:
    match event:
        case r.Foregone(_, racer, cannot_pass, cannot_fail):
            findings = (
                f"cannot {verb} part{'s' * (len(parts) > 1)} {listed([*map(str, parts)])}"
                for verb, parts in (("pass", cannot_pass), ("fail", cannot_fail))
                if parts
            )
            return f"{racer} {', and '.join(findings)}."
        case r.Warned():
            return "A car cannot miss a turn, but a second deadline in a row retires it."
        case r.TimedOut(_, racer):
            return f"That is the second in a row, so {racer} is retired."
        case r.SoundsLikeATrack(_, name):
            return f"That is only its name. For that track, !abandon it, and say track {name}."
        case r.UnknownTrack(_, name, known):
            named = f"Name {listed(known, 'or')}, or list" if known else "List"
            return f'There is no track "{name[:40]}". {named} the parts: straight, corner +3.'
    return None


# The garage


def _ratings(car: Ratings) -> str:
    sdc = f", S.D.C. {car.sdc}" if car.sdc else ""
    handling = f"Corner {car.corner}, Grip {car.grip}, control {car.control}"
    return f"Accel {car.accel:g}, Top {car.top}, {handling}{sdc}"


def _changes(part: Ratings) -> str:
    named = ("Accel", part.accel), ("Top", part.top), ("Corner", part.corner), ("Grip", part.grip)
    return ", ".join(f"{name} {by:+g}" for name, by in (*named, ("control", part.control)) if by)


def _of_driver(event: Event, book: Rulebook) -> str | None:
    match event:
        case d.DriverDeclared(_, name, attributes):
            working = f"{' + '.join(map(str, attributes))} = {sum(attributes)}"
            dice = f"{in_words(book.skill_dice)} d{book.skill_die}"
            return f"{name} declares {working}. Now roll {dice}."
        case d.SkillRolled(_, name, value, total, is_last, left):
            more = f"Roll {in_words(left)} more d{book.skill_die}"
            then = f"A host can now !approve {quoted(name)}" if is_last else more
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
            idle = f", which scores nothing until it has {book.smallest_team} again"
            return f"{name} leaves {team}{idle * (0 < remaining < book.smallest_team)}."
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
    parts += (
        ", ".join([f"{car.name} ({_ratings(car.ratings)})", *remarks_on(car, sheet.driver)])
        for car in sheet.cars
    )
    if sheet.spare_parts:
        parts.append(f"spare: {', '.join(sheet.spare_parts)}")
    return parts


def remarks_on(car: d.CarSheet, driver: str) -> list[str]:
    remarks = (
        car.parts and f"with {listed(car.parts)}",
        car.owners != (driver,) and f"owned by {listed(car.owners)}",
        car.borrower and f"lent to {car.borrower}",
        car.bill and f"needs a Fixcar of {car.bill}",
        car.staked and "held for a wager",
    )
    return [str(remark) for remark in remarks if remark]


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
        case d.CarNamed(name=name, old_name=old_name):
            return f"{old_name} is now called {name}."
        case d.NothingBought():
            return "Nothing is bought: for a second car, !buy it under another name."
        case d.CarDamaged(name=name, bill=bill):
            return f"{name} needs a Fixcar of {bill}."
        case d.CarRepaired(name=name):
            return f"{name} is repaired."
        case d.CarLent(_, borrower, _, name, owners, percent):
            return f"{borrower} drives {name}, for {percent}% of its prizes to {listed(owners)}."
        case d.CarReturned(_, borrower, _, name, owners):
            return f"The deal is over: {name} goes back from {borrower} to {listed(owners)}."
        case d.PartBought(_, buyer, _, name, ratings):
            return f"{buyer} has a new {name} ({_changes(ratings)}), to !fit."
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


def _terms(terms: d.AnyProposal) -> str:
    match terms:
        case d.Purchase(model, name, _, shares):
            paying = listed([f"{buyer} paying {share}" for buyer, share in shares.items()])
            return f"to buy a {model} as {name}, with {paying}"
        case d.Loan(_, name, lender, borrower, percent):
            return f"{lender} lends {name} to {borrower}, for {percent}% of its prizes"
        case d.Trade(goods, taker, price, bill):
            cost = f" for {price} credits" if price else ""
            damage = f", with a Fixcar of {bill} to pay" if bill else ""
            return f"{_stake(goods)} to {taker}{cost}{damage}"
        case d.Wager(_, stakes):
            return " against ".join(map(_stake, stakes))
        case d.Membership(team, newcomers, founding):
            return f"{listed(newcomers)} {'found' if founding else 'joins'} {team}"


def _stake(stake: d.Stake) -> str:
    what = f"car {stake.name}" if stake.car else stake.name or f"{stake.credits} credits"
    return f"{stake.racer}'s {what}{stake.backs and f' on {stake.backs}'}"
