"""Audits logs and reads a league from Python, giving what `--json` prints. It changes nothing."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from adjudicator.errors import BadInput
from adjudicator.league.racer_sheets import sheets_of
from adjudicator.output import documents
from adjudicator.output.documents import Document
from adjudicator.reconstruction.card import Card
from adjudicator.settings import file as settings_file
from adjudicator.settings.model import Settings
from adjudicator.sources.finished import survey
from adjudicator.store.league_file import LeagueFile, open_copy

if TYPE_CHECKING:
    from adjudicator.audit.case import Case

__all__ = ["BadInput", "LeagueReader", "audit", "open_league"]


def audit(
    *paths: Path | str,
    hosts: Iterable[str] = (),
    announced: str = "",
    only: str = "",
    league: Path | str | None = None,
) -> Document:
    """Replays some logs, as `adjudicator audit` does with the options of these names."""
    from adjudicator.audit.report import as_json

    named = (hosts,) if isinstance(hosts, str) else tuple(hosts)
    folder = open_league(league).folder if league else None
    with investigated([*map(Path, paths)], named, Card(announced=announced), only, folder) as case:
        return _plain(as_json(case))


@contextmanager
def investigated(
    paths: list[Path], hosts: tuple[str, ...], card: Card, only: str, league: Path | None
) -> Iterator["Case"]:
    """An audit's case, for as long as it may need to look at the league."""
    from adjudicator.audit import case, replay, server_log

    settings = (settings_file.read(league) if league else Settings()).given(hosts)
    logs, servers = server_log.set_apart(survey(paths, settings=settings))
    with ExitStack() as stack:
        copy = (lambda: stack.enter_context(open_copy(league, settings))) if league else None
        request = replay.Request(
            logs, settings, card, copy, {}, (), str(league or ""), len(paths) == 1
        )
        yield case.investigate(request, servers, only, lambda _: None)


def open_league(folder: Path | str) -> "LeagueReader":
    """The league in a folder, to read. There is nothing to close."""
    if Path(folder).is_file():
        raise BadInput(f"{folder}: a league is a folder, and this is a file.")
    return LeagueReader(Path(folder))


class LeagueReader(msgspec.Struct, frozen=True):
    """A league's folder. Each call reads it as it then stands, even while `watch` runs."""

    folder: Path

    def races(self) -> Document:
        with self._file() as file:
            sheets = file.league.names.shown(file.record.sheets())
            return _plain({"races": list(map(documents.race, sheets))})

    def race(self, name_or_number: str | int) -> Document:
        with self._file() as file:
            sheet, name_of = file.record.find_race(str(name_or_number)), file.journal.name_of
            found = sheet, file.record.rulings_in(sheet.number), file.record.changed_posts(sheet)
            sheet, stored, changed = file.league.names.shown(found)
            rulings = [documents.ruling(ruling, name_of(ruling.origin.log)) for ruling in stored]
            refused = [ruling for ruling in rulings if not ruling["accepted"]]
            notes = [seen.report for seen in changed]
            race = documents.race(sheet) | {"rulings": rulings}
            return _plain({"races": [race], "refused": refused, "notes": notes})

    def standings(self, game: str = "", season: str | None = None, cup: str = "") -> Document:
        with self._file() as file:
            found = file.record.find_standings(file.league, game, season, cup)
            return _plain(documents.standings(found))

    def sheet(self, name: str) -> Document:
        with self._file() as file:
            sheets = sheets_of(name, file.league, file.record.sheets())
        return _plain(documents.racer_sheets(sheets))

    @contextmanager
    def _file(self) -> Iterator[LeagueFile]:
        with (
            open_copy(self.folder, settings_file.read(self.folder), briefly=True) as file,
            file.reading(),
        ):
            yield file


def _plain(document: Document) -> Document:
    return msgspec.json.decode(msgspec.json.encode(document), type=dict)
