"""Keeps one game's careers in step with the record."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime

from msgspec import Struct

from adjudicator.games.career import Careers, Deed
from adjudicator.games.game import Game
from adjudicator.games.play import Event


class CareerEntry(Struct):
    game: str
    number: int
    """Its place among the game's entries, from 0."""
    entry: int
    """The id of the ruling that made it."""
    at: datetime
    deed: Deed
    race: int | None
    """The race whose ending gave it, and takes it back if that ending is undone."""
    struck_by: int | None = None


class CareerBook:
    def __init__(
        self, game: Game, key: Callable[[str], str], entries: Iterable[CareerEntry]
    ) -> None:
        self._game = game
        self._key = key
        self.entries = list(entries)
        self._by_race: dict[int | None, list[CareerEntry]] = defaultdict(list)
        for entry in self.entries:
            self._by_race[entry.race].append(entry)
        self.careers = self.rebuilt()

    def rebuilt(self, without: Collection[CareerEntry] = (), before: int | None = None) -> Careers:
        """Raises Illegal if a later deed depends on what is left out, or on the names."""
        careers, left_out = self._game.careers(self._key), {entry.number for entry in without}
        for entry in self.entries[:before]:
            if entry.struck_by is None and entry.number not in left_out:
                careers.learn(entry.deed)
        return careers

    def given_by(self, race: int) -> list[CareerEntry]:
        return [entry for entry in self._by_race[race] if not entry.struck_by]

    def write(
        self, events: Sequence[Event], entry: int, at: datetime, race: int | None
    ) -> list[CareerEntry]:
        deeds = [event for event in events if isinstance(event, Deed)]
        for deed in deeds:
            self.careers.learn(deed)
        written = [
            CareerEntry(self._game.name, number, entry, at, deed, race)
            for number, deed in enumerate(deeds, len(self.entries))
        ]
        self.entries += written
        self._by_race[race] += written
        return written
