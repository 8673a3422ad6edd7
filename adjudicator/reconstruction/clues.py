"""Clues: the lines of a log that could belong to a race that was run with no commands."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from datetime import timedelta
from itertools import chain, pairwise, takewhile

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.journal.entries import Entry, Log, Speaker, entries_of
from adjudicator.journal.forgotten import Forgotten
from adjudicator.journal.journal import Journal
from adjudicator.journal.order import arrange
from adjudicator.league.league import League
from adjudicator.race.acts import Act, Origin, Throw
from adjudicator.reconstruction.card import Card, Cut
from adjudicator.settings.model import Settings
from adjudicator.sources import terminal
from adjudicator.sources.finished import Finished
from parsers import declarations as d
from parsers.chat import cues, round_calls
from parsers.chat.round_calls import RoundCall, StartCall
from parsers.logs.reader import Line
from parsers.messages import YOU, Roll, Speech

IGNORE = "ignore"

_DAY = timedelta(days=1)
_COMMANDS = (d.Rolled, d.Skip, d.Retire, d.Disqualify, d.Finish, d.Abandon)


class Clue(Struct, frozen=True):
    """A roll, a declaration or a call for a round, or a correction that a race card makes."""

    origin: Origin
    name: str
    """The player whose line it is."""
    entry: Entry | None = None
    correction: Act | None = None
    also_in: tuple[int, ...] = ()
    """The other logs that have it."""
    is_borrowed: bool = False
    """It is from a second person's log, since the first one lacks it."""

    @property
    def roll(self) -> Throw | None:
        return self.entry.act if self.entry and type(self.entry.act) is Throw else None

    @property
    def call(self) -> RoundCall | StartCall | None:
        act = self.entry and self.entry.act
        return act if isinstance(act, RoundCall | StartCall) else None

    @property
    def round(self) -> int:
        """The round that it calls, if it does."""
        return self.entry.act.number if self.entry and type(self.entry.act) is RoundCall else 0


def read_clues(
    logs: Sequence[Finished], league: League, *, speech: bool, progress: Callable[[float], None]
) -> Iterator[Clue]:
    """A clue's `log` is an index into `logs`. Without `speech`, it finds only rolls, and sooner."""
    settings, grammar = league.settings, league.settings.grammar
    calls = (cue for phrases in grammar.calls.values() for cue in phrases.cues)
    spoken = [*calls, *round_calls.CUES, grammar.command_cue, *cues.COLOURED_LETTERS]
    forgotten = league.past.forgotten()
    for index, log in enumerate(logs):
        progress(index / len(logs))
        reader, lines = log.read(settings.conventions)
        reader.look_for([*reader.dice_cues, *(spoken if speech else ())])
        for line in lines:
            is_wanted = (speech or isinstance(line.message, Roll)) and not reader.is_resent()
            for entry in _entries(line, log.place, settings, forgotten) if is_wanted else ():
                name = _name(entry.speaker, league)
                if entry.speaker.author:
                    entry.speaker = Speaker(name)
                link = line.posts[0].link if line.posts else ""
                yield Clue(Origin("chat", line.at, index, line.number, link), name, entry)


def _entries(line: Line, place: str, settings: Settings, forgotten: Forgotten) -> Iterator[Entry]:
    """Speech may be read both as a racer's call and as a host's. Who said it will tell."""
    entries = entries_of(said := forgotten.masked(line.message), line.at, place, settings)
    yield from (entry for entry in entries if not entry.is_unsure)
    is_talk = all(entry.is_spoken for entry in entries)
    if is_talk and isinstance(said, Speech) and (call := round_calls.read_call(said.text)):
        speaker = Speaker(said.name, place, author=said.author)
        yield Entry(at=line.at, speaker=speaker, act=call, settings=settings)


def lined_up(clues: Iterable[Clue], logs: Sequence[Finished]) -> tuple[list[Clue], Journal]:
    """Each clue once and on the first log's clock, and a journal that shows which logs had it."""
    journal, by_entry = Journal(), dict[int, Clue]()
    if len(logs) == 1:
        return list(clues), journal
    # These are whole files and whole lines, which the journal tells by their having a digest.
    own = [journal.begin(log_of(log, log.series, first_digest=1)) for log in logs]
    for place, clue in enumerate(clues):
        assert clue.entry and clue.origin.log is not None
        entry = copy(clue.entry)
        entry.post, entry.line, entry.digest = place, clue.origin.line, 1
        by_entry[journal.append(own[clue.origin.log], entry).id] = clue
    ordered = arrange(journal.entries.values(), journal.logs, journal.logs, 1)
    also_in = defaultdict(list)
    for twin in (entry for entry in journal.entries.values() if entry.same_as):
        also_in[twin.same_as].append(by_entry[twin.id].origin.log or 0)
    seconds = set(chain(*also_in.values()))
    channels = defaultdict(list)
    for entry in ordered:
        clue = by_entry[entry.id]
        channels[entry.channel].append(
            replace(
                clue,
                origin=replace(clue.origin, at=entry.time),
                also_in=tuple(also_in.get(entry.id, ())),
                is_borrowed=clue.origin.log in seconds,
            )
        )
    return _in_time(list(chain(*channels.values()))), journal


def log_of(source: Finished, series: str, first_digest: int = 0) -> Log:
    return Log(
        name=source.name,
        format=source.format.name,
        place=source.place,
        series=series,
        first_digest=first_digest,
        clock=source.first_time,
    )


def _in_time(clues: list[Clue]) -> list[Clue]:
    """Two clocks never quite agree, so each borrowed clue is kept between its neighbours."""
    for step, bound in ((-1, min), (1, max)):
        for before, at in pairwise(range(len(clues))[::step]):
            if (clue := clues[at]).is_borrowed:
                time = bound(clue.origin.at, clues[before].origin.at)
                clues[at] = replace(clue, origin=replace(clue.origin, at=time))
    return clues


def first_hand(clues: Sequence[Clue]) -> Sequence[Clue]:
    """Those of the first person's logs, which are the ones that a moderator's line numbers mean."""
    return [clue for clue in clues if not clue.is_borrowed] or clues


def _name(speaker: Speaker, league: League) -> str:
    """Whose a line is, before any race can tell namesakes apart."""
    world = "" if speaker.name == YOU else None
    who = league.players.who(replace(speaker, world=world), league.settings, None)
    for fact in who.facts:
        league.players.learn(fact)
    return who.name


def within(clues: Sequence[Clue], card: Card) -> list[Clue]:
    """A line in `from` is of the first person's first log, and one in `to` of their last."""
    start, end = Cut.of(card.start, is_end=False), Cut.of(card.end, is_end=True)
    if not clues:
        return []
    own = first_hand(clues)
    first, last = own[0].origin, own[-1].origin
    if any(cut and cut.clock and not cut.day for cut in (start, end)) and last.at - first.at > _DAY:
        raise BadInput('These logs span days, so give a date too, as in --from "2026-03-07 20:15".')
    kept, since = list(clues), first.at
    if start and start.clock:
        since = start.moment(first.at.date())
        since += _DAY * (not start.day and since + _DAY <= last.at)
        kept = [clue for clue in kept if clue.origin.at >= since]
    elif start:
        skipped = [c for c in own if c.origin.log == first.log and c.origin.line < start.line]
        kept = kept[kept.index(skipped[-1]) + 1 :] if skipped else kept
    if end and end.clock:
        until = end.moment(since.date())
        until += _DAY * (not end.day and until < since and until + _DAY / 2 < since)
        kept = [clue for clue in kept if clue.origin.at <= until]
    elif end:
        kept = list(
            takewhile(lambda c: c.origin.log != last.log or c.origin.line <= end.line, kept)
        )
    return kept


def corrected(clues: list[Clue], card: Card, settings: Settings) -> list[Clue]:
    """With a race card's corrections, which are tied to lines of the first log."""
    first = first_hand(clues)[0].origin
    struck = {line for line, words in card.corrections.items() if words.strip().lower() == IGNORE}
    lines = [clue.origin.line for clue in clues if clue.origin.log == first.log]
    for line in card.corrections:
        if line not in (lines if line in struck else range(lines[0], lines[-1] + 1)):
            raise BadInput(f"The race card corrects line {line}, which is no part of the race.")
    ignored = {(first.log, line) for line in struck}
    kept = [clue for clue in clues if (clue.origin.log, clue.origin.line) not in ignored]
    for line, words in card.corrections.items():
        if line in struck:
            continue
        try:
            act = terminal.parse(words, settings)
        except BadInput:
            act = None
        if not isinstance(act, _COMMANDS):
            raise BadInput(
                f'The race card\'s correction for line {line} must be "{IGNORE}", or a whole '
                "!rolled, !skip, !retire, !dq, !finish or !abandon command."
            )
        own = ((at, clue.origin) for at, clue in enumerate(kept, 1) if clue.origin.log == first.log)
        after = max((at for at, origin in own if origin.line <= line), default=0)
        origin = replace(kept[after - 1].origin if after else first, via="terminal", line=line)
        kept.insert(after, Clue(origin, "", correction=act))
    return kept
