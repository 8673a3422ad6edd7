"""A career's sheet and history, as text or JSON."""

import msgspec
from msgspec import Struct

from adjudicator.games.career import Dossier
from adjudicator.games.catalogue import GAMES
from adjudicator.games.game import Game
from adjudicator.posts.documents import Document
from adjudicator.league.careers import CareerEntry
from adjudicator.league.league import League


class CareerSheet(Struct, frozen=True):
    game: Game
    dossier: Dossier
    history: list[CareerEntry]


def sheets_of(name: str, league: League) -> list[CareerSheet]:
    """Those of the player or the mount with this name, in every game."""
    return [
        CareerSheet(game, dossier, [entry for entry in book.entries if dossier.covers(entry.deed)])
        for game in GAMES.values()
        for book in [league.career_book(game)]
        for dossier in book.careers.dossiers(name)
    ]


def as_text(sheet: CareerSheet, league: League) -> list[str]:
    words = sheet.game.wording
    summary, in_lines = sheet.dossier.summary, sheet.game.sheet_lines
    heading, *details = in_lines(summary) if in_lines else [words.event(summary)]
    lines = [heading, *(f"  {detail}" for detail in details), ""]
    for entry in sheet.history:
        race = f"race {entry.race}" if entry.race else ""
        struck = "[Struck] " if entry.struck_by else ""
        lines.append(f"  {entry.at:%Y-%m-%d %H:%M}  {race:<8}  {struck}{words.event(entry.deed)}")
    return list(map(league.with_prefix, lines))


def as_json(sheet: CareerSheet) -> Document:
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
