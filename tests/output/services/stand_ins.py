"""Loopback stand-ins for the services. Each enforces the documented limits, and can misbehave."""

import json
import math
import socketserver
import struct
import threading
import time
from itertools import count

from flask import Flask, request
from werkzeug.serving import make_server

from tests.output.services import discord_schemas

TOKEN = "s3cret-t0ken"
MINUTE, HOUR, DAY = 60, 3600, 86400


def pass_time(monkeypatch, seconds):
    """Moves the clock on, for the adjudicator and the stand-ins alike."""
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + seconds)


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
    is_forum = is_archived = is_locked = False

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
            if self.is_forum and "thread_id" not in request.args:
                words = "Webhooks posted to forum channels must have a thread_name or thread_id"
                return {"code": 220001, "message": words}, 400
            return self._keep("execute_webhook", str(next(self._ids)))

        @app.patch(f"/api/webhooks/7/{TOKEN}/messages/<message_id>")
        def edit(message_id):
            return self._keep("update_webhook_message", message_id)

    @property
    def body(self):
        return json.loads(request.form["payload_json"]) if request.files else request.json

    def _keep(self, operation, message_id):
        body, is_edit = self.body, request.method == "PATCH"
        self.breaches += discord_schemas.faults(operation, body)
        if is_edit and message_id not in self.messages:
            return {"code": 10008, "message": "Unknown Message"}, 404
        if self.is_archived and (is_edit or self.is_locked):
            return {"code": 50083, "message": "Thread is archived"}, 400
        if self.is_locked:
            return {"code": 160005, "message": "Thread is locked"}, 403
        self.is_archived = False
        files = {file.filename: file.read() for file in request.files.values()}
        embeds = body["embeds"]
        fields = [field for embed in embeds for field in embed.get("fields", ())]
        texts = [e.get("title", "") + e["description"] for e in embeds]
        texts += [field["name"] + field["value"] for field in fields]
        self.require(0 < len("".join(texts)) <= 6000, "6000 in all")
        self.require(body["allowed_mentions"] == {"parse": []}, "no pings")
        listed = {f"files[{it['id']}]": it["filename"] for it in body["attachments"]}
        self.require(listed == {k: file.filename for k, file in request.files.items()}, "files[n]")
        self.require(
            all(f.startswith(b"\x89PNG") and len(f) < 10 << 20 for f in files.values()), "files"
        )
        self.require(request.user_agent.string.startswith("DiscordBot ("), "User-Agent")
        self.require(request.args.get("thread_id") == self.thread_id, "thread_id")
        self.messages[message_id] = {"embeds": embeds, "files": list(files)}
        return {"id": message_id}


class DiscourseStandIn(StandIn):
    """A forum with Discourse's default settings, where somebody else has opened the topic."""

    prefix, user = "/forum", "marshal"
    is_staff = False
    edit_window = DAY
    """It is 30 days from trust level 2."""
    post_gap = 0
    """It is really 5 seconds, which only one test can afford."""

    def __init__(self):
        self.edits, self.refusals = [], []
        """When each edit was made, and the status of each refusal."""
        self._created, self._first_texts = {}, {}
        super().__init__()

    def routes(self, app):
        @app.post(f"{self.prefix}/posts.json")
        def create_post():
            topic, raw = request.json["topic_id"], request.json["raw"]
            if refusal := self._refuse_key() or self._refuse_text(raw) or self._refuse_reply(topic):
                return refusal
            post_id = self._add(topic)
            self._created[post_id], self._first_texts[raw] = time.time(), post_id
            return self._write(post_id, raw)

        @app.put(f"{self.prefix}/posts/<int:post_id>.json")
        def update_post(post_id):
            raw = request.json["post"]["raw"]
            refusal = self._refuse_key() or self._refuse_edit(post_id)
            if refusal := refusal or self._refuse_text(raw, post_id):
                return refusal
            self.edits.append(time.time())
            return {"post": self._write(post_id, raw)}

    def _add(self, topic):
        self.require(topic == 12, "topic")
        return next(self._ids)

    def _write(self, post_id, raw):
        self.messages[post_id] = raw
        return {"id": post_id, "staff": self.is_staff}

    def _post_ids(self, topic):
        return list(self.messages)

    def _age(self, post_id):
        return time.time() - self._created.get(post_id, 0)

    def _refusal(self, status, words, **more):
        self.refusals.append(status)
        return {"errors": [words], **more}, status

    def _rate_limit(self, seconds):
        wait, words = math.ceil(seconds), "You've performed this action too many times."
        refusal = self._refusal(429, words, error_type="rate_limit", extras={"wait_seconds": wait})
        return *refusal, {"Retry-After": str(wait)}

    def _refuse_key(self):
        if (request.headers["Api-Key"], request.headers["Api-Username"]) != (TOKEN, self.user):
            return self._refusal(403, "The API key is invalid.", error_type="invalid_access")
        return None

    def _refuse_text(self, raw, post_id=None):
        if not 20 <= len(raw.strip()) <= 32000:
            self.breaches.append("length")
            return self._refusal(422, "Body must be 20 to 32000 characters.")
        twin = self._first_texts.get(raw, post_id)
        if twin != post_id and self._age(twin) < 5 * MINUTE and not self.is_staff:
            return self._refusal(422, "Body is too similar to what you recently posted")
        return None

    def _refuse_reply(self, topic):
        if self.is_staff:
            return None
        last = [post for post in self._post_ids(topic)[-3:] if post in self._created]
        # The rule is there to make a user edit, so it lapses when they no longer can.
        if len(last) == 3 and self._age(last[-1]) <= self.edit_window:
            return self._refusal(422, "No more than 3 consecutive replies are allowed.")
        wait = self.post_gap - min(map(self._age, self._created), default=math.inf)
        return self._rate_limit(wait) if wait > 0 else None

    def _refuse_edit(self, post_id):
        if post_id not in self.messages:
            return self._refusal(404, "It could not be found.", error_type="not_found")
        if self.is_staff:
            return None
        if self._age(post_id) > self.edit_window:
            return self._refusal(422, "That post was created too long ago.")
        today = [at for at in self.edits if at > time.time() - DAY]
        return self._rate_limit(today[0] + DAY - time.time()) if len(today) >= 30 else None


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
