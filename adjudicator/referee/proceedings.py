"""The entries that have been ruled on, as a correction needs to look back at them."""

from collections import defaultdict
from itertools import takewhile

from adjudicator.journal.entries import Entry
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from parsers import declarations as d


class Earlier:
    """The entries that were ruled on before a referee began. This one has none."""

    def entries_of(self, race: int) -> list[Entry]:
        return []

    def hosts_acts_after(self, entry: int) -> list[Entry]:
        """Those that only a host could give and that counted, in order. After 0 come all."""
        return []


class Proceedings:
    """Those that a referee has ruled on itself, after any earlier ones."""

    def __init__(self, earlier: Earlier) -> None:
        self._earlier = earlier
        self._by_race: dict[int, dict[int, Entry]] = defaultdict(dict)
        self._hosts_acts: list[Entry] = []

    def add(self, entry: Entry) -> None:
        if entry.race:
            self._by_race[entry.race][entry.id] = entry
        if (entry.is_for_hosts or entry.via == "terminal") and entry.has_counted:
            self._hosts_acts += [] if isinstance(entry.act, d.Undo) and entry.race else [entry]

    def entries_of(self, race: int) -> list[Entry]:
        return [*self._earlier.entries_of(race), *self._by_race[race].values()]

    def hosts_acts_since(self, race: Race | None, ruling: Ruling | None) -> list[Entry]:
        """Those after a ruling of a race, or else after its start or opening, the latest first."""
        if race is None:
            return [*self._earlier.hosts_acts_after(0), *self._hosts_acts][::-1]
        starts = (r for r in race.record if type(r.act) is d.Start and r.stands)
        since = (ruling or next(starts, race.record[0])).origin.entry
        # A retrial gives rulings new ids, so it is the entries that show what came first.
        own = self._by_race[race.number].get(since)
        if own is None:
            return [*self._earlier.hosts_acts_after(since), *self._hosts_acts][::-1]
        return list(takewhile(lambda it: it.ruling > own.ruling, reversed(self._hosts_acts)))
