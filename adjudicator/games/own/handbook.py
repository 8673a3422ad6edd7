"""A host's own game as the league's site explains it to racers."""

from adjudicator.games.career import StatCard
from adjudicator.games.own.careers import StatSheet
from adjudicator.games.own.rulebook import Rulebook, Way
from adjudicator.games.own.wording import effect_of, table_of, written
from adjudicator.games.prose import counted, listed

_ROLLERS = {
    "owners": "Racers make their own rolls.",
    "host": "The host rolls for each racer in turn.",
    "draw": "Each round, the host rolls a die with a side for each racer, and that racer moves 1. "
    "The first to reach the line ends the race.",
}


def rules(book: Rulebook, switches: object) -> dict[str, str]:
    """A rule that the game has no use for is blank."""
    ends = (
        book.finish and f"the line is at {book.finish}",
        book.rounds and f"a race lasts up to {counted(book.rounds, 'round')}",
    )
    spaces = "; ".join(f"{at}: {effect_of(it)}" for at, it in sorted(book.spaces.items()))
    obstacles = "; ".join(
        f"{it.name} at {it.at} needs {it.need} on {written(it.roll)}" for it in book.obstacles
    )
    stats = listed([f"{stat} {value}" for stat, value in book.defaults.items()])
    has_turns = book.rolls != "draw"
    return {
        "O1": f"Unless the race says otherwise, {listed([str(it) for it in ends if it])}.",
        "O2": "Dice, stats and numbers are added up to a total." * has_turns,
        "O3": "Each racer has one turn in each round, "
        f"in {'the order of joining' if book.is_in_order else 'any order'}." * has_turns,
        "O4": f"On your turn, {_way(book.usual)}" * has_turns,
        "O5": "The move comes first, and then any other effect. Nobody goes below 0." * has_turns,
        "O6": f"A move that ends exactly on a space has its effect too. {spaces}." * bool(spaces),
        "O7": "A move stops at an obstacle, and each turn there begins with its check. "
        f"{obstacles}." * bool(obstacles),
        "O8": " ".join(map(_choice, book.choices.values())),
        "O9": "Of those who reach the line, the earlier round wins, and then the greater distance. "
        "Anybody still running at the end is placed behind them, by distance.",
        "O10": f"Unless a host sets theirs, a racer has {stats}. " * bool(stats)
        + "A host can move a racer, past any spaces and obstacles.",
        "O11": _ROLLERS[book.rolls],
    }


def _way(way: Way) -> str:
    table = table_of(way)
    return f"roll {written(way.roll)}{f'. {table}' if table else ', and move that far'}."


def _choice(way: Way) -> str:
    uses = f", up to {counted(way.uses, 'time')} in a race" if way.uses else ""
    return f"You may call {way.word} first{uses}, and then {_way(way)}"


def stat_cards(sheet: StatSheet) -> list[StatCard]:
    return [StatCard(sheet.racer, "Stats", sheet.values)]
