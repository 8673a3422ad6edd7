"""A car race in words."""

from functools import lru_cache

from adjudicator.games.car import events as e
from adjudicator.games.car import garage_wording, track
from adjudicator.games.car.play import CarRace
from adjudicator.games.car.track import DICE, Part, Speed, Track
from adjudicator.games.play import Due, Event
from adjudicator.games.prose import listed


def course(course: Track) -> str:
    name = f"{course.name}: " if course.name else ""
    difficulty = "" if course.difficulty is None else f", difficulty {course.difficulty}"
    return f"{name}{', '.join(map(_part, course.parts))}{difficulty}"


def _part(part: Part) -> str:
    if part.kind == "straight":
        return f"straight {part.slope}".strip()
    return f"{part.kind} {part.difficulty:{'+' if part.relative else ''}}"


def stage(play: CarRace) -> str:
    return f"part {play.round} of {len(play.parts)} ({_part(play.part)})"


def outlook(play: CarRace) -> str:
    turns = (part for part in play.parts[play.round :] if part.kind != "straight")
    return f"Next turn: {_part(turn)}" if (turn := next(turns, None)) else "No turn follows"


def due(due: Due) -> str:
    if isinstance(due, e.TurnDue):
        odds = [_odds(speed, due.needed) for speed, sides in DICE.items() if sides in due.dice]
        return ", ".join(odds) if len(odds) > 1 else f"{odds[0]}, as declared"
    return "d10 for the accident" if isinstance(due, e.AccidentDue) else "d20 for the racing line"


@lru_cache(1024)
def prompt(due: Due) -> str:
    if not isinstance(due, e.TurnDue):
        return ""
    if not 1 < due.needed <= DICE["slow"]:
        return "cannot fail" if due.needed <= 1 else "cannot pass"
    chances = (f"{speed} {_chance(speed, due.needed)}" for speed in DICE)
    return f"{due.needed}+ ({', '.join(chances)})"


def _chance(speed: Speed, needed: int) -> str:
    return f"{max(0, DICE[speed] - needed + 1) / DICE[speed]:.0%}"


def _odds(speed: Speed, needed: int) -> str:
    sides = DICE[speed]
    if not 1 < needed <= sides:
        return f"{speed} d{sides} {'cannot fail' if needed <= 1 else 'cannot pass'}"
    return f"{speed} d{sides} {needed}+ ({_chance(speed, needed)})"


def _moved(start: int, metres: int) -> str:
    return f"{start} {'-' if metres < 0 else '+'} {abs(metres)} = {start + metres} m"


def event(event: Event) -> str:
    return _on_track(event) or _aside(event) or garage_wording.event(event)


def _on_track(event: Event) -> str | None:
    match event:
        case e.TurnTaken(_, racer, speed, roll, owed, start, gain):
            metres = f" {_moved(start, gain)}." if gain else ""
            return f"{racer} takes it {speed}: {_turn_roll(roll, owed)}.{metres}"
        case e.Crashed(_, racer, roll, accident, start):
            return (
                f"{racer} rolls {roll} for the accident: {accident.name}{_harm(accident, start)}."
            )
        case e.LineRolled(_, racer, roll):
            return f"{racer} rolls {roll} for the racing line."
        case e.LineTied(_, racers):
            return f"{listed(racers)} tie, and roll again."
        case e.LineWon(_, racer):
            return f"{racer} has the line, and goes first."
        case e.LineGained(_, _, metres):
            return f"With the line: {_moved(metres - track.LINE_GAIN, track.LINE_GAIN)}."
        case e.Gained("P9", _, slowest, gains):
            working = (
                f"{racer} 5 x ({slowest:g} - {accel:g}) = {m} m" for racer, accel, m in gains
            )
            return f"Off the start: {', '.join(working) or 'all are level'}."
        case e.Gained(_, part, slowest, gains):
            working = (f"{racer} ({top} - {slowest}) / 3 = {m} m" for racer, top, m in gains)
            return f"Part {part} is a straight: {', '.join(working) or 'nobody gains'}."
        case e.TurnOpened(_, number, part, zones, dues):
            needs = "; ".join(f"{racer} {prompt(owed)}" for racer, owed in dues.items())
            contests = "".join(f" {listed(zone)} roll a d20 for the line." for zone in zones)
            turn = f"a {part.kind} of difficulty {part.difficulty}"
            return f"Part {number} is {turn}: {needs}.{contests}"
        case e.SpeedDeclared(_, racer, speed):
            return f"{racer} will take the next turn {speed}, on a d{DICE[speed]}."
    return None


def _turn_roll(roll: int, due: e.TurnDue) -> str:
    penalty = f" - {due.penalty} for control" if due.penalty else ""
    working = f"{roll} + {due.trs} TRS{penalty} = {roll + due.trs - due.penalty}"
    outcome = "through" if roll >= due.needed else "failed, so a d10 for the accident is next"
    return f"{working} against {due.part.difficulty}, {outcome}"


def _harm(accident: track.Accident, start: int) -> str:
    if accident is track.MAJOR:
        return ", and is out of the race"
    metres = f", {_moved(start, accident.metres)}" if accident.metres else ""
    if accident is not track.WRECK:
        return metres
    return f"{metres}, and from here {garage_wording.changes(track.WRECK_DAMAGE)} (P17)"


def _aside(event: Event) -> str | None:
    match event:
        case e.Foregone(_, racer, cannot_pass, cannot_fail):
            findings = (
                f"cannot {verb} part{'s' * (len(parts) > 1)} {listed([*map(str, parts)])}"
                for verb, parts in (("pass", cannot_pass), ("fail", cannot_fail))
                if parts
            )
            return f"{racer} {', and '.join(findings)}."
        case e.Warned():
            return "A car cannot miss a turn, but a second deadline in a row retires it."
        case e.TimedOut(_, racer):
            return f"That is the second in a row, so {racer} is retired."
        case e.PartDone(_, racer):
            return f"{racer} is through this part. Roll again at the next turn."
        case e.AwaitsLine(_, racer, ""):
            return f"The line is not decided in {racer}'s zone. Roll once its winner has."
        case e.AwaitsLine(_, racer, winner):
            return f"{winner} has the line, and goes before {racer}. Roll after them."
        case e.UnknownTrack(_, name, known):
            named = f"Name {listed(known, 'or')}, or list" if known else "List"
            return f'There is no track "{name[:40]}". {named} the parts: straight, corner +3.'
    return None
