"""Finds the likeliest reading of a race's rolls, where turns may be missed and rolls repeated.

A reading is a copy of the race, with the acts that had to be supposed to get it there. Each oddity
costs its improbability, in natural logarithms, and only the cheapest readings are followed up.
"""

import math
import pickle
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.play import HOST
from adjudicator.league.league import League
from adjudicator.race.acts import Act, Origin, Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Refused
from adjudicator.reconstruction.clues import Clue
from adjudicator.referee import listener
from parsers import declarations as d
from parsers.chat.round_calls import NEXT

MISSED_TURN, STILL_ABSENT, LEFT_THE_RACE, LOST_ROLL = 3.5, 1.0, 3.0, 9.0
EXTRA_ROLL, DOUBLE_ROLL, STRAY_ROLL = 6.0, 5.0, 3.0
UNCALLED_ROUND, MISCOUNT, IDLE_TALK = 2.5, 3.5, 1.5
UNHEARD_CALL = 1.0
PLAYING_ALONG = 3.0
"""More for a bystander who makes the game's calls, or rolls its uncommon dice."""

_DECLARATIONS = (d.Call, d.Retire, d.Away, d.Back)
_MARGIN = 9.0
_MOST_ROUNDS_AT_ONCE = 4
_LOOK_PAST_FINISH = 30

Outcome = tuple[tuple[str, int | None], ...]
Chances = dict[Outcome, float]


class Reading(Struct):
    race: Race
    cost: float = 0
    supposed: tuple[tuple[int, Act], ...] = ()
    """Each with the index of the clue that it comes before."""
    oddities: tuple[tuple[str, float], ...] = ()
    """The parts of its cost that are down to one racer, each with their name."""
    absences: dict[str, int] = {}
    """Turns missed in a row."""
    ended_at: int | None = None
    miscount: int = 0
    """How far the host's numbering of the rounds has slipped."""

    def fork(self) -> "Reading":
        return replace(self, race=self.race.copy(), absences=dict(self.absences))

    def charge(self, racer: str, cost: float) -> None:
        self.cost += cost
        self.oddities += ((racer, cost),)

    @property
    def outcome(self) -> Outcome:
        return tuple((position.racer, place) for place, position in self.race.order())


class Search:
    def __init__(self, race: Race, clues: Sequence[Clue], league: League, width: int) -> None:
        """`race` has just started."""
        self._clues = clues
        self._league = league
        self._width = width
        self._has_calls = any(clue.round for clue in clues)
        self._last_roll = {league.players.key(c.name): at for at, c in enumerate(clues) if c.roll}
        self._index = 0
        self._beam = [Reading(race.copy())]

    def run(self, ceiling: float = math.inf) -> tuple[Reading, Chances]:
        """The best reading of the likeliest result, and the chance of every result.

        It gives up once every reading costs more than the `ceiling`.
        """
        for index, clue in enumerate(self._clues):
            self._index, ended = index, self._beam[0].ended_at
            if self._beam[0].cost > ceiling:
                return self._beam[0], {}
            if ended is not None and self._index > ended + _LOOK_PAST_FINISH:
                rest = sum(later.roll is not None for later in self._clues[self._index :])
                self._beam = [replace(r, cost=r.cost + STRAY_ROLL * rest) for r in self._beam]
                break
            self._beam = self._pruned([new for old in self._beam for new in self._step(old, clue)])
        self._index = len(self._clues)
        closed = (new for old in self._beam for new in self._close(old))
        readings = sorted(closed, key=lambda reading: reading.cost)
        weights: dict[Outcome, float] = defaultdict(float)
        for reading in readings:
            weights[reading.outcome] += math.exp(readings[0].cost - reading.cost)
        likeliest = max(weights, key=weights.__getitem__)
        best = next(reading for reading in readings if reading.outcome == likeliest)
        return best, shares(weights)

    def _pruned(self, readings: list[Reading]) -> list[Reading]:
        readings.sort(key=lambda reading: reading.cost)
        readings = [r for r in readings if r.cost < readings[0].cost + _MARGIN]
        if len(readings) <= self._width:
            return readings
        merged: dict[bytes, Reading] = {}
        for reading in readings:  # Two ways to one state are one reading, as likely as both.
            same = merged.setdefault(pickle.dumps((reading.race.play, reading.miscount)), reading)
            if same is not reading:
                same.cost -= math.log1p(math.exp(same.cost - reading.cost))
        return sorted(merged.values(), key=lambda reading: reading.cost)[: self._width]

    def _step(self, reading: Reading, clue: Clue) -> Iterator[Reading]:
        race = reading.race
        heard = None
        if race.is_live and clue.entry and not (clue.call or clue.entry.is_for_hosts):
            heard = listener.listen(clue.entry, self._league, race)
        act = clue.correction or (heard.act if heard else None)
        if isinstance(act, Throw) and (act.racer in race.entrants or act.racer == HOST):
            options = list(self._throw(reading, act))
        else:
            options = [reading]
            reading.cost += 0 if act and not clue.roll else self._aside(clue, race)
            if clue.round and race.is_live:
                options = list(self._called(reading, clue.round))
            elif act and race.is_live and (clue.correction or isinstance(act, _DECLARATIONS)):
                self._declare(reading, act, heard.who.name if heard else "")
        for option in options:
            if option.ended_at is None and not option.race.is_live:
                option.ended_at = self._index
            yield option

    def _aside(self, clue: Clue, race: Race) -> float:
        """The cost of taking a line to be no part of the race."""
        if clue.roll:
            return STRAY_ROLL + PLAYING_ALONG * (clue.roll.dice in race.game.die_names[1:])
        act = clue.entry.act if clue.entry and clue.entry.is_spoken else None
        words = race.game.dialect.calls
        return PLAYING_ALONG * (isinstance(act, d.Call) and act.word in words)

    def _throw(self, reading: Reading, throw: Throw) -> Iterator[Reading]:
        race = reading.race
        is_due = _is_due(race, throw)
        # The last to roll in a round may instead have missed it, and be first in the next.
        is_last = is_due and len(race.owed) <= 2 and not self._has_calls and race.game.free_order
        could_count = throw.die in race.game.die_names
        if is_last or (could_count and not is_due):
            later = reading.fork()
            later.cost += 0.01 * is_due
            if self._bring_due(later, throw) and self._takes(later, throw):
                yield later
        if not (is_due and self._takes(reading, throw)):
            yield from self._after_a_call(reading, throw)
            previous, key = self._clues[self._index - 1], self._league.players.key
            is_double = previous.roll and key(previous.name) == key(throw.racer)
            extra = DOUBLE_ROLL if is_double else EXTRA_ROLL
            reading.charge(throw.racer, extra if could_count else STRAY_ROLL)
        yield reading

    def _after_a_call(self, reading: Reading, throw: Throw) -> Iterator[Reading]:
        """A die that only a call makes due shows that the call was made."""
        for word in reading.race.game.calls_by_die.get(throw.die, ()):
            called = reading.fork()
            try:
                self._suppose(called, d.Call(throw.racer, word), UNHEARD_CALL)
            except Refused:
                continue
            is_due = _is_due(called.race, throw) or self._bring_due(called, throw)
            if is_due and self._takes(called, throw):
                yield called

    def _bring_due(self, reading: Reading, throw: Throw) -> bool:
        """Supposes missed turns and new rounds until this roll is due."""
        race = reading.race
        assert race.play
        last_round = race.play.round + _MOST_ROUNDS_AT_ONCE
        hopeless = reading.cost + EXTRA_ROLL + _MARGIN  # Beside taking it as one roll too many.
        while race.is_live and race.play.round <= last_round and _takes_part(race, throw):
            if reading.cost > hopeless:
                return False
            if race.awaits_next:
                self._suppose(reading, d.Next(), UNCALLED_ROUND * self._has_calls)
            elif not self._pass_over(reading, throw.racer):
                return False
            if _is_due(race, throw):
                return True
        return False

    def _pass_over(self, reading: Reading, waiting: str = "") -> bool:
        """Supposes that one of those who owe a roll never made it."""
        race = reading.race
        owing = [racer for racer in race.owed if racer != HOST]
        if not owing or (not race.game.can_skip and owing == [waiting]):
            return False
        others = [racer for racer in owing if racer != waiting] or [waiting]
        racer = max(others, key=self._has_gone)
        has_gone = self._has_gone(racer)
        if not race.game.can_skip:
            cost = LEFT_THE_RACE if has_gone else LOST_ROLL
            self._suppose(reading, d.Retire(racer, by_host=True), cost)
            return True
        absences = reading.absences[racer] = reading.absences.get(racer, 0) + 1
        self._suppose(
            reading, d.Skip(racer), STILL_ABSENT if has_gone and absences > 1 else MISSED_TURN
        )
        return True

    def _has_gone(self, racer: str) -> bool:
        return self._last_roll.get(self._league.players.key(racer), -1) < self._index

    def _called(self, reading: Reading, number: int) -> Iterator[Reading]:
        """A call for any round but the next may be the host losing count."""
        assert reading.race.play
        upcoming = reading.race.play.round + 1
        if number == NEXT:
            number = upcoming - reading.miscount
            if not reading.race.awaits_next:  # It may only be urging on those who are slow.
                yield replace(reading.fork(), cost=reading.cost + IDLE_TALK)
        elif number + reading.miscount != upcoming and number > 1:
            slipped = reading.fork()
            slipped.cost += MISCOUNT
            slipped.miscount = upcoming - number
            self._open_round(slipped, upcoming)
            yield slipped
        self._open_round(reading, number + reading.miscount)
        yield reading

    def _open_round(self, reading: Reading, number: int) -> None:
        race = reading.race
        assert race.play
        if race.game.can_skip and number <= race.play.round + _MOST_ROUNDS_AT_ONCE:
            while race.is_live and race.play.round < number:
                if race.awaits_next:
                    self._suppose(reading, d.Next(), 0)
                elif not self._pass_over(reading):
                    return

    def _declare(self, reading: Reading, act: Act, speaker: str) -> None:
        race = reading.race
        if isinstance(act, d.AboutRacer):
            name = act.racer or speaker
            act = replace(act, racer=listener.entrant(name, self._league, race) or name)
        if race.awaits_next and (not self._has_calls or not speaker):
            self._suppose(reading, d.Next(), 0)
        if not self._takes(reading, act) and isinstance(act, d.Call) and act.racer in race.entrants:
            reading.cost += IDLE_TALK

    def _close(self, reading: Reading) -> Iterator[Reading]:
        """Where the rolls end before the race, either the log is cut short or its racers left."""
        race = reading.race
        if race.is_live and race.play:
            yield from self._run_out(reading)
            if not race.game.can_skip:
                deserted = reading.fork()
                for racer in list(race.owed):
                    if deserted.race.is_live:
                        self._suppose(deserted, d.Retire(racer, by_host=True), LEFT_THE_RACE)
                if not deserted.race.is_live and any(place for _, place in deserted.outcome):
                    yield deserted
            reading.cost += MISSED_TURN
            if all(reading.absences.get(racer, 0) > 1 for racer in race.play.running):
                for racer in race.play.running:
                    self._suppose(reading, d.Retire(racer, by_host=True), 0)
        yield reading

    def _run_out(self, reading: Reading) -> Iterator[Reading]:
        """A race over set rounds may end on some in which nobody has a roll to make."""
        if reading.race.awaits_next:
            later = reading.fork()
            while later.race.awaits_next:
                self._suppose(later, d.Next(), 0)
            if not later.race.is_live:
                yield later

    def _takes(self, reading: Reading, act: Act) -> bool:
        with suppress(Refused):
            reading.race.apply(act, "", self._origin)
            if isinstance(act, Throw):
                reading.absences.pop(act.racer, None)
            return True
        return False

    def _suppose(self, reading: Reading, act: Act, cost: float) -> None:
        reading.race.apply(act, "", self._origin)
        reading.supposed += ((self._index, act),)
        reading.charge(act.racer if isinstance(act, d.AboutRacer) else HOST, cost)

    @property
    def _origin(self) -> Origin:
        return self._clues[0].origin


def shares(weights: Chances) -> Chances:
    total = sum(weights.values())
    return {outcome: weight / total for outcome, weight in weights.items()}


def _is_due(race: Race, throw: Throw) -> bool:
    due = race.play.due(throw.racer) if race.play and race.is_live else None
    if due and due.is_summed:
        return d.dice_in(throw.dice)[1] in due.dice
    return due is not None and any(throw.die == f"d{sides}" for sides in due.dice)


def _takes_part(race: Race, throw: Throw) -> bool:
    return throw.racer != HOST and race.takes_part(throw.racer)
