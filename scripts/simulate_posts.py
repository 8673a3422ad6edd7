"""Writes simulated threads as each platform would serve or export them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from html import escape
from typing import Any
from zlib import crc32

from parsers.chat.speech import Conventions
from parsers.logs.minecraft import CLIENT
from parsers.logs.reader import Reader
from parsers.messages import Imitation, Roll, Speech
from scripts.simulate import START

SITE = "https://forum.example"
ADD_ON = {"dice_selectors": ["span.dice-roll"], "dice_wordings": ["Rolled {dice}: {value}"]}
"""The settings for the made-up dice add-on of the Invision and XenForo pages."""


@dataclass(frozen=True)
class User:
    id: int
    account: str
    nickname: str
    is_bot: bool = False

    @classmethod
    def named(cls, name: "str | User") -> "User":
        return name if isinstance(name, User) else cls(crc32(name.encode()), name.lower(), name)


BOTS = {
    "avrae": User(261302296103747584, "avrae", "Avrae", True),
    "dice-maiden": User(572301609305112596, "Dice Maiden", "Dice Maiden", True),
    "rollem": User(240732567744151553, "rollem", "rollem", True),
    "discobot": User(-2, "discobot", "discobot", True),
}


@dataclass
class Post:
    id: int
    number: int
    at: datetime
    user: User
    body: str
    """Markdown on Discord, and HTML on a forum."""
    edited: bool = False
    reply_to: "Post | None" = None
    requester: User | None = None
    mentions: Sequence[User] = ()
    extras: dict[str, Any] = field(default_factory=dict)
    """More of its JSON, in an export or a topic."""


@dataclass
class Story:
    """`dice` is one of the BOTS, `fancydice`, or else the made-up add-on."""

    dice: str = "avrae"
    at: datetime = START
    first_id: int = 1000
    posts: list[Post] = field(default_factory=list)
    written: int = 0

    @property
    def is_discord(self) -> bool:
        return self.dice in ("avrae", "dice-maiden", "rollem")

    def post(self, user: str | User, body: str, **details: Any) -> Post:
        self.written += 1
        post_id = self.first_id + 3 * self.written
        self.posts.append(Post(post_id, self.written, self.at, User.named(user), body, **details))
        return self.posts[-1]

    def say(self, user: str | User, text: str, **details: Any) -> Post:
        html = "".join(f"<p>{escape(line)}</p>" for line in text.split("\n"))
        return self.post(user, text if self.is_discord else html, **details)

    def open(
        self, race: str = 'snail "Cup"', racers: Sequence[str | User] = ("Wren", "Tam")
    ) -> None:
        self.say("Marshal", f"!race {race}")
        for racer in racers:
            self.say(racer, "!join")
        self.say("Marshal", "!start")

    def wording(self, user: User, value: int, sides: int) -> str:
        name, die = user.nickname, f"1d{sides}"
        return {
            "avrae": f"<@{user.id}>  :game_die:\n**Result**: {die} ({value})\n**Total**: {value}",
            "dice-maiden": f"🎲 **{name}** Request: `{die}` Roll: `[{value}]` = **{value}**",
            "rollem": f"` {value} ` ⟵ [{value}] {die}",
            "discobot": f":game_die: {value}",
            "fancydice": f"{die} => {value} => {value}",
        }.get(self.dice, f"Rolled {die}: {value}")

    def roll(self, name: str | User, value: int, sides: int = 20) -> Post:
        user = User.named(name)
        words, bot = self.wording(user, value, sides), BOTS.get(self.dice, user)
        match self.dice:
            case "avrae":
                return self.post(bot, words, mentions=[user])
            case "dice-maiden":
                return self.post(bot, words, requester=user)
            case "rollem":
                return self.post(bot, words, reply_to=self.say(user, f"1d{sides}"))
            case "discobot":
                return self.answer(self.ask(user, sides), value)
            case "fancydice":
                return self.post(user, f'On we go.<div class="dicebox">{escape(words)}</div>')
        return self.post(user, f'On we go. <span class="dice-roll">{words}</span>')

    def ask(self, user: str | User, sides: int, before: str = "") -> Post:
        mention = '<a class="mention" href="/u/discobot">@discobot</a>'
        return self.post(user, f"{before}<p>{mention} roll 1d{sides}</p>")

    def answer(self, request: Post, value: int) -> Post:
        quoted = f'<blockquote>\n<p><img class="emoji" alt=":game_die:"> {value}</p>\n</blockquote>'
        return self.post(BOTS["discobot"], quoted, reply_to=request)

    def retell(self, minecraft: Iterable[str]) -> "Story":
        log = "".join(f"{line}\n" for line in minecraft).encode()
        for line in Reader(CLIENT, Conventions(), START).read(log):
            self.at = line.at
            match line.message:
                case Speech(name, text):
                    self.say(name, text)
                case Roll(name, value, dice):
                    self.roll(name, value, int(dice[1:]))
                case Imitation(name, value, dice):
                    self.say(name, self.wording(User.named(name), value, int(dice[1:])))
        return self

    def wait(self, **span: float) -> None:
        self.at += timedelta(**span)


def _iso(at: datetime) -> str:
    return at.replace(tzinfo=UTC).isoformat(timespec="milliseconds")


def discord_export(posts: Sequence[Post], channel: int = 2) -> str:
    def user(it: User) -> dict[str, Any]:
        return {
            "id": str(it.id),
            "name": it.account,
            "discriminator": "0000",
            "nickname": it.nickname,
            "isBot": it.is_bot,
        }

    def message(post: Post) -> dict[str, Any]:
        content = post.body
        for mentioned in post.mentions:
            content = content.replace(f"<@{mentioned.id}>", f"@{mentioned.nickname}")
        return {
            "id": str(post.id),
            "type": "Reply" if post.reply_to else "Default",
            "timestamp": _iso(post.at),
            "timestampEdited": _iso(post.at) if post.edited else None,
            "isPinned": False,
            "content": content,
            "author": user(post.user),
            **{key: [] for key in ("attachments", "embeds", "reactions")},
            "mentions": list(map(user, post.mentions)),
            **({"reference": {"messageId": str(post.reply_to.id)}} if post.reply_to else {}),
            **({"interaction": {"user": user(post.requester)}} if post.requester else {}),
            **post.extras,
        }

    heading = {"guild": {"id": "1"}, "channel": {"id": str(channel), "type": "GuildTextChat"}}
    return json.dumps(
        heading | {"messages": list(map(message, posts))}, indent=2, ensure_ascii=False
    )


def discord_message(post: Post) -> dict[str, Any]:
    def user(it: User) -> dict[str, Any]:
        return {"id": str(it.id), "username": it.account, "global_name": None, "bot": it.is_bot}

    return {
        "id": str(post.id),
        "type": 19 if post.reply_to else 0,
        "timestamp": _iso(post.at),
        "edited_timestamp": _iso(post.at) if post.edited else None,
        "content": post.body,
        "author": user(post.user),
        "mentions": list(map(user, post.mentions)),
        "message_reference": post.reply_to and {"message_id": str(post.reply_to.id)},
        "referenced_message": post.reply_to and discord_message(post.reply_to),
        "interaction_metadata": post.requester and {"user": user(post.requester)},
    }


def discourse_topic(posts: Sequence[Post], stream: Sequence[Post] = (), topic: int = 9) -> str:
    entries = [
        {
            "id": post.id,
            "post_number": post.number,
            "post_type": 1,
            "username": post.user.nickname,
            "user_id": post.user.id,
            "version": 1 + post.edited,
            "created_at": _iso(post.at),
            "cooked": post.body,
            "reply_to_post_number": post.reply_to and post.reply_to.number,
            **post.extras,
        }
        for post in posts
    ]
    listed = {"stream": [post.id for post in stream]} if stream else {}
    return json.dumps({"post_stream": {"posts": entries, **listed}, "id": topic})


def _invision(post: Post) -> str:
    stamp = int(post.at.replace(tzinfo=UTC).timestamp())
    data = escape(
        json.dumps({"userid": post.user.id, "username": post.user.nickname, "timestamp": stamp})
    )
    mark = "<span data-excludequote><strong>Edited</strong> just now</span>" * post.edited
    return (
        f"<article id='elComment_{post.id}'><div data-quoteData='{data}'>"
        f"<div data-role='commentContent'>{post.body}{mark}</div>"
        "<div data-role='memberSignature'><p>!retire</p></div></div></article>"
    )


def _xenforo(post: Post) -> str:
    name, mark = escape(post.user.nickname), '<div class="message-lastEdit">Last edited</div>'
    return (
        f'<article class="message" data-author="{name}" data-content="post-{post.id}">'
        f'<h4 class="message-name"><a data-user-id="{post.user.id}">{name}</a></h4>'
        f'<time datetime="{post.at:%Y-%m-%dT%H:%M:%S}+0000"></time>'
        f'<article class="message-body"><div class="bbWrapper">{post.body}</div></article>'
        f'{mark * post.edited}<aside class="message-signature"><div class="bbWrapper">!retire</div>'
        "</aside></article>"
    )


def _phpbb(post: Post) -> str:
    profile = f"./memberlist.php?mode=viewprofile&amp;u={post.user.id}&amp;sid=s3cret"
    mark = '<div class="notice">Last edited</div>'
    return (
        f'<div id="p{post.id}" class="post"><p class="author">by <strong><a href="{profile}">'
        f"{escape(post.user.nickname)}</a></strong> &raquo; {post.at:%a %b %d, %Y %I:%M %p}</p>"
        f'<div class="content">{post.body}</div>{mark * post.edited}'
        '<div class="signature">!retire</div></div>'
    )


FORUMS = {
    "invision": (_invision, "/topic/{thread}-races/", "page/{page}/?csrfKey=s3cret"),
    "xenforo": (_xenforo, "/threads/races.{thread}/", "page-{page}"),
    "phpbb": (_phpbb, "/viewtopic.php?t={thread}", "&start={start}&sid=s3cret"),
}
PER_PAGE = 10


def forum_address(forum: str, page: int = 1, thread: int = 9) -> str:
    _, first, later = FORUMS[forum]
    return (first + later * (page > 1)).format(
        thread=thread, page=page, start=(page - 1) * PER_PAGE
    )


def forum_page(
    forum: str, posts: Sequence[Post], page: int, site: str = SITE, thread: int = 9
) -> str:
    own, following = (escape(site + forum_address(forum, n, thread)) for n in (page, page + 1))
    link = f'<link rel="next" href="{following}">' * (page * PER_PAGE < len(posts))
    shown = "\n".join(map(FORUMS[forum][0], posts[(page - 1) * PER_PAGE : page * PER_PAGE]))
    return (
        f'<!DOCTYPE html>\n<html><head><link rel="canonical" href="{own}">{link}</head><body>'
        '<form><input type="password"><input name="csrfKey" value="s3cret"></form>'
        f'<div class="pagination"><ul><li class="active">{page}</li></ul></div>\n{shown}\n'
        '<div id="page-footer">All times are UTC</div></body></html>'
    )


def saved(platform: str, posts: Sequence[Post]) -> dict[str, str]:
    """By the names of the files that a user would have."""
    if platform == "discord":
        return {"track.json": discord_export(posts)}
    if platform == "discourse":
        return {"9.json": discourse_topic(posts, posts)}
    pages = range(1, (len(posts) - 1) // PER_PAGE + 2)
    return {f"Races - Page {page}.html": forum_page(platform, posts, page) for page in pages}


WAYS = {
    "avrae": "discord",
    "dice-maiden": "discord",
    "rollem": "discord",
    "discobot": "discourse",
    "fancydice": "phpbb",
    "invision add-on": "invision",
    "xenforo add-on": "xenforo",
}
"""Each way of rolling, with its platform."""
