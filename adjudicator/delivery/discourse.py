"""A Discourse forum. It allows few replies in a row, so posts are kept up to date by editing."""

import re
import time
from collections.abc import Collection, Mapping

import httpx2

from adjudicator.delivery import http
from adjudicator.delivery.destination import Bulletin, Letter
from adjudicator.delivery.failures import Disconnected, MessageGone, Rejected, SlowDown, TryLater
from adjudicator.games.prose import listed
from adjudicator.posts import layout, markup
from adjudicator.posts.screen import Reminder
from adjudicator.posts.view import RaceView
from adjudicator.referee.standings import Standings
from parsers.messages import OWN_TAG
from parsers.threads.posts import Thread

LIMIT = 32000
TOPIC = re.compile(r"(.*)/t/(?:(?!\d+/)[^/]+/)?(\d+)(?:/(?:\d+|last))?(?:/|\.json)?")

_EARLIER_RACES = 30


def key_headers(url: httpx2.URL, secrets: Mapping[str, str]) -> dict[str, str]:
    """The key goes only to the forum that it was given for."""
    topic, user, key = (secrets.get(f"discourse_{name}", "") for name in ("topic", "user", "key"))
    is_its_forum = f"{topic}/".startswith(f"{http.origin(url)}/")
    return {"Api-Key": key, "Api-Username": user} if is_its_forum and key.isascii() else {}


class Discourse:
    name = "Discourse"
    pace = 5.0

    def __init__(self, discourse_topic: str, discourse_user: str, discourse_key: str) -> None:
        url = http.address(discourse_topic, "The topic")
        if not (topic := TOPIC.fullmatch(url.path)):
            raise Disconnected(
                "that is no topic's address. It should be like https://FORUM/t/races/12"
            )
        if not re.fullmatch("[ -~]+", discourse_user + discourse_key):
            raise Disconnected("the key and the user's name must be in plain letters and digits")
        self._forum, self._root, self._topic = (
            url.copy_with(query=None, fragment=None),
            topic[1],
            int(topic[2]),
        )
        self.identity = f"{url.host}{self._root} {self._topic}"
        self._key = discourse_key
        self._service = http.Service({"Api-Key": discourse_key, "Api-Username": discourse_user})

    def letters(self, bulletin: Bulletin, sent: Collection[str]) -> list[Letter]:
        topic = self._topic_of(bulletin.thread)
        own = self._in_its_own_topic(bulletin, topic, sent) if topic else []
        return own if topic == str(self._topic) else [*own, self._league_post(bulletin)]

    def _topic_of(self, thread: Thread | None) -> str:
        """Its number, if it is on this forum."""
        return thread.id if thread and thread.site == http.origin(self._forum) + self._root else ""

    def _in_its_own_topic(
        self, bulletin: Bulletin, topic: str, sent: Collection[str]
    ) -> list[Letter]:
        """The result is a reply of its own, so that those who follow the topic hear of it."""
        view, sheet = bulletin.race, bulletin.race.sheet
        live, result = (f"race {sheet.number} {part}" for part in ("live", "result"))
        raw = (
            f"{markup.markdown(layout.race(sheet, view))}\n\n{markup.markdown_rulings(view.latest)}"
        )
        letters = [Letter(live, {"raw": _within_limit(raw)}, to=topic)]
        if sheet.status == "finished":
            tables = [layout.season(bulletin.standings)] * (sheet.division is not None)
            raw = "\n\n".join(map(markup.markdown, [layout.race(sheet), *tables]))
            letters.append(Letter(result, {"raw": _within_limit(raw)}, to=topic))
            return letters[live not in sent :]
        withdrawn = Letter(
            result, {"raw": "The host has withdrawn this result."}, is_retraction=True, to=topic
        )
        return letters + [withdrawn] * (result in sent)

    def _league_post(self, bulletin: Bulletin) -> Letter:
        view, shown = bulletin.race, bulletin.race.sheet
        seasons = [(bulletin.standings, bulletin.season), *bulletin.other_games()]
        posts = [layout.race(shown, view), *(layout.season(tables) for tables, _ in seasons)]
        earlier = []
        for _, sheets in seasons:
            finished = [s for s in sheets if s.status == "finished" and s.number != shown.number]
            earlier += finished[-_EARLIER_RACES:]
        posts += map(layout.race, sorted(earlier, key=lambda sheet: -sheet.number))
        raw = "\n\n".join(map(markup.markdown, posts))
        return Letter("league", {"raw": _within_limit(raw)})

    def reminder(self, reminder: Reminder, thread: Thread) -> list[Letter]:
        until = f"{reminder.until:%a %d %b, %H:%M} UTC"
        words = (
            f"{OWN_TAG}{reminder.title}: time runs out at {until} for {listed(reminder.racers)}."
        )
        topic = self._topic_of(thread)
        return [Letter("", {"raw": markup.markdown_text(words)}, to=topic)] if topic else []

    def answer(
        self, question: str, race: RaceView | None, standings: Standings, thread: Thread | None
    ) -> list[Letter]:
        """Outside the race's own topic, the one post answers both already."""
        if not (topic := self._topic_of(thread)):
            return []
        is_status = question == "status" and race
        post = layout.race(race.sheet, race) if race and is_status else layout.season(standings)
        return [Letter("1", {"raw": _within_limit(markup.markdown(post))}, to=topic)]

    def trial(self) -> Letter:
        return Letter("league", {"raw": f"The adjudicator can post here. Tested {time.asctime()}."})

    def send(self, letter: Letter, message_id: str | None) -> str:
        content: dict[str, object]
        if message_id:
            method, path, content = "PUT", f"posts/{message_id}.json", {"post": letter.body}
        else:
            content = {"topic_id": int(letter.to or self._topic), **letter.body}
            method, path = "POST", "posts.json"
        url = self._forum.copy_with(path=f"{self._root}/{path}")
        response, body = self._service.request(method, url, json=content)
        status = response.status_code
        if response.is_success and (posted := message_id or body.get("id")):
            return str(posted)
        if message_id and status in (404, 410):
            raise MessageGone
        if status == 429:
            raise SlowDown(http.seconds(response.headers.get("Retry-After")))
        if status == 422:
            errors = str(body.get("errors", "")).strip("[]'\"").replace(self._key, "...")[:200]
            raise Rejected(f"it turned the post down: {' '.join(errors.split())}")
        # Only the forum's own word ends the posting, since a proxy's may pass.
        if status in (401, 403) and "errors" in body:
            raise Disconnected(
                "it refused the key. Check the key, and that its user may post there"
            )
        raise TryLater(f"it did not take the post (HTTP {status}). Check the address and the key")

    def close(self) -> None:
        self._service.close()


def _within_limit(raw: str) -> str:
    return raw if len(raw) <= LIMIT else raw[:LIMIT].rpartition("\n")[0]
