"""What `adjudicator sheet` shows of a racer or a mount: results, titles, rivals and careers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from msgspec import Struct

from adjudicator.errors import BadInput
from adjudicator.games.game import Game
from adjudicator.games.play import Event, Result
from adjudicator.games.prose import listed
from adjudicator.journal.naming import Kind, owner_of, swapped
from adjudicator.league.league import CareerEntry, League
from adjudicator.league.standings import champions, standings
from adjudicator.race.sheet import Sheet

Raced = tuple[Sheet, Result]


class Career(Struct, frozen=True):
    """A rat or a driver as they are now, and the deeds that made them so."""

    summary: Event
    history: list[CareerEntry]


class Title(Struct, frozen=True):
    """A championship that a racer has won or, if `team` is not blank, that their team has."""

    season: str
    team: str
    shared: bool


class Rivalry(Struct, frozen=True):
    """How often a racer was placed ahead of another, in the races that both were in."""

    rival: str
    ahead: int
    behind: int
    level: int


class RacerSheet(Struct, frozen=True):
    """One racer in one game, or one of their mounts, under the names that are shown."""

    game: Game
    racer: str
    careers: list[Career]
    results: list[Raced]
    titles: list[Title]
    head_to_head: list[Rivalry]


def sheets_of(name: str, league: League, races: Sequence[Sheet]) -> list[RacerSheet]:
    """Those of the player and the mounts with a name, or else of the one player whom it fits."""
    finder = Finder(league, [race for race in races if race.status == "finished"])
    if found := finder.sheets(name):
        return found
    players = {
        league.players.main_name(it.name) for it in league.names.bearers() if it.kind == "player"
    }
    fitting = sorted(filter(finder.sheets, league.players.fitting(name, players)))
    if len(fitting) > 1:
        choices = listed(league.names.shown(fitting, "player"), "or")
        raise BadInput(f'"{name}" could be {choices}. Give more of the name.')
    if not fitting:
        raise BadInput(f'No player or mount called "{name}" has a result or a career here.')
    return finder.sheets(fitting[0])


class Finder:
    """Finds a racer's part in a league's finished races and careers."""

    def __init__(self, league: League, races: Sequence[Sheet]) -> None:
        self._league, self._races, self._key = league, races, cache(league.players.key)
        self.shown_name = cache(self._shown_name)
        self._raced: dict[tuple[str, str], list[Raced]] = defaultdict(list)
        """By game and player."""
        for race in races:
            for result in race.entrants:
                self._raced[race.game, self._key(result.racer)].append((race, result))

    def sheets(self, name: str) -> list[RacerSheet]:
        mounts = [it for it in self._league.names.bearers(name) if it.kind == "mount"]
        wanted = {self._key(name): (name, "")}
        for mount in mounts:
            for rider in mount.riders:
                wanted.setdefault(self._key(rider), (rider, mount.name))
        games = self._league.games.values()
        found = (self._sheet(game, *each) for game in games for each in wanted.values())
        return [sheet for sheet in found if sheet]

    def _sheet(self, game: Game, player: str, mount: str) -> RacerSheet | None:
        """With a `mount`, of that alone."""
        careers = self.careers(game, player, mount)
        raced = self._raced[game.name, self._key(player)]
        raced = [each for each in raced if mount.casefold() in ("", each[1].mount.casefold())]
        profile = self._league.seasons.profile(game.name, player)
        if not (careers or raced or (profile and mount in ("", profile.mount))):
            return None
        shown, racer = self._league.names.shown, self.shown_name(player)
        titles = list(self._titles(game, racer, raced))
        return RacerSheet(game, racer, careers, shown(raced), titles, self.rivals(raced))

    def careers(self, game: Game, player: str, mount: str = "") -> list[Career]:
        book = self._league.career_book(game)
        careers = [
            Career(
                swapped(it.summary, self._by_main_name),
                [entry for entry in book.entries if it.covers(entry.deed)],
            )
            for it in book.careers.dossiers(mount or player)
            if self._key(owner_of(it.summary)) == self._key(player) and game.family == game.name
        ]
        return self._league.names.shown(careers)

    def _by_main_name(self, kind: Kind, text: str, _owner: str) -> str:
        return self._league.players.main_name(text) if kind == "player" else text

    def _shown_name(self, player: str) -> str:
        main_name = self._league.players.main_name(player)
        spelt = (it.name for it in self._league.names.bearers(main_name) if it.kind == "player")
        return self._league.names.shown(next(spelt, main_name), "player")

    def _titles(self, game: Game, racer: str, raced: Sequence[Raced]) -> Iterator[Title]:
        league = self._league
        for season in dict.fromkeys(race.terms.season for race, _ in raced):
            if not (league.seasons.has_ended(season) or league.seasons.named(season).races):
                continue
            tables = standings(league, game.name, season, self._races).tables
            racers, teams = champions(tables.racers), champions(tables.teams)
            if racer.casefold() in (row.name.casefold() for row in racers):
                yield Title(season, "", len(racers) > 1)
            own = (it.team for race, it in raced if race.terms.season == season)
            theirs = {league.names.shown(team, "team").casefold() for team in own}
            for row in (row for row in teams if row.name.casefold() in theirs):
                yield Title(season, row.name, len(teams) > 1)

    def rivals(self, raced: Sequence[Raced]) -> list[Rivalry]:
        """Those met most often come first. Two who both have no place are level."""
        met: dict[str, Counter[int]] = defaultdict(Counter)
        for race, own in raced:
            for other in (it for it in race.entrants if it is not own):
                place, theirs = own.place or math.inf, other.place or math.inf
                met[self._key(other.racer)][(place < theirs) - (place > theirs)] += 1
        order = sorted(met, key=lambda rival: (-met[rival].total(), rival))
        return [Rivalry(self.shown_name(it), met[it][1], met[it][-1], met[it][0]) for it in order]
