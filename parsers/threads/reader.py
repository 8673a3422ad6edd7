"""Reads the messages out of a thread's posts. As in a log, only those with a cue are read."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from parsers import cues
from parsers.context import Conventions
from parsers.formats.catalogue import OWN
from parsers.messages import (
    ECHOED,
    FOREIGN_BOT,
    OWN_TAG,
    QUOTED,
    Author,
    Imitation,
    Message,
    Pasted,
    Roll,
    Sighting,
    Speech,
)
from parsers.reader import LINE_LIMIT, Line
from parsers.text import plain
from parsers.threads import catalogue, dice
from parsers.threads.pasted import PastedChat
from parsers.threads.posts import RESTORED, Answering, Entry, Part, Post, Request, Thread
from parsers.wordings import NAME, Wording, Wordings

_BETWEEN_POSTS = b"\n\0"
_MOST_REQUESTS = 100
_EMPHASIS = re.compile(r"([*_]{1,3})(\S.*?)\1")
_FORUM_MENTION = re.compile(r'(?<![^\s"])@(?=\w)')
_ANY_DIE = re.compile(r"\b\d*d\d+\b")


def dice_wording(template: str) -> Wording:
    """A bot or an add-on may name the roller by a mention, or not at all."""
    return Wording(OWN, template, implied={"name": ""}, name=rf"<@\d+>|{NAME}")


class ThreadReader:
    def __init__(
        self,
        thread: Thread,
        conventions: Conventions,
        lines: int = 0,
        requests: dict[int, Request] | None = None,
    ) -> None:
        """To resume a thread, pass the count of posts read, and the `requests` among them."""
        self._thread = thread
        self._platform = catalogue.platform(thread.platform)
        self._bots = {*self._platform.bots, *conventions.dice_bots}
        self._pasted = PastedChat(conventions)
        templates = (*conventions.dice_wordings, *(w.template for w in conventions.wordings))
        self._own_wordings = Wordings(map(dice_wording, templates))
        self._own_cues = tuple(map(cues.word, (RESTORED, *self._platform.request_words)))
        self._entries: Sequence[Entry] = ()
        self.requests = {} if requests is None else requests
        self.lines = lines
        self.look_for((cues.every_line,))
        self.dice_words = tuple(
            {*dice.WORDS, *self._own_wordings.keywords, *self._pasted.context.wordings.keywords}
        )
        self.dice_cues = tuple(map(cues.word, self.dice_words))
        self._strange_bots: dict[str, str] = {}
        """By id, the names of bots that talk of dice in a way that does not count."""

    def look_for(self, wanted: Sequence[cues.Cue]) -> None:
        self._all_cues = (*wanted, *self._own_cues)

    def advice(self) -> Iterator[str]:
        for bot_id, name in self._strange_bots.items():
            yield (
                f"A bot called {name} seems to roll dice that do not count. If it is your dice "
                f'bot, put dice_bots = ["{bot_id}"] in league.toml, and its wording, if that is '
                "not known, in dice_wordings."
            )

    def is_resent(self) -> bool:
        return False

    def read(
        self, entries: Sequence[Entry], start: int = 0, end: int | None = None
    ) -> Iterator[Line]:
        """Reads a slice of the entries. The others may be what those reply to."""
        self._entries, unread = entries, entries[start:end]
        texts = [entry.content for entry in unread]
        data = "\0".join([*texts, ""]).encode()
        if data.count(b"\0") != len(texts):
            data = "".join(text.replace("\0", " ") + "\0" for text in texts).encode()
        haystack = cues.Haystack(data := data.replace(b"\0", _BETWEEN_POSTS))
        before, index, done = self.lines, 0, 0
        while (cued := haystack.find(self._all_cues, done)) < len(data):
            index += cues.count(data, b"\0", done, cued)
            post, done = unread[index].read(self._thread), data.index(b"\0", cued) + 1
            index += 1
            self.lines = before + index
            yield from self._lines(post)
        self.lines = before + len(unread)

    def _lines(self, post: Post) -> Iterator[Line]:
        posts: tuple[Sighting, ...] = (post.sighting(self.lines),)
        if post.asks:
            self.requests[post.number] = Request(posts[0], post.author, post.asks)
            if len(self.requests) > _MOST_REQUESTS:
                del self.requests[min(self.requests)]
        messages = post.said
        if messages is None and post.author.id in self._bots:
            request = self.requests.pop(post.reply_to, None)
            messages = self._answer(post, Answering(self._asker(post, request), request))
            posts += (request.post,) if request else ()
        for message in self._prose(post) if messages is None else messages:
            yield Line(self.lines, post.at, b"", message, posts)

    # Dice bots

    def _asker(self, post: Post, request: Request | None) -> Author | None:
        if request or post.requester or not post.reply_to:
            return request.author if request else post.requester

        def key(entry: Entry) -> int:
            return entry.read(self._thread).number if post.number else entry.id

        at = bisect_left(self._entries, post.reply_to, key=key)
        if at < len(self._entries) and key(self._entries[at]) == post.reply_to:
            return self._entries[at].read(self._thread).author
        # A reply mentions whom it replies to, but Rollem's label could mention somebody else.
        return post.mentions[0] if len(post.mentions) == 1 and "<@" not in post.content else None

    def _answer(self, post: Post, answering: Answering) -> Sequence[Message]:
        if len(post.content) > LINE_LIMIT:  # Twice what Discord allows, and slow to match.
            return []
        if rolls := self._platform.answer(post, answering):
            return rolls
        text = plain(post.content)
        if post.author.id not in self._platform.bots:
            if roll := self._own_wordings.read(text):
                named = (user for user in post.mentions if roll.name == f"<@{user.id}>")
                roller = next(named, answering.author)
                by_name = roll.name and not (roller or roll.name.startswith("<"))
                return [roll if by_name else dice.for_whom(roller, post.author, roll)]
            self._note_bot(post)
        echo = next(filter(None, (self._imitation(part.text) for part in post.parts)), None)
        return [dice.by(post.author, replace(echo, doubt=ECHOED))] if echo else []

    def _note_bot(self, post: Post) -> None:
        if _ANY_DIE.search(post.content):
            self._strange_bots[post.author.id] = plain(post.author.account)

    # Everybody else

    def _prose(self, post: Post) -> Iterator[Message]:
        parts = [part for part in post.parts if len(part.text) <= LINE_LIMIT]
        parts = [part for part in parts if not part.text.startswith(OWN_TAG)]
        # By itself, `* takes the shortcut` is an emote that Markdown has made into a list.
        if sum(kind == "item" for kind, _ in parts) == 1:
            parts = [Part("own", f"* {p.text}") if p.kind == "item" else p for p in parts]
        author = post.author
        if author.is_bot:
            self._note_bot(post)
        pasted = self._pasted.read(
            [text if kind in ("own", "code") else " " for kind, text in parts]
        )
        for part, chat in zip(parts, pasted, strict=True):
            if chat:
                yield Pasted(
                    author, replace(chat, verified=False) if isinstance(chat, Roll) else chat
                )
            elif message := self._part(part, post):
                yield message

    def _part(self, part: Part, post: Post) -> Message | None:
        (kind, text), author = part, post.author
        if kind == "dice":
            roll = self._own_wordings.read(text)
            found = replace(roll, verified=True) if roll else self._platform.dice(text)
            return found and dice.by(author, found)
        if imitation := self._imitation(text):
            doubt = QUOTED if kind == "quote" else FOREIGN_BOT if author.is_bot else ""
            return dice.by(author, replace(imitation, doubt=doubt))
        if kind != "own":
            return None
        if emphasised := _EMPHASIS.fullmatch(text):
            text = emphasised[2]
        text = text if post.mentions else _FORUM_MENTION.sub("", text)
        return Speech(author.nickname, text, True, author=author, mentions=post.mentions)

    def _imitation(self, text: str) -> Imitation | None:
        roll = self._own_wordings.find(text) or self._pasted.context.wordings.find(text)
        return Imitation("", roll.value, roll.dice) if roll else dice.lookalike(text)
