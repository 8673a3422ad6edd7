"""Makes one message on a service say what a draft does, and notes that it does."""

import hashlib
import json
import math
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.league.standings import Standings
from adjudicator.net import EditLater, MessageGone, Rejected, SlowDown, TryLater, Uneditable
from adjudicator.output.views import RaceView, Reminder
from adjudicator.race.replay import Leg
from adjudicator.race.sheet import Sheet
from adjudicator.store.outbox import Outbox, Sent
from parsers.threads.posts import Thread

_EDITS_IN_HAND = 9
"""So many rationed edits can be spent before they are earned."""

_MOST_DOUBLINGS = 3
"""However many more are spent, the wait for a passing edit stops growing."""

# What a stored wait is for, unless it is for one message's passing edit and has that one's key.
# The debt ends when every edit so far has been earned.
_ANYTHING, _EDITS, _DEBT = "", "edits", "debt"


class RaceUpdate(Struct, frozen=True):
    """Everything that a destination may want to post about one race."""

    race: RaceView
    legs: Callable[[], Sequence[Leg]]
    standings: Standings
    """As that race left them."""
    seasons: Callable[[], Sequence[tuple[Standings, Sequence[Sheet]]]]
    """Its season as that stands now, and then the latest of each other game that has been raced."""
    thread: Thread | None
    """Where it is run, if that is by post."""


class Draft(Struct, frozen=True):
    """What one message should say. It is sent again only when `body` changes."""

    key: str
    body: dict[str, Any]
    pictures: Mapping[str, Callable[[], bytes]] = {}
    gist: str = ""
    """What it says that will last, if that is not all of it. A change that leaves this the same is
    a passing one: it can wait for an edit, and is not worth a second message in the meantime."""
    is_retraction: bool = False
    """It takes a message back, so there is nothing to say if that is gone."""
    only_edits: bool = False
    """It tidies a message up, so there is nothing to say if that cannot be edited."""
    lifetime: float = math.inf
    """After so many seconds, a change is a new message and no edit."""
    to: str = ""
    """Which channel or topic it is for, where the destination has several."""


class Destination(Protocol):
    """A place that keeps messages which can be edited. It needs to know nothing of any game."""

    name: str
    identity: str
    """Secret, and only ever stored as a hash."""
    pace: float
    """The least time between two rounds of edits, in seconds."""
    edit_cost: float
    """How many seconds it takes to earn one edit, where they are rationed. Otherwise 0."""

    def drafts(self, update: RaceUpdate, sent: Collection[str]) -> list[Draft]:
        """The race's messages. `sent` has those keys starting "race N " that have been posted."""

    def reminder(self, reminder: Reminder, thread: Thread) -> list[Draft]:
        """The reminder's one message, or none. It needs no key."""

    def answer(
        self, question: str, race: RaceView | None, standings: Standings, thread: Thread | None
    ) -> list[Draft]:
        """The answer to `!status` or `!standings`. Its keys need only differ from each other."""

    def trial(self) -> Draft: ...

    def send(self, draft: Draft, message_id: str | None) -> str:
        """Posts or edits, and gives the message's id, if it is told one. Raises a Failure."""

    def close(self) -> None: ...


class Sender:
    """Posts or edits one destination's messages, within its waits and its ration of edits."""

    def __init__(
        self, destination: Destination, outbox: Outbox, unnoted: dict[str, Sent] | None = None
    ) -> None:
        """`unnoted` holds on to what has arrived until the league has taken note of it, as on a
        full disk it cannot. Nothing more is sent until then."""
        self._destination = destination
        self._id = _hash(destination.identity)
        self._outbox = outbox
        self._unnoted = {} if unnoted is None else unnoted
        self._take_note()

    def _take_note(self) -> None:
        for key, message in self._unnoted.items():
            self._outbox.note(self._id, key, message)
        self._unnoted.clear()

    def messages(self, prefix: str) -> dict[str, Sent]:
        return self._outbox.messages(self._id, prefix)

    def message(self, draft: Draft) -> Sent | None:
        return self.messages(draft.key).get(draft.key)

    def is_news(self, draft: Draft) -> bool:
        if not (sent := self.message(draft)):
            return True
        is_changed = not sent.digest.startswith(_hash(json.dumps(draft.body)))
        return is_changed and bool(sent.message_id or not _is_passing(draft, sent))

    def send(self, draft: Draft) -> Sent:
        """A wait that the service asks for is stored, so that it holds through a restart."""
        if wait := self._wait_for(_ANYTHING):
            raise SlowDown(wait)
        try:
            message = self._put(draft)
        except TryLater as failure:
            if failure.seconds:
                self._put_off(_ANYTHING, failure.seconds)
            raise
        self._unnoted[draft.key] = message
        self._take_note()
        return message

    def send_trial(self) -> None:
        """Where races will go in the same message, the first trial's post becomes that message."""
        draft = self._destination.trial()
        if self.message(draft):
            draft = replace(draft, key="trial")
        message = self._put(draft)
        if not message.message_id:
            raise Rejected(f"the answer was not {self._destination.name}'s. Check the address")
        self._outbox.note(self._id, draft.key, message)

    def _put(self, draft: Draft) -> Sent:
        sent = self.message(draft)
        if sent and (self._amend(draft, sent) or draft.only_edits):
            return sent._replace(digest=digest_of(draft))
        return Sent(self._destination.send(draft, None), digest_of(draft), time.time())

    def _amend(self, draft: Draft, sent: Sent) -> bool:
        """Edits the message. False if it takes a new one to say what the draft does."""
        if not sent.message_id or time.time() - sent.created >= draft.lifetime:
            return False
        is_passing = _is_passing(draft, sent)
        if wait := max(self._wait_for(_EDITS), self._wait_for(draft.key) * is_passing):
            if is_passing:
                raise EditLater(wait)
            return False
        try:
            self._destination.send(draft, sent.message_id)
        except EditLater as failure:
            self._put_off(_EDITS, failure.seconds)
            if is_passing:
                raise
            return False
        except Uneditable as failure:
            return draft.is_retraction and isinstance(failure, MessageGone)
        self._pay_for_edit(draft)
        return True

    def _pay_for_edit(self, draft: Draft) -> None:
        """Each edit that is not yet earned doubles the wait for a message's next passing one. So a
        quiet race is updated at once, and busy ones share the pace at which edits are earned."""
        if cost := self._destination.edit_cost:
            debt = self._wait_for(_DEBT) + cost
            self._put_off(_DEBT, debt)
            doublings = min(_MOST_DOUBLINGS, debt / cost - _EDITS_IN_HAND)
            self._put_off(draft.key, cost * 2**doublings)

    def _wait_for(self, what: str) -> float:
        return max(0, self._outbox.paused_until(self._id + what) - time.time())

    def _put_off(self, what: str, seconds: float) -> None:
        self._outbox.pause(self._id + what, time.time() + seconds)


def digest_of(draft: Draft) -> str:
    """The hash of a draft's body, and then that of its gist."""
    return _hash(json.dumps(draft.body)) + _hash(draft.gist)


def _is_passing(draft: Draft, sent: Sent) -> bool:
    return bool(draft.gist) and sent.digest.endswith(_hash(draft.gist))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
