"""What a league knows of a log that the log does not hold: each race's set-up, and what was
said at the terminal."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from adjudicator.games.catalogue import GAMES
from adjudicator.intake.desk import Desk
from adjudicator.intake.files import LogFile
from adjudicator.intake.logbook import Log
from adjudicator.referee.acts import Speaker
from adjudicator.referee.facts import Adjustment
from adjudicator.referee.listener import Heard
from adjudicator.referee.rulings import Ruling
from adjudicator.store.record import Record
from parsers import declarations as d

Intervention = tuple[int, Callable[[], None]]
"""Something to do once so many lines are read."""


class Precedent:
    def __init__(self, record: Record, overrides: dict[str, Any]) -> None:
        self._overrides = overrides
        self._record = record
        self._logs = record.logbook()
        self._facts = record.facts()
        self._done: set[int] = set()

    def interventions(self, file: LogFile, desk: Desk, log: Log) -> Iterator[Intervention]:
        match = self._logs.identify(file)
        stored = self._record.rulings_around(match.log.id) if match else []
        own = {ruling.id for ruling in stored if match and ruling.origin.log == match.log.id}
        if not self._done:
            self.recall(desk, before=min(own, default=None))
        length = sum(block.count(b"\n") for block in file.blocks()) + 1 if own else 0
        last = max(own, default=0)
        for ruling in stored:
            line = ruling.origin.line if ruling.id in own else 0
            if ruling.id in self._done or ruling.id > last or line > length:
                continue
            self._done.add(ruling.id)
            if isinstance(ruling.act, d.Open | d.Start) and ruling.race and not ruling.reason:
                yield line - bool(ruling.line), partial(self._use_terms, desk, ruling.race)
            if ruling.line is None:
                yield line, partial(_repeat, desk, log, ruling)

    def recall(self, desk: Desk, before: int | None) -> None:
        """Aliases, teams, careers and the season, as they stood when the first log began."""
        self._done.add(0)
        for fact in self._facts:
            if not isinstance(fact, Adjustment) and (before is None or fact.entry < before):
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
