"""Reads the messages out of a thread's posts. As in a log, only those with a cue are read."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from parsers.chat import cues
from parsers.chat.speech import ChatContext, Conventions
from parsers.logs import ffxiv, minecraft_chat, wow
from parsers.logs.catalogue import recognise
from parsers.logs.reader import LINE_LIMIT, Line
from parsers.messages import (
    FOREIGN_BOT,
    OWN_TAG,
    QUOTED,
    UNKNOWN_BOT,
    UNKNOWN_WORDING,
    Author,
    Imitation,
    Manner,
    Message,
    Named,
    Pasted,
    Roll,
    Sighting,
    Speech,
    Unknown,
)
from parsers.threads import catalogue, dice
from parsers.threads.dice import OwnDice
from parsers.threads.posts import (
    MACHINE_MADE,
    Answering,
    AskingPost,
    Part,
    RawPost,
    Thread,
    ThreadPost,
)

T = TypeVar("T")

_BETWEEN_POSTS = b"\n\0"
_MOST_KEPT = 100
_LAST_ASKERS = 5
"""So many of the last posts may yet get a bot's reply, which need not say whom it is for."""
_PROSE, _DIE_EMOJI = re.compile(r"[^\W\ddD]"), re.compile(":game_die:")
_LOOK_BACK = 20
_IN_UNKNOWN_WORDING = Imitation("", 0, "", UNKNOWN_WORDING)
_EMPHASIS = re.compile(r"([*_]{1,3})(\S.*?)\1")
_FORUM_MENTION = re.compile(r'(?<![^\s"])@(?=\w)')


class ThreadReader:
    """A reader of one thread's posts, which pairs each dice bot's answer with its request."""

    def __init__(
        self,
        thread: Thread,
        conventions: Conventions,
        requests: dict[int, AskingPost] | None = None,
        answers: dict[int, ThreadPost] | None = None,
    ) -> None:
        """It keeps `requests` and `answers` up to date, with those whose other half is unread."""
        self._thread = thread
        self._platform = catalogue.platform(thread.platform)
        self._bots = {*self._platform.bots, *conventions.dice_bots}
        self._pasted = PastedChat(conventions)
        self._own = OwnDice(self._platform, conventions)
        self._own_cues = tuple(map(cues.word, self._platform.request_words))
        self._entries: Sequence[RawPost] = ()
        self.requests = {} if requests is None else requests
        self.answers = {} if answers is None else answers
        self.lines = 0
        self.look_for((cues.every_line,))
        keywords = *self._own.wordings.keywords, *self._pasted.context.wordings.keywords
        self.dice_cues = tuple(map(cues.word, {MACHINE_MADE, *dice.WORDS, *keywords}))

    def look_for(self, wanted: Sequence[cues.Cue]) -> None:
        self._all_cues = (*wanted, *self._own_cues)

    def advice(self) -> Iterator[str]:
        return self._own.advice()

    def is_resent(self) -> bool:
        return False

    def with_answers(self, entries: Sequence[RawPost]) -> Sequence[RawPost]:
        """Some posts, and the answers to them that were read before they were."""
        self._entries = entries
        due = [answer for answer in self.answers.values() if self._replied_to(answer)]
        if not due:
            return entries
        by_id = {entry.id: entry for entry in (*due, *entries)}
        return [by_id[post] for post in sorted(by_id)]

    def read(self, entries: Sequence[RawPost]) -> Iterator[Line]:
        self._entries, bots = entries, self._bots
        texts = [
            e.content + MACHINE_MADE if e.author.is_bot or e.author.id in bots else e.content
            for e in entries
        ]
        data = "\0".join([*texts, ""]).encode()
        if data.count(b"\0") != len(texts):
            data = "".join(text.replace("\0", " ") + "\0" for text in texts).encode()
        haystack = cues.Haystack(data := data.replace(b"\0", _BETWEEN_POSTS))
        index, done = 0, 0
        while (cued := haystack.find(self._all_cues, done)) < len(data):
            index += cues.count(data, b"\0", done, cued)
            post, done = entries[index].read(self._thread), data.index(b"\0", cued) + 1
            self.lines = index = index + 1
            yield from self._lines(post)
        self.lines = len(entries)
        for post in (entry.read(self._thread) for entry in entries[-_LAST_ASKERS:]):
            if not (post.number or post.author.is_bot) and dice.names_a_die(post.content):
                _keep(self.requests, post.id, AskingPost(post.sighting(0), post.author, ()))

    def _lines(self, post: ThreadPost) -> Iterator[Line]:
        posts: tuple[Sighting, ...] = (post.sighting(self.lines),)
        if post.asks:
            _keep(self.requests, post.number, AskingPost(posts[0], post.author, post.asks))
        messages = None
        if post.author.id in self._bots:
            request = self.requests.pop(post.reply_to, None)
            answering = self._answering(post, request)
            messages = self._answer(post, answering)
            posts += (request.post,) if request and request.asks else ()
            if answering.author:
                self.answers.pop(post.id, None)
            elif messages and post.reply_to and not _PROSE.search(_DIE_EMOJI.sub("", post.text)):
                _keep(self.answers, post.id, post)
        elif post.author.is_bot:
            self._note_stranger(post)
        for message in self._prose(post) if messages is None else messages:
            yield Line(self.lines, post.at, b"", message, posts)

    # Dice bots

    def _answering(self, post: ThreadPost, request: AskingPost | None) -> Answering:
        replied_to = post.replied_to or self._replied_to(post)
        asked_in = request or replied_to
        asker = post.requester or (asked_in.author if asked_in else None)
        # A reply mentions whom it replies to, but Rollem's label could mention somebody else.
        if not asker and post.reply_to and len(post.mentions) == 1 and "<@" not in post.content:
            asker = post.mentions[0]

        def earlier() -> list[ThreadPost]:
            at = bisect_left(self._entries, post.id, key=lambda entry: entry.id)
            return [e.read(self._thread) for e in self._entries[max(0, at - _LOOK_BACK) : at]]

        return Answering(asker, request, replied_to, earlier)

    def _replied_to(self, post: ThreadPost) -> ThreadPost | None:
        def key(entry: RawPost) -> int:
            return entry.read(self._thread).number if post.number else entry.id

        if not post.reply_to:
            return None
        at = bisect_left(self._entries, post.reply_to, key=key)
        is_here = at < len(self._entries) and key(self._entries[at]) == post.reply_to
        return self._entries[at].read(self._thread) if is_here else None

    def _answer(self, post: ThreadPost, answering: Answering) -> Sequence[Message]:
        """The rolls in a trusted bot's post. What only seems to be one is refused."""
        if rolls := self._known_rolls(post, answering):
            return rolls
        if not dice.seems_a_roll(post.text):
            return []
        self._note_wording(post, answering)
        roller = answering.author or next(iter(post.mentions), None)
        return [dice.for_whom(roller, post.author, _IN_UNKNOWN_WORDING)]

    def _known_rolls(self, post: ThreadPost, answering: Answering) -> Sequence[Roll | Imitation]:
        if len(post.text) > LINE_LIMIT:  # Twice what Discord allows, and slow to match.
            return []
        if rolls := self._platform.answer(post, answering):
            return rolls
        # A platform's reader rules out a player's text only in what seems a roll.
        is_safe = post.author.id not in self._platform.bots or dice.seems_a_roll(post.text)
        if not (is_safe and (roll := self._own.read(post.text))):
            return []
        named = (user for user in post.mentions if roll.name == f"<@{user.id}>")
        roller = next(named, answering.author)
        by_name = roll.name and not (roller or roll.name.startswith("<"))
        return [roll if by_name else dice.for_whom(roller, post.author, roll)]

    def _note_stranger(self, post: ThreadPost) -> None:
        """Finds what it would take to count the roll of a bot that is not trusted."""
        answering = self._answering(post, self.requests.get(post.reply_to))
        if not (post.content or answering.author) or post.content.startswith(OWN_TAG):
            return  # Our own posts talk of rolls. On Discord they are embeds that answer nobody.
        seems_one = dice.seems_a_roll(post.text) and (
            answering.author or dice.names_a_die(post.text)
        )
        if self._known_rolls(post, answering) or (
            seems_one and self._note_wording(post, answering)
        ):
            self._own.note_stranger(post.author)

    def _note_wording(self, post: ThreadPost, answering: Answering) -> bool:
        asker = answering.author
        people = [asker] if asker else [p.author for p in answering.earlier()]
        names = (n for who in people if not who.is_bot for n in (who.nickname, who.account))
        return self._own.note_wording(post.author.account, post.text, names, bool(asker))

    # Everybody else

    def _prose(self, post: ThreadPost) -> Iterator[Message]:
        parts = [part for part in post.parts if len(part.text) <= LINE_LIMIT]
        parts = [part for part in parts if not part.text.startswith(OWN_TAG)]
        # By itself, `* takes the shortcut` is an emote that Markdown has made into a list.
        if sum(kind == "item" for kind, _ in parts) == 1:
            parts = [Part("own", f"* {p.text}") if p.kind == "item" else p for p in parts]
        author = post.author
        pasted = self._pasted.read(
            [text if kind in ("own", "code") else " " for kind, text in parts]
        )
        for part, chat in zip(parts, pasted, strict=True):
            if isinstance(chat, Roll) and author.is_bot:
                yield dice.by(author, Imitation("", chat.value, chat.dice, self._doubt(author)))
            elif chat:
                yield Pasted(
                    author, replace(chat, verified=False) if isinstance(chat, Roll) else chat
                )
            elif message := self._part(part, post):
                yield message

    def _part(self, part: Part, post: ThreadPost) -> Message | None:
        (kind, text), author = part, post.author
        if kind == "dice":
            return self._add_ons(text, author)
        if imitation := self._imitation(text):
            doubt = QUOTED if kind == "quote" else self._doubt(author)
            return dice.by(author, replace(imitation, doubt=doubt))
        if kind != "own":
            return None
        if emphasised := _EMPHASIS.fullmatch(text):
            text = emphasised[2]
        text = text if post.mentions else _FORUM_MENTION.sub("", text)
        manner: Manner = "emote" if emphasised and len(emphasised[1]) == 1 else "chat"
        return Speech(author.nickname, text, True, manner, author=author, mentions=post.mentions)

    def _add_ons(self, text: str, author: Author) -> Roll | Imitation | None:
        """The roll in what a dice add-on wrote."""
        roll = self._own.read(text)
        if found := replace(roll, verified=True) if roll else self._platform.dice(text):
            return dice.by(author, found)
        if not any(map(str.isdigit, text)):
            return None
        self._own.note_wording("the forum's dice add-on", text, [author.nickname], True)
        return dice.by(author, _IN_UNKNOWN_WORDING)

    def _doubt(self, author: Author) -> str:
        """What there is against a roll's wording from somebody who is no trusted bot."""
        if not author.is_bot:
            return ""
        return FOREIGN_BOT if self._own.is_impostor(author) else UNKNOWN_BOT

    def _imitation(self, text: str) -> Imitation | None:
        roll = self._own.wordings.find(text) or self._pasted.context.wordings.find(text)
        return Imitation("", roll.value, roll.dice) if roll else dice.lookalike(text)


def _keep(kept: dict[int, T], key: int, half: T) -> None:
    """Keeps a request or an answer as it was first seen, among the latest few."""
    kept.setdefault(key, half)
    if len(kept) > _MOST_KEPT:
        del kept[min(kept)]


# A game's chat that was pasted into a post. Whether it counts depends on who posted it (G15).

WORDINGS = (*minecraft_chat.WORDINGS, *ffxiv.WORDINGS, *wow.WORDINGS)

_HAS_TIME = re.compile(r".{0,30}\d:\d\d")
_MARKED_SPEECH = re.compile(r"<|\[\d\d?:\d\d")


class PastedChat:
    def __init__(self, conventions: Conventions) -> None:
        self._conventions = conventions
        self._contexts: dict[str, ChatContext] = {}
        self.context = ChatContext(WORDINGS, conventions)

    def read(self, lines: Sequence[str]) -> list[Named | None]:
        """Prose such as "To Enter: !join" is speech only beside something that is surely chat."""
        logged = list(map(self._from_a_log, lines))
        found = (
            message or self._as_shown(line) for message, line in zip(logged, lines, strict=True)
        )
        chat = [message if isinstance(message, Named) else None for message in found]
        is_paste = any(logged) or any(
            isinstance(message, Roll) or (message and _MARKED_SPEECH.match(line))
            for message, line in zip(chat, lines, strict=True)
        )
        return chat if is_paste else [None] * len(lines)

    def _from_a_log(self, line: str) -> Message | None:
        log_format = recognise(line.encode()) if _HAS_TIME.match(line) else None
        if log_format is None or log_format.is_pasted:
            return None
        context = ChatContext(log_format.wordings, self._conventions)
        message = log_format.read(line, self._contexts.setdefault(log_format.name, context))
        return None if isinstance(message, Unknown) else message

    def _as_shown(self, line: str) -> Message | None:
        if line.startswith("<@"):  # A mention is no speaker.
            return None
        in_ffxiv = ffxiv.PASTED_FORMATS[0].read(line, self.context)
        if isinstance(in_ffxiv, Roll) and in_ffxiv.kind == ffxiv.WORDINGS[0].kind:
            return in_ffxiv
        return minecraft_chat.read(line, self.context) or in_ffxiv
