"""Polite GET requests, to the one host that the user named."""

from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import httpx2

from adjudicator.delivery import http
from adjudicator.delivery.failures import Disconnected, SlowDown, TryLater
from adjudicator.delivery.turnstile import Turnstile
from parsers.threads.posts import in_utc

GAP_SECONDS = 0.25
"""Between any two requests to one host, however many of its threads are followed."""

_MOST_REDIRECTS = 5
_UNSTATED_WAIT = 10.0
_MOST_KEPT = 4


class Fetched(NamedTuple):
    url: httpx2.URL
    status: int
    body: bytes


_TURNSTILES: dict[bytes, Turnstile] = defaultdict(Turnstile)


class Fetcher:
    def __init__(self, home: httpx2.URL, headers: dict[str, str] | None = None) -> None:
        self._home = home
        self._service = http.Service(headers)
        self._turnstile = _TURNSTILES[home.netloc]
        self._kept: dict[httpx2.URL, tuple[str, Fetched]] = {}
        self.now = datetime.min
        """By the server's clock, the time of the latest answer."""
        self.earliest: datetime | None = None
        """That of the first answer since this was last cleared."""

    def get(self, url: httpx2.URL) -> Fetched:
        for _ in range(_MOST_REDIRECTS):
            self._check_host(url)
            self._turnstile.pass_through(GAP_SECONDS)
            tag, kept = self._kept.get(url, ("", None))
            response, body = self._service.send(
                "GET", url, headers={"If-None-Match": tag} if tag else {}
            )
            self._heed(response, body)
            if kept and response.status_code == 304:
                return kept
            if not response.has_redirect_location:
                return self._keep(Fetched(url, response.status_code, body), response)
            url = http.address(str(url.join(response.headers["Location"])), "Where it leads")
        raise TryLater("it leads round in circles")

    def _check_host(self, url: httpx2.URL) -> None:
        home = self._home
        is_safe = url.scheme == home.scheme or (url.scheme == "https" and url.port is None)
        if not (is_safe and url.netloc == home.netloc):
            raise Disconnected(
                f"it leads to another host, {url.scheme}://{url.netloc.decode()}, which is not "
                "fetched from. That may be a login page. If the thread is there, give its address"
            )

    def _heed(self, response: httpx2.Response, body: bytes) -> None:
        headers, now = response.headers, datetime.now(UTC)
        with suppress(ValueError, OverflowError):
            now = parsedate_to_datetime(headers.get("Date", ""))
        self.now = in_utc(now)
        self.earliest = self.earliest or self.now
        if response.status_code == 429:
            asked = http.seconds(http.json_in(body).get("retry_after"), headers.get("Retry-After"))
            self._turnstile.close_for(wait := _UNSTATED_WAIT if asked is None else asked)
            raise SlowDown(wait)
        self._turnstile.close_for(http.pause_asked_in(headers))

    def _keep(self, fetched: Fetched, response: httpx2.Response) -> Fetched:
        if (tag := response.headers.get("ETag", "")).isascii() and tag and response.is_success:
            self._kept[fetched.url] = tag, fetched
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return fetched

    def close(self) -> None:
        self._service.close()
