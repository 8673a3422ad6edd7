"""The web server, which listens on this computer only, and how its pages are kept up to date."""

import mimetypes
import secrets
import socket
import threading
from collections.abc import Callable
from typing import Self

from flask import Blueprint, Flask, Response, request
from waitress.server import create_server

from adjudicator.errors import BadInput

PORT = 8420
ADDRESS = "127.0.0.1"
LONGEST_WAIT = 2.0
"""The seconds for which a page's request waits for a change."""
_THREADS = 24
"""Each open page keeps one waiting."""
_TYPES = {".js": "text/javascript", ".css": "text/css"}
"""Windows' registry often has others, with which a browser would refuse the file."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Changes:
    """Wakes the pages that are waiting for something new to show."""

    def __init__(self) -> None:
        self.version = secrets.token_hex(4)
        self._changed = threading.Condition()

    def announce(self) -> None:
        with self._changed:
            self.version = secrets.token_hex(4)
            self._changed.notify_all()

    def answer(self, render: Callable[[], str]) -> Response:
        """Answers live.js, as soon as the version that it shows is out of date."""
        shown = request.args.get("version")
        with self._changed:
            if not self._changed.wait_for(lambda: self.version != shown, LONGEST_WAIT):
                return Response(status=204)
            version = self.version
        return Response(render(), headers={"Version": version})


class Server:
    """Serves some pages from a thread of its own."""

    def __init__(self, port: int | None, *pages: Blueprint, most_bytes: int = 0) -> None:
        """With no port named, another is taken if the usual one is in use."""
        for suffix, kind in _TYPES.items():
            mimetypes.add_type(kind, suffix)
        app = Flask(__package__)
        # Another site's name pointed at this computer must not be able to read a page.
        app.config["TRUSTED_HOSTS"] = [ADDRESS, "localhost"]
        app.after_request(_guarded)
        for each in pages:
            app.register_blueprint(each)
        self._server = create_server(
            app,
            sockets=[listener := _listener(port)],
            ident=None,
            threads=_THREADS,
            max_request_body_size=most_bytes + 4096,
        )
        self.url = f"http://{ADDRESS}:{listener.getsockname()[1]}/"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.run, name="web", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        pass


def _listener(port: int | None) -> socket.socket:
    for candidate in (PORT, 0) if port is None else (port,):
        try:
            # Waitress would ask to reuse the address, and on Windows that shares a busy port.
            return socket.create_server((ADDRESS, candidate))
        except OSError:
            continue
    raise BadInput(f"Port {port} is in use. Give another with --port, or leave that out.")


def _guarded(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
