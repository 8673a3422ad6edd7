"""Loopback stand-ins for the services. Each enforces the documented limits, and can misbehave."""

import json
import socketserver
import struct
import threading
import time
from itertools import count

from flask import Flask, request
from werkzeug.serving import make_server

TOKEN = "s3cret-t0ken"


class StandIn:
    def __init__(self):
        self.messages = {}
        self.requests = []
        self.faults = []
        """Each is used up by one request: "slow", a status, or a status and a body."""
        self.is_down = False
        self.delay = 0
        self.breaches = []
        self._ids = count(1001)
        app = Flask(__name__)
        app.before_request(self._misbehave)
        self.routes(app)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.root = f"http://127.0.0.1:{self._server.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        assert self.breaches == []

    def _misbehave(self):
        self.requests.append((request.method, time.monotonic()))
        time.sleep(self.delay)
        fault = 503 if self.is_down else self.faults.pop(0) if self.faults else None
        if fault == "slow":
            time.sleep(0.5)
            return "", 504
        return (f"<html>{request.url}</html>", fault) if isinstance(fault, int) else fault

    def require(self, holds, limit):
        if not holds:
            self.breaches.append(limit)

    @property
    def text(self):
        return json.dumps(list(self.messages.values()), ensure_ascii=False, default=str)


class DiscordStandIn(StandIn):
    thread_id = "9"

    @property
    def url(self):
        return f"{self.root}/api/webhooks/7/{TOKEN}?thread_id=9"

    @property
    def titles(self):
        return [message["embeds"][0]["title"] for message in self.messages.values()]

    def routes(self, app):
        @app.post("/api/webhooks/7/<token>")
        def post(token):
            if token != TOKEN:
                return {"code": 10015}, 404
            self.require(request.args.get("wait") == "true", "wait=true")
            return self._keep(str(next(self._ids)))

        @app.patch(f"/api/webhooks/7/{TOKEN}/messages/<message_id>")
        def edit(message_id):
            return self._keep(message_id) if message_id in self.messages else ({"code": 10008}, 404)

    def _keep(self, message_id):
        body = json.loads(request.form["payload_json"]) if request.files else request.json
        files = {file.filename: file.read() for file in request.files.values()}
        embeds = body["embeds"]
        fields = [field for embed in embeds for field in embed.get("fields", ())]
        texts = [(e.get("title", ""), 256) for e in embeds] + [
            (e["description"], 4096) for e in embeds
        ]
        texts += [(f["name"], 256) for f in fields] + [(f["value"], 1024) for f in fields]
        self.require(all(len(text) <= most for text, most in texts), "a text's length")
        self.require(sum(len(text) for text, _ in texts) <= 6000, "6000 in all")
        self.require(0 < len(embeds) <= 10, "10 embeds")
        self.require(body["allowed_mentions"] == {"parse": []}, "no pings")
        self.require([a["filename"] for a in body["attachments"]] == list(files), "attachments")
        self.require(
            all(f.startswith(b"\x89PNG") and len(f) < 10 << 20 for f in files.values()), "files"
        )
        self.require(request.user_agent.string.startswith("DiscordBot ("), "User-Agent")
        self.require(request.args.get("thread_id") == self.thread_id, "thread_id")
        self.messages[message_id] = {"embeds": embeds, "files": list(files)}
        return {"id": message_id}


class DiscourseStandIn(StandIn):
    def routes(self, app):
        @app.post("/forum/posts.json")
        def post():
            self.require(len(self.messages) < 3, "three replies in a row")
            self.require(request.json["topic_id"] == 12, "topic")
            return self._keep(next(self._ids), request.json["raw"])

        @app.put("/forum/posts/<int:post_id>.json")
        def edit(post_id):
            known = post_id in self.messages
            return self._keep(post_id, request.json["post"]["raw"]) if known else ({}, 404)

    def _keep(self, post_id, raw):
        if (request.headers["Api-Key"], request.headers["Api-Username"]) != (TOKEN, "marshal"):
            return {"errors": ["You are not permitted"]}, 403
        self.require(20 <= len(raw) <= 32000, "length")
        self.messages[post_id] = raw
        return {"id": post_id}


class RconStandIn(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _RconSession)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.said = []
        self.hang_ups = 0
        self.nonsense = b""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _RconSession(socketserver.BaseRequestHandler):
    def handle(self):
        while packet := self.request.recv(1460):  # As the game does, it takes one read as a packet.
            length, request_id, kind = struct.unpack_from("<iii", packet)
            payload = packet[12:-2].decode()
            assert length == len(packet) - 4
            if self.server.nonsense:
                self.request.sendall(self.server.nonsense)
                return
            if kind == 3:
                request_id = request_id if payload == TOKEN else -1
            elif self.server.hang_ups:
                self.server.hang_ups -= 1
                return
            else:
                self.server.said.append(json.loads(payload.removeprefix("tellraw @a "))["text"])
            self.request.sendall(struct.pack("<iii", 10, request_id, 2 * (kind == 3)) + b"\0\0")
