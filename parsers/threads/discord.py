"""A Discord message, however it was come by."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from parsers.text import plain
from parsers.threads import discord_bots
from parsers.threads.posts import MOST_LINES, Kind, Part, Platform, Thread

PLATFORM = Platform(
    name="discord",
    title="Discord channel",
    bots=tuple(discord_bots.IDS),
    bot_names=discord_bots.NAMES,
    answer=discord_bots.answer,
    kinds=tuple(dict.fromkeys(discord_bots.IDS.values())),
)
PRIVATE = "this is a private conversation, and only a public channel counts"

_FENCE = "```"
# As an export writes them, so that one message reads the same from both sources.
_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


class _Field(Struct, gc=False):
    name: str | None = None
    value: str | None = None


class Embed(Struct, gc=False):
    """A box under a message, which some bots put a roll in."""

    title: str | None = None
    description: str | None = None
    fields: tuple[_Field, ...] = ()


def embedded(embeds: Iterable[Embed]) -> str:
    texts: list[str | None] = []
    for embed in embeds:
        texts += embed.title, embed.description
        texts += (text for field in embed.fields for text in (field.name, field.value))
    return normalised("\n".join(filter(None, texts)))


def channel(server: str, channel_id: str, site: str = "") -> Thread:
    return Thread(PLATFORM.name, f"{server}/{channel_id}", site)


def link(thread: Thread, message_id: int) -> str:
    return f"https://discord.com/channels/{thread.id}/{message_id}"


def normalised(content: str) -> str:
    return _CUSTOM_EMOJI.sub(r"\1", content.replace("<@!", "<@").replace("\r\n", "\n"))


def parts(markdown: str) -> list[Part]:
    return [part for part in _lines(markdown) if part.text]


def _lines(markdown: str) -> Iterator[Part]:
    paired, passed, quoting = markdown.count(_FENCE) // 2 * 2, 0, False
    for line in markdown.split("\n", MOST_LINES)[:MOST_LINES]:
        in_code = passed % 2 == 1 and passed < paired
        passed += line.count(_FENCE)
        opening = "" if in_code else line.lstrip()
        quoting |= opening.startswith(">>>")
        kind: Kind = "own"
        if quoting or opening.startswith(">"):
            kind, line = "quote", line.lstrip("> ")
        elif in_code or _FENCE in line:
            kind, line = "code", line.replace(_FENCE, "")
        elif opening.startswith(("* ", "- ")) and not opening.endswith("*"):
            kind, line = "item", opening[2:]
        yield Part(kind, plain(line))
