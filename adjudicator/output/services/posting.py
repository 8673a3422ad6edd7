"""Threads that post without delaying a ruling, and keep trying until nothing is owed."""

import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple, Self

from msgspec.structs import replace

from adjudicator.errors import Stopped
from adjudicator.games.prose import counted, listed
from adjudicator.league.league import League
from adjudicator.league.standings import Standings, standings
from adjudicator.net import Disconnected, EditLater, Rejected, TryLater, back_off
from adjudicator.output.services.sending import Destination, Draft, RaceUpdate, Sender, digest_of
from adjudicator.output.views import News, Reminder, Scenes, Screen, view_of
from adjudicator.race.replay import legs_of
from adjudicator.race.sheet import Sheet
from adjudicator.store.database import is_full
from adjudicator.store.league_file import LeagueFile
from adjudicator.store.outbox import Owed, Question, Sent
from adjudicator.store.record import Record

FIRST_WAIT, LONGEST_WAIT = 0.5, 15.0
LAST_CHANCE_SECONDS = 7.0
"""A closing watcher goes on trying for this long after the last post that arrived. That outlasts
the 5 seconds that Discourse wants between posts."""
IN_FLIGHT_SECONDS = 15.0
"""It then waits for a request to end, since a post that lands unnoted would be sent again."""

ANSWER_SECONDS = 30
"""An answer is edited, and not posted anew, while it is this fresh and no race is below it."""
FIRST_RETRY, LONGEST_RETRY = 5.0, 900.0
"""For a post that was turned down."""

_MOST_NAMED = 5
_ANSWERS_KEY = re.compile(r"(?P<topic>\w+) in (?P<channel>.*) at \d+:(?P<part>.*)")


class Poster(Screen):
    """A thread that posts whenever there is news, backs off on failure, and tells the host."""

    def __init__(self, name: str, pace: float, notify: Callable[[str], None]) -> None:
        self._name = name
        self._pace = pace
        self._notify = notify
        self._news = threading.Event()
        self._stopping = threading.Event()
        self._give_up_at = 0.0
        self._failures = 0
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def post(self) -> None:
        """Brings the destination up to date, or raises a Failure."""
        raise NotImplementedError

    def next_round_in(self) -> float | None:
        """In seconds, if `post` has left something that is to be tried again without news."""
        return None

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._give_up_at = time.monotonic() + LAST_CHANCE_SECONDS
        self._stopping.set()
        self._news.set()
        while self._thread.is_alive():
            if (patience := self._give_up_at + IN_FLIGHT_SECONDS - time.monotonic()) <= 0:
                break
            self._thread.join(patience)

    def _note_progress(self) -> None:
        self._give_up_at = time.monotonic() + LAST_CHANCE_SECONDS
        self._failures = 0

    def _run(self) -> None:
        while True:
            self._news.wait(self.next_round_in())
            self._news.clear()
            is_last = self._stopping.is_set()
            if not self._post_patiently() or is_last:
                return
            if self._stopping.wait(self._pace):
                self._news.set()

    def _post_patiently(self) -> bool:
        """Tries until it works. False if it never will, or the watcher is closing."""
        self._failures, problem = 0, ""
        while True:
            try:
                self.post()
            except Disconnected as failure:
                self._notify(f"Posting to {self._name} has stopped: {failure}.")
                return False
            except Stopped:
                return False
            except TryLater as failure:
                why, asked = str(failure), failure.seconds
            except Exception as failure:  # Whatever goes wrong here, the race must go on.
                why, asked = type(failure).__name__, None
                if is_full(failure):  # That is for the watcher to report.
                    why, self._failures = problem, 0
            else:
                if problem:
                    self._notify(f"Posting to {self._name} works again.")
                return True
            self._failures += 1
            wait = back_off(self._failures, FIRST_WAIT, LONGEST_WAIT, asked)
            is_routine = asked is not None and wait < LONGEST_WAIT
            if why != problem and not is_routine:
                self._notify(f"Posting to {self._name} failed, and will be tried again: {why}.")
                problem = why
            if not self._sit_out(wait):
                return False

    def _sit_out(self, seconds: float) -> bool:
        """False as soon as the watcher is closing, and cannot wait so long."""
        end = time.monotonic() + seconds
        if self._stopping.wait(seconds):
            if end > self._give_up_at:
                return False
            time.sleep(max(0, end - time.monotonic()))
        return True


class RaceDraft(NamedTuple):
    """A draft, and the race that it is about."""

    sheet: Sheet
    draft: Draft


class Drafter:
    """Turns what a service is owed into drafts, from the record as it stands."""

    def __init__(
        self, destination: Destination, sender: Sender, record: Record, league: League
    ) -> None:
        self._destination = destination
        self._sender = sender
        self._record = record
        self._league = league

    def races(self, owed: Owed) -> list[RaceDraft]:
        """The drafts with news, oldest first. Where races share a message, the latest has it."""
        has_changed = owed.tables_changed or owed.names_changed
        numbers = {*owed.races, *owed.corrected, *(it.number for it in self._last_results(owed))}
        numbers |= set(self._races_with_tables() if has_changed else ())
        posted = self._sender.messages("race ") if owed.names_changed else {}
        older = {int(key.split()[1]) for key in posted} - numbers
        by_key: dict[str, RaceDraft] = {}
        for sheet in filter(None, map(self._record.sheet, sorted(numbers | older))):
            drafts = self._about(sheet)
            if sheet.number in older:  # A new name is no reason to post an old race anew.
                drafts = [replace(it, only_edits=True) for it in drafts if it.key in posted]
            if sheet.number in owed.races or any(map(self._sender.message, drafts)):
                by_key |= {draft.key: RaceDraft(sheet, draft) for draft in drafts}
        return [each for each in by_key.values() if self._sender.is_news(each.draft)]

    def tables(self, owed: Owed) -> Iterator[Draft]:
        """The tables of each corrected season, unless the post of its last result has them."""
        for last in self._last_results(owed):
            if not (last.number in owed.races or any(map(self._sender.message, self._about(last)))):
                game, season = last.game, last.terms.season
                tables = standings(self._league, game, season, self._record.sheets_of(game, season))
                thread = self._record.thread_of(last.channel)
                for draft in self._destination.answer("standings", None, tables, thread):
                    yield replace(draft, key=f"tables after {last.number}:{draft.key}")

    def _last_results(self, owed: Owed) -> Iterator[Sheet]:
        """The last race that scored, in each season that has had a result corrected."""
        sheets = filter(None, map(self._record.sheet, owed.corrected))
        for season in {(it.game, it.terms.season) for it in sheets if it.uncorrected}:
            finished = (it for it in self._record.sheets_of(*season) if it.status == "finished")
            yield from [it for it in finished if it.division is not None][-1:]

    def answer(self, question: Question) -> list[Draft]:
        record, league = self._record, self._league
        thread = record.thread_of(question.channel)
        latest = record.latest_sheet(channel=question.channel if thread else None)
        race = record.race(latest) if latest else None
        view = view_of(race, league) if race else None
        tables = record.find_standings(league, latest.game if latest else None)
        return self._destination.answer(question.topic, view, tables, thread)

    def answers_again(self, owed: Owed) -> Iterator[Draft]:
        """Edits of the answers that are out of date. None was kept, so each gets today's."""
        answer, posted = cache(self.answer), self._sender.messages
        keys = [*posted("standings in "), *posted("status in ")] if owed.names_changed else []
        if not keys and any(self._last_results(owed)):  # Those that no race is below.
            last_race = max((it.created for it in posted("race ").values()), default=0)
            keys = [key for key, it in posted("standings in ").items() if it.created > last_race]
        for key in keys:
            if found := _ANSWERS_KEY.fullmatch(key):
                drafts = answer(Question(found["topic"], found["channel"]))
                own = (draft for draft in drafts if draft.key == found["part"])
                yield from (replace(draft, key=key, only_edits=True) for draft in own)

    def reminder(self, reminder: Reminder) -> list[Draft]:
        """A reminder, keyed by its deadline so that it is posted once despite restarts."""
        thread = self._record.thread_of(reminder.channel)
        key = f"reminder {reminder.channel} {reminder.until.isoformat()}"
        drafts = self._destination.reminder(reminder, thread) if thread else []
        keyed = (replace(draft, key=key) for draft in drafts)
        return [draft for draft in keyed if not self._sender.message(draft)]

    def _races_with_tables(self) -> Iterator[int]:
        """Each game's last result, and the latest race, which may be shown with its tables."""
        for _, season in self._latest_seasons():
            yield [sheet.number for sheet in season if sheet.status == "finished"][-1]
        if latest := self._record.latest_sheet():
            yield latest.number

    def _latest_seasons(self) -> Iterator[tuple[str, list[Sheet]]]:
        for game in self._league.games:
            if seasons := self._record.seasons(game):
                yield game, self._record.sheets_of(game, seasons[-1])

    def _seasons_beside(self, sheet: Sheet) -> list[tuple[Standings, list[Sheet]]]:
        own = self._record.sheets_of(sheet.game, sheet.terms.season)
        others = (season for game, season in self._latest_seasons() if game != sheet.game)
        league, shown = self._league, self._league.names.shown
        return [
            (standings(league, season[0].game, season[0].terms.season, season), shown(season))
            for season in (own, *others)
        ]

    def _about(self, sheet: Sheet) -> list[Draft]:
        sent, race = self._sender.messages(f"race {sheet.number} "), self._record.race(sheet)
        if race is None or sheet.status == "skipped":
            return []
        season = self._record.sheets_of(sheet.game, sheet.terms.season)
        so_far = [other for other in season if other.opening <= sheet.opening]
        is_last = all(other.status != "finished" for other in season[len(so_far) :])
        update = RaceUpdate(
            view_of(race, self._league),
            lambda: self._league.names.shown(legs_of(race)),
            standings(self._league, sheet.game, sheet.terms.season, so_far, is_whole=is_last),
            partial(self._seasons_beside, sheet),
            self._record.thread_of(sheet.channel),
        )
        return self._destination.drafts(update, sent)


class _Setback(NamedTuple):
    """Why a draft is still unsent, and when it is tried again."""

    retry_at: float = 0
    why: str = ""
    refused_digest: str = ""
    refusals: int = 0


class MessagePoster(Poster):
    """Posts by reconciling: each message is edited to say how things stand now."""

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
        self._state: object = None
        self._unsent: list[RaceDraft] = []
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
        state = self._watched.record.last_ruling_id(), self._watched.journal.forgotten.names
        if state != self._state:
            self._state = state
            self._news.set()

    def remind(self, reminder: Reminder) -> None:
        self._reminders.append(reminder)
        self._news.set()

    def post(self) -> None:
        with self._watched.for_posting() as (copy, outbox):
            sender = Sender(self._destination, outbox, self._unnoted)
            with copy.reading() as league:
                owed = copy.outbox.owed(self._service)
                drafter = Drafter(self._destination, sender, copy.record, league)
                self._unsent = drafter.races(owed)
                answers = {question: drafter.answer(question) for question in owed.questions}
                outdated = [*drafter.answers_again(owed), *drafter.tables(owed)]
                due = list(self._reminders)
                reminders = [draft for reminder in due for draft in drafter.reminder(reminder)]
            self._send_races(sender)
            self._send_once(sender, outdated, "Updating the tables")
            for question, drafts in answers.items():
                self._answer(sender, question, owed.questions[question], drafts)
            self._send_once(sender, reminders, "Reminding")
            del self._reminders[: len(due)]
            refused = [sheet.number for sheet, _ in self._unsent]
            outbox.settle(self._service, owed, but_for=refused)

    def next_round_in(self) -> float | None:
        times = [self._setbacks[draft.key].retry_at for _, draft in self._unsent]
        return min(times) - time.monotonic() if times else None

    def _send_races(self, sender: Sender) -> None:
        """Sends what races are owed. A draft that has to wait holds no other up."""
        for unsent in list(self._unsent):
            key = unsent.draft.key
            earlier = self._setbacks.get(key, _Setback())
            if setback := self._attempt(sender, unsent.draft, earlier):
                self._setbacks[key] = setback
                if setback.why != earlier.why:
                    what = f"{unsent.sheet.title} to {self._name}"
                    self._notify(f"Posting {what} failed, and will be tried again: {setback.why}.")
            else:
                self._setbacks.pop(key, None)
                self._unsent.remove(unsent)

    def _attempt(self, sender: Sender, draft: Draft, earlier: _Setback) -> _Setback | None:
        """Tries to send a draft. One that is turned down waits ever longer, unless it changes."""
        digest = digest_of(draft)
        if earlier.refused_digest == digest and time.monotonic() < earlier.retry_at:
            return earlier
        try:
            self._send(sender, draft)
        except EditLater as failure:
            return _Setback(time.monotonic() + failure.seconds, str(failure) or earlier.why)
        except Rejected as failure:
            wait = back_off(earlier.refusals + 1, FIRST_RETRY, LONGEST_RETRY)
            return _Setback(time.monotonic() + wait, str(failure), digest, earlier.refusals + 1)
        return None

    def _answer(
        self, sender: Sender, question: Question, asked_in: int, drafts: list[Draft]
    ) -> None:
        subject = f"{question.topic} in {question.channel} at "
        races = sender.messages("race ").values()
        fresh_from = max([time.time() - ANSWER_SECONDS, *(message.created for message in races)])
        earlier = sender.messages(subject)
        fresh = (key.rpartition(":")[0] for key, it in earlier.items() if it.created > fresh_from)
        prefix = next(fresh, f"{subject}{asked_in}")
        keyed = (replace(draft, key=f"{prefix}:{draft.key}") for draft in drafts)
        self._send_once(sender, keyed, "Answering")

    def _send_once(self, sender: Sender, drafts: Iterable[Draft], doing: str) -> None:
        """Sends drafts that are dropped if they are turned down, as they would be stale."""
        try:
            for draft in filter(sender.is_news, drafts):
                self._send(sender, draft)
        except Rejected as failure:
            self._notify(f"{doing} on {self._name} failed: {failure}.")

    def _send(self, sender: Sender, draft: Draft) -> None:
        message = sender.send(draft)
        self._note_progress()
        if not (message.message_id or self._has_warned_of_ids):
            self._has_warned_of_ids = True
            self._notify(
                f"{self._name} gave no id for a message, so it cannot be edited. A race will not "
                "be updated until it ends, and a changed result will be posted anew."
            )
