"""Posts a Discord channel's races back to that channel, as the bot that reads it."""

import hashlib
import json
import re

import httpx2
from msgspec.structs import replace

from adjudicator.delivery import http
from adjudicator.delivery.connections import BOT_TOKEN
from adjudicator.delivery.destination import Letter
from adjudicator.delivery.discord import LOCKED, Discord
from adjudicator.delivery.failures import Disconnected, Failure, Rejected
from adjudicator.delivery.secrets import variable
from parsers.threads.posts import Thread

TOKEN = BOT_TOKEN.name
HOSTS = (
    "discord.com",
    "www.discord.com",
    "ptb.discord.com",
    "canary.discord.com",
    "discordapp.com",
)
WRONG_TOKEN = (
    "Discord refuses the bot's token. Reset it on the application's Bot page in the Developer "
    f"Portal, and give the new one when `watch` asks, or in {variable(TOKEN)}"
)

_NO_ACCESS, _NO_PERMISSION = 50001, 50013
_THREAD_TYPES = (10, 11, 12)


def is_on_this_computer(url: httpx2.URL) -> bool:
    return url.host in ("localhost", "127.0.0.1", "::1")


def api_of(site: str) -> str:
    """The token goes to Discord, or else to a stand-in on this computer, and nowhere else."""
    return f"{site if is_on_this_computer(httpx2.URL(site)) else 'https://discord.com'}/api/v10"


def headers(token: str) -> dict[str, str]:
    if not token:
        raise Disconnected(f"reading a channel needs a bot's token. Put it in {variable(TOKEN)}")
    if not re.fullmatch("[!-~]+", token := token.removeprefix("Bot ")):
        raise Disconnected(WRONG_TOKEN)
    return {"Authorization": f"Bot {token}", **http.discord_agent()}


class DiscordBot(Discord):
    def __init__(self, discord_token: str) -> None:
        super().__init__(TOKEN, headers(discord_token), [discord_token.removeprefix("Bot ")])

    def _addressed(self, letters: list[Letter], thread: Thread | None) -> list[Letter]:
        if not (thread and thread.platform == "discord" and thread.site):
            return []
        messages = f"{api_of(thread.site)}/channels/{thread.id.partition('/')[2]}/messages"
        return [replace(letter, to=messages) for letter in letters]

    def send(self, letter: Letter, message_id: str | None) -> str:
        """With a nonce, Discord gives back the message that a timed-out try has already posted."""
        if message_id:
            return super().send(letter, message_id)
        nonce = hashlib.sha256(json.dumps([letter.to, letter.key, letter.body]).encode())
        once = {"nonce": nonce.hexdigest()[:25], "enforce_nonce": True}
        return super().send(replace(letter, body=letter.body | once), None)

    def _route(self, letter: Letter, message_id: str | None) -> httpx2.URL:
        return httpx2.URL(f"{letter.to}/{message_id}" if message_id else letter.to)

    def _diagnosis(
        self, letter: Letter, status: int, code: object
    ) -> tuple[type[Failure], str] | None:
        if status == 401:
            return Disconnected, WRONG_TOKEN
        if code in (_NO_ACCESS, _NO_PERMISSION):
            return Rejected, self._what_it_lacks(httpx2.URL(letter.to.removesuffix("/messages")))
        return (Rejected, "") if status in (403, 404) and code else None

    def _what_it_lacks(self, channel_url: httpx2.URL) -> str:
        """Discord does not say which permission is missing, so the channel is looked up."""
        response, channel = self._service.request("GET", channel_url)
        thread = channel.get("thread_metadata")
        if isinstance(thread, dict) and thread.get("locked"):
            return LOCKED
        if not response.is_success:
            sending = "View Channel, Send Messages (in a thread, Send Messages in Threads)"
        elif channel.get("type") in _THREAD_TYPES:
            sending = "Send Messages in Threads"
        else:
            sending = "Send Messages"
        return f"Allow the bot to {sending}, Embed Links and Attach Files there"
