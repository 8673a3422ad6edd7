"""A Discord channel, read with a bot's token."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache

import httpx2

from adjudicator.delivery import discord_bot, http
from adjudicator.delivery.failures import Disconnected, TryLater
from adjudicator.polling.fetcher import Fetched, Fetcher
from adjudicator.polling.site import Site
from parsers.threads import discord
from parsers.threads.posts import Page, Thread

ADDRESS = re.compile(r"/channels/(@me|\d+)/(\d+)(?:/(\d+))?/?")

_PAGE, _OVERLAP = 100, 20
_PRIVATE_TYPES = (1, 3)


class DiscordChannel(Site):
    shortest_wait = 2.0
    longest_wait = 30.0

    def __init__(self, url: httpx2.URL, token: str) -> None:
        found = ADDRESS.fullmatch(url.path)
        if not found:
            raise Disconnected(
                "that is no channel's address. Right-click the channel, and Copy Link"
            )
        self._server, self._channel, first_message = found.groups("1")
        if self._server == "@me":
            raise Disconnected(discord.PRIVATE)
        self._top = int(first_message) - 1
        self._site = http.origin(url)
        self._api = discord_bot.api_of(self._site)
        self.fetcher = Fetcher(httpx2.URL(self._api), discord_bot.headers(token))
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
        found = self._get(f"channels/{self._channel}/messages?after={after}&limit={_PAGE}")
        posts = discord.read_api(
            self._checked(found), self._thread, self.fetcher.now, self._nickname
        )
        is_full = len(posts) >= _PAGE and posts[-1].id > after
        return Page(
            thread=self._thread,
            entries=posts,
            # Without Read Message History, Discord gives no messages and no error.
            covers=(after + 1, posts[-1].id if is_full else math.inf if posts else 0),
            next=str(posts[-1].id) if is_full else "",
            resume=str(posts[-_OVERLAP - 1].id if len(posts) > _OVERLAP else after),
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
            raise Disconnected(discord_bot.WRONG_TOKEN)
        if found.status == 403:
            raise Disconnected(
                "the bot has no access. Invite it to the server, and allow it to View Channel "
                "and Read Message History there"
            )
        if found.status == 404:
            raise Disconnected("Discord knows no such channel. Right-click it, and Copy Link")
        raise TryLater(f"it did not give the messages (HTTP {found.status})")
