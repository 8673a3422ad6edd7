"""What a log holds, and what it nearly does. Chatter is counted, and never shown."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from adjudicator.games.prose import counted, listed
from adjudicator.settings.model import Settings
from adjudicator.sources.files import open_log
from adjudicator.sources.finished import Finished, FinishedLog
from adjudicator.sources.unread import NearMiss, Unread
from parsers.chat import cues
from parsers.declarations import Malformed
from parsers.logs import shapes
from parsers.logs.near_misses import DICE_CUES
from parsers.logs.reader import Line
from parsers.messages import (
    PARTY_DICE,
    QUOTED,
    UNCLEAR,
    UNNAMED_BOT,
    YOU,
    Imitation,
    Roll,
    Speech,
)
from parsers.text import decode, plain
from parsers.threads import catalogue as threads

if TYPE_CHECKING:
    from adjudicator.sources.threads import SavedThread

MOST_COUNTED = 10_000
"""After so many messages, a line is read only if it could hold a command or a roll."""

_UNCLEAR = "This may be a real roll, but it cannot count as it is."
_WHO_IS_YOU = 'The log does not say who "You" is. That is the host, unless you give --me NAME.'


class Check(Struct):
    file: str
    format: str
    title: str
    lines: int = 0
    messages: int = 0
    counted_to: int | None = None
    """The line after which chatter is left out of `messages`, `speakers` and `shapes`, if any."""
    speakers: list[str] = []
    rolls: dict[str, int] = {}
    commands: int = 0
    imitations: list[int] = []
    near_misses: list[NearMiss] = []
    repeats: int = 0
    shapes: dict[str, int] = {}
    """How many lines each of the league's own line shapes matches."""
    quotes: list[int] = []
    edited: list[int] = []
    notes: list[str] = []


class _Checker:
    def __init__(self, settings: Settings, check: Check) -> None:
        self.grammar = settings.grammar
        self.check = check
        self.me = settings.reading.me
        self.speakers: Counter[str] = Counter()
        self.people: set[str] = set()
        self.bare: Counter[str] = Counter()
        """What has only a colon after it, which may be a name or a label such as "Reward:"."""
        self.slips: dict[str, list[int]] = defaultdict(list)

    def note(self, line: Line) -> None:
        check, message = self.check, line.message
        match message:
            case Speech():
                self._note_speech(line.number, message)
            case Roll(name, kind=kind):
                check.rolls[kind] = check.rolls.get(kind, 0) + 1
                self.people.add(name)
                if name == YOU and not self.me:
                    check.notes = [_WHO_IS_YOU]
            case Imitation(doubt=doubt) if doubt in UNCLEAR:
                if doubt != UNNAMED_BOT:  # That has advice of its own.
                    self.slips[_UNCLEAR].append(line.number)
            case Imitation(name, doubt=doubt) if doubt not in (QUOTED, PARTY_DICE):
                check.imitations.append(line.number)
                self.speakers.update([name] if name in self.people else [])

    def _note_speech(self, number: int, speech: Speech) -> None:
        name, parsed = speech.name, self.grammar.command(speech.text)
        if speech.manner == "broadcast":  # Its name may be a plugin's.
            self.speakers.update([name] if name in self.people else [])
        elif speech.by_account or speech.text.startswith(("“", '"')):
            self.speakers[name] += 1
            self.people.add(name)
        else:
            self.bare[name] += 1
            self.people.update([name] if parsed else [])
        if parsed and isinstance(parsed.declaration, Malformed):
            self.slips[parsed.declaration.problem].append(number)
        elif parsed:
            self.check.commands += 1

    def add_bare_speakers(self) -> None:
        """Counts the names that have only a colon, unless the server shows chat another way."""
        is_usual = not self.speakers or not self.people.isdisjoint(self.bare)
        self.speakers += self.bare if is_usual else Counter()


def check(logs: Sequence[Finished], settings: Settings, settings_path: str) -> list[Check]:
    return [_check(log, settings, settings_path, MOST_COUNTED // len(logs)) for log in logs]


def _check(log: Finished, settings: Settings, settings_path: str, most_counted: int) -> Check:
    checker = _Checker(settings, found := Check(log.name, log.format.name, log.format.title))
    if isinstance(log, FinishedLog):
        found.near_misses = _read_log(log, checker, settings, most_counted).near_misses(
            settings_path
        )
    else:
        _read_thread(log, checker, settings)
    found.messages = checker.speakers.total()
    found.speakers = [name for name, _ in checker.speakers.most_common()]
    found.near_misses += [NearMiss(lines, problem) for problem, lines in checker.slips.items()]
    return found


def _read_log(log: FinishedLog, checker: _Checker, settings: Settings, most_counted: int) -> Unread:
    found, (reader, lines) = checker.check, log.read(settings.conventions)
    unread, reading = Unread(log.format, settings), settings.reading
    if log.format is settings.own_format:
        found.shapes = dict.fromkeys(reading.line_shapes, 0)
    matcher = shapes.matcher(tuple(found.shapes))
    for count, line in enumerate(lines):
        checker.note(line)
        unread.note(line.number, line.message)
        if found.shapes and (shaped := matcher.match(plain(decode(line.raw, reading.encoding)))):
            found.shapes[matcher.shapes[shaped.re]] += 1
        if count == most_counted and not log.format.is_pasted:
            found.counted_to = line.number
            rolls = (*reader.dice_cues, *DICE_CUES, cues.numbered_line)
            reader.look_for((settings.grammar.command_cue, *cues.SPLIT_WORDS, *rolls))
    checker.add_bare_speakers()
    if log.format.chat_mark:
        with open_log(log.path) as file:
            found.notes += [log.format.without_chat] if file.lacks_chat(log.format) else []
    found.lines = reader.lines + (not reader.recent.endswith(b"\n"))
    found.repeats = len(reader.repeats)
    return unread


def _read_thread(saved: "SavedThread", checker: _Checker, settings: Settings) -> None:
    found, (reader, lines) = checker.check, saved.read(settings.conventions)
    for line in lines:
        checker.note(line)
    posts = [entry.read(saved.thread) for entry in saved.entries]
    checker.speakers = Counter(post.author.nickname for post in posts if not post.author.is_bot)
    found.lines = len(posts)
    found.quotes = [
        n
        for n, post in enumerate(posts, 1)
        if any(p.kind == "quote" for p in post.parts) and not post.author.is_bot
    ]
    found.edited = [number for number, post in enumerate(posts, 1) if post.edited]
    gap = saved.gap()
    found.notes += [
        *reader.advice(),
        *saved.notes(),
        *([f"The thread lacks {gap}."] if gap else []),
    ]


def as_text(check: Check) -> list[str]:
    kinds = ", ".join(f"{count} {kind}" for kind, count in check.rolls.items())
    option = "" if check.shapes else f" (--format {check.format})"
    unit = "post" if check.format in threads.NAMES else "line"
    at_least = "at least " if check.counted_to else ""
    lines = [
        f"{check.file}: {check.title}{option}, {counted(check.lines, unit)}",
        f"  Public messages: {at_least}{check.messages}",
        f"  Speakers: {listed(check.speakers) or 'none'}",
        f"  Rolls: {kinds or 'none'}",
        f"  Commands: {check.commands}",
    ]
    lines += [
        f'  Shape "{shape}": {at_least}{counted(count, "line")}'
        for shape, count in check.shapes.items()
    ]
    if check.counted_to:
        lines.append(f"  After line {check.counted_to}, only commands and rolls were looked for.")
    if check.repeats:
        lines.append(f"  Pasted again, and counted once: {counted(check.repeats, 'line')}")
    if check.imitations:
        lines.append(f"  Typed imitations of a roll: {_where(check.imitations)}")
    for label, posts in (
        ("With quotes, which never count", check.quotes),
        ("Marked as edited", check.edited),
    ):
        lines += [f"  {label}: {_where(posts)}"] if posts else []
    if check.near_misses:
        lines += ["", "Nearly read:"]
        lines += [f"  {_where(miss.lines)}: {miss.advice}" for miss in check.near_misses]
    return [*lines, *check.notes]


def _where(lines: list[int]) -> str:
    return f"line{'s' if len(lines) > 1 else ''} {listed(list(map(str, lines)))}"
