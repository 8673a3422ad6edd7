"""Holds a soaked league, and what its webhook was sent, against an audit of the undamaged log."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import zip_longest
from pathlib import Path
from typing import Any

from adjudicator.audit.replay import Request, audit
from adjudicator.games.catalogue import GAMES
from adjudicator.league.league import League
from adjudicator.league.standings import standings
from adjudicator.race.sheet import Sheet
from adjudicator.settings import file as settings_file
from adjudicator.settings.model import Settings
from adjudicator.sources.finished import survey
from adjudicator.store import rows
from adjudicator.store.database import FILE_NAME
from adjudicator.store.league_file import open_copy
from scripts.simulate import HOST
from scripts.soak.webhook import Message

SAY_MARK = re.compile(r"soak \d+")
"""Each `say` gives its own as a reason, by which it is found in the record."""

Rows = list[dict[str, Any]]

_SETTINGS = Settings().with_hosts((HOST,))
# Rotation renumbers the lines, and a Minecraft line has no date.
_PLACE_IN_LOG = {"log", "line", "channel", "at", "opened_at"}
# These count in the order of arrival. A fact's or a deed's `entry` is a ruling, and is compared.
_ARRIVAL = {"rulings": {"entry", "serial"}, "races": {"entry"}}
_LINE_NUMBER = re.compile(r"line \d+")
_ORDER = {
    "rulings": "id",
    "races": "number",
    "results": "race, position",
    "careers": "game, number",
    **dict.fromkeys(rows.FACT_TABLES.values(), "rowid"),
}


class Verdict:
    def __init__(self, scratch: Path, lines: list[bytes], tally: Counter[str]) -> None:
        self._folder = scratch / "league"
        self._clean_log = scratch / "clean.log"
        self._lines = lines
        self._tally = tally

    def differences(self, says: Mapping[str, bool], messages: list[Message]) -> Iterator[str]:
        """`says` has each command, and whether it reported success."""
        with closing(sqlite3.connect(self._folder / FILE_NAME)) as db:
            if (health := db.execute("pragma integrity_check").fetchone()[0]) != "ok":
                yield f"The league file is damaged: {health}"
            db.row_factory = sqlite3.Row
            stored = {
                table: list(map(dict, db.execute(f"select * from {table} order by {key}")))
                for table, key in _ORDER.items()
            }
        yield from _unaccounted(says, stored["rulings"])
        clean = self._audit(self._with_says(says, stored["rulings"]))
        sheets = [race.sheet() for race in clean.changes.races.values()]
        for table, expected in _tables(clean, sheets).items():
            self._tally[f"compared {table}"] += len(expected)
            yield from _first_difference(table, stored[table], expected)
        yield from self._wrong_standings(clean, sheets)
        yield from self._misposted(sheets, messages)

    def _audit(self, lines: Iterable[bytes]) -> League:
        self._clean_log.write_bytes(b"".join(lines))
        return audit(Request(survey([self._clean_log], None), _SETTINGS)).league

    def _with_says(self, commands: Iterable[str], stored: Rows) -> Iterator[bytes]:
        """The log, as if the host had typed each stored `say` where the league has it."""
        by_mark = {_mark(command): command for command in commands}
        ruled_lines = (ruling.line for ruling in self._audit(self._lines).changes.rulings)
        said_after, line = defaultdict(list), 1
        for ruling in stored:
            if ruling["via"] == "terminal":
                said_after[line].append(by_mark[_mark(ruling["act"])])
            else:
                line = next(ruled_lines, line)
        for number, text in enumerate(self._lines, 1):
            yield text
            for command in said_after[number]:
                yield text[:10] + f" [Render thread/INFO]: [CHAT] <{HOST}> {command}\n".encode()

    def _wrong_standings(self, clean: League, sheets: list[Sheet]) -> Iterator[str]:
        settings = settings_file.read(self._folder)
        with open_copy(self._folder, settings) as file, file.reading() as league:
            for game in GAMES:
                found = file.record.find_standings(league, game)
                season = [sheet for sheet in sheets if sheet.game == game]
                if found.tables != standings(clean, game, clean.season, season).tables:
                    yield f"The {game} standings differ."

    def _misposted(self, sheets: list[Sheet], messages: list[Message]) -> Iterator[str]:
        copies = defaultdict(list)
        for message in messages:
            race, _, state = message.embeds[0]["title"].rpartition(": ")
            copies[race, state == "result"].append(message)
        self._tally["posts wanted"] = 2 * len(sheets)
        for (race, _), (*earlier, _) in copies.items():
            self._tally.update(f"posts repeated after {it.doubt or 'nothing'}" for it in earlier)
            if not all(message.doubt for message in earlier):
                yield f"A message on {race} was posted again, though its id had been given."
        for sheet in sheets:
            board, result = copies[sheet.title, False], copies[sheet.title, True]
            if not (board and board[-1].embeds[0]["title"].endswith(": finished")):
                yield f"The board of {sheet.title} was not brought to the finish."
            if not (result and _gives_result(result[-1], sheet)):
                yield f"The result of {sheet.title} was not delivered."


def _tables(league: League, sheets: list[Sheet]) -> dict[str, Rows]:
    careers = {
        (row["game"], row["number"]): row
        for row in map(rows.career_row, league.changes.career_entries)
    }
    return {
        "rulings": [
            dict(zip(rows.RULING_COLUMNS, rows.ruling_values(ruling), strict=True))
            for ruling in league.changes.rulings
        ],
        "races": list(map(rows.race_row, sheets)),
        "results": [row for sheet in sheets for row in rows.result_rows(sheet)],
        "careers": [careers[key] for key in sorted(careers)],
    } | {
        table: [rows.row_of(fact) for fact in league.changes.facts if type(fact) is kind]
        for kind, table in rows.FACT_TABLES.items()
    }


def _first_difference(table: str, stored: Rows, expected: Rows) -> Iterator[str]:
    for number, (found, wanted) in enumerate(zip_longest(stored, expected, fillvalue={}), 1):
        ignored = _PLACE_IN_LOG | _ARRIVAL.get(table, set())
        ignored |= {"via"} if found.get("via") == "terminal" else set()
        if _comparable(found, ignored) != _comparable(wanted, ignored):
            yield f"Row {number} of {table} differs.\n  stored  {found}\n  audited {wanted}"
            return


def _comparable(row: dict[str, Any], ignored: set[str]) -> dict[str, Any]:
    return {
        key: _LINE_NUMBER.sub("line", value) if key == "message" else value
        for key, value in row.items()
        if key not in ignored
    }


def _unaccounted(says: Mapping[str, bool], rulings: Rows) -> Iterator[str]:
    stored = Counter(_mark(ruling["act"]) for ruling in rulings if ruling["via"] == "terminal")
    for command, succeeded in says.items():
        if (times := stored[_mark(command)]) != succeeded:
            report = "success" if succeeded else "failure"
            yield f'`say "{command}"` reported {report}, and is stored {times} times.'


def _mark(text: str) -> str:
    return SAY_MARK.findall(text)[0]


def _gives_result(message: Message, sheet: Sheet) -> bool:
    text = message.embeds[0]["description"].replace("\\", "")
    posted = re.findall(r"\*\*(.+?)\*\*.*?: (\d+) point", text)
    return posted == [(result.racer, str(result.points)) for result in sheet.entrants]
