"""How a thread is read on each platform: Discord, Discourse, and forums of plain pages."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

import httpx2
import msgspec
from msgspec.structs import replace

from adjudicator.net import Disconnected, Failure, TryLater, http, secrets
from adjudicator.sites.polling import Fetched, Fetcher, Site
from parsers.text import decode
from parsers.threads import discord, discourse, forums
from parsers.threads.posts import Page, Thread, Unreadable

DISCORD_HOSTS = ("discordapp.com", *(f"{it}discord.com" for it in ("", "www.", "ptb.", "canary.")))
DISCORD_CHANNEL = re.compile(r"/channels/(@me|\d+)/(\d+)(?:/(\d+))?/?")

_DISCORD_PAGE, _DISCORD_OVERLAP = 100, 20
_DISCOURSE_CHUNK, _DISCOURSE_OVERLAP = 20, 10
_PRIVATE_TYPES = (1, 3)


class DiscordChannel(Site):
    """A Discord channel, read with a bot's token."""

    shortest_wait = 2.0
    longest_wait = 30.0

    def __init__(self, url: httpx2.URL, token: str) -> None:
        found = DISCORD_CHANNEL.fullmatch(url.path)
        if not found:
            raise Disconnected(
                "that is no channel's address. Right-click the channel, and Copy Link"
            )
        self._server, self._channel, first_message = found.groups("1")
        if self._server == "@me":
            raise Disconnected(discord.PRIVATE)
        self._top = int(first_message) - 1
        self._site = http.origin(url)
        self._api = http.discord_api(self._site)
        self.fetcher = Fetcher(httpx2.URL(self._api), http.bot_headers(token))
        self._thread = discord.channel(self._server, self._channel, self._site)
        self._nickname = cache(self._fetch_nickname)
        self._has_messages = False

    def thread(self) -> Thread:
        channel = http.json_in(self._checked(self._get(f"channels/{self._channel}")))
        if channel.get("type") in _PRIVATE_TYPES:
            raise Disconnected(discord.PRIVATE)
        self._has_messages = bool(channel.get("last_message_id"))
        return self._thread

    def pages(self, last_post: int, address: str) -> Iterator[Page]:
        after = int(address) if address else max(last_post, self._top)
        while True:
            page = self._after(after)
            if self._has_messages and not (after or page.entries):
                raise Disconnected(
                    "the bot sees no messages. Allow it to Read Message History there"
                )
            yield page
            if not page.next:
                return
            after = int(page.next)

    def revisit(self, ids: Sequence[int]) -> Page:
        return self._after(ids[0] - 1)

    def _after(self, after: int) -> Page:
        found = self._get(f"channels/{self._channel}/messages?after={after}&limit={_DISCORD_PAGE}")
        posts = discord.read_api(
            self._checked(found), self._thread, self.fetcher.now, self._nickname
        )
        is_full = len(posts) >= _DISCORD_PAGE and posts[-1].id > after
        return Page(
            thread=self._thread,
            entries=posts,
            # Without Read Message History, Discord gives no messages and no error.
            covers=(after + 1, posts[-1].id if is_full else math.inf if posts else 0),
            next=str(posts[-1].id) if is_full else "",
            resume=str(posts[-_DISCORD_OVERLAP - 1].id if len(posts) > _DISCORD_OVERLAP else after),
        )

    def _fetch_nickname(self, user_id: str) -> str | None:
        member = self._get(f"guilds/{self._server}/members/{int(user_id)}")
        nickname = http.json_in(member.body).get("nick")
        return nickname if isinstance(nickname, str) else None

    def _get(self, path: str) -> Fetched:
        return self.fetcher.get(httpx2.URL(f"{self._api}/{path}"))

    def _checked(self, found: Fetched) -> bytes:
        if found.status == 200:
            return found.body
        if found.status == 401:
            raise Disconnected(secrets.WRONG_TOKEN)
        if found.status == 403:
            raise Disconnected(
                "the bot has no access. Invite it to the server, and allow it to View Channel "
                "and Read Message History there"
            )
        if found.status == 404:
            raise Disconnected("Discord knows no such channel. Right-click it, and Copy Link")
        raise TryLater(f"it did not give the messages (HTTP {found.status})")


class NoSuchPage(Disconnected):
    """The forum answered that a page is not there."""


def _text_of(found: Fetched) -> str:
    if found.status == 200:
        return decode(found.body)
    if found.status == 403 and b"challenge" in found.body:
        raise Disconnected(
            "the forum lets only browsers in. Save the thread's pages in a folder, and give that"
        )
    if found.status in (401, 403):
        raise Disconnected(forums.LOGIN)
    if found.status in (404, 410):
        raise NoSuchPage("the forum has no such thread, or shows it only to those who log in")
    raise TryLater(f"it did not give the page (HTTP {found.status})")


class ForumThread(Site):
    """An Invision, XenForo or phpBB thread, read page by page as a guest sees it."""

    def __init__(self, url: httpx2.URL, dice: Sequence[str]) -> None:
        self.fetcher = Fetcher(url)
        self._dice = dice
        self._top = str(url)
        self._in_hand: Page | None = None
        self._next_visit = self._first_visit = ""
        self._earliest_wanted = math.inf

    def thread(self) -> Thread:
        page = self._in_hand = self._fetch(self._top)
        self._top = page.first or page.resume
        return page.thread

    def pages(self, last_post: int, address: str) -> Iterator[Page]:
        in_hand, self._in_hand = self._in_hand, None
        try:
            start = address or self._top
            page = in_hand if in_hand and in_hand.resume == start else self._fetch(start)
        except NoSuchPage:
            if not address:
                raise
            page = self._fetch(self._top)
        # When posts are deleted, later ones move up, and some that are unread may be a page back.
        if page.resume != self._top and not any(post.id <= last_post for post in page.entries):
            page = self._fetch(self._top)
        return self._onwards(page)

    def revisit(self, ids: Sequence[int]) -> Page:
        """Two pages at once, so that a post that moves from one to the other is not missed."""
        address, self._next_visit = self._next_visit or self._first_visit or self._top, ""
        try:
            pages = list(islice(self._onwards(self._fetch(address)), 2))
        except NoSuchPage:
            self._first_visit = ""
            pages = list(islice(self._onwards(self._fetch(self._top)), 2))
        first, last = pages[0], pages[-1]
        self._next_visit = last.resume if last.next else ""
        self._earliest_wanted = min(self._earliest_wanted, ids[0])
        if last.covers[1] < self._earliest_wanted:
            self._first_visit = last.resume
        entries = {entry.id: entry for page in pages for entry in page.entries}
        covers = first.covers[0], last.covers[1]
        return replace(first, entries=[entries[key] for key in sorted(entries)], covers=covers)

    def _onwards(self, page: Page) -> Iterator[Page]:
        while page.next:
            yield page
            following = self._fetch(page.next)
            if following.entries[-1].id <= page.entries[-1].id:
                return
            page = following
        yield replace(page, covers=(page.covers[0], math.inf))

    def _fetch(self, address: str) -> Page:
        found = self.fetcher.get(http.address(address, "The next page"))
        return forums.read_page(_text_of(found), self._dice, self.fetcher.now, str(found.url))


class DiscourseTopic(Site):
    """A Discourse topic, read through its JSON."""

    def __init__(self, url: httpx2.URL, dice: Sequence[str], headers: dict[str, str]) -> None:
        found = http.DISCOURSE_TOPIC.fullmatch(url.path)
        assert found
        self._thread = Thread(discourse.PLATFORM.name, found[2], http.origin(url) + found[1])
        self.fetcher = Fetcher(url, headers)
        self._dice = dice
        self._in_hand: Page | None = None
        self._no_tail_after = -1

    def thread(self) -> Thread:
        self._in_hand = self._get(".json")
        return self._thread

    def pages(self, last_post: int, address: str) -> Iterator[Page]:
        in_hand, self._in_hand = self._in_hand, None
        if not in_hand and (tail := self._tail(last_post, address)):
            yield tail
            if len(tail.entries) < _DISCOURSE_CHUNK:
                return
            last_post = tail.entries[-1].id
        yield from self._by_the_list(in_hand or self._get(".json"), last_post)

    def _tail(self, last_post: int, number: str) -> Page | None:
        """Unlike the topic's own JSON, this does not grow with it. Not every version has it."""
        if not number or last_post == self._no_tail_after:
            return None
        try:
            page = self._get(f"/posts.json?post_number={number}&asc=true")
        except (Failure, Unreadable) as failure:
            if isinstance(failure, TryLater) and failure.seconds is not None:
                raise
        else:
            posts = {entry.id: entry.read(self._thread).number for entry in page.entries}
            if last_post in posts and min(posts.values()) > int(number):
                return page
        self._no_tail_after = last_post
        return None

    def _by_the_list(self, topic: Page, last_post: int) -> Iterator[Page]:
        ids = sorted(topic.all_ids)
        read = sum(each <= last_post for each in ids)
        wanted = ids[max(0, read - _DISCOURSE_OVERLAP) :]
        at_hand = {entry.id for entry in topic.entries}
        if not wanted or wanted[0] in at_hand:
            yield topic
        wanted = [each for each in wanted if each not in at_hand or wanted[0] not in at_hand]
        for start in range(0, len(wanted), _DISCOURSE_CHUNK):
            yield self.revisit(wanted[start:])
        if ids:  # Whatever was after the last in the list has been deleted.
            yield Page(thread=self._thread, entries=(), covers=(ids[-1] + 1, math.inf))

    def revisit(self, ids: Sequence[int]) -> Page:
        asked = ids[:_DISCOURSE_CHUNK]
        page = self._get("/posts.json?" + "&".join(f"post_ids[]={each}" for each in asked))
        return replace(page, covers=(asked[0], asked[-1]))

    def _get(self, ending: str) -> Page:
        url = httpx2.URL(f"{self._thread.site}/t/{self._thread.id}{ending}")
        text = _text_of(self.fetcher.get(url))
        try:
            page = discourse.read(text, self._dice, self._thread)
        except msgspec.DecodeError:
            raise forums.why_not_a_thread(text) from None
        numbers = [entry.read(self._thread).number for entry in page.entries[-_DISCOURSE_OVERLAP:]]
        return replace(page, resume=str(numbers[0] - 1) if numbers else "")


def key_headers(url: httpx2.URL, keys: Mapping[str, str]) -> dict[str, str]:
    """The headers with Discourse's key, which goes only to the forum that it was given for."""
    topic, user, key = (keys.get(f"discourse_{name}", "") for name in ("topic", "user", "key"))
    is_its_forum = f"{topic}/".startswith(f"{http.origin(url)}/")
    return {"Api-Key": key, "Api-Username": user} if is_its_forum and key.isascii() else {}
