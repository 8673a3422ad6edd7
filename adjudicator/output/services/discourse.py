"""A Discourse forum, where posts are kept up to date by editing.

By default, a user who is not staff gets three replies in a row, 30 edits a day, and a day in which
to edit a post. So edits are rationed, and a result that cannot be edited in is posted anew.
"""

import re
import time
from collections.abc import Collection
from typing import Any

import httpx2
from msgspec.structs import replace

from adjudicator.games.prose import listed
from adjudicator.league.standings import Standings
from adjudicator.net import (
    Disconnected,
    EditLater,
    Failure,
    MessageGone,
    Rejected,
    SlowDown,
    TryLater,
    Uneditable,
    http,
)
from adjudicator.output import layout, markup
from adjudicator.output.services.sending import Draft, RaceUpdate
from adjudicator.output.views import RaceView, Reminder
from parsers.messages import OWN_TAG
from parsers.threads.posts import Thread

LIMIT = 32000


_EARLIER_RACES = 30
_CAPTION = "*The league's latest race, tables and results.*"
"""Without it, the league's post would repeat a season's first result, and be refused."""
_EDIT_COST = 90 * 60.0
"""That earns 16 edits a day. With those that the sender has in hand, it leaves some for results."""
_LONGEST_BRIEF_WAIT = 60
"""The limits on all requests are by the minute, so an edit's longer wait is for edits alone."""


class Discourse:
    """A destination on a Discourse forum: the league's topic, and each race's own."""

    name = "Discourse"
    pace = 5.0
    edit_cost = _EDIT_COST

    def __init__(self, discourse_topic: str, discourse_user: str, discourse_key: str) -> None:
        url = http.address(discourse_topic, "The topic")
        if not (topic := http.DISCOURSE_TOPIC.fullmatch(url.path)):
            raise Disconnected(
                "that is no topic's address. It should be like https://FORUM/t/races/12"
            )
        if not re.fullmatch("[ -~]+", discourse_user + discourse_key):
            raise Disconnected("the key and the user's name must be in plain drafts and digits")
        self._forum = url.copy_with(query=None, fragment=None)
        self._root, self._topic = topic[1], int(topic[2])
        self.identity = f"{url.host}{self._root} {self._topic}"
        self._key = discourse_key
        self._client = http.Client({"Api-Key": discourse_key, "Api-Username": discourse_user})

    def drafts(self, update: RaceUpdate, sent: Collection[str]) -> list[Draft]:
        topic = self._topic_of(update.thread)
        own = self._in_its_own_topic(update, topic, sent) if topic else []
        return own if topic == str(self._topic) else [*own, self._league_post(update)]

    def _topic_of(self, thread: Thread | None) -> str:
        """The thread's topic number, if it is on this forum."""
        return thread.id if thread and thread.site == http.origin(self._forum) + self._root else ""

    def _in_its_own_topic(
        self, update: RaceUpdate, topic: str, sent: Collection[str]
    ) -> list[Draft]:
        """The result is a reply of its own, so that those who follow the topic hear of it."""
        view, sheet = update.race, update.race.sheet
        live, result = (f"race {sheet.number} {part}" for part in ("live", "result"))
        raw = (
            f"{markup.markdown(layout.race(sheet, view))}\n\n{markup.markdown_rulings(view.latest)}"
        )
        standing = Draft(live, {"raw": _within_limit(raw)}, gist="live" * sheet.is_live, to=topic)
        if sheet.status == "finished":
            tables = [layout.season(update.standings)] * (sheet.division is not None)
            raw = "\n\n".join(map(markup.markdown, [layout.race(sheet), *tables]))
            tidied = [replace(standing, only_edits=True)] * (live in sent)
            return [*tidied, Draft(result, {"raw": _within_limit(raw)}, to=topic)]
        # It names its race, since the forum refuses a post that repeats another.
        words = f"{OWN_TAG}The host has withdrawn the result of race {sheet.number}, {sheet.title}."
        words = f"{words} {layout.caveat(sheet)}".rstrip()
        withdrawn = Draft(
            result, {"raw": markup.markdown_text(words)}, is_retraction=True, to=topic
        )
        return [standing] + [withdrawn] * (result in sent)

    def _league_post(self, update: RaceUpdate) -> Draft:
        view, shown = update.race, update.race.sheet
        seasons = update.seasons()
        tables = [markup.markdown(layout.season(standings)) for standings, _ in seasons]
        finished = [
            sheet
            for _, sheets in seasons
            for sheet in [it for it in sheets if it.status == "finished"][-_EARLIER_RACES:]
        ]
        finished.sort(key=lambda sheet: -sheet.opening)
        results = {sheet.number: markup.markdown(layout.race(sheet)) for sheet in finished}
        earlier = (text for number, text in results.items() if number != shown.number)
        raw = "\n\n".join([markup.markdown(layout.race(shown, view)), *tables, *earlier, _CAPTION])
        raced = (text for text, (it, _) in zip(tables, seasons, strict=True) if it.tables.races_run)
        gist = repr([sorted(raced), results])
        return Draft("league", {"raw": _within_limit(raw)}, gist=gist)

    def reminder(self, reminder: Reminder, thread: Thread) -> list[Draft]:
        until = f"{reminder.until:%a %d %b, %H:%M} UTC"
        words = (
            f"{OWN_TAG}{reminder.title}: time runs out at {until} for {listed(reminder.racers)}."
        )
        topic = self._topic_of(thread)
        return [Draft("", {"raw": markup.markdown_text(words)}, to=topic)] if topic else []

    def answer(
        self, question: str, race: RaceView | None, standings: Standings, thread: Thread | None
    ) -> list[Draft]:
        """Outside the race's own topic, the one post answers both already."""
        if not (topic := self._topic_of(thread)):
            return []
        is_status = question == "status"
        said = layout.race(race.sheet, race) if race and is_status else layout.season(standings)
        return [Draft("1", {"raw": _within_limit(markup.markdown(said))}, to=topic)]

    def trial(self) -> Draft:
        return Draft("league", {"raw": f"The adjudicator can post here. Tested {time.asctime()}."})

    def send(self, draft: Draft, message_id: str | None) -> str:
        content: dict[str, object]
        if message_id:
            method, path, content = "PUT", f"posts/{message_id}.json", {"post": draft.body}
        else:
            content = {"topic_id": int(draft.to or self._topic), **draft.body}
            method, path = "POST", "posts.json"
        url = self._forum.copy_with(path=f"{self._root}/{path}")
        response, body = self._client.request(method, url, json=content)
        if not (response.is_success and (posted := message_id or body.get("id"))):
            raise self._failure(response, body, is_edit=bool(message_id))
        post = body.get("post", body)
        self.edit_cost = 0 if isinstance(post, dict) and post.get("staff") else _EDIT_COST
        return str(posted)

    def _failure(self, response: httpx2.Response, body: dict[str, Any], is_edit: bool) -> Failure:
        status, errors = response.status_code, body.get("errors")
        quote = http.quoted(errors if isinstance(errors, list) else [errors], [self._key])
        if status == 429:
            wait = http.seconds(response.headers.get("Retry-After"))
            if is_edit and wait and wait > _LONGEST_BRIEF_WAIT:
                advice = "Its edits for the day are used up, so results go in new posts"
                return EditLater(wait, http.refusal(status, "", advice))
            return SlowDown(wait)
        if is_edit and status in (404, 410):
            return MessageGone()
        # Only the forum's own word counts, since a proxy's refusal may pass.
        if status == 422 or (status in (401, 403) and errors):
            # Only its words, in the forum's language, tell a post that is too old or locked from
            # a bad text or key. A new post settles it, since only those two would fail again.
            if is_edit:
                return Uneditable()
            if status == 422:
                return Rejected(http.refusal(status, quote))
            advice = "It refused the key. Check the key, and that its user may post there"
            return Disconnected(http.refusal(status, quote, advice))
        return TryLater(http.refusal(status, quote, "Check the address and the key"))

    def close(self) -> None:
        self._client.close()


def _within_limit(raw: str) -> str:
    return raw if len(raw) <= LIMIT else raw[:LIMIT].rpartition("\n")[0]
