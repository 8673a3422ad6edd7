"""A league's journal: what is stored of it, and which entries have to be ruled on when it grows."""

import math
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from datetime import timedelta
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
from sqlite_utils import Database

from adjudicator.journal.entries import AT_THE_END, Dismissal, Entry, Log
from adjudicator.journal.journal import Journal, SeenPost
from adjudicator.journal.order import TICK, arrange, moment_of, place_in_log
from adjudicator.journal.passages import WINDOW, runs_in
from adjudicator.race.acts import SILENCE, Throw, without_typed_words
from adjudicator.referee.proceedings import Earlier
from adjudicator.settings.model import Settings
from adjudicator.store import rows
from parsers import declarations as d

_OF_A_GAME = d.Open | d.GameAct
_REACH = WINDOW.total_seconds() + 2 * 3600
_MOST_APPENDED, _LONGEST_EVENING = 50, 5000
_TELLING_RUN = 7
"""So many rolls in a row that are stored already may be of the same race, whatever its date."""
_RULED_BY = "id", "time", "channel", "unheard", "aims"
_as_ruled = attrgetter(*_RULED_BY)
_derived = attrgetter(*_RULED_BY, "position", "same_as", "moment", "ruling", "verdict", "race")


class Due(NamedTuple):
    """The entries that are to be ruled on, in order."""

    entries: list[Entry]
    position: int
    """Where they begin."""
    first_ruling: int | None = None
    """If they do not just follow the rest, the first of the rulings that they replace."""


class _Stored(Earlier):
    """The stored entries that have been ruled on, up to a position."""

    def __init__(self, load: Callable[..., Iterator[Entry]], position: float) -> None:
        self._load, self._position = load, position

    def _where(self, condition: str, parameter: int) -> list[Entry]:
        where = f"{condition} and +position < ? and not same_as order by +position"
        return list(self._load(where, parameter, self._position))

    def entries_of(self, race: int) -> list[Entry]:
        return self._where("race = ?", race)

    def hosts_acts_after(self, entry: int) -> list[Entry]:
        condition = """
            moment >= coalesce((select moment from entries where id = ?1), 0)
            and +position > coalesce((select position from entries where id = ?1), 0)
            and verdict = 'counted' and (+via = 'terminal' or json_extract(more, '$.is_for_hosts'))
        """
        return self._where(condition, entry)


class StoredJournal(Journal):
    """The journal in a league's file. Its entries are loaded only when they are wanted."""

    def __init__(self, db: Database, settings: Settings, overrides: dict[str, Any]) -> None:
        """`overrides` are laid over the settings that entries were stored with."""
        self._db, self._overrides = db, overrides
        todays = settings.values.items()
        self._todays = {key: it for key, it in todays if key not in ("season", "games")}
        (last,) = db.execute("select coalesce(max(id), 0) from entries").fetchone()
        super().__init__(map(rows.log_from, db.query("select * from logs order by id")), last)
        self._last_stored: int = last
        self.sources = {
            row["path"]: rows.source_from(row) for row in db.query("select * from sources")
        }
        self._settings: dict[int, Settings] = {}
        self._id_of = lru_cache(64)(self._stored_id)
        self._window: list[Entry] = []
        self._as_stored: dict[int, tuple[object, ...]] = {}
        self._former_channels: dict[int, str] = {}
        self._altered: list[Entry] = []

    def _load(self, where: str, *parameters: object) -> Iterator[Entry]:
        found = self._db.execute(
            f"select {', '.join(rows.ENTRY_COLUMNS)} from entries where {where}", parameters
        )
        return (rows.entry_from(values, self._settings_by_id) for values in found.fetchall())

    def stored(self, entry: int) -> Entry | None:
        return next(self._load("id = ?", entry), None)

    def _settings_by_id(self, number: int) -> Settings:
        if number not in self._settings:
            (snapshot,) = self._db.execute(
                "select snapshot from settings where id = ?", [number]
            ).fetchone()
            values = msgspec.json.decode(snapshot)
            # Formats 1 and 2 kept only a race's switches, so today's settings stand for the rest.
            values = self._todays | values if values.pop("is_partial", False) else values
            self._settings[number] = Settings(values | self._overrides)
        return self._settings[number]

    def _stored_id(self, settings: Settings) -> int:
        snapshot = [settings.snapshot]
        self._db.execute("insert or ignore into settings (snapshot) values (?)", snapshot)
        found = self._db.execute("select id from settings where snapshot = ?", snapshot)
        return int(found.fetchone()[0])

    def entries_in(self, log: Log, first: int = 0) -> list[Entry]:
        where = "log = ? and post >= ?" if log.thread else "log = ? and post = 0 and line >= ?"
        stored = (e for e in self._load(where, log.id, first) if e.id not in self.removed)
        found = {entry.id: entry for entry in (*stored, *super().entries_in(log, first))}
        return sorted(found.values(), key=place_in_log)

    def _from_terminal(self) -> Iterable[Entry]:
        return (*self._load("via = 'terminal' and kind != 'Results'"), *super()._from_terminal())

    def before(self, position: float = math.inf) -> Earlier:
        return _Stored(self._load, position)

    def posts_between(self, log: Log, first: float, last: float) -> dict[int, SeenPost]:
        sql = "select * from posts where log = ? and id between ? and ? order by id"
        stored = map(rows.post_from, self._db.query(sql, [log.id, first, last]))
        return {seen.id: seen for seen in stored} | super().posts_between(log, first, last)

    def read_between(self, log: Log, first: int, last: int) -> set[int]:
        sql = "select id from read_posts where log = ? and id between ? and ?"
        stored = {post for (post,) in self._db.execute(sql, [log.id, first, last])}
        return stored | super().read_between(log, first, last)

    def lacks_host(self, log: Log, settings: Settings) -> bool:
        """Whether a log has had only refusals, under settings that lacked one of these hosts."""
        acts = "log = ? and via = 'chat' and kind != 'Ask' and {} limit 1"
        if any(self._load(acts.format("(verdict = 'counted' or same_as)"), log.id)):
            return False
        earlier = (e.settings for e in self._load(acts.format("verdict = 'refused'"), log.id))
        return any(old.with_hosts_of(settings) is not old for old in earlier)

    def _last_in(self, log: Log, condition: str = "true") -> Entry | None:
        where = f"log = ? and {condition} order by post desc, line desc limit 1"
        return next(self._load(where, log.id), None)

    def shift_of(self, log: Log) -> timedelta:
        """What puts a log's latest times on the clock that its evening is ruled by."""
        last = self._last_in(log)
        return last.time - last.at if last else timedelta()

    def is_new(self, entry: Entry) -> bool:
        return entry.id > self._last_stored

    # What to rule on

    def alter(self, entry: Entry) -> None:
        """If it turns out to be another log's act too, that one is ruled on again."""
        super().alter(entry)
        self._altered.append(entry)

    def due(self) -> Due:
        """Gives every entry its place, now that some are new or changed."""
        news = list(self.entries.values())
        end, position = self._end()
        self._raise_floors([entry for entry in news if entry.floor and self.is_new(entry)], end)
        self._window, self._as_stored = news, {}
        if self.removed or not self._just_follow(news, end):
            return self._line_up(news, position + 1)
        for entry in news:
            position, end = position + 1, max(end, self._earliest(entry))
            entry.position, entry.moment, entry.time = position, end, entry.at
            entry.channel = self.logs[entry.log].channel if entry.log else entry.channel
        return Due(news, news[0].position)

    def _end(self) -> tuple[float, int]:
        """The moment and the position of the last entry that is stored."""
        last = "select moment, position from entries order by moment desc, position desc limit 1"
        return self._db.execute(last).fetchone() or (0.0, 0)

    def _raise_floors(self, live: Sequence[Entry], end: float) -> None:
        """Puts what has just happened after all else, unless its own time does that."""
        for entry in live:
            end, entry.floor = max(entry.floor, end + TICK), 0
            entry.floor = end if self._earliest(entry) < end else 0

    def _earliest(self, entry: Entry) -> float:
        if entry.via == "terminal":
            return entry.floor
        return max(entry.floor, moment_of(entry.at, self.logs[entry.log or 0]))

    def _just_follow(self, news: Sequence[Entry], end: float) -> bool:
        """Whether some entries surely come after all the rest, as a live line does."""
        first, log = news[0], self.logs.get(news[0].log or 0)
        if log and (len(news) > _MOST_APPENDED or self._earliest(first) < end):
            return False
        if any(not self.is_new(e) or e.log != first.log for e in news):
            return False
        if log is None:
            return True
        last = self._last_in(log)
        if last is None or last.same_as or last.time != last.at:
            return False
        is_in_order = all(a < b for a, b in pairwise(map(place_in_log, (last, *news))))
        return is_in_order and not self._may_be_in_another_log(news, log, end)

    def _may_be_in_another_log(self, news: Sequence[Entry], log: Log, end: float) -> bool:
        since, began = news[0].at - WINDOW, log.first_at or news[0].at
        recent = (o for o in self.logs.values() if o.last_at and o.last_at > since and o is not log)
        alike = (other for other in recent if other.place == log.place != "")
        rivals = [
            o.id
            for o in alike
            if o.series != log.series or not o.series or (o.last_at or began) > began
        ]
        if not rivals:
            return False
        # Another person's log of this race has its `!race`, or else the very acts.
        opening = self._last_in(log, "kind = 'Open'")
        keys = {e.key for e in (*news, opening) if e and not (opening and isinstance(e.act, Throw))}
        where = f"moment > ? and +log in ({_listed(rivals)}) and key in ({_listed(keys)}) limit 1"
        return any(self._load(where, end - 2 * _REACH))

    def _line_up(self, news: Sequence[Entry], next_position: int) -> Due:
        changed = [*news, *self.removed.values()]
        start = self._start_of_window(changed) if self._last_stored else 0
        stored = sorted(self._load("moment >= ?", start), key=lambda entry: entry.position)
        self._as_stored = {entry.id: _derived(entry) for entry in stored}
        self._former_channels = {entry.id: entry.channel for entry in stored}
        altered = {
            e.same_as or e.id for e in stored if e.id in self.entries or e.id in self.removed
        }
        before = [(_as_ruled(entry), entry.ruling) for entry in stored if not entry.same_as]
        kept = {entry.id: entry for entry in stored if entry.id not in self.removed}
        self._window = list((kept | self.entries).values())
        channels = {log: self.logs[log].channel for log in {e.log for e in self._window} if log}
        first = stored[0].position if stored else next_position
        ordered = arrange(self._window, self.logs, {entry.log for entry in changed}, first)
        altered |= {entry.same_as for entry in self._altered}
        self.changed_logs |= {
            n: self.logs[n] for n, was in channels.items() if self.logs[n].channel != was
        }
        for at, (was, ruling) in enumerate(before):
            now = ordered[at] if at < len(ordered) else None
            if not now or now.id in altered or was != _as_ruled(now):
                return Due(ordered[at:], first + at, ruling)
        return Due(ordered[len(before) :], first + len(before))

    def _start_of_window(self, changed: Sequence[Entry]) -> float:
        """A moment before which nothing can be affected, in a silence if one is near."""
        new = map(self._earliest, changed)
        known = [entry.id for entry in changed if not self.is_new(entry)]
        known += self._with_the_same_dice(changed)
        # Where a line is added to a log, the entry after it may be anywhere.
        for log, slot in {e.log: (e.post, e.line) for e in changed[::-1] if e.log}.items():
            following = self._load(
                "log = ? and (post, line) >= (?, ?) order by post, line limit 1", log, *slot
            )
            known += (entry.id for entry in following)
        sql = "select min(moment) from entries where id in (select value from json_each(?))"
        (earliest,) = self._db.execute(sql, [rows.to_json(known)]).fetchone()
        start = min(min(new), math.inf if earliest is None else earliest) - _REACH
        sql = "select moment from entries where moment < ? order by moment desc limit ?"
        for (moment,) in self._db.execute(sql, [start, _LONGEST_EVENING]).fetchall():
            if start - moment > SILENCE.total_seconds():
                break
            start = moment
        return start

    def _with_the_same_dice(self, changed: Sequence[Entry]) -> list[int]:
        throws = (e for e in changed if type(e.act) is Throw and self.is_new(e) and not e.floor)
        runs = set(runs_in([e.key for e in throws], _TELLING_RUN))
        sql = "select id, key from entries where kind = 'Throw' order by log, id"
        stored = self._db.execute(sql).fetchall() if runs else []
        every = runs_in([key for _, key in stored], _TELLING_RUN)
        return [stored[at][0] for at, run in enumerate(every) if run in runs]

    def cited(self) -> dict[int, int]:
        """For each entry that has just been found in another log too, the one that is ruled on."""
        return {entry.id: entry.same_as for entry in self._window if entry.same_as > 0}

    def disputed(self, log: Log) -> list[tuple[int, int, int]]:
        """A log's rolls that count with an earlier log's value: the line, its value, and that."""
        sql = """
            select own.line, json_extract(own.act, '$.value') as mine,
                json_extract(cited.act, '$.value') as theirs
            from entries as own join entries as cited on cited.id = own.same_as
            where own.log = ? and own.kind = 'Throw' and mine != theirs order by own.line
        """
        return self._db.execute(sql, [log.id]).fetchall()

    def missed(self, entries: Iterable[Entry]) -> list[Entry]:
        """Those that are new, and from a time that another stored log of their channel covers."""
        new = [entry for entry in entries if self.is_new(entry) and not entry.floor]
        spans = defaultdict[tuple[int | None, str], list[int]](list)
        for entry in (e for e in self._window if e.is_heard and not self.is_new(e)) if new else ():
            spans[entry.log, entry.channel].append(entry.position)
        covered = [(*whose, min(each), max(each)) for whose, each in spans.items()]
        return [
            entry
            for entry in new
            if any(
                log != entry.log and channel == entry.channel and first < entry.position < last
                for log, channel, first, last in covered
            )
        ]

    def fill_a_gap(
        self, entries: Container[int], races: Iterable[tuple[int, int]], channels: Container[str]
    ) -> bool:
        """Whether those of some entries that are new to these races' channels fill a gap in one.

        Each race is given by its first and last entries. A gap is what no log there has covered.
        """
        places, spans, new = {}, defaultdict[int | None, list[int]](list), []
        for entry in self._window:
            if self._former_channels.get(entry.id, "") in channels:
                places[entry.id] = entry.position
                spans[entry.log] += [entry.position] * entry.is_heard
            elif entry.id in entries and not entry.floor:
                new.append(entry)
        covered = [(min(each), max(each)) for each in spans.values() if each]
        inside = [(places.get(first, 0), places.get(last, 0)) for first, last in races]

        def is_any_within(ranges: list[tuple[int, int]]) -> bool:
            return any(first < entry.position < last for first, last in ranges for entry in new)

        return is_any_within(inside) and not is_any_within(covered)

    def put_last(self, entries: Sequence[Entry]) -> bool:
        """Makes new entries follow all that is stored. False if they do already."""
        end, _ = self._end()
        early = [entry for entry in entries if self._earliest(entry) < end]
        for entry in early:
            entry.floor = AT_THE_END
        return bool(early)

    def withdraw(self, entry: Entry) -> None:
        """Takes back an entry that is new."""
        self.remove(entry)
        del self.removed[entry.id]
        self._window = []

    # Storing

    def save(self, dismissals: dict[int, Dismissal]) -> None:
        """Stores what is new and what has moved, less the words of what may have been chatter."""
        if self.removed:
            self._db.execute(f"delete from entries where id in ({_listed(self.removed)})")
        entries = self._worth_keeping(dismissals)
        values = (rows.entry_values(entry, self._id_of(entry.settings)) for entry in entries)
        rows.insert(self._db, "entries", rows.ENTRY_COLUMNS, values)
        masked = self.forgotten.masked
        rows.put(self._db, "logs", map(rows.log_row, masked([*self.changed_logs.values()])))
        rows.put(
            self._db, "sources", map(rows.source_row, masked([*self.changed_sources.values()]))
        )
        rows.put(self._db, "posts", map(rows.row_of, masked([*self.posts.values()])))
        read = [(log, post) for log, posts in self.read_posts.items() for post in sorted(posts)]
        rows.insert(self._db, "read_posts", ("log", "id"), read)
        self._last_stored, self._window, self._altered = self._last_entry, [], []
        self.forget_news()

    def _worth_keeping(self, dismissals: dict[int, Dismissal]) -> Iterator[Entry]:
        acts = (e.act for e in self._window if not e.needs_game and type(e.act) is not Throw)
        played = {act.game for act in acts if isinstance(act, _OF_A_GAME)}
        for entry in self._window:
            if dismissal := dismissals.get(entry.same_as or entry.id):
                entry.dismissal, entry.act = dismissal, without_typed_words(entry.act)
                entry.reason = entry.on_behalf = ""
            is_another_bots = entry.needs_game and not (
                entry.verdict or entry.same_as or entry.needs_game in played
            )
            if is_another_bots and self.is_new(entry):
                continue
            if (
                dismissal
                or entry.id in self.entries
                or self._as_stored[entry.id] != _derived(entry)
            ):
                yield entry

    def read_all(self) -> None:
        """Decodes every entry and post, so that it raises if any is damaged."""
        for log in (None, *self.logs):
            list(self._load("log is ?", log))
        list(map(rows.post_from, self._db.query("select * from posts")))


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, numbers))
