"""Fonts that come with the program, so that a name looks the same on every computer."""

import io
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby

import noto_cjk_sans_otc
import pymupdf_fonts
from PIL.ImageFont import FreeTypeFont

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
    """A name that would be left with no letter or digit has its missing characters in words."""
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
