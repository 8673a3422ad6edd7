"""A season's tables, from the league's finished races and what hosts gave or took."""

from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from adjudicator.championship.tables import Score, SeasonRules, Tables, tables
from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import Result
from adjudicator.league.league import League
from adjudicator.referee.sheet import Sheet

ROUNDS_SHOWN = 14


class Round(Struct, frozen=True):
    number: int
    """Within the season."""
    title: str
    results: dict[str, Result]
    """By the racer's name in the table."""


class Standings(Struct, frozen=True):
    game: str
    season: str
    division: str
    rules: SeasonRules
    tables: Tables
    latest_rounds: list[Round]


def standings(
    league: League, game: str, season: str, sheets: Sequence[Sheet], division: str = ""
) -> Standings:
    """A division's table has only its own races, and no points that a host gave or took."""
    finished = [
        sheet
        for sheet in sheets
        if sheet.status == "finished"
        and sheet.game == game
        and sheet.terms.season == season
        and sheet.division is not None
        and division in ("", sheet.division)
    ]
    players: dict[str, str] = {}
    teams: dict[str, str] = {}

    @cache
    def player(name: str) -> str:
        return players.setdefault(league.players.key(name), league.players.main_name(name))

    @cache
    def team(name: str) -> str:
        return teams.setdefault(name.casefold(), name)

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
    switches = finished[-1].terms.switches if is_over else league.settings.switches_for(game)
    races = 0 if division else league.seasons.named(season).races
    rules = SeasonRules(switches["points"], switches["drop_worst"], GAMES[game].team_seats, races)
    rounds = [
        Round(number, sheet.title, {player(result.racer): result for result in sheet.entrants})
        for number, sheet in list(enumerate(finished, 1))[-ROUNDS_SHOWN:]
    ]
    return Standings(game, season, division, rules, tables(scores, rules, seats), rounds)
