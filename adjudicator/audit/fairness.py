"""Whether anybody's dice are too good, or too bad, to be chance.

Each way of cheating gives a likelihood ratio against fair dice, and their average is a bet that
fair dice multiply by N at most once in N times (Ville's inequality). That holds for any number of
rolls, even one that the rolls themselves decide, as in a race. N is 100 for each player.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from msgspec import Struct

from adjudicator.games.prose import counted
from adjudicator.league.league import League
from adjudicator.race.acts import Throw
from adjudicator.race.rulings import Ruling
from parsers.declarations import sides_of

FALSE_ALARMS = 100
FEW_ROLLS = 30

_LARGEST_DIE = 100

Weight = Callable[[int, int], float]


def _faked_top(share: float) -> Weight:
    return lambda value, sides: (1 - share) / sides + share * (value == sides)


def _leaning(slope: float) -> Weight:
    return lambda value, sides: math.exp(slope * value / sides)


_CHEATS: tuple[tuple[str, Weight], ...] = (
    *(("the top face too often", _faked_top(share)) for share in (0.1, 0.25, 0.6)),
    *(("high too often", _leaning(slope)) for slope in (1, 3)),
    *(("low too often", _leaning(slope)) for slope in (-1, -3)),
)


class Luck(Struct, frozen=True):
    player: str
    rolls: int
    d20_average: float | None
    twenties: int
    flagged: bool
    message: str


def fairness(rulings: Iterable[Ruling], league: League) -> list[Luck]:
    """From every native roll by a racer or a host, counted or not. Flagged players come first."""
    made: Counter[tuple[str, int, str]] = Counter()
    for ruling in rulings:
        throw = ruling.act
        if isinstance(throw, Throw) and not (ruling.reason and ruling.is_bystanders):
            made.update((ruling.who, value, throw.die) for value in throw.values)
    dice: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
    for (who, value, die), times in made.items():
        if 1 <= value <= (sides := sides_of(die)) <= _LARGEST_DIE:
            dice[league.players.main_name(who)][value, sides] += times
    luck = [judge(player, rolls, len(dice)) for player, rolls in dice.items()]
    return sorted(luck, key=lambda each: (not each.flagged, each.player.casefold()))


def judge(player: str, rolls: Counter[tuple[int, int]], players: int) -> Luck:
    """`rolls` counts each value and number of sides."""
    ratios = [
        (sum(count * _log_ratio(cheat, *roll) for roll, count in rolls.items()), name)
        for cheat, (name, _) in enumerate(_CHEATS)
    ]
    top, likeliest = max(ratios)
    evidence = top + math.log(sum(math.exp(ratio - top) for ratio, _ in ratios) / len(ratios))
    flagged = evidence >= math.log(FALSE_ALARMS * players)

    d20 = [value for value, sides in rolls.elements() if sides == 20]
    average = round(sum(d20) / len(d20), 1) if d20 else None
    if flagged:
        message = (
            f"Rolled {likeliest}. Among {counted(players, 'player')} with fair dice, anybody is "
            f"flagged in at most 1 audit in {FALSE_ALARMS}. It is a reason to look, and not proof."
        )
    elif rolls.total() < FEW_ROLLS:
        message = "Nothing unusual, though so few rolls could show only blatant cheating."
    else:
        message = "Nothing that fair dice would not do."
    return Luck(player, rolls.total(), average, d20.count(20), flagged, message)


@cache
def _log_ratio(cheat: int, value: int, sides: int) -> float:
    weight = _CHEATS[cheat][1]
    return math.log(
        weight(value, sides) * sides / sum(weight(v, sides) for v in range(1, sides + 1))
    )
