"""The garage under any sequence of commands, races, and corrections to any of them."""

import random
from collections import Counter

import pytest

from adjudicator.games.car import deeds
from adjudicator.games.catalogue import GAMES
from scripts.simulate import HOST, Simulation

DRIVERS = ("Wren", "Tam", "Bo", "Kit")
COMMANDS = (
    *["!accept", "!accept {offer}", "!join", "!join {car}"] * 5,
    *["!fixcar", "!wager {stake} with {other} for {stake}", "!wager car with {other}"] * 2,
    *["!wager 300 with {other}"] * 2,
    "!buy hatch",
    "!buy coupe as {car} with {other} paying 700",
    "!buy turbo",
    "!fit turbo to {car}",
    "!unfit turbo",
    "!lend {car} to {other} for 33%",
    "!enddeal",
    "!sell {goods} to {other} for 333",
    "!give {goods} to {other}",
    "!pay {other} 700",
    "!name hatch as {car}",
    "!wager {stake} with {other} on {one} against {another}",
    "!decline {offer}",
    "!retire",
    "!team found Reds with Wren, Tam",
    "!team join Reds",
    "!team leave",
)
HOST_COMMANDS = (
    *["!race car track corner +4, straight", "!undo", "!takeback"] * 3,
    "!start",
    "!finish",
    "!abandon",
    "!dq {other}",
    *["!dq {other} in race {race}", "!reinstate {other} in race {race}", "!undo in race {race}"],
    *["!void a test in race {race}", "!reinstate in race {race}", "!finish in race {race}"],
    *["!result {other} because salt in race {race}"] * 3,
    "!strike entry {entry} in race {race}",
    "!credits {other} -900 a fine",
    "!credits {other} +900 a grant",
    "!register {other} car {car} accel 7 top 200 corner 4 grip 4 control 5",
    "!alias Kit = Bo",
    "!unalias Bo",
)


def _any_entry(race, chance):
    return chance.choice(race.record).origin.entry if race else 1


def play(seed):
    """Yields the league after each act."""
    chance, simulation = random.Random(seed), Simulation(seed)
    league = simulation.referee.league
    for driver in DRIVERS:
        simulation.say(HOST, f"!register {driver} driver skill 60")
    for _ in range(600):
        race, garage = simulation.latest_race, league.careers(GAMES["car"]).garage
        race = race if race and race.is_live else None
        if race and race.owed and chance.random() < 0.7:
            racer = chance.choice(list(race.owed))
            simulation.roll(racer, chance.choice(race.owed[racer].dice))
        else:
            who = HOST if chance.random() < 0.2 else chance.choice(DRIVERS)
            command = chance.choice(HOST_COMMANDS if who == HOST else COMMANDS).format(
                other=chance.choice(DRIVERS),
                car=chance.choice(("Comet", "Bolt", "hatch")),
                stake=chance.choice((300, 1500, "turbo", "Comet", "car")),
                goods=chance.choice(("turbo", "Comet", "hatch", "car")),
                one=chance.choice(DRIVERS),
                another=chance.choice(DRIVERS),
                offer=garage.last_offer,
                race=(number := chance.randint(1, league.last_race_number or 1)),
                entry=_any_entry(league.race_numbered(number), chance),
            )
            simulation.say(who, command)
        yield league


@pytest.mark.parametrize("seed", range(12))
def test_the_ledger_balances_and_nothing_is_duplicated_or_lost(seed):
    for league in play(seed):
        book = league.career_book(GAMES["car"])
        garage = book.careers.garage
        standing = [entry.deed for entry in book.entries if not entry.struck_by]
        made = Counter(map(type, standing))
        closed = [deed.offer for deed in standing if type(deed) is deeds.WagerClosed]
        wagers = (deed for deed in standing if type(deed) is deeds.WagerStruck)
        staked = [stake for it in wagers if it.offer not in closed for stake in it.wager.stakes]

        assert len(set(closed)) == len(closed)
        paid = [deed for deed in standing if isinstance(deed, deeds.Paid)]
        held = -sum(deed.amount for deed in paid if isinstance(deed, deeds.StakePaid))
        assert sum(garage.credits.values()) == sum(deed.amount for deed in paid if not deed.other)
        assert min(garage.credits.values(), default=0) >= 0
        assert held == sum(stake.credits for stake in staked)
        assert len(garage.cars) == made[deeds.CarAcquired]
        assert len(garage.parts) == made[deeds.PartBought]
        for car in garage.cars.values():
            assert car.shares
            assert bool(car.staked_in) == [stake.car for stake in staked].count(car.id)
        for part in garage.parts.values():
            assert not part.car or part.owner in garage.cars[part.car].shares
            assert bool(part.staked_in) == [stake.part for stake in staked].count(part.id)
    again = book.rebuilt().garage
    assert (again.credits, again.cars, again.parts) == (garage.credits, garage.cars, garage.parts)


@pytest.mark.parametrize("seed", range(12))
def test_nothing_leaves_a_player_without_their_consent(seed):
    *_, league = play(seed)
    agreed = {}
    for ruling in league.changes.rulings:
        for event in ruling.events:
            if isinstance(event, deeds.Offered | deeds.Answered):
                agreed.setdefault(event.offer, set()).add(event.racer)
        answered = [e for e in ruling.events if isinstance(e, deeds.Answered)]
        consenting = {ruling.who, *(agreed[answered[0].offer] if answered else ())}
        consenting |= {"Kit", "Bo"} if consenting & {"Kit", "Bo"} else set()
        for event in ruling.events if ruling.who != HOST and not ruling.race else ():
            if isinstance(event, deeds.Paid) and event.amount < 0:
                assert event.racer in consenting
            if isinstance(event, deeds.CarLent | deeds.CarTraded | deeds.PartTraded):
                assert {event.racer, *event.others} <= consenting
            if isinstance(event, deeds.Paid) and event.other:
                assert {event.racer, event.other} <= consenting


def test_these_runs_reach_every_kind_of_deed():
    reached = set()
    for seed in range(12):
        *_, league = play(seed)
        reached |= {type(entry.deed) for entry in league.career_book(GAMES["car"]).entries}
    assert reached >= {
        deeds.CarWon,
        deeds.CarLent,
        deeds.CarNamed,
        deeds.CarTraded,
        deeds.PartTraded,
        deeds.PartFitted,
        deeds.CarRepaired,
        deeds.StakePaid,
        deeds.WrittenOff,
    }
