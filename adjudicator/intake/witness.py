"""Looks ahead in a log for races that the league has from somebody else's.

Careers change before a race starts, and so before its entrants are known.
"""

from copy import deepcopy

from adjudicator.intake.files import LogFile
from adjudicator.intake.logbook import Log, resumed_reader
from adjudicator.referee import twins
from adjudicator.referee.acts import Origin
from adjudicator.referee.league import League
from parsers import declarations as d
from parsers.logs.format import Format
from parsers.messages import Speech


def repeated_races(file: LogFile, log: Log, log_format: Format, league: League) -> dict[int, int]:
    """By the line of each unread `!race`, the number of the race that it repeats."""
    reader = resumed_reader(file, deepcopy(log), log_format, league.settings.conventions)
    reader.look_for([league.grammar.command_cue])
    openings: list[tuple[d.Open, Origin, list[str]]] = []
    for line in (line for block in file.blocks(log.offset) for line in reader.read(block)):
        speech = line.message
        if not (isinstance(speech, Speech) and (parsed := league.grammar.command(speech.text))):
            continue
        match parsed.declaration:
            case d.Open() as opening:
                origin = Origin("chat", line.at, log.id, line.number, series=log.series)
                openings.append((opening, origin, []))
            case d.Join(racer) if openings:
                openings[-1][2].append(racer or speech.name)
    found = {
        origin.line: twins.twin_by_joins(act, origin, joins, league)
        for act, origin, joins in openings
    }
    return {line: number for line, number in found.items() if number}
