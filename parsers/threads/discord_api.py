"""Messages as Discord's own API gives them."""

from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import takewhile
from operator import attrgetter

import msgspec
from msgspec import Struct

from parsers.messages import Author
from parsers.threads import discord
from parsers.threads.posts import Id, Post, Thread, Unreadable, in_utc

_WRITTEN_TYPES = (0, 19, 20, 23)
"""A message, a reply, and the answers to two kinds of command. The rest are Discord's notices."""
_LOADING, _LONGEST_THOUGHT = 1 << 7, timedelta(minutes=1)
_NO_INTENT = (
    "the bot is sent messages with no text. In Discord's Developer Portal, open the "
    "application's Bot page, and switch on Message Content Intent"
)


class _User(Struct):
    id: str
    username: str
    global_name: str | None = None
    bot: bool = False


class _Interaction(Struct):
    user: _User


class _Reference(Struct):
    message_id: Id = 0


class _Replied(Struct):
    author: _User
    content: str = ""
    edited_timestamp: str | None = None


class _Message(Struct):
    id: Id
    timestamp: datetime
    author: _User
    content: str = ""
    type: int = 0
    flags: int = 0
    edited_timestamp: str | None = None
    webhook_id: str | None = None
    mentions: tuple[_User, ...] = ()
    message_reference: _Reference | None = None
    referenced_message: _Replied | None = None
    interaction: _Interaction | None = None
    interaction_metadata: _Interaction | None = None
    attachments: tuple[msgspec.Raw, ...] = ()
    embeds: tuple[discord.Embed, ...] = ()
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


def read(
    data: bytes, thread: Thread, now: datetime, nickname: Callable[[str], str | None]
) -> list[Post]:
    """Oldest first. A message does not carry its author's nickname on the server."""
    messages = sorted(
        msgspec.json.decode(data, type=list[_Message], strict=False), key=attrgetter("id")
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

    def author(user: _User, *, is_webhook: bool = False) -> Author:
        is_bot = user.bot or is_webhook
        shown = (None if is_bot else nickname(user.id)) or user.global_name or user.username
        return Author(thread.platform, user.id, user.username, shown, is_bot)

    def replied_to(message: _Message) -> Post | None:
        if not (replied := message.referenced_message):
            return None
        return Post(
            id=message.reply_to,
            author=author(replied.author),
            at=in_utc(message.timestamp),
            is_dated=False,
            content=discord.normalised(replied.content),
            parts=(),
            link=discord.link(thread, message.reply_to),
            edited=bool(replied.edited_timestamp),
        )

    def post(message: _Message) -> Post:
        content = discord.normalised(message.content) if message.type in _WRITTEN_TYPES else ""
        asked = message.interaction_metadata or message.interaction
        return Post(
            id=message.id,
            author=author(message.author, is_webhook=bool(message.webhook_id)),
            at=in_utc(message.timestamp),
            content=content,
            parts=discord.parts(content),
            link=discord.link(thread, message.id),
            edited=bool(message.edited_timestamp),
            reply_to=message.reply_to,
            requester=author(asked.user) if asked else None,
            replied_to=replied_to(message),
            embeds=discord.embedded(message.embeds),
            mentions=tuple(map(author, message.mentions)),
        )

    return list(map(post, messages))
