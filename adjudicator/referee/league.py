"""The league as a referee sees it: settings, players, seasons, and what is newly ruled."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from datetime import datetime
from functools import cache

from adjudicator.games.career import Careers
from adjudicator.games.catalogue import GAMES
from adjudicator.games.game import Game
from adjudicator.games.play import Event, Illegal
from adjudicator.referee.acts import Act, Origin
from adjudicator.referee.careers import CareerBook, CareerEntry
from adjudicator.referee.facts import Account, Adjustment, Fact, Home, Link, Profile, SeasonSet
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Sheet, Terms
from adjudicator.settings.model import Settings
from parsers.chat.grammar import Grammar

FIRST_SEASON = "Season 1"

_COMMAND_MARK = re.compile(r"(?<![^\s(])!(?=[A-Za-z])")


class Past:
    """The stored races, looked up only when wanted. This one is empty, as an audit's is."""

    def last_race_number(self) -> int:
        return 0

    def last_ruling_id(self) -> int:
        return 0

    def latest_race(self, channel: str) -> Race | None:
        return None

    def races_named(self, game: str, name: str, other_than_log: int | None) -> list[Sheet]:
        return []

    def latest_opening(self) -> Origin | None:
        return None

    def latest_channel(self) -> str | None:
        return None

    def latest_game(self) -> str | None:
        return None

    def rulings_in(self, race: int) -> list[Ruling]:
        return []

    def career_entries(self, game: str) -> list[CareerEntry]:
        return []

    def paperwork_by(self, who: str, kind: str, other_than_log: int | None) -> list[Ruling]:
        return []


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
        self.accounts: dict[str, dict[str, Account]] = defaultdict(dict)
        """By site, and then by key."""
        self._worlds: dict[str, str] = {}
        self._career_books: dict[str, CareerBook] = {}
        self._links: dict[str, str] = {}
        self._profile_history: list[Profile] = []
        self._profiles: dict[tuple[str, str], Profile] = {}
        for fact in facts:
            self._learn(fact)

        # Not yet stored. An audit never stores them, and reports from here.
        self.new_rulings: list[Ruling] = []
        self.new_facts: list[Fact] = []
        self.changed_races: dict[int, Race] = {}
        self.new_races: dict[tuple[str, str], dict[int | None, list[int]]] = defaultdict(dict)
        """Their numbers, by game and name, and then by log."""
        self.changed_career_entries: list[CareerEntry] = []
        self.new_paperwork: dict[tuple[str, type[Act]], list[Ruling]] = defaultdict(list)

    def rehearsal(self) -> "League":
        """A league with the same players and careers, in which nothing matters."""
        other = League(self.settings, Past(), (Link(0, *link) for link in self._links.items()))
        for game in GAMES.values():
            other.recall_careers(game, map(copy, self.career_book(game).entries))
        return other

    @property
    def grammar(self) -> Grammar:
        return grammar_for(self.settings.reading.prefix)

    def with_prefix(self, message: str) -> str:
        """Messages are written with `!`, which a league may have changed."""
        prefix = self.settings.reading.prefix
        return message if prefix == "!" else _COMMAND_MARK.sub(prefix, message)

    @property
    def next_ruling_id(self) -> int:
        return self.last_ruling_id + 1

    def record(self, ruling: Ruling, race: Race | None) -> None:
        self.last_ruling_id = ruling.id
        self.new_rulings.append(ruling)
        if race:
            if not race.record:
                label = race.game.name, race.opening.name.casefold()
                self.new_races[label].setdefault(race.origin.log, []).append(race.number)
            race.add_to_record(ruling)
            self.changed_races[race.number] = race
        elif ruling.stands:
            self.new_paperwork[ruling.who, type(ruling.act)].append(ruling)

    def paperwork_by(self, who: str, kind: type[Act], other_than_log: int | None) -> list[Ruling]:
        """Their accepted commands of one kind that were about no race."""
        unsaved = (r for r in self.new_paperwork[who, kind] if r.origin.log != other_than_log)
        return [*self.past.paperwork_by(who, kind.__name__, other_than_log), *unsaved]

    def note(self, fact: Fact) -> None:
        self._learn(fact)
        self.new_facts.append(fact)

    def _learn(self, fact: Fact) -> None:
        match fact:
            case Link(_, name, player):
                self._link(name, player)
            case Account():
                self.accounts[fact.site][fact.key] = fact
            case Home(_, name, world):
                self._worlds[name.casefold()] = world
            case SeasonSet(_, name):
                self.season = name
                self.seasons[season_key(name)] = fact
            case Profile():
                self._profile_history.append(fact)
                self._profiles[fact.game, self.key(fact.racer)] = fact
            case Adjustment():
                self.adjustments.append(fact)

    # Players

    def relink(self, link: Link) -> None:
        """Raises Illegal, and changes nothing, if the careers could not have been lived so."""
        books = [self.career_book(game) for game in GAMES.values()]
        before = self._links.get(link.name.casefold(), "")
        self._link(link.name, link.player)
        try:
            rebuilt = [book.rebuilt() for book in books]
        except Illegal:
            self._link(link.name, before)
            raise
        for book, careers in zip(books, rebuilt, strict=True):
            book.careers = careers
        self.new_facts.append(link)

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

    def world_of(self, name: str) -> str:
        return self._worlds.get(name.casefold(), "")

    def is_hosts(self, account: Account) -> bool:
        return account.name.casefold() in map(str.casefold, self.settings.reading.hosts)

    @property
    def host_names(self) -> Sequence[str]:
        """The names under which the hosts play. Where one is an account's, that decides."""
        hosts = self.settings.reading.hosts
        if not self.accounts:
            return hosts
        accounts = [account for site in self.accounts.values() for account in site.values()]
        others = {a.player.casefold() for a in accounts if not self.is_hosts(a)}
        own = (account.player for account in accounts if self.is_hosts(account))
        return [*own, *(host for host in hosts if host.casefold() not in others)]

    def profile(self, game: str, racer: str) -> Profile | None:
        return self._profiles.get((game, self.key(racer)))

    def profiles(self, game: str) -> list[Profile]:
        return [profile for profile in self._profiles.values() if profile.game == game]

    # Careers

    def career_book(self, game: Game) -> CareerBook:
        if game.name not in self._career_books:
            self.recall_careers(game, self.past.career_entries(game.name))
        return self._career_books[game.name]

    def recall_careers(self, game: Game, entries: Iterable[CareerEntry]) -> None:
        self._career_books[game.name] = CareerBook(game, self.key, entries)

    def careers(self, game: Game) -> Careers:
        return self.career_book(game).careers

    def write_deeds(
        self, game: Game, events: Sequence[Event], at: datetime, race: int | None = None
    ) -> None:
        self.changed_career_entries += self.career_book(game).write(
            events, self.next_ruling_id, at, race
        )

    # Seasons

    @property
    def scoring_season(self) -> str:
        return self.pinned_season or self.season

    def season_named(self, name: str) -> SeasonSet:
        """A season as it was first spelt, whether or not it has been set before."""
        spelt = FIRST_SEASON if season_key(name) == season_key(FIRST_SEASON) else name
        return self.seasons.get(season_key(name), SeasonSet(0, spelt, 0))

    def set_season(self, entry: int, name: str, races: int = 0) -> SeasonSet:
        known = self.season_named(name)
        self.note(season := SeasonSet(entry, known.name, races or known.races))
        return season

    def terms(self, game: str) -> Terms:
        switches = self.settings.switches_for(game)
        return Terms(self.scoring_season, switches, GAMES[game].rules_version)


def season_key(name: str) -> str:
    """A bare name loses its full stop at the end of a command, and is still the same season."""
    return name.casefold().rstrip(".")


@cache
def grammar_for(prefix: str) -> Grammar:
    return Grammar([game.dialect for game in GAMES.values()], prefix)
