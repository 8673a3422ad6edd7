"""A whole league as its site tells it: every championship, racer, team and record."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.play import Result
from adjudicator.league.league import League
from adjudicator.league.racer_sheets import Finder, Raced, Rivalry
from adjudicator.league.seasons import Adjustment
from adjudicator.league.standings import (
    Row,
    Score,
    Standings,
    as_counted,
    by_team,
    champions,
    crowned,
    rounds_among,
    standings,
)
from adjudicator.race.sheet import SPREADSHEET, Sheet, in_order_run, placed

_RECORD_HOLDERS = 5


class Cell(Struct, gc=False):
    """What a racer or a team got from one round."""

    points: int
    place: int | None
    """A team's is its best."""
    status: str = ""
    is_dropped: bool = False


class Line(Struct):
    """A row of a table, with all that adds up to its points."""

    row: Row
    cells: list[Cell | None]
    adjusted: int = 0
    """Its penalties and bonuses."""

    @property
    def digits(self) -> int:
        """How long its longest figure is, with a sign or the brackets of a dropped score."""
        cells = (len(str(cell.points)) + cell.is_dropped for cell in self.cells if cell)
        return max([len(f"{self.adjusted:+}"), *cells])


class Championship(Struct, eq=False):
    """One game's season, or one cup in it."""

    standings: Standings
    races: list[Sheet]
    rounds: list[Sheet]
    """The races that score."""
    racers: list[Line]
    teams: list[Line]
    adjustments: list[Adjustment] = []
    cups: "list[Championship]" = []
    is_left_open: bool = False
    """The league has moved on, though no host ended it and nobody had made sure of its title."""

    @property
    def champions(self) -> list[Row]:
        return champions(self.standings.tables.racers)

    @property
    def team_champions(self) -> list[Row]:
        return champions(self.standings.tables.teams)

    def running_totals(self) -> dict[str, list[int]]:
        """Each racer's points after each round. A penalty counts from the round that it follows."""
        openings = list(accumulate((sheet.opening for sheet in self.rounds), max))
        given = Counter[tuple[str, int]]()
        for it in self.adjustments:
            given[it.racer.casefold(), max(0, bisect(openings, it.entry) - 1)] += it.points
        dropped, totals = self.standings.rules.drop_worst, defaultdict(list)
        for line in self.racers:
            name, total, worst = line.row.name, 0, list[int]()
            for index, cell in enumerate(line.cells):
                points = cell.points if cell else 0
                total += points + given[name.casefold(), index]
                worst = sorted((*worst, points))[:dropped]
                totals[name].append(total - sum(worst))
        return totals


class Competitor(Struct, eq=False):
    """A racer or a team, in every game."""

    name: str
    first_name: str
    """As it was first stored. A rename or an alias leaves it as it is."""
    results: list[Raced] = []
    """In every race entered, in order. A team has one for each racer who counted for it."""
    seasons: list[tuple[Championship, Line]] = []
    """The latest first."""

    def places(self, game: str = "") -> list[int | None]:
        """In the races that scored, of one game or of all."""
        own = (each for each in self.results if game in ("", each[0].game))
        return [result.place for race, result in own if race.scores]

    @property
    def titles(self) -> list[Championship]:
        return [season for season, line in self.seasons if line.row.title == "clinched"]

    @property
    def tally(self) -> dict[str, int]:
        places = Counter(self.places())
        return {
            "Starts": places.total(),
            "Wins": places[1],
            "Podiums": places[1] + places[2] + places[3],
            "Points": sum(line.row.points for _, line in self.seasons),
            "Titles": len(self.titles),
        }

    @property
    def team(self) -> str:
        """A racer's, as the tables of their latest season have it."""
        latest = self.seasons and self.seasons[0][0].standings.season
        teams = (line.row.team for it, line in self.seasons if it.standings.season == latest)
        return next(filter(None, teams), "")

    @property
    def members(self) -> list["Competitor"]:
        """A team's racers with their results for it, the latest first."""
        members: dict[str, Competitor] = {}
        for race, result in self.results[::-1]:
            member = members.setdefault(result.racer, Competitor(result.racer, result.racer))
            member.results.append((race, result))
        return list(members.values())


class Feat(Struct, frozen=True):
    """One line of a list of records."""

    figure: int
    racer: str
    season: Championship | None = None


class History:
    """All of a league's races, under the names that its tables show."""

    def __init__(self, league: League, sheets: Sequence[Sheet]) -> None:
        self._league, self.finder = league, Finder(league, [])
        self._racers: dict[str, Competitor] = {}
        self._teams: dict[str, Competitor] = {}
        self.racer, self.team = cache(self._racer), cache(self._team)
        self._scored_for: dict[tuple[int, str], str] = {}
        """C4: by race and racer, the team that got the points."""
        # By number, so that an older race which is added later changes nobody's first name.
        shown = {it.number: self._shown(it) for it in sorted(sheets, key=lambda it: it.number)}
        for game in league.career_games:
            for entry in league.career_book(game).entries:
                self.racer(entry.deed.racer)

        stored = defaultdict[tuple[str, str], list[Sheet]](list)
        self.races = [shown[sheet.number] for sheet in in_order_run(sheets)]
        for sheet in sheets:
            stored[sheet.game, sheet.terms.season].append(sheet)
        for adjustment in league.seasons.adjustments:
            stored.setdefault((adjustment.game, adjustment.season), [])

        latest_first = dict.fromkeys(race.terms.season for race in self.races[::-1])
        self._latest = next(iter(latest_first), "")
        self.seasons: dict[str, list[Championship]] = {
            name: [
                self._championship(game, name, stored[game, name], shown)
                for game in league.games
                if (game, name) in stored
            ]
            for name in dict.fromkeys((league.season, *latest_first, *(it for _, it in stored)))
        }
        """The current one first, even if it has no race yet, and then the latest."""
        self.championships = [each for season in self.seasons.values() for each in season]
        self.season_of = {race.number: it for it in self.championships for race in it.races}
        self._share_out()

    def _share_out(self) -> None:
        """Gives each racer and team their own results, and their lines of the tables."""
        for race in self.races:
            for result in race.entrants:
                self.racer(result.racer).results.append((race, result))
                scored_for = self._scored_for.get((race.number, result.racer))
                if team := scored_for if race.scores else result.team:
                    self.team(team).results.append((race, result))
        for each in self.championships:
            for competitor, lines in ((self.racer, each.racers), (self.team, each.teams)):
                for line in lines:
                    competitor(line.row.name).seasons.append((each, line))
                    if line.row.team:  # After a transfer, it may have yet to race.
                        self.team(line.row.team)

    @property
    def racers(self) -> list[Competitor]:
        return list(self._racers.values())

    @property
    def teams(self) -> list[Competitor]:
        return list(self._teams.values())

    @property
    def in_view(self) -> list[Championship]:
        """Those of the current season or, until it has a result, of the one before."""
        return next((its for its in self.seasons.values() if any(it.rounds for it in its)), [])

    def by_season(self, results: Sequence[Raced]) -> list[tuple[Championship, list[Raced]]]:
        """The latest season first."""
        grouped = defaultdict(list)
        for each in results:
            grouped[self.season_of[each[0].number]].append(each)
        return [(season, grouped[season]) for season in self.championships if season in grouped]

    def rivals(self, racer: Competitor) -> list[Rivalry]:
        finished = [each for each in racer.results if each[0].status == "finished"]
        return self.finder.rivals(finished)

    def _racer(self, name: str) -> Competitor:
        key = self._league.players.key(name)
        if key not in self._racers:
            shown = self._league.names.shown(self._league.players.main_name(name), "player")
            self._racers[key] = Competitor(shown, name)
        return self._racers[key]

    def _team(self, name: str) -> Competitor:
        shown = self._league.names.shown(name, "team")
        return self._teams.setdefault(shown.casefold(), Competitor(shown, name))

    def _shown(self, sheet: Sheet) -> Sheet:
        def shown(result: Result) -> Result:
            racer = self.racer(result.racer).name
            mount = self._league.names.shown(result.mount, "mount", result.racer)
            team = result.team and self.team(result.team).name
            return replace(result, racer=racer, mount=mount, team=team)

        host = self._league.names.shown(sheet.host, "player")
        entrants, uncorrected = ([*map(shown, it)] for it in (sheet.entrants, sheet.uncorrected))
        return replace(sheet, host=host, entrants=entrants, uncorrected=uncorrected)

    def _championship(
        self, game: str, season: str, stored: list[Sheet], shown: dict[int, Sheet], cup: str = ""
    ) -> Championship:
        league = self._league
        found = standings(league, game, season, stored, cup)
        is_past = season != self._latest or all(it.channel == SPREADSHEET for it in stored)
        is_open = season != league.season and is_past and not champions(found.tables.racers)
        # C2 gives it to its leaders, unless it was to have more races.
        if is_open and len(rounds_among(stored)) >= max(1, league.seasons.named(season).races):
            found = replace(found, tables=crowned(found.tables), has_ended=True)
        races = [shown[sheet.number] for sheet in in_order_run(stored)]
        rounds = rounds_among(races, cup)
        whole = Championship(
            found, races, rounds, *self._lines(found, rounds), is_left_open=is_open
        )
        if not cup:
            whole.adjustments = [
                replace(league.names.shown(it), racer=self.racer(it.racer).name)
                for it in league.seasons.adjustments
                if (it.game, it.season) == (game, season)
            ]
            raced = {sheet.division for sheet in rounds}
            cups = (it for it in league.games[game].divisions if it in raced)
            whole.cups = [self._championship(game, season, stored, shown, it) for it in cups]
        return whole

    def _lines(self, found: Standings, rounds: list[Sheet]) -> tuple[list[Line], list[Line]]:
        racers, teams = (
            {row.name: Line(row, [None] * len(rounds)) for row in rows}
            for rows in (found.tables.racers, found.tables.teams)
        )
        statuses = [{it.racer: it.status for it in race.entrants} for race in rounds]
        by_racer = defaultdict[str, list[Score]](list)
        for score in found.scores:
            by_racer[score.racer].append(score)
        for name, own in by_racer.items():
            line, counted = racers[name], as_counted(own, len(rounds), found.rules.drop_worst)
            for score, kept in zip(own, counted, strict=True):
                if cell := _add(line, score):
                    cell.status = statuses[(score.race or 0) - 1][self.racer(name).name]
                    cell.is_dropped = kept.points != score.points
            for team, scores in by_team(counted, line.row.team):
                for score in scores:
                    if _add(teams[team], score) and not found.division:
                        race = rounds[(score.race or 0) - 1]
                        self._scored_for[race.number, self.racer(name).name] = team
        return list(racers.values()), list(teams.values())

    def records(self, game: str) -> dict[str, list[tuple[int, Feat]]]:
        """Under each heading, the best few in a game, with their places."""
        feats = defaultdict[str, list[Feat]](list)
        for racer in self.racers:
            places, name = racer.places(game), racer.name
            seasons = [each for each in racer.seasons if each[0].standings.game == game]
            rows = [line.row for _, line in seasons]
            streaks = (len(list(run)) for place, run in groupby(places) if place == 1)
            overall = {
                "Titles": len(champions(rows)),
                "Wins": places.count(1),
                "Podiums": sum(map(places.count, (1, 2, 3))),
                "Points": sum(row.points for row in rows),
                "Starts": len(places),
                "Wins in a row": max((it for it in streaks if it > 1), default=0),
            }
            for heading, figure in overall.items():
                feats[heading].append(Feat(figure, name))
            for season, line in seasons:
                feats["Wins in a season"].append(Feat(line.row.wins, name, season))
                feats["Points in a season"].append(Feat(line.row.points, name, season))
        return {heading: best for heading, each in feats.items() if (best := list(_best(each)))}


def _add(line: Line, score: Score) -> Cell | None:
    """Gives the cell that a score has gone in, unless it was a host's."""
    if score.race is None:
        line.adjusted += score.points
        return None
    cell = line.cells[score.race - 1] = line.cells[score.race - 1] or Cell(0, None)
    cell.points += score.points
    cell.place = min(filter(None, (cell.place, score.place)), default=None)
    return cell


def _best(feats: Iterable[Feat]) -> Iterator[tuple[int, Feat]]:
    """Of those who are level, none is left out while another is shown, within reason."""
    ranked = placed((-feat.figure, feat) for feat in feats if feat.figure > 0)
    shown = 0
    for place, level in groupby(ranked, key=lambda each: each[0]):
        holders = list(level)
        shown += len(holders)
        if place > _RECORD_HOLDERS or (place > 1 and shown > _RECORD_HOLDERS + 2):
            return
        yield from holders
