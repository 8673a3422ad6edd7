"""A Discourse topic. A forum allows few replies in a row, so one post is kept up to date."""

import re
import time
from collections.abc import Collection

from adjudicator.delivery import http
from adjudicator.delivery.destination import Bulletin, Letter
from adjudicator.delivery.failures import Disconnected, MessageGone, Rejected, TryLater
from adjudicator.posts import layout, markup
from adjudicator.posts.view import RaceView
from adjudicator.referee.standings import Standings

LIMIT = 32000

_TOPIC = re.compile(r"(.*)/t/(?:(?!\d+/)[^/]+/)?(\d+)(?:/\d+)?/?")
_EARLIER_RACES = 30


class Discourse:
    name = "Discourse"
    pace = 5.0

    def __init__(self, discourse_topic: str, discourse_user: str, discourse_key: str) -> None:
        url = http.address(discourse_topic, "The topic")
        if not (topic := _TOPIC.fullmatch(url.path)):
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
        view, shown = bulletin.race, bulletin.race.sheet
        seasons = [(bulletin.standings, bulletin.season), *bulletin.other_games()]
        posts = [layout.race(shown, view), *(layout.season(tables) for tables, _ in seasons)]
        earlier = []
        for _, sheets in seasons:
            finished = [s for s in sheets if s.status == "finished" and s.number != shown.number]
            earlier += finished[-_EARLIER_RACES:]
        posts += map(layout.race, sorted(earlier, key=lambda sheet: -sheet.number))
        raw = "\n\n".join(map(markup.markdown, posts))
        if len(raw) > LIMIT:
            raw = raw[:LIMIT].rpartition("\n")[0]
        return [Letter("league", {"raw": raw})]

    def answer(self, question: str, race: RaceView | None, standings: Standings) -> list[Letter]:
        """The one post answers both already."""
        return []

    def trial(self) -> Letter:
        return Letter("league", {"raw": f"The adjudicator can post here. Tested {time.asctime()}."})

    def send(self, letter: Letter, message_id: str | None) -> str:
        content: dict[str, object]
        if message_id:
            method, path, content = "PUT", f"posts/{message_id}.json", {"post": letter.body}
        else:
            method, path, content = "POST", "posts.json", {"topic_id": self._topic, **letter.body}
        url = self._forum.copy_with(path=f"{self._root}/{path}")
        response, body = self._service.request(method, url, json=content)
        status = response.status_code
        if response.is_success and (posted := message_id or body.get("id")):
            return str(posted)
        if message_id and status in (404, 410):
            raise MessageGone
        if status == 429:
            raise TryLater(
                "it asked us to slow down", http.seconds(response.headers.get("Retry-After"))
            )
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
