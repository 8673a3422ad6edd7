"""Values to rows, and back."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypeVar

import msgspec

from adjudicator.games.career import Deed
from adjudicator.games.play import Result
from adjudicator.sources.logbook import Log
from adjudicator.sources.threadbook import Place, Seen
from adjudicator.referee.acts import Act, Origin
from adjudicator.league.careers import CareerEntry
from adjudicator.referee.facts import Account, Adjustment, Fact, Home, Link, Profile, SeasonSet
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Sheet

Row = dict[str, Any]
T = TypeVar("T")

FACT_TABLES: dict[type[Fact], str] = {
    Link: "links",
    Account: "accounts",
    Home: "homes",
    SeasonSet: "seasons",
    Profile: "profiles",
    Adjustment: "adjustments",
}
_JSON_TERMS = ("switches", "stats", "dormant_teams")


def _kinds(base: type[T]) -> dict[str, type[T]]:
    """A class and all below it, by the names that the record gives them."""
    kinds = {base.__name__: base}
    for kind in base.__subclasses__():
        below = _kinds(kind)
        assert kinds.keys().isdisjoint(below)
        kinds |= below
    return kinds


_ACTS, _DEEDS = _kinds(Act), _kinds(Deed)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def row_of(value: msgspec.Struct) -> Row:
    fields = msgspec.structs.asdict(value).items()
    return {key: item.isoformat() if isinstance(item, datetime) else item for key, item in fields}


def log_row(log: Log) -> Row:
    return row_of(log) | {"memory": to_json(log.memory)}


def log_from(row: Row) -> Log:
    return msgspec.convert(row | {"memory": msgspec.json.decode(row["memory"])}, Log, strict=False)


def place_row(place: Place) -> Row:
    row = row_of(place) | row_of(place.thread) | {"requests": to_json(place.requests)}
    del row["thread"]
    return row


def place_from(row: Row) -> Place:
    requests = msgspec.json.decode(row["requests"])
    return msgspec.convert(row | {"thread": row, "requests": requests}, Place, str_keys=True)


def post_row(seen: Seen) -> Row:
    return row_of(seen) | {"said": to_json(seen.said)}


def post_from(row: Row) -> Seen:
    return msgspec.convert(row | {"said": msgspec.json.decode(row["said"])}, Seen)


RULING_COLUMNS = (
    "id race at who rule message reason struck_by kind act via log line digest link imported"
)


def ruling_values(ruling: Ruling, imported: bool) -> tuple[object, ...]:
    """No dict, since there may be a million."""
    origin, act = ruling.origin, ruling.act
    verdict = ruling.who, ruling.rule, ruling.message, ruling.reason, ruling.struck_by
    place = origin.via, origin.log, origin.line, origin.digest, origin.link
    at, kind = origin.at.isoformat(), type(act).__name__
    return ruling.id, ruling.race, at, *verdict, kind, to_json(act), *place, int(imported)


def ruling_from(row: Row) -> Ruling:
    at = datetime.fromisoformat(row["at"])
    return Ruling(
        row["id"],
        Origin(
            row["via"], at, row["log"], row["line"], row["digest"], row["series"] or "", row["link"]
        ),
        row["who"],
        msgspec.json.decode(row["act"], type=_ACTS[row["kind"]]),
        row["race"],
        row["rule"],
        row["message"],
        row["reason"],
        struck_by=row["struck_by"],
    )


def race_row(sheet: Sheet) -> Row:
    row = row_of(sheet) | row_of(sheet.terms)
    del row["entrants"], row["terms"]
    return row | {key: to_json(row[key]) for key in _JSON_TERMS}


def result_rows(sheet: Sheet) -> Iterable[Row]:
    for position, result in enumerate(sheet.entrants, 1):
        extras = to_json(result.extras) if result.extras else None
        row = msgspec.structs.asdict(result) | {"extras": extras}
        yield {"race": sheet.number, "position": position, **row}


def sheet_from(row: Row, entrants: list[Result]) -> Sheet:
    row |= {key: msgspec.json.decode(row[key]) for key in _JSON_TERMS}
    sheet = msgspec.convert(row | {"terms": row, "entrants": []}, Sheet)
    sheet.entrants.extend(entrants)
    return sheet


def career_row(entry: CareerEntry) -> Row:
    deed = entry.deed
    return row_of(entry) | {"racer": deed.racer, "kind": type(deed).__name__, "deed": to_json(deed)}


def career_entry_from(row: Row) -> CareerEntry:
    deed = msgspec.json.decode(row["deed"], type=_DEEDS[row["kind"]])
    at = datetime.fromisoformat(row["at"])
    return CareerEntry(
        row["game"], row["number"], row["entry"], at, deed, row["race"], row["struck_by"]
    )
