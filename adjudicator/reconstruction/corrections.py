"""Applies a race card's corrections, which are tied to lines of the first log."""

from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.sources import terminal
from adjudicator.reconstruction.card import Card
from adjudicator.reconstruction.clues import Clue
from adjudicator.settings.model import Settings
from parsers import declarations as d

IGNORE = "ignore"

_COMMANDS = (d.Rolled, d.Skip, d.Retire, d.Disqualify, d.Finish, d.Abandon)


def corrected(clues: list[Clue], card: Card, settings: Settings) -> list[Clue]:
    first = clues[0].origin
    struck = {line for line, words in card.corrections.items() if words.strip().lower() == IGNORE}
    lines = [clue.origin.line for clue in clues if clue.origin.log == first.log]
    for line in card.corrections:
        if line not in (lines if line in struck else range(lines[0], lines[-1] + 1)):
            raise BadInput(f"The race card corrects line {line}, which is no part of the race.")
    ignored = {(first.log, line) for line in struck}
    kept = [clue for clue in clues if (clue.origin.log, clue.origin.line) not in ignored]
    for line, words in card.corrections.items():
        if line in struck:
            continue
        try:
            act = terminal.parse(words, settings)
        except BadInput:
            act = None
        if not isinstance(act, _COMMANDS):
            raise BadInput(
                f'The race card\'s correction for line {line} must be "{IGNORE}", or a whole '
                "!rolled, !skip, !retire, !dq, !finish or !abandon command."
            )
        after = sum(clue.origin.log == first.log and clue.origin.line <= line for clue in kept)
        origin = replace(kept[after - 1].origin if after else first, via="terminal", line=line)
        kept.insert(after, Clue(origin, None, correction=act))
    return kept
