"""The formats that we read, and how a log is recognised as one of them."""

from collections.abc import Iterable

from parsers.formats import minecraft
from parsers.formats.base import Format

FORMATS = {log_format.name: log_format for log_format in (minecraft.CLIENT, minecraft.SERVER)}


def recognise(blocks: Iterable[bytes]) -> Format | None:
    """The format whose signature comes first, so that a longer copy is never judged otherwise."""
    for block in blocks:
        first, end = None, len(block)
        for log_format in FORMATS.values():
            if found := log_format.signature.search(block, 0, end):
                first, end = log_format, found.start()
        if first:
            return first
    return None


def resembles(block: bytes) -> Format | None:
    """A format with such timestamps, for a log that has no line to decide by."""
    lines = block.split(b"\n")
    return next((f for f in FORMATS.values() if any(f.stamp(line, 0) for line in lines)), None)
