"""The lines of a log that could belong to a race."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.sources.finished import Finished
from adjudicator.reconstruction.card import Card, Cut
from adjudicator.referee import accounts, namesakes
from adjudicator.referee.acts import Act, Origin
from adjudicator.league.league import League
from parsers import cues
from parsers.messages import YOU, Message, Roll, Speech

_DAY = timedelta(days=1)


class Clue(Struct, frozen=True):
    origin: Origin
    message: Message | None
    round: int = 0
    """The round that it calls, if it does."""
    says_go: bool = False
    correction: Act | None = None

    @property
    def roll(self) -> Roll | None:
        return self.message if isinstance(self.message, Roll) else None


def read_clues(
    logs: Iterable[tuple[int, Finished]],
    league: League,
    *,
    speech: bool,
    progress: Callable[[float], None] = lambda _: None,
) -> Iterator[Clue]:
    """Takes each log with its id. Without `speech`, it looks only for rolls, and is quicker."""
    logs, grammar = list(logs), league.grammar
    calls = (cue for phrases in (*grammar.calls.values(), ROUND_CALLS) for cue in phrases.cues)
    spoken = [*calls, grammar.command_cue, *cues.COLOURED_LETTERS]
    for done, (log_id, log) in enumerate(logs):
        progress(done / len(logs))
        reader, lines = log.read(league.settings.conventions)
        reader.look_for([*reader.dice_cues, *(spoken if speech else ())])
        for line in lines:
            message = accounts.by_name(line.message, league) if line.posts else line.message
            if isinstance(message, Roll) and message.name == YOU:
                message = replace(message, name=namesakes.owner(league, None))
            if (speech or isinstance(message, Roll)) and not reader.is_resent():
                call = read_call(message.text) if isinstance(message, Speech) else None
                number = call.number if isinstance(call, RoundCall) else 0
                link = line.posts[0].link if line.posts else ""
                origin = Origin("chat", line.at, log_id, line.number, link=link)
                yield Clue(origin, message, number, isinstance(call, StartCall))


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
