"""Takes forgotten names out of every row of a league's database, or of a backup's."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from operator import itemgetter
from typing import TypeVar

import msgspec
from msgspec.structs import replace
from sqlite_utils import Database

from adjudicator.games.play import Result
from adjudicator.journal.entries import Entry, Log, key_of
from adjudicator.journal.forgotten import Forgotten, ForgottenName
from adjudicator.journal.journal import Source
from adjudicator.race.acts import Act
from adjudicator.race.rulings import Ruling
from adjudicator.settings.model import Settings
from adjudicator.store import rows
from adjudicator.store.outbox import Outbox
from adjudicator.store.record import Record
from adjudicator.store.rows import Row
from parsers.declarations import Answer
from parsers.messages import YOU

T = TypeVar("T")

_MAY_BE_PARTS = "racer", "placings"


def erase(db: Database, names: Iterable[ForgottenName], followed: Collection[str] = ()) -> None:
    """Adds these to the names that a league has forgotten. Its `followed` paths have to stay.

    The file's free pages still hold the names, until it is vacuumed.
    """
    known = Record(db).forgotten().names
    rows.put(db, "forgotten", (rows.row_of(name) for name in names if name not in known))
    forgotten = Record(db).forgotten()
    rewrite = partial(_rewrite, db, change=forgotten.masked)

    def masked_log(log: Log) -> Log:
        return replace(forgotten.masked(log), series=forgotten.masked(log.series))

    def masked_source(source: Source) -> Source:
        path = source.path if source.path in followed else forgotten.masked(source.path)
        return replace(forgotten.masked(source), path=path)

    def masked_settings(snapshot: str) -> str:
        values = forgotten.in_settings(Settings(stored := msgspec.json.decode(snapshot))).values
        return snapshot if values == stored else rows.to_json(values)

    _rewrite(db, "logs", rows.log_from, rows.log_row, masked_log)
    _rewrite(db, "sources", rows.source_from, rows.source_row, masked_source)
    _rewrite(db, "settings", itemgetter("snapshot"), lambda it: {"snapshot": it}, masked_settings)
    _mask_entries(db, forgotten)
    rewrite("rulings", rows.ruling_from, _ruling_row, alike="message, who, kind, act, link")
    rewrite("races", lambda row: rows.sheet_from(row, []), rows.race_row)
    rewrite("results", lambda row: msgspec.convert(row | {"extras": {}}, Result), rows.row_of)
    rewrite("careers", rows.career_entry_from, rows.career_row)
    rewrite("questions", rows.question_from, partial(rows.question_row, 0))
    rewrite("posts", rows.post_from, rows.row_of)
    for kind, table in rows.FACT_TABLES.items():
        rewrite(table, partial(rows.fact_from, kind=kind), rows.row_of)
    Outbox(db).owe_names()


def _rewrite(
    db: Database,
    table: str,
    read: Callable[[Row], T],
    write: Callable[[T], Row],
    change: Callable[[T], T],
    alike: str = "rowid",
) -> None:
    """Writes only the columns that change, so that none is lost for not having been read.

    Rows that have the same in the columns `alike` change in the same way, so only one is read.
    """
    groups = f"select json_group_array(rowid) as row_ids, * from {table} group by {alike}"
    for row in list(db.query(f"{groups} order by min(rowid)")):
        if (new := change(old := read(dict(row)))) is not old:
            before = write(old)
            if changes := {key: it for key, it in write(new).items() if it != before[key]}:
                columns = ", ".join(f'"{column}" = ?' for column in changes)
                where = "rowid in (select value from json_each(?))"
                sql = f"update or replace {table} set {columns} where {where}"
                db.execute(sql, [*changes.values(), row["row_ids"]])


def _ruling_row(ruling: Ruling) -> Row:
    return dict(zip(rows.RULING_COLUMNS, rows.ruling_values(ruling), strict=True))


def _mask_entries(db: Database, forgotten: Forgotten) -> None:
    """Leaves them so that they give the same league when they are ruled on, or read, again."""
    snapshots = db.execute("select id, snapshot from settings")
    settings = {number: Settings(msgspec.json.decode(snapshot)) for number, snapshot in snapshots}
    sql = "select * from rulings where kind != 'Throw' and reason is null and via != 'deadline'"
    ruled = {it.origin.entry: it for it in map(rows.ruling_from, db.query(sql))}
    racers = {name.casefold() for (name,) in db.execute("select racer from profiles")}
    values_of = itemgetter(*rows.ENTRY_COLUMNS)

    def read(row: Row) -> Entry:
        return rows.entry_from(values_of(row), settings.__getitem__)

    def write(entry: Entry) -> Row:
        return dict(zip(rows.ENTRY_COLUMNS, rows.entry_values(entry, 0), strict=True))

    def change(entry: Entry) -> Entry:
        new = forgotten.masked(entry)
        if entry.key and (new is not entry or entry.speaker.name == YOU):
            new = replace(new, key=key_of(new))  # It is a checksum of the name, with no salt.
        ruling = ruled.get(entry.id)
        if ruling and entry.on_behalf:
            new = replace(new, on_behalf=forgotten.masked(ruling).who)
        act = _in_full(entry.act, ruling.act, racers) if ruling else entry.act
        return new if act is entry.act else replace(new, act=forgotten.masked(act))

    alike = "iif(kind = 'Throw', 0, id), speaker, act, more, settings, key"
    _rewrite(db, "entries", read, write, change, alike)


def _in_full(typed: Act, ruled: Act, racers: Collection[str]) -> Act:
    """An act with the whole names that it meant, since `!dq wre` fits no placeholder."""
    if type(ruled) is not type(typed) or getattr(typed, "racer", "").casefold() in racers:
        return typed
    fields = ["name"] if type(typed) is Answer else _MAY_BE_PARTS
    whole = {field: getattr(ruled, field) for field in fields if getattr(typed, field, None)}
    return replace(typed, **whole) if whole else typed
