"""Turns what a service is owed into letters, from the record as it stands."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from adjudicator.delivery.destination import Bulletin, Destination, Letter
from adjudicator.delivery.sender import Sender
from adjudicator.games.catalogue import GAMES
from adjudicator.posts.screen import Reminder
from adjudicator.posts.view import view_of
from adjudicator.league.league import League
from adjudicator.referee.replay import legs_of
from adjudicator.referee.sheet import Sheet
from adjudicator.league.standings import Standings, standings
from adjudicator.store.lookup import find_standings, find_view
from adjudicator.store.outbox import Owed, Question
from adjudicator.store.record import Record


class Parcel(NamedTuple):
    sheet: Sheet
    letter: Letter


class Packer:
    def __init__(
        self, destination: Destination, sender: Sender, record: Record, league: League
    ) -> None:
        self._destination = destination
        self._sender = sender
        self._record = record
        self._league = league

    def parcels(self, owed: Owed) -> list[Parcel]:
        """Those with news, oldest first. Where races share a message, the latest has it."""
        numbers = {*owed.races, *(self._races_with_tables() if owed.tables_changed else ())}
        by_key: dict[str, Parcel] = {}
        for sheet in filter(None, map(self._record.sheet, sorted(numbers))):
            letters = self._about(sheet)
            if sheet.number in owed.races or any(map(self._sender.message, letters)):
                by_key |= {letter.key: Parcel(sheet, letter) for letter in letters}
        return [parcel for parcel in by_key.values() if self._sender.is_news(parcel.letter)]

    def answer(self, question: Question) -> list[Letter]:
        record, league = self._record, self._league
        thread = record.thread_of(question.channel)
        latest = record.latest_sheet_in(question.channel) if thread else record.latest_sheet()
        view = find_view(record, league, latest) if latest else None
        tables = find_standings(record, league, latest.game if latest else None)
        return self._destination.answer(question.topic, view, tables, thread)

    def reminder(self, reminder: Reminder) -> list[Letter]:
        """Its key is its deadline, so that it is posted once however often the watcher starts."""
        thread = self._record.thread_of(reminder.channel)
        key = f"reminder {reminder.channel} {reminder.until.isoformat()}"
        letters = self._destination.reminder(reminder, thread) if thread else []
        keyed = (replace(letter, key=key) for letter in letters)
        return [letter for letter in keyed if not self._sender.message(letter)]

    def _races_with_tables(self) -> Iterator[int]:
        """Each game's last result, and the latest race, which may be shown with its tables."""
        for _, season in self._latest_seasons():
            yield max(sheet.number for sheet in season if sheet.status == "finished")
        if latest := self._record.latest_sheet():
            yield latest.number

    def _latest_seasons(self) -> Iterator[tuple[str, list[Sheet]]]:
        for game in GAMES:
            if seasons := self._record.seasons(game):
                yield game, self._record.sheets_of(game, seasons[-1])

    def _seasons_beside(self, sheet: Sheet) -> list[tuple[Standings, list[Sheet]]]:
        own = self._record.sheets_of(sheet.game, sheet.terms.season)
        others = (season for game, season in self._latest_seasons() if game != sheet.game)
        return [
            (standings(self._league, season[0].game, season[0].terms.season, season), season)
            for season in (own, *others)
        ]

    def _about(self, sheet: Sheet) -> list[Letter]:
        sent, race = self._sender.messages(f"race {sheet.number} "), self._record.race(sheet)
        if race is None or (sheet.status == "skipped" and not sent):
            return []
        season = self._record.sheets_of(sheet.game, sheet.terms.season)
        so_far = [other for other in season if other.number <= sheet.number]
        bulletin = Bulletin(
            view_of(race, self._league),
            partial(legs_of, race),
            standings(self._league, sheet.game, sheet.terms.season, so_far),
            partial(self._seasons_beside, sheet),
            self._record.thread_of(sheet.channel),
        )
        return self._destination.letters(bulletin, sent)
