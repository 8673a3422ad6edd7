"""A season's tables, from the league's finished races and what hosts gave or took."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.play import Result
from adjudicator.league.league import League
from adjudicator.race.sheet import Sheet, in_order_run, placed

Title = Literal["clinched", "can win", "cannot win"]


class Score(Struct, frozen=True, gc=False):
    """What one racer got from one race or, with no race, from a host."""

    race: int | None
    racer: str
    team: str | None
    """Blank if they had none, and None if theirs could not score."""
    place: int | None
    points: int


class SeasonRules(Struct, frozen=True):
    points: Sequence[int]
    drop_worst: int
    team_seats: int | None
    races: int = 0
    """How many the season has, or 0 if that is not set."""


class Row(Struct, frozen=True):
    place: int
    name: str
    points: int
    wins: int
    countback: bool
    """Another has the same points, and countback parted them."""
    title: Title | None
    team: str = ""
    movement: int | None = 0
    """Places gained in the latest race. None for a newcomer."""


class Tables(Struct, frozen=True):
    races_run: int
    racers: list[Row]
    teams: list[Row]


def champions(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.title == "clinched"]


class _Tally(Struct):
    points: int = 0
    places: list[int] = []

    def add(self, scores: Sequence[Score]) -> "_Tally":
        self.points += sum([score.points for score in scores])
        self.places += [score.place for score in scores if score.place]
        return self

    def rank(self) -> tuple[float, ...]:
        # Sorted places compare as countback does, once running out of them is the worst of all.
        return (-self.points, *sorted(self.places), float("inf"))


def tables(scores: Sequence[Score], rules: SeasonRules, seats: Mapping[str, str]) -> Tables:
    """`scores` are in order, and `seats` gives each racer's team today."""
    now = _tables(scores, rules, seats)
    if now.races_run < 2:
        return now
    latest = max(score.race or 0 for score in scores)
    earlier = [score for score in scores if score.race != latest]
    before = _tables(earlier, replace(rules, races=0), seats)
    return Tables(now.races_run, _moved(now.racers, before.racers), _moved(now.teams, before.teams))


def _moved(rows: list[Row], before: list[Row]) -> list[Row]:
    was = {row.name: row.place for row in before}
    return [replace(r, movement=was[r.name] - r.place if r.name in was else None) for r in rows]


def _tables(scores: Sequence[Score], rules: SeasonRules, seats: Mapping[str, str]) -> Tables:
    races_run = len({score.race for score in scores} - {None})
    by_racer: dict[str, list[Score]] = defaultdict(list)
    for score in scores:
        by_racer[score.racer].append(score)

    racers: dict[str, _Tally] = {}
    teams: dict[str, _Tally] = defaultdict(_Tally)
    for name, own in by_racer.items():
        racers[name] = _Tally().add(counted := as_counted(own, races_run, rules.drop_worst))
        for team, scores_there in by_team(counted, seats.get(name)):
            teams[team].add(scores_there)

    racer_titles = team_titles = None
    if rules.races:
        left = max(0, rules.races - races_run)
        racer_titles = _racer_titles(by_racer, races_run, left, rules)
        team_titles = _team_titles(teams, left, rules)
    return Tables(races_run, _rows(racers, racer_titles, seats), _rows(teams, team_titles, {}))


def by_team(own: Sequence[Score], seat: str | None) -> Iterator[tuple[str, list[Score]]]:
    """C4: the teams that one racer's scores go to."""
    first_team = next((score.team for score in own if score.team), seat)
    for scored_for, scores_there in groupby(own, key=attrgetter("team")):
        if scored_for is not None and (team := scored_for or first_team):
            yield team, list(scores_there)


def as_counted(own: list[Score], races_run: int, drop_worst: int) -> list[Score]:
    """C6: the worst scores are worth nothing, though their places still count for countback."""
    if not drop_worst:
        return own
    raced = sorted((score for score in own if score.race is not None), key=lambda s: s.points)
    dropped = set(raced[: max(0, drop_worst - (races_run - len(raced)))])
    return [replace(score, points=0) if score in dropped else score for score in own]


def _racer_titles(
    by_racer: Mapping[str, list[Score]], races_run: int, left: int, rules: SeasonRules
) -> dict[str, Title]:
    wins = [Score(-n - 1, "", "", 1, max(rules.points, default=0)) for n in range(left)]

    def final(own: list[Score]) -> _Tally:
        return _Tally().add(as_counted(own, races_run + left, rules.drop_worst))

    best = {name: final(own + wins) for name, own in by_racer.items()}
    worst = {name: final(own) for name, own in by_racer.items()}
    return _titles(best, worst, newcomer=final(wins))


def _team_titles(teams: Mapping[str, _Tally], left: int, rules: SeasonRules) -> dict[str, Title]:
    top_places = rules.points[: rules.team_seats]
    sweep = _Tally(left * sum(top_places), left * list(range(1, len(top_places) + 1)))
    best = {n: _Tally(t.points + sweep.points, t.places + sweep.places) for n, t in teams.items()}
    return _titles(best, teams, newcomer=sweep)


def _titles(
    best: Mapping[str, _Tally], worst: Mapping[str, _Tally], newcomer: _Tally
) -> dict[str, Title]:
    """C7: one can win if, by winning all that is left, one matches a leader who scores no more."""
    to_beat = min((tally.rank() for tally in worst.values()), default=())
    contenders = [name for name, tally in best.items() if tally.rank() <= to_beat]
    decided = len(contenders) == 1 and (not newcomer.places or newcomer.rank() > to_beat)
    title: Title = "clinched" if decided else "can win"
    return {name: title if name in contenders else "cannot win" for name in best}


def _rows(
    tallies: Mapping[str, _Tally], titles: Mapping[str, Title] | None, teams: Mapping[str, str]
) -> list[Row]:
    order = list(placed((tallies[name].rank(), name) for name in sorted(tallies, key=str.casefold)))
    places_on = Counter(points for _, points in {(at, tallies[n].points) for at, n in order})
    return [
        Row(
            place,
            name,
            tallies[name].points,
            wins=tallies[name].places.count(1),
            countback=places_on[tallies[name].points] > 1,
            title=titles[name] if titles else None,
            team=teams.get(name, ""),
        )
        for place, name in order
    ]


ROUNDS_SHOWN = 14


class Round(Struct, frozen=True):
    number: int
    """Within the season."""
    title: str
    results: dict[str, Result]
    """By the racer's name in the table."""


class Standings(Struct, frozen=True):
    game: str
    game_title: str
    season: str
    division: str
    rules: SeasonRules
    tables: Tables
    latest_rounds: list[Round]
    has_ended: bool = False
    scores: Sequence[Score] = ()
    """What the tables are summed from."""


def rounds_among(sheets: Iterable[Sheet], division: str = "") -> list[Sheet]:
    """Those of a season's races that score, in the order that they were run."""
    return in_order_run(it for it in sheets if it.scores and division in ("", it.division))


def standings(
    league: League,
    game: str,
    season: str,
    sheets: Sequence[Sheet],
    division: str = "",
    *,
    is_whole: bool = True,
) -> Standings:
    """A division's table has only its own races, and no points that a host gave or took.

    Only the tables of a whole season name its champions.
    """
    own = (sheet for sheet in sheets if sheet.game == game and sheet.terms.season == season)
    finished = rounds_among(own, division)
    shown = league.names.shown
    players: dict[str, str] = {}
    teams: dict[str, str] = {}

    @cache
    def player(name: str) -> str:
        main_name = league.players.main_name(name)
        return players.setdefault(main_name.casefold(), shown(main_name, "player"))

    @cache
    def team(name: str) -> str:
        return teams.setdefault(name.casefold(), shown(name, "team"))

    scores = [
        Score(
            round_number,
            player(result.racer),
            None if result.team in sheet.terms.dormant_teams else team(result.team),
            result.place,
            result.points,
        )
        for round_number, sheet in enumerate(finished, 1)
        for result in sheet.entrants
    ]
    scores += (
        Score(None, player(adjustment.racer), team(adjustment.team), None, adjustment.points)
        for adjustment in league.seasons.adjustments
        if (adjustment.game, adjustment.season) == (game, season) and not division
    )
    seats = {score.racer: score.team for score in scores if score.team and score.race}
    seats |= {
        player(p.racer): team(p.team) for p in league.seasons.profiles(game) if p.season == season
    }

    # A season that is over keeps the switches that it ended under.
    is_over = bool(finished) and season != league.season
    played = finished[-1].played if is_over else league.games[game]
    switches = finished[-1].terms.switches if is_over else league.settings.switches_for(played)
    races = 0 if division else league.seasons.named(season).races
    rules = SeasonRules(switches["points"], switches["drop_worst"], played.team_seats, races)
    rounds = [
        Round(number, sheet.title, {player(it.racer): shown(it) for it in sheet.entrants})
        for number, sheet in list(enumerate(finished, 1))[-ROUNDS_SHOWN:]
    ]
    found = tables(scores, rules, seats)
    if has_ended := is_whole and league.seasons.has_ended(season):
        found = crowned(found)
    return Standings(game, played.title, season, division, rules, found, rounds, has_ended, scores)


def crowned(tables: Tables) -> Tables:
    """C8: a tie that countback has left is a shared title."""
    racers, teams = (
        [replace(row, title="clinched" if row.place == 1 else "cannot win") for row in rows]
        for rows in (tables.racers, tables.teams)
    )
    return Tables(tables.races_run, racers, teams)
