"""A Discord webhook: one message per race, edited as it runs, and then its result."""

import json
import time
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from adjudicator.delivery import discord_messages as messages
from adjudicator.delivery import http
from adjudicator.delivery.destination import Bulletin, Letter
from adjudicator.delivery.discord_messages import Embed
from adjudicator.delivery.failures import Disconnected, MessageGone, Rejected, TryLater
from adjudicator.pictures.race import race_picture
from adjudicator.pictures.season import season_picture
from adjudicator.posts.view import RaceView
from adjudicator.referee.standings import Standings

_LONGEST_SLEEP = 3.0
_UNKNOWN_MESSAGE, _TOO_MANY_EDITS = 10008, 30046
_UNKNOWN_WEBHOOK, _INVALID_TOKEN = 10015, 50027
_MOST_MISSES = 3
"""A 404 with none of these codes may be a proxy's. So many in a row mean that a message is gone."""
_COPY_AGAIN = "Copy the webhook's URL again, from the channel's settings, under Integrations"


class Discord:
    name = "Discord"
    pace = 1.5

    def __init__(self, discord_webhook: str) -> None:
        self.identity = discord_webhook
        self._url = http.address(discord_webhook, "The webhook")
        self._service = http.Service()
        self._free_at = 0.0
        self._misses = 0

    def letters(self, bulletin: Bulletin, sent: Collection[str]) -> list[Letter]:
        view, sheet = bulletin.race, bulletin.race.sheet
        prefix = f"race {sheet.number} "
        live = _letter(f"{prefix}live", [messages.race_embed(view)])
        letters = [replace(live, is_passing=sheet.status in ("open", "running"))]
        if sheet.status == "finished":
            pictures: dict[str, Callable[[], bytes]] = {
                messages.RACE_PICTURE: lambda: race_picture(view, bulletin.legs()),
                messages.SEASON_PICTURE: partial(season_picture, bulletin.standings),
            }
            for part, own in enumerate(messages.result_messages(view, bulletin.standings), 1):
                letters.append(_letter(f"{prefix}result {part}", own, pictures))
        stale = sorted(set(sent) - {letter.key for letter in letters})
        retraction = [messages.retraction_embed(sheet)]
        return letters + [replace(_letter(key, retraction), is_retraction=True) for key in stale]

    def answer(self, question: str, race: RaceView | None, standings: Standings) -> list[Letter]:
        if question == "standings":
            parts = messages.standings_messages(standings)
        else:
            parts = [
                [messages.race_embed(race) if race else {"description": "No race is under way."}]
            ]
        return [
            replace(_letter(str(part), embeds), is_passing=True)
            for part, embeds in enumerate(parts, 1)
        ]

    def trial(self) -> Letter:
        return _letter(f"trial {time.time()}", [{"description": "The adjudicator can post here."}])

    def send(self, letter: Letter, message_id: str | None) -> str:
        if (pause := self._free_at - time.monotonic()) > _LONGEST_SLEEP:
            raise TryLater("it asked us to slow down", pause)
        time.sleep(max(0, pause))
        if message_id:
            path = f"{self._url.path.rstrip('/')}/messages/{message_id}"
            method, url = "PATCH", self._url.copy_with(path=path)
        else:
            method, url = "POST", self._url.copy_set_param("wait", "true")
        response, body = self._service.request(method, url, **_content(letter))
        status, code, headers = response.status_code, body.get("code"), response.headers
        if headers.get("X-RateLimit-Remaining") == "0":
            wait = http.seconds(headers.get("X-RateLimit-Reset-After")) or 0
            self._free_at = time.monotonic() + wait
        self._misses = self._misses + 1 if message_id and status == 404 else 0
        if response.is_success:
            return str(body.get("id") or message_id or "")
        if code in (_UNKNOWN_WEBHOOK, _INVALID_TOKEN):
            raise Disconnected(f"it does not know this webhook (HTTP {status}). {_COPY_AGAIN}")
        if message_id and (
            code in (_UNKNOWN_MESSAGE, _TOO_MANY_EDITS) or self._misses >= _MOST_MISSES
        ):
            raise MessageGone
        if status == 429:
            raise TryLater(
                "it asked us to slow down",
                http.seconds(body.get("retry_after"), headers.get("Retry-After")),
            )
        if status == 413 and letter.pictures:
            return self.send(_without_pictures(letter), message_id)
        if status in (400, 413):
            raise Rejected(f"it turned a post down (HTTP {status})")
        raise TryLater(f"it did not take a post (HTTP {status}). If this lasts: {_COPY_AGAIN}")

    def close(self) -> None:
        self._service.close()


def _letter(
    key: str, embeds: list[Embed], pictures: Mapping[str, Callable[[], bytes]] = {}
) -> Letter:
    shown = [
        embed["image"]["url"].removeprefix("attachment://") for embed in embeds if "image" in embed
    ]
    body = {
        "embeds": embeds,
        "allowed_mentions": {"parse": []},
        # An edit keeps only the files that are listed, and these are all sent anew.
        "attachments": [{"id": index, "filename": name} for index, name in enumerate(shown)],
    }
    return Letter(key, body, {name: pictures[name] for name in shown})


def _without_pictures(letter: Letter) -> Letter:
    embeds = letter.body["embeds"]
    return _letter(letter.key, [{k: v for k, v in e.items() if k != "image"} for e in embeds])


def _content(letter: Letter) -> dict[str, Any]:
    if not letter.pictures:
        return {"json": letter.body}
    files = {
        f"files[{index}]": (name, draw(), "image/png")
        for index, (name, draw) in enumerate(letter.pictures.items())
    }
    return {"data": {"payload_json": json.dumps(letter.body)}, "files": files}
