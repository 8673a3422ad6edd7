"""Keeps one game's careers in step with the record."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from msgspec import Struct

from adjudicator.games.career import Careers, Deed
from adjudicator.games.game import Game
from adjudicator.games.play import Event


class CareerEntry(Struct):
    entry: int
    """The id of the ruling that made it."""
    game: str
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
        self.careers = self.rebuilt()

    def rebuilt(self, without_race: int = 0) -> Careers:
        """Raises Illegal if a later deed depends on what is left out, or on the names."""
        careers = self._game.careers(self._key)
        for entry in self.entries:
            if entry.struck_by is None and entry.race != without_race:
                careers.learn(entry.deed)
        return careers

    def given_by(self, race: int) -> list[CareerEntry]:
        return [entry for entry in self.entries if entry.race == race and not entry.struck_by]

    def write(
        self, events: Sequence[Event], entry: int, at: datetime, race: int | None
    ) -> list[CareerEntry]:
        deeds = [event for event in events if isinstance(event, Deed)]
        for deed in deeds:
            self.careers.learn(deed)
        written = [CareerEntry(entry, self._game.name, at, deed, race) for deed in deeds]
        self.entries += written
        return written
