"""Races, rulings and tables as plain text."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from adjudicator.championship.tables import Row
from adjudicator.games.catalogue import GAMES
from adjudicator.games.prose import counted
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Sheet
from adjudicator.referee.standings import Standings


def columns(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Numbers go to the right, and a column with nothing in it is left out."""
    padded = []
    for title, *cells in zip(heading, *rows, strict=True):
        texts = ["" if cell is None else str(cell) for cell in cells]
        if any(texts):
            width = max(map(cell_len, (title, *texts)))
            pad = str.rjust if any(isinstance(cell, int) for cell in cells) else str.ljust
            padded.append([pad(t, width - cell_len(t) + len(t)) for t in (title, *texts)])
    return [f"  {'  '.join(line)}".rstrip() for line in zip(*padded, strict=True)]


def ruling_line(ruling: Ruling, file: str = "") -> str:
    source = f"line {ruling.line}" if ruling.line else ruling.origin.via
    verdict = f"Refused ({ruling.reason}): " if ruling.reason else ""
    struck = "[Struck] " if ruling.struck_by else ""
    where = f"{file} {source}" if file and ruling.line else source
    words = f"{struck}{verdict}{ruling.message}"
    return f"{ruling.origin.at:%H:%M:%S}  {where:<9}  {ruling.rule:<3}  {words}"


def race_list(sheets: Sequence[Sheet]) -> list[str]:
    rows = (
        (
            sheet.number,
            f"{sheet.opened_at:%Y-%m-%d %H:%M}",
            sheet.game,
            sheet.terms.season,
            sheet.title,
            sheet.status,
            len(sheet.entrants),
            ", ".join(result.racer for result in sheet.entrants if result.place == 1),
        )
        for sheet in sheets
    )
    return columns(("No.", "Opened", "Game", "Season", "Race", "Status", "Racers", "Winner"), rows)


def race_heading(sheet: Sheet) -> list[str]:
    return [
        f"{sheet.number}. {sheet.title}: {sheet.status}",
        f"  {GAMES[sheet.game].title}, {sheet.course}",
        f"  Opened by {sheet.host}, {sheet.opened_at:%Y-%m-%d %H:%M}, in {sheet.terms.season}",
    ]


def results(sheet: Sheet) -> list[str]:
    if sheet.status != "finished":
        return columns(
            ("Entered", "Mount", "Team"), ((r.racer, r.mount, r.team) for r in sheet.entrants)
        )
    extras = list(sheet.entrants[0].extras)
    rows = (
        (r.place or r.status, r.racer, r.mount, r.team, *map(r.extras.get, extras), r.points)
        for r in sheet.entrants
    )
    return columns(("Place", "Racer", "Mount", "Team", *map(str.title, extras), "Points"), rows)


def standings_tables(standings: Standings) -> list[str]:
    tables, rules = standings.tables, standings.rules
    run = counted(tables.races_run, "race")
    if rules.races:
        run = f"{tables.races_run} of {counted(rules.races, 'race')}"
    dropped = f", without each racer's worst {rules.drop_worst}" if rules.drop_worst else ""
    cup = f", {standings.division} cup" if standings.division else ""
    lines = [f"{GAMES[standings.game].title}{cup}, {standings.season}: after {run}{dropped}"]
    for who, rows in (("Racer", tables.racers), ("Team", tables.teams)):
        if rows:
            cells = ((r.place, r.name, r.team, r.points, r.wins, remarks(r)) for r in rows)
            lines += ["", *columns(("Place", who, "Team", "Points", "Wins", ""), cells)]
    return lines


def remarks(row: Row) -> str:
    title = {"clinched": "champion", "can win": "can still win"}.get(row.title or "")
    return ", ".join(filter(None, (title, "by countback" if row.countback else None)))
