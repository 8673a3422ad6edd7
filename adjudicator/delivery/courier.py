"""Posting is reconciling: each message is edited to say how things stand now."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from adjudicator.delivery.destination import Destination, Letter
from adjudicator.delivery.failures import EditLater, Rejected
from adjudicator.delivery.parcels import Packer, Parcel
from adjudicator.delivery.sender import Sender, digest_of
from adjudicator.delivery.worker import Worker
from adjudicator.games.prose import counted, listed
from adjudicator.posts.screen import News, Reminder, Scenes
from adjudicator.store.league_file import LeagueFile
from adjudicator.store.outbox import Question, Sent

ANSWER_SECONDS = 30
"""An answer is edited, and not posted anew, while it is this fresh and no race is below it."""
FIRST_RETRY, LONGEST_RETRY = 5.0, 900.0
"""For a post that was turned down."""

_MOST_NAMED = 5


class _Setback(NamedTuple):
    """Why a letter is still unsent, and when it is tried again."""

    retry_at: float = 0
    why: str = ""
    refused_digest: str = ""
    back_off: float = 0


class Courier(Worker):
    def __init__(
        self,
        service: str,
        destination: Destination,
        watched: LeagueFile,
        notify: Callable[[str], None],
    ) -> None:
        super().__init__(destination.name, destination.pace, notify)
        self._service = service
        self._destination = destination
        self._watched = watched
        self._last_ruling: int | None = None
        self._unsent: list[Parcel] = []
        self._unnoted: dict[str, Sent] = {}
        self._setbacks: dict[str, _Setback] = {}
        self._has_warned_of_ids = False
        self._reminders: list[Reminder] = []

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._destination.close()
        if titles := list({sheet.number: sheet.title for sheet, _ in self._unsent}.values()):
            races = listed(titles) if len(titles) <= _MOST_NAMED else counted(len(titles), "race")
            self._notify(f"{self._name} is still owed {races}. The next `watch` will try again.")

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        # Nothing is posted until the watcher has caught up, so that a backlog is one edit.
        # The record is asked, since what an import adds is never news.
        if (last_ruling := self._watched.record.last_ruling_id()) != self._last_ruling:
            self._last_ruling = last_ruling
            self._news.set()

    def remind(self, reminder: Reminder) -> None:
        self._reminders.append(reminder)
        self._news.set()

    def post(self) -> None:
        with self._watched.for_posting() as (copy, outbox):
            sender = Sender(self._destination, outbox, self._unnoted)
            with copy.reading() as desk:
                owed = copy.outbox.owed(self._service)
                packer = Packer(self._destination, sender, copy.record, desk.league)
                self._unsent = packer.parcels(owed)
                answers = {question: packer.answer(question) for question in owed.questions}
                due = list(self._reminders)
                reminders = [letter for reminder in due for letter in packer.reminder(reminder)]
            self._deliver_parcels(sender)
            for question, letters in answers.items():
                self._answer(sender, question, owed.questions[question], letters)
            self._send_once(sender, reminders, "Reminding")
            del self._reminders[: len(due)]
            refused = [sheet.number for sheet, _ in self._unsent]
            outbox.settle(self._service, owed, but_for=refused)

    def next_round_in(self) -> float | None:
        times = [self._setbacks[letter.key].retry_at for _, letter in self._unsent]
        return min(times) - time.monotonic() if times else None

    def _deliver_parcels(self, sender: Sender) -> None:
        """One that has to wait holds no other up."""
        for parcel in list(self._unsent):
            key = parcel.letter.key
            earlier = self._setbacks.get(key, _Setback())
            if setback := self._attempt(sender, parcel.letter, earlier):
                self._setbacks[key] = setback
                if setback.why != earlier.why:
                    what = f"{parcel.sheet.title} to {self._name}"
                    self._notify(f"Posting {what} failed, and will be tried again: {setback.why}.")
            else:
                self._setbacks.pop(key, None)
                self._unsent.remove(parcel)

    def _attempt(self, sender: Sender, letter: Letter, earlier: _Setback) -> _Setback | None:
        """One that is turned down waits ever longer, unless it changes."""
        digest = digest_of(letter)
        if earlier.refused_digest == digest and time.monotonic() < earlier.retry_at:
            return earlier
        try:
            self._send(sender, letter)
        except EditLater as failure:
            return _Setback(time.monotonic() + failure.seconds, str(failure) or earlier.why)
        except Rejected as failure:
            wait = min(LONGEST_RETRY, max(FIRST_RETRY, 2 * earlier.back_off))
            return _Setback(time.monotonic() + wait, str(failure), digest, wait)
        return None

    def _answer(
        self, sender: Sender, question: Question, asked_in: int, letters: list[Letter]
    ) -> None:
        subject = f"{question.topic} in {question.channel} at "
        races = sender.messages("race ").values()
        fresh_from = max([time.time() - ANSWER_SECONDS, *(message.created for message in races)])
        earlier = sender.messages(subject)
        fresh = (key.rpartition(":")[0] for key, it in earlier.items() if it.created > fresh_from)
        prefix = next(fresh, f"{subject}{asked_in}")
        keyed = (replace(letter, key=f"{prefix}:{letter.key}") for letter in letters)
        self._send_once(sender, keyed, "Answering")

    def _send_once(self, sender: Sender, letters: Iterable[Letter], doing: str) -> None:
        """One that is turned down is not kept, as it would be stale."""
        try:
            for letter in filter(sender.is_news, letters):
                self._send(sender, letter)
        except Rejected as failure:
            self._notify(f"{doing} on {self._name} failed: {failure}.")

    def _send(self, sender: Sender, letter: Letter) -> None:
        message = sender.send(letter)
        self._note_progress()
        if not (message.message_id or self._has_warned_of_ids):
            self._has_warned_of_ids = True
            self._notify(
                f"{self._name} gave no id for a message, so it cannot be edited. A race will not "
                "be updated until it ends, and a changed result will be posted anew."
            )
