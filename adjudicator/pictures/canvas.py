"""The look that both pictures share, and drawing with smooth edges."""

import io
from bisect import bisect
from functools import lru_cache
from typing import Literal

from PIL import Image, ImageDraw

from adjudicator.pictures.fonts import runs

WIDTH, MARGIN, HEADER = 1200, 40, 124
BACKGROUND, PANEL, GROOVE = "#161a23", "#1d2230", "#2d3447"
INK, FAINT, AMBER, GREEN, RED = "#f1f3f9", "#929bb4", "#ffc44d", "#5fd39a", "#ff7a7a"
MEDALS = {1: "#f5c542", 2: "#c9d1e0", 3: "#d9935b"}

_SMOOTHING = 4


class Canvas:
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
