"""A Discourse topic's JSON, and the rolls of its own bot."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from operator import attrgetter

import msgspec
from msgspec import Struct

from parsers.chat.wordings import one_die
from parsers.messages import NO_REQUEST, Author, Imitation, Roll
from parsers.text import plain
from parsers.threads import markup
from parsers.threads.dice import by, faces_in, natural
from parsers.threads.posts import (
    NOTHING,
    Answering,
    BotRequest,
    Id,
    Page,
    Part,
    Platform,
    Thread,
    ThreadPost,
    Unreadable,
    content_of,
    in_utc,
    span,
)

_KIND = "discobot"
_MOST_ASKS = 20
_REGULAR = 1
"""Other types of post are the forum's own notices, and whispers among its staff."""
# An edit in the first few minutes makes no new version, but it does move the time.
_WHILE_SAVING = timedelta(seconds=2)
# The system's own edit follows at once. Its reason is a sentence, in the forum's language.
_WHILE_TIDYING, _SHORTEST_SENTENCE = timedelta(seconds=10), 12
# The bot obeys the first request that ends a paragraph. Its word is in the forum's language.
_REQUEST = r"\s+(?P<word>[^<>\s\d][^<>\d]{0,30})(?P<dice>\d{1,9}d\d{1,9})</p>"
_LINKED_ASK, _ANY_ASK = (
    re.compile(mention + _REQUEST, re.ASCII | re.IGNORECASE)
    for mention in (
        r'(?P<tag><a class="mention"[^<>]{0,200}>)@(?P<bot>[\w.-]{1,60})</a>',
        r"@(?P<bot>[\w.-]{1,60})(?P<tag>(?:</\w+>)?)",
    )
)
_ANSWER = re.compile(r"(?::game_die:|🎲) ?(\d{1,6}(?:, \d{1,6})*)")


class _Post(Struct):
    id: Id
    post_number: Id
    created_at: datetime
    cooked: str | None = None
    username: str | None = None
    user_id: int | None = None
    updated_at: datetime | None = None
    version: int = 1
    edit_reason: str | None = None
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
    found = [post for post in found if not post.deleted_at]
    answers = {p.reply_to_post_number: p for p in reversed(found) if (p.user_id or 0) < 0}
    posts = [
        _post(post, before, answers.get(post.post_number), thread, dice)
        for before, post in pairwise([None, *found])
        if post
    ]
    stream = topic.post_stream.stream
    first, last = covers = span(posts)
    if sum(first <= each <= last for each in stream) > len(posts):
        covers = NOTHING
    return Page(thread=thread, entries=posts, covers=covers, all_ids=stream)


def _post(
    post: _Post, before: _Post | None, answer: _Post | None, thread: Thread, dice: Sequence[str]
) -> ThreadPost:
    name, user = post.username or "a deleted user", post.user_id or 0
    site = f"{thread.platform} {thread.site.partition('//')[2]}".strip()
    cooked = (post.cooked or "") if post.post_type == _REGULAR and not post.hidden else ""
    parts, at = _parts(cooked, dice), in_utc(post.created_at)
    is_tidied = _is_tidied(post, answer)
    # The bot may have read the post while it still quoted the one before.
    asks = _asks((before.cooked or "" if before and is_tidied else "") + cooked, parts)
    return ThreadPost(
        id=post.id,
        author=Author(site, str(user or ""), name, name, is_bot=user < 0),
        at=at,
        content="\n".join([content_of(parts), *(f"@{ask.bot} roll" for ask in asks)]),
        parts=parts,
        link=f"{thread.site}/t/{thread.id}/{post.post_number}",
        edited=not is_tidied and (post.version > 1 or _changed_at(post) - at > _WHILE_SAVING),
        number=post.post_number,
        reply_to=post.reply_to_post_number or 0,
        asks=asks,
    )


def _changed_at(post: _Post) -> datetime:
    return in_utc(post.updated_at or post.created_at)


def _is_tidied(post: _Post, answer: _Post | None) -> bool:
    """Whether its one edit is the system's, which removes a quote of the whole post before it.

    The topic does not say who made an edit. A player's comes later, as after the bot's answer.
    """
    changed_at = _changed_at(post)
    return (
        post.version == 2
        and len(post.edit_reason or "") >= _SHORTEST_SENTENCE
        and changed_at - in_utc(post.created_at) <= _WHILE_TIDYING
        and (answer is None or changed_at <= in_utc(answer.created_at))
    )


def _asks(cooked: str, parts: Sequence[Part]) -> tuple[BotRequest, ...]:
    """The requests in a post that a bot could obey."""
    found = list(_LINKED_ASK.finditer(cooked)) or list(_ANY_ASK.finditer(cooked))
    # No language's word for it is English with more words around.
    found = [a for a in found if a["word"].lower() == "roll " or "roll" not in a["word"].lower()]
    own = "\n".join([*(text for kind, text in parts if kind != "quote"), ""]).lower()

    def ask(it: re.Match[str]) -> BotRequest:
        bot, word, dice = (it[field].lower() for field in ("bot", "word", "dice"))
        # The bot knows one form of request, and the topic does not say which.
        has_rival = any(
            other["bot"].lower() == bot
            and other["dice"].lower() != dice
            and (other["tag"], other["word"].lower()) != (it["tag"], word)
            for other in found
        )
        return BotRequest(
            bot, one_die(dice), has_rival or plain(f"@{bot} {word}{dice}") + "\n" not in own
        )

    return tuple(map(ask, found[:_MOST_ASKS]))


def _parts(cooked: str, dice: Sequence[str]) -> list[Part]:
    try:
        body = markup.parse(cooked).body
    except Unreadable:  # One absurd post must not cost the race around it.
        return []
    return markup.parts(body, dice) if body else []


def _answer(post: ThreadPost, answering: Answering) -> Sequence[Roll | Imitation]:
    """The die is named only in the request, so that must be as the bot saw it."""
    shown = (_ANSWER.fullmatch(text) for kind, text in post.parts if kind == "quote")
    if not (found := next(filter(None, shown), None)):
        return ()
    faces, request = faces_in(found[1]), answering.request
    asks = [a for a in request.asks if a.bot == post.author.account.lower()] if request else []
    ask = next((a for a in asks if not a.is_doubtful or _could_show(a.dice, faces)), None)
    if not (request and ask) or ask.is_doubtful or request.post.edited or len(post.parts) > 1:
        return [by(answering.author or post.author, Imitation("", sum(faces), "", NO_REQUEST))]
    return [by(request.author, natural(_KIND, ask.dice, faces, sum(faces), in_order=True))]


def _could_show(dice: str, faces: Sequence[int]) -> bool:
    count, _, sides = dice.lower().partition("d")
    return int(count or 1) == len(faces) and max(faces) <= int(sides or 0)


PLATFORM = Platform(
    name="discourse",
    title="Discourse topic",
    bots=("-2",),
    bot_names=(_KIND,),
    answer=_answer,
    kinds=(_KIND,),
    request_words=(" roll",),
)
