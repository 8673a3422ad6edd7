"""Snail racing as the league's site explains it to racers."""

from adjudicator.games.prose import counted, listed
from adjudicator.games.snail.rulebook import Rulebook, Table
from adjudicator.games.snail.rules import Switches, shortcut_table


def rules(book: Rulebook, switches: Switches) -> dict[str, str]:
    die, pit, needed = f"d{book.die}", book.pit_stop, counted(book.stops, "pit stop")
    on_shortcut = shortcut_table(book, switches)
    is_harmless = on_shortcut != book.on_shortcut
    moving = {
        "S1": "A race runs from spot 0 to the line. Any number of snails fit on one spot.",
        "S2": "Each snail has one turn in each round, in any order.",
        "S3": f"To move, roll a {die}: {_outcomes(book.on_track, book.die, 'puts it at risk')}.",
        "S4": f"The next turn of a snail at risk is a crash check on a {die}: "
        f"{_outcomes(book.crash_check, book.die, 'is a crash, which ends its race')}.",
        "S5": "The earlier round wins. Within a round, the snail that ends further past the line "
        "is ahead, and then the one with the higher last roll. Otherwise it is a dead heat.",
    }
    safety = {
        "S6": "The Safety Snail is out for any round that opens with a wreck on the track.",
        "S7": "The Safety Snail waits one spot ahead of the leader, and nobody may pass the "
        "leader's spot while it is out.",
        "S8": "A snail on that spot is held, and does not roll to move. It still makes any crash "
        f"check{', and may still pit' * pit.on}.",
        "S9": f"A wreck rolls a {die} each round, and is cleared by "
        f"{book.safety_snail.clears_wreck} or more.",
        "S10": "A snail that retires leaves no wreck. Only a host can retire a wreck.",
    }
    pitting = {
        "S11": f"Every snail must make {needed}, when it chooses."
        if book.stops
        else "A snail may make a pit stop, but need not.",
        "S12": f"To stop, roll a d{pit.die} instead of moving, or call the stop first.",
        "S13": "A snail at risk makes its crash check before it can stop.",
        "S14": f"The d{pit.die} says how many rounds later the snail leaves the pit.",
        "S15": f"It leaves with a burst of {counted(pit.burst, 'roll')} to move, in one turn.",
        "S16": "A snail that still owes a stop is held one spot short of the line, and stops there."
        if switches.unpitted == "hold"
        else "A snail that reaches the line and still owes a stop is disqualified.",
    }
    others = {
        "S17": "A shortcut leaves the track at one spot, and rejoins it in fewer steps.",
        "S18": "A snail at an entrance may call the shortcut, and cannot take that back.",
        "S19": f"On a shortcut, roll a {die}: "
        f"{_outcomes(on_shortcut, book.die, 'puts it at risk')}.",
        "S20": f"A 3 on a shortcut {'does no harm' if is_harmless else 'goes by that table'}.",
        "S21": "Shortcuts are closed while the Safety Snail is out."
        if switches.safety_shortcuts == "closed"
        else "Shortcuts stay open under the Safety Snail, unless they lead past the leader.",
        "S22": "If a host ends the race early, snails are placed by distance"
        + ", with those that owe a stop last"
        * (switches.early_finish == "stopped_first" and book.stops > 0)
        + ".",
        "S23": "A latecomer starts from spot 0, in the next round.",
        "S24": "A host can put a running snail on another spot. That does not use its turn.",
    }
    if not book.safety_snail.on:
        safety = dict.fromkeys(safety, "") | {"S6": "There is no Safety Snail."}
    if not pit.on:
        pitting = dict.fromkeys(pitting, "") | {"S11": "There are no pit stops."}
    return moving | safety | pitting | others


def _outcomes(table: Table, die: int, unsafe: str) -> str:
    rows = (
        (1, table.safe, unsafe),
        (table.safe, table.one_spot, "leaves the snail where it is"),
        (table.one_spot, table.two_spots, "moves it one spot"),
        (table.two_spots, die + 1, "moves it two"),
    )
    spans = ((range(first, min(beyond, die + 1)), outcome) for first, beyond, outcome in rows)
    return listed(
        [f"{it[0]}{f' to {it[-1]}' * (len(it) > 1)} {outcome}" for it, outcome in spans if it]
    )
