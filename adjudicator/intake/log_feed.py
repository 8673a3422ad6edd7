"""Feeds a text log from where it was left, a block of whole lines at a time."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from adjudicator.intake import channels, witness
from adjudicator.intake.desk import Desk
from adjudicator.intake.feed import Feed
from adjudicator.intake.files import BLOCK, LogFile
from adjudicator.intake.logbook import Log, Mark, digest, resumed_reader, seal
from adjudicator.intake.unread import NearMiss, Unread
from adjudicator.referee.acts import Origin, Throw
from adjudicator.referee.listener import Heard
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Ruling
from parsers.chat import cues
from parsers.declarations import Start
from parsers.logs.near_misses import DICE_CUES
from parsers.logs.reader import Line, first_stamp
from parsers.messages import YOU, Roll

_CLOSE_LOOKS = 200


class LogFeed(Feed):
    def __init__(self, desk: Desk, file: LogFile, log: Log, live: Unread | None = None) -> None:
        """A live log keeps its channel, has every new line looked at, and outlasts one feed."""
        followed, settings = live is not None, desk.league.settings
        self.file = file
        self._format = desk.format_of(log)
        if followed and not (self._format.timed or first_stamp(self._format, file.opening)):
            log.clock = max(log.clock, file.saved_at)
        conventions = settings.conventions
        if not log.lines:
            is_right = not file.likelier_than(self._format)
            log.memory.read_with = settings.reading_checksum if is_right else 0
        self._unread = live or Unread(self._format, settings)
        self._reader = resumed_reader(file, log, self._format, conventions)
        super().__init__(desk, log, self._reader)
        self._doubtful: set[int] = set()
        self._counted_again: list[str] = []
        if self._format.is_pasted:
            again = file.pasted_again(self._format, conventions, log.memory.pasted_before)
            self._reader.repeats, log.memory.pasted = again.repeats, again.kept
            self._doubtful = again.doubtful
        self._has_channel = followed or log.channel.endswith(f" | log {log.id}")
        self._followed = followed
        self._is_thorough = False
        self._close_looks = 0
        self._repeated: dict[int, int] = {}
        self._taken_as_owner = ""
        self._rolled_by_name: set[str] = set()
        self.on_block: Callable[[], None] = lambda: None

    def advice(self, *, expects_chat: bool = True) -> Iterator[str]:
        yield from super().advice()
        if misreading := self.misreading():
            yield f"{misreading}."
        elif name := self._taken_as_owner:
            yield f'"You" in the log is taken to be {name}. If it is not, add --me NAME.'
        if self._counted_again:
            yield self._desk.league.with_prefix(
                f"{self.file.path}: counted, though the same was pasted before: "
                f"{', '.join(self._counted_again)}. If that was an overlap, take it back with "
                "!undo, and start each paste at least three lines before the end of the last."
            )
        if not self.log.memory.read_with and (likelier := self.file.likelier_than(self._format)):
            yield (
                f"{self.file.path} is read as --format {self._format.name}, "
                f"though it looks like --format {likelier.name}."
            )
        if expects_chat and self.file.lacks_chat(self._format):
            yield f"{self.file.path}: {self._format.without_chat}"

    def near_misses(self) -> list[NearMiss]:
        return self._unread.near_misses()

    def misreading(self) -> str | None:
        if (name := self._taken_as_owner) in self._rolled_by_name:
            return (
                f'"You" in the log is not {name}, who rolls by name. Say who it is with --me NAME'
            )
        return None

    def rulings(self, *, finished: bool, until: int | None = None) -> Iterator[Ruling]:
        log, league = self.log, self._desk.league
        if self._desk.logs.has_rival(log) and (finished or not log.lines):
            self._repeated |= witness.repeated_races(self.file, log, self._format, league)
        for block in self.file.blocks(log.offset):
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
        log.offset = max(log.offset, self.file.top) + len(block)
        log.lines, log.clock = self._reader.lines, self._reader.clock.now
        log.last_digest = digest(recent[recent.rfind(b"\n", 0, -1) + 1 :])
        log.seal = seal(self.file, log.offset, recent)
        log.torn_digest, log.torn_counted = 0, False
        self.on_block()

    def _read(self, block: bytes) -> Iterator[Ruling]:
        self._is_thorough = self._followed and len(block) < BLOCK
        yield from self._hear_all(self._reader.read(block))
        yield from self._expire(self._reader.clock.now, self._reader.lines)
        self._desk.logs.changed[self.log.id] = self.log

    def _cues(self) -> Sequence[cues.Cue]:
        race = self._referee.live_race
        if self._is_thorough or self._close_looks or (race and race.clock):
            return (cues.every_line,)
        wanted = super()._cues()
        return (*wanted, *DICE_CUES, *cues.COLOURED_LETTERS) if len(wanted) > 1 else wanted

    def _cues_change(self, race_before: Race | None, ruling: Ruling | None) -> bool:
        """From a start until the first roll, every line is looked at for an unknown wording."""
        if ruling and isinstance(ruling.act, Start):
            self._close_looks = _CLOSE_LOOKS
            return True
        if self._close_looks:
            is_roll = ruling is not None and isinstance(ruling.act, Throw)
            self._close_looks = 0 if is_roll else self._close_looks - 1
            return not self._close_looks
        return super()._cues_change(race_before, ruling)

    def _hear(self, line: Line) -> Ruling | None:
        unread_commands = self._unread.commands
        self._unread.note(line.number, line.message)
        if self._unread.commands > unread_commands:  # The rolls after it show who the players are.
            self._close_looks = _CLOSE_LOOKS
            self._reader.look_for(self._cues())
        return super()._hear(line)

    def _rule(self, heard: Heard, line: Line) -> Ruling | None:
        log = self.log
        if self._reader.is_resent():
            return None
        checksum, torn = digest(line.raw), not line.raw.endswith(b"\n")
        if line.number == log.lines + 1 and (log.torn_counted or log.torn_digest == checksum):
            return None
        origin = Origin("chat", line.at, log.id, line.number, 0 if torn else checksum, log.series)
        could_part = not self._has_channel and len(self._desk.logs.logs) > 1
        if could_part and channels.is_apart(heard.act, origin, self._referee):
            log.channel = log.channel.partition(" | ")[0] + f" | log {log.id}"
            self._has_channel = True
            self._referee = self._desk.referee(log.channel)
            return super()._hear(line)
        if self._repeated:
            twin = self._repeated.get(line.number)
            heard = replace(heard, second_witness=True, duplicate_of=twin)
        ruling = self._referee.rule(heard, origin)
        if line.number in self._doubtful and ruling and ruling.stands:
            self._counted_again.append(f"line {line.number} ({ruling.who})")
        if isinstance(roll := line.message, Roll) and roll.world == "":
            if roll.name != YOU:
                self._rolled_by_name.add(roll.name)
            elif not self._desk.league.settings.reading.me:
                self._taken_as_owner = heard.speaker.name
        if ruling and torn:
            log.torn_digest, log.torn_counted = checksum, ruling.stands
        elif ruling:
            mark = Mark(line.number, checksum, type(ruling.act) is Throw)
            self._desk.logs.marks(log).append(mark)
        return ruling
