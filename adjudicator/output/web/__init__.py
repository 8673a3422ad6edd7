"""The live page and the static site, from one set of templates.

Flask and Pillow are imported where they are used, since an audit's page needs neither.
"""

import re
import secrets
import socket
import threading
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from adjudicator.errors import BadInput
from adjudicator.league.league import League
from adjudicator.league.standings import standings
from adjudicator.output import layout, markup
from adjudicator.output.views import News, Scene, Scenes, Screen, colours_of, is_public, view_of
from adjudicator.race.sheet import Sheet

if TYPE_CHECKING:
    from flask import Flask

    from adjudicator.store.record import Record

STATIC = files(__package__) / "static"
PORT = 8420
ADDRESS = "127.0.0.1"
_OURS = b'<meta name="generator" content="adjudicator">'
_OF_A_RACE = re.compile(r"race-\d+\.html|season-from-race-\d+\.png")
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:"


def render(template: str, **values: object) -> str:
    """A template, filled in. Everything is escaped, except tables, which escape themselves."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"layout": layout, "colours_of": colours_of}
    environment.filters["table"] = lambda grid: Markup(markup.html_table(grid))
    environment.tests["web_link"] = markup.is_web_link
    return environment


def publish(
    record: "Record", league: League, folder: Path, progress: Callable[[float], None]
) -> Path:
    """Writes the whole league as a static site, and gives its front page."""
    from adjudicator.output.pictures import season_picture

    index = folder / "index.html"
    if index.exists() and _OURS not in index.read_bytes():
        raise BadInput(f"{index}: this is some other site's page. Publish to a folder of its own.")
    (folder / "static").mkdir(parents=True, exist_ok=True)
    (folder / "static" / "adjudicator.css").write_bytes((STATIC / "adjudicator.css").read_bytes())

    # Races may have gone since it was last published, and their pages would keep old names.
    for page in [path for path in folder.iterdir() if _OF_A_RACE.fullmatch(path.name)]:
        page.unlink()

    sheets, seasons, shown = (
        record.sheets(),
        dict[tuple[str, str], list[Sheet]](),
        league.names.shown,
    )
    for done, sheet in enumerate(sheets):
        progress(done / len(sheets))
        seasons.setdefault((sheet.game, sheet.terms.season), []).append(sheet)
        race = record.race(sheet)
        rulings = race.record if race else record.rulings_in(sheet.number)
        public = [r for r in rulings if (is_public(r, race, league) if race else r.reason is None)]
        view = race and view_of(race, league)
        html = render("race.html", sheet=shown(sheet), view=view, rulings=shown(public))
        (folder / f"race-{sheet.number}.html").write_bytes(html.encode())

    sections = []
    for own in sorted(seasons.values(), key=lambda own: -own[-1].opening):
        tables = standings(league, own[0].game, own[0].terms.season, own)
        picture = f"season-from-race-{own[0].number}.png" if tables.tables.racers else None
        if picture:
            (folder / picture).write_bytes(season_picture(tables))
        sections.append((tables, picture, shown(own[::-1])))
    index.write_bytes(render("index.html", sections=sections).encode())
    return index


def sites_in(folder: Path) -> list[Path]:
    """The sites that have been published in a folder, at any depth."""
    return [index.parent for index in folder.rglob("index.html") if _OURS in index.read_bytes()]


class LivePage(Screen):
    """A read-only page of the race as it runs, for this computer only."""

    def __init__(self, port: int | None) -> None:
        """With no port named, another is taken if the usual one is in use."""
        self._state: tuple[str, list[Scene]] = ("", [])
        self._server = self._listen(port)
        self.url = f"http://{ADDRESS}:{self._server.effective_port}/"

    def _listen(self, port: int | None) -> Any:
        from waitress.server import create_server

        for candidate in (PORT, 0) if port is None else (port,):
            try:
                # Waitress would ask to reuse the address, and on Windows that shares a busy port.
                listener = socket.create_server((ADDRESS, candidate))
            except OSError:
                continue
            return create_server(self._app(), sockets=[listener], ident=None)
        raise BadInput(f"Port {port} is in use. Give another with --port, or leave that out.")

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.run, name="web", daemon=True).start()
        return self

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        if (latest := scenes()) != self._state[1]:
            self._state = secrets.token_hex(4), latest

    def _app(self) -> "Flask":
        from flask import Flask, Response, request

        app = Flask(__package__)
        # Another site's name pointed at this computer must not be able to read the page.
        app.config["TRUSTED_HOSTS"] = [ADDRESS, "localhost"]

        @app.get("/")
        def page() -> str:
            version, scenes = self._state
            return render(
                "live.html", scenes=scenes, version=version, overlay="overlay" in request.args
            )

        @app.get("/now")
        def now() -> Response:
            version, scenes = self._state
            if request.args.get("version") == version:
                return Response(status=204)
            return Response(render("now.html", scenes=scenes), headers={"Version": version})

        @app.after_request
        def guard(response: Response) -> Response:
            response.headers["Content-Security-Policy"] = _POLICY
            response.headers["Cache-Control"] = "no-store"
            return response

        return app
