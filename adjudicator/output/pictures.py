"""A race and a season as PNG pictures.

The fonts come with the program, so that a name looks the same on every computer.
"""

import io
import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Literal

import noto_cjk_sans_otc
import pymupdf_fonts
from msgspec.structs import replace
from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont

from adjudicator.games.play import Result
from adjudicator.games.prose import counted
from adjudicator.league.standings import Row, Standings
from adjudicator.output import layout
from adjudicator.output.views import Lane, RaceView, colours_of
from adjudicator.race.replay import Leg

WIDTH, MARGIN, HEADER = 1200, 40, 124
BACKGROUND, PANEL, GROOVE = "#161a23", "#1d2230", "#2d3447"
INK, FAINT, AMBER, GREEN, RED = "#f1f3f9", "#929bb4", "#ffc44d", "#5fd39a", "#ff7a7a"
MEDALS = {1: "#f5c542", 2: "#c9d1e0", 3: "#d9935b"}
_TITLE_COLOURS = {"clinched": AMBER, "can win": GREEN}
_SMOOTHING = 4

_MOST_LANES, _MOST_RACERS, _MOST_TEAMS = 40, 30, 10
_LEFT, _RIGHT, _RULER = 390, 950, 64  # Of a race's lanes.
_PITCH, _HEADING = 44, 44  # Of a season's rows.
_NAMES, _ROUNDS_END = MARGIN + 92, WIDTH - MARGIN - 100

_UNASSIGNED = "\U0010ffff"
_FALLBACKS = ("figo", "cjk", "symbol2")
# Joiners, style selectors and skin tones only vary the emoji before them.
_VARIATIONS = re.compile("[\u200d\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")


@cache
def _data(face: str) -> bytes:
    return bytes(pymupdf_fonts.myfont(face))


@cache
def _font(face: str, size: int) -> FreeTypeFont:
    return FreeTypeFont(
        str(noto_cjk_sans_otc.FONT_PATH) if face == "cjk" else io.BytesIO(_data(face)), size
    )


@lru_cache(8192)
def _face_for(character: str, first: str) -> str | None:
    """Pillow has no fallback of its own. A font lacks what it draws as its missing-glyph box."""
    if character.isascii():
        return first
    for face in (first, *_FALLBACKS):
        font = _font(face, 12)
        if bytes(font.getmask(character)) != bytes(font.getmask(_UNASSIGNED)):
            return face
    return None


def runs(text: str, size: int, bold: bool) -> Iterator[tuple[str, FreeTypeFont]]:
    """The text in pieces, each with a font that has it. What no font has is left out."""
    first = "figbo" if bold else "figo"
    for face, characters in groupby(text, lambda character: _face_for(character, first)):
        if face:
            yield "".join(characters), _font(face, size)


def legible(name: str) -> str:
    """A name as it can be drawn. If no letter or digit can, what is missing is put in words."""
    if any(character.isalnum() and _face_for(character, "figo") for character in name):
        return name
    words = ""
    for character, repeats in groupby(_VARIATIONS.sub("", name)):
        count = len(list(repeats))
        if _face_for(character, "figo"):
            words += character * count
        else:
            word = unicodedata.name(character, f"U+{ord(character):X}").lower()
            # A flag is a pair of these.
            word = word.removeprefix("regional indicator symbol letter ")
            words += f"[{word}{f' ×{count}' * (count > 1)}]"
    return words


def initial(name: str) -> str:
    letters = (c for c in legible(name) if c.isalnum() and _face_for(c, "figo"))
    return next(letters, "").upper()


class Canvas:
    """A picture being drawn, with smooth edges and the look that both pictures share."""

    def __init__(self, height: int, title: str, subtitle: str) -> None:
        self._image = Image.new("RGB", (WIDTH, height), BACKGROUND)
        self.box(0, 0, WIDTH, 6, AMBER)
        self.text(MARGIN, 54, title, 38, bold=True, within=WIDTH - 2 * MARGIN)
        self.text(MARGIN, 96, subtitle, 19, FAINT, within=WIDTH - 2 * MARGIN)

    def box(
        self, x: float, y: float, width: float, height: float, colour: str, radius: int = 0
    ) -> None:
        left, top, size = round(x), round(y), (round(width), round(height))
        if min(size) > 0:
            mask = _rounded(*size, min(radius, *(side // 2 for side in size))) if radius else None
            self._image.paste(colour, (left, top, left + size[0], top + size[1]), mask)

    def dot(self, x: float, y: float, radius: int, colour: str) -> None:
        self.box(x - radius, y - radius, 2 * radius, 2 * radius, colour, radius)

    def place(self, x: float, y: float, place: int | None) -> None:
        if medal := MEDALS.get(place or 0):
            self.dot(x, y, 15, medal)
        self.text(
            x, y, str(place or "–"), 18, BACKGROUND if medal else FAINT, bold=True, align="centre"
        )

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: int,
        colour: str = INK,
        *,
        bold: bool = False,
        align: Literal["left", "centre", "right"] = "left",
        within: float = WIDTH,
    ) -> float:
        """Centred on `y`, and cut short with an ellipsis to fit. Gives its width."""
        if width_of(text, size, bold) > within:
            lengths = range(len(text))
            fits = bisect(lengths, within, key=lambda n: width_of(f"{text[:n]}…", size, bold))
            text = f"{text[: max(0, fits - 1)].rstrip()}…"
        width = width_of(text, size, bold)
        x -= width * {"left": 0, "centre": 0.5, "right": 1}[align]
        stencil = _stencil(text, size, bold)
        self._image.paste(colour, (round(x) - 2, round(y - size)), stencil)
        return width

    def name(self, x: float, y: float, name: str, colour: str, within: float) -> float:
        """A name in full, since two that are cut may look alike. Gives its width."""
        for size in range(21, 13, -1):
            if width_of(name, size, True) <= within:
                return self.text(x, y, name, size, colour, bold=True)
        middle = len(name) // 2
        spaces = (at for at, character in enumerate(name) if character == " ")
        cut = next((at for at in spaces if abs(at - middle) <= len(name) / 6), middle)
        halves = name[:cut], name[cut:].lstrip()
        size = max(6, min(14, int(14 * within / max(width_of(it, 14, True) for it in halves))))
        lines = zip((y - 7, y + 7), halves, strict=True)
        return max(self.text(x, at, half, size, colour, bold=True) for at, half in lines)

    def stripe(self, top: float, height: float) -> None:
        self.box(MARGIN - 12, top, WIDTH - 2 * MARGIN + 24, height, PANEL)

    def footer(self, words: str, size: int, left_out: int) -> None:
        more = f"And {counted(left_out, 'more racer')}  ·  " if left_out else ""
        y = self._image.height - 32
        self.text(MARGIN, y, more + words, size, FAINT, within=WIDTH - 2 * MARGIN)

    def png(self) -> bytes:
        file = io.BytesIO()
        self._image.save(file, "PNG", compress_level=2)
        return file.getvalue()


@lru_cache(4096)
def width_of(text: str, size: int, bold: bool = False) -> float:
    return sum(font.getlength(piece) for piece, font in runs(text, size, bold))


@lru_cache(1024)
def _stencil(text: str, size: int, bold: bool) -> Image.Image:
    """Points and places come up again and again, and lettering is most of a picture's time."""
    stencil = Image.new("L", (int(width_of(text, size, bold)) + 6, 2 * size))
    draw, x = ImageDraw.Draw(stencil), 2.0
    for piece, font in runs(text, size, bold):
        draw.text((x, 1.35 * size), piece, 255, font, anchor="ls")
        x += font.getlength(piece)
    return stencil


@lru_cache(256)
def _rounded(width: int, height: int, radius: int) -> Image.Image:
    mask = Image.new("L", (width * _SMOOTHING, height * _SMOOTHING))
    corners = (0, 0, mask.width - 1, mask.height - 1)
    ImageDraw.Draw(mask).rounded_rectangle(corners, radius * _SMOOTHING, 255)
    return mask.reduce(_SMOOTHING)


def race_picture(view: RaceView, legs: Sequence[Leg] = ()) -> bytes:
    """A race's lanes, with its landmarks and a dot where each racer stood after every round."""
    sheet, lanes = view.sheet, view.lanes[:_MOST_LANES]
    pitch, top = 58 if len(lanes) <= 16 else 44, HEADER + _RULER
    bottom = top + pitch * len(lanes)
    facts = (
        sheet.played.title,
        legible(sheet.terms.season),
        f"{sheet.opened_at:%d %B %Y}".lstrip("0"),
        layout.caveat(sheet, view).removesuffix(".") or view.state,
    )
    canvas = Canvas(bottom + 64, legible(sheet.title), "  ·  ".join(facts))

    for row in range(0, len(lanes), 2):
        canvas.stripe(top + row * pitch, pitch)
    _course(canvas, view, top, bottom)
    colours = colours_of(view.lanes)
    for row, lane in enumerate(lanes):
        trail = {p.distance for leg in legs for _, p in leg.order if p.racer == lane.racer}
        middle = top + (row + 0.5) * pitch
        _label(canvas, view, lane, middle, roomy=pitch > 50)
        _lane(canvas, view, lane, middle, colours[lane.racer], trail if view.length else set())
        _score(canvas, view, lane, middle)

    canvas.footer(sheet.course, 16, left_out=len(view.lanes) - len(lanes))
    return canvas.png()


def _x(view: RaceView, distance: int) -> float:
    return _LEFT + view.share(distance) * (_RIGHT - _LEFT)


def _course(canvas: Canvas, view: RaceView, top: int, bottom: int) -> None:
    start, end = view.span
    step = next(s for s in (1, 2, 5, 10, 20, 50, 100, 200, 500, 10**6) if (end - start) / s <= 13)
    for distance in range(start + -start % step, end + 1, step):
        canvas.box(_x(view, distance), top, 1, bottom - top, GROOVE)
        canvas.text(_x(view, distance), top - 14, str(distance), 14, FAINT, align="centre")
    if view.length:
        for square in range((bottom - top) // 6):
            canvas.box(_RIGHT + square % 2 * 6, top + square * 6, 6, 6, FAINT)

    labelled_to = 0.0
    for mark in sorted(view.landmarks, key=lambda mark: mark.distance):
        left, right = _x(view, mark.distance), _x(view, mark.until or mark.distance)
        colour = GREEN if mark.until else AMBER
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
    ink = INK if lane.place else FAINT
    canvas.name(left, y - 9 * bool(below), legible(lane.racer), ink, room)
    canvas.text(left, y + 14, below, 14, FAINT, within=room)


def _lane(
    canvas: Canvas, view: RaceView, lane: Lane, y: float, colour: str, trail: set[int]
) -> None:
    x, colour = _x(view, lane.distance), colour if lane.place else "#5b637a"
    canvas.box(_LEFT, y - 4, _RIGHT - _LEFT, 8, GROOVE)
    canvas.box(_LEFT, y - 4, x - _LEFT, 8, colour)
    for distance in trail:
        canvas.dot(_x(view, distance), y, 6, colour)
    canvas.dot(x, y, 16, BACKGROUND)
    canvas.dot(x, y, 13, colour if lane.place else RED)
    letter = initial(lane.mount or lane.racer) if lane.place else "×"
    canvas.text(x, y, letter, 15, BACKGROUND, bold=True, align="centre")


def _score(canvas: Canvas, view: RaceView, lane: Lane, y: float) -> None:
    left, right = _RIGHT + 34, float(WIDTH - MARGIN)
    words = list(lane.notes if lane.status in ("running", "finished") else lane.labels)
    if lane.place and not view.length:
        gap = view.lanes[0].distance - lane.distance
        words.insert(0, f"{gap}{view.unit} behind" if gap else f"{lane.distance}{view.unit}")
    if view.sheet.status == "finished" and view.sheet.division is not None:
        points = next(r.points for r in view.sheet.entrants if r.racer == lane.racer)
        right -= canvas.text(right, y + 2, " pts", 14, FAINT, align="right")
        ink = INK if points else FAINT
        right -= canvas.text(right, y, str(points), 24, ink, bold=True, align="right") + 8
    canvas.text(left, y, ", ".join(words), 16, FAINT, within=right - left)


def season_picture(standings: Standings) -> bytes:
    """A season's tables, with each racer's points in the latest rounds."""
    tables, rounds = standings.tables, standings.latest_rounds
    racers, teams = tables.racers[:_MOST_RACERS], tables.teams[:_MOST_TEAMS]
    teams_top = HEADER + _HEADING + _PITCH * len(racers) + 20
    bottom = teams_top + (_HEADING + _PITCH * len(teams) if teams else -20)
    title = layout.season_title(replace(standings, season=legible(standings.season)))
    canvas = Canvas(bottom + 64, title, layout.progress(standings))

    cell = min(64, 588 // max(1, len(rounds)))
    first = _ROUNDS_END - cell * len(rounds)
    for index, y in enumerate(_rows(canvas, "RACERS", racers, HEADER, first - 16)):
        for column, race in enumerate(rounds):
            _result(canvas, race.results.get(racers[index].name), first + column * cell, y, cell)
    for column, race in enumerate(rounds):
        x, y = first + (column + 0.5) * cell, HEADER + _HEADING / 2
        canvas.text(x, y, f"R{race.number}", 14, FAINT, bold=True, align="centre")

    if teams:
        best = max(1, teams[0].points)
        for team, y in zip(teams, _rows(canvas, "TEAMS", teams, teams_top, 560), strict=True):
            colour = MEDALS.get(team.place, GROOVE)
            canvas.box(576, y - 6, (_ROUNDS_END - 579) * team.points / best, 12, colour, radius=6)

    key = "   ".join(f"R{race.number} {legible(race.title)}" for race in rounds)
    canvas.footer(key, 15, left_out=len(tables.racers) - len(racers))
    return canvas.png()


def _rows(canvas: Canvas, title: str, rows: list[Row], top: int, names_end: int) -> list[float]:
    """Draws what both tables have, and gives the middle of each row."""
    right = WIDTH - MARGIN
    canvas.text(_NAMES, top + _HEADING / 2, title, 14, FAINT, bold=True)
    canvas.text(right, top + _HEADING / 2, "POINTS", 14, FAINT, bold=True, align="right")
    middles = [top + _HEADING + (index + 0.5) * _PITCH for index in range(len(rows))]
    for y in middles[::2]:
        canvas.stripe(y - _PITCH / 2, _PITCH)
    for row, y in zip(rows, middles, strict=True):
        canvas.place(MARGIN + 14, y, row.place)
        colour = FAINT if not row.movement else GREEN if row.movement > 0 else RED
        canvas.text(MARGIN + 58, y, layout.movement(row), 14, colour, align="centre")
        end = names_end
        if tag := _TITLE_COLOURS.get(row.title or ""):
            words = layout.remarks(row).partition(",")[0]
            end -= int(canvas.text(end, y, words, 14, tag, bold=True, align="right")) + 12
        x = _NAMES + canvas.name(_NAMES, y, legible(row.name), INK, end - _NAMES) + 12
        if end - x > 50:
            canvas.text(x, y + 2, legible(row.team), 14, FAINT, within=end - x)
        canvas.text(right, y, str(row.points), 24, bold=True, align="right")
    return middles


def _result(canvas: Canvas, result: Result | None, x: float, y: float, width: int) -> None:
    if result is None:
        canvas.text(x + width / 2, y, "·", 16, FAINT, align="centre")
        return
    medal = MEDALS.get(result.place or 0)
    canvas.box(x + 3, y - 15, width - 6, 30, medal or GROOVE, radius=7)
    if result.place:
        ink = BACKGROUND if medal else INK
        canvas.text(x + width / 2, y, str(result.points), 17, ink, bold=bool(medal), align="centre")
    else:
        canvas.text(x + width / 2, y, result.status, 14, RED, align="centre")
