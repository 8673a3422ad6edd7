"""Adds finished logs, results and rosters to a league: all of them, or on any error none."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import game_named
from adjudicator.games.prose import counted, listed
from adjudicator.journal.owners import name_owners
from adjudicator.league.league import League
from adjudicator.league.seasons import FIRST_SEASON
from adjudicator.race.acts import Kept, Results, Throw
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import SPREADSHEET, Sheet, in_order_run
from adjudicator.race.wording import placed
from adjudicator.reconstruction.card import Card, read_announcement
from adjudicator.reconstruction.outcome import Reconstructed
from adjudicator.reconstruction.races import reconstruct
from adjudicator.referee.asking import open_questions
from adjudicator.settings import file as settings_file
from adjudicator.settings.model import Settings
from adjudicator.sources import terminal
from adjudicator.sources.finished import REFUSAL_LIMIT, Feed, Finished, Refusals, feeds
from adjudicator.sources.folders import Location, holds_threads
from adjudicator.sources.spreadsheets import Races, read_results
from adjudicator.store.league_file import LeagueFile, open_league
from adjudicator.store.record import has_had
from parsers import declarations as d

_MOST_ASKED_ABOUT = 20  # Each race has to be replayed, to see which questions still matter.
_NOTHING_NEW = (
    "Nothing new: it was all read before, or it has no commands. "
    "For races that were run without them, see `adjudicator audit`."
)
_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".ods")
_LONGEST_BREAK = timedelta(days=183)


class Imported(Struct):
    """What an import did."""

    accepted: int = 0
    refused: int = 0
    races: list[Sheet] = []
    notes: list[str] = []
    held_back: bool = False
    """Nothing was stored, so that the same logs can be tried again once a setting is mended."""

    @property
    def report(self) -> list[str]:
        """Its notes, and then a summary."""
        if not (self.races or self.accepted or self.refused):
            return self.notes or [_NOTHING_NEW]
        acts = f": {counted(self.accepted, 'act')} accepted, {self.refused} refused"
        has_acts = bool(self.accepted or self.refused)
        return [*self.notes, f"Imported {counted(len(self.races), 'race')}{acts * has_acts}."]


class _HoldBack(Exception):
    pass


def import_files(
    folder: Path,
    settings: Settings,
    files: Sequence[Location],
    survey: Callable[[], list[Finished]],
    game: str | None,
    card: Card,
    progress: Callable[[float], None],
    *,
    merge: bool,
) -> Imported:
    """Spreadsheets of a `game`'s results, or else the logs that `survey` makes of the files."""
    paths = [path for path in files if isinstance(path, Path)]
    is_sheet = game or any(path.suffix.lower() in _SPREADSHEETS for path in paths)
    add: Callable[[LeagueFile], Imported]
    if is_sheet and paths == list(files) and not any(holds_threads(path, None) for path in paths):
        sheets = {path: read_results(path, settings.reading.encoding) for path in paths}
        if game is None:
            raise BadInput(f"{files[0]}: say which game these results are of, as in --game snail.")
        game = game_named(game, settings.games, settings.game_files).name
        add = partial(import_spreadsheets, sheets=sheets, game=game)
    elif card.race:
        add = partial(
            import_reconstructed, logs=survey(), card=card, progress=progress, merge=merge
        )
    else:
        add = partial(import_logs, logs=survey(), progress=progress, merge=merge)
    with open_league(folder, settings) as file:
        imported = add(file)
        with file.reading() as league:
            masked = file.journal.forgotten.masked
            imported.races = league.names.shown(imported.races)
            imported.notes = masked(imported.notes)
        if not imported.held_back:
            hosts = masked(file.settings.reading.hosts, "player")
            settings_file.write(folder, hosts=list(dict.fromkeys(hosts)))
    return imported


def import_logs(
    file: LeagueFile,
    logs: list[Finished],
    progress: Callable[[float], None],
    *,
    merge: bool = False,
) -> Imported:
    with suppress(_HoldBack), file.writing() as journal:
        read: list[Feed] = []
        for feed in feeds(journal, logs, file.settings, progress):
            if gap := feed.gap():
                raise BadInput(f"{feed.log.name}: the thread lacks {gap}, so nothing was imported.")
            feed.read(finished=True, is_imported=True)
            read.append(feed)
        name_owners(journal, (feed.log for feed in read))
        if merge:
            _put_under_todays_files({feed.log.id for feed in read}, file)
        imported, refusals, has_rolls = _rule(file, merge)
        misses = [miss for feed in read for miss in feed.near_misses()]
        changes = (seen.report for feed in read for seen in feed.changes())
        advice = (*refusals.advice(file.settings), *(a for feed in read for a in feed.advice()))
        imported.notes += _disputed(read, file)
        imported.notes += dict.fromkeys((*changes, *advice, *(miss.advice for miss in misses)))

        # A wrong setting may plainly have spoilt the races.
        remedies = [] if has_rolls else [miss.advice for miss in misses if miss.setting]
        if refusals.would_be_hosts and not imported.races:
            openers = listed(list(refusals.would_be_hosts))
            words = (
                f"Races were opened by {openers}, but not as a host. Check the --host name, "
                "and give it again with the first log from another game, Discord or forum."
            )
            remedies.insert(0, words)
        misreadings = [f"{wrong}." for feed in read if (wrong := feed.misreading())]
        if why := "\n".join(dict.fromkeys(misreadings[:1] or remedies)):
            notes = [note for note in imported.notes if "--format" in note]
            imported = Imported(notes=[*notes, f"Nothing was imported. {why}"], held_back=True)
            raise _HoldBack
        _carry_on_season(file, imported, file.settings.season)
    return imported


def _rule(file: LeagueFile, merge: bool) -> tuple[Imported, Refusals, bool]:
    """Rules on what has been added. Also gives whether any racer's roll was among it."""
    refusals, last_number = Refusals(file.journal, REFUSAL_LIMIT), file.record.last_race_number()

    def note(ruling: Ruling) -> tuple[int | None, bool, bool] | None:
        if ruling.reason and ruling.is_new:
            refusals.note(ruling)
        is_roll = type(ruling.act) is Throw and not ruling.is_bystanders
        is_news = ruling.is_new and type(ruling.act) is not Kept
        return (ruling.race, bool(ruling.reason), is_roll) if is_news else None

    news = file.rule(note, "merge" if merge else "refuse")
    merged = list(_merged(file)) if merge else []
    numbers, refused = {race for race, _, _ in news}, sum(refused for _, refused, _ in news)
    sheets = file.last.sheets
    moved = (old for old in file.last.former.finished if old.number in sheets)
    numbers |= {old.number for old in moved if old.terms.season != sheets[old.number].terms.season}
    races = sorted((s for s in sheets.values() if s.number in numbers), key=attrgetter("opening"))
    notes = [
        *file.last.held_back,
        *merged,
        *refusals.failed_openings(),
        *_under_another_file([it for it in races if it.number > last_number], last_number, file),
        *_questions(races, file.league),
    ]
    imported = Imported(len(news) - refused, refused, races, notes)
    return imported, refusals, any(is_roll for _, _, is_roll in news)


def _disputed(read: Sequence[Feed], file: LeagueFile) -> Iterator[str]:
    for log in (feed.log for feed in read if len(file.journal.logs) > 1):
        if rolls := file.journal.disputed(log):
            (line, own, other), more = rolls[0], len(rolls) - 1
            yield (
                f"{log.name}: line {line} has a roll of {own} where an earlier log has {other}"
                f"{f', and {more} more differ' * bool(more)}. The earlier log stands."
            )


def _merged(file: LeagueFile) -> Iterator[str]:
    """What a merge has done to finished races."""
    former = file.last.former
    for old in sorted(former.finished, key=attrgetter("opening")):
        now = file.record.sheet(old.number)
        if now and now.entry == old.entry and now.entrants != old.entrants:
            yield f"{now.title} has changed. {placed(old.entrants, now.entrants)}"
        kept = (it for it in file.record.rulings_in(old.number) if type(it.act) is Kept)
        yield from (it.message for it in kept if it.serial > former.last_serial)


def _under_another_file(
    added: Sequence[Sheet], last_number: int, file: LeagueFile
) -> Iterator[str]:
    """Notes on races that today's file has ruled, though it seems to be newer than they are."""
    doubted: dict[tuple[str, int], list[str]] = {}
    for sheet in added:
        if number := _later_under_another_file(sheet, last_number, file):
            doubted.setdefault((sheet.game, number), []).append(sheet.title)
    for (game, number), titles in doubted.items():
        yield (
            f"Today's {game} rules were used for {listed(titles)}, but race {number} came later "
            f"and ran under others. If those applied then too, put games/{game}.toml back as it "
            "was, and import this again with --merge."
        )


def _later_under_another_file(sheet: Sheet, last_number: int, file: LeagueFile) -> int:
    """Of the races up to a number, that of its game's next, if that had another file. Else 0."""
    number, game_file = file.record.next_run(sheet, last_number) or (0, "")
    return number if game_file != sheet.terms.game_file else 0


def _put_under_todays_files(logs: set[int], file: LeagueFile) -> None:
    """Only the races that were imported late, and ruled by a doubtful file. Others keep theirs."""
    today, journal = file.settings.values.get("games", {}), file.journal
    for sheet in file.record.sheets() if today else ():
        is_under_another = today.get(sheet.game, sheet.terms.game_file) != sheet.terms.game_file
        if is_under_another and _later_under_another_file(sheet, sheet.number - 1, file):
            entries = journal.before().entries_of(sheet.number)
            for entry in entries if any(entry.log in logs for entry in entries) else ():
                if entry.id not in journal.removed:
                    entry = journal.entries.get(entry.id, entry)
                    games = entry.settings.values.get("games", {}) | {sheet.game: today[sheet.game]}
                    entry.settings |= {"games": games}
                    journal.alter(entry)


def _questions(races: Sequence[Sheet], league: League) -> Iterator[str]:
    """Those that no host answered in the log, and how to answer each."""
    numbers = [race.number for race in races if league.questions.of(race.number)]
    if earlier := numbers[:-_MOST_ASKED_ABOUT]:
        yield (
            f"Questions came up in {counted(len(earlier), 'earlier race')} too. "
            "`adjudicator audit` lists those that are still open in these logs."
        )
    for number in numbers[-_MOST_ASKED_ABOUT:]:
        for asked in open_questions(league, league.race_numbered(number)):
            line, answer = asked.question.origin.line, f"yes {asked.question.number}"
            yield (
                f"Race {number}, line {line}: {asked.message} "
                f'If so, run: adjudicator say --race {number} "{answer}"'
            )


def _carry_on_season(file: LeagueFile, imported: Imported, given: str) -> None:
    """A league that is not watched goes on in the season that was given for its latest race."""
    league, latest = file.league, file.record.latest_sheet()
    is_latest = latest and any(sheet.number == latest.number for sheet in imported.races)
    season = league.seasons.named(given).name
    is_another = season != league.seasons.current and not league.seasons.has_ended(season)
    if given and is_latest and is_another and not file.journal.sources:
        league.settings = file.settings | {"season": ""}
        terminal.say(d.Season(season), file.journal, league).is_imported = True
        imported.notes.append(f"New races count towards {season}, until a !season.")


def import_reconstructed(
    file: LeagueFile,
    logs: list[Finished],
    card: Card,
    progress: Callable[[float], None],
    *,
    merge: bool = False,
) -> Imported:
    with file.writing() as journal:
        races = reconstruct(journal, file.league, logs, card, progress)
        imported, _, _ = _rule(file, merge)
        stored = {sheet.entry: sheet for sheet in imported.races}
        for made in races:
            if (sheet := stored.get(made.opening.id)) is None and made.opening.same_as:
                number = file.record.race_of(made.twin)
                imported.notes.append(f"Left out a race that the league has as race {number}.")
            elif problem := _why_not_to_store(made, sheet, file.league):
                raise BadInput(f"{logs[0].name}: nothing was imported, as {problem}.")
            elif sheet:
                made.race.title = sheet.title
                imported.notes += made.caveats()
        _carry_on_season(file, imported, file.settings.season)
    return imported


def _why_not_to_store(made: Reconstructed, stored: Sheet | None, league: League) -> str | None:
    """A result that is in doubt is stored only if it is the one that was announced."""
    if any(isinstance(r.act, d.GameAct) and not r.act.is_beginners for r in made.assumed):
        return "its racers' stats are not known. Give them in a race card"
    if made.unheard:
        return f"the log lacks a roll by {listed(made.unheard)}. Enter it in a race card"
    if made.race.is_live:
        return "the log ends before the race does. Check --race, or correct it in a race card"
    places = {result.racer: result.place for result in made.race.sheet().entrants}
    if stored is None or places != {result.racer: result.place for result in stored.entrants}:
        return "its racers' careers were not then what they are now. Give them in a race card"
    if made.card.announced:
        claim = league.players.resolved(read_announcement(made.card.announced), places)
        agrees = claim.items() <= places.items()
        return None if agrees else "the replay is not what was announced. See `adjudicator audit`"
    if doubts := listed(replace(made, assumed=[]).doubts(places)):
        return f"{doubts}. Audit it, and confirm the result with --announced"
    return None


def import_spreadsheets(file: LeagueFile, sheets: Mapping[Path, Races], game: str) -> Imported:
    imported, settings = Imported(), file.settings
    with file.writing() as journal:
        before, current = in_order_run(file.record.sheets()), file.league.seasons.current
        for path, races in sheets.items():
            for (own_season, name, day), results in races.items():
                league, given = file.league, settings.season or own_season
                league.settings = settings | {"season": given or _season_on(day, before)}
                act = Results(game, name, tuple(results), bool(given), day)
                if _is_new(act := journal.forgotten.masked(act), path, file):
                    terminal.say(act, journal, league).is_imported = True
            file.rule(lambda ruling: None)
            imported.races += file.last.sheets.values()
        # A league that has raced, or has been given a season to race in, stays in its own.
        is_running = any(sheet.channel != SPREADSHEET for sheet in before)
        is_set = current not in (FIRST_SEASON, *(sheet.terms.season for sheet in before))
        if imported.races and not (is_running or is_set):
            latest = in_order_run([*before, *imported.races])[-1]
            if latest in imported.races and latest.has_own_season:
                _carry_on_season(file, imported, latest.terms.season)
    return imported


def _season_on(day: date | None, races: Sequence[Sheet]) -> str:
    """Blank for the current one. An earlier year far from any race is a season of its own."""
    if day is None:
        return ""
    dated = [(sheet.day, sheet.terms.season) for sheet in races if sheet.day]
    if day.year == date.today().year and all(run <= day for run, _ in dated):
        return ""
    by_then = (season for run, season in dated[::-1] if timedelta() <= day - run < _LONGEST_BREAK)
    that_year = (season for run, season in dated if run.year == day.year)
    return next(chain(by_then, that_year), str(day.year))


def _is_new(act: Results, path: Path, file: LeagueFile) -> bool:
    """False if the league has the race. Raises BadInput if it has another result for it."""
    league = file.league
    places = league.players.placings(act.results)
    if len({racer for racer, _ in places}) < len(act.results):
        raise BadInput(f"{path}: {act.name} has one player under two names. Nothing was stored.")
    stored = [
        sheet
        for sheet in file.record.results_named(act.game, act.name)
        if sheet.channel != SPREADSHEET or not act.day or sheet.day in (None, act.day)
    ]
    in_season = [sheet for sheet in stored if sheet.terms.season == league.season]
    for sheet in in_season if act.has_own_season else stored:
        if has_had(sheet, act.results, league):
            return False
    if any(sheet.status == "finished" for sheet in in_season):
        raise BadInput(
            f"{path}: the league has another result for {act.name} in {league.season}, so nothing "
            "was stored. Rename the race, or give another --season."
        )
    return True


def import_roster(file: LeagueFile, path: Path, acts: Mapping[int, d.GameAct]) -> Sequence[Ruling]:
    with file.writing() as journal:
        row_of = {terminal.say(act, journal, file.league).id: row for row, act in acts.items()}
        rulings = file.rule(lambda ruling: ruling if ruling.origin.entry in row_of else None)
        if refused := next((ruling for ruling in rulings if ruling.reason), None):
            row = row_of[refused.origin.entry]
            raise BadInput(f"{path}: row {row}: {refused.message} Nothing was stored.")
    return rulings
