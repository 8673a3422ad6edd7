"""Registers careers from a spreadsheet: all of its rows, or on any mistake none."""

from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.sources import terminal
from adjudicator.referee.rulings import Ruling
from adjudicator.store.league_file import LeagueFile
from parsers import spreadsheet
from parsers.declarations import GameAct


def read_roster(path: Path, encoding: str) -> dict[int, GameAct]:
    """By row. The headings say which game it is for."""
    try:
        data, problems = spreadsheet.load(path), []
    except spreadsheet.SheetError as problem:
        raise BadInput(f"{path}: {problem}.") from None
    for roster in filter(None, (game.roster for game in GAMES.values())):
        try:
            rows = spreadsheet.read(data, roster.columns, roster.required, encoding)
        except spreadsheet.SheetError as problem:
            problems.append(str(problem))
            continue
        acts, seen = {}, dict[tuple[str, ...], int]()
        for number, cells in rows:
            identity = tuple(cells.get(column, "").casefold() for column in roster.required)
            try:
                if (first := seen.setdefault(identity, number)) != number:
                    raise ValueError(f"it repeats row {first}")
                acts[number] = roster.read(cells)
            except ValueError as problem:
                raise BadInput(f"{path}: row {number}: {problem}. Nothing was stored.") from None
        return acts
    raise BadInput(f"{path}: {', and '.join(dict.fromkeys(problems))}.")


def register(league_file: LeagueFile, path: Path, acts: dict[int, GameAct]) -> list[Ruling]:
    with league_file.writing() as desk:
        rulings = []
        for number, act in acts.items():
            ruling = terminal.say(desk, terminal.referee_for(act, desk), act, None)
            if ruling.reason:
                raise BadInput(f"{path}: row {number}: {ruling.message} Nothing was stored.")
            rulings.append(ruling)
        return rulings
