"""Discord: one message per race, edited as it runs, and then its result."""

import json
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

import httpx2
from msgspec.structs import replace

from adjudicator.delivery import discord_messages as messages
from adjudicator.delivery import http
from adjudicator.delivery.destination import Bulletin, Letter
from adjudicator.delivery.discord_messages import Embed
from adjudicator.delivery.failures import (
    Failure,
    MessageGone,
    Rejected,
    SlowDown,
    TryLater,
    Uneditable,
)
from adjudicator.delivery.turnstile import Turnstile
from adjudicator.pictures.race import race_picture
from adjudicator.pictures.season import season_picture
from adjudicator.posts.screen import Reminder
from adjudicator.posts.view import RaceView
from adjudicator.league.standings import Standings
from parsers.threads.posts import Thread

BAD_POST = (400, 413)
"""The statuses that blame one post, and not the connection."""
LOCKED = "The thread is locked. Unlock it, and what is owed will be posted"

_UNKNOWN_MESSAGE, _TOO_MANY_EDITS, _ARCHIVED, _LOCKED = 10008, 30046, 50083, 160005
_MOST_REASONS, _DEEPEST_REASON = 5, 8
_MOST_MISSES = 3
"""A 404 with none of these codes may be a proxy's. So many in a row mean that a message is gone."""
IN_SIGHT_SECONDS = 3600
"""In a race of days, a message that is older has scrolled away, so a change is posted anew."""


class Discord(ABC):
    name = "Discord"
    pace = 1.5
    edit_cost = 0.0

    def __init__(self, identity: str, headers: dict[str, str], secrets: Collection[str]) -> None:
        self.identity = identity
        self._secrets = secrets
        self._service = http.Service(headers)
        self._turnstile = Turnstile()
        self._misses = 0

    @abstractmethod
    def _addressed(self, letters: list[Letter], thread: Thread | None) -> list[Letter]:
        """Those that are to be posted, for a race that is run in this thread."""

    @abstractmethod
    def _route(self, letter: Letter, message_id: str | None) -> httpx2.URL: ...

    @abstractmethod
    def _diagnosis(
        self, letter: Letter, status: int, code: object
    ) -> tuple[type[Failure], str] | None:
        """What a refusal means and what the host can do, if this way of posting is its cause."""

    def letters(self, bulletin: Bulletin, sent: Collection[str]) -> list[Letter]:
        view, sheet = bulletin.race, bulletin.race.sheet
        prefix = f"race {sheet.number} "
        live = _letter(f"{prefix}live", [messages.race_embed(view)])
        lifetime = IN_SIGHT_SECONDS if sheet.is_live and bulletin.thread else math.inf
        letters = [replace(live, gist="live" * sheet.is_live, lifetime=lifetime)]
        if sheet.status == "finished":
            pictures: dict[str, Callable[[], bytes]] = {
                messages.RACE_PICTURE: lambda: race_picture(view, bulletin.legs()),
                messages.SEASON_PICTURE: partial(season_picture, bulletin.standings),
            }
            for part, own in enumerate(messages.result_messages(view, bulletin.standings), 1):
                letters.append(_letter(f"{prefix}result {part}", own, pictures))
        stale = sorted(set(sent) - {letter.key for letter in letters})
        retraction = [messages.retraction_embed(sheet)]
        letters += (replace(_letter(key, retraction), is_retraction=True) for key in stale)
        return self._addressed(letters, bulletin.thread)

    def reminder(self, reminder: Reminder, thread: Thread) -> list[Letter]:
        return self._addressed([_letter("", [messages.reminder_embed(reminder)])], thread)

    def answer(
        self, question: str, race: RaceView | None, standings: Standings, thread: Thread | None
    ) -> list[Letter]:
        if question == "standings":
            parts = messages.standings_messages(standings)
        else:
            parts = [
                [messages.race_embed(race) if race else {"description": "No race is under way."}]
            ]
        letters = (_letter(str(part), embeds) for part, embeds in enumerate(parts, 1))
        return self._addressed([replace(letter, gist="answer") for letter in letters], thread)

    def trial(self) -> Letter:
        return _letter(f"trial {time.time()}", [{"description": "The adjudicator can post here."}])

    def send(self, letter: Letter, message_id: str | None) -> str:
        self._turnstile.pass_through()
        method, url = "PATCH" if message_id else "POST", self._route(letter, message_id)
        response, body = self._service.request(method, url, **_content(letter))
        status, code, headers = response.status_code, body.get("code"), response.headers
        self._turnstile.close_for(http.pause_asked_in(headers))
        self._misses = self._misses + 1 if message_id and status == 404 else 0
        if response.is_success:
            return str(body.get("id") or message_id or "")
        if message_id and (code == _UNKNOWN_MESSAGE or self._misses >= _MOST_MISSES):
            raise MessageGone
        if message_id and code in (_TOO_MANY_EDITS, _ARCHIVED):
            raise Uneditable
        if status == 429:
            raise SlowDown(http.seconds(body.get("retry_after"), headers.get("Retry-After")))
        if status == 413 and letter.pictures:
            return self.send(_without_pictures(letter), message_id)
        # A new message reopens an archived thread, unless that is locked.
        if code in (_ARCHIVED, _LOCKED):
            diagnosis: tuple[type[Failure], str] | None = Rejected, LOCKED
        else:
            diagnosis = self._diagnosis(letter, status, code)
        kind, advice = diagnosis or (Rejected if status in BAD_POST else TryLater, "")
        reasons = [body.get("message"), *islice(_form_errors(body.get("errors")), _MOST_REASONS)]
        raise kind(http.refusal(status, http.quoted(reasons, self._secrets), advice))

    def close(self) -> None:
        self._service.close()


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
        "attachments": [{"id": str(index), "filename": name} for index, name in enumerate(shown)],
    }
    return Letter(key, body, {name: pictures[name] for name in shown})


def _without_pictures(letter: Letter) -> Letter:
    embeds = letter.body["embeds"]
    bare = _letter(letter.key, [{k: v for k, v in e.items() if k != "image"} for e in embeds])
    return replace(bare, to=letter.to)


def _content(letter: Letter) -> dict[str, Any]:
    if not letter.pictures:
        return {"json": letter.body}
    files = {
        f"files[{index}]": (name, draw(), "image/png")
        for index, (name, draw) in enumerate(letter.pictures.items())
    }
    return {"data": {"payload_json": json.dumps(letter.body)}, "files": files}
