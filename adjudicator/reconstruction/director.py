"""Works out who raced and what they missed, and then has the league's own referee rule on it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import chain, takewhile
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.games.prose import listed
from adjudicator.sources import terminal
from adjudicator.sources.finished import Finished
from adjudicator.sources.desk import Desk
from adjudicator.reconstruction import grid
from adjudicator.reconstruction.card import Card
from adjudicator.reconstruction.clues import Clue, read_clues, within
from adjudicator.reconstruction.corrections import corrected
from adjudicator.reconstruction.field import likeliest_field
from adjudicator.reconstruction.hosting import from_the_start, likely_hosts
from adjudicator.reconstruction.outcome import Reconstructed
from adjudicator.reconstruction.repeats import Fingerprint
from adjudicator.reconstruction.search import Chances, Reading, Search, shares
from adjudicator.reconstruction.stretches import Stretch, could_be_a_warm_up, pauses, stretches
from adjudicator.referee.acts import Speaker
from adjudicator.referee.listener import Heard
from adjudicator.referee.race import Race
from adjudicator.referee.referee import Referee
from adjudicator.referee.rulings import Ruling
from adjudicator.settings.model import Settings
from parsers import declarations as d

_WIDE, _NARROW = 32, 3
_LONGEST_BREAK = timedelta(minutes=30)
_WARM_UP_ROLL, _AFTER_GO, _ANY_MISSED_TURN = 1.0, 2.0, 2.0
"""Costs, as in the search."""
_THE_CARD = Speaker("The race card", at_terminal=True)


class Attempt(Struct, frozen=True):
    """The likeliest reading of some clues as one race."""

    clues: list[Clue]
    racers: list[str]
    settings: Settings
    reading: Reading
    chances: Chances

    @property
    def is_unfinished(self) -> bool:
        return self.reading.ended_at is None

    @property
    def rest(self) -> list[Clue]:
        end = self.reading.ended_at
        return [] if end is None else self.clues[end + 1 :]


class Director:
    def __init__(self, desk: Desk, card: Card, known: Iterable[Fingerprint]) -> None:
        self.repeats: list[int] = []
        self._known = list(known)
        self._desk = desk
        self._league = desk.league
        self._card = card
        self._settings = self._league.settings
        opening = terminal.parse(f"race {card.race.removeprefix('!race')}", self._settings)
        assert isinstance(opening, d.Open)
        self._opening = replace(opening, deadline=0)
        self._game = GAMES[opening.game]

    def races(self, clues: Sequence[Clue]) -> Iterator[Reconstructed]:
        parts = list(stretches(self._prepared(clues)))
        if not any(part.game is self._game for part in parts):
            # The moderator says that a race is here, whatever it looks like.
            max(parts, key=lambda part: len(part.clues)).game = self._game
        while parts:
            if (part := parts.pop(0)).game is not self._game:
                continue
            if (others := self._without_a_known_race(part.clues)) is not None:
                parts[:0] = others
                continue
            attempt = self._read(part.clues)
            while attempt.is_unfinished and parts and self._goes_on(attempt, parts[0].clues):
                attempt = self._read(attempt.clues + parts.pop(0).clues)
            attempt = self._without_warm_up(attempt)
            parts[:0] = sequels = list(stretches(attempt.rest))
            aftermath = [c for p in takewhile(lambda p: not p.game, parts) for c in p.clues]
            race, assumed = self._rule(attempt, aftermath)
            self._known.append(Fingerprint(race.number, race.record))
            spare = [c for s in sequels if not s.game for c in s.clues]
            left_over = self._rolls_by(attempt.racers, spare)
            yield Reconstructed(race, attempt.chances, assumed, left_over, self._card)
        self._league.settings = self._settings

    def _prepared(self, clues: Sequence[Clue]) -> list[Clue]:
        card, league = self._card, self._league
        cut = within(clues, card)
        if not any(clue.roll for clue in cut):
            raise BadInput("There are no rolls in that part of the log. See `adjudicator check`.")
        for name, player in card.aliases.items():
            grid.suppose(self._desk.referee("aliases"), d.Alias(player, name), cut[0].origin)
        rollers = list(dict.fromkeys(clue.roll.name for clue in cut if clue.roll))
        for name in (*card.racers, *card.stats):
            if not league.players.find(name, rollers):
                raise BadInput(f"{name} makes no roll there. Those who do are {listed(rollers)}.")
        if len(card.racers) == 1:
            raise BadInput("Name every racer with --racer, or none.")
        return corrected(cut, card, self._settings)

    # Finding where a race begins and ends

    def _goes_on(self, attempt: Attempt, later: list[Clue]) -> bool:
        is_soon = later[0].origin.at - attempt.clues[-1].origin.at < _LONGEST_BREAK
        is_theirs = 2 * self._rolls_by(attempt.racers, later) >= _rolls(later)
        return bool(self._card.end) or (is_soon and is_theirs)

    def _without_a_known_race(self, clues: list[Clue]) -> list[Stretch] | None:
        for known in self._known:
            if span := known.find_in(clues):
                self.repeats.append(known.number)
                return [*stretches(clues[: span.start]), *stretches(clues[span.stop :])]
        return None

    def _without_warm_up(self, attempt: Attempt) -> Attempt:
        """The rolls before an early pause, a "Go!" or the host's own may be only a warm-up."""
        clues, options = attempt.clues, [(attempt.reading.cost, attempt)]
        hosts_die = self._game.hosts_die
        course = [at for at, clue in enumerate(clues) if clue.roll and clue.roll.dice == hosts_die]
        goes = [at for at, c in enumerate(clues) if (c.says_go or c.round == 1) and not hosts_die]
        for index in sorted({*pauses(clues), *goes, *course[:1]}):
            if could_be_a_warm_up(clues[:index]):
                other = self._read(clues[index:])
                prior = -_AFTER_GO if index in goes else _WARM_UP_ROLL * _rolls(clues[:index])
                options.append((other.reading.cost + prior, other))
        lowest, best = min(options, key=itemgetter(0))
        weights: Chances = defaultdict(float)
        for cost, option in options:
            for outcome, chance in option.chances.items():
                weights[outcome] += chance * math.exp(lowest - cost)
        return replace(best, chances=shares(weights))

    def _rolls_by(self, racers: list[str], clues: list[Clue]) -> int:
        return sum(bool(clue.roll and self._league.players.find(clue.roll.name, racers)) for clue in clues)

    # Reading

    def _read(self, clues: list[Clue]) -> Attempt:
        # Where no turn can be missed, there is no doubt about when a round opens.
        rounds = "called" if self._game.can_skip else "auto"
        hosts = () if self._settings.reading.hosts else likely_hosts(clues, self._game)
        self._league.settings = self._settings.with_hosts(hosts) | {"rounds": rounds}
        clues = from_the_start(clues, self._game, self._league)
        racers = list(self._card.racers) or self._racers(clues)
        return Attempt(clues, racers, self._league.settings, *self._search(clues, racers, _WIDE))

    def _racers(self, clues: list[Clue]) -> list[str]:
        dice = set(self._game.die_names) - {self._game.hosts_die}
        rolls = (clue.roll for clue in clues if clue.roll and clue.roll.dice in dice)
        rollers = [self._league.players.main_name(roll.name) for roll in rolls]

        def cost(field: list[str]) -> float:
            """Many races have no missed turn at all, so a field that needs none is likelier."""
            reading, _ = self._search(clues, field, _NARROW)
            needs_one = any(isinstance(act, d.Skip) for _, act in reading.supposed)
            return reading.cost + _ANY_MISSED_TURN * needs_one

        return likeliest_field(rollers, cost)

    def _search(self, clues: list[Clue], racers: list[str], width: int) -> tuple[Reading, Chances]:
        rehearsal = Referee(self._league.rehearsal(), "rehearsal")
        race, _ = grid.line_up(rehearsal, self._opening, racers, self._card, clues[0].origin)
        return Search(race, clues, rehearsal.league, width).run()

    # Ruling

    def _rule(self, attempt: Attempt, aftermath: list[Clue]) -> tuple[Race, list[Ruling]]:
        league, clues = self._league, attempt.clues[: len(attempt.clues) - len(attempt.rest)]
        league.settings = attempt.settings
        referee = self._desk.referee(f"reconstruction {league.last_race_number + 1}")
        opened = clues[0].origin
        race, assumed = grid.line_up(referee, self._opening, attempt.racers, self._card, opened)
        supposed = defaultdict(list)
        for index, act in attempt.reading.supposed:
            supposed[index].append(act)
        for index, clue in enumerate(clues):
            for act in supposed.pop(index, ()):
                grid.suppose(referee, act, clue.origin)
            _hear(referee, clue)
        for act in chain(*supposed.values()):
            grid.suppose(referee, act, clues[-1].origin)
        for clue in aftermath:
            _hear(referee, clue)
        return race, assumed


def _hear(referee: Referee, clue: Clue) -> None:
    if clue.correction:
        referee.rule(Heard(_THE_CARD, clue.correction), clue.origin)
    heard = referee.listen(clue.message) if clue.message and referee.live_race else None
    if heard and isinstance(heard.act, d.AboutRacer) and not heard.host_only:
        referee.rule(heard, clue.origin)


def _rolls(clues: list[Clue]) -> int:
    return sum(clue.roll is not None for clue in clues)


def reconstruct(
    desk: Desk,
    logs: list[Finished],
    card: Card,
    progress: Callable[[float], None],
    known: Iterable[Fingerprint] = (),
) -> tuple[list[Reconstructed], list[int]]:
    """Gives the new races, and the numbers of those that these logs only repeat."""
    director = Director(desk, card, known)
    cited = [(desk.cite(log.name, log.format.name, log.first_time).id, log) for log in logs]
    clues = list(read_clues(cited, desk.league, speech=True, progress=progress))
    return list(director.races(clues)), director.repeats
