"""Discord's messages as posts, whether they come from its API or from an export."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from itertools import takewhile
from operator import attrgetter
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from parsers.messages import Author
from parsers.text import plain
from parsers.threads import discord_bots
from parsers.threads.posts import (
    MOST_LINES,
    Id,
    Page,
    Part,
    PartKind,
    Platform,
    Thread,
    ThreadPost,
    Unreadable,
    in_utc,
    span,
)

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
        kind: PartKind = "own"
        if quoting or opening.startswith(">"):
            kind, line = "quote", line.lstrip("> ")
        elif in_code or _FENCE in line:
            kind, line = "code", line.replace(_FENCE, "")
        elif opening.startswith(("* ", "- ")) and not opening.endswith("*"):
            kind, line = "item", opening[2:]
        yield Part(kind, plain(line))


# Messages as Discord's own API gives them.

_WRITTEN_TYPES = (0, 19, 20, 23)
"""A message, a reply, and the answers to two kinds of command. The rest are Discord's notices."""
_LOADING, _LONGEST_THOUGHT = 1 << 7, timedelta(minutes=1)
_NO_INTENT = (
    "the bot is sent messages with no text. In Discord's Developer Portal, open the "
    "application's Bot page, and switch on Message Content Intent"
)


class _ApiUser(Struct):
    id: str
    username: str
    global_name: str | None = None
    bot: bool = False


class _ApiInteraction(Struct):
    user: _ApiUser


class _ApiReference(Struct):
    message_id: Id = 0


class _Replied(Struct):
    author: _ApiUser
    content: str = ""
    edited_timestamp: str | None = None


class _ApiMessage(Struct):
    id: Id
    timestamp: datetime
    author: _ApiUser
    content: str = ""
    type: int = 0
    flags: int = 0
    edited_timestamp: str | None = None
    webhook_id: str | None = None
    mentions: tuple[_ApiUser, ...] = ()
    message_reference: _ApiReference | None = None
    referenced_message: _Replied | None = None
    interaction: _ApiInteraction | None = None
    interaction_metadata: _ApiInteraction | None = None
    attachments: tuple[msgspec.Raw, ...] = ()
    embeds: tuple[Embed, ...] = ()
    sticker_items: tuple[msgspec.Raw, ...] = ()
    message_snapshots: tuple[msgspec.Raw, ...] = ()
    poll: object = None

    def is_on_its_way(self, now: datetime) -> bool:
        """A bot may post "is thinking", and put its roll there a moment later."""
        return bool(self.flags & _LOADING) and now - in_utc(self.timestamp) < _LONGEST_THOUGHT

    @property
    def reply_to(self) -> int:
        return self.message_reference.message_id if self.message_reference else 0

    @property
    def is_blank(self) -> bool:
        extras = self.attachments, self.embeds, self.sticker_items, self.message_snapshots
        return not (self.content or any(extras) or self.poll)


def read_api(
    data: bytes, thread: Thread, now: datetime, nickname: Callable[[str], str | None]
) -> list[ThreadPost]:
    """Oldest first. A message does not carry its author's nickname on the server."""
    messages = sorted(
        msgspec.json.decode(data, type=list[_ApiMessage], strict=False), key=attrgetter("id")
    )
    messages = list(takewhile(lambda message: not message.is_on_its_way(now), messages))
    # Without the intent, a bot still gets the text of its own messages and those that mention it.
    by_people = [
        m
        for m in messages
        if m.type in _WRITTEN_TYPES and not any(u.bot for u in (m.author, *m.mentions))
    ]
    if any(m.is_blank for m in by_people) and not any(m.content for m in by_people):
        raise Unreadable(_NO_INTENT)

    def author(user: _ApiUser, *, is_webhook: bool = False) -> Author:
        is_bot = user.bot or is_webhook
        shown = (None if is_bot else nickname(user.id)) or user.global_name or user.username
        return Author(thread.platform, user.id, user.username, shown, is_bot)

    def replied_to(message: _ApiMessage) -> ThreadPost | None:
        if not (replied := message.referenced_message):
            return None
        return ThreadPost(
            id=message.reply_to,
            author=author(replied.author),
            at=in_utc(message.timestamp),
            is_dated=False,
            content=normalised(replied.content),
            parts=(),
            link=link(thread, message.reply_to),
            edited=bool(replied.edited_timestamp),
        )

    def post(message: _ApiMessage) -> ThreadPost:
        content = normalised(message.content) if message.type in _WRITTEN_TYPES else ""
        asked = message.interaction_metadata or message.interaction
        return ThreadPost(
            id=message.id,
            author=author(message.author, is_webhook=bool(message.webhook_id)),
            at=in_utc(message.timestamp),
            content=content,
            parts=parts(content),
            link=link(thread, message.id),
            edited=bool(message.edited_timestamp),
            reply_to=message.reply_to,
            requester=author(asked.user) if asked else None,
            replied_to=replied_to(message),
            embeds=embedded(message.embeds),
            mentions=tuple(map(author, message.mentions)),
        )

    return list(map(post, messages))


# DiscordChatExporter's JSON. Most messages are chatter, and are decoded but never read.

_Digits = Annotated[str, Meta(pattern=r"^\d{1,20}$")]


class _User(Struct, rename="camel", gc=False):
    id: str
    name: str
    nickname: str | None = None
    is_bot: bool = False

    def author(self) -> Author:
        nickname = self.nickname or self.name
        return Author(PLATFORM.name, self.id, self.name, nickname, self.is_bot)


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
    embeds: tuple[Embed, ...] = ()

    def read(self, thread: Thread) -> ThreadPost:
        mentions = tuple(user.author() for user in self.mentions)
        content = _with_ids(normalised(self.content), mentions)
        return ThreadPost(
            id=self.id,
            author=self.author.author(),
            at=in_utc(self.timestamp),
            content=content,
            parts=parts(content),
            link=link(thread, self.id),
            edited=bool(self.timestamp_edited),
            reply_to=(self.reference and self.reference.message_id) or 0,
            requester=self.interaction.user.author() if self.interaction else None,
            embeds=embedded(self.embeds),
            mentions=mentions,
        )


class _Place(Struct):
    id: _Digits
    type: str | int = ""


class _Export(Struct):
    guild: _Place
    channel: _Place
    messages: list[_Message]


def read_export(data: bytes, part: int) -> Page:
    export = msgspec.json.decode(data, type=_Export, strict=False)
    if str(export.channel.type).startswith("Direct"):
        raise Unreadable(PRIVATE)
    messages = sorted(export.messages, key=attrgetter("id"))
    thread = channel(export.guild.id, export.channel.id)
    return Page(thread=thread, entries=messages, covers=span(messages), number=part)


def _with_ids(content: str, mentions: tuple[Author, ...]) -> str:
    """An export writes a mention as `@Nickname`. One that two share is left as it is."""
    uses = Counter(user.nickname for user in mentions)
    for user in sorted(mentions, key=lambda user: -len(user.nickname)):
        if uses[user.nickname] == 1 and f"<@{user.id}>" not in content:
            content = content.replace(f"@{user.nickname}", f"<@{user.id}>")
    return content
