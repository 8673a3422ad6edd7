"""Audits logs and reads a league from Python, giving what `--json` prints. It changes nothing."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.league.racer_sheets import sheets_of
from adjudicator.output import documents
from adjudicator.output.documents import Document
from adjudicator.settings import file as settings_file
from adjudicator.settings.model import Settings
from adjudicator.store.league_file import LeagueFile, open_copy

__all__ = ["BadInput", "LeagueReader", "audit", "open_league"]


def audit(
    *paths: Path | str,
    hosts: Iterable[str] = (),
    announced: str = "",
    only: str = "",
    league: Path | str | None = None,
) -> Document:
    """Replays some logs, as `adjudicator audit` does with the options of these names."""
    from adjudicator.audit import case, replay, report, server_log
    from adjudicator.reconstruction.card import Card
    from adjudicator.sources.finished import survey

    named = (hosts,) if isinstance(hosts, str) else tuple(hosts)
    settings = settings_file.read(open_league(league).folder) if league else Settings()
    settings = settings.with_hosts(named) | {"given_hosts": named}
    logs, servers = server_log.set_apart(survey(list(map(Path, paths)), settings=settings))
    with ExitStack() as stack:
        copy = (lambda: stack.enter_context(open_copy(Path(league), settings))) if league else None
        card, folder = Card(announced=announced), str(league or "")
        request = replay.Request(logs, settings, card, copy, {}, (), folder, len(paths) == 1)
        return _plain(report.as_json(case.investigate(request, servers, only, lambda _: None)))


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
        if cup and not any(cup in each.divisions for each in GAMES.values()):
            raise BadInput(f'No game has a "{cup}" cup.')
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
