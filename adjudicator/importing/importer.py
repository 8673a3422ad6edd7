"""Adds finished logs to a league: all of them, or on any error none."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.games.prose import listed
from adjudicator.importing.career_order import CareerOrder
from adjudicator.importing.results import Races, import_results
from adjudicator.sources import batch
from adjudicator.sources.finished import Finished
from adjudicator.sources.channels import HISTORY
from adjudicator.sources.desk import Desk
from adjudicator.sources.feed import Feed
from adjudicator.reconstruction.card import Card, read_announcement
from adjudicator.reconstruction.director import reconstruct
from adjudicator.reconstruction.outcome import Reconstructed
from adjudicator.reconstruction.repeats import Fingerprint
from adjudicator.referee.acts import Throw
from adjudicator.league.league import League
from adjudicator.referee.present import Present
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Sheet
from adjudicator.store.league_file import LeagueFile
from adjudicator.store.record import Record
from parsers.declarations import GameAct

_MOST_UNSAVED = 5000


class Imported(Struct):
    accepted: int = 0
    refused: int = 0
    races: dict[int, Sheet] = {}
    notes: list[str] = []
    held_back: bool = False
    """Nothing was stored, so that the same logs can be tried again once a setting is mended."""


class _HoldBack(Exception):
    pass


def import_logs(
    league_file: LeagueFile, logs: list[Finished], season: str, progress: Callable[[float], None]
) -> Imported:
    imported = Imported()
    with suppress(_HoldBack), league_file.writing() as desk:
        league_file.forget_misread_logs(desk)
        importer = _Importer(league_file, desk, imported)
        desk.league.pinned_season = season and desk.league.season_named(season).name
        for feed in batch.feeds(desk, logs, progress):
            importer.read(feed)
        if advice := importer.advice():
            notes = [note for note in imported.notes if "--format" in note]
            imported = Imported(notes=[*notes, f"Nothing was imported. {advice}"], held_back=True)
            raise _HoldBack
        importer.finish()
    return imported


def import_reconstructed(
    league_file: LeagueFile,
    logs: list[Finished],
    card: Card,
    season: str,
    progress: Callable[[float], None],
) -> Imported:
    imported = Imported()
    with league_file.writing() as desk:
        league, importer = desk.league, _Importer(league_file, desk, imported)
        league.pinned_season = season and league.season_named(season).name
        races, repeats = reconstruct(desk, logs, card, progress, _fingerprints(league_file.record))
        imported.notes += (f"Left out a race that the league has as race {n}." for n in repeats)
        for made in races:
            if problem := _why_not_to_store(made, league):
                raise BadInput(f"{logs[0].name}: nothing was imported, as {problem}.")
            imported.notes += made.caveats()
        importer.take(logs[0].name, league.new_rulings)
        importer.finish()
    return imported


def _fingerprints(record: Record) -> Iterator[Fingerprint]:
    throws = defaultdict(list)
    for ruling in (ruling for season in record.seasons() for ruling in record.throws_of(season)):
        throws[ruling.race or 0].append(ruling)
    finished = (n for n in throws if (sheet := record.sheet(n)) and sheet.status == "finished")
    return (Fingerprint(number, throws[number]) for number in finished)


def _why_not_to_store(made: Reconstructed, league: League) -> str | None:
    """A result that is in doubt is stored only if it is the one that was announced."""
    if any(isinstance(r.act, GameAct) and not r.act.is_beginners for r in made.assumed):
        return "its racers' stats are not known. Give them in a race card"
    if made.unheard:
        return f"the log lacks a roll by {listed(made.unheard)}. Enter it in a race card"
    if made.race.is_live:
        return "the log ends before the race does. Check --race, or correct it in a race card"
    places = {result.racer: result.place for result in made.race.sheet().entrants}
    if made.card.announced:
        claim = read_announcement(made.card.announced).items()
        agrees = all(places.get(league.find(name, places) or "", 0) == at for name, at in claim)
        return None if agrees else "the replay is not what was announced. See `adjudicator audit`"
    if doubts := listed(replace(made, assumed=[]).doubts(places)):
        return f"{doubts}. Audit it, and confirm the result with --announced"
    return None


def import_spreadsheets(
    league_file: LeagueFile, sheets: Mapping[Path, Races], game: str, season: str
) -> Imported:
    imported = Imported()
    with league_file.writing() as desk:
        importer = _Importer(league_file, desk, imported)
        for path, races in sheets.items():
            added = import_results(league_file, desk.league, path, races, game, season)
            imported.races |= {sheet.number: sheet for sheet in added}
        for sheet in imported.races.values():
            desk.league.pinned_season, importer.has_news = sheet.terms.season, True
        importer.finish()
    return imported


class _Importer:
    def __init__(self, league_file: LeagueFile, desk: Desk, imported: Imported) -> None:
        self._league_file = league_file
        self._desk = desk
        self._league = desk.league
        self._imported = imported
        self._career_order = CareerOrder(league_file.record, desk.league)
        self._season = desk.league.season
        self._set_aside: Present | None = None
        self.has_news = self._has_rolls = False
        self._remedies: dict[str, None] = {}
        self._would_be_hosts: dict[str, None] = {}
        self._misreading: str | None = None

    def read(self, feed: Feed) -> None:
        league, path = self._league, feed.log.name
        if gap := feed.gap():
            raise BadInput(f"{path}: the thread lacks {gap}, so nothing was imported.")
        is_history = feed.log.channel.startswith(HISTORY)
        if is_history and not self._set_aside:
            self._set_aside = Present.set_aside(league)
        elif not is_history:
            self._return_to_present()
        self.take(path, feed.rulings(finished=True), is_history=is_history)
        misses = feed.near_misses()
        self._remedies |= {miss.advice: None for miss in misses if miss.setting}
        self._would_be_hosts |= feed.would_be_hosts
        self._misreading = self._misreading or feed.misreading()
        advice = (*feed.advice(), *(miss.advice for miss in misses))
        self._imported.notes += (seen.report for seen in feed.changes)
        self._imported.notes += [n for n in advice if n not in self._imported.notes]

    def take(self, path: str, rulings: Iterable[Ruling], *, is_history: bool = False) -> None:
        league, before, sheets = self._league, Present(self._league), dict[int, Sheet]()
        for ruling in rulings:
            self._count(ruling)
            if not isinstance(ruling.act, Throw):
                self._career_order.check(ruling, path)
                # Into the open transaction, so that a long log does not fill the memory.
                if ruling.id == league.last_ruling_id and len(league.new_rulings) > _MOST_UNSAVED:
                    sheets |= self._save()
        sheets |= self._save()
        if sheets and all(sheet.status == "skipped" for sheet in sheets.values()):
            before.restore()
        elif sheets and not is_history:
            self.has_news = True
        self._imported.races |= sheets

    def _save(self) -> dict[int, Sheet]:
        return {sheet.number: sheet for sheet in self._league_file.save(self._desk, imported=True)}

    def _count(self, ruling: Ruling) -> None:
        if ruling.reason:
            self._imported.refused += 1
        else:
            self._imported.accepted += 1
        if isinstance(ruling.act, Throw):
            self._has_rolls |= not ruling.is_bystanders
        elif ruling.is_repeat:
            self._imported.notes.append(ruling.message)

    def advice(self) -> str | None:
        """Set when a wrong setting has plainly spoilt the races."""
        if self._misreading:
            return f"{self._misreading}."
        remedies = [] if self._has_rolls else list(self._remedies)
        if self._would_be_hosts and not self._imported.races:
            openers = listed(list(self._would_be_hosts))
            words = f"Races were opened by {openers}, but not as a host. Check the --host name."
            remedies.insert(0, words)
        return "\n".join(remedies) or None

    def finish(self) -> None:
        league, season = self._league, self._league.pinned_season
        self._return_to_present()
        if season and self._imported.races:
            league.set_season(league.last_ruling_id, season)
            # A league that is being watched has a season of its own, which only its host changes.
            if self._desk.sources or not self.has_news:
                league.set_season(league.last_ruling_id, self._season)
            elif season != self._season:
                self._imported.notes.append(f"New races count towards {season}, until a !season.")
        league.pinned_season = ""

    def _return_to_present(self) -> None:
        if self._set_aside:
            self._set_aside.restore()
        self._set_aside = None
