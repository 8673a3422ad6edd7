"""Makes one message say what a letter does, and notes that it does."""

import hashlib
import json
import time

from msgspec.structs import replace

from adjudicator.delivery.destination import Destination, Letter
from adjudicator.delivery.failures import MessageGone, Rejected, SlowDown, TryLater
from adjudicator.store.outbox import Outbox, Sent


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
        return sent.digest != digest_of(letter) and bool(sent.message_id or not letter.is_passing)

    def send(self, letter: Letter) -> Sent:
        """A wait that the service asks for is stored, so that it holds through a restart."""
        if (wait := self._outbox.paused_until(self._id) - time.time()) > 0:
            raise SlowDown(wait)
        try:
            message = self._put(letter)
        except TryLater as failure:
            if failure.seconds:
                self._outbox.pause(self._id, time.time() + failure.seconds)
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
        digest, sent = digest_of(letter), self.message(letter)
        if sent and sent.message_id and time.time() - sent.created < letter.lifetime:
            try:
                self._destination.send(letter, sent.message_id)
            except MessageGone:
                if letter.is_retraction:
                    return sent._replace(digest=digest)
            else:
                return sent._replace(digest=digest)
        return Sent(self._destination.send(letter, None), digest, time.time())


def digest_of(letter: Letter) -> str:
    return _hash(json.dumps(letter.body))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
