"""Reads a text log into a journal: afresh from its top, or on from where it was left."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from datetime import datetime
from typing import NamedTuple
from zlib import crc32

from adjudicator.journal.entries import AT_THE_END, Entry, Log, entries_of, waited
from adjudicator.journal.journal import Journal, SeenPost
from adjudicator.journal.naming import players_named
from adjudicator.league.players import Players, without_world
from adjudicator.race.acts import SILENCE, Throw
from adjudicator.settings.model import Settings
from adjudicator.sources.files import BLOCK, LogFile
from adjudicator.sources.unread import NearMiss, Unread
from parsers import declarations as d
from parsers.chat import cues
from parsers.chat.grammar import HELP_CUES
from parsers.chat.round_calls import ROUND_CUES
from parsers.chat.speech import Memory
from parsers.logs.format import Format
from parsers.logs.near_misses import DICE_CUES
from parsers.logs.reader import LOOK_BACK, Reader, first_stamp
from parsers.messages import YOU

_SEAL_BYTES = 4096
_CLOSE_LOOKS = 200
_MOST_PLAYERS = 400
_LINES_BEFORE_CHAT = 500


class Wanted(NamedTuple):
    """What is worth searching a log for, besides commands."""

    dice: bool = True
    calls: tuple[str, ...] | None = None
    """The games whose spoken calls are. None stands for all."""
    phrases: tuple[str, ...] = ()
    """The games whose other spoken declarations are."""

    def cues(self, dice_cues: Sequence[cues.Cue], settings: Settings) -> list[cues.Cue]:
        grammar = settings.grammar
        calls = tuple(grammar.calls) if self.calls is None else self.calls
        games = dict.fromkeys((*calls, *self.phrases))
        speech = (cue for game in games for cue in grammar.calls[game].cues)
        in_a_race = (*ROUND_CUES, *HELP_CUES) if calls else ()
        return [grammar.command_cue, *speech, *in_a_race, *(dice_cues if self.dice else ())]


EVERYTHING = Wanted()


def digest(line: bytes) -> int:
    return crc32(line.strip()) or 1


def first_digest(file: LogFile) -> int:
    return digest(file.opening.partition(b"\n")[0])


def _seal(file: LogFile, offset: int, recent: bytes) -> int:
    return crc32(recent[-_SEAL_BYTES:], crc32(file.opening[: min(offset - file.top, _SEAL_BYTES)]))


def _read_with(log_format: Format, settings: Settings) -> int:
    return crc32(log_format.name.encode(), settings.reading_checksum) or 1


def can_read_on(log: Log, file: LogFile, log_format: Format, settings: Settings) -> bool:
    """Whether a file is a log as it was left, and would be read in the same way from its top."""
    is_alike = log.read_with in (0, _read_with(log_format, settings))
    # The top of a log with no acts may be the top of any other, so it proves nothing.
    if not (is_alike and (log.first_at or log.offset > 16 * _SEAL_BYTES)):
        return False
    return _seal(file, log.offset, file.read(log.offset - _SEAL_BYTES, log.offset)) == log.seal


class LogFeed:
    """One reading of a log, and what a host should be told about it."""

    def __init__(
        self,
        journal: Journal,
        file: LogFile,
        log_format: Format,
        settings: Settings,
        *,
        resumed: Log | None = None,
        series: str = "",
        first_time: datetime | None = None,
        watched: Unread | None = None,
    ) -> None:
        """A log that is `watched` has every new line looked at, and outlasts one feed."""
        self._journal, self.file, self._format, self._settings = journal, file, log_format, settings
        self._unread, self._is_watched = watched or Unread(log_format, settings), bool(watched)
        self.log = log = resumed or self._from_the_top(file.series or series, first_time)
        log.name = str(file.path)
        if watched and not (log_format.timed or first_stamp(log_format, file.opening)):
            log.clock = max(log.clock, file.saved_at)
        recent, conventions = file.read(log.offset - LOOK_BACK, log.offset), settings.conventions
        self._reader = Reader(log_format, conventions, log.clock, log.lines, recent, log.memory)
        self._players = dict.fromkeys(log.players)
        hosts = dict.fromkeys(settings.reading.hosts)
        self._emoters = ChainMap(self._players, hosts, journal.named_at_terminal)
        self._doubtful: set[int] = set()
        if log_format.is_pasted:
            again = file.pasted_again(log_format, conventions, log.memory.pasted_before)
            self._reader.repeats, log.memory.pasted = again.repeats, again.kept
            self._doubtful = again.doubtful
        self._lacks_chat = False
        self.span = 0, 0
        """The first and last lines of the file."""
        self.entries: list[Entry] = []
        self._close_looks = 0
        self._is_thorough = False
        self._looking_for: Wanted | None = None
        """None stands for every line."""
        self._cues: dict[Wanted, list[cues.Cue]] = {}
        self.wanted: Callable[[], Wanted] = lambda: EVERYTHING
        self.on_block: Callable[[], None] = lambda: None

    def _from_the_top(self, series: str, first_time: datetime | None) -> Log:
        file, log_format = self.file, self._format
        log = Log(
            name=str(file.path),
            format=log_format.name,
            place=log_format.place,
            series=series,
            first_digest=first_digest(file),
            read_with=_read_with(log_format, self._settings),
            clock=first_time or file.first_time(log_format),
        )
        alike = [other for other in self._journal.logs.values() if other.format == log.format]
        same = next(
            (other for other in alike[::-1] if other.first_digest == log.first_digest), None
        )
        if log_format.is_pasted:  # A paste may overlap the last one of its evening.
            recent = (other for other in alike[::-1] if abs(log.clock - other.clock) <= SILENCE)
            before = (
                same.memory.pasted_before if same else next((o.memory.pasted for o in recent), [])
            )
            log.memory = Memory(pasted_before=before)
        else:
            kin = (o for o in alike if o.series == series != "" and o is not same)
            if earlier := [other for other in kin if other.clock <= log.clock]:
                last = max(earlier, key=lambda other: other.clock)
                log.memory, log.players = deepcopy(last.memory), last.players
        return log

    def read(self, *, finished: bool, is_imported: bool = False, is_live: bool = False) -> None:
        """Only a `finished` log may lack its last newline. A live line follows all before it."""
        journal, log, lines = self._journal, self.log, self.log.lines
        is_new = not (log.id or journal.could_know(log))
        if is_new:
            journal.begin(log)
        read_to = {each.id: each.lines for each in ([log] if log.id else journal.logs.values())}
        for entry in self._entries(finished):
            entry.is_imported = is_imported
            self.entries.append(entry)
            if is_new:
                journal.append(log, entry)
        log.players = list(self._players)[-_MOST_PLAYERS:]
        if not is_new:
            self.log = journal.take(log, self.entries, is_pasted=self._format.is_pasted)
        for entry in self.entries if is_live else ():
            # Not what a second reading finds among the old lines.
            entry.floor = AT_THE_END * (entry.line > read_to.get(self.log.id, 0))
        if finished and self._may_have_deadlines(log):
            tick = waited(log, log.clock, self._settings)
            tick.is_imported = is_imported
            journal.take(self.log, [tick])
        journal.changed_logs[self.log.id], self.span = self.log, (0, log.lines + 1)
        self._lacks_chat = (finished or self._is_due_chat(lines)) and self.file.lacks_chat(
            self._format
        )

    def _is_due_chat(self, lines_before: int) -> bool:
        return lines_before < _LINES_BEFORE_CHAT <= self.log.lines

    def _may_have_deadlines(self, log: Log) -> bool:
        """Whether turns may have run out after the last act. The `!race` may be in another log."""
        opening = next((e.act for e in self.entries[::-1] if isinstance(e.act, d.Open)), None)
        is_timed = bool(opening.deadline) if opening else bool(self.entries)
        return is_timed and log.clock > self.entries[-1].at

    def _entries(self, finished: bool) -> Iterator[Entry]:
        log, reader = self.log, self._reader
        for block in self.file.blocks(log.offset):
            self._is_thorough = self._is_watched and len(block) < BLOCK
            torn = block[block.rfind(b"\n") + 1 :]
            torn = torn if len(torn) < BLOCK else b""
            if whole := block[: len(block) - len(torn)]:
                yield from self._in_block(whole)
                log.offset = max(log.offset, self.file.top) + len(whole)
                log.lines, log.clock = reader.lines, reader.clock.now
                log.seal = _seal(self.file, log.offset, reader.recent)
                self.on_block()
            if torn:
                yield from self._in_block(torn) if finished or self._format.is_pasted else ()
                return

    def _in_block(self, block: bytes) -> Iterator[Entry]:
        unread, place = self._unread, self.log.place
        self._look()
        for line in self._reader.read(block):
            unread_commands, act = unread.commands, None
            unread.note(line.number, line.message)
            entries = entries_of(line.message, line.at, place, self._settings, self._emoters)
            if entries and not self._reader.is_resent():
                self._note_players(entries[-1])
                act = type(entries[0].act)
                for entry in entries:
                    entry.line = line.number
                    entry.digest = digest(line.raw) if line.raw.endswith(b"\n") else 0
                    yield entry
            # After a start or a command that is unread, any line may be a roll in unknown words.
            if unread.commands > unread_commands or act is d.Start:
                self._close_looks = _CLOSE_LOOKS
            elif self._close_looks:
                self._close_looks = 0 if act is Throw else self._close_looks - 1
            self._look()

    def _look(self) -> None:
        needed = self.wanted()
        wanted = None if self._is_thorough or self._close_looks else needed
        if wanted != self._looking_for:
            self._looking_for = wanted
            self._reader.look_for(self._cues_for(wanted) if wanted else (cues.every_line,))

    def _cues_for(self, wanted: Wanted) -> list[cues.Cue]:
        if wanted not in self._cues:
            found = self._cues[wanted] = wanted.cues(self._reader.dice_cues, self._settings)
            found += (*DICE_CUES, *cues.COLOURED_LETTERS) if len(found) > 1 else ()
        return self._cues[wanted]

    def _note_players(self, entry: Entry) -> None:
        if not entry.is_spoken:
            players, name = self._players, entry.speaker.name
            players[name] = players.pop(name, None)
            if type(entry.act) is not Throw and self._may_name_players(entry):
                players |= dict.fromkeys(players_named(entry))

    def _may_name_players(self, entry: Entry) -> bool:
        """The names are stored with the log, and those in a refused command may be chatter."""
        if not (entry.is_for_hosts and self._settings.reading.hosts):
            return not isinstance(entry.act, d.GameAct) or entry.is_for_hosts
        return Players().who(entry.speaker, self._settings, None).is_host

    # What to tell the host, once the entries are ruled on

    def advice(self) -> Iterator[str]:
        path, log_format = self.file.path, self._format
        if misreading := self.misreading():
            yield f"{misreading}."
        elif name := self._taken_as_owner():
            yield f'"You" in the log is taken to be {name}. If it is not, add --me NAME.'
        doubted = (e for e in self.entries if e.line in self._doubtful and e.has_counted)
        if again := [f"line {entry.line} ({entry.speaker.name})" for entry in doubted]:
            yield (
                f"{path}: counted, though the same was pasted before: {', '.join(again)}. If that "
                f"was an overlap, say {self._settings.reading.prefix}strike LINE for each. "
                "Start each paste at least three lines before the end of the last."
            )
        if likelier := self.file.likelier_than(log_format):
            yield (
                f"{path} is read as --format {log_format.name}, "
                f"though it looks like --format {likelier.name}."
            )
        if self._lacks_chat:
            yield f"{path}: {log_format.without_chat}"

    def gap(self) -> None:
        return None

    def changes(self, *, known_too: bool = False) -> list[SeenPost]:
        return []

    def near_misses(self) -> list[NearMiss]:
        """What held a command or a roll and could not be read, each with its remedy."""
        return self._unread.near_misses()

    def misreading(self) -> str | None:
        """Why what was read is known to be wrong, and how to mend that."""
        if not (name := self._taken_as_owner()):
            return None
        rolls = list(self._rolls_with_no_world())
        if any(entry.speaker.name == name for entry in rolls):
            return (
                f'"You" in the log is not {name}, who rolls by name. Say who it is with --me NAME'
            )
        yours = [entry for entry in rolls if entry.speaker.name == YOU]
        rollers = {entry.speaker.name for entry in self.entries if type(entry.act) is Throw}
        joins = (e for e in self.entries if type(e.act) is d.Join and e.has_counted)
        silent = [
            e.speaker.name for e in joins if not (e.is_for_hosts or e.speaker.name in rollers)
        ]
        if silent and len(yours) > 2 and not any(entry.has_counted for entry in yours):
            return (
                f'No roll by "You" counts for {name}, and {silent[0]} never rolls by name. '
                "Say whose log it is with --me NAME"
            )
        return None

    def _rolls_with_no_world(self) -> Iterator[Entry]:
        ruled = (entry for entry in self.entries if entry.speaker.world == "" and entry.verdict)
        return (entry for entry in ruled if type(entry.act) is Throw)

    def _taken_as_owner(self) -> str:
        reading = self._settings.reading
        unnamed = (e for e in self._rolls_with_no_world() if not e.settings.reading.me)
        if reading.me or all(entry.speaker.name != YOU for entry in unnamed):
            return ""
        openers = (
            e.speaker.name for e in self.entries[::-1] if type(e.act) is d.Open and e.has_counted
        )
        names = map(without_world, (*openers, *reading.hosts))
        return next((name for name in names if name != YOU), YOU)
