"""A league's folder, and the transactions by which its journal grows and is ruled on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

from msgspec import Struct, field

from adjudicator.league.league import League
from adjudicator.race.acts import Throw
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet
from adjudicator.referee.referee import Referee
from adjudicator.settings import file as settings_file
from adjudicator.settings.model import Settings
from adjudicator.store.backups import AutomaticBackups
from adjudicator.store.database import (
    FILE_NAME,
    DatabaseFile,
    LeagueDatabase,
    copy_of,
    explained,
    glance_at,
)
from adjudicator.store.disagreement import Disagreement, Policy, inherited
from adjudicator.store.journal import Due, StoredJournal
from adjudicator.store.outbox import Outbox
from adjudicator.store.record import Former, Record

T = TypeVar("T")

_MOST_UNSAVED = 1000


class Ruled(Struct):
    """What the latest call of `LeagueFile.rule` did."""

    sheets: dict[int, Sheet] = {}
    """The races that it ruled on."""
    former: Former = field(default_factory=lambda: Former(0))
    held_back: list[str] = []
    """Why it left some entries out."""


class LeagueFile:
    """An open league: its journal, and the record that is derived from it."""

    def __init__(
        self, db: LeagueDatabase, settings: Settings, backups: AutomaticBackups | None = None
    ) -> None:
        self._db = self.db = db
        self._backups = backups
        self._journal: StoredJournal | None = None
        self._league: League | None = None
        self.settings = settings
        self._settings_with_raced: Settings | None = None
        self.overrides: dict[str, Any] = {}
        """Switches that win over those that entries were stored with."""
        self.is_audited = False
        self.record = Record(db)
        self.outbox = Outbox(db)
        self.unless_replaced = db.unless_replaced
        self.last = Ruled()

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
        if self._journal is None:
            self._journal = StoredJournal(self._db, self.settings, self.overrides)
            self._journal.forgotten = self.record.forgotten()
        return self._journal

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
        # A race that opens here has today's file, so only these can bring another to light.
        if was_stale or self.settings is not self._settings_with_raced:
            self.settings = self.settings.with_raced(self.record.game_files())
            self._settings_with_raced = self.settings
        self.league.settings = self.settings

    def rule(self, observe: Callable[[Ruling], T | None], policy: Policy = "accept") -> list[T]:
        """Rules on all that the journal's news affects, and stores it.

        Gives what `observe` made of each ruling, which it is shown as the league then stands.
        """
        journal, self.last = self.journal, Ruled()
        while journal.entries or journal.removed:
            self._db.execute("savepoint ruling")
            due, former = journal.due(), Former(self.record.last_serial())
            if due.first_ruling is not None:
                former, self._league = self.record.rewind(due.first_ruling, due.position), None
                self.league.keep_numbers(inherited(former, due.entries, journal.cited()))
            earlier = journal.before(due.position)
            referee = Referee(self.league, earlier, notes_moments=self.is_audited)
            seen = map(observe, self._rulings(referee, due, former))
            observed = [it for it in seen if it is not None]
            self.save()
            if self._stands(due, former, policy):
                self._db.execute("release ruling")
                journal.save(referee.dismissals)
                self.last.former = former
                return observed
            self._db.execute("rollback to ruling")
            self._league, self.last.sheets = None, {}
        journal.save({})
        return []

    def _stands(self, due: Due, former: Former, policy: Policy) -> bool:
        """False if the rulings show that some entries are to be moved, left out or added."""
        if policy == "accept" or due.first_ruling is None:
            return True
        disagreement = Disagreement(
            former, self.last.sheets, self.journal, self.league, self.record, due.entries
        )
        if policy == "merge":
            return not disagreement.keep_a_result()
        if why := disagreement.settle(policy):
            self.last.held_back.append(why)
        return not why

    def _rulings(self, referee: Referee, due: Due, former: Former) -> Iterator[Ruling]:
        verdicts, serial, unsaved = former.verdicts, former.last_serial, self.league.changes.rulings
        for entry in due.entries:
            for ruling in referee.rule(entry):
                if verdicts and (told := verdicts.pop((ruling.origin.entry, ruling.message), None)):
                    ruling.serial, ruling.is_new = told, False
                elif ruling.is_new:
                    ruling.serial = serial = serial + 1
                yield ruling
            if len(unsaved) > _MOST_UNSAVED and type(entry.act) is not Throw:
                self.save()

    def save(self) -> None:
        """Moves the rulings so far from memory into the open transaction."""
        self.last.sheets |= {sheet.number: sheet for sheet in self.record.add(self.league)}

    def back_up_if_due(self) -> None:
        if self._backups:
            self._backups.when_due()

    @contextmanager
    def for_posting(self) -> Iterator[tuple["LeagueFile", Outbox]]:
        """For another thread: a copy to read, which holds up no commit, and the file's outbox."""
        assert isinstance(self._db, DatabaseFile)
        with DatabaseFile(self._db.path, self._db.stop) as own, own.copy() as copy:
            yield LeagueFile(copy, self.settings), Outbox(own)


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
def open_copy(folder: Path, settings: Settings, *, briefly: bool = False) -> Iterator[LeagueFile]:
    """The league in memory, so that not even a migration touches its folder."""
    with explained(path := folder / FILE_NAME), (glance_at if briefly else copy_of)(path) as db:
        yield LeagueFile(db, settings)
