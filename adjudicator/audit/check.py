"""What a log holds, and what it nearly does. Chatter is counted, and never shown."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from msgspec import Struct

from adjudicator.intake.batch import Finished, FinishedLog
from adjudicator.intake.files import open_log
from adjudicator.posts.advice import NO_RESULTS, add_template
from adjudicator.referee.league import grammar_for
from adjudicator.settings.model import Settings
from parsers.declarations import Malformed
from parsers.formats.own import matcher
from parsers.messages import (
    PARTY_DICE,
    QUOTED,
    UNNAMED_BOT,
    YOU,
    Imitation,
    Message,
    Roll,
    RollRequest,
    Speech,
)
from parsers.near_rolls import suggest_template
from parsers.reader import Line
from parsers.text import decode

if TYPE_CHECKING:
    from adjudicator.intake.saved_threads import SavedThread

_MOST_SHOWN = 10
_DOUBTS = {
    PARTY_DICE: "/dice cannot be told from typing. Use /random, or set party_dice = true.",
    UNNAMED_BOT: 'If {0} is your dice bot, trust it in league.toml: dice_bots = ["{0}"]',
}
_WHO_IS_YOU = 'The log does not say who "You" is. That is the host, unless you give --me NAME.'


class NearMiss(Struct, frozen=True):
    lines: list[int]
    advice: str
    template: str | None = None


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
        self.grammar = grammar_for(settings.reading.prefix)
        self.check = check
        self.me = settings.reading.me
        self.speakers: Counter[str] = Counter()
        self.requests: list[int] = []
        self.templates: dict[str, list[int]] = defaultdict(list)
        self.slips: dict[str, list[int]] = defaultdict(list)

    def note(self, line: Line) -> None:
        check, message = self.check, line.message
        match message:
            case Roll(kind=kind):
                check.rolls[kind] = check.rolls.get(kind, 0) + 1
                if message.name == YOU and not self.me:
                    check.notes = [_WHO_IS_YOU]
            case Imitation(name, doubt=doubt) if doubt in _DOUBTS:
                self.slips[_DOUBTS[doubt].format(name)].append(line.number)
            case Imitation(doubt=doubt) if doubt != QUOTED:
                check.imitations.append(line.number)
            case RollRequest():
                self.requests.append(line.number)
            case Speech(name, text, manner=manner):
                self.speakers.update([name] if manner != "broadcast" else [])
                match self.grammar.command(text):
                    case (_, Malformed(problem=problem)):
                        self.slips[problem].append(line.number)
                    case (_, _):
                        check.commands += 1
        if template := suggest_template(message):
            self.templates[template].append(line.number)


def check(log: Finished, settings: Settings, settings_path: str) -> Check:
    checker = _Checker(settings, found := Check(log.name, log.format.name, log.format.title))
    if isinstance(log, FinishedLog):
        _read_log(log, checker, settings)
    else:
        _read_thread(log, checker, settings)
    found.speakers = [name for name, _ in checker.speakers.most_common()]
    templates = sorted(checker.templates.items(), key=lambda item: -len(item[1]))[:_MOST_SHOWN]
    found.near_misses = [
        NearMiss(lines, add_template(t, settings_path), t) for t, lines in templates
    ]
    found.near_misses += [NearMiss(lines, problem) for problem, lines in checker.slips.items()]
    if checker.requests and not found.rolls:
        found.near_misses.append(NearMiss(checker.requests, NO_RESULTS))
    return found


def _read_log(log: FinishedLog, checker: _Checker, settings: Settings) -> None:
    found, (reader, lines) = checker.check, log.read(settings.conventions)
    for line in lines:
        checker.note(line)
        found.messages += log.format.all_chat or _has_speaker(line.message)
    with open_log(log.path) as file:
        found.notes += [log.format.without_chat] if file.lacks_chat(log.format) else []
    found.lines = reader.lines + (not reader.recent.endswith(b"\n"))
    found.repeats = len(reader.repeats)
    if log.format is settings.own_format:
        found.shapes = _shapes(log, settings.reading.line_shapes)


def _read_thread(saved: "SavedThread", checker: _Checker, settings: Settings) -> None:
    found, (reader, lines) = checker.check, saved.read(settings.conventions)
    for line in lines:
        checker.note(line)
    posts = [entry.read(saved.thread) for entry in saved.entries]
    checker.speakers = Counter(post.author.nickname for post in posts)
    found.lines = found.messages = len(posts)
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


def _shapes(log: FinishedLog, shapes: tuple[str, ...]) -> dict[str, int]:
    match = matcher(shapes)
    with open_log(log.path) as file:
        lines = (line for block in file.blocks() for line in block.splitlines())
        counts = Counter(found[0] for line in lines if (found := match(decode(line))))
    return {shape: counts[shape] for shape in shapes}


def _has_speaker(message: Message) -> bool:
    is_speech = isinstance(message, Speech) and message.manner != "broadcast"
    return is_speech or isinstance(message, Roll | Imitation)
