"""Holds a soaked league, and what its webhook was sent, against a clean import."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from adjudicator.games.catalogue import GAMES
from adjudicator.library import open_league
from adjudicator.sources import terminal
from scripts.simulate_posts import Post
from scripts.soak.clean import SETTINGS, entries_of, import_cleanly, select
from scripts.soak.host import Decision, Ledger
from scripts.soak.webhook import Message

Rows = list[dict[str, Any]]

# Numbers and times are left out. Rotation renumbers the lines, a Minecraft line has no date,
# and races are numbered as they arrive. So is a refused decision, which is not typed in chat.
_COMPARED = {
    "rulings": """
        select coalesce(races.name, it.via != 'terminal' and logs.thread != 'null') as race, who,
            rule, message, reason, it.kind, struck_by > 0 as struck, replaced_by > 0 as replaced
        from rulings as it
            left join entries on entries.id = it.entry
            left join races on number = coalesce(it.race, json_extract(more, '$.about'))
            left join logs on logs.id = it.log
        where it.via != 'terminal' or reason is null order by 1, it.id
    """,
    "races": """
        select name, game, season, status, course, division, switches, stats, uncorrected
        from races order by name
    """,
    "results": """
        select name, racer, place, results.status, points, mount, team, extras
        from results join races on number = race order by name, position
    """,
    "careers": """
        select careers.game, racer, name, kind, deed, struck_by > 0 as is_struck
        from careers left join races on races.number = race order by 1, careers.number
    """,
    "questions": """
        select name, questions.number, kind, state, who, round, racers
        from questions join races on races.number = race
        where questions.rowid in (select max(rowid) from questions group by race, number)
        order by 1, 2
    """,
    "links": "select name, player from links order by 1, 2",
    "adjustments": "select game, racer, team, points, reason from adjustments order by reason",
}
_NUMBER = re.compile(r" \((?:(?:line|post) \d+|Discord)\)|\b(?:line|entry|post|race) \d+")


class Verdict:
    def __init__(
        self, league: Path, lines: list[bytes], posts: list[Post], tally: Counter[str]
    ) -> None:
        self._league = league
        self._lines, self._posts = lines, posts
        self._tally = tally

    def differences(self, ledger: Ledger, messages: list[Message]) -> Iterator[str]:
        """Raises Broken if the journal is not even of the same acts."""
        for health in select(self._league, "pragma integrity_check"):
            if "ok" not in health.values():
                yield f"The league file is damaged: {health}"
        decisions = self._decisions(ledger)
        yield from _unaccounted(ledger, Counter(decisions.values()))
        commands = {entry: decision.command for entry, decision in decisions.items()}
        clean = import_cleanly(self._league, commands, self._lines, self._posts)
        for table, sql in _COMPARED.items():
            self._tally[f"compared {table}"] += len(expected := select(clean, sql))
            yield from _first_difference(table, select(self._league, sql), expected)
        for game in GAMES:
            found, wanted = (open_league(it).standings(game) for it in (self._league, clean))
            if any(found.get(table) != wanted.get(table) for table in ("racers", "teams")):
                yield f"The {game} standings differ."
        yield from self._misposted(open_league(self._league).races()["races"], messages)
        self._tally["decisions that survived"] = len(decisions)
        for what, table in (
            ("turns that ran out", "rulings"),
            ("deadlines called live", "entries"),
        ):
            self._tally[what] = len(
                select(self._league, f"select id from {table} where via = 'deadline'")
            )

    def _decisions(self, ledger: Ledger) -> dict[int, Decision]:
        """Those that the league has, by their entries."""
        given = {}
        for decision in ledger.taken + ledger.in_doubt:
            parsed = terminal.command_in(decision.command, SETTINGS)
            given[parsed.declaration, parsed.reason, decision.race] = decision
        stored = (entry for part in entries_of(self._league) for entry in part)
        return {
            it.id: given.get((it.act, it.reason, it.about), Decision(repr(it.act), it.about))
            for it in stored
            if not it.is_heard
        }

    def _misposted(self, races: Rows, messages: list[Message]) -> Iterator[str]:
        copies = defaultdict(list)
        for message in messages:
            race, _, state = message.embeds[0]["title"].rpartition(": ")
            copies[race, state].append(message)
        for (race, _), (*earlier, _) in copies.items():
            self._tally.update(f"posts repeated after {it.doubt or 'nothing'}" for it in earlier)
            if not all(message.doubt for message in earlier):
                yield f"A message on {race} was posted again, though its id had been given."
        for race in (race for race in races if race["status"] == "finished"):
            self._tally["results wanted"] += 1
            if not copies[race["name"], "finished"]:
                yield f"The board of {race['name']} was not brought to the finish."
            if not any(_gives_result(it, race) for it in copies[race["name"], "result"]):
                yield f"The result of {race['name']} was not delivered."


def _first_difference(table: str, stored: Rows, expected: Rows) -> Iterator[str]:
    for number, (found, wanted) in enumerate(zip_longest(stored, expected), 1):
        if _NUMBER.sub("", str(found)) != _NUMBER.sub("", str(wanted)):
            yield f"Row {number} of {table} differs.\n  stored   {found}\n  imported {wanted}"
            return


def _unaccounted(ledger: Ledger, stored: Counter[Decision]) -> Iterator[str]:
    for decision in ledger.taken - stored:
        yield f"{decision} was taken, and is lost."
    for decision in stored - ledger.taken - ledger.in_doubt:
        yield f"{decision} is stored, and should not be."


def _gives_result(message: Message, race: dict[str, Any]) -> bool:
    text = message.embeds[0]["description"].replace("\\", "")
    posted = re.findall(r"\*\*(.+?)\*\*.*?: (\d+) point", text)
    return posted == [(result["racer"], str(result["points"])) for result in race["results"]]
