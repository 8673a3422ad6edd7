"""The whole league as files that any web host, or a browser by itself, can show."""

from collections.abc import Callable
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.pictures.season import season_picture
from adjudicator.posts.view import is_public, view_of
from adjudicator.league.league import League
from adjudicator.referee.sheet import Sheet
from adjudicator.league.standings import standings
from adjudicator.store.record import Record
from adjudicator.web.pages import STATIC, render

_OURS = b'<meta name="generator" content="adjudicator">'


def publish(
    record: Record, league: League, folder: Path, progress: Callable[[float], None]
) -> Path:
    """Gives the front page."""
    index = folder / "index.html"
    if index.exists() and _OURS not in index.read_bytes():
        raise BadInput(f"{index}: this is some other site's page. Publish to a folder of its own.")
    (folder / "static").mkdir(parents=True, exist_ok=True)
    (folder / "static" / "adjudicator.css").write_bytes((STATIC / "adjudicator.css").read_bytes())

    sheets, seasons = record.sheets(), dict[tuple[str, str], list[Sheet]]()
    for done, sheet in enumerate(sheets):
        progress(done / len(sheets))
        seasons.setdefault((sheet.game, sheet.terms.season), []).append(sheet)
        race = record.race(sheet)
        rulings = race.record if race else record.rulings_in(sheet.number)
        public = [r for r in rulings if (is_public(r, race, league) if race else r.reason is None)]
        page = render("race.html", sheet=sheet, view=race and view_of(race, league), rulings=public)
        (folder / f"race-{sheet.number}.html").write_bytes(page.encode())

    sections = []
    for own in sorted(seasons.values(), key=lambda own: -own[-1].number):
        tables = standings(league, own[0].game, own[0].terms.season, own)
        picture = f"season-from-race-{own[0].number}.png" if tables.tables.racers else None
        if picture:
            (folder / picture).write_bytes(season_picture(tables))
        sections.append((tables, picture, own[::-1]))
    index.write_bytes(render("index.html", sections=sections).encode())
    return index
