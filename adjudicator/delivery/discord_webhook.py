"""Posts every race to the one channel that a webhook is for."""

import re

import httpx2

from adjudicator.delivery import http
from adjudicator.delivery.destination import Letter
from adjudicator.delivery.discord import BAD_POST, Discord
from adjudicator.delivery.failures import Disconnected, Failure, TryLater
from parsers.threads.posts import Thread

_UNKNOWN_CHANNEL, _UNKNOWN_WEBHOOK, _INVALID_TOKEN, _NEEDS_THREAD = 10003, 10015, 50027, 220001
_COPY_AGAIN = "Copy the webhook's URL again, from the channel's settings, under Integrations"
_NAME_THREAD = (
    "Right-click the post or thread that races should go in, and Copy Link. Then connect with "
    "?thread_id=ID at the end of the webhook's URL, where ID is the last number in that link"
)


class DiscordWebhook(Discord):
    def __init__(self, discord_webhook: str) -> None:
        self._url = http.address(discord_webhook, "The webhook")
        secrets = re.findall(r"[^/]{9,}", self._url.path)  # Any part that could be its token.
        super().__init__(discord_webhook, http.discord_agent(), secrets)

    def _addressed(self, letters: list[Letter], thread: Thread | None) -> list[Letter]:
        return letters

    def _route(self, letter: Letter, message_id: str | None) -> httpx2.URL:
        if message_id:
            return self._url.copy_with(path=f"{self._url.path.rstrip('/')}/messages/{message_id}")
        return self._url.copy_set_param("wait", "true")

    def _diagnosis(
        self, letter: Letter, status: int, code: object
    ) -> tuple[type[Failure], str] | None:
        if code in (_UNKNOWN_WEBHOOK, _INVALID_TOKEN):
            return Disconnected, f"It does not know this webhook. {_COPY_AGAIN}"
        if code == _NEEDS_THREAD:
            return Disconnected, f"A forum channel's webhook needs a thread. {_NAME_THREAD}"
        if code == _UNKNOWN_CHANNEL:
            return Disconnected, f"The webhook's channel has no such thread. {_NAME_THREAD}"
        return None if status in BAD_POST else (TryLater, f"If this lasts: {_COPY_AGAIN}")
