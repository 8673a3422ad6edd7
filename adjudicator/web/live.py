"""A read-only page of the race as it runs, for this computer only."""

import secrets
import socket
import threading
from collections.abc import Sequence
from typing import Any, Self

from flask import Flask, Response, request
from waitress.server import create_server

from adjudicator.errors import BadInput
from adjudicator.posts.screen import News, Scene, Scenes, Screen
from adjudicator.web.pages import render

PORT = 8420
ADDRESS = "127.0.0.1"

_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:"


class LivePage(Screen):
    def __init__(self, port: int | None) -> None:
        """With no port named, another is taken if the usual one is in use."""
        self._state: tuple[str, list[Scene]] = ("", [])
        self._server = self._listen(port)
        self.url = f"http://{ADDRESS}:{self._server.effective_port}/"

    def _listen(self, port: int | None) -> Any:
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

    def _app(self) -> Flask:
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
