"""The list of log formats, and how a log is recognised as one of them."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module

from parsers.logs.format import Format

OWN = "custom"
"""The name of a league's own line shapes and roll wordings."""

# The loosest shapes come last. A module is loaded only once those before it are ruled out.
_FAMILIES = {
    "minecraft.FORMATS": ("minecraft", "minecraft-server"),
    "ffxiv.ACT_FORMATS": ("act", "ffxiv-game"),
    "wow.FORMATS": ("wow",),
    "irc.FORMATS": ("weechat", "irssi", "znc", "hexchat", "supybot", "lounge"),
    "ffxiv.PLUGIN_FORMATS": ("gobchat", "chat2", "xivlogger"),
    "ffxiv.PASTED_FORMATS": ("pasted",),
}
NAMES = tuple(name for names in _FAMILIES.values() for name in names)


def _family(path: str) -> Sequence[Format]:
    module, name = path.split(".")
    formats: Sequence[Format] = getattr(import_module(f"parsers.logs.{module}"), name)
    return formats


def _families(own: Format | None) -> Iterator[Sequence[Format]]:
    """A league's own shapes add to any other format. Only pasted chat is looser than they are."""
    *strict, loosest = _FAMILIES
    yield from map(_family, strict)
    if own:
        yield (own,)
    yield _family(loosest)


def all_formats(own: Format | None = None) -> Iterator[Format]:
    return (log_format for family in _families(own) for log_format in family)


def named(name: str, own: Format | None = None) -> Format | None:
    return next((log_format for log_format in all_formats(own) if log_format.name == name), None)


def recognise(block: bytes, own: Format | None = None) -> Format | None:
    return next(filter(None, (first_signed([block], f) for f in _families(own))), None)


def first_signed(blocks: Iterable[bytes], formats: Sequence[Format]) -> Format | None:
    """The format whose signature comes first, so that a longer copy is never judged otherwise."""
    for block in blocks:
        first, end = None, len(block)
        for log_format in formats:
            if found := log_format.signature.search(block, 0, end):
                first, end = log_format, found.start()
        if first:
            return first
    return None


def resembling(block: bytes, own: Format | None = None) -> list[Format]:
    """The formats with such timestamps, for a log that opens with no line to decide by."""
    lines = block.split(b"\n")
    for family in _families(own):
        if alike := [f for f in family if any(f.stamp(line, 0) for line in lines)]:
            return alike
    return []
