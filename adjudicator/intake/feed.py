"""Takes the unread lines of one log to its channel's referee."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cache

from adjudicator.intake import channels
from adjudicator.intake.desk import Desk
from adjudicator.intake.files import BLOCK, LogFile
from adjudicator.intake.logbook import Log, Mark, digest, seal
from adjudicator.referee.acts import Origin, Throw
from adjudicator.referee.rulings import Ruling
from parsers import cues
from parsers.formats.catalogue import FORMATS
from parsers.messages import Message
from parsers.reader import LOOK_BACK, Line, Reader

_word_cue = cache(cues.word)
_call_cue = cache(cues.closing_word)


class Feed:
    def __init__(self, desk: Desk, file: LogFile, log: Log) -> None:
        self._desk = desk
        self._file = file
        self.log = log
        self._referee = desk.referee(log.channel)
        recent = file.read(log.offset - LOOK_BACK, log.offset)
        self._reader = Reader(
            FORMATS[log.format], desk.league.settings.wordings, log.clock, log.lines, recent
        )
        self.followed = False
        """The log is live, so it belongs to its channel whatever is in it."""
        self.on_chatter: Callable[[Message], None] | None = None
        """Shown what was no act, at least while the log is read as it is written."""
        self.on_block: Callable[[], None] = lambda: None

    def read(self, until: int | None = None) -> None:
        """Reads a finished log, leaving its rulings with the league."""
        deque(self.rulings(finished=True, until=until), maxlen=0)

    def rulings(self, *, finished: bool, until: int | None = None) -> Iterator[Ruling]:
        """Reads on, to line `until` at most. Only a `finished` log may lack its last newline."""
        log = self.log
        for block in self._file.blocks(log.offset):
            if until is not None and log.lines + block.count(b"\n") >= until:
                *_, rest = block.split(b"\n", max(0, until - log.lines))
                yield from self._whole_lines(block[: len(block) - len(rest)])
                return
            torn = block[block.rfind(b"\n") + 1 :]
            if not torn or len(torn) >= BLOCK:
                yield from self._whole_lines(block)
                continue
            yield from self._whole_lines(block[: -len(torn)])
            if finished:
                yield from self._read(torn)
            return

    def _whole_lines(self, block: bytes) -> Iterator[Ruling]:
        if not block:
            return
        yield from self._read(block)
        log, recent = self.log, self._reader.recent
        log.offset = max(log.offset, self._file.top) + len(block)
        log.lines, log.clock = self._reader.lines, self._reader.clock.now
        log.last_digest = digest(recent[recent.rfind(b"\n", 0, -1) + 1 :])
        log.seal = seal(self._file, log.offset, recent)
        log.torn_digest, log.torn_counted = 0, False
        self.on_block()

    def _read(self, block: bytes) -> Iterator[Ruling]:
        reader = self._reader
        self._desk.logs.changed[self.log.id] = self.log
        thorough = self.on_chatter is not None and len(block) < BLOCK
        self._set_cues(thorough)
        for line in reader.read(block):
            race = self._referee.live_race
            if race and race.clock:
                yield from self._referee.expire(line.at, self._origin(line.number - 1))
            if ruling := self._hear(line):
                yield ruling
            if self._referee.live_race is not race:
                self._set_cues(thorough)
        yield from self._referee.expire(reader.clock.now, self._origin(reader.lines))

    def _hear(self, line: Line) -> Ruling | None:
        log = self.log
        heard = self._referee.listen(line.message)
        if heard is None:
            if self.on_chatter:
                self.on_chatter(line.message)
            return None
        if self._reader.is_resent():
            return None
        checksum, torn = digest(line.raw), not line.raw.endswith(b"\n")
        if line.number == log.lines + 1 and (log.torn_counted or log.torn_digest == checksum):
            return None
        origin = Origin("chat", line.at, log.id, line.number, 0 if torn else checksum, log.series)
        if not self.followed and channels.is_another_race(self._referee.live_race, heard, origin):
            log.channel = f"log {log.id}"
            self._referee = self._desk.referee(log.channel)
            return self._hear(line)
        ruling = self._referee.rule(heard, origin)
        if ruling and torn:
            log.torn_digest, log.torn_counted = checksum, ruling.stands
        elif ruling:
            self._desk.logs.marks(log).append(
                Mark(line.number, checksum, type(ruling.act) is Throw)
            )
        return ruling

    def _origin(self, line: int) -> Origin:
        return Origin("deadline", self.log.clock, self.log.id, line, series=self.log.series)

    def _set_cues(self, thorough: bool) -> None:
        race, reader = self._referee.live_race, self._reader
        commands = self._desk.league.grammar.command_cue
        if thorough or (race and race.clock):
            reader.cues = (cues.every_line,)
        elif race:
            rolls = map(_word_cue, reader.wordings.keywords)
            calls = (_call_cue(cue) for call in race.game.dialect.calls for cue in call.cues)
            reader.cues = (*rolls, *calls, commands, cues.COLOURED_LETTERS)
        else:
            reader.cues = (commands,)
