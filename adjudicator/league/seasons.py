"""A league's seasons: which is current, who races for which team, and points given or taken."""

import re
from collections import defaultdict
from collections.abc import Callable

from msgspec.structs import replace

from adjudicator.games.game import Game
from adjudicator.league.players import Fact, Link
from adjudicator.race import refusals

FIRST_SEASON, NO_TEAM = "Season 1", "none"

_LAST_NUMBER = re.compile(r"(?:[0-9]{4}[-–/])?[0-9]+(?=[^0-9]*$)")


class SeasonFact(Fact, frozen=True):
    name: str


class SeasonSet(SeasonFact, frozen=True):
    """The season that is current from now on, and how many races it has, if that is set."""

    races: int


class SeasonEnd(SeasonFact, frozen=True):
    """A host has closed a season, so that whoever leads its tables is champion (C8).

    A blank name takes the latest end back.
    """


class Profile(Fact, frozen=True):
    """A racer's mount and team, as last named in that season."""

    game: str
    season: str
    racer: str
    mount: str
    team: str


class Adjustment(Fact, frozen=True):
    """A penalty or a bonus, in one game's table. With no reason, it takes its opposite back."""

    game: str
    season: str
    racer: str
    team: str
    points: int
    reason: str


class Seasons:
    """All that a league's tables are made from, but for its races."""

    def __init__(self, key: Callable[[str], str]) -> None:
        self._key = key
        self.current = FIRST_SEASON
        self.known: dict[str, SeasonSet] = {}
        self._ended: list[str] = []
        self.adjustments: list[Adjustment] = []
        self._profiles: dict[str, dict[str, Profile]] = defaultdict(dict)
        """By game, and then by player."""
        self._history: list[Profile] = []

    def learn(self, fact: Fact) -> None:
        match fact:
            case SeasonSet(_, name):
                self.current, self.known[season_key(name)] = name, fact
            case SeasonEnd(_, ""):
                self._ended.pop()
            case SeasonEnd(_, name):
                self._ended.append(season_key(name))
            case Adjustment(reason=""):
                opposite = replace(fact, points=-fact.points)
                alike = (
                    it
                    for it in self.adjustments[::-1]
                    if replace(it, entry=fact.entry, reason="") == opposite
                )
                self.adjustments.remove(next(alike))
            case Adjustment():
                self.adjustments.append(fact)
            case Profile():
                self._history.append(fact)
                self._profiles[fact.game][self._key(fact.racer)] = fact
            case Link():
                self._profiles.clear()
                for profile in self._history:
                    self._profiles[profile.game][self._key(profile.racer)] = profile

    def named(self, name: str) -> SeasonSet:
        """A season as it was first spelt, whether or not it has been set before."""
        spelt = FIRST_SEASON if season_key(name) == season_key(FIRST_SEASON) else name
        return self.known.get(season_key(name), SeasonSet(0, spelt, 0))

    def has_ended(self, name: str) -> bool:
        """One that a host has gone back to is open again, for as long as it is current."""
        return season_key(name) in self._ended and season_key(name) != season_key(self.current)

    def profile(self, game: str, racer: str) -> Profile | None:
        return self._profiles[game].get(self._key(racer))

    def profiles(self, game: str) -> list[Profile]:
        return list(self._profiles[game].values())

    def seated(self, game: Game, wanted: Profile, membership: str | None) -> list[Profile]:
        """C3: the profiles that seating a racer changes, theirs last. A blank keeps what they had.

        `membership` is their team in a game whose careers decide that.
        """
        racer, team = wanted.racer, wanted.team
        held = self.profile(game.name, racer) or replace(wanted, mount="", team="")
        if membership is not None and team.casefold() not in ("", membership.casefold()):
            raise refusals.not_their_team(racer, team)
        team = "" if team.casefold() == NO_TEAM else team or held.team
        displaced = []
        if membership is not None:
            team = membership
        elif team and team.casefold() == held.team.casefold():
            team = held.team
        elif team:
            members = [p for p in self.profiles(game.name) if p.team.casefold() == team.casefold()]
            team = members[0].team if members else team
            if game.team_seats and len(members) >= game.team_seats:
                # A seat from an earlier season is not held against somebody who is racing now.
                absent = [member for member in members if member.season != wanted.season]
                if not absent:
                    raise refusals.team_full(team, [member.racer for member in members])
                displaced = [replace(min(absent, key=lambda member: member.entry), team="")]
        return [*displaced, replace(wanted, mount=wanted.mount or held.mount, team=team)]

    def is_news(self, profile: Profile) -> bool:
        held = self.profile(profile.game, profile.racer)
        return held is None or replace(held, entry=profile.entry) != profile


def name_after(name: str) -> str:
    """After "Season 9" comes "Season 10", after "2026/27" "2027/28", after "Spring" "Spring 2"."""

    def count_on(numbers: re.Match[str]) -> str:
        return re.sub("[0-9]+", lambda it: str(int(it[0]) + 1).zfill(len(it[0])), numbers[0])

    following, count = _LAST_NUMBER.subn(count_on, name, 1)
    return following if count else f"{name} 2"


def season_key(name: str) -> str:
    """A bare name loses its full stop at the end of a command, and is still the same season."""
    return name.casefold().rstrip(".")
