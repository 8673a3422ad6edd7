"""Works out who raced and what they missed, and then has the league's own referee rule on it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.intake import terminal
from adjudicator.intake.batch import FinishedLog
from adjudicator.intake.desk import Desk
from adjudicator.reconstruction import grid
from adjudicator.reconstruction.card import Card
from adjudicator.reconstruction.clues import Clue, read_clues, within
from adjudicator.reconstruction.corrections import corrected
from adjudicator.reconstruction.field import likeliest_field
from adjudicator.reconstruction.outcome import Reconstructed
from adjudicator.reconstruction.search import WARM_UP, Chances, Reading, Search
from adjudicator.reconstruction.stretches import pauses, stretches
from adjudicator.referee.acts import Speaker
from adjudicator.referee.listener import Heard
from adjudicator.referee.race import Race
from adjudicator.referee.referee import Referee
from adjudicator.referee.rulings import Ruling
from adjudicator.settings.model import Settings
from parsers import declarations as d
from parsers.messages import Speech

_WIDE, _NARROW = 32, 3
_LONGEST_BREAK = timedelta(minutes=30)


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
    def __init__(self, desk: Desk, card: Card) -> None:
        self._desk = desk
        self._league = desk.league
        self._card = card
        self._settings = self._league.settings
        opening = terminal.parse(f"race {card.race.removeprefix('!race')}", self._settings)
        assert isinstance(opening, d.Open)
        self._opening = replace(opening, deadline=0)
        self._game = GAMES[opening.game]

    def races(self, clues: Sequence[Clue]) -> Iterator[Reconstructed]:
        clues = corrected(within(clues, self._card), self._card, self._settings)
        if not any(clue.roll for clue in clues):
            raise BadInput("There are no rolls in that part of the log. See `adjudicator check`.")
        for name, player in self._card.aliases.items():
            grid.suppose(self._desk.referee("aliases"), d.Alias(player, name), clues[0].origin)
        parts = list(stretches(clues))
        if not any(part.game is self._game for part in parts):
            # The moderator says that a race is here, whatever it looks like.
            max(parts, key=lambda part: len(part.clues)).game = self._game
        while parts:
            if (part := parts.pop(0)).game is not self._game:
                continue
            attempt = self._read(part.clues)
            while attempt.is_unfinished and parts and self._goes_on(attempt, parts[0].clues):
                attempt = self._read(attempt.clues + parts.pop(0).clues)
            attempt = self._without_warm_up(attempt)
            sequels = list(stretches(attempt.rest))
            parts[:0] = sequels
            left_over = sum(self._rolls_by(attempt.racers, s.clues) for s in sequels if not s.game)
            race, assumed = self._rule(attempt)
            yield Reconstructed(race, attempt.chances, assumed, left_over, bool(self._card.racers))
        self._league.settings = self._settings

    # Finding where a race begins and ends

    def _goes_on(self, attempt: Attempt, later: list[Clue]) -> bool:
        is_soon = later[0].origin.at - attempt.clues[-1].origin.at < _LONGEST_BREAK
        is_theirs = 2 * self._rolls_by(attempt.racers, later) >= _rolls(later)
        return bool(self._card.end) or (is_soon and is_theirs)

    def _without_warm_up(self, attempt: Attempt) -> Attempt:
        """A few rolls before a pause may be the race's first, or only a test of the dice."""
        clues, best, lowest = attempt.clues, attempt, attempt.reading.cost
        for index in pauses(clues):
            if (left_out := _rolls(clues[:index])) > 2 * len(attempt.racers):
                break
            other = self._read(clues[index:])
            if (cost := other.reading.cost + WARM_UP * left_out) < lowest:
                best, lowest = other, cost
        return best

    def _rolls_by(self, racers: list[str], clues: list[Clue]) -> int:
        return sum(bool(clue.roll and self._league.find(clue.roll.name, racers)) for clue in clues)

    # Reading

    def _read(self, clues: list[Clue]) -> Attempt:
        # Where no turn can be missed, there is no doubt about when a round opens.
        rounds = "called" if self._game.can_skip else "auto"
        self._league.settings = self._hosted(clues) | {"rounds": rounds}
        clues = self._from_the_start(clues)
        racers = list(self._card.racers) or self._racers(clues)
        return Attempt(clues, racers, self._league.settings, *self._search(clues, racers, _WIDE))

    def _hosted(self, clues: list[Clue]) -> Settings:
        """With no host named, it is whoever calls the rounds, or makes the host's rolls."""
        callers = [c.message.name for c in clues if c.round and isinstance(c.message, Speech)]
        rollers = [c.roll.name for c in clues if c.roll and c.roll.dice == self._game.hosts_die]
        likely = Counter(rollers[:3]).most_common(1) + Counter(callers).most_common(1)
        named = self._settings.reading.hosts
        return self._settings.with_hosts(() if named else tuple(name for name, _ in likely))

    def _from_the_start(self, clues: list[Clue]) -> list[Clue]:
        """Without others' round calls, or rolls that came before the call for the first round."""
        hosts = self._league.settings.reading.hosts
        clues = [
            clue
            for clue in clues
            if not (
                clue.round
                and isinstance(clue.message, Speech)
                and not self._league.find(clue.message.name, hosts)
            )
        ]
        first_call = next((at for at, clue in enumerate(clues) if clue.round), 0)
        starts_there = clues[first_call].round == 1 and not self._game.hosts_die
        return clues[first_call:] if starts_there else clues

    def _racers(self, clues: list[Clue]) -> list[str]:
        dice = set(self._game.die_names) - {self._game.hosts_die}
        rolls = (clue.roll for clue in clues if clue.roll and clue.roll.dice in dice)
        rollers = [self._league.main_name(roll.name) for roll in rolls]
        return likeliest_field(rollers, lambda field: self._search(clues, field, _NARROW)[0].cost)

    def _search(self, clues: list[Clue], racers: list[str], width: int) -> tuple[Reading, Chances]:
        rehearsal = Referee(self._league.rehearsal(), "rehearsal")
        race, _ = grid.line_up(rehearsal, self._opening, racers, self._card, clues[0].origin)
        return Search(race, clues, rehearsal.league, width).run()

    # Ruling

    def _rule(self, attempt: Attempt) -> tuple[Race, list[Ruling]]:
        league, racers, reading = self._league, attempt.racers, attempt.reading
        league.settings = attempt.settings
        clues = attempt.clues[: len(attempt.clues) - len(attempt.rest)]
        referee = self._desk.referee(f"reconstruction {league.last_race_number + 1}")
        opened = replace(clues[0].origin, series=fingerprint(clues, racers))
        race, assumed = grid.line_up(referee, self._opening, racers, self._card, opened)
        supposed = list(reading.supposed)
        for index, clue in enumerate(clues if race.is_live else ()):
            while supposed and supposed[0][0] == index:
                grid.suppose(referee, supposed.pop(0)[1], clue.origin)
            if clue.correction:
                referee.rule(
                    Heard(Speaker("The race card", at_terminal=True), clue.correction), clue.origin
                )
            heard = referee.listen(clue.message) if clue.message and race.is_live else None
            if heard and isinstance(heard.act, d.AboutRacer) and not heard.host_only:
                referee.rule(heard, clue.origin)
        for _, act in supposed if race.is_live else ():
            grid.suppose(referee, act, clues[-1].origin)
        return race, assumed


def _rolls(clues: list[Clue]) -> int:
    return sum(clue.roll is not None for clue in clues)


def fingerprint(clues: list[Clue], racers: list[str]) -> str:
    """The same for one race from anybody's log, however that is cut, dated or named."""
    rolls = [(c.roll.name, c.roll.value) for c in clues if c.roll and c.roll.name in racers]
    return f"rolls {crc32(repr(rolls[-20:]).encode()):08x}"


def reconstruct(
    desk: Desk, logs: list[FinishedLog], card: Card, progress: Callable[[float], None]
) -> list[Reconstructed]:
    director = Director(desk, card)
    cited = [(desk.cite(log.path, log.format, log.first_time).id, log) for log in logs]
    return list(
        director.races(list(read_clues(cited, desk.league, speech=True, progress=progress)))
    )
