"""One HTTP request, with every failure turned into words that hold no secret."""

import math
from importlib.metadata import version
from typing import Any

import httpx2

from adjudicator.delivery.failures import Disconnected, TryLater

TIMEOUT_SECONDS = 10.0

_LONGEST_WAIT = 3600


def address(text: str, what: str) -> httpx2.URL:
    try:
        url = httpx2.URL(text)
        url.host.encode("idna")  # As a socket will, which refuses an empty or overlong part.
    except (httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 65536:
        raise Disconnected(f"{what} is not a web address. It should be like https://HOST/PATH")
    return url


class Service:
    def __init__(self, headers: dict[str, str] | None = None) -> None:
        agent = f"DiscordBot (pbp-adjudicator, {version('pbp-adjudicator')})"
        self._headers = {"User-Agent": agent, **(headers or {})}
        self._client: httpx2.Client | None = None

    def request(
        self, method: str, url: httpx2.URL, **content: Any
    ) -> tuple[httpx2.Response, dict[str, Any]]:
        """The response, and its JSON if it has any. Raises TryLater for whatever may pass."""
        self._client = self._client or httpx2.Client(headers=self._headers, timeout=TIMEOUT_SECONDS)
        try:
            response = self._client.request(method, url, **content)
        except httpx2.TimeoutException:
            raise TryLater("it did not answer in time") from None
        except (httpx2.HTTPError, UnicodeError):
            raise TryLater("it cannot be reached. Check the address and the connection") from None
        if response.status_code >= 500 or response.status_code == 408:
            raise TryLater(f"it has a fault of its own (HTTP {response.status_code})")
        try:
            body = response.json()
        except ValueError:
            body = None
        if isinstance(body, dict):
            return response, body
        if response.is_success and response.content:
            raise TryLater("something else answered in its place. Check the address")
        return response, {}

    def close(self) -> None:
        if self._client:
            self._client.close()


def seconds(*answers: object) -> float | None:
    """The first of a service's ways of saying how long to wait that makes sense."""
    for answer in answers:
        try:
            wait = float(str(answer))
        except ValueError:
            continue
        if math.isfinite(wait):
            return min(_LONGEST_WAIT, max(0, wait))
    return None
