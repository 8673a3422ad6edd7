"""Made-up racers who play one race over and over, through nothing but the game's `Play`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from random import Random
from typing import Any

from msgspec import Struct

from adjudicator.games.catalogue import game_named
from adjudicator.games.play import HOST, Illegal, Play
from adjudicator.league.league import League
from adjudicator.race.acts import Origin
from adjudicator.race.race import Race
from adjudicator.race.sheet import Order, in_order
from adjudicator.reconstruction.card import Card
from adjudicator.reconstruction.races import Rehearsal
from adjudicator.settings.model import Settings
from adjudicator.sources import terminal
from parsers.declarations import Open

MOST_STEPS = 1000
"""A race is given up after this many rolls and rounds for each racer."""
_USUAL_STEPS = 100
"""Fewer races are played once they have averaged this many, so that no course takes long."""


class Style(Struct, frozen=True):
    """How one racer differs from a plain one, who makes no call and has the usual stats."""

    call: str
    """The call that they make whenever the rules allow it, if any."""
    edge: str
    """The one stat that they are better at, if any."""


class Trial(Struct):
    """One race, as it was played."""

    styles: Mapping[str, Style]
    rounds: int = 0
    rolls: int = 0
    waits: int = 0
    """How often it waited for dice. Racers who may roll at the same time make one wait."""
    calls_made: set[str] = set()
    result: Order = []
    is_over: bool = False


def lined_up(words: str, racers: int, settings: Settings) -> Race:
    """The race that `!race WORDS` opens, started with newcomers in a league that is thrown away."""
    game_named(words.strip().partition(" ")[0], settings.games, settings.game_files)
    opening = terminal.parse(f"race {words}", settings)
    assert isinstance(opening, Open)
    names = [f"Racer {number}" for number in range(1, racers + 1)]
    origin = Origin("inferred", datetime.now())
    race, _ = Rehearsal(League(settings)).line_up(opening, names, Card(), origin)
    return race


def trials(
    race: Race, count: int, chance: Random, progress: Callable[[float], None]
) -> Iterator[Trial]:
    """Plays a race from its start, dealing every racer a new style each time."""
    game, racers, switches = race.game, list(race.entrants), race.switches
    usual = race.stats.get(racers[0])
    stats: dict[str, Any] = {"": usual, **game.edges(usual, race.course)}
    deck = [Style(call, edge) for call in ("", *game.dialect.calls) for edge in stats]
    steps_left = count * len(racers) * _USUAL_STEPS
    for played in range(count):
        progress(played / count)
        trial = Trial(dict(zip(racers, chance.choices(deck, k=len(racers)), strict=True)))
        dealt = {racer: stats[style.edge] for racer, style in trial.styles.items()}
        steps_left -= _run(game.start(race.course, racers, switches, dealt), trial, chance)
        yield trial
        if steps_left < 0:
            return


def _run(play: Play, trial: Trial, chance: Random) -> int:
    """Fills in the trial, and returns the steps that it took."""
    opened, most = 0, MOST_STEPS * len(trial.styles)
    while play.is_running and trial.rolls + opened < most:
        if play.owed:
            rollers = sum(_take_turn(play, racer, trial, chance) for racer in list(play.owed))
            trial.waits += rollers if play.host_rolls else 1
        else:
            opened += 1
            play.next_round()
    trial.rounds, trial.is_over = play.round, not play.is_running
    trial.result = in_order(play.positions())
    return trial.rolls + opened


def _take_turn(play: Play, racer: str, trial: Trial, chance: Random) -> bool:
    """Makes a racer's call and roll. False if an earlier roll has left them nothing to do."""
    if racer != HOST and racer in play.owed and (call := trial.styles[racer].call):
        with suppress(Illegal):
            play.call(racer, call)
            trial.calls_made.add(call)
    if (due := play.owed.get(racer)) is None:
        return False
    sides = due.dice[0]
    for _ in range(due.in_a_row):
        if racer in play.owed:  # Reaching the line leaves the rest of the dice unused.
            play.roll(racer, 1 + int(chance.random() * sides), sides)
            trial.rolls += 1
    return True
