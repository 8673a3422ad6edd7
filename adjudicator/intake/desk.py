"""Everything that ruling on a line needs: the league, its logs, and a referee for each channel."""

from collections.abc import Iterable
from copy import deepcopy
from datetime import datetime, timedelta

from msgspec import Struct

from adjudicator.errors import BadInput
from adjudicator.intake.files import LogFile
from adjudicator.intake.logbook import Log, LogBook, Match, first_digest
from adjudicator.intake.threadbook import ThreadBook
from adjudicator.referee.acts import THREADS, Origin
from adjudicator.referee.league import League
from adjudicator.referee.referee import Referee
from parsers.chat.speech import Memory
from parsers.logs import catalogue
from parsers.logs.format import Format

MAIN = "main"


class Source(Struct):
    """A path that `watch` follows, from one log to the next."""

    path: str
    channel: str
    archives: list[str]
    """Those beside it that need no reading."""
    log: int | None = None


class Desk:
    def __init__(
        self,
        league: League,
        logs: LogBook,
        sources: Iterable[Source] = (),
        threads: ThreadBook | None = None,
    ) -> None:
        self.league = league
        self.logs = logs
        self.threads = threads or ThreadBook()
        self.sources = {source.path: source for source in sources}
        self.changed_sources: dict[str, Source] = {}
        self._referees: dict[str, Referee] = {}

    def referee(self, channel: str) -> Referee:
        if channel not in self._referees:
            self._referees[channel] = Referee(self.league, channel)
        return self._referees[channel]

    def resume(self, file: LogFile, match: Match) -> Log | None:
        """The log to read a copy on from, or None if the copy holds nothing new."""
        if match.offset is None:
            return None
        log = match.log
        if match.shared_lines is not None:
            log_format = self.format_of(log)
            log = self.begin(file, log_format, file.first_time(log_format), log.channel, log.series)
            log.lines, log.memory = match.shared_lines, deepcopy(match.log.memory)
        log.name, log.offset = str(file.path), match.offset
        return log

    def begin(
        self, file: LogFile, log_format: Format, first_time: datetime, channel: str, series: str
    ) -> Log:
        memory = self._memory_before(log_format, series)
        log = self.cite(str(file.path), log_format.name, first_time)
        log.memory = memory
        log.channel, log.series, log.first_digest = channel, series, first_digest(file)
        return log

    def _memory_before(self, log_format: Format, series: str) -> Memory:
        """A day's log goes on from the day before's, and a paste from the last paste."""
        for log in reversed(self.logs.logs.values()):
            if log.format == log_format.name and log_format.is_pasted:
                return Memory(pasted_before=log.memory.pasted)
            if log.format == log_format.name and series and log.series == series:
                return deepcopy(log.memory)
        return Memory()

    def format_of(self, log: Log) -> Format:
        log_format = catalogue.named(log.format, self.league.settings.own_format)
        if log_format is None:
            raise BadInput(f"{log.name}: it was read by line_shapes that league.toml has no more.")
        return log_format

    def cite(self, name: str, format_name: str, first_time: datetime) -> Log:
        """A log that rulings can point into, with no place kept in it."""
        log = Log(id=len(self.logs.logs) + 1, name=name, format=format_name, clock=first_time)
        self.logs.logs[log.id] = self.logs.changed[log.id] = log
        return log

    def followed_logs(self) -> list[Log]:
        """The logs that `watch` was last at, the most recently written last."""
        logs = (self.logs.logs[source.log] for source in self.sources.values() if source.log)
        return sorted(logs, key=lambda log: log.written_at)

    def watched_channel(self) -> str:
        return next((log.channel for log in reversed(self.followed_logs())), MAIN)

    def here(self, channel: str, now: float) -> Origin:
        """The place in the record for an act made now, outside chat."""
        followed = [log for log in self.followed_logs() if log.channel == channel]
        logs = followed or [log for log in self.logs.logs.values() if log.channel == channel]
        at = datetime.fromtimestamp(now).replace(microsecond=0)
        if not logs:
            return Origin("terminal", at)
        log = logs[-1]
        if (
            followed or log.series == THREADS
        ):  # By the log's own clock, which may be in another time zone.
            at = log.clock + timedelta(seconds=max(0, int(now - log.written_at)))
        return Origin("terminal", at, log.id, log.lines + log.torn_counted, series=log.series)
