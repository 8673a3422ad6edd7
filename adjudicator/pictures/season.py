"""A season's tables, with each racer's points in the latest rounds."""

from msgspec.structs import replace

from adjudicator.championship.tables import Row
from adjudicator.games.play import Result
from adjudicator.games.prose import counted
from adjudicator.pictures import canvas as look
from adjudicator.pictures.canvas import HEADER, MARGIN, WIDTH, Canvas
from adjudicator.pictures.fonts import legible
from adjudicator.posts import layout
from adjudicator.league.standings import Standings

_MOST_RACERS, _MOST_TEAMS = 30, 10
_PITCH, _HEADING = 44, 44
_NAMES, _ROUNDS_END = MARGIN + 92, WIDTH - MARGIN - 100
_TITLE_COLOURS = {"clinched": look.AMBER, "can win": look.GREEN}


def season_picture(standings: Standings) -> bytes:
    tables, rounds = standings.tables, standings.latest_rounds
    racers, teams = tables.racers[:_MOST_RACERS], tables.teams[:_MOST_TEAMS]
    teams_top = HEADER + _HEADING + _PITCH * len(racers) + 20
    bottom = teams_top + (_HEADING + _PITCH * len(teams) if teams else -20)
    title = layout.season_title(replace(standings, season=legible(standings.season)))
    canvas = Canvas(bottom + 64, title, layout.progress(standings))

    cell = min(64, 588 // max(1, len(rounds)))
    first = _ROUNDS_END - cell * len(rounds)
    for index, y in enumerate(_rows(canvas, "RACERS", racers, HEADER, first - 16)):
        for column, round in enumerate(rounds):
            _result(canvas, round.results.get(racers[index].name), first + column * cell, y, cell)
    for column, round in enumerate(rounds):
        x, y = first + (column + 0.5) * cell, HEADER + _HEADING / 2
        canvas.text(x, y, f"R{round.number}", 14, look.FAINT, bold=True, align="centre")

    if teams:
        best = max(1, teams[0].points)
        for team, y in zip(teams, _rows(canvas, "TEAMS", teams, teams_top, 560), strict=True):
            colour = look.MEDALS.get(team.place, look.GROOVE)
            canvas.box(576, y - 6, (_ROUNDS_END - 579) * team.points / best, 12, colour, radius=6)

    left_out = len(tables.racers) - len(racers)
    key = "   ".join(f"R{round.number} {legible(round.title)}" for round in rounds)
    footer = f"And {counted(left_out, 'more racer')}  ·  " * bool(left_out) + key
    canvas.text(MARGIN, bottom + 32, footer, 15, look.FAINT, within=WIDTH - 2 * MARGIN)
    return canvas.png()


def _rows(canvas: Canvas, title: str, rows: list[Row], top: int, names_end: int) -> list[float]:
    """Draws what both tables have, and gives the middle of each row."""
    right = WIDTH - MARGIN
    canvas.text(_NAMES, top + _HEADING / 2, title, 14, look.FAINT, bold=True)
    canvas.text(right, top + _HEADING / 2, "POINTS", 14, look.FAINT, bold=True, align="right")
    middles = [top + _HEADING + (index + 0.5) * _PITCH for index in range(len(rows))]
    for y in middles[::2]:
        canvas.box(MARGIN - 12, y - _PITCH / 2, WIDTH - 2 * MARGIN + 24, _PITCH, look.PANEL)
    for row, y in zip(rows, middles, strict=True):
        canvas.place(MARGIN + 14, y, row.place)
        colour = look.FAINT if not row.movement else look.GREEN if row.movement > 0 else look.RED
        canvas.text(MARGIN + 58, y, layout.movement(row), 14, colour, align="centre")
        end = names_end
        if tag := _TITLE_COLOURS.get(row.title or ""):
            words = layout.remarks(row).partition(",")[0]
            end -= int(canvas.text(end, y, words, 14, tag, bold=True, align="right")) + 12
        name = legible(row.name)
        x = _NAMES + canvas.text(_NAMES, y, name, 21, bold=True, within=end - _NAMES) + 12
        if end - x > 50:
            canvas.text(x, y + 2, legible(row.team), 14, look.FAINT, within=end - x)
        canvas.text(right, y, str(row.points), 24, bold=True, align="right")
    return middles


def _result(canvas: Canvas, result: Result | None, x: float, y: float, width: int) -> None:
    if result is None:
        canvas.text(x + width / 2, y, "·", 16, look.FAINT, align="centre")
        return
    medal = look.MEDALS.get(result.place or 0)
    canvas.box(x + 3, y - 15, width - 6, 30, medal or look.GROOVE, radius=7)
    if result.place:
        ink = look.BACKGROUND if medal else look.INK
        canvas.text(x + width / 2, y, str(result.points), 17, ink, bold=bool(medal), align="centre")
    else:
        canvas.text(x + width / 2, y, result.status, 14, look.RED, align="centre")
