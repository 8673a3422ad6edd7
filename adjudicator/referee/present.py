"""Today's season, mounts and teams, which an old log or a second witness must not change."""

from msgspec.structs import replace

from adjudicator.games.catalogue import GAMES
from adjudicator.referee import seats
from adjudicator.referee.facts import Profile
from adjudicator.referee.league import League


class Present:
    def __init__(self, league: League) -> None:
        self._league = league
        self._season = league.season
        self._profiles = _profiles(league)

    @classmethod
    def set_aside(cls, league: League) -> "Present":
        """Empties the seats, so that the past is raced with its own teams."""
        present = cls(league)
        present._seat({})
        return present

    def restore(self) -> None:
        if self._league.season != self._season:
            self._league.set_season(self._league.last_ruling_id, self._season)
        self._seat(self._profiles)

    def _seat(self, profiles: dict[tuple[str, str], Profile]) -> None:
        league = self._league
        for key, held in _profiles(league).items():
            wanted = profiles.get(key) or replace(held, team="")
            seats.take(league, [replace(wanted, entry=league.last_ruling_id)])


def _profiles(league: League) -> dict[tuple[str, str], Profile]:
    return {(game, league.key(p.racer)): p for game in GAMES for p in league.profiles(game)}
