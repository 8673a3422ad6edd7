"""What a log holds, and what it nearly does. Chatter is counted, and never shown."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from msgspec import Struct

from adjudicator.games.prose import counted, listed
from adjudicator.settings.model import Settings
from adjudicator.sources.files import open_log
from adjudicator.sources.finished import Finished, FinishedLog
from adjudicator.sources.unread import NearMiss, Unread
from parsers.declarations import Malformed
from parsers.logs import shapes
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

_UNCLEAR = "This may be a real roll, but it cannot count as it is."
_WHO_IS_YOU = 'The log does not say who "You" is. That is the host, unless you give --me NAME.'


class Check(Struct):
    file: str
    format: str
    title: str
    lines: int = 0
    messages: int = 0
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


def check(log: Finished, settings: Settings, settings_path: str) -> Check:
    checker = _Checker(settings, found := Check(log.name, log.format.name, log.format.title))
    if isinstance(log, FinishedLog):
        _read_log(log, checker, settings, settings_path)
    else:
        _read_thread(log, checker, settings)
    found.speakers = [name for name, _ in checker.speakers.most_common()]
    found.near_misses += [NearMiss(lines, problem) for problem, lines in checker.slips.items()]
    return found


def _read_log(log: FinishedLog, checker: _Checker, settings: Settings, settings_path: str) -> None:
    found, (reader, lines) = checker.check, log.read(settings.conventions)
    unread = Unread(log.format, settings)
    for line in lines:
        checker.note(line)
        unread.note(line.number, line.message)
    checker.add_bare_speakers()
    found.messages, found.near_misses = checker.speakers.total(), unread.near_misses(settings_path)
    with open_log(log.path) as file:
        found.notes += [log.format.without_chat] if file.lacks_chat(log.format) else []
    found.lines = reader.lines + (not reader.recent.endswith(b"\n"))
    found.repeats = len(reader.repeats)
    if log.format is settings.own_format:
        found.shapes = _shapes(log, settings)


def _read_thread(saved: "SavedThread", checker: _Checker, settings: Settings) -> None:
    found, (reader, lines) = checker.check, saved.read(settings.conventions)
    for line in lines:
        checker.note(line)
    posts = [entry.read(saved.thread) for entry in saved.entries]
    checker.speakers = Counter(post.author.nickname for post in posts if not post.author.is_bot)
    found.lines, found.messages = len(posts), checker.speakers.total()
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


def _shapes(log: FinishedLog, settings: Settings) -> dict[str, int]:
    reading = settings.reading
    matcher = shapes.matcher(reading.line_shapes)
    with open_log(log.path) as file:
        lines = (line for block in file.blocks() for line in block.splitlines())
        matches = (matcher.match(plain(decode(line, reading.encoding))) for line in lines)
        counts = Counter(matcher.shapes[found.re] for found in matches if found)
    return {shape: counts[shape] for shape in reading.line_shapes}


def as_text(check: Check) -> list[str]:
    kinds = ", ".join(f"{count} {kind}" for kind, count in check.rolls.items())
    option = "" if check.shapes else f" (--format {check.format})"
    unit = "post" if check.format in threads.NAMES else "line"
    lines = [
        f"{check.file}: {check.title}{option}, {counted(check.lines, unit)}",
        f"  Public messages: {check.messages}",
        f"  Speakers: {listed(check.speakers) or 'none'}",
        f"  Rolls: {kinds or 'none'}",
        f"  Commands: {check.commands}",
    ]
    lines += [
        f'  Shape "{shape}": {counted(count, "line")}' for shape, count in check.shapes.items()
    ]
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
