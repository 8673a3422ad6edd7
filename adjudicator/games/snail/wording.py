"""The words in which a snail race is told."""

from functools import lru_cache

from adjudicator.games.play import Due, Event, Refusal
from adjudicator.games.prose import filled, in_words, listed
from adjudicator.games.rulebook import RULES_LIMIT
from adjudicator.games.snail import rules as r
from adjudicator.games.snail.rulebook import Rulebook, Shortcut, Table
from adjudicator.games.snail.rules import Circuit, SnailRace

_SPOTS = ("no move", "one spot", "two spots")
_STOPS = {
    "S12": "for the pit stop that was called (!stay takes it back)",
    "S16": "for the pit stop that every snail must make",
    "S8": "to pit, or nothing while held",
}
_REFUSALS = {
    "bad length": "A circuit cannot be {length} long. Give a length from {shortest} to {longest}.",
    "bad shortcut": "Shortcut {shortcut.entrance}-{shortcut.rejoin} in {shortcut.steps} does not "
    "fit. Give two rising spots from 1 to {last}, and from 1 step to the distance between them.",
    "shared entrance": "Two shortcuts leave from spot {spot}. Move one, or leave it out.",
    "turn taken": "{racer} has had a turn in round {round}. Roll again in the next round.",
    "in the pit": "{racer} is in the pit. Roll the burst in round {round}.",
    "held": "{racer} is held on spot {spot}. Wait for the Safety Snail to go in.",
    "own wreck": "{racer} cannot retire a wreck. Roll a d{die} each round to clear it.",
    "mid-stop": "{racer} is in the middle of a stop. Call another after the burst.",
    "no call": "{racer} has no pit call to take back. Just roll.",
    "must stop": "{racer} cannot finish without a pit stop. Roll a d{die} for it.",
    "no pit stops": "{racer} cannot pit, since this game has no pit stops. Just roll a d{die}.",
    "no entrance": "No shortcut starts on spot {spot}, where {racer} is. Stay on the track.",
    "entrance ahead": "No shortcut starts on spot {spot}, where {racer} is. "
    "Call it on spot {ahead[0]}.",
    "on a shortcut": "{racer} is on a shortcut already. Roll on to spot {rejoin}.",
    "shortcuts closed": "{racer} cannot take a shortcut while the Safety Snail is out. "
    "Call it once that is in.",
    "shortcut overtakes": "The shortcut would take {racer} past the Safety Snail. "
    "Call it once that is in.",
    "already in": "{racer} is in this race already. Name somebody who is not.",
    "latecomer": "{racer} came late. Roll from round {round} on.",
    "off the circuit": "{racer} cannot go to spot {spot}. Name a spot from 0 to {last}.",
    "move overtakes": "{racer} cannot pass the Safety Snail. Name a spot from 0 to {last}.",
    "move unpitted": "{racer} cannot finish without a pit stop. Name a spot from 0 to {last}.",
}
_STORIES: dict[type[Event], str] = {
    r.AtRisk: "{0.racer} wobbles",
    r.Crashed: "{0.racer} crashes in a spray of slime",
    r.Pitted: "{0.racer} pulls into the pits",
    r.TookShortcut: "{0.racer} dives down the shortcut",
    r.Finished: "{0.racer} slides over the line",
    r.Unpitted: "{0.racer} is thrown out for never stopping",
    r.SafetySnailOut: "The Safety Snail oozes out",
    r.SafetySnailIn: "The Safety Snail goes in",
}


def course(course: Circuit) -> str:
    shortcuts = (f", shortcut {s.entrance}-{s.rejoin} in {s.steps}" for s in course.shortcuts)
    return f"length {course.length}{''.join(shortcuts)}"


def rules(course: Circuit, switches: r.Switches) -> str:
    book, table = course.book, course.book.on_track
    outcomes = [f"{_from(table.one_spot, book.die)} moves one"]
    if table.two_spots <= book.die:
        outcomes.append(f"{_from(table.two_spots, book.die)} two")
    if table.safe > 1:
        outcomes.append(f"and {_unsafe(table)} risks a crash")
    shortcuts = " Say !shortcut at an entrance." if course.shortcuts else ""
    roll = f"Roll a d{book.die} each round: {', '.join(outcomes)}."
    words = f"First to spot {course.length} wins. {roll}{_pitting(book)}"
    return words + shortcuts if len(words + shortcuts) <= RULES_LIMIT else words


def _pitting(book: Rulebook) -> str:
    if not book.pit_stop.on:
        return " There are no pit stops."
    duty = {0: "may pit", 1: "must pit once", 2: "must pit twice"}.get(book.stops)
    return (
        f" You {duty or f'must pit {book.stops} times'}: roll a d{book.pit_stop.die} instead, "
        f"wait that long, then roll {in_words(book.pit_stop.burst)} d{book.die}."
    )


def _from(lowest: int, die: int) -> str:
    return str(lowest) if lowest == die else f"{lowest}+"


def _unsafe(table: Table) -> str:
    return "1" if table.safe == 2 else f"1-{table.safe - 1}"


def _moves(table: Table, die: int) -> str:
    two = f", {_from(table.two_spots, die)} moves two" if table.two_spots <= die else ""
    risk = f", {_unsafe(table)} is a risk" if table.safe > 1 else ""
    return f"{_from(table.one_spot, die)} moves{two}{risk}"


def stage(play: SnailRace) -> str:
    return f"round {play.round}"


def outlook(play: SnailRace) -> str:
    return "" if play.safety_limit is None else f"Safety Snail at {play.safety_limit + 1}"


@lru_cache(256)
def due(due: Due) -> str:
    die, *pit_die = due.dice
    match due:
        case r.BurstDue(table=table, number=number, rolls=rolls):
            return f"d{die} for burst roll {number} of {rolls} ({_moves(table, die)})"
        case r.TableDue(purpose="check", table=table):
            return f"d{die} for a crash check ({table.safe}+ is safe)"
        case r.TableDue(table=table):
            pit = f", or d{pit_die[0]} to pit" if pit_die else ""
            return f"d{die} to move ({_moves(table, die)}){pit}"
        case r.ClearanceDue(needed=needed):
            return f"d{die} to clear the wreck ({needed}+ clears it)"
    return f"d{die} {_STOPS[due.rule]}"


def event(event: Event) -> str:
    if isinstance(event, Refusal):
        return filled(_REFUSALS[event.reason], **event.facts)
    return _roll(event) or _other(event)


def story(event: Event) -> str:
    match event:
        case r.WreckRolled(racer=racer, cleared=True):
            return f"{racer}'s wreck is dragged clear"
        case r.Moved(racer=racer, spots=2):
            return f"{racer} surges ahead"
    return _STORIES.get(type(event), "").format(event)


@lru_cache(4096)
def _roll(event: Event) -> str | None:
    match event:
        case r.Moved(_, racer, purpose, roll, start, spots, on_shortcut, burst):
            where = " on the shortcut" if on_shortcut else ""
            move = f"{start} + {spots} = {start + spots}" if spots else f"still on {start}"
            outcome = f"{_SPOTS[spots]}, {move}"
            if purpose == "check":
                return f"{racer} rolls {roll} on the crash check: safe, {outcome}."
            which = " (burst {} of {})".format(*burst) if burst else ""
            return f"{racer} rolls {roll}{where}{which}: {outcome}."
        case r.Stopped("S7", _, spot):
            return f"The Safety Snail keeps it to spot {spot}."
        case r.Stopped(_, _, spot, stops_made):
            owing = "a pit stop still owed" if stops_made else "no pit stop yet"
            return f"With {owing}, it cannot pass spot {spot}."
        case r.AtRisk():
            return "Critical: a crash check comes next."
        case r.Crashed(_, racer, roll, needed):
            return f"{racer} rolls {roll} on the crash check, under {needed}: it crashes!"
        case r.Finished(_, racer, past):
            return f"{racer} crosses the line{f', {past} past it' if past else ''}!"
        case r.Unpitted(_, racer, stops_made):
            owing = "a pit stop still owed" if stops_made else "no pit stop"
            return f"{racer} reaches the line with {owing}, and is disqualified."
        case r.Pitted(_, racer, roll, round):
            working = f"{round} + {roll} = {round + roll}"
            return f"{racer} pits with a {roll}: the burst is in round {working}."
        case r.Rejoined():
            return "It is back on the track."
        case r.WreckRolled(_, racer, roll, True, needed):
            return f"{racer} rolls {roll} for the wreck, {needed} or more: it is cleared."
        case r.WreckRolled(_, racer, roll, False, needed):
            return f"{racer} rolls {roll} for the wreck, under {needed}: it stays."
    return None


def _other(event: Event) -> str:
    match event:
        case r.PitCalled(_, racer, die):
            return f"{racer} calls a pit stop, and will owe a d{die}."
        case r.StayedOut(_, racer):
            return f"{racer} takes back the pit call."
        case r.TookShortcut(_, racer, Shortcut(entrance, rejoin, steps)):
            spot = f"{rejoin} - {steps} = {rejoin - steps}"
            return f"{racer} takes the shortcut {entrance}-{rejoin}, and counts as on spot {spot}."
        case r.WreckCleared(_, racer):
            return f"{racer}'s wreck is cleared."
        case r.StopsOwed(_, racers):
            return f"Those that made their pit stop are placed ahead of {listed(racers)}."
        case r.SafetySnailOut(_, limit):
            return f"The Safety Snail is out: nobody passes spot {limit}."
        case r.SafetySnailIn():
            return "The Safety Snail is in, and racing is free."
    raise AssertionError(event)
