"""Posts every race to the one channel that a webhook is for."""

import httpx2

from adjudicator.delivery import http
from adjudicator.delivery.destination import Letter
from adjudicator.delivery.discord import Discord
from adjudicator.delivery.failures import Disconnected, Failure, TryLater
from parsers.threads.posts import Thread

_UNKNOWN_WEBHOOK, _INVALID_TOKEN = 10015, 50027
_COPY_AGAIN = "Copy the webhook's URL again, from the channel's settings, under Integrations"


class DiscordWebhook(Discord):
    def __init__(self, discord_webhook: str) -> None:
        super().__init__(discord_webhook, http.discord_agent())
        self._url = http.address(discord_webhook, "The webhook")

    def _addressed(self, letters: list[Letter], thread: Thread | None) -> list[Letter]:
        return letters

    def _route(self, letter: Letter, message_id: str | None) -> httpx2.URL:
        if message_id:
            return self._url.copy_with(path=f"{self._url.path.rstrip('/')}/messages/{message_id}")
        return self._url.copy_set_param("wait", "true")

    def _refusal(self, status: int, code: object) -> Failure:
        if code in (_UNKNOWN_WEBHOOK, _INVALID_TOKEN):
            return Disconnected(f"it does not know this webhook (HTTP {status}). {_COPY_AGAIN}")
        return TryLater(f"it did not take a post (HTTP {status}). If this lasts: {_COPY_AGAIN}")
