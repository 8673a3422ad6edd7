"""A thread, and its posts as every platform's are read."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Annotated, Literal, NamedTuple, Protocol
from zlib import crc32

from msgspec import Meta, Struct

from parsers.messages import Author, Imitation, Roll, Sighting
from parsers.text import YEARS

PartKind = Literal["own", "item", "quote", "code", "dice"]
Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]
NOTHING = (math.inf, 0)
MOST_LINES = 10_000
"""The rest of a longer post is passed over."""
LINK = "🔗"
"""Stands for a link's text."""
MACHINE_MADE = "\x02"
"""A cue for a post by a bot or with a dice add-on's markup, whose words could be any."""

# Prose with a link, or with a channel, role or time, which Discord's API and an export word apart.
_REDRAWN = re.compile(rf"(?=[\w<#@{LINK}]).*(?:{LINK}|#|<t:|@(?!\d+>)|\d[:/]\d|\b\d{{4}}\b)")


class Unreadable(ValueError):
    """A page or an export that cannot be read. The message says why, and what to do instead."""


class Foreign(Unreadable):
    """A file that is no thread at all, as opposed to one that is damaged."""


class Part(NamedTuple):
    """One line of a post. Only `dice` is beyond its author's power to type."""

    kind: PartKind
    text: str


class BotRequest(NamedTuple):
    """A roll that a post asks of a bot."""

    bot: str
    dice: str
    is_doubtful: bool
    """The bot may have obeyed it or not, or it is somebody else's, in a quote."""


class Thread(Struct, frozen=True):
    """A Discord channel or a forum's thread."""

    platform: str
    id: str
    site: str = ""
    """The start of its address, where that is known."""

    def could_be(self, other: "Thread") -> bool:
        hosts = {site.partition("//")[2] for site in (self.site, other.site) if site}
        return (self.platform, self.id) == (other.platform, other.id) and len(hosts) < 2


class ThreadPost(Struct, frozen=True, kw_only=True):
    """A post that has been read, in the form that all platforms share."""

    id: int
    author: Author
    at: datetime
    content: str
    """All of its text, to search by."""
    parts: Sequence[Part]
    link: str
    edited: bool = False
    is_dated: bool = True
    """If not, `at` is only when it was read."""
    number: int = 0
    reply_to: int = 0
    """An id or, where posts are numbered, a number."""
    requester: Author | None = None
    """Whom a bot is answering, where the platform says."""
    replied_to: "ThreadPost | None" = None
    """The post that it replies to, where the platform gives that along with it."""
    embeds: str = ""
    """The text in a bot's embeds."""
    mentions: tuple[Author, ...] = ()
    asks: tuple[BotRequest, ...] = ()
    """Rolls that it asks of a bot whose answers do not name the die."""

    def read(self, thread: Thread) -> "ThreadPost":
        return self

    @property
    def text(self) -> str:
        """All that a bot says in it."""
        return f"{self.content.replace(MACHINE_MADE, '')}\n{self.embeds}".strip()

    @property
    def digest(self) -> int:
        """Without what a site may redraw by itself, such as a quote or a link's title."""
        kept = (text for kind, text in self.parts if kind != "quote" or self.author.is_bot)
        steady = (text for text in kept if self.author.is_bot or not _REDRAWN.match(text))
        return crc32("\n".join(steady).encode())

    def sighting(self, line: int) -> Sighting:
        return Sighting(self.id, line, self.at, self.link, self.digest, self.edited, self.is_dated)


class Poster(Protocol):
    """As much of an author as is known before their post is read."""

    @property
    def id(self) -> str: ...

    @property
    def is_bot(self) -> bool: ...


class RawPost(Protocol):
    """A post as its platform gave it, which is not read unless its content has a cue."""

    @property
    def id(self) -> int: ...

    @property
    def content(self) -> str: ...

    @property
    def author(self) -> Poster: ...

    def read(self, thread: Thread) -> ThreadPost: ...


class Page(Struct, frozen=True, kw_only=True):
    """Some of a thread's posts, in order, as they were at one time."""

    thread: Thread
    entries: Sequence[RawPost]
    covers: tuple[float, float] = NOTHING
    """A post with an id from the first to the second that is not here has been deleted."""
    number: int = 0
    """Which page or part it is, if it says."""
    is_open: bool = False
    """It was the last page, so more posts may have been added to it since."""
    is_paged: bool = False
    """It shows that there are other pages."""
    all_ids: Sequence[int] = ()
    """Those of the whole thread, if it lists them."""
    first: str = ""
    """The address of the first page, if this is not it."""
    next: str = ""
    """The address of the page after it."""
    resume: str = ""
    """The address at which to see its last posts again, and any that follow."""


class AskingPost(Struct, frozen=True):
    """A post that asks for a roll, as it was first seen."""

    post: Sighting
    author: Author
    asks: tuple[BotRequest, ...]


class Answering(Struct, frozen=True):
    """What a bot's post replies to."""

    author: Author | None
    request: AskingPost | None
    replied_to: ThreadPost | None
    earlier: Callable[[], Sequence[ThreadPost]]
    """Gives the few posts before the bot's, oldest first."""


class Platform(Struct, frozen=True, kw_only=True):
    """Discord or one forum program, with its known dice bots and add-ons."""

    name: str
    title: str
    bots: tuple[str, ...] = ()
    """The ids of those that are always trusted."""
    bot_names: tuple[str, ...] = ()
    answer: Callable[[ThreadPost, Answering], Sequence[Roll | Imitation]] = lambda post, _: ()
    """The rolls in a trusted bot's post."""
    dice: Callable[[str], Roll | Imitation | None] = lambda text: None
    """The roll in a part that a dice add-on wrote. Its name is left blank."""
    kinds: tuple[str, ...] = ()
    request_words: tuple[str, ...] = ()


def content_of(parts: Sequence[Part]) -> str:
    """The text to search a forum's post by."""
    return "\n".join(MACHINE_MADE * (kind == "dice") + text for kind, text in parts)


def span(entries: Sequence[RawPost]) -> tuple[float, float]:
    return (entries[0].id, entries[-1].id) if entries else NOTHING


def in_utc(moment: datetime) -> datetime:
    """Players are in many time zones, and a deadline of days can span a change of the clocks."""
    if moment.year not in YEARS:
        return datetime(min(max(moment.year, YEARS[0]), YEARS[-1]), 1, 2)
    utc = moment.astimezone(UTC) if moment.tzinfo else moment
    return utc.replace(tzinfo=None, microsecond=0)
