"""Works out who raced and what they missed, and then has the league's own referee rule on it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from datetime import timedelta
from functools import partial
from itertools import chain, groupby, takewhile
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.games.prose import listed, quoted
from adjudicator.journal.entries import Entry, Speaker
from adjudicator.journal.journal import Journal
from adjudicator.league.league import League
from adjudicator.race.acts import Act, Origin
from adjudicator.race.race import FEWEST_RACERS, Race
from adjudicator.race.rulings import Ruling
from adjudicator.reconstruction.card import Card
from adjudicator.reconstruction.clues import Clue, corrected, lined_up, log_of, read_clues, within
from adjudicator.reconstruction.field import KNOCK_ON, likeliest_field
from adjudicator.reconstruction.hosting import from_the_start, likely_hosts
from adjudicator.reconstruction.outcome import Reconstructed
from adjudicator.reconstruction.search import Chances, Reading, Search, shares
from adjudicator.reconstruction.stretches import USUAL_FIELD, could_be_a_warm_up, pauses, stretches
from adjudicator.referee.referee import Referee
from adjudicator.settings.model import Settings
from adjudicator.sources import terminal
from adjudicator.sources.finished import Finished
from parsers import declarations as d

_WIDE, _NARROW = 32, 3
_LONGEST_BREAK = timedelta(minutes=30)
_WARM_UP_ROLL, _AFTER_GO = 1.0, 2.0
"""Costs, as in the search."""
_THE_AUDIT, _THE_CARD = Speaker("The audit", is_host=True), Speaker("The race card", is_host=True)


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


class Rehearsal:
    """One race's entries, each tried out in a league in which nothing matters."""

    def __init__(self, league: League) -> None:
        self._referee, self._league = Referee(league), league
        self._channel = f"rehearsal {league.number_for(0)}"
        self.entries: list[Entry] = []

    def suppose(self, act: Act, origin: Origin) -> Ruling:
        return self._rule(self._entry(_THE_AUDIT, act, origin), replace(origin, via="inferred"))[0]

    def hear(self, clue: Clue) -> None:
        entry, race = clue.entry, self._league.race_in(self._channel)
        if clue.correction:
            self._rule(self._entry(_THE_CARD, clue.correction, clue.origin), clue.origin)
        is_racers = entry and isinstance(entry.act, d.AboutRacer) and not entry.is_for_hosts
        if entry and is_racers and race and race.is_live:
            self._rule(copy(entry), clue.origin)

    def _entry(self, speaker: Speaker, act: Act, origin: Origin) -> Entry:
        return Entry(at=origin.at, speaker=speaker, act=act, settings=self._league.settings)

    def _rule(self, entry: Entry, origin: Origin) -> list[Ruling]:
        entry.via, entry.log, entry.line, entry.link = (
            origin.via,
            origin.log,
            origin.line,
            origin.link,
        )
        entry.at = entry.time = origin.at
        entry.settings, entry.channel = self._league.settings, self._channel
        rulings = self._referee.rule(entry)
        self.entries += [entry] if rulings else []
        return rulings

    def line_up(
        self, opening: d.Open, racers: Sequence[str], card: Card, origin: Origin
    ) -> tuple[Race, list[Ruling]]:
        """Opens and starts the race. Also gives the rulings on the stats that were assumed."""

        def insist(act: Act) -> Ruling:
            ruling = self.suppose(act, origin)
            if ruling.reason:
                advice = " A race card's [stats] can give what a racer had then."
                needs_stats = isinstance(act, d.Join | d.GameAct)
                raise BadInput(f"The race cannot be set up: {ruling.message}{advice * needs_stats}")
            return ruling

        insist(opening)
        race, assumed = self._league.race_in(self._channel), list[Ruling]()
        assert race is not None
        for racer in racers:
            known = self._stats(racer, card)
            for act in known:
                insist(act)
            if not known and not self._league.careers(race.game).dossiers(racer):
                known = race.game.assume(racer, race.course)
                assumed += map(insist, known)
            insist(d.Join(racer, next((act.mount for act in known if act.mount), "")))
        insist(d.Start())
        return race, assumed

    def _stats(self, racer: str, card: Card) -> list[d.GameAct]:
        words = card.stats.get(self._league.players.find(racer, card.stats) or "", [])
        every = [words] if isinstance(words, str) else words
        try:
            acts = [
                terminal.parse(f"register {quoted(racer)} {it}", self._league.settings)
                for it in every
            ]
        except BadInput as error:
            raise BadInput(f"The race card's stats for {racer} cannot be read. {error}") from None
        return [act for act in acts if isinstance(act, d.GameAct)]


class Reconstructor:
    """Finds the races among some clues, and the likeliest reading of each."""

    def __init__(self, league: League, card: Card, heard: Journal) -> None:
        self._league, self._heard = league, heard
        self._aliases = Rehearsal(league)
        self._card = card
        self._settings = self._league.settings
        opening = terminal.parse(f"race {card.race.removeprefix('!race')}", self._settings)
        assert isinstance(opening, d.Open)
        self._opening = replace(opening, deadline=0)
        self._game = game = self._settings.games[opening.game]
        # Dice alone cannot tell a game from a file apart from a standard one with the same dice.
        self._games = [game, *GAMES.values()] if game.file else list(GAMES.values())

    def races(self, clues: Sequence[Clue]) -> Iterator[Reconstructed]:
        parts = list(stretches(self._prepared(clues), self._games))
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
            parts[:0] = sequels = list(stretches(attempt.rest, self._games))
            aftermath = [c for p in takewhile(lambda p: not p.game, parts) for c in p.clues]
            race, assumed, entries = self._rule(attempt, aftermath)
            spare = [c for s in sequels if not s.game for c in s.clues]
            left_over = self._rolls_by(attempt.racers, spare)
            warm_up = takewhile(attempt.clues[0].__ne__, part.clues)
            early = [clue for clue in warm_up if clue.roll]
            yield Reconstructed(
                race, attempt.chances, assumed, early, left_over, self._card, entries, self._heard
            )

    def _prepared(self, clues: Sequence[Clue]) -> list[Clue]:
        card, league = self._card, self._league
        cut = within(clues, card)
        if not any(clue.roll for clue in cut):
            raise BadInput("There are no rolls in that part of the log. See `adjudicator check`.")
        for name, player in card.aliases.items():
            self._aliases.suppose(d.Alias(name, player), cut[0].origin)
        rollers = list(dict.fromkeys(league.players.main_name(c.name) for c in cut if c.roll))
        if self._game.host_rolls:
            if len(card.racers) < FEWEST_RACERS:
                raise BadInput(
                    "The host rolls in this game, so the dice show no racers. "
                    "Name each with --racer, in the order of joining."
                )
            rollers = list(card.racers)
        racers = tuple(league.players.resolved(dict.fromkeys(card.racers), rollers))
        self._card = card = replace(card, racers=racers)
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

    def _without_warm_up(self, attempt: Attempt) -> Attempt:
        """The rolls before an early pause, a "Go!" or the host's own may be only a warm-up."""
        clues, options = attempt.clues, [(attempt.reading.cost, attempt)]
        hosts_die = self._game.hosts_die
        course = [at for at, clue in enumerate(clues) if clue.roll and clue.roll.dice == hosts_die]
        calls = [at for at, clue in enumerate(clues) if clue.call and not hosts_die]
        goes = [at for at in calls if clues[at].round in (0, 1)]
        for index in sorted({*pauses(clues), *goes, *course[:1]}):
            prior = -_AFTER_GO if index in goes else _WARM_UP_ROLL * _rolls(clues[:index])
            lowest, best = min(options, key=itemgetter(0))
            ceiling = lowest + KNOCK_ON - prior
            if could_be_a_warm_up(clues[:index]) and self._could_rival(
                best, clues[index:], ceiling
            ):
                other = self._read(clues[index:])
                options.append((other.reading.cost + prior, other))
        lowest, best = min(options, key=itemgetter(0))
        weights: Chances = defaultdict(float)
        for cost, option in options:
            for outcome, chance in option.chances.items():
                weights[outcome] += chance * math.exp(lowest - cost)
        return replace(best, chances=shares(weights))

    def _could_rival(self, best: Attempt, clues: list[Clue], ceiling: float) -> bool:
        """Whether some clues are worth reading afresh, to get a cost below the `ceiling`.

        That is slow for a large field, so one that already fits must also fit these.
        """
        if len(best.racers) <= USUAL_FIELD or best.reading.cost > len(best.clues):
            return ceiling > 0
        self._league.settings = best.settings
        return self._quickly(clues, best.racers, ceiling).cost <= ceiling

    def _rolls_by(self, racers: list[str], clues: list[Clue]) -> int:
        return sum(
            bool(clue.roll and self._league.players.find(clue.name, racers)) for clue in clues
        )

    # Reading

    def _read(self, clues: list[Clue]) -> Attempt:
        # Where no turn can be missed, or the host rolls them all, it is plain when a round opens.
        rounds = "called" if self._game.can_skip and not self._game.host_rolls else "auto"
        hosts = () if self._settings.reading.hosts else likely_hosts(clues, self._game)
        self._league.settings = self._settings.with_hosts(hosts) | {"rounds": rounds}
        clues = from_the_start(clues, self._game, self._league)
        racers = list(self._card.racers) or likeliest_field(
            self._rollers(clues), partial(self._quickly, clues)
        )
        return Attempt(clues, racers, self._league.settings, *self._search(clues, racers, _WIDE))

    def _rollers(self, clues: list[Clue]) -> list[str]:
        dice = set(self._game.die_names) - {self._game.hosts_die}
        rolls = (clue for clue in clues if clue.roll and clue.roll.dice in dice)
        return [self._league.players.main_name(clue.name) for clue in rolls]

    def _quickly(self, clues: list[Clue], racers: list[str], ceiling: float) -> Reading:
        return self._search(clues, racers, _NARROW, ceiling)[0]

    def _search(
        self, clues: list[Clue], racers: list[str], width: int, ceiling: float = math.inf
    ) -> tuple[Reading, Chances]:
        league = self._league.rehearsal()
        race, _ = Rehearsal(league).line_up(self._opening, racers, self._card, clues[0].origin)
        return Search(race, clues, league, width).run(ceiling)

    # Ruling

    def _rule(
        self, attempt: Attempt, aftermath: list[Clue]
    ) -> tuple[Race, list[Ruling], list[Entry]]:
        clues = attempt.clues[: len(attempt.clues) - len(attempt.rest)]
        self._league.settings, rehearsal = attempt.settings, Rehearsal(self._league)
        race, assumed = rehearsal.line_up(
            self._opening, attempt.racers, self._card, clues[0].origin
        )
        supposed = defaultdict(list)
        for index, act in attempt.reading.supposed:
            supposed[index].append(act)
        for index, clue in enumerate(clues):
            for act in supposed.pop(index, ()):
                rehearsal.suppose(act, clue.origin)
            rehearsal.hear(clue)
        for act in chain(*supposed.values()):
            rehearsal.suppose(act, clues[-1].origin)
        for clue in aftermath:
            rehearsal.hear(clue)
        aliases, self._aliases.entries = self._aliases.entries, []
        return race, assumed, [*aliases, *rehearsal.entries]


def _rolls(clues: list[Clue]) -> int:
    return sum(clue.roll is not None for clue in clues)


def reconstruct(
    journal: Journal,
    league: League,
    logs: list[Finished],
    card: Card,
    progress: Callable[[float], None],
) -> list[Reconstructed]:
    """Adds each race to a journal as a series of its own, to be lined up and ruled on like any.

    A new log begins wherever the race passes from one file to another, so each line is cited truly.
    """
    scratch = league.rehearsal()
    clues, heard = lined_up(read_clues(logs, scratch, speech=True, progress=progress), logs)
    races = list(Reconstructor(scratch, card, heard).races(clues))
    for made in races:
        series = f"rebuilt {len(journal.logs)}"
        for index, entries in groupby(made.entries, key=lambda entry: entry.log or 0):
            log = journal.begin(log_of(logs[index], series))
            for entry in entries:
                entry.is_imported = True
                journal.append(log, entry)
    return races
