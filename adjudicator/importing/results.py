"""Results from a spreadsheet, for seasons with no logs."""

import re
import unicodedata
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from adjudicator.championship.places import points_for
from adjudicator.errors import BadInput
from adjudicator.games.play import Result, Status
from adjudicator.referee.facts import Profile
from adjudicator.league.league import League
from adjudicator.referee.sheet import Sheet
from adjudicator.store.league_file import LeagueFile
from adjudicator.store.record import SPREADSHEET
from parsers import spreadsheet
from parsers.text import NAME_LIMIT

_COLUMNS = {
    "race": ("race name", "event", "grand prix"),
    "place": ("position", "pos", "result", "rank", "finish"),
    "racer": ("driver", "player", "name", "racer name"),
    "team": ("constructor", "team name"),
    "season": ("year",),
}
# A spreadsheet that we wrote has a quote before whatever could be a formula.
_FORMULA_GUARD = re.compile(r"""(?<![^;])'(?=[ "]*[-=+@])""")
_PLACE = re.compile(r"(?:[=#pt]\s?)?0*([1-9][0-9]{0,3})(?:st|nd|rd|th|\.|[.,]0+)?=?")
_NO_PLACE: dict[str, Status] = {
    **dict.fromkeys("dnf dns nc dnq dnp dnpq ret retired out wd".split(), "dnf"),
    **dict.fromkeys("dq dsq disqualified ex".split(), "dq"),
}

Races = dict[tuple[str, str], list[Result]]
"""By season, which may be blank, and name."""


def read_results(path: Path, encoding: str) -> Races:
    try:
        rows = spreadsheet.read(
            spreadsheet.load(path), _COLUMNS, ("race", "place", "racer"), encoding
        )
    except spreadsheet.SheetError as problem:
        raise BadInput(f"{path}: {problem}.") from None
    races: Races = {}
    spellings: dict[tuple[str, str], str] = {}
    entered: set[tuple[str, str, str]] = set()
    for number, typed in rows:
        # A name that is typed again and again is not typed the same way every time.
        cells = {
            column: spellings.setdefault((column, _loosely(text)), _FORMULA_GUARD.sub("", text))
            for column, text in typed.items()
        }
        try:
            result = _result(cells)
            race = cells.get("season", ""), cells["race"]
            if (*race, result.racer) in entered:
                raise ValueError(
                    f"{result.racer} is in {cells['race']} twice. Give each race its own name"
                )
        except ValueError as problem:
            raise BadInput(f"{path}: row {number}: {problem}. Nothing was stored.") from None
        entered.add((*race, result.racer))
        races.setdefault(race, []).append(result)
    if not races:
        raise BadInput(f"{path}: it has no rows of results.")
    return races


def _loosely(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


def _result(cells: dict[str, str]) -> Result:
    for column in ("race", "racer"):
        if not 0 < len(cells.get(column, "")) <= NAME_LIMIT:
            raise ValueError(f"its {column} needs a name of 1 to {NAME_LIMIT} characters")
    for column in ("team", "season"):
        if len(cells.get(column, "")) > NAME_LIMIT:
            raise ValueError(f"its {column} has over {NAME_LIMIT} characters")
    written = cells.get("place", "")
    place, status = (
        _PLACE.fullmatch(written.lower()),
        _NO_PLACE.get(written.lower().replace(".", "")),
    )
    if not (place or status):
        raise ValueError(
            f'its place is "{written[:20]}", and must be a number, or such as DNF or DSQ'
        )
    racer, team = cells["racer"], cells.get("team", "")
    return Result(racer, int(place[1]) if place else None, status or "finished", 0, "", team)


def import_results(
    league_file: LeagueFile, league: League, path: Path, races: Races, game: str, season: str
) -> list[Sheet]:
    """Gives the races that are new. To be called inside a transaction."""
    added = []
    for (own_season, name), results in races.items():
        season_name = league.season_named(season or own_season or league.season).name
        if len({league.key(result.racer) for result in results}) < len(results):
            raise BadInput(f"{path}: {name} has one player under two names. Nothing was stored.")
        sheet = _sheet(league, game, season_name, name, results)
        stored = league_file.record.results_named(game, season_name, name)
        if not stored:
            league.last_race_number += 1
            league_file.put_sheets([sheet])
            added.append(sheet)
            _introduce(league, sheet)
        elif all(_places(other, league) != _places(sheet, league) for other in stored):
            raise BadInput(
                f"{path}: the league has another result for {name} in {season_name}, so nothing "
                "was stored. Rename the race, or give another --season."
            )
    return added


def _sheet(league: League, game: str, season: str, name: str, results: list[Result]) -> Sheet:
    terms = replace(league.terms(game), season=season)
    scored = [replace(r, points=points_for(r.place, terms.switches["points"])) for r in results]
    return Sheet(
        number=league.last_race_number + 1,
        channel=SPREADSHEET,
        game=game,
        name=name,
        course="from a spreadsheet",
        division="",
        status="finished",
        terms=terms,
        host="a host",
        opened_at=datetime.now().replace(microsecond=0),
        log=None,
        series="",
        entrants=sorted(scored, key=lambda result: result.place or len(results) + 10**4),
    )


def _introduce(league: League, sheet: Sheet) -> None:
    """So that a host can name its racers. It seats nobody in today's teams."""
    for result in sheet.entrants:
        if league.profile(sheet.game, result.racer) is None:
            league.note(Profile(league.last_ruling_id, sheet.game, "", result.racer, "", ""))


def _places(sheet: Sheet, league: League) -> set[tuple[str, int | None]]:
    return {(league.key(result.racer), result.place) for result in sheet.entrants}
