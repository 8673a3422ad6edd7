"""HTTP requests: bounded, as far apart as a service asks, and failing in words with no secret."""

import json
import math
import re
import threading
import time
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

import httpx2

from adjudicator.games.prose import clipped
from adjudicator.net import Disconnected, SlowDown, TryLater
from adjudicator.net.secrets import BOT_TOKEN, WRONG_TOKEN, variable
from parsers.text import plain

TIMEOUT_SECONDS, WHOLE_ANSWER_SECONDS = 10.0, 30.0
SIZE_LIMIT = 10**7
DISCOURSE_TOPIC = re.compile(r"(.*)/t/(?:(?!\d+/)[^/]+/)?(\d+)(?:/(?:\d+|last))?(?:/|\.json)?")

_PROJECT = "pbp-adjudicator"
_LONGEST_SLEEP, _LONGEST_WAIT = 3.0, 3600
_LONGEST_QUOTE = 300


def address(text: str, what: str) -> httpx2.URL:
    try:
        url = httpx2.URL(text)
        url.host.encode("idna")  # As a socket will, which refuses an empty or overlong part.
    except (httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 65536:
        raise Disconnected(f"{what} is not a web address. It should be like https://HOST/PATH")
    return url


def origin(url: httpx2.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def is_on_this_computer(url: httpx2.URL) -> bool:
    return url.host in ("localhost", "127.0.0.1", "::1")


def discord_api(site: str) -> str:
    """Where the bot's token may go: to Discord, or else to a stand-in on this computer."""
    return f"{site if is_on_this_computer(httpx2.URL(site)) else 'https://discord.com'}/api/v10"


def bot_headers(token: str) -> dict[str, str]:
    if not token:
        where = variable(BOT_TOKEN.name)
        raise Disconnected(f"reading a channel needs a bot's token. Put it in {where}")
    if not re.fullmatch("[!-~]+", token := token.removeprefix("Bot ")):
        raise Disconnected(WRONG_TOKEN)
    return {"Authorization": f"Bot {token}", **discord_agent()}


def discord_agent() -> dict[str, str]:
    return {"User-Agent": f"DiscordBot ({_PROJECT}, {version(_PROJECT)})"}


class Client:
    """A connection to one service, opened when it is first needed."""

    def __init__(self, headers: dict[str, str] | None = None) -> None:
        self._headers = {"User-Agent": f"{_PROJECT}/{version(_PROJECT)}", **(headers or {})}
        self._client: httpx2.Client | None = None

    def send(self, method: str, url: httpx2.URL, **content: Any) -> tuple[httpx2.Response, bytes]:
        """One request, bounded in size and time. Raises TryLater for whatever may pass."""
        if self._client is None or self._client.is_closed:
            self._client = httpx2.Client(headers=self._headers, timeout=TIMEOUT_SECONDS)
        # The library's timeout is for each read, so an answer that trickles would never meet it.
        cut_off = threading.Timer(WHOLE_ANSWER_SECONDS, self._client.close)
        cut_off.daemon = True
        cut_off.start()
        try:
            with self._client.stream(method, url, **content) as response:
                body = _bounded(response)
        except (httpx2.HTTPError, UnicodeError, OSError) as error:
            if self._client.is_closed or isinstance(error, httpx2.TimeoutException):
                raise TryLater("it did not answer in time") from None
            raise TryLater("it cannot be reached. Check the address and the connection") from None
        finally:
            cut_off.cancel()
        if response.status_code >= 500 or response.status_code == 408:
            wait = seconds(response.headers.get("Retry-After"))
            raise TryLater(f"it has a fault of its own (HTTP {response.status_code})", wait)
        return response, body

    def request(
        self, method: str, url: httpx2.URL, **content: Any
    ) -> tuple[httpx2.Response, dict[str, Any]]:
        """The response, and its JSON if it has any."""
        response, body = self.send(method, url, **content)
        if not (found := json_in(body)) and response.is_success and body.strip(b"{} \n"):
            raise TryLater("something else answered in its place. Check the address")
        return response, found

    def close(self) -> None:
        if self._client:
            self._client.close()


def _bounded(response: httpx2.Response) -> bytes:
    body = bytearray()
    for piece in response.iter_bytes():
        body += piece
        if len(body) > SIZE_LIMIT:
            raise TryLater(f"its answer is too large, at over {SIZE_LIMIT // 10**6} MB")
    return bytes(body)


def json_in(body: bytes) -> dict[str, Any]:
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def quoted(reasons: Iterable[object], secrets: Iterable[str]) -> str:
    """A service's own reasons for a refusal, as one short line that is safe to show."""
    words = plain("; ".join(it.rstrip(". ") for it in reasons if it and isinstance(it, str)))
    for secret in secrets:
        words = words.replace(secret, "...")
    return f'"{clipped(words, _LONGEST_QUOTE)}"' if words else ""


def refusal(status: int, quote: str, advice: str = "") -> str:
    """The words for a post that a service has turned down."""
    said = f"it turned the post down (HTTP {status}){quote and f', saying {quote}'}"
    return f"{said}. {advice}" if advice else said


def pause_asked_in(headers: httpx2.Headers) -> float:
    """The seconds to hold off, when Discord says that the next request would be one too many."""
    is_spent = headers.get("X-RateLimit-Remaining") == "0"
    return (seconds(headers.get("X-RateLimit-Reset-After")) or 0) if is_spent else 0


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


class Throttle:
    """Keeps requests to a service as far apart as it asks."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._opens_at = 0.0

    def wait(self, gap: float = 0) -> None:
        """Sleeps through a short wait, and raises a long one."""
        with self._lock:
            if (wait := self._opens_at - time.monotonic()) > _LONGEST_SLEEP:
                raise SlowDown(wait)
            time.sleep(max(0, wait))
            self.hold(gap)

    def hold(self, seconds: float) -> None:
        self._opens_at = max(self._opens_at, time.monotonic() + seconds)
