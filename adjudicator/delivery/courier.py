"""Posting is reconciling: each message is edited to say how things stand now."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from adjudicator.delivery.destination import Bulletin, Destination, Letter
from adjudicator.delivery.failures import MessageGone, Rejected
from adjudicator.delivery.worker import Worker
from adjudicator.posts.screen import News, Scenes
from adjudicator.posts.view import view_of
from adjudicator.referee.league import League
from adjudicator.referee.replay import legs_of
from adjudicator.referee.sheet import Sheet
from adjudicator.referee.standings import standings
from adjudicator.store.league_file import LeagueFile, open_league
from adjudicator.store.lookup import find_standings, find_view
from adjudicator.store.outbox import Message, Outbox, Owed

ANSWER_SECONDS = 120
"""A question asked again within this time has its answer edited, and not posted anew."""


class Courier(Worker):
    def __init__(
        self,
        destination: Destination,
        watched: LeagueFile,
        folder: Path,
        notify: Callable[[str], None],
    ) -> None:
        super().__init__(destination.name, destination.pace, notify)
        self._destination = destination
        self._id = identity_of(destination)
        self._watched = watched
        self._folder = folder
        self._has_looked = False

    def __enter__(self) -> Self:
        self._watched.outbox.register(self._id, self._destination.name)
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._destination.close()

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        # Nothing is posted until the watcher has caught up, so that a backlog is one edit.
        if news or not self._has_looked:
            self._has_looked = True
            self._news.set()

    def post(self) -> None:
        with open_league(self._folder, self._watched.settings) as own:
            with own.reading() as desk:
                owed = own.outbox.owed(self._id)
                letters = self._letters(owed, own, desk.league)
            for letter in letters:
                try:
                    deliver(self._destination, letter, own.outbox)
                except Rejected as failure:
                    self._notify(f"Posting to {self._destination.name} failed: {failure}.")
            own.outbox.settle(self._id, owed)

    def _letters(self, owed: Owed, own: LeagueFile, league: League) -> list[Letter]:
        record, letters = own.record, []
        if owed.tables_changed and (finished := record.latest_sheet("finished")):
            corrections = self._about(finished, own, league)
            letters += [it for it in corrections if own.outbox.messages(self._id, it.key)]
        for sheet in filter(None, map(record.sheet, owed.races)):
            letters += self._about(sheet, own, league)
        for question in owed.questions:
            latest = record.latest_sheet()
            view = find_view(record, league, latest) if latest else None
            if answer := self._destination.answer(question, view, find_standings(record, league)):
                letters.append(replace(answer, key=self._answer_key(question, own.outbox)))
        return list({letter.key: letter for letter in letters}.values())

    def _about(self, sheet: Sheet, own: LeagueFile, league: League) -> list[Letter]:
        sent, race = own.outbox.messages(self._id, f"race {sheet.number} "), own.record.race(sheet)
        if race is None or (sheet.status == "skipped" and not sent):
            return []
        season = own.record.sheets_of(sheet.game, sheet.terms.season)
        so_far = [other for other in season if other.number <= sheet.number]
        tables = standings(league, sheet.game, sheet.terms.season, so_far)
        bulletin = Bulletin(view_of(race, league), partial(legs_of, race), tables, so_far)
        return self._destination.letters(bulletin, sent)

    def _answer_key(self, question: str, outbox: Outbox) -> str:
        earlier = outbox.messages(self._id, f"{question} ")
        recent = (key for key, it in earlier.items() if time.time() - it.created < ANSWER_SECONDS)
        return next(recent, f"{question} {len(earlier) + 1}")


def deliver(destination: Destination, letter: Letter, outbox: Outbox) -> None:
    destination_id = identity_of(destination)
    sent = outbox.messages(destination_id, letter.key).get(letter.key)
    digest = _hash(json.dumps(letter.body))
    if sent and (sent.digest == digest or not sent.message_id):
        return
    try:
        message_id = destination.send(letter, sent.message_id if sent else None)
    except MessageGone:
        sent, message_id = None, destination.send(letter, None)
    created = sent.created if sent else time.time()
    outbox.note(destination_id, letter.key, Message(message_id, digest, created))


def send_trial(destination: Destination, outbox: Outbox) -> None:
    """Where races will go in the same message, the first trial's post becomes that message."""
    letter, destination_id = destination.trial(), identity_of(destination)
    outbox.register(destination_id, destination.name)
    if outbox.messages(destination_id, letter.key):
        letter = replace(letter, key="trial")
    deliver(destination, letter, outbox)
    if not outbox.messages(destination_id, letter.key)[letter.key].message_id:
        raise Rejected(f"the answer was not {destination.name}'s. Check the address")


def identity_of(destination: Destination) -> str:
    return _hash(destination.identity)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
