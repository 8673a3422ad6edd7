"""DiscordChatExporter's JSON. Most messages are chatter, and are decoded but never read."""

from collections import Counter
from datetime import datetime
from operator import attrgetter
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from parsers.messages import Author
from parsers.threads import discord
from parsers.threads.posts import Id, Page, Post, Thread, Unreadable, in_utc, span

_Digits = Annotated[str, Meta(pattern=r"^\d{1,20}$")]


class _User(Struct, rename="camel", gc=False):
    id: str
    name: str
    nickname: str | None = None
    is_bot: bool = False

    def author(self) -> Author:
        nickname = self.nickname or self.name
        return Author(discord.PLATFORM.name, self.id, self.name, nickname, self.is_bot)


class _Reference(Struct, rename="camel", gc=False):
    message_id: Id | None = None


class _Interaction(Struct, gc=False):
    user: _User


class _Message(Struct, rename="camel", gc=False):
    id: Id
    timestamp: datetime
    content: str
    author: _User
    timestamp_edited: str | None = None
    mentions: tuple[_User, ...] = ()
    reference: _Reference | None = None
    interaction: _Interaction | None = None
    embeds: tuple[discord.Embed, ...] = ()

    def read(self, thread: Thread) -> Post:
        mentions = tuple(user.author() for user in self.mentions)
        content = _with_ids(discord.normalised(self.content), mentions)
        return Post(
            id=self.id,
            author=self.author.author(),
            at=in_utc(self.timestamp),
            content=content,
            parts=discord.parts(content),
            link=discord.link(thread, self.id),
            edited=bool(self.timestamp_edited),
            reply_to=(self.reference and self.reference.message_id) or 0,
            requester=self.interaction.user.author() if self.interaction else None,
            embeds=discord.embedded(self.embeds),
            mentions=mentions,
        )


class _Place(Struct):
    id: _Digits
    type: str | int = ""


class _Export(Struct):
    guild: _Place
    channel: _Place
    messages: list[_Message]


def read(data: bytes, part: int) -> Page:
    export = msgspec.json.decode(data, type=_Export, strict=False)
    if str(export.channel.type).startswith("Direct"):
        raise Unreadable(discord.PRIVATE)
    messages = sorted(export.messages, key=attrgetter("id"))
    thread = discord.channel(export.guild.id, export.channel.id)
    return Page(thread=thread, entries=messages, covers=span(messages), number=part)


def _with_ids(content: str, mentions: tuple[Author, ...]) -> str:
    """An export writes a mention as `@Nickname`. One that two share is left as it is."""
    uses = Counter(user.nickname for user in mentions)
    for user in sorted(mentions, key=lambda user: -len(user.nickname)):
        if uses[user.nickname] == 1 and f"<@{user.id}>" not in content:
            content = content.replace(f"@{user.nickname}", f"<@{user.id}>")
    return content
