"""The stats that a host has registered for racers, which last from race to race (O10)."""

from collections.abc import Callable

from adjudicator.games.career import Careers, Circumstances, Deed, Dossier, Entries
from adjudicator.games.own.rulebook import Rulebook, Stats, flaws
from adjudicator.games.play import Event, RacerEvent, refusal
from parsers.declarations import GameAct


class RegisterStats(GameAct, frozen=True):
    game: str  # type: ignore[misc]  # One kind of act serves every game from a file.
    owner: str
    values: dict[str, int]


class StatsRegistered(Deed, frozen=True):
    values: dict[str, int]
    game: str = ""


class StatSheet(RacerEvent, frozen=True):
    values: dict[str, int]
    game: str


class StatCareers(Careers):
    def __init__(self, key: Callable[[str], str]) -> None:
        super().__init__(key)
        self._registered: dict[str, dict[str, int]] = {}
        self._game = ""

    def learn(self, deed: Deed) -> None:
        assert isinstance(deed, StatsRegistered)
        self._registered[self.key(deed.racer)] = self._of(deed.racer) | deed.values
        self._game = deed.game

    def decide(self, act: GameAct, now: Circumstances) -> list[Event]:
        assert isinstance(act, RegisterStats)
        _playable(now.rulebook, act.owner, self._of(act.owner) | act.values)
        return [StatsRegistered("O10", act.owner, act.values, act.game)]

    def line_up(self, race: Entries, now: Circumstances) -> dict[str, Stats]:
        return {it: _playable(race.course.book, it, self._of(it)) for it in race.mounts}

    def dossiers(self, name: str) -> list[Dossier]:
        if not (values := self._of(name)):
            return []
        key, sheet = self.key(name), StatSheet("O10", name, values, self._game)
        return [Dossier(sheet, lambda deed: self.key(deed.racer) == key)]

    def _of(self, racer: str) -> dict[str, int]:
        return self._registered.get(self.key(racer), {})


def _playable(book: Rulebook, racer: str, registered: Stats) -> Stats:
    """A racer's stats, checked each time, since the file may have changed."""
    if not registered:
        return book.defaults
    stats = {name: registered.get(name, default) for name, default in book.defaults.items()}
    if stats != book.defaults and (flaw := next(flaws(book, stats), None)):
        raise refusal("O10", "unplayable", racer=racer, values=stats, flaw=flaw)
    return stats
