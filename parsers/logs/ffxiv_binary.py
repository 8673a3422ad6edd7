"""Unpacks Final Fantasy XIV's own log files into lines of text, one for each entry."""

import struct
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import pairwise

TAG = "xiv"

_HEADER = struct.Struct("<II")
_ENTRY = struct.Struct("<IH2x")
_MOST_ENTRIES = 10_000
_LONGEST_ENTRY = 16 * 1024
_SEPARATORS = (b"\x1f", b":")
"""One of these comes before the sender and before the text. It was a colon until 2019."""
_PAYLOAD_START, _PAYLOAD_END = b"\x02", b"\x03"
_LONG_LENGTH = 0xF0
HEAD = _HEADER.size + 4 * _MOST_ENTRIES + _ENTRY.size + 1
"""How many bytes it takes to know such a file."""


class CutOff(ValueError):
    """The file ends before its last entry does."""


def is_game_log(head: bytes) -> bool:
    count = _count(head)
    first_fields = _HEADER.size + 4 * count + _ENTRY.size
    is_binary = b"\0" in head[: _HEADER.size + 4]  # Text can have a colon in that place.
    return is_binary and 0 < count <= _MOST_ENTRIES and head.startswith(_SEPARATORS, first_fields)


def _count(data: bytes) -> int:
    first, end = _HEADER.unpack(data[: _HEADER.size].ljust(_HEADER.size, b"\0"))
    return int(end - first)


def as_lines(data: bytes) -> Iterator[bytes]:
    count = _count(data)
    body = data[_HEADER.size + 4 * count :]
    for start, end in pairwise((0, *struct.unpack_from(f"<{count}I", data, _HEADER.size))):
        if not start + _ENTRY.size < end <= len(body):
            raise CutOff
        seconds, code = _ENTRY.unpack_from(body, start)
        if end - start > _LONGEST_ENTRY:  # It is no chat, and would be slow to unpack.
            end = start
        fields = start + _ENTRY.size
        words = _without_payloads(body[fields + 1 : end]).replace(b"\n", b" ")
        sender, _, text = words.partition(body[fields : fields + 1])
        yield b"%b|%04X|%b|%b|\n" % (_opening(seconds), code, sender.replace(b"|", b""), text)


@lru_cache(1)
def _opening(seconds: int) -> bytes:
    return f"{TAG}|{datetime.fromtimestamp(seconds).isoformat()}".encode()


def _without_payloads(rest: bytes) -> bytes:
    """A payload's body may hold any byte, so its length is what says where it ends."""
    text = b""
    while True:
        before, found, payload = rest.partition(_PAYLOAD_START)
        text += before
        if not found:
            return text
        length, body = int.from_bytes(payload[1:2]) - 1, payload[2:]
        if length + 1 >= _LONG_LENGTH:  # Its low bits say which bytes of the length follow.
            places = [place for place in (3, 2, 1, 0) if (length + 2) >> place & 1]
            length = sum(byte << 8 * place for byte, place in zip(body, places, strict=False))
            body = body[len(places) :]
        rest = body[max(0, length) :].partition(_PAYLOAD_END)[2]
