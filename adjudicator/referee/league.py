"""The league as a referee sees it: settings, players, seasons, and what is newly ruled."""

from collections.abc import Iterable
from datetime import datetime
from functools import cache

from adjudicator.games.catalogue import GAMES
from adjudicator.referee.facts import Adjustment, Fact, Link, Profile, SeasonSet
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Sheet, Terms
from adjudicator.settings.model import Settings
from parsers.grammar import Grammar

FIRST_SEASON = "Season 1"


class Past:
    """The stored races, looked up only when wanted. This one is empty, as an audit's is."""

    def last_race_number(self) -> int:
        return 0

    def last_ruling_id(self) -> int:
        return 0

    def latest_race(self, channel: str) -> Race | None:
        return None

    def namesakes(self, game: str, name: str, other_than_log: int | None) -> list[Sheet]:
        return []

    def latest_opening(self) -> datetime | None:
        return None

    def latest_channel(self) -> str | None:
        return None


class League:
    def __init__(self, settings: Settings, past: Past, facts: Iterable[Fact] = ()) -> None:
        self.settings = settings
        self.past = past
        self.last_race_number = past.last_race_number()
        self.last_ruling_id = past.last_ruling_id()

        self.season = FIRST_SEASON
        self.pinned_season = ""
        """Takes the place of `season` for all that is ruled while it is set."""
        self.seasons: dict[str, SeasonSet] = {}
        self.adjustments: list[Adjustment] = []
        self._links: dict[str, str] = {}
        self._profile_history: list[Profile] = []
        self._profiles: dict[tuple[str, str], Profile] = {}
        for fact in facts:
            self._learn(fact)

        # Not yet stored. An audit never stores them, and reports from here.
        self.new_rulings: list[Ruling] = []
        self.new_facts: list[Fact] = []
        self.changed_races: dict[int, Race] = {}

    @property
    def grammar(self) -> Grammar:
        return grammar_for(self.settings.reading.prefix)

    @property
    def next_ruling_id(self) -> int:
        return self.last_ruling_id + 1

    def note(self, fact: Fact) -> None:
        self._learn(fact)
        self.new_facts.append(fact)

    def _learn(self, fact: Fact) -> None:
        match fact:
            case Link(_, name, player):
                self._link(name, player)
            case SeasonSet(_, name):
                self.season = name
                self.seasons[name.casefold()] = fact
            case Profile():
                self._profile_history.append(fact)
                self._profiles[fact.game, self.key(fact.racer)] = fact
            case Adjustment():
                self.adjustments.append(fact)

    # Players

    def _link(self, name: str, player: str) -> None:
        if player:
            self._links[name.casefold()] = player
        else:
            self._links.pop(name.casefold(), None)
        self._profiles = {(p.game, self.key(p.racer)): p for p in self._profile_history}

    def main_name(self, name: str) -> str:
        while linked := self._links.get(name.casefold()):
            name = linked
        return name

    def key(self, name: str) -> str:
        """The same for all of one player's names, in any letter case."""
        return (self.main_name(name) if self._links else name).casefold()

    def find(self, name: str, among: Iterable[str]) -> str | None:
        key = self.key(name)
        return next((other for other in among if self.key(other) == key), None)

    def profile(self, game: str, racer: str) -> Profile | None:
        return self._profiles.get((game, self.key(racer)))

    def profiles(self, game: str) -> list[Profile]:
        return [profile for profile in self._profiles.values() if profile.game == game]

    # Seasons

    @property
    def scoring_season(self) -> str:
        return self.pinned_season or self.season

    def season_named(self, name: str) -> SeasonSet:
        """A season as it was first spelt, whether or not it has been set before."""
        spelt = FIRST_SEASON if name.casefold() == FIRST_SEASON.casefold() else name
        return self.seasons.get(name.casefold(), SeasonSet(0, spelt, 0))

    def set_season(self, entry: int, name: str, races: int = 0) -> SeasonSet:
        known = self.season_named(name)
        self.note(season := SeasonSet(entry, known.name, races or known.races))
        return season

    def terms(self, game: str) -> Terms:
        switches = self.settings.switches_for(game)
        return Terms(self.scoring_season, switches, GAMES[game].rules_version)


@cache
def grammar_for(prefix: str) -> Grammar:
    return Grammar([game.dialect for game in GAMES.values()], prefix)
