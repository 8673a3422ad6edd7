"""The words in which a host's own race is told. The file's words are never a template."""

from collections.abc import Iterable, Iterator

from adjudicator.games.own import rules as r
from adjudicator.games.own.careers import StatSheet, StatsRegistered
from adjudicator.games.own.rulebook import ROLL, Effect, Flaw, Obstacle, Stats, Sum, Way
from adjudicator.games.play import Due, Event, Refusal
from adjudicator.games.prose import clipped, counted, filled, listed
from adjudicator.games.rulebook import RULES_LIMIT

_TABLE_LIMIT = 140
_REFUSALS = {
    "too short": "A course of {length} would end before {obstacle.name} is cleared. "
    "Give a length over {obstacle.at}.",
    "off the course": "{racer} cannot go to {distance}. Name a distance from 0 to {last}.",
    "out of turn": "It is not {racer}'s turn yet. Roll in the order of joining.",
    "turn missed": "{racer} misses round {round}. Roll when a turn is due again.",
    "turn taken": "{racer} has had a turn in round {round}. Roll again in the next round.",
    "latecomer": "{racer} came late. Roll from the next round on.",
    "drawn": "The host draws who moves in this race. Leave the rolling to them.",
    "mid-roll": "{racer} has begun this roll. Finish it, and say !{word} before the next.",
    "called already": "{racer} has called {word} already. Just roll when it is due.",
    "used up": "{racer} has no {word} left in this race. Just roll when it is due.",
}
_REMEDIES = {
    "gap": "Add a row for that, or widen one.",
    "overlap": "Narrow one of them.",
    "endless": "Take `again` out of at least one.",
}


def course(course: r.Track) -> str:
    length = course.finish and f"length {course.finish}"
    return ", ".join(map(str, filter(None, (length, course.rounds and f"rounds {course.rounds}"))))


def rules(course: r.Track, switches: object) -> str:
    """The goal and the roll, and then as much of the rest as there is room for."""
    book, rounds = course.book, counted(course.rounds or 0, "round")
    if not course.finish:
        goal = f"Furthest after {rounds} wins."
    else:
        goal = f"First to {course.finish} wins{f', within {rounds}' * bool(course.rounds)}."
    if book.rolls == "draw":
        return f"{goal} The host rolls a die with a side for each racer, and that racer moves 1."
    roll = "The host rolls" if book.rolls == "host" else "Roll"
    order = ", in the order of joining" * book.is_in_order
    text = f"{goal} {roll} {written(book.usual.roll)} each round{order}."
    table, calls = table_of(book.usual), listed([f"!{word}" for word in book.choices], "or")
    for more in (
        f"Say {calls} first for another roll." if calls else "",
        f"{table}." if table else "Move that far.",
        "Obstacles stop you until you pass their check." * bool(book.obstacles),
        "Some spaces have effects." * bool(book.spaces),
    ):
        text += f" {more}" if more and len(text) + len(more) < RULES_LIMIT else ""
    return clipped(text, RULES_LIMIT)


def stage(play: r.OwnRace) -> str:
    return f"round {play.round}{f' of {play.last_round}' if play.last_round else ''}"


def outlook(play: r.OwnRace) -> str:
    return ""


# What is due


def due(due: Due) -> str:
    if not isinstance(due, r.SumDue):
        return f"d{due.dice[0]} to draw who moves, counting in the order of joining"
    if isinstance(due.aim, Obstacle):
        return _check(due, due.aim)
    table = table_of(due.aim)
    rows = f" ({table})" if 0 < len(table) <= _TABLE_LIMIT else ""
    purpose = f"for {due.aim.word}" if due.aim.word else "to move"
    unspent = ((word, left) for word, left in due.offers.items() if left != 0 and not due.rolled)
    offers = [f"!{word}{f' ({left} left)' if left else ''}" for word, left in unspent]
    instead = f", or first say {listed(offers, 'or')}" if offers else ""
    roll = _dice_left(due) if due.rolled else written(due.aim.roll, due.values)
    return f"{roll} {purpose}{rows}{instead}"


def prompt(due: Due) -> str:
    if not isinstance(due, r.SumDue):
        return ""
    if isinstance(due.aim, Obstacle):
        return _check(due, due.aim)
    if due.aim.word:
        return f"{_dice_left(due)} for {due.aim.word}"
    if due.purpose == "again":
        return f"{_dice_left(due)} again"
    return _dice_left(due) * (len(set(due.aim.roll.dice)) > 1)


def _check(due: r.SumDue, obstacle: Obstacle) -> str:
    """What the dice themselves must show, so that a racer has nothing to add up."""
    target = obstacle.need - obstacle.roll.bonus(due.values) - due.so_far
    return f"{_dice_left(due)} for {obstacle.name} ({target}+ clears it)"


def _dice_left(due: r.SumDue) -> str:
    return _joined(_dice(due.aim.roll, due.rolled))


def table_of(way: Way) -> str:
    return "; ".join(f"{row.label}: {effect_of(row.effect)}" for row in way.rows if row.label)


def effect_of(effect: Effect) -> str:
    move = effect.move
    is_back = not move.names and move.number < 0
    parts = (
        "" if move == Sum() else f"back {-move.number}" if is_back else f"move {written(move)}",
        "out" * effect.out,
        f"miss {effect.miss}" * bool(effect.miss),
        "go again" * effect.again,
    )
    return ", ".join(filter(None, parts)) or "no move"


# Sums

_Term = tuple[int, str]
"""A sign, and what follows it."""


def written(sum: Sum, values: Stats | None = None) -> str:
    return _joined([*_dice(sum), *_bonuses(sum, values)])


def _dice(sum: Sum, rolled: int = 0) -> Iterator[_Term]:
    for sign, count, sides in sum.handfuls(rolled):
        yield sign, f"{count if count > 1 else ''}d{sides}"


def _bonuses(sum: Sum, values: Stats | None) -> Iterator[_Term]:
    for sign, name in sum.names:
        if values is None or name == ROLL:
            yield sign, name
        elif value := values[name]:
            yield sign * value, f"{abs(value)} {name}"
    if sum.number:
        yield sum.number, str(abs(sum.number))


def _joined(terms: Iterable[_Term]) -> str:
    text = "".join([f" {'-' if sign < 0 else '+'} {term}" for sign, term in terms])
    return text[3:] if text.startswith(" +") else f"-{text[3:]}"


def _total(event: r.Total) -> str:
    if event.faces == (event.total,):
        return str(event.total)
    terms = [*((face, str(abs(face))) for face in event.faces), *_bonuses(event.roll, event.values)]
    return f"{_joined(terms)} = {event.total}"


def _move(start: int, steps: int) -> str:
    if not steps:
        return f"no move, still on {start}"
    if steps > 0:
        return f"moves {steps}, {start} + {steps} = {start + steps}"
    if start + steps < 0:
        return f"back {-steps}, which from {start} stops at 0"
    return f"back {-steps}, {start} - {-steps} = {start + steps}"


# What has happened


def event(event: Event) -> str:
    if type(event) is r.Rolled:
        return _rolled(event)
    return _drawn(event) if type(event) is r.Drawn else _in_a_turn(event) or _other(event)


def _drawn(it: r.Drawn) -> str:
    if it.distance is None:
        return f"The host draws {it.value}: {it.racer} is out of the race, so nobody moves."
    return f"The host draws {it.value}: {it.racer} moves to {it.distance}."


def _rolled(it: r.Rolled) -> str:
    roll = f"{_total(it)}{it.choice and f' for {it.choice}'}{it.row and f' (row {it.row})'}"
    return f"{it.racer} rolls {roll}: {_move(it.start, it.steps)}."


def _in_a_turn(event: Event) -> str | None:
    match event:
        case r.PartRolled(_, racer, value, next):
            return f"{racer} rolls {value}, with {_dice_left(next)} to come."
        case r.Checked(racer=racer, total=total, obstacle=Obstacle(name, _, _, need)):
            outcome = "clear, with the roll to move still to come" if total >= need else "held up"
            return f"{racer} rolls {_total(event)} at {name}, needing {need}: {outcome}."
        case r.Landed(_, racer, space, steps):
            return f"{racer} lands on space {space}{f': {_move(space, steps)}' if steps else ''}."
        case r.Stopped(_, racer, obstacle):
            return f"{racer} stops at {obstacle.name}, on {obstacle.at}."
        case r.Said():
            saying = _saying(event)
            return saying if saying.endswith((".", "!", "?")) else f"{saying}."
        case r.PutOut(_, racer):
            return f"{racer} is out of the race."
        case r.MustMiss(_, racer, turns):
            return f"{racer} will miss {counted(turns, 'turn')}."
        case r.GoesAgain(_, racer):
            return f"{racer} goes again."
    return None


def _other(event: Event) -> str:
    match event:
        case r.Missed(_, racers):
            return f"{listed(racers)} {'miss' if len(racers) > 1 else 'misses'} it."
        case r.Finished(_, racer, past):
            return f"{racer} crosses the line{f', {past} past it' if past else ''}!"
        case r.Chose(_, racer, way, left):
            uses = "" if left is None else f", with {left or 'none'} left after this"
            return f"{racer} calls {way.word}{uses}. The next roll to move is {written(way.roll)}."
        case r.LastRoundRun(_, round):
            return f"Round {round} was the last, and those still running are placed by distance."
        case StatsRegistered(_, racer, values, game):
            return f"From their next {game and f'{game} '}race, {racer} has {_stats(values)}."
        case StatSheet(_, racer, values, game):
            return f"{racer}{game and f' in {game}'}: {_stats(values)}"
        case Refusal(_, "unplayable", facts):
            race = f"{facts['racer']} cannot race with {_stats(facts['values'])}"
            flaw = f"In {facts['flaw'].key}, {_flaw(facts['flaw'])}"
            return f"{race}. {flaw}. !register other stats, or change the game's file."
        case Refusal(_, reason, facts):
            return filled(_REFUSALS[reason], **facts)
    raise AssertionError(event)


def story(event: Event) -> str:
    match event:
        case r.Said():
            return _saying(event).rstrip(".!?")
        case r.Checked(racer=racer, total=total, obstacle=obstacle):
            return (
                f"{racer} {'clears' if total >= obstacle.need else 'is held up at'} {obstacle.name}"
            )
        case r.PutOut(_, racer):
            return f"{racer} is out"
        case r.Finished(_, racer):
            return f"{racer} crosses the line"
    return ""


def _saying(said: r.Said) -> str:
    return said.saying.replace("{racer}", said.racer)


def _stats(values: Stats) -> str:
    return listed([f"{name} {value}" for name, value in values.items()])


# What is wrong with a file


def mistake(flaw: Flaw) -> str:
    return f"{_flaw(flaw)}. {_REMEDIES[flaw.kind]}"


def _flaw(flaw: Flaw) -> str:
    if flaw.kind == "endless":
        return "every roll would give a turn again, so the turn could never end"
    first, last = flaw.totals[0], flaw.totals[-1]
    totals = f"a total of {first}" if first == last else f"a total of {first} to {last}"
    rows = listed([f'"{label}"' for label in flaw.rows])
    return f"{totals} is in more than one row: {rows}" if rows else f"{totals} is in no row"
