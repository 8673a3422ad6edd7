"""Races, rulings and tables as JSON. docs/json.md is the contract."""

import json
from typing import Any

import msgspec

from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import Result
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Sheet
from adjudicator.referee.standings import Standings

Document = dict[str, Any]


def dump(document: Document, indent: int = 2) -> str:
    """In ASCII, so that no console or pipe can mangle a name."""
    return msgspec.json.format(json.dumps(document), indent=indent)


def race(sheet: Sheet) -> Document:
    finished = sheet.status == "finished"
    return {
        "number": sheet.number,
        "name": sheet.title,
        "game": sheet.game,
        "status": sheet.status,
        "season": sheet.terms.season,
        "course": sheet.course,
        "host": sheet.host,
        "opened_at": sheet.opened_at.isoformat(),
        "switches": sheet.terms.switches,
        "entrants": [entrant.racer for entrant in sheet.entrants],
        "results": list(map(_result, sheet.entrants)) if finished else [],
        **({"stats": sheet.terms.stats} if sheet.terms.stats else {}),
        **({"cup": sheet.division} if GAMES[sheet.game].divisions else {}),
    }


def _result(result: Result) -> Document:
    fields = msgspec.structs.asdict(result)
    del fields["extras"]
    return {**fields, **result.extras}


def ruling(ruling: Ruling, file: str | None) -> Document:
    document = {
        "line": ruling.line,
        "file": file if ruling.line else None,
        "time": ruling.origin.at.isoformat(),
        "via": ruling.origin.via,
        "race": ruling.race,
        "who": ruling.who,
        "accepted": ruling.reason is None,
        "rule": ruling.rule,
        "message": ruling.message,
    }
    if ruling.reason:
        document["reason"] = ruling.reason
    if ruling.origin.link:
        document["link"] = ruling.origin.link
    if ruling.struck_by:
        document["struck"] = True
    return document


def standings(standings: Standings) -> Document:
    return {
        "game": standings.game,
        "season": standings.season,
        "cup": standings.division or None,
        "season_races": standings.rules.races or None,
        **msgspec.to_builtins(standings.tables),
    }
