"""Finds the race or the table that a user asks for."""

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.output.views import RaceView, view_of
from adjudicator.referee.league import League, season_key
from adjudicator.referee.sheet import Sheet
from adjudicator.referee.standings import Standings, standings
from adjudicator.store.record import Record


def find_race(record: Record, wanted: str) -> Sheet:
    """By its number, its name, or a part of a name that no other has."""
    if wanted.isdecimal() and len(wanted) < 10 and (sheet := record.sheet(int(wanted))):
        return sheet
    sheets, key = record.sheets(), wanted.casefold()
    found = [sheet for sheet in sheets if sheet.title.casefold() == key] or [
        sheet for sheet in sheets if key in sheet.title.casefold() and not wanted.isdecimal()
    ]
    if not found:
        raise BadInput(f'The league has no race "{wanted}". `adjudicator races` lists them.')
    if len(found) > 1:
        numbers = ", ".join(str(sheet.number) for sheet in found[-20:])
        raise BadInput(f'Several races match "{wanted}". Give the number of one: {numbers}.')
    return found[0]


def find_view(record: Record, league: League, sheet: Sheet) -> RaceView | None:
    race = record.race(sheet)
    return view_of(race, league) if race else None


def find_standings(
    record: Record,
    league: League,
    game: str | None = None,
    season: str | None = None,
    division: str = "",
) -> Standings:
    if division:
        games = [game.name for game in GAMES.values() if division in game.divisions]
        if game and game not in games:
            raise BadInput(f"{GAMES[game].title} has no {division} cup.")
        game = game or games[0]
    game = game or record.latest_game() or next(iter(GAMES))
    raced = record.seasons(game)
    if season is None:
        # A game that has sat out the others' new season still shows its own last one.
        sat_out = raced and league.season not in raced and league.season in record.seasons()
        season = raced[-1] if sat_out else league.season
    known = {
        season_key(name): name for name in (*raced, *(s.name for s in league.seasons.values()))
    }
    known.setdefault(season_key(league.season), league.season)
    if season_key(season) not in known:
        names = ", ".join(f'"{name}"' for name in known.values())
        raise BadInput(f'The league has no season "{season}". It has {names}.')
    season = known[season_key(season)]
    return standings(league, game, season, record.sheets_of(game, season), division)
