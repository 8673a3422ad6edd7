"""Values to rows, and back."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import msgspec

from adjudicator.referee.acts import Origin, act_types
from adjudicator.referee.facts import Adjustment, Fact, Link, Profile, SeasonSet
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Result, Sheet, Terms

Row = dict[str, Any]

FACT_TABLES: dict[type[Fact], str] = {
    Link: "links",
    SeasonSet: "seasons",
    Profile: "profiles",
    Adjustment: "adjustments",
}
_ACTS = act_types()


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def row_of(value: msgspec.Struct) -> Row:
    fields = msgspec.structs.asdict(value).items()
    return {key: item.isoformat() if isinstance(item, datetime) else item for key, item in fields}


def ruling_row(ruling: Ruling) -> Row:
    origin = ruling.origin
    return {
        "id": ruling.id,
        "race": ruling.race,
        "at": origin.at.isoformat(),
        "who": ruling.who,
        "rule": ruling.rule,
        "message": ruling.message,
        "reason": ruling.reason,
        "struck_by": ruling.struck_by,
        "kind": type(ruling.act).__name__,
        "act": to_json(ruling.act),
        "via": origin.via,
        "log": origin.log,
        "line": origin.line,
        "digest": origin.digest,
    }


def ruling_from(row: Row) -> Ruling:
    at = datetime.fromisoformat(row["at"])
    return Ruling(
        row["id"],
        Origin(row["via"], at, row["log"], row["line"], row["digest"], row["series"] or ""),
        row["who"],
        msgspec.json.decode(row["act"], type=_ACTS[row["kind"]]),
        row["race"],
        row["rule"],
        row["message"],
        row["reason"],
        struck_by=row["struck_by"],
    )


def race_row(sheet: Sheet) -> Row:
    row = row_of(sheet) | row_of(sheet.terms) | {"switches": to_json(sheet.terms.switches)}
    del row["entrants"], row["terms"]
    return row


def result_rows(sheet: Sheet) -> Iterable[Row]:
    for position, result in enumerate(sheet.entrants, 1):
        yield {"race": sheet.number, "position": position, **msgspec.structs.asdict(result)}


def sheet_from(row: Row, entrants: list[Result]) -> Sheet:
    switches = msgspec.json.decode(row["switches"])
    terms = Terms(row["season"], switches, row["rules_version"], row["duplicate_of"])
    sheet = msgspec.convert(row | {"terms": terms, "entrants": []}, Sheet)
    sheet.entrants.extend(entrants)
    return sheet
