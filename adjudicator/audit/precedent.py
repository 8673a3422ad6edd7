"""What a league knows of a log that the log does not hold: each race's set-up, and what was
said at the terminal."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from adjudicator.audit.first_seen import FirstSeen
from adjudicator.games.catalogue import GAMES
from adjudicator.sources.finished import Finished, FinishedLog
from adjudicator.sources.desk import Desk
from adjudicator.sources.feed import Feed
from adjudicator.sources.log_feed import LogFeed
from adjudicator.sources.logbook import Log
from adjudicator.sources.thread_feed import ThreadFeed
from adjudicator.referee.acts import Speaker
from adjudicator.referee.facts import Account, Adjustment
from adjudicator.league.league import League
from adjudicator.referee.listener import Heard
from adjudicator.referee.rulings import Ruling
from adjudicator.settings.model import Settings
from adjudicator.store.record import Record
from parsers import declarations as d

Intervention = tuple[int, Callable[[], None]]
"""Something to do once so many lines are read."""


class Precedent:
    def __init__(self, record: Record, settings: Settings, overrides: dict[str, Any]) -> None:
        self._overrides = overrides
        self._record = record
        self._facts = record.facts()
        league = League(settings, record, self._facts)
        self._stored = Desk(league, record.logbook(), threads=record.threadbook())
        self._threads: dict[str, FirstSeen] = {}
        self._done: set[int] = set()
        self._has_recalled = False

    def as_first_seen(self, log: Finished) -> Finished:
        if isinstance(log, FinishedLog):
            return log
        self._threads[log.name] = FirstSeen(log, self._stored)
        return self._threads[log.name].saved

    def interventions(self, feed: Feed, desk: Desk) -> Iterator[Intervention]:
        stored = list(self._in_log(feed) if isinstance(feed, LogFeed) else self._in_thread(feed))
        if not self._has_recalled:
            own = (ruling.id for ruling, line in stored if line is not None)
            self.recall(desk, before=min(own, default=None))
        for ruling, line in stored:
            if ruling.id in self._done:
                continue
            self._done.add(ruling.id)
            if isinstance(ruling.act, d.Open | d.Start) and ruling.race and not ruling.reason:
                yield (line or 0) - bool(ruling.line), partial(self._use_terms, desk, ruling.race)
            if ruling.line is None:
                yield line or 0, partial(_repeat, desk, feed.log, ruling)

    def _in_log(self, feed: LogFeed) -> Iterator[tuple[Ruling, int | None]]:
        """Each with its line, or None if it is from an earlier log of the same race."""
        if not (match := self._stored.logs.identify(feed.file)):
            return
        stored = self._record.rulings_around(match.log.id)
        last = max((r.id for r in stored if r.origin.log == match.log.id), default=0)
        length = sum(block.count(b"\n") for block in feed.file.blocks()) + 1 if last else 0
        for ruling in stored:
            line = ruling.origin.line if ruling.origin.log == match.log.id else None
            if ruling.id <= last and (line or 0) <= length:
                yield ruling, line

    def _in_thread(self, feed: Feed) -> Iterator[tuple[Ruling, int | None]]:
        assert isinstance(feed, ThreadFeed)
        thread = self._threads[feed.log.name]
        feed.counts = thread.counts
        feed.changes += thread.changes(feed.log.id)
        return thread.rulings(self._record)

    def recall(self, desk: Desk, before: int | None) -> None:
        """Aliases, teams, careers and the season, as they stood when the first log began."""
        self._has_recalled = True
        for fact in self._facts:
            is_earlier = before is None or fact.entry < before
            if isinstance(fact, Account) or (is_earlier and not isinstance(fact, Adjustment)):
                desk.league.note(fact)
        for game in GAMES.values():
            entries = self._record.career_entries(game.name)
            earlier = [entry for entry in entries if before is None or entry.entry < before]
            # Race numbers start again in an audit, and must not be taken for these.
            desk.league.recall_careers(game, [replace(entry, race=None) for entry in earlier])

    def _use_terms(self, desk: Desk, race: int) -> None:
        sheet = self._record.sheet(race)
        assert sheet is not None
        desk.league.settings |= sheet.terms.switches | self._overrides
        desk.league.pinned_season = sheet.terms.season


def _repeat(desk: Desk, log: Log, ruling: Ruling) -> None:
    referee, origin = (
        desk.referee(log.channel),
        replace(ruling.origin, log=log.id, series=log.series),
    )
    if origin.via == "deadline":
        list(referee.expire(origin.at, origin))
    else:
        referee.rule(Heard(Speaker(ruling.who, at_terminal=True), ruling.act), origin)
