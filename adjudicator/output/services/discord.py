"""Discord, by webhook or as the bot: one message per race, edited as it runs, then its result."""

import hashlib
import json
import math
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

import httpx2
from msgspec.structs import replace

from adjudicator.league.standings import Standings
from adjudicator.net import (
    Disconnected,
    Failure,
    MessageGone,
    Rejected,
    SlowDown,
    TryLater,
    Uneditable,
    http,
)
from adjudicator.net.secrets import BOT_TOKEN, WRONG_TOKEN
from adjudicator.output.pictures import race_picture, season_picture
from adjudicator.output.services import embeds
from adjudicator.output.services.embeds import Embed
from adjudicator.output.services.sending import Draft, RaceUpdate
from adjudicator.output.views import RaceView, Reminder
from parsers.threads.posts import Thread

_BAD_POST = (400, 413)
"""The statuses that blame one post, and not the connection."""
_UNLOCK = "The thread is locked. Unlock it, and what is owed will be posted"

_UNKNOWN_MESSAGE, _TOO_MANY_EDITS, _ARCHIVED, _LOCKED = 10008, 30046, 50083, 160005
_MOST_REASONS, _DEEPEST_REASON = 5, 8
_MOST_MISSES = 3
"""A 404 with none of these codes may be a proxy's. So many in a row mean that a message is gone."""
IN_SIGHT_SECONDS = 3600
"""In a race of days, a message that is older has scrolled away, so a change is posted anew."""

Diagnosis = tuple[type[Failure], str] | None
"""The kind of failure that a refusal is, and what the host can do about it."""

_UNKNOWN_CHANNEL, _UNKNOWN_WEBHOOK, _INVALID_TOKEN, _NEEDS_THREAD = 10003, 10015, 50027, 220001
_COPY_AGAIN = "Copy the webhook's URL again, from the channel's settings, under Integrations"
_NAME_THREAD = (
    "Right-click the post or thread that races should go in, and Copy Link. Then connect with "
    "?thread_id=ID at the end of the webhook's URL, where ID is the last number in that link"
)
_NO_ACCESS, _NO_PERMISSION = 50001, 50013
_THREAD_TYPES = (10, 11, 12)


class Discord(ABC):
    """A destination on Discord. Its subclasses are the two ways to post there."""

    name = "Discord"
    pace = 1.5
    edit_cost = 0.0

    def __init__(self, identity: str, headers: dict[str, str], secrets: Collection[str]) -> None:
        self.identity = identity
        self._secrets = secrets
        self._client = http.Client(headers)
        self._throttle = http.Throttle()
        self._misses = 0

    @abstractmethod
    def _addressed(self, drafts: list[Draft], thread: Thread | None) -> list[Draft]:
        """The drafts that are to be posted, for a race that is run in this thread."""

    @abstractmethod
    def _route(self, draft: Draft, message_id: str | None) -> httpx2.URL: ...

    @abstractmethod
    def _diagnosis(self, draft: Draft, status: int, code: object) -> Diagnosis:
        """What a refusal means, if this way of posting is its cause."""

    def drafts(self, update: RaceUpdate, sent: Collection[str]) -> list[Draft]:
        view, sheet = update.race, update.race.sheet
        prefix = f"race {sheet.number} "
        live = _draft(f"{prefix}live", [embeds.race_embed(view)])
        lifetime = IN_SIGHT_SECONDS if sheet.is_live and update.thread else math.inf
        drafts = [replace(live, gist="live" * sheet.is_live, lifetime=lifetime)]
        if sheet.status == "finished":
            pictures: dict[str, Callable[[], bytes]] = {
                embeds.RACE_PICTURE: lambda: race_picture(view, update.legs()),
                embeds.SEASON_PICTURE: partial(season_picture, update.standings),
            }
            for part, own in enumerate(embeds.result_messages(view, update.standings), 1):
                drafts.append(_draft(f"{prefix}result {part}", own, pictures))
        stale = sorted(set(sent) - {draft.key for draft in drafts})
        retraction = [embeds.retraction_embed(sheet)]
        drafts += (replace(_draft(key, retraction), is_retraction=True) for key in stale)
        return self._addressed(drafts, update.thread)

    def reminder(self, reminder: Reminder, thread: Thread) -> list[Draft]:
        return self._addressed([_draft("", [embeds.reminder_embed(reminder)])], thread)

    def answer(
        self, question: str, race: RaceView | None, standings: Standings, thread: Thread | None
    ) -> list[Draft]:
        if question == "standings":
            parts = embeds.standings_messages(standings)
        else:
            parts = [
                [embeds.race_embed(race) if race else {"description": "No race is under way."}]
            ]
        drafts = (_draft(str(part), own) for part, own in enumerate(parts, 1))
        return self._addressed([replace(draft, gist="answer") for draft in drafts], thread)

    def trial(self) -> Draft:
        return _draft(f"trial {time.time()}", [{"description": "The adjudicator can post here."}])

    def send(self, draft: Draft, message_id: str | None) -> str:
        self._throttle.wait()
        method, url = "PATCH" if message_id else "POST", self._route(draft, message_id)
        response, body = self._client.request(method, url, **_content(draft))
        status, code, headers = response.status_code, body.get("code"), response.headers
        self._throttle.hold(http.pause_asked_in(headers))
        self._misses = self._misses + 1 if message_id and status == 404 else 0
        if response.is_success:
            return str(body.get("id") or message_id or "")
        if message_id and (code == _UNKNOWN_MESSAGE or self._misses >= _MOST_MISSES):
            raise MessageGone
        if message_id and code in (_TOO_MANY_EDITS, _ARCHIVED):
            raise Uneditable
        if status == 429:
            raise SlowDown(http.seconds(body.get("retry_after"), headers.get("Retry-After")))
        if status == 413 and draft.pictures:
            return self.send(_without_pictures(draft), message_id)
        # A new message reopens an archived thread, unless that is locked.
        if code in (_ARCHIVED, _LOCKED):
            diagnosis: Diagnosis = Rejected, _UNLOCK
        else:
            diagnosis = self._diagnosis(draft, status, code)
        kind, advice = diagnosis or (Rejected if status in _BAD_POST else TryLater, "")
        reasons = [body.get("message"), *islice(_form_errors(body.get("errors")), _MOST_REASONS)]
        raise kind(http.refusal(status, http.quoted(reasons, self._secrets), advice))

    def close(self) -> None:
        self._client.close()


def _form_errors(errors: object, path: tuple[str, ...] = ()) -> Iterator[str]:
    """Each fault that Discord found in a body, after the path of the field that has it."""
    if not isinstance(errors, dict) or len(path) > _DEEPEST_REASON:
        return
    for name, inner in errors.items():
        if name == "_errors" and isinstance(inner, list):
            said = (error.get("message") for error in inner if isinstance(error, dict))
            yield from (f"{'.'.join(path) or 'body'}: {words}" for words in said if words)
        else:
            yield from _form_errors(inner, (*path, name))


def _draft(
    key: str, content: list[Embed], pictures: Mapping[str, Callable[[], bytes]] = {}
) -> Draft:
    shown = [
        embed["image"]["url"].removeprefix("attachment://") for embed in content if "image" in embed
    ]
    body = {
        "embeds": content,
        "allowed_mentions": {"parse": []},
        # An edit keeps only the files that are listed, and these are all sent anew.
        "attachments": [{"id": str(index), "filename": name} for index, name in enumerate(shown)],
    }
    return Draft(key, body, {name: pictures[name] for name in shown})


def _without_pictures(draft: Draft) -> Draft:
    shown = draft.body["embeds"]
    bare = _draft(draft.key, [{k: v for k, v in e.items() if k != "image"} for e in shown])
    return replace(bare, to=draft.to)


def _content(draft: Draft) -> dict[str, Any]:
    if not draft.pictures:
        return {"json": draft.body}
    files = {
        f"files[{index}]": (name, draw(), "image/png")
        for index, (name, draw) in enumerate(draft.pictures.items())
    }
    return {"data": {"payload_json": json.dumps(draft.body)}, "files": files}


class DiscordWebhook(Discord):
    """Posts every race to the one channel that a webhook is for."""

    def __init__(self, discord_webhook: str) -> None:
        self._url = http.address(discord_webhook, "The webhook")
        secrets = re.findall(r"[^/]{9,}", self._url.path)  # Any part that could be its token.
        super().__init__(discord_webhook, http.discord_agent(), secrets)

    def _addressed(self, drafts: list[Draft], thread: Thread | None) -> list[Draft]:
        return drafts

    def _route(self, draft: Draft, message_id: str | None) -> httpx2.URL:
        if message_id:
            return self._url.copy_with(path=f"{self._url.path.rstrip('/')}/messages/{message_id}")
        return self._url.copy_set_param("wait", "true")

    def _diagnosis(self, draft: Draft, status: int, code: object) -> Diagnosis:
        if code in (_UNKNOWN_WEBHOOK, _INVALID_TOKEN):
            return Disconnected, f"It does not know this webhook. {_COPY_AGAIN}"
        if code == _NEEDS_THREAD:
            return Disconnected, f"A forum channel's webhook needs a thread. {_NAME_THREAD}"
        if code == _UNKNOWN_CHANNEL:
            return Disconnected, f"The webhook's channel has no such thread. {_NAME_THREAD}"
        return None if status in _BAD_POST else (TryLater, f"If this lasts: {_COPY_AGAIN}")


class DiscordBot(Discord):
    """Posts a Discord channel's races back to that channel, as the bot that reads it."""

    def __init__(self, discord_token: str) -> None:
        secret = discord_token.removeprefix("Bot ")
        super().__init__(BOT_TOKEN.name, http.bot_headers(discord_token), [secret])

    def _addressed(self, drafts: list[Draft], thread: Thread | None) -> list[Draft]:
        if not (thread and thread.platform == "discord" and thread.site):
            return []
        to = f"{http.discord_api(thread.site)}/channels/{thread.id.partition('/')[2]}/messages"
        return [replace(draft, to=to) for draft in drafts]

    def send(self, draft: Draft, message_id: str | None) -> str:
        """With a nonce, Discord gives back the message that a timed-out try has already posted."""
        if message_id:
            return super().send(draft, message_id)
        nonce = hashlib.sha256(json.dumps([draft.to, draft.key, draft.body]).encode())
        once = {"nonce": nonce.hexdigest()[:25], "enforce_nonce": True}
        return super().send(replace(draft, body=draft.body | once), None)

    def _route(self, draft: Draft, message_id: str | None) -> httpx2.URL:
        return httpx2.URL(f"{draft.to}/{message_id}" if message_id else draft.to)

    def _diagnosis(self, draft: Draft, status: int, code: object) -> Diagnosis:
        if status == 401:
            return Disconnected, WRONG_TOKEN
        if code in (_NO_ACCESS, _NO_PERMISSION):
            return Rejected, self._what_it_lacks(httpx2.URL(draft.to.removesuffix("/messages")))
        return (Rejected, "") if status in (403, 404) and code else None

    def _what_it_lacks(self, channel_url: httpx2.URL) -> str:
        """Discord does not say which permission is missing, so the channel is looked up."""
        response, channel = self._client.request("GET", channel_url)
        thread = channel.get("thread_metadata")
        if isinstance(thread, dict) and thread.get("locked"):
            return _UNLOCK
        if not response.is_success:
            sending = "View Channel, Send Messages (in a thread, Send Messages in Threads)"
        elif channel.get("type") in _THREAD_TYPES:
            sending = "Send Messages in Threads"
        else:
            sending = "Send Messages"
        return f"Allow the bot to {sending}, Embed Links and Attach Files there"
