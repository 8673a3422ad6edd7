"""Values to rows, and back."""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from itertools import chain, islice
from operator import attrgetter
from typing import Any, TypeVar

import msgspec
from sqlite_utils import Database

import adjudicator.games.own.careers  # noqa: F401  Its act and deed may be stored.
from adjudicator.games.career import Deed
from adjudicator.games.play import Result
from adjudicator.journal.entries import Dismissal, Entry, Log, Speaker
from adjudicator.journal.journal import SeenPost, Source
from adjudicator.league.league import CareerEntry
from adjudicator.league.players import Account, Claim, Fact, Home, Link, Obeyed, Rename
from adjudicator.league.questions import Question
from adjudicator.league.seasons import Adjustment, Profile, SeasonEnd, SeasonSet
from adjudicator.race.acts import Act, Origin
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet
from adjudicator.settings.model import Settings

Row = dict[str, Any]
T = TypeVar("T")

FACT_TABLES: dict[type[Fact], str] = {
    Link: "links",
    Account: "accounts",
    Claim: "claims",
    Home: "homes",
    Obeyed: "obeyed",
    SeasonSet: "seasons",
    Profile: "profiles",
    Adjustment: "adjustments",
    SeasonEnd: "season_ends",
    Rename: "renames",
}
_ROWS_AT_ONCE = 32
_JSON_TERMS = ("switches", "stats", "dormant_teams", "uncorrected")


def _kinds(base: type[T]) -> dict[str, type[T]]:
    """A class and all below it, by their tags. One that is renamed keeps its tag in `stored_as`."""
    kinds = {vars(base).get("stored_as", base.__name__): base}
    for kind in base.__subclasses__():
        below = _kinds(kind)
        assert kinds.keys().isdisjoint(below)
        kinds |= below
    return kinds


ACTS, DEEDS = _kinds(Act), _kinds(Deed)
_TAGS: dict[type, str] = {kind: tag for tag, kind in (*ACTS.items(), *DEEDS.items())}
_encode = msgspec.json.Encoder().encode


def insert(
    db: Database, table: str, columns: Collection[str], values: Iterable[Iterable[Any]]
) -> None:
    """`insert_all` would inspect every value, and `executemany` open each index for each row."""
    names, marks = ", ".join(f'"{name}"' for name in columns), f"({', '.join('?' * len(columns))})"
    values = iter(values)
    while batch := list(islice(values, _ROWS_AT_ONCE)):
        sql = f"insert or replace into {table} ({names}) values {', '.join([marks] * len(batch))}"
        db.execute(sql, list(chain.from_iterable(batch)))


def put(db: Database, table: str, new_rows: Iterable[Row]) -> None:
    if batch := list(new_rows):
        insert(db, table, batch[0], map(dict.values, batch))


def to_json(value: object) -> str:
    return _encode(value).decode()


def row_of(value: msgspec.Struct) -> Row:
    fields = msgspec.structs.asdict(value).items()
    return {key: item.isoformat() if isinstance(item, datetime) else item for key, item in fields}


def _with_json(row: Row, *columns: str) -> Row:
    return row | {column: to_json(row[column]) for column in columns}


def _from(row: Row, kind: type[T], *json_columns: str) -> T:
    decoded = {column: msgspec.json.decode(row[column]) for column in json_columns}
    return msgspec.convert(row | decoded, kind, strict=False, str_keys=True)


def log_row(log: Log) -> Row:
    return _with_json(row_of(log), "memory", "players", "thread")


def log_from(row: Row) -> Log:
    return _from(row, Log, "memory", "players", "thread")


def source_row(source: Source) -> Row:
    return _with_json(row_of(source), "archives", "hosts")


def source_from(row: Row) -> Source:
    return _from(row, Source, "archives", "hosts")


def post_from(row: Row) -> SeenPost:
    return _from(row, SeenPost)


def fact_from(row: Row, kind: type[Fact]) -> Fact:
    return _from(row, kind)


class _Seldom(msgspec.Struct, omit_defaults=True, gc=False):
    """The fields of an entry that most leave as they are, which share one column."""

    link: str = ""
    is_spoken: bool = False
    is_for_hosts: bool = False
    needs_game: str = ""
    is_dated: bool = True
    floor: float = 0
    about: int = 0
    reason: str = ""
    is_unsure: bool = False
    subject: tuple[int, ...] = ()
    on_behalf: str = ""
    dismissal: Dismissal | None = None
    unheard: tuple[int, ...] = ()
    aims: tuple[int, ...] = ()
    is_padded: bool = False


_PLAIN = (
    "id log post line via key digest position same_as moment channel ruling verdict race".split()
)
ENTRY_COLUMNS = (*_PLAIN, "at", "time", "kind", "act", "speaker", "settings", "is_imported", "more")
_plain_values, _seldom_values = attrgetter(*_PLAIN), attrgetter(*_Seldom.__struct_fields__)
_read_speaker = msgspec.json.Decoder(Speaker).decode
_read_seldom = msgspec.json.Decoder(_Seldom).decode


def entry_values(entry: Entry, settings: int) -> tuple[object, ...]:
    """No dict, since there may be a million."""
    act, at = entry.act, entry.at
    return (
        *_plain_values(entry),
        at.isoformat(),
        "" if entry.time == at else entry.time.isoformat(),
        _TAGS[type(act)],
        _encode(act).decode(),
        _encode(entry.speaker).decode(),
        settings,
        int(entry.is_imported),
        _encode(_Seldom(*_seldom_values(entry))).decode(),
    )


def entry_from(values: tuple[Any, ...], settings_by_id: Callable[[int], Settings]) -> Entry:
    *plain, at, time, kind, act, speaker, settings, is_imported, more = values
    return Entry(
        at=datetime.fromisoformat(at),
        time=datetime.fromisoformat(time or at),
        act=msgspec.json.decode(act, type=ACTS[kind]),
        speaker=_read_speaker(speaker),
        settings=settings_by_id(settings),
        is_imported=bool(is_imported),
        **dict(zip(_PLAIN, plain, strict=True)),
        **msgspec.structs.asdict(_read_seldom(more)),
    )


RULING_COLUMNS = (
    "id race at who rule message reason struck_by replaced_by kind act via log line link entry "
    "serial imported"
).split()


def ruling_values(ruling: Ruling) -> tuple[object, ...]:
    origin, act = ruling.origin, ruling.act
    return (
        ruling.id,
        ruling.race,
        origin.at.isoformat(),
        ruling.who,
        ruling.rule,
        ruling.message,
        ruling.reason,
        ruling.struck_by,
        ruling.replaced_by,
        _TAGS[type(act)],
        _encode(act).decode(),
        origin.via,
        origin.log,
        origin.line,
        origin.link,
        origin.entry,
        ruling.serial,
        int(ruling.is_imported),
    )


def ruling_from(row: Row) -> Ruling:
    at = datetime.fromisoformat(row["at"])
    return Ruling(
        row["id"],
        Origin(row["via"], at, row["log"], row["line"], row["link"], row["entry"]),
        row["who"],
        msgspec.json.decode(row["act"], type=ACTS[row["kind"]]),
        row["race"],
        row["rule"],
        row["message"],
        row["reason"],
        struck_by=row["struck_by"],
        serial=row["serial"],
    )


def race_row(sheet: Sheet) -> Row:
    row = row_of(sheet) | row_of(sheet.terms)
    del row["entrants"], row["terms"]
    return _with_json(row, *_JSON_TERMS)


def result_rows(sheet: Sheet) -> Iterable[Row]:
    for position, result in enumerate(sheet.entrants, 1):
        extras = to_json(result.extras) if result.extras else None
        row = msgspec.structs.asdict(result) | {"extras": extras}
        yield {"race": sheet.number, "position": position, **row}


def sheet_from(row: Row, entrants: list[Result]) -> Sheet:
    row |= {key: msgspec.json.decode(row[key]) for key in _JSON_TERMS}
    sheet = msgspec.convert(row | {"terms": row, "entrants": []}, Sheet, strict=False)
    sheet.entrants.extend(entrants)
    return sheet


def question_row(position: int, question: Question) -> Row:
    row = row_of(question) | {"position": position, "act_kind": _TAGS[type(question.act)]}
    return _with_json(row, "origin", "act", "racers")


def question_from(row: Row) -> Question:
    act = msgspec.json.decode(row["act"], type=ACTS[row["act_kind"]])
    return msgspec.structs.replace(_from(row, Question, "origin", "act", "racers"), act=act)


def career_row(entry: CareerEntry) -> Row:
    deed = entry.deed
    return row_of(entry) | {"racer": deed.racer, "kind": _TAGS[type(deed)], "deed": to_json(deed)}


def career_entry_from(row: Row) -> CareerEntry:
    deed = msgspec.json.decode(row["deed"], type=DEEDS[row["kind"]])
    at = datetime.fromisoformat(row["at"])
    return CareerEntry(
        row["game"],
        row["number"],
        row["entry"],
        at,
        deed,
        row["race"],
        row["slot"],
        row["struck_by"],
    )
