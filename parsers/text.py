"""Turns bytes into plain text, and sets the limits on names and years that every reader shares."""

import codecs
import locale
import re
import unicodedata
from contextlib import suppress
from functools import cache

NAME_LIMIT = 100
YEARS = range(1970, 3000)
"""The years that a date is believed in. Sums on any other could run off the calendar."""

_COLOURS = re.compile(r"§.|\x1b\[[0-9;]*[A-Za-z]|\x7f[0-9a-fk-or]")
# Control and direction characters could redraw a terminal or disguise a name.
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")
# Python keeps an argument's undecodable bytes as these, which no file or database will take.
_SURROGATES = re.compile(r"[\ud800-\udfff]")
_EXCERPT = 80
_ASCII = b"[20:15] <Wren> +1 !join \\u0021"


def decode(raw: bytes, encoding: str = "") -> str:
    """As UTF-8 if it is that, or as its mark says, or in the named code page or this computer's."""
    try:
        return raw.decode().removeprefix("\ufeff")
    except UnicodeDecodeError:
        marked = ["utf-16"] * raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for page in (*marked, code_page(encoding), "cp1252"):
        with suppress(UnicodeDecodeError):
            return raw.removeprefix(codecs.BOM_UTF8).decode(page)
    return raw.decode("utf-8-sig", "replace")


@cache
def code_page(named: str = "") -> str:
    """The encoding of text that is not UTF-8. Raises LookupError if the name is no code page's."""
    page = codecs.lookup(named or locale.getencoding()).name
    if page in ("utf-8", "utf-8-sig", "ascii"):
        return "cp1252"
    if _ASCII.decode(page, "replace") != _ASCII.decode():  # Logs are searched as ASCII.
        raise LookupError(named)
    return page


def plain(text: str) -> str:
    """The text as a player saw it: no colour codes, and one space between words."""
    if not (text.isascii() and text.isprintable()):
        if not (text := _COLOURS.sub("", text)).isprintable():
            text = _INVISIBLE.sub("", _SURROGATES.sub("\ufffd", text))
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())


def excerpt(text: str) -> str:
    """Enough of some input to know it by, in a message of one line."""
    return plain(text[:_EXCERPT]) + "…" * (len(text) > _EXCERPT)


def typed_name(text: str) -> str:
    """A name as a host has typed it, less any quotes. Raises ValueError if it is none."""
    if not 0 < len(name := plain(text).strip("\"' ")) <= NAME_LIMIT:
        raise ValueError(f"a name has from 1 to {NAME_LIMIT} characters.")
    return name
