"""A Discourse topic's JSON, and the rolls of its own bot."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from operator import attrgetter

import msgspec
from msgspec import Struct

from parsers.messages import NO_REQUEST, Author, Imitation, Roll
from parsers.threads import markup
from parsers.threads.dice import by
from parsers.threads.posts import (
    NOTHING,
    Answering,
    Ask,
    Id,
    Page,
    Part,
    Platform,
    Post,
    Thread,
    Unreadable,
    in_utc,
    span,
)
from parsers.wordings import one_die

_KIND = "discobot"
_REGULAR = 1
"""Other types of post are the forum's own notices, and whispers among its staff."""
# An edit in the first few minutes makes no new version, but it does move the time.
_WHILE_SAVING = timedelta(seconds=2)
_LINKED_ASK = re.compile(r'class="mention"[^<>]*>@([\w.-]+)</a>\s+roll (\d+d\d+)', re.IGNORECASE)
_ANY_ASK = re.compile(r"@([\w.-]+)(?:</\w+>)?\s+roll (\d+d\d+)", re.IGNORECASE)
_ANSWER = re.compile(r"(?::game_die:|🎲) ?(\d{1,6})(?:, \d+)*")


class _Post(Struct):
    id: Id
    post_number: Id
    created_at: datetime
    cooked: str | None = None
    username: str | None = None
    user_id: int | None = None
    updated_at: datetime | None = None
    version: int = 1
    post_type: int = _REGULAR
    reply_to_post_number: Id | None = None
    topic_id: Id | None = None
    hidden: bool = False
    deleted_at: str | None = None


class _Stream(Struct):
    posts: list[_Post]
    stream: list[Id] = []


class _Topic(Struct):
    post_stream: _Stream
    id: Id | None = None
    archetype: str = ""


def read(data: str | bytes, dice: Sequence[str], thread: Thread | None = None) -> Page:
    """Takes a whole topic, or some of its posts."""
    topic = msgspec.json.decode(data, type=_Topic, strict=False)
    if topic.archetype == "private_message":
        raise Unreadable("this is a private message, and only a public topic counts")
    found = sorted(topic.post_stream.posts, key=attrgetter("id"))
    topic_id = topic.id or next((post.topic_id for post in found), None)
    thread = thread or Thread(PLATFORM.name, str(topic_id or ""))
    posts = [_post(post, thread, dice) for post in found if not post.deleted_at]
    stream = topic.post_stream.stream
    first, last = covers = span(posts)
    if sum(first <= each <= last for each in stream) > len(posts):
        covers = NOTHING
    return Page(thread=thread, entries=posts, covers=covers, all_ids=stream)


def _post(post: _Post, thread: Thread, dice: Sequence[str]) -> Post:
    name, user = post.username or "a deleted user", post.user_id or 0
    site = f"{thread.platform} {thread.site.partition('//')[2]}".strip()
    cooked = (post.cooked or "") if post.post_type == _REGULAR and not post.hidden else ""
    parts, at = _parts(cooked, dice), in_utc(post.created_at)
    asks = _LINKED_ASK.findall(cooked) or _ANY_ASK.findall(cooked)
    own = _ANY_ASK.findall("\n".join(text for kind, text in parts if kind != "quote"))
    return Post(
        id=post.id,
        author=Author(site, str(user or ""), name, name, is_bot=user < 0),
        at=at,
        content="\n".join([*(part.text for part in parts), *(f"@{bot} roll" for bot, _ in asks)]),
        parts=parts,
        link=f"{thread.site}/t/{thread.id}/{post.post_number}",
        edited=post.version > 1 or in_utc(post.updated_at or at) - at > _WHILE_SAVING,
        number=post.post_number,
        reply_to=post.reply_to_post_number or 0,
        asks=tuple(
            Ask(bot.lower(), one_die(asked[:20]), (bot, asked) not in own)
            for bot, asked in asks[:20]
        ),
    )


def _parts(cooked: str, dice: Sequence[str]) -> list[Part]:
    try:
        body = markup.parse(cooked).body
    except Unreadable:  # One absurd post must not cost the race around it.
        return []
    return markup.parts(body, dice) if body else []


def _answer(post: Post, answering: Answering) -> Sequence[Roll | Imitation]:
    """The die is named only in the request, so that must be as the bot saw it."""
    shown = (_ANSWER.fullmatch(text) for kind, text in post.parts if kind == "quote")
    if not (found := next(filter(None, shown), None)):
        return ()
    value, request = int(found[1]), answering.request
    asks = [a for a in request.asks if a.bot == post.author.account.lower()] if request else []
    # The bot takes the first that it finds, even in a quote.
    ask = next(
        (a for a in asks if int(a.dice.partition("d")[2] or 0) >= value), next(iter(asks), None)
    )
    if not (request and ask) or ask.is_quoted or request.post.edited or len(post.parts) > 1:
        return [by(answering.author or post.author, Imitation("", value, "", NO_REQUEST))]
    return [by(request.author, Roll("", value, ask.dice, _KIND, verified=True))]


PLATFORM = Platform(
    name="discourse",
    title="Discourse topic",
    bots=("-2",),
    answer=_answer,
    kinds=(_KIND,),
    request_words=(" roll",),
)
