"""Takes the unread lines of one log to its channel's referee."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cache

from msgspec.structs import replace

from adjudicator.games.catalogue import GAMES
from adjudicator.intake import channels, witness
from adjudicator.intake.desk import Desk
from adjudicator.intake.files import BLOCK, LogFile
from adjudicator.intake.logbook import Log, Mark, digest, seal
from adjudicator.referee import listener
from adjudicator.referee.acts import Origin, Throw
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Ruling
from parsers import cues
from parsers.clock import first_stamp
from parsers.declarations import Start
from parsers.messages import YOU, Message, Roll
from parsers.near_rolls import suggest_template
from parsers.reader import LOOK_BACK, Line, Reader

_CLOSE_LOOKS = 200
_word_cue = cache(cues.word)


class Feed:
    def __init__(self, desk: Desk, file: LogFile, log: Log, *, followed: bool = False) -> None:
        """A `followed` log is live: it keeps its channel, and its new lines are all looked at."""
        self._desk = desk
        self._file = file
        self.log = log
        self._referee = desk.referee(log.channel)
        self._format = desk.format_of(log)
        recent = file.read(log.offset - LOOK_BACK, log.offset)
        if followed and not (self._format.timed or first_stamp(self._format, file.opening)):
            log.clock = max(log.clock, file.saved_at)
        conventions = desk.league.settings.conventions
        self._reader = Reader(self._format, conventions, log.clock, log.lines, recent, log.memory)
        self._reader.context.takes_part = self._takes_part
        if self._format.is_pasted:
            self._reader.repeats, log.memory.pasted = file.pasted_again(log.memory.pasted_before)
        self._has_channel = followed or log.channel.endswith(f" | log {log.id}")
        self._followed = followed
        self._close_looks = 0
        self._repeated: dict[int, int] = {}
        self.templates: list[str] = []
        """For what looked like a roll in a wording that is not known."""
        self._taken_as_owner = ""
        self.on_chatter: Callable[[Message], None] = lambda _: None
        self.on_block: Callable[[], None] = lambda: None

    def advice(self, *, expects_chat: bool = True) -> Iterator[str]:
        """What a host should know about the log itself, once it is read."""
        if name := self._taken_as_owner:
            yield f'"You" in the log is taken to be {name}. If it is not, add --me NAME.'
        if expects_chat and self._file.lacks_chat(self._format):
            yield f"{self._file.path}: {self._format.without_chat}"

    def read(self, until: int | None = None) -> None:
        """Reads a finished log, leaving its rulings with the league."""
        deque(self.rulings(finished=True, until=until), maxlen=0)

    def rulings(self, *, finished: bool, until: int | None = None) -> Iterator[Ruling]:
        """Reads on, to line `until` at most. Only a `finished` log may lack its last newline."""
        log, league = self.log, self._desk.league
        if self._desk.logs.has_rival(log) and (finished or not log.lines):
            self._repeated |= witness.repeated_races(self._file, log, self._format, league)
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
            if finished or self._format.is_pasted:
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
        thorough = self._followed and len(block) < BLOCK
        self._set_cues(thorough)
        for line in reader.read(block):
            race = self._referee.live_race
            if race and race.clock:
                yield from self._referee.expire(line.at, self._origin(line.number - 1))
            if ruling := self._hear(line):
                yield ruling
            if self._cues_change(race, ruling):
                self._set_cues(thorough)
        yield from self._referee.expire(reader.clock.now, self._origin(reader.lines))

    def _cues_change(self, race_before: Race | None, ruling: Ruling | None) -> bool:
        """From a start until the first roll, every line is looked at for an unknown wording."""
        if ruling and isinstance(ruling.act, Start):
            self._close_looks = _CLOSE_LOOKS
            return True
        if self._close_looks:
            is_roll = ruling is not None and isinstance(ruling.act, Throw)
            self._close_looks = 0 if is_roll else self._close_looks - 1
            return not self._close_looks
        return self._referee.live_race is not race_before or bool(ruling and ruling.race is None)

    def _hear(self, line: Line) -> Ruling | None:
        log = self.log
        heard = self._referee.listen(line.message)
        if heard is None:
            self.on_chatter(line.message)
            if template := suggest_template(line.message):
                self.templates.append(template)
            return None
        if self._reader.is_resent():
            return None
        checksum, torn = digest(line.raw), not line.raw.endswith(b"\n")
        if line.number == log.lines + 1 and (log.torn_counted or log.torn_digest == checksum):
            return None
        origin = Origin("chat", line.at, log.id, line.number, 0 if torn else checksum, log.series)
        if not self._has_channel and channels.is_apart(heard.act, origin, self._referee):
            log.channel = log.channel.partition(" | ")[0] + f" | log {log.id}"
            self._has_channel = True
            self._referee = self._desk.referee(log.channel)
            return self._hear(line)
        if self._repeated:
            heard = replace(
                heard, second_witness=True, duplicate_of=self._repeated.get(line.number)
            )
        ruling = self._referee.rule(heard, origin)
        is_owners = isinstance(line.message, Roll) and line.message.name == YOU
        if is_owners and not self._desk.league.settings.reading.me:
            self._taken_as_owner = heard.speaker.name
        if ruling and torn:
            log.torn_digest, log.torn_counted = checksum, ruling.stands
        elif ruling:
            self._desk.logs.marks(log).append(
                Mark(line.number, checksum, type(ruling.act) is Throw)
            )
        return ruling

    def _takes_part(self, name: str) -> bool:
        league, race = self._desk.league, self._referee.live_race
        if race is None:
            return league.find(name, league.settings.reading.hosts) is not None
        return bool(listener.entrant(name, league, race)) or listener.is_host(name, league, race)

    def _origin(self, line: int) -> Origin:
        return Origin("deadline", self.log.clock, self.log.id, line, series=self.log.series)

    def _set_cues(self, thorough: bool) -> None:
        race, league, reader = self._referee.live_race, self._desk.league, self._reader
        if thorough or self._close_looks or (race and race.clock):
            reader.cues = (cues.every_line,)
            return
        wanted, wants_dice = [league.grammar.command_cue], race is not None
        for game in GAMES.values():
            careers = league.careers(game)
            wanted += league.grammar.phrases[game.name].cues if careers.awaits_speech else ()
            wants_dice |= careers.awaits_dice
        wanted += league.grammar.calls[race.game.name].cues if race else ()
        wanted += map(_word_cue, reader.wordings.keywords) if wants_dice else ()
        reader.cues = (*wanted, cues.COLOURED_LETTERS) if len(wanted) > 1 else wanted
