"""Serves race control at an address that holds a key, beside the spectators' pages."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Blueprint, abort, g, request

from adjudicator.control import files, league, racing, rules, setup
from adjudicator.control.forms import UPLOAD_LIMIT, Mistake, Reply, page
from adjudicator.control.watching import Control
from adjudicator.errors import BadInput, cause_of
from adjudicator.output.web.server import Server


@contextmanager
def serving(control: Control, port: int | None) -> Iterator[str]:
    """Gives the address. The key is in no cookie, since other ports would be sent that too."""
    key, pages = secrets.token_urlsafe(16), Blueprint("control", __name__)
    for part in (racing, setup, rules, league, files):
        pages.register_blueprint(part.pages, url_prefix="/control/<key>")

    @pages.url_value_preprocessor
    def admit(endpoint: str | None, values: dict[str, Any] | None) -> None:
        if not (values and secrets.compare_digest(values.pop("key").encode(), key.encode())):
            abort(403, "This is not race control's address. It has a new one each time it starts.")
        if request.method == "POST" and request.origin not in (None, request.host_url[:-1]):
            abort(403)
        g.control = control

    @pages.before_request
    def check_league() -> None:
        if request.headers.get("League", control.league_mark) != control.league_mark:
            raise BadInput("A practice has begun or ended since this page was shown. Reload it.")

    pages.register_error_handler(BadInput, _explain)
    pages.register_error_handler(OSError, _explain)
    with Server(port, control.live.pages, pages, most_bytes=UPLOAD_LIMIT) as server:
        yield f"{server.url}control/{key}/"


def _explain(error: BadInput | OSError) -> tuple[Reply | str, int]:
    if request.method == "GET":
        return page("problem", problem=cause_of(error)), 400
    field = error.field if isinstance(error, Mistake) else ""
    return {"problem": cause_of(error), "field": field}, 400
