"""The league as a static site."""

import re
from collections.abc import Callable
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.league.league import League
from adjudicator.league.standings import standings
from adjudicator.output.views import is_public, view_of
from adjudicator.output.web import render, style
from adjudicator.race.sheet import Sheet
from adjudicator.store.record import Record

_OURS = b'<meta name="generator" content="adjudicator">'
_OF_A_RACE = re.compile(r"race-\d+\.html|season-from-race-\d+\.png")


def publish(
    record: Record, league: League, folder: Path, progress: Callable[[float], None]
) -> Path:
    """Writes the whole league as a static site, and gives its front page."""
    from adjudicator.output.pictures import season_picture

    index = folder / "index.html"
    if index.exists() and _OURS not in index.read_bytes():
        raise BadInput(f"{index}: this is some other site's page. Publish to a folder of its own.")
    (folder / "static").mkdir(parents=True, exist_ok=True)
    (folder / "static" / "old.css").write_bytes(style("old").encode())

    # Races may have gone since it was last published, and their pages would keep old names.
    for page in [path for path in folder.iterdir() if _OF_A_RACE.fullmatch(path.name)]:
        page.unlink()

    sheets, seasons, shown = (
        record.sheets(),
        dict[tuple[str, str], list[Sheet]](),
        league.names.shown,
    )
    for done, sheet in enumerate(sheets):
        progress(done / len(sheets))
        seasons.setdefault((sheet.game, sheet.terms.season), []).append(sheet)
        race = record.race(sheet)
        rulings = race.record if race else record.rulings_in(sheet.number)
        public = [r for r in rulings if (is_public(r, race, league) if race else r.reason is None)]
        view = race and view_of(race, league)
        html = render("race.html", sheet=shown(sheet), view=view, rulings=shown(public))
        (folder / f"race-{sheet.number}.html").write_bytes(html.encode())

    sections = []
    for own in sorted(seasons.values(), key=lambda own: -own[-1].opening):
        tables = standings(league, own[0].game, own[0].terms.season, own)
        picture = f"season-from-race-{own[0].number}.png" if tables.tables.racers else None
        if picture:
            (folder / picture).write_bytes(season_picture(tables))
        sections.append((tables, picture, shown(own[::-1])))
    index.write_bytes(render("index.html", sections=sections).encode())
    return index


def sites_in(folder: Path) -> list[Path]:
    """The sites that have been published in a folder, at any depth."""
    return [index.parent for index in folder.rglob("index.html") if _OURS in index.read_bytes()]
