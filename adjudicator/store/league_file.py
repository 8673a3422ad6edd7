"""A league's folder, and the transactions by which its journal grows and is ruled on."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any, Literal, TypeVar

from adjudicator.errors import BadInput
from adjudicator.games.prose import listed
from adjudicator.journal.entries import AT_THE_END, Entry
from adjudicator.league.league import League
from adjudicator.race.acts import Throw
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet
from adjudicator.referee.referee import Referee
from adjudicator.settings import file as settings_file
from adjudicator.settings.model import Settings
from adjudicator.store.backups import AutomaticBackups
from adjudicator.store.database import FILE_NAME, DatabaseFile, LeagueDatabase, copy_of, explained
from adjudicator.store.journal import Due, StoredJournal
from adjudicator.store.outbox import Outbox
from adjudicator.store.record import Former, Record
from parsers import declarations as d

T = TypeVar("T")
Disagreement = Literal["merge", "refuse", "follow"]
"""What to do with new entries that would change a finished race through its racers' careers.

Those in the race itself are held back, unless it is to "merge".
"""

_MOST_UNSAVED = 1000


class LeagueFile:
    """An open league: its journal, and the record that is derived from it."""

    def __init__(
        self, db: LeagueDatabase, settings: Settings, backups: AutomaticBackups | None = None
    ) -> None:
        self._db = db
        self._backups = backups
        self._journal: StoredJournal | None = None
        self._league: League | None = None
        self._serial = 0
        self._sheets: dict[int, Sheet] = {}
        self.settings = settings
        self.overrides: dict[str, Any] = {}
        """Switches that win over those that entries were stored with."""
        self.is_audited = False
        self.record = Record(db)
        self.outbox = Outbox(db)
        self.unless_replaced = db.unless_replaced
        self.held_back: list[str] = []
        """Why the last ruling left some entries out."""

    @property
    def is_stale(self) -> bool:
        """Whether another program has changed or replaced the file since the last transaction."""
        return self._db.is_stale

    @property
    def league(self) -> League:
        """The league as it stands. Ruling may put another in its place."""
        self._league = self._league or League(self.settings, self.record)
        return self._league

    @property
    def journal(self) -> StoredJournal:
        self._journal = self._journal or StoredJournal(self._db, self.overrides)
        return self._journal

    @property
    def sheets(self) -> list[Sheet]:
        """The races that the last ruling changed."""
        return list(self._sheets.values())

    @contextmanager
    def reading(self) -> Iterator[League]:
        with self._db.reading() as was_stale:
            self._begin(was_stale)
            yield self.league

    @contextmanager
    def writing(self) -> Iterator[StoredJournal]:
        """Entries, rulings and the places read to are committed together, or not at all."""
        with self._db.writing() as was_stale:
            self._begin(was_stale)
            yield self.journal
            self.rule(lambda ruling: None)
        if self._backups:
            self._backups.after_commit()

    def _begin(self, was_stale: bool) -> None:
        if was_stale:
            self._journal = self._league = None
        self.league.settings = self.settings

    def rule(
        self, observe: Callable[[Ruling], T | None], on_change: Disagreement = "merge"
    ) -> list[T]:
        """Rules on all that the journal's news affects, and stores it.

        Gives what `observe` made of each ruling, which it is shown as the league then stands.
        """
        journal, self.held_back, self._sheets = self.journal, [], {}
        dismissals, observed = {}, list[T]()
        while journal.entries or journal.removed:
            self._db.execute("savepoint ruling")
            due, former = journal.due(), Former(self.record.last_serial())
            if due.first_ruling is not None:
                former, self._league = self.record.rewind(due.first_ruling), None
                self.league.keep_numbers(former.numbers)
            referee, self._sheets, self._serial = (
                Referee(self.league, notes_moments=self.is_audited),
                {},
                former.last_serial,
            )
            observed = [
                it for it in map(observe, self._rulings(referee, due, former)) if it is not None
            ]
            self.save()
            is_overturned = journal.put_aliases_first(referee.late_aliases) or (
                on_change != "merge" and self._hold_back(former, due, on_change)
            )
            if not is_overturned:
                self._db.execute("release ruling")
                dismissals = referee.dismissals
                break
            self._db.execute("rollback to ruling")
            self._league, self._sheets, observed = None, {}, []
        journal.save(dismissals)
        return observed

    def _rulings(self, referee: Referee, due: Due, former: Former) -> Iterator[Ruling]:
        verdicts, unsaved = former.verdicts, self.league.changes.rulings
        for entry in due.entries:
            for ruling in referee.rule(entry):
                if verdicts and (told := verdicts.pop((entry.id, ruling.message), None)):
                    ruling.serial, ruling.is_new = told, False
                else:
                    ruling.serial = self._serial = self._serial + 1
                yield ruling
            if len(unsaved) > _MOST_UNSAVED and type(entry.act) is not Throw:
                self.save()

    def save(self) -> None:
        """Moves the rulings so far from memory into the open transaction."""
        self._sheets |= {sheet.number: sheet for sheet in self.record.add(self.league.changes)}

    def _hold_back(self, former: Former, due: Due, on_change: Disagreement) -> bool:
        """Keeps each finished race's result, by leaving out what would change it (G13)."""
        known = set(former.numbers.values())
        # A race that has lost its number may be any of the new ones. The rest are themselves.
        standing = Counter(
            (number if number in known else 0, self._result(sheet))
            for number, sheet in self._sheets.items()
        )
        changed = []
        for old in former.finished:
            result = old.number if old.number in self._sheets else 0, self._result(old)
            standing[result] -= 1
            if standing[result] < 0 and not self._was_corrected(old, former):
                changed.append(old)
        if not changed:
            return False
        journal, titles = self.journal, listed([sheet.title for sheet in changed])
        numbers = {sheet.number for sheet in changed}
        if not numbers <= self._sheets.keys():  # Another log's `!race` has taken its place.
            numbers |= self._sheets.keys() - former.numbers.values()
        in_races = {r.origin.entry for number in numbers for r in self.record.rulings_in(number)}
        new = [entry for entry in due.entries if journal.is_new(entry) and not entry.floor]
        if culprits := [entry for entry in new if entry.id in in_races]:
            for entry in culprits:
                journal.withdraw(entry)
            self.held_back.append(_held_back(culprits, journal, titles))
        elif on_change == "refuse":
            raise BadInput(
                f"Nothing was imported, since it would change the result of {titles}. "
                "See what these logs say with `adjudicator audit`, and import with --merge to accept it."
            )
        else:
            for entry in new:
                entry.floor = AT_THE_END
        return bool(new)

    def _result(self, sheet: Sheet) -> object:
        """What is the same in two sheets of one result. A name may have gained or lost its place."""
        key = self.league.players.key
        places = ((key(r.racer).partition(" (")[0], r.place, r.status) for r in sheet.entrants)
        return sheet.game, sheet.status, frozenset(places)

    def _was_corrected(self, sheet: Sheet, former: Former) -> bool:
        """Whether a host has changed the race since its end, in lines that are new."""
        rulings = self.record.rulings_in(sheet.number)
        new = next((r for r in rulings if r.serial > former.last_serial and not r.reason), None)
        return new is not None and isinstance(new.act, d.Undo | d.Disqualify)

    def back_up_if_due(self) -> None:
        if self._backups:
            self._backups.when_due()

    @contextmanager
    def for_posting(self) -> Iterator[tuple["LeagueFile", Outbox]]:
        """For another thread: a copy to read, which holds up no commit, and the file's outbox."""
        assert isinstance(self._db, DatabaseFile)
        with DatabaseFile(self._db.path, self._db.stop) as own, own.copy() as copy:
            yield LeagueFile(copy, self.settings), Outbox(own)


def _held_back(entries: Sequence[Entry], journal: StoredJournal, titles: str) -> str:
    first = entries[0]
    more = f" and {len(entries) - 1} more" * (len(entries) > 1)
    return (
        f"{journal.name_of(first.log)}: line {first.line}{more} would change the result of {titles}, "
        "which stands. To accept the change, import that log with --merge."
    )


@contextmanager
def open_league(
    folder: Path, settings: Settings, stop: Event | None = None
) -> Iterator[LeagueFile]:
    """The league, to change. It is made on first use. Setting `stop` ends a wait for its file."""
    with explained(path := folder / FILE_NAME):
        folder.mkdir(parents=True, exist_ok=True)
        with DatabaseFile(path, stop or Event()) as db:
            settings_file.write(folder)
            backups = AutomaticBackups(db)
            backups.when_due()
            yield LeagueFile(db, settings, backups)
            backups.when_due()


@contextmanager
def open_copy(folder: Path, settings: Settings) -> Iterator[LeagueFile]:
    """The league in memory, so that not even a migration touches its folder."""
    with explained(path := folder / FILE_NAME), copy_of(path) as db:
        yield LeagueFile(db, settings)
