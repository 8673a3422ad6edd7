"""Results and rosters from spreadsheets, for seasons and careers that have no logs."""

import re
import unicodedata
from datetime import date, timedelta
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import Result, Status
from adjudicator.settings.model import Settings
from parsers import spreadsheet
from parsers.declarations import GameAct
from parsers.text import NAME_LIMIT

_COLUMNS = {
    "race": ("race name", "event", "grand prix"),
    "place": ("position", "pos", "result", "rank", "finish"),
    "racer": ("driver", "player", "name", "racer name"),
    "team": ("constructor", "team name"),
    "season": ("year",),
    "date": ("race date",),
}
# A spreadsheet that we wrote has a quote before whatever could be a formula.
_FORMULA_GUARD = re.compile(r"""(?<![^;])'(?=[ "]*[-=+@])""")
_PLACE = re.compile(r"(?:[=#pt]\s?)?0*([1-9][0-9]{0,3})(?:st|nd|rd|th|\.|[.,]0+)?=?")
_NO_PLACE: dict[str, Status] = {
    **dict.fromkeys("dnf dns nc dnq dnp dnpq ret retired out wd".split(), "dnf"),
    **dict.fromkeys("dq dsq disqualified ex".split(), "dq"),
}

Races = dict[tuple[str, str, date | None], list[Result]]
"""By season, name and date. Only the name is always there."""


def read_results(path: Path, encoding: str) -> Races:
    try:
        rows = spreadsheet.read(
            spreadsheet.load(path), _COLUMNS, ("race", "place", "racer"), encoding
        )
    except spreadsheet.SheetError as problem:
        raise BadInput(f"{path}: {problem}.") from None
    races: Races = {}
    spellings: dict[tuple[str, str], str] = {}
    entered: set[tuple[str, str, date | None, str]] = set()
    dates = spreadsheet.dates({cells.get("date", "") for _, cells in rows})
    days: dict[tuple[str, str], date | None] = {}
    for number, typed in rows:
        # A name that is typed again and again is not typed the same way every time.
        cells = {
            column: spellings.setdefault((column, _loosely(text)), _FORMULA_GUARD.sub("", text))
            for column, text in typed.items()
        }
        try:
            result = _result(cells)
            name, written = (cells.get("season", ""), cells["race"]), typed.get("date")
            # A date may be on only the first of a race's rows.
            days[name] = _day(written, dates[written]) if written else days.get(name)
            race = *name, days[name]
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
    if all(day for *_, day in races):
        return dict(sorted(races.items(), key=lambda race: race[0][2] or date.min))
    return races


def _day(written: str, meanings: set[date]) -> date:
    if len(meanings) != 1:
        problem = "could be day or month first" if meanings else "is not one"
        raise ValueError(f'its date, "{written[:20]}", {problem}. Write it as in 2010-03-14')
    if not date(1900, 1, 1) <= min(meanings) <= date.today() + timedelta(days=1):
        raise ValueError(f'its date, "{written[:20]}", must be from 1900 to today')
    return min(meanings)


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


def read_roster(path: Path, settings: Settings) -> dict[int, GameAct]:
    """By row. The headings say which game it is for."""
    try:
        data, problems = spreadsheet.load(path), []
    except spreadsheet.SheetError as problem:
        raise BadInput(f"{path}: {problem}.") from None
    encoding = settings.reading.encoding
    for roster in filter(None, (settings.games[name].roster for name in GAMES)):
        try:
            rows = spreadsheet.read(data, roster.columns, roster.required, encoding)
        except spreadsheet.SheetError as problem:
            problems.append(str(problem))
            continue
        acts, seen = {}, dict[tuple[str, ...], int]()
        for number, cells in rows:
            identity = tuple(cells.get(column, "").casefold() for column in roster.required)
            try:
                if (first := seen.setdefault(identity, number)) != number:
                    raise ValueError(f"it repeats row {first}")
                acts[number] = roster.read(cells)
            except ValueError as problem:
                raise BadInput(f"{path}: row {number}: {problem}. Nothing was stored.") from None
        return acts
    raise BadInput(f"{path}: {', and '.join(dict.fromkeys(problems))}.")
