"""Reads logs into a journal in memory, or into a copy of a league's, and rules on them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.journal.entries import Entry
from adjudicator.journal.journal import Journal, SeenPost, slot_of
from adjudicator.journal.order import arrange
from adjudicator.journal.owners import name_owners
from adjudicator.league.league import League
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet
from adjudicator.reconstruction.card import Card
from adjudicator.referee.referee import Referee, rule_on
from adjudicator.settings.model import Settings
from adjudicator.sources.finished import REFUSAL_LIMIT, Feed, Finished, Refusals, feeds
from adjudicator.sources.logs import Wanted
from adjudicator.sources.unread import NearMiss

if TYPE_CHECKING:  # A plain audit does not pay for loading these.
    from adjudicator.reconstruction.outcome import Reconstructed
    from adjudicator.store.league_file import LeagueFile

Progress = Callable[[float], None]


class Request(Struct, frozen=True):
    """What to audit, and how."""

    logs: list[Finished]
    settings: Settings
    card: Card = Card()
    copy_league: "Callable[[], LeagueFile] | None" = None
    """Gives a fresh copy of the league whose set-up and corrections are to be used."""
    overrides: dict[str, Any] = {}
    """Switches that win over the league's, and over those stored with a race."""
    reading_options: tuple[str, ...] = ()
    """Those of the command line that a further audit of these logs would need again."""
    league_folder: str = ""
    is_one_folder: bool = False
    """The logs were not named one by one, as several people's are."""


class Audit(Struct):
    """The races and rulings in some logs, and what kept any of their lines from being read."""

    journal: Journal
    league: League
    races: list[Race]
    rulings: list[Ruling]
    near_misses: list[NearMiss] = []
    advice: list[str] = []
    misreadings: list[str] = []
    changed_posts: list[SeenPost] = []
    reconstructed: "dict[int, Reconstructed]" = {}
    files: list[tuple[str, list[Entry]]] = []
    """If there are several, each one's name and its entries as lined up, the most trusted first."""
    inferred: set[int] = set()
    """The entries whose order, or whose being two, was told only by what the rules then owed."""
    stored: dict[int, Sheet] = {}
    """For each race that a league which was given has, its sheet there."""


def audit(request: Request, progress: Progress = lambda _: None, *, hurries: bool = True) -> Audit:
    """While it `hurries`, it looks for dice only when any is due."""
    settings = request.settings | request.overrides
    if request.card.race:
        return _reconstructed(request, settings, progress)
    file = request.copy_league() if request.copy_league else None
    if file:
        file.overrides, file.is_audited = request.overrides, True
        settings = settings.with_raced(file.record.game_files())
    journal, read, advice = file.journal if file else Journal(), list[Feed](), []
    names: list[str] = []
    is_ahead = hurries and not file and _are_in_a_row(request)
    ahead = _RulingAsItReads(journal, settings) if is_ahead else None
    for feed in feeds(journal, request.logs, settings, progress):
        if gap := feed.gap():
            advice.append(f"{feed.log.name}: the thread lacks {gap}, so this may be wrong.")
        if ahead:
            feed.wanted = ahead.wanted
        feed.read(finished=True)
        read.append(feed)
        names.append(feed.log.name)
    if ahead and ahead.has_missed_dice():
        return audit(request, progress, hurries=False)
    if not ahead:
        name_owners(journal, (feed.log for feed in read))
    if file:
        found = _in_league(file, read)
        found.files = list(_files(found, read, names))
    elif league := ahead and ahead.league():
        found = _of(journal, league)
    elif len(read) > 1:
        from adjudicator.audit.close_calls import best_fitting

        league, inferred = best_fitting(journal, settings)
        found = replace(_of(journal, league), inferred=inferred)
        found.files = list(_files(found, read, names))
    else:
        found = _of(journal, rule_on(journal, League(settings)))
    refusals = Refusals(journal, REFUSAL_LIMIT)
    for ruling in (ruling for ruling in found.rulings if ruling.reason):
        refusals.note(ruling)
    found.advice += [*advice, *refusals.advice(settings)]
    for feed in read:
        found.near_misses += feed.near_misses()
        found.advice += feed.advice()
        found.misreadings += filter(None, [feed.misreading()])
        found.changed_posts += feed.changes(known_too=bool(file))
    return found


def _files(found: Audit, read: list[Feed], names: list[str]) -> Iterator[tuple[str, list[Entry]]]:
    """A league's own logs come first. What a copy adds to its original is another's word too."""
    journal, copies = found.journal, defaultdict[int, list[tuple[str, int]]](list)
    for feed, name in zip(read, names, strict=True):
        if all(feed.span[1] > last for _, last in copies[feed.log.id]):
            copies[feed.log.id].append((name, feed.span[1]))
    for number in sorted({ruling.origin.log or 0 for ruling in found.rulings}.union(copies) - {0}):
        entries = journal.entries_in(log := journal.logs[number])
        for name, last in copies[number][:-1]:
            yield name, [entry for entry in entries if entry.line < last]
        yield copies[number][-1][0] if copies[number] else log.name, entries


def _of(journal: Journal, league: League) -> Audit:
    rulings = [ruling for ruling in league.changes.rulings if not ruling.replaced_by]
    return Audit(journal, league, list(league.changes.races.values()), rulings)


def _are_in_a_row(request: Request) -> bool:
    """Whether the logs cannot be several people's of one evening."""
    series = {log.series for log in request.logs}
    return len(request.logs) == 1 or (request.is_one_folder and len(series) == 1 and all(series))


class _RulingAsItReads:
    """Rules on entries as they are read, so that dice are searched for only while any is due."""

    def __init__(self, journal: Journal, settings: Settings) -> None:
        self._journal, self._referee = journal, Referee(League(settings))
        self._refusals = Refusals(journal, REFUSAL_LIMIT)
        self._ruled: list[tuple[Entry, str]] = []
        self._race: Race | None = None
        self._wanted = Wanted(False, (), ())

    def wanted(self) -> Wanted:
        league, logs = self._referee.league, self._journal.logs
        while entry := self._journal.entries.get(len(self._ruled) + 1):
            entry.time, entry.channel = entry.at, logs[entry.log or 0].channel
            self._ruled.append((entry, entry.channel))
            rulings, race = self._referee.rule(entry), league.race_in(entry.channel)
            race = race if race and race.is_live else None
            if rulings and rulings[-1].reason:
                self._refusals.note(rulings[-1])
            if race is not self._race or (rulings and rulings[-1].race is None):
                careers = {name: league.careers(game) for name, game in league.games.items()}
                self._race, self._wanted = (
                    race,
                    Wanted(
                        dice=bool(race) or any(own.awaits_dice for own in careers.values()),
                        calls=(race.game.name,) if race else (),
                        phrases=tuple(name for name, own in careers.items() if own.awaits_speech),
                    ),
                )
        return self._wanted

    def has_missed_dice(self) -> bool:
        self.wanted()
        return self._referee.has_looked_past_an_end

    def league(self) -> League | None:
        """The league so far, unless lining up all the entries shows that they go another way."""
        journal = self._journal
        ordered = arrange(journal.entries.values(), journal.logs, journal.logs, 1)
        is_right = len(ordered) == len(self._ruled) and all(
            entry is ruled and entry.channel == channel and entry.time == entry.at
            for entry, (ruled, channel) in zip(ordered, self._ruled, strict=True)
        )
        return self._referee.league if is_right else None


def _in_league(file: "LeagueFile", read: list[Feed]) -> Audit:
    """Rules again on what the league has of these logs, terminal commands and all."""
    own = list(_entries_of(file.journal, read))
    sheets = {sheet.number: sheet for sheet in file.record.sheets()}
    for entry in own:
        file.journal.alter(entry)
    cited: set[int] = set()

    def keep(ruling: Ruling) -> tuple[Ruling, Race | None] | None:
        if not cited:  # Which log's entry is cited is known only once they are lined up.
            cited.update(entry.same_as or entry.id for entry in own)
        race = file.league.changes.races.get(ruling.race or 0)
        return (ruling, race) if race or ruling.origin.entry in cited else None

    # Under other switches, a race that would not finish has no result to keep.
    kept = file.rule(keep, "accept" if file.overrides else "merge")
    numbers = {ruling.race for ruling, _ in kept if ruling.origin.entry in cited}
    races = {race.number: race for _, race in kept if race and race.number in numbers}
    rulings = [r for r, _ in kept if (r.race is None or r.race in races) and not r.replaced_by]
    stored = {number: sheets[number] for number in races if number in sheets}
    return Audit(file.journal, file.league, list(races.values()), rulings, stored=stored)


def _entries_of(journal: Journal, read: list[Feed]) -> Iterator[Entry]:
    for feed in read:
        first, last = feed.span
        yield from (
            entry for entry in journal.entries_in(feed.log, first) if slot_of(entry) <= last
        )


def _reconstructed(request: Request, settings: Settings, progress: Progress) -> Audit:
    from adjudicator.reconstruction.races import reconstruct

    file = request.copy_league() if request.copy_league else None
    known = file.league if file else League(settings)
    known.settings, journal = settings, Journal()
    races = reconstruct(journal, known, request.logs, request.card, progress)
    league, stored = known.rehearsal(), {}
    if request.copy_league:
        spare = request.copy_league()
        offered = reconstruct(spare.journal, known, request.logs, request.card, progress)
        pairs = list(zip(races, _as_stored(spare, offered), strict=True))
        stored = {sheet.number: sheet for _, sheet in pairs if sheet}
        league.keep_numbers({made.opening.id: sheet.number for made, sheet in pairs if sheet})
        league.take_number(known.last_race_number)
    found = replace(_of(journal, rule_on(journal, league)), stored=stored)
    opened = {race.origin.entry: race for race in found.races}
    for made in races:
        if race := opened.get(made.opening.id):
            made.race, found.reconstructed[race.number] = race, made
        else:
            number = next((r.race for r in found.rulings if r.origin.entry == made.twin), None)
            found.advice.append(f"These logs hold race {number} twice, and it counts once.")
    if races and (heard := races[0].heard):
        found.files = [(log.name, heard.entries_in(log)) for log in heard.logs.values()]
    return found


def _as_stored(file: "LeagueFile", offered: "list[Reconstructed]") -> list[Sheet | None]:
    """Each race as a league has it already, if it does. It knows a race by its dice."""
    sheets = {sheet.number: sheet for sheet in file.record.sheets()}
    file.rule(lambda ruling: None)
    return [sheets.get(file.record.race_of(made.twin) or 0) for made in offered]
