"""Races, rulings, tables and careers as JSON. docs/json.md is the contract."""

import json
import re
from typing import Any

import msgspec

from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import Result
from adjudicator.league.standings import Standings
from adjudicator.output.views import CareerSheet
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet

Document = dict[str, Any]

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def dump(document: Document, indent: int = 2) -> str:
    """A document as text, in ASCII so that no console or pipe can mangle a name."""
    text = msgspec.json.format(msgspec.json.encode(document), indent=indent).decode()
    return (
        text if text.isascii() else _NOT_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], text)
    )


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
    origin, line = ruling.origin, ruling.line
    document = {
        "line": line,
        "file": file if line else None,
        "time": origin.at,
        "via": origin.via,
        "race": ruling.race,
        "who": ruling.who,
        "accepted": ruling.reason is None,
        "rule": ruling.rule,
        "message": ruling.message,
    }
    if line is None and origin.via != "deadline":
        document["entry"] = origin.entry
    if ruling.reason:
        document["reason"] = ruling.reason
    if origin.link:
        document["link"] = origin.link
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


def career(sheet: CareerSheet) -> Document:
    summary = msgspec.to_builtins(sheet.dossier.summary)
    del summary["rule"]
    history = [
        {
            "time": entry.at.isoformat(),
            "race": entry.race,
            "rule": entry.deed.rule,
            "message": sheet.game.wording.event(entry.deed),
            "struck": entry.struck_by is not None,
        }
        for entry in sheet.history
    ]
    return {"game": sheet.game.name, **summary, "history": history}
