"""Races, rulings, tables and careers as JSON. docs/programs.md is the contract."""

import json
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from adjudicator.games.game import Game
from adjudicator.games.play import Result
from adjudicator.league.questions import Question
from adjudicator.league.racer_sheets import Career, RacerSheet
from adjudicator.league.standings import Standings
from adjudicator.race.acts import Origin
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
        **({"cup": sheet.division} if sheet.played.divisions else {}),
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


def place(origin: Origin, file: str | None) -> Document:
    link = {"link": origin.link} if origin.link else {}
    return {"file": file, "line": origin.line, "time": origin.at.isoformat(), **link}


def question(question: Question, message: str, file: str | None) -> Document:
    return {
        "number": question.number,
        "kind": question.kind,
        "race": question.race or None,
        **place(question.origin, file),
        "who": question.who,
        "message": message,
    }


def standings(standings: Standings) -> Document:
    return {
        "game": standings.game,
        "season": standings.season,
        "cup": standings.division or None,
        "season_races": standings.rules.races or None,
        "ended": standings.has_ended,
        **msgspec.to_builtins(standings.tables),
    }


def racer_sheets(sheets: Sequence[RacerSheet]) -> Document:
    """A racer who has no career in any game still has a sheet for each that they have raced."""
    careers = [_career(career, sheet.game) for sheet in sheets for career in sheet.careers]
    form = list(map(_form, sheets))
    return {"sheets": careers or [each | {"history": []} for each in form], "form": form}


def _form(sheet: RacerSheet) -> Document:
    results = [
        {"race": race.number, "name": race.title, "season": race.terms.season, **_result(result)}
        for race, result in sheet.results
    ]
    return {
        "game": sheet.game.name,
        "racer": sheet.racer,
        "results": results,
        "titles": sheet.titles,
        "head_to_head": sheet.head_to_head,
    }


def _career(career: Career, game: Game) -> Document:
    summary = msgspec.to_builtins(career.summary)
    del summary["rule"]
    summary.pop("game", None)
    history = [
        {
            "time": entry.at.isoformat(),
            "race": entry.race,
            "rule": entry.deed.rule,
            "message": game.wording.event(entry.deed),
            "struck": entry.struck_by is not None,
        }
        for entry in career.history
    ]
    return {"game": game.name, **summary, "history": history}
