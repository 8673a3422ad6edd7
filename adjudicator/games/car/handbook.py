"""Street racing as the league's site explains it to racers."""

from adjudicator.games.car.deeds import DriverSheet
from adjudicator.games.car.rulebook import ACCIDENTS, Rulebook, Turn
from adjudicator.games.car.track import Switches
from adjudicator.games.car.wording import remarks_on
from adjudicator.games.career import StatCard
from adjudicator.games.prose import listed

_ADDED = {
    "driver_and_car": "the driver's skill, and the car's Corner in a corner or Grip in a curve",
    "driver": "the driver's skill",
    "car": "the car's Corner in a corner, or its Grip in a curve",
}


def rules(book: Rulebook, switches: Switches) -> dict[str, str]:
    dice, line, wreck = book.dice, book.racing_line, book.serious_wreck
    rises, bills = (listed([*map(str, it)]) for it in (book.skill_rises_after, book.fixcar.bills))
    return {
        "P1": f"A driver's skill is their four attributes plus {book.skill_dice}d{book.skill_die}.",
        "P2": f"That skill is in {len(book.skill_rises_after) + 1} equal shares. A driver starts "
        f"with one, and gains another after {rises} races."
        if rises
        else "A driver uses all of that skill from their first race.",
        "P3": "A car is rated for Accel, Top Speed, Corner, Grip and control.",
        "P4": f"Each turn roll adds {_ADDED[switches.trs]}. That bonus is called TRS.",
        "P5": f"A driver whose skill is below the car's control takes {switches.control_penalty} "
        "off each turn roll.",
        "P6": "A track is made of straights, corners and curves. Each turn has a difficulty.",
        "P7": "A difficulty with a sign, such as +3, is that far from the field's middle TRS.",
        "P8": "The field takes one part of the track at a time. The most metres at the end wins.",
        "P9": "Off the start, each second of Accel better than the worst is worth "
        f"{book.metres_per_second} m.",
        "P10": f"On a straight, each {book.kph_per_metre} KPH over the slowest car is worth 1 m.",
        "P11": f"Cars within {line.within} m of each other at a turn each roll a d{line.die} for "
        f"the racing line. Its winner goes first, and gains {line.gain} m if it is still "
        "running after the turn."
        if line.on
        else "Nobody rolls for the racing line.",
        "P12": "A tie for the racing line is rolled again, by those who tied." * line.on,
        "P13": f"Slow is a d{dice.slow}, medium a d{dice.medium} and fast a d{dice.fast}. A turn "
        "is passed if the die plus TRS reaches its difficulty.",
        "P14": "A driver who declares a speed must roll its die. Otherwise the die is the choice.",
        "P15": f"Slow, medium and fast gain {_gains(book.corner)} m in a corner, and "
        f"{_gains(book.curve)} m in a curve. A car that fails the turn "
        f"{'keeps' if switches.failed_turn == 'keeps_gain' else 'loses'} that gain.",
        "P16": f"A car that fails rolls a d{book.accident_die} for its accident. In a corner: "
        f"{_accidents(book.corner)}. In a curve: {_accidents(book.curve)}. A grind costs "
        f"{book.grind.metres} m, a spin-out {book.spin_out.metres} m, a serious wreck "
        f"{wreck.metres} m, and a major accident the race.",
        "P17": f"A serious wreck leaves a car worse by {wreck.top} KPH, {wreck.corner} Corner, "
        f"{wreck.grip} Grip and {wreck.accel} Accel until the race ends.",
        "P18": f"Damage is paid for before the car races again. By level, the bills are {bills}.",
        "P19": f"In one race, {book.fixcar.make_next_level} accidents of a level make one of the "
        "next. Only the highest level is billed.",
        "P20": f"The prizes are {listed([*map(str, switches.prizes)]) or '0'} credits, and every "
        f"other starter gets {switches.start_money}.",
        "P21": "Parts alter a car's ratings. A car cannot be changed once its race has started.",
        "P22": "A car can have two owners, or be driven under a deal with its owner.",
        "P23": "Buying together and lending need everybody's consent. An entered car is locked.",
        "P24": "Credits, parts and whole cars can be wagered.",
        "P25": "Stakes are held from before the start, and go to the better-placed side. After a "
        "dead heat they go back.",
        "P26": f"It takes {book.smallest_team} to found a team.",
        "P27": f"A team that starts a race with fewer than {book.smallest_team} members gets no "
        "points from it.",
        "P28": "Nobody can enter after the start.",
        "P29": "A host can set a running car's metres.",
        "P30": "A sale, a gift or a payment needs the other side to accept it.",
        "P31": "Anybody with a purse may wager on a race.",
        "P32": "An owner can name their car.",
    }


def _gains(turn: Turn) -> str:
    return f"{turn.slow}, {turn.medium} and {turn.fast}"


def _accidents(turn: Turn) -> str:
    rows = ((accident.replace("_", " "), getattr(turn, accident)) for accident in ACCIDENTS)
    return "; ".join(f"{name} on {', '.join(map(str, rolls))}" for name, rolls in rows if rolls)


def stat_cards(sheet: DriverSheet) -> list[StatCard]:
    figures: dict[str, float] = {
        "Credits": sheet.credits,
        "Skill in use": sheet.skill_in_use,
        "Full skill": sheet.skill,
        "Races": sheet.races,
    }
    remarks = ["not yet approved"] * (not sheet.approved)
    remarks += [f"spare parts: {listed(sheet.spare_parts)}"] * bool(sheet.spare_parts)
    cards = [StatCard(sheet.driver, "Driver", figures, remarks)]
    for car in sheet.cars:
        ratings = car.ratings
        figures = {
            "Accel": ratings.accel,
            "Top": ratings.top,
            "Corner": ratings.corner,
            "Grip": ratings.grip,
            "Control": ratings.control,
        }
        cards.append(StatCard(car.name, "Car", figures, remarks_on(car, sheet.driver)))
    return cards
