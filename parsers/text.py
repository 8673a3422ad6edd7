"""Bytes to plain text."""

import logging
import re
import unicodedata

from bs4.dammit import UnicodeDammit

NAME_LIMIT = 100

_COLOURS = re.compile(r"§.|\x1b\[[0-9;]*[A-Za-z]|\x7f[0-9a-fk-or]")
# Control and direction characters could redraw a terminal or disguise a name.
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")
# Python keeps an argument's undecodable bytes as these, which no file or database will take.
_SURROGATES = re.compile(r"[\ud800-\udfff]")
_EXCERPT = 80

# It would tell the host that an empty file, or somebody's stray byte, could not be decoded.
logging.getLogger("bs4.dammit").disabled = True


def decode(raw: bytes) -> str:
    return UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def plain(text: str) -> str:
    """The text as a player saw it: no colour codes, and one space between words."""
    if not (text.isascii() and text.isprintable()):
        text = _SURROGATES.sub("\ufffd", text)
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", _COLOURS.sub("", text)))
    return " ".join(text.split())


def excerpt(text: str) -> str:
    """Enough of some input to know it by, in a message of one line."""
    return plain(text[:_EXCERPT]) + "…" * (len(text) > _EXCERPT)
