"""The pages that take and give files: logs to import or audit, and backups."""

from datetime import datetime
from functools import partial
from pathlib import Path

from flask import Blueprint, Response, abort, request, send_file

from adjudicator.audit.page import as_html
from adjudicator.audit.statement import statement
from adjudicator.control.forms import (
    Mistake,
    Reply,
    blaming,
    control,
    name_in,
    names_in,
    page,
    uploads,
    without_scratch,
)
from adjudicator.errors import BadInput
from adjudicator.importing import import_files
from adjudicator.library import investigated
from adjudicator.reconstruction.card import Card
from adjudicator.sources.finished import survey
from adjudicator.store import backups
from adjudicator.store.database import FILE_NAME
from parsers.text import typed_name

pages = Blueprint("files", __name__)


@pages.before_request
def leave_the_league_alone() -> None:
    if control.practice and request.method == "POST":
        raise BadInput("This is for the real league, so end the practice first.")


def _typed(field: str) -> str:
    return request.form.get(field, "").strip()


def _card(announced: str = "") -> Card:
    with blaming("racers", "Racers"):
        racers = tuple(typed_name(it) for it in _typed("racers").split(",") if it.strip())
    card = Card(_typed("race"), _typed("from"), _typed("to"), racers, announced)
    if not card.race and card != Card(announced=announced):
        raise Mistake("race", "What was raced", "say this too, as in snail length 10.")
    return card


@pages.get("/logs")
def logs() -> str:
    return page("logs", settings=control.own_settings())


@pages.post("/import")
def import_() -> Reply:
    card, season = _card(), name_in("season", "Season")
    settings = control.own_settings().given(names_in("host", "Host"), season=season)
    game, merge = _typed("game") or None, "merge" in request.form
    if not (settings.reading.hosts or game or card.race):
        raise Mistake("host", "Host", "the league has none yet, so say who hosted these races.")
    with uploads("files", "Logs") as paths:
        found = partial(survey, paths, settings=settings)
        done = import_files(control.home, settings, paths, found, game, card, _unseen, merge=merge)
    notes = [without_scratch(note, paths) for note in done.report]
    return {"html": page("outcome", sheets=done.races, notes=notes)}


@pages.post("/audit")
def audit() -> Reply:
    card, hosts = _card(_typed("announced")), names_in("host", "Host")
    league = control.home if (control.home / FILE_NAME).exists() else None
    with (
        uploads("files", "Logs") as paths,
        investigated(paths, hosts, card, _typed("only"), league) as case,
    ):
        control.panel.report = as_html(case)
        stated = statement(case, is_public=True) if case.verdict else None
        notes = [without_scratch(note, paths) for note in case.notes + case.private_notes]
        race = case.verdict and case.verdict.race
        stored = race and case.audit.stored.get(race.number)
        return {"html": page("audited", case=case, stated=stated, notes=notes, stored=stored)}


def _unseen(progress: float) -> None:
    pass


@pages.get("/report")
def report() -> str:
    return control.panel.report or abort(404)


def _backups() -> dict[str, Path]:
    return {path.name: path for path in backups.all_in(control.home)}


def _chosen_backup() -> Path:
    return _backups().get(request.values.get("name", "")) or abort(404)


@pages.get("/backups")
def list_backups() -> str:
    found = {name: path.stat() for name, path in _backups().items()}
    rows = [(datetime.fromtimestamp(it.st_mtime), name, it.st_size) for name, it in found.items()]
    return page("backups", backups=sorted(rows, reverse=True), folder=control.home)


@pages.get("/backup")
def download_backup() -> Response:
    return send_file(_chosen_backup().resolve(), as_attachment=True)


@pages.post("/backup")
def back_up() -> Reply:
    return {"said": f"The league is backed up in {backups.back_up(control.home).name}."}


@pages.post("/restore")
def restore() -> Reply:
    if "name" in request.form:
        kept = backups.restore(control.home, _chosen_backup())
    else:
        with uploads("file", "Backup") as paths:
            kept = backups.restore(control.home, paths[0])
    if control.status().state in ("new", "stopped"):
        control.restart()
    return {"said": f"Restored. {backups.what_follows(kept.name)}" if kept else "Restored."}
