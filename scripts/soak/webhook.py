"""The soak's Discord: a webhook on loopback that keeps what it is sent, and often fails."""

import json
import random
import re
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from adjudicator.net.http import TIMEOUT_SECONDS

_FAULTS = ("500s", "429s", "hang-ups before taking", "hang-ups after taking", "slow answers")
_LOST_ANSWERS = {"hang-ups after taking": "a hang-up", "time-outs": "a time-out"}
_PAYLOAD = re.compile(rb'name="payload_json"\r\n\r\n(.*?)\r\n--', re.DOTALL)


@dataclass
class Message:
    embeds: list[dict[str, Any]]
    doubt: str | None
    """Why the sender may not have kept its id. None once the same connection has asked for more."""


class Webhook(ThreadingHTTPServer):
    def __init__(self, seed: int, tally: Counter[str]) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.url = f"http://127.0.0.1:{self.server_port}/api/webhooks/7/token"
        self.messages: list[Message] = []
        self.requests = self.in_flight = 0
        self.is_failing = True
        self.stalls_next = False
        """The next request is taken, and answered only once the sender has given up."""
        self._chance = random.Random(f"webhook {seed}")
        self._tally = tally
        self._deck: list[str] = []

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def doubt_all(self, why: str) -> None:
        """The league may have lost the id of any message so far."""
        for message in self.messages:
            message.doubt = why

    def next_fault(self) -> str:
        if not self._deck:
            self._deck = self._chance.sample([*_FAULTS, *[""] * 10], 15)
        fault = self._deck.pop() if self.is_failing else ""
        if self.stalls_next:
            fault, self.stalls_next = "time-outs", False
        if fault:
            self._tally[f"webhook {fault}"] += 1
        return fault


class _Connection(BaseHTTPRequestHandler):
    server: Webhook
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    _last_posted: Message | None = None

    def handle(self) -> None:
        with suppress(ConnectionError):  # The sender was killed.
            super().handle()

    def log_message(self, *_: object) -> None:
        pass

    def do_POST(self) -> None:
        if self._last_posted and self._last_posted.doubt != "a restore":
            self._last_posted.doubt = None
        length = int(self.headers.get("Content-Length", -1))
        body = self.rfile.read(max(0, length))
        if len(body) != length:
            self.close_connection = True
            return
        self.server.requests += 1
        self.server.in_flight += 1
        try:
            self._serve(body, self.server.next_fault())
        finally:
            self.server.in_flight -= 1

    do_PATCH = do_POST  # noqa: N815 - the base class's naming

    def _serve(self, body: bytes, fault: str) -> None:
        self.close_connection = fault.startswith("hang-ups")
        if fault == "500s":
            self._answer(500, {})
        elif fault == "429s":
            self._answer(429, {"retry_after": 0.2})
        elif fault != "hang-ups before taking":
            message_id = self._keep(body, _LOST_ANSWERS.get(fault, "a kill"))
            time.sleep({"slow answers": 0.4, "time-outs": TIMEOUT_SECONDS + 1}.get(fault, 0.02))
            if not self.close_connection:
                self._answer(200, {"id": str(message_id)})

    def _keep(self, body: bytes, doubt: str) -> int:
        with_pictures = _PAYLOAD.search(body)
        embeds = json.loads(with_pictures[1] if with_pictures else body)["embeds"]
        messages = self.server.messages
        if self.command == "POST":
            self._last_posted = Message(embeds, doubt)
            messages.append(self._last_posted)
            return len(messages)
        message_id = int(self.path.rpartition("/")[2])
        messages[message_id - 1].embeds = embeds
        return message_id

    def _answer(self, status: int, document: dict[str, Any]) -> None:
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
