"""Codes and icons that are dropped from a line can sit inside a word, where they hide a cue."""

import re
from string import ascii_letters, digits

from parsers import cues

# What words, numbers and command prefixes are made of.
_WORDY = f"{ascii_letters}{digits}!#$%&+,.;=?@^~-".encode()
_LAST_BYTES_IN_UTF_8 = bytes(range(0x80, 0xC0))
_FIRST_BYTES_OF_CODES = bytes((*range(9), *range(0x0E, 0x20), 0x7F, 0xA7, 0xC2, 0xE2, 0xEE, 0xEF))
_CLASSES = cues.classes({b"a": _WORDY + _LAST_BYTES_IN_UTF_8, b"x": _FIRST_BYTES_OF_CODES})
_CODE = b"|".join(
    (
        rb"\x03\d\d?(?:,\d\d?)?|\x1b\[[0-9;]*[A-Za-z]|\x7f[0-9a-fk-or]",
        rb"(?:\xc2|(?<![\x80-\xbf]))\xa7.[\x80-\xbf]{0,3}",
        rb"[\x00-\x08\x0e-\x1f\x7f]|\xc2[\x80-\x9f]",
        rb"\xe2\x80[\x8b\xaa-\xae]|\xe2\x81[\xa6-\xa9]|\xef\xbb\xbf",
        rb"(?:\xe2[\x96-\x99]|\xee.|\xef[\x80-\xa3]).",  # Final Fantasy XIV's icons.
    )
)
# A long run is taken as it is, so that no line is searched from each code to its end.
_THEN_MORE = rb"(?:%b){1,8}+(?:[%b\xc3-\xed]|%b)" % (_CODE, re.escape(_WORDY), _CODE)

SPLIT_WORDS = (
    cues.classed(_CLASSES, b"ax", b"." + _THEN_MORE),
    # This byte is § in Windows-1252, and can end a letter in UTF-8.
    cues.classed(_CLASSES, b"xx", rb"(?<!\xc2)\xa7" + _THEN_MORE),
)
