"""Rat racing as the league's site explains it to racers."""

from adjudicator.games.career import StatCard
from adjudicator.games.prose import counted, listed
from adjudicator.games.rat.careers import Summary
from adjudicator.games.rat.rulebook import ATTRIBUTES, Rulebook
from adjudicator.games.rat.rules import Switches


def rules(book: Rulebook, switches: Switches) -> dict[str, str]:
    die, career = f"d{book.die}", book.career
    bonus = "the attribute itself" if switches.bonus == "attribute" else "one less than it"
    stands = listed([*map(str, book.obstacles_at)])
    targets = (f"{it.name} {it.above}, with {it.attribute.title()}" for it in book.obstacles)
    plain = {
        "R1": "A rat has Zoomies, Gumption, Rotundity and Guts. All begin at 1.",
        "R2": f"An attribute's bonus is {bonus}, up to +{career.top_bonus}.",
        "R3": f"Each cup race earns a rat a point, until it has had {career.most_points}. Its "
        "owner puts the point in an attribute, for good.",
        "R4": f"A rat that is disqualified{' or retires' * (switches.retired_rat == 'no_point')} "
        "earns nothing. A point must be spent before the next cup race.",
        "R5": "A rat's Plus Value counts the points that it has earned.",
        "R6": "Cheese takes a rat back to where it began, and gives nothing back.",
        "R7": "Rats start in the Beginner's Cup, go up to the Intermediate Cup at "
        f"+{career.intermediate_from}, and to the Champion's Cup at +{career.champion_from}.",
        "R8": "Any rat can run in an unsanctioned race, and none earns a point there.",
        "R9": "A race that is in no cup is unsanctioned, and outside the championship.",
        "R10": f"The line is at {book.length}."
        + f" The host rolls for what stands at {stands}." * bool(stands),
        "R11": f"Initiative is a {die} plus the Zoomies bonus, and the highest goes first. Higher "
        "Guts breaks a tie, and then lower Rotundity.",
        "R12": "Rats run in that order, and only the rat whose turn it is may move. "
        f"{'The host makes' if switches.rolls == 'host' else 'Their owners make'} the rolls.",
        "R13": f"A rat runs a {die}. It adds its Zoomies bonus to as many runs as its Guts bonus.",
        "R14": "A rat that reaches an obstacle stops on it, however much of its roll is left.",
        "R15": "It tries the obstacle on its next turn. If it passes, it runs on at once.",
        "R16": f"To pass, a {die} plus a bonus must beat the target: {'; '.join(targets)}.",
        "R17": f"From try {book.guts_from_try} at one obstacle, a rat adds its Guts bonus too. "
        f"From try {book.gumption_from_try}, it adds Guts times Gumption instead.",
        "R18": "Rats are placed in the order that they reach the line.",
        "R19": "A latecomer starts from 0 in the next round, and goes last.",
        "R20": "A host can put a running rat anywhere on the course.",
        "R21": "Once a rat's race is over, its owner can say where its point is to go.",
    }
    return plain if stands else plain | dict.fromkeys(("R14", "R15", "R16", "R17"), "")


def stat_cards(book: Rulebook, summary: Summary) -> list[StatCard]:
    rat = summary.rat
    figures = {attribute.title(): rat.value(attribute) for attribute in ATTRIBUTES}
    remarks = [f"Plus Value {rat.plus}", f"{book.career.cup_for(rat.plus)} cup"]
    remarks += [f"{counted(rat.unspent, 'point')} to spend"] * (rat.unspent > 0)
    return [StatCard(rat.name, "Rat", figures, remarks)]
