"""Settles what several logs leave open, by which way lets more of the rolls count."""

from msgspec import Struct

from adjudicator.journal.journal import Journal
from adjudicator.journal.passages import CloseCall, CloseCalls
from adjudicator.league.league import League
from adjudicator.race.acts import Throw
from adjudicator.referee.referee import rule_on
from adjudicator.settings.model import Settings

_MOST_ENTRIES_RETRIED = 100_000
"""A few seconds of ruling."""
_NEARBY = 30


class Trial(Struct, frozen=True):
    """A journal as it is ruled on, with some close calls overruled."""

    calls: CloseCalls
    league: League
    positions: dict[int, int]
    idle: list[int]
    """The positions of the rolls that did not count."""

    def misfit(self, near: CloseCall) -> tuple[int, int]:
        """Nearby rolls weigh most, since a later mistake can spoil the rest either way."""
        start = min(self.positions[entry] for entry in near[1:])
        unfinished = sum(race.is_live for race in self.league.changes.races.values())
        return sum(0 <= at - start < _NEARBY for at in self.idle), len(self.idle) + unfinished


def best_fitting(journal: Journal, settings: Settings) -> tuple[League, set[int]]:
    """The league that a journal gives, and the entries whose place only the rules could tell."""
    entries = journal.entries.values()

    def tried(*overruled: CloseCall) -> Trial:
        league = rule_on(journal, League(settings), calls := CloseCalls(overruled))
        idle = (e for e in entries if type(e.act) is Throw and not (e.same_as or e.has_counted))
        positions = {entry.id: entry.position for entry in entries} if calls.met else {}
        return Trial(calls, league, positions, [entry.position for entry in idle])

    best = last = tried()
    seen = set(best.calls.met)
    waiting = [[call] for call in sorted(seen, key=lambda call: (best.positions[call[1]], call))]
    for _ in range(_MOST_ENTRIES_RETRIED // (len(entries) + 1)):
        if not waiting:
            break
        calls = waiting.pop(0)
        last = tried(*best.calls.overruled, *calls)
        # Two rolls that were taken for one now need an order.
        waiting[:0] = ([*calls, call] for call in dict.fromkeys(last.calls.met) if call not in seen)
        seen.update(last.calls.met)
        best = min(best, last, key=lambda trial: trial.misfit(calls[0]))
    if last is not best:  # The entries are as the last trial left them.
        best = tried(*best.calls.overruled)
    return best.league, {entry for _, *pair in best.calls.overruled for entry in pair}
