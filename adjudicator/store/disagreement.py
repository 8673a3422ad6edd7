"""Keeps what is settled, when a log turns up that would change it (G13)."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Literal

from adjudicator.errors import BadInput
from adjudicator.games.prose import listed
from adjudicator.journal.entries import Entry
from adjudicator.league.league import League
from adjudicator.race.acts import Correction, Kept
from adjudicator.race.sheet import Sheet
from adjudicator.sources import terminal
from adjudicator.store.journal import StoredJournal
from adjudicator.store.record import Former, Record
from parsers import declarations as d

Policy = Literal["accept", "merge", "refuse", "follow"]
"""What to do with new entries that would change a finished race.

To "merge" is to "accept" them, but a race that then no longer finishes keeps its result. Otherwise
those in the race itself are held back. Any that would change it through its racers' careers are
refused, or else are made to follow all that the league has.
"""
_CAREER = "a career that the league already has"


def inherited(former: Former, due: Sequence[Entry], cited: Mapping[int, int]) -> dict[int, int]:
    """Races' numbers by their openings. One that gives way to another log's passes its own on.

    A correction names its race by number, so it then holds for the heir.
    """
    numbers, ruled_on = dict(former.numbers), {entry.id for entry in due}
    lost = {n for entry, n in numbers.items() if n in former.unopened and entry not in ruled_on}
    ends = {cited.get(end, end): race for race, end in former.endings.items() if race in lost}
    openings: dict[str, int] = {}
    for entry in due if ends else ():
        if type(entry.act) is d.Open:
            openings[entry.channel] = entry.id
        if entry.id in ends and entry.channel in openings:
            numbers.setdefault(openings[entry.channel], ends[entry.id])
    return numbers


class Disagreement:
    """What ruling again has changed, of the races that were finished."""

    def __init__(
        self,
        former: Former,
        sheets: Mapping[int, Sheet],
        journal: StoredJournal,
        league: League,
        record: Record,
        ruled: Sequence[Entry],
    ) -> None:
        self._former, self._sheets, self._ruled = former, sheets, ruled
        self._journal, self._league, self._record = journal, league, record
        self._cited = journal.cited()
        self._lost = {entry for entry, number in former.numbers.items() if number not in sheets}
        """The openings of the races that no longer open."""
        self._changed = [o for o in former.finished if self._runs_on(o) or not self._stands(o)]

    def _stands(self, old: Sheet) -> bool:
        """Whether the race that has its number, or else its last roll, has its result too."""
        result, ending = self._result(old), self._former.endings.get(old.number, 0)
        if old.number in self._sheets and self._result(self._sheets[old.number]) == result:
            return True
        heir = self._sheets.get(self._record.race_of(self._cited.get(ending, ending)) or 0)
        return (heir is not None and self._result(heir) == result) or self._was_corrected(old)

    def _runs_on(self, old: Sheet) -> bool:
        """Whether a race is now still under way when the next is opened."""
        rulings = self._record.rulings_in(old.number) if self._lost else ()
        return any(it.reason and it.origin.entry in self._lost for it in rulings)

    def _result(self, sheet: Sheet) -> object:
        """What two sheets of one result share. A name may have gained or lost its place."""
        key = self._league.players.key
        places = ((key(r.racer).partition(" (")[0], r.place, r.status) for r in sheet.entrants)
        return sheet.game, sheet.status, frozenset(places)

    def _was_corrected(self, sheet: Sheet) -> bool:
        """Whether a host's correction is the first thing in a race that is new."""
        rulings = [it for it in self._record.rulings_in(sheet.number) if not it.reason]
        corrections = {it.origin.entry for it in rulings if isinstance(it.act, Correction | Kept)}
        own = {ruling.origin.entry for ruling in rulings} - self._former.counted
        # A correction may revive what was refused before it.
        new = (e for e in self._ruled if e.id in corrections or self._journal.is_new(e))
        return next((entry.id in corrections for entry in new if entry.id in own), False)

    def _reworded_dealings(self) -> list[Entry]:
        """The acts of careers that had counted, and are now ruled on in other words."""
        reworded = {entry for entry, _ in self._former.verdicts} & self._former.counted
        return [e for e in self._ruled if e.id in reworded and isinstance(e.act, d.GameAct)]

    def keep_a_result(self) -> bool:
        """Ends the first race that no longer finishes where it had ended, so the next can open."""
        journal, former = self._journal, self._former
        kept = {entry.about for entry in journal.entries.values() if type(entry.act) is Kept}
        for old in sorted(former.finished, key=attrgetter("opening")):
            now = self._sheets.get(old.number)
            is_over = not (now and now.entry == old.entry and (now.is_live or self._runs_on(old)))
            if is_over or old.number in kept:
                continue
            if ending := journal.stored(former.endings.get(old.number, 0)):
                entry = terminal.say(Kept(tuple(old.entrants)), journal, self._league, named=old)
                entry.log, entry.post, entry.line = ending.log, ending.post, ending.line
                entry.at, entry.floor, entry.is_imported = ending.at, 0, True
                return True
        return False

    def settle(self, policy: Policy) -> str | None:
        """Takes back or moves the entries that are to blame, and says why. None if none is."""
        ruled, dealings = self._ruled, self._reworded_dealings()
        # One from before the journal would be ruled on at today's prices, as its own were not kept.
        if not (self._changed or any(it.is_heard and it.speaker.is_host for it in dealings)):
            done = (e for e in ruled if dealings and e.has_counted and isinstance(e.act, d.GameAct))
            return self._hold_back(self._journal.missed(done), _CAREER)
        # A race that no longer opens is lost only because the one before it has changed.
        named = [sheet for sheet in self._changed if sheet.number in self._sheets] or self._changed
        journal, titles = self._journal, listed([sheet.title for sheet in named])
        what = f"the result of {titles}" if titles else _CAREER
        numbers = {sheet.number for sheet in self._changed}
        if not numbers <= self._sheets.keys():  # Another log's `!race` has taken its place.
            numbers |= self._sheets.keys() - self._former.numbers.values()
        in_races = {r.origin.entry for number in numbers for r in self._record.rulings_in(number)}
        new = [entry for entry in ruled if journal.is_new(entry) and not entry.floor]
        ends = [(it.entry, self._former.endings.get(it.number, 0)) for it in self._changed]
        if journal.fill_a_gap(in_races, ends, {sheet.channel for sheet in self._changed}):
            return None  # No log ever gave that result: it came of joining two across the gap.
        if culprits := [entry for entry in new if entry.id in in_races]:
            return self._hold_back(culprits, what)
        if policy == "refuse":
            raise BadInput(
                f"Nothing was imported, since it would change {what}. See what these logs say "
                "with `adjudicator audit`, and import with --merge to accept it."
            )
        is_moved = journal.put_last(new)
        return f"Some earlier lines count as of now, to keep {what}." if is_moved else None

    def _hold_back(self, culprits: Sequence[Entry], what: str) -> str | None:
        if not culprits:
            return None
        for entry in culprits:
            self._journal.withdraw(entry)
        first, more = culprits[0], f" and {len(culprits) - 1} more" * (len(culprits) > 1)
        return (
            f"{self._journal.name_of(first.log)}: line {first.line}{more} would change {what}, "
            "which stands. To accept the change, import that log with --merge."
        )
