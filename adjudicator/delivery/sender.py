"""Makes one message say what a letter does, and notes that it does."""

import hashlib
import json
import time

from msgspec.structs import replace

from adjudicator.delivery.destination import Destination, Letter
from adjudicator.delivery.failures import (
    EditLater,
    MessageGone,
    Rejected,
    SlowDown,
    TryLater,
    Uneditable,
)
from adjudicator.store.outbox import Outbox, Sent

_EDITS_IN_HAND = 9
"""So many rationed edits can be spent before they are earned."""

_MOST_DOUBLINGS = 3
"""However many more are spent, the wait for a passing edit stops growing."""

# What a stored wait is for, unless it is for one message's passing edit and has that one's key.
# The debt ends when every edit so far has been earned.
_ANYTHING, _EDITS, _DEBT = "", "edits", "debt"


class Sender:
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

    def message(self, letter: Letter) -> Sent | None:
        return self.messages(letter.key).get(letter.key)

    def is_news(self, letter: Letter) -> bool:
        if not (sent := self.message(letter)):
            return True
        is_changed = not sent.digest.startswith(_hash(json.dumps(letter.body)))
        return is_changed and bool(sent.message_id or not _is_passing(letter, sent))

    def send(self, letter: Letter) -> Sent:
        """A wait that the service asks for is stored, so that it holds through a restart."""
        if wait := self._wait_for(_ANYTHING):
            raise SlowDown(wait)
        try:
            message = self._put(letter)
        except TryLater as failure:
            if failure.seconds:
                self._put_off(_ANYTHING, failure.seconds)
            raise
        self._unnoted[letter.key] = message
        self._take_note()
        return message

    def send_trial(self) -> None:
        """Where races will go in the same message, the first trial's post becomes that message."""
        letter = self._destination.trial()
        if self.message(letter):
            letter = replace(letter, key="trial")
        message = self._put(letter)
        if not message.message_id:
            raise Rejected(f"the answer was not {self._destination.name}'s. Check the address")
        self._outbox.note(self._id, letter.key, message)

    def _put(self, letter: Letter) -> Sent:
        sent = self.message(letter)
        if sent and (self._amend(letter, sent) or letter.only_edits):
            return sent._replace(digest=digest_of(letter))
        return Sent(self._destination.send(letter, None), digest_of(letter), time.time())

    def _amend(self, letter: Letter, sent: Sent) -> bool:
        """Edits the message. False if it takes a new one to say what the letter does."""
        if not sent.message_id or time.time() - sent.created >= letter.lifetime:
            return False
        is_passing = _is_passing(letter, sent)
        if wait := max(self._wait_for(_EDITS), self._wait_for(letter.key) * is_passing):
            if is_passing:
                raise EditLater(wait)
            return False
        try:
            self._destination.send(letter, sent.message_id)
        except EditLater as failure:
            self._put_off(_EDITS, failure.seconds)
            if is_passing:
                raise
            return False
        except Uneditable as failure:
            return letter.is_retraction and isinstance(failure, MessageGone)
        self._pay_for_edit(letter)
        return True

    def _pay_for_edit(self, letter: Letter) -> None:
        """Each edit that is not yet earned doubles the wait for a message's next passing one. So a
        quiet race is updated at once, and busy ones share the pace at which edits are earned."""
        if cost := self._destination.edit_cost:
            debt = self._wait_for(_DEBT) + cost
            self._put_off(_DEBT, debt)
            doublings = min(_MOST_DOUBLINGS, debt / cost - _EDITS_IN_HAND)
            self._put_off(letter.key, cost * 2**doublings)

    def _wait_for(self, what: str) -> float:
        return max(0, self._outbox.paused_until(self._id + what) - time.time())

    def _put_off(self, what: str, seconds: float) -> None:
        self._outbox.pause(self._id + what, time.time() + seconds)


def digest_of(letter: Letter) -> str:
    """The hash of a letter's body, and then that of its gist."""
    return _hash(json.dumps(letter.body)) + _hash(letter.gist)


def _is_passing(letter: Letter, sent: Sent) -> bool:
    return bool(letter.gist) and sent.digest.endswith(_hash(letter.gist))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
