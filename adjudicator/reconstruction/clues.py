"""Clues: the lines of a log that could belong to a race that was run with no commands."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.games.game import Game
from adjudicator.journal.entries import Entry, Speaker, entry_of, grammar_for
from adjudicator.league.league import League
from adjudicator.race.acts import Act, Origin, Throw
from adjudicator.reconstruction.card import Card, Cut
from adjudicator.settings.model import Settings
from adjudicator.sources import terminal
from adjudicator.sources.finished import Finished
from parsers import declarations as d
from parsers.chat import cues
from parsers.chat.grammar import ROUND_CALLS, RoundCall, StartCall, read_call
from parsers.messages import YOU, Roll, Speech

IGNORE = "ignore"

_DAY = timedelta(days=1)
_COMMANDS = (d.Rolled, d.Skip, d.Retire, d.Disqualify, d.Finish, d.Abandon)
_FEWEST_CALLS, _FIRST_ROLLS = 2, 3


class Clue(Struct, frozen=True):
    """A roll, a declaration or a call for a round, or a correction that a race card makes."""

    origin: Origin
    name: str
    """The player whose line it is."""
    entry: Entry | None = None
    round: int = 0
    """The round that it calls, if it does."""
    says_go: bool = False
    correction: Act | None = None

    @property
    def roll(self) -> Throw | None:
        return self.entry.act if self.entry and type(self.entry.act) is Throw else None


def read_clues(
    logs: Sequence[Finished], league: League, *, speech: bool, progress: Callable[[float], None]
) -> Iterator[Clue]:
    """A clue's `log` is an index into `logs`. Without `speech`, it finds only rolls, and sooner."""
    settings, grammar = league.settings, grammar_for(league.settings.reading.prefix)
    calls = (cue for phrases in (*grammar.calls.values(), ROUND_CALLS) for cue in phrases.cues)
    spoken = [*calls, grammar.command_cue, *cues.COLOURED_LETTERS]
    forgotten = league.past.forgotten()
    for index, log in enumerate(logs):
        progress(index / len(logs))
        reader, lines = log.read(settings.conventions)
        reader.look_for([*reader.dice_cues, *(spoken if speech else ())])
        place = log.place
        for line in lines:
            message = forgotten.masked(line.message)
            if (speech or isinstance(message, Roll)) and not reader.is_resent():
                link = line.posts[0].link if line.posts else ""
                origin = Origin("chat", line.at, index, line.number, link)
                entry = entry_of(message, line.at, place, settings)
                name = _name(entry.speaker, league) if entry else ""
                if entry and entry.speaker.author:
                    entry.speaker = Speaker(name)
                call = read_call(message.text) if isinstance(message, Speech) else None
                if call and isinstance(message, Speech):
                    name = _name(Speaker(message.name, place, author=message.author), league)
                number = call.number if isinstance(call, RoundCall) else 0
                yield Clue(origin, name, entry, number, isinstance(call, StartCall))


def _name(speaker: Speaker, league: League) -> str:
    """Whose a line is, before any race can tell namesakes apart."""
    world = "" if speaker.name == YOU else None
    who = league.players.who(replace(speaker, world=world), league.settings, None)
    for fact in who.facts:
        league.players.learn(fact)
    return who.name


def within(clues: Sequence[Clue], card: Card) -> list[Clue]:
    """A line in `from` is of the first log, and one in `to` of the last."""
    start, end = Cut.of(card.start, is_end=False), Cut.of(card.end, is_end=True)
    if not clues:
        return []
    first, last = clues[0].origin, clues[-1].origin
    if any(cut and cut.clock and not cut.day for cut in (start, end)) and last.at - first.at > _DAY:
        raise BadInput('These logs span days, so give a date too, as in --from "2026-03-07 20:15".')
    kept, since = list(clues), first.at
    if start and start.clock:
        since = start.moment(first.at.date())
        since += _DAY * (not start.day and since + _DAY <= last.at)
        kept = [clue for clue in kept if clue.origin.at >= since]
    elif start:
        kept = [c for c in kept if c.origin.log != first.log or c.origin.line >= start.line]
    if end and end.clock:
        until = end.moment(since.date())
        until += _DAY * (not end.day and until < since and until + _DAY / 2 < since)
        kept = [clue for clue in kept if clue.origin.at <= until]
    elif end:
        kept = [c for c in kept if c.origin.log != last.log or c.origin.line <= end.line]
    return kept


def corrected(clues: list[Clue], card: Card, settings: Settings) -> list[Clue]:
    """With a race card's corrections, which are tied to lines of the first log."""
    first = clues[0].origin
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
        after = sum(clue.origin.log == first.log and clue.origin.line <= line for clue in kept)
        origin = replace(kept[after - 1].origin if after else first, via="terminal", line=line)
        kept.insert(after, Clue(origin, "", correction=act))
    return kept


def likely_hosts(clues: list[Clue], game: Game) -> tuple[str, ...]:
    """Those who did what a host did in place of commands: called rounds, or rolled the course."""
    callers = Counter(clue.name for clue in clues if clue.round)
    rollers = [clue.name for clue in clues if clue.roll and clue.roll.dice == game.hosts_die]
    return (
        *(name for name, _ in Counter(rollers[:_FIRST_ROLLS]).most_common(1)),
        *(name for name, calls in callers.most_common(1) if calls >= _FEWEST_CALLS),
    )


def from_the_start(clues: list[Clue], game: Game, league: League) -> list[Clue]:
    """Without others' round calls, or rolls from before the call for the first round."""
    hosts = league.settings.reading.hosts
    clues = [clue for clue in clues if not clue.round or league.players.find(clue.name, hosts)]
    first_call = next((at for at, clue in enumerate(clues) if clue.round), 0)
    # Where the host rolls a course, the racers roll for their order before the first round too.
    starts_there = clues[first_call].round == 1 and not game.hosts_die
    return clues[first_call:] if starts_there else clues
