"""Adds finished logs to a league: all of them, or on any error none."""

from collections.abc import Callable

from msgspec import Struct

from adjudicator.intake import batch
from adjudicator.intake.batch import FinishedLog
from adjudicator.referee.events import AlreadyRecorded
from adjudicator.referee.sheet import Sheet
from adjudicator.store.league_file import LeagueFile


class Imported(Struct):
    accepted: int = 0
    refused: int = 0
    races: dict[int, Sheet] = {}
    skipped: list[str] = []


def import_logs(
    league_file: LeagueFile, logs: list[FinishedLog], season: str, progress: Callable[[float], None]
) -> Imported:
    imported = Imported()
    with league_file.writing() as desk:
        league = desk.league
        current_season, is_history = league.season, batch.is_history(desk, logs)
        league.pinned_season = season and league.season_named(season).name
        for _, feed in batch.feeds(desk, logs, progress):
            for ruling in feed.rulings(finished=True):
                imported.accepted += ruling.reason is None
                imported.refused += ruling.reason is not None
                if ruling.events and isinstance(ruling.events[0], AlreadyRecorded):
                    imported.skipped.append(ruling.message)
            imported.races |= {n: race.sheet() for n, race in league.changed_races.items()}
            league_file.save(desk)
        if season and imported.races:
            league.set_season(league.last_ruling_id, season)
        if is_history and league.season != current_season:
            league.set_season(league.last_ruling_id, current_season)
        league.pinned_season = ""
    return imported
