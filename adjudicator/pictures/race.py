"""A race's lanes, with its landmarks and a tick where each racer stood after every stage."""

from collections.abc import Sequence

from adjudicator.games.catalogue import GAMES
from adjudicator.games.prose import counted
from adjudicator.pictures import canvas as look
from adjudicator.pictures.canvas import HEADER, MARGIN, WIDTH, Canvas, width_of
from adjudicator.pictures.fonts import initial, legible
from adjudicator.posts.colours import colours_of
from adjudicator.posts.view import Lane, RaceView
from adjudicator.referee.replay import Leg

_MOST_LANES = 40
_LEFT, _RIGHT = 390, 950
_RULER = 64


def race_picture(view: RaceView, legs: Sequence[Leg] = ()) -> bytes:
    sheet, lanes = view.sheet, view.lanes[:_MOST_LANES]
    pitch, top = 58 if len(lanes) <= 16 else 44, HEADER + _RULER
    bottom = top + pitch * len(lanes)
    facts = (
        GAMES[sheet.game].title,
        legible(sheet.terms.season),
        f"{sheet.opened_at:%d %B %Y}".lstrip("0"),
        view.state,
    )
    canvas = Canvas(bottom + 64, legible(sheet.title), "  ·  ".join(facts))

    for row in range(0, len(lanes), 2):
        canvas.box(MARGIN - 12, top + row * pitch, WIDTH - 2 * MARGIN + 24, pitch, look.PANEL)
    _course(canvas, view, top, bottom)
    colours = colours_of(view)
    for row, lane in enumerate(lanes):
        trail = {p.distance for leg in legs for _, p in leg.order if p.racer == lane.racer}
        middle = top + (row + 0.5) * pitch
        _label(canvas, view, lane, middle, roomy=pitch > 50)
        _lane(canvas, view, lane, middle, colours[lane.racer], trail if view.length else set())
        _score(canvas, view, lane, middle)

    left_out = len(view.lanes) - len(lanes)
    footer = f"And {counted(left_out, 'more racer')}  ·  " * bool(left_out) + sheet.course
    canvas.text(MARGIN, bottom + 32, footer, 16, look.FAINT, within=WIDTH - 2 * MARGIN)
    return canvas.png()


def _x(view: RaceView, distance: int) -> float:
    return _LEFT + view.share(distance) * (_RIGHT - _LEFT)


def _course(canvas: Canvas, view: RaceView, top: int, bottom: int) -> None:
    start, end = view.span
    step = next(s for s in (1, 2, 5, 10, 20, 50, 100, 200, 500, 10**6) if (end - start) / s <= 13)
    for distance in range(start + -start % step, end + 1, step):
        canvas.box(_x(view, distance), top, 1, bottom - top, look.GROOVE)
        canvas.text(_x(view, distance), top - 14, str(distance), 14, look.FAINT, align="centre")
    if view.length:
        for square in range((bottom - top) // 6):
            canvas.box(_RIGHT + square % 2 * 6, top + square * 6, 6, 6, look.FAINT)

    labelled_to = 0.0
    for mark in sorted(view.landmarks, key=lambda mark: mark.distance):
        left, right = _x(view, mark.distance), _x(view, mark.until or mark.distance)
        colour = look.GREEN if mark.until else look.AMBER
        if mark.until:
            canvas.box(left, top - 31, right - left, 4, colour, radius=2)
        for y in range(top, bottom, 10):
            canvas.box(left - 1, y, 2, 6, colour)
        middle, half = (left + right) / 2, width_of(mark.name, 15, True) / 2
        raised = middle - half < labelled_to
        canvas.text(
            middle, top - 44 - 17 * raised, mark.name, 15, colour, bold=True, align="centre"
        )
        labelled_to = 0 if raised else middle + half + 6


def _label(canvas: Canvas, view: RaceView, lane: Lane, y: float, *, roomy: bool) -> None:
    entrant = next(entrant for entrant in view.sheet.entrants if entrant.racer == lane.racer)
    below = "  ·  ".join(map(legible, filter(None, (lane.mount, entrant.team)))) if roomy else ""
    left, room = MARGIN + 44, _LEFT - MARGIN - 66
    canvas.place(MARGIN + 14, y, lane.place)
    ink = look.INK if lane.place else look.FAINT
    canvas.text(left, y - 9 * bool(below), legible(lane.racer), 21, ink, bold=True, within=room)
    canvas.text(left, y + 14, below, 14, look.FAINT, within=room)


def _lane(
    canvas: Canvas, view: RaceView, lane: Lane, y: float, colour: str, trail: set[int]
) -> None:
    x, colour = _x(view, lane.distance), colour if lane.place else "#5b637a"
    canvas.box(_LEFT, y - 4, _RIGHT - _LEFT, 8, look.GROOVE)
    canvas.box(_LEFT, y - 4, x - _LEFT, 8, colour)
    for distance in trail:
        canvas.dot(_x(view, distance), y, 6, colour)
    canvas.dot(x, y, 16, look.BACKGROUND)
    canvas.dot(x, y, 13, colour if lane.place else look.RED)
    letter = initial(lane.mount or lane.racer) if lane.place else "×"
    canvas.text(x, y, letter, 15, look.BACKGROUND, bold=True, align="centre")


def _score(canvas: Canvas, view: RaceView, lane: Lane, y: float) -> None:
    left, right = _RIGHT + 34, float(WIDTH - MARGIN)
    words = list(lane.notes if lane.status in ("running", "finished") else lane.labels)
    if lane.place and not view.length:
        gap = view.lanes[0].distance - lane.distance
        words.insert(0, f"{gap}{view.unit} behind" if gap else f"{lane.distance}{view.unit}")
    if view.sheet.status == "finished" and view.sheet.division is not None:
        points = next(r.points for r in view.sheet.entrants if r.racer == lane.racer)
        right -= canvas.text(right, y + 2, " pts", 14, look.FAINT, align="right")
        ink = look.INK if points else look.FAINT
        right -= canvas.text(right, y, str(points), 24, ink, bold=True, align="right") + 8
    canvas.text(left, y, ", ".join(words), 16, look.FAINT, within=right - left)
