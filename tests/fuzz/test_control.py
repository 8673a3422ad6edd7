"""Every page, form and upload of race control, with values that no host would mean."""

import errno
import gzip
import io
import os
import shutil
import socket
import sqlite3
import sys
import tempfile
import threading
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import pytest
from bs4 import BeautifulSoup
from platformdirs import user_config_path
from werkzeug.datastructures import MultiDict

from adjudicator.control.pages import serving
from adjudicator.control.watching import Control, Plan
from adjudicator.output.views import Screen
from adjudicator.output.web import server
from scripts.simulate_posts import Story, discord_export
from tests.fuzz import samples
from tests.fuzz.mutation import MARKS, NUMBERS, mutated, mutated_bytes
from tests.fuzz.test_host_files import RESULTS
from tests.support import append, eventually

REQUESTS = 40
ODD = ("", " ", "a\nb", "x" * 5000, "..", "../x", "..\\x", "CON", "\0", *NUMBERS, *MARKS)
USUAL = (
    "1",
    "2",
    "3",
    "Tam",
    "Wren_7",
    "Marshal",
    "snail",
    "snail length 4",
    "Season 1",
    "Tam, Bo",
)
FILE_NAMES = (
    "latest.log",
    "9999-12-31-1.log.gz",
    "a.csv",
    "a.json",
    "a.zip",
    "../../a.log",
    "面" * 99,
)


class Request(NamedTuple):
    method: str
    path: str
    query: list[tuple[str, str]]
    fields: list[tuple[str, list[str]]]
    """Each with the values that the page offers for it."""
    upload: str = ""


def request_to(address, method="GET", fields=(), upload=""):
    parts = urlsplit(address)
    query = parse_qsl(parts.query, keep_blank_values=True)
    return Request(method, parts.path.removeprefix("./"), query, list(fields), upload)


# These are on a page only in a state that the crawl does not reach, or are sent by a script.
UNLINKED = (
    *map(request_to, ("now?version=0", "masthead?version=0", "report", "races?skip=1")),
    request_to("newcomer?race=1&name=Bo"),
    *(request_to(it, "POST") for it in ("practice-roll", "restart")),
    request_to("notice?accept", "POST", [("number", ["1", "2"])]),
    request_to("enter?race=3", "POST", [(it, ["Bo"]) for it in ("name", "mount", "team")]),
)


def requests_on(page):
    for link in page.select("a[href], [data-sheet]"):
        address = link.get("data-sheet") or link["href"]
        if not address.startswith(("/", "#", "http")):
            yield request_to(address)
    for form in page.select("form"):
        inputs = form.select("input[name], select[name], textarea[name]")
        fields = [(it["name"], offered(it)) for it in inputs if it.get("type") != "file"]
        upload = next((it["name"] for it in inputs if it.get("type") == "file"), "")
        outside = page.select(f"button[form='{form.get('id')}']")
        for button in (*form.select("button:not([type=button], [form])"), *outside):
            own = [(button["name"], [button.get("value", "")])] if button.get("name") else []
            address, method = button.get("formaction") or form.get("action"), form.get("method")
            if not address:
                continue
            yield request_to(address, (method or "get").upper(), fields + own, upload)


def offered(field):
    options = [it.get("value", it.text) for it in field.select("option")]
    return options or [field.get("value") or field.text]


def crawl(client, address):
    """By method and path, every request that the pages offer."""
    found, waiting = {}, [request_to("./"), *UNLINKED]
    while waiting:
        request = waiting.pop()
        alike = found.setdefault((request.method, request.path), [])
        if request not in alike:
            alike.append(request)
            if request.method == "GET" and len(alike) <= 3 and not request.fields:
                page = client.get(address + request.path, query_string=MultiDict(request.query))
                if page.mimetype == "text/html":
                    waiting += requests_on(BeautifulSoup(page.text, "html.parser"))
                page.close()
    return found


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """A fuzzed value may be taken for an address here, and so there is no network at all."""

    def refuse(*_, **__):
        raise OSError(errno.ENETUNREACH, "Network is unreachable")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.chdir(tmp_path)


class Fence:
    """While it is up, it stops and notes any write outside some folders."""

    def __init__(self):
        self.folders, self.breaches = [], []
        sys.addaudithook(self._check)  # A hook cannot be removed, so there is only one fence.

    def _check(self, event, arguments):
        match event, arguments if self.folders else ():
            case (
                ("os.mkdir", (path, *_)) | ("os.rename", (_, path, *_)) | ("os.remove", (path, -1))
            ):
                self._admit(path)
            case "open", (str() | Path() as path, _, flags) if flags & (os.O_WRONLY | os.O_RDWR):
                self._admit(path)

    def _admit(self, path):
        whole = Path(os.path.normpath(Path(path).absolute()))
        if not ("__pycache__" in whole.parts or any(map(whole.is_relative_to, self.folders))):
            self.breaches.append(path)
            raise PermissionError(errno.EACCES, "It is outside the league", path)


@pytest.fixture(scope="module")
def fence():
    return Fence()


@pytest.fixture
def running(monkeypatch, league, tmp_path, fence, capsys):
    """Runs race control in this process, with Flask's client in the place of a server."""
    apps = []

    def create_server(app, sockets, **_):
        apps.append(app)
        return SimpleNamespace(run=lambda: None, listener=sockets[0])

    monkeypatch.setattr(server, "create_server", create_server)
    monkeypatch.setattr(server, "LONGEST_WAIT", 0)
    (scratch := tmp_path / "temporary").mkdir()
    secrets = user_config_path("adjudicator", appauthor=False, ensure_exists=True) / "secrets"
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    @contextmanager
    def running():
        control, is_ready = Control(league, Plan(), Screen()), threading.Event()
        watching = threading.Thread(target=lambda: control.run(is_ready.set, once=False))
        fence.folders, fence.breaches = [league, scratch, secrets, Path(os.devnull)], []
        watching.start()
        try:
            with serving(control, 0) as address:
                eventually(is_ready.is_set)
                apps[-1].testing = True
                yield control, apps[-1].test_client(), urlsplit(address).path
        finally:
            control.stop()
            watching.join()
            fence.folders = []
        assert "Traceback" not in (said := capsys.readouterr().err), said[-900:]
        assert (fence.breaches, list(scratch.iterdir())) == ([], [])

    return running


@pytest.fixture
def evening(run, league, log, chat):
    """A league with two races behind it, and a question open in a third."""
    append(log, "\n".join([*samples.race("rat"), *samples.race("car"), ""]))
    chat.at = chat.at.replace(minute=30)
    append(log, chat.opening() + chat.rolls(("Wren", 14)) + chat("<Marshal> Next round!"))
    run("games", "copy", "chocobo", "derby")
    run("watch", log, "--host", "Marshal", "--once")
    return shutil.copytree(league, league.with_name("evening"))


def settled(control):
    """All that a refused form must leave alone. A refusal itself is kept, as one from chat is."""
    eventually(lambda: control.status().state != "starting")
    assert control.status().state in ("watching", "waiting"), control.status()
    control.attend(lambda _: None)
    files = {path: path.read_bytes() for path in control.home.rglob("*.toml")}
    with closing(sqlite3.connect(control.home / "league.db", timeout=20)) as db:
        counted = db.execute("select message, struck_by from rulings where reason is null")
        return (
            files,
            counted.fetchall(),
            db.execute("select * from results order by 1, 2").fetchall(),
        )


def test_the_crawl_finds_every_address(running, evening):
    with running() as (_, client, address):
        rules = client.application.url_map.iter_rules()
        served = {
            (method, rule.rule.removeprefix("/control/<key>/"))
            for rule in rules
            for method in rule.methods & {"GET", "POST"}
            if rule.rule.startswith("/control/")
        }
        assert served - set(crawl(client, address)) == set()


@pytest.mark.parametrize("number", [2**63, -(2**64)])
def test_a_races_number_that_cannot_be_stored_does_not_stop_the_watcher(running, evening, number):
    with running() as (control, client, address):
        before = settled(control)
        reply = client.post(f"{address}enter?race={number}", data={"name": "Bo"})
        assert "no race" in reply.json["problem"]
        assert settled(control) == before


def test_any_request_is_answered_or_refused(fuzz, running, evening, league, log):
    with running() as (_, client, address):
        found = list(crawl(client, address).values())
    contents = (
        log.read_bytes(),
        gzip.compress(log.read_bytes()),
        "\n".join(samples.race("snail")).encode(),
        discord_export(Story().retell(samples.race("snail")).posts).encode(),
        RESULTS.encode(),
        next(evening.glob("*.zip")).read_bytes(),
        b"",
    )

    sent = []

    def odd(random, value):
        said = samples.command(random)
        alike = random.choice(NUMBERS if value.isdecimal() else ODD)
        return random.choice((mutated(random, value), random.choice(ODD), alike, alike, said))

    def damaged(random, pairs):
        for name, value in pairs:
            chance = random.random() * (1 + len(pairs))
            if chance < 0.7:
                value = odd(random, value)
            elif not value and chance < 1.5:
                value = random.choice(USUAL)
            if name in ("other", "logs") and not value.startswith(str(log.parent)):
                value = value and f"{log.parent}/a{value}"  # Only the test's own files are read.
            if chance > 0.1:
                yield mutated(random, name, 1) if chance < 0.15 else name, value

    def send(random, client, address):
        request = random.choice(random.choice(found))
        filled = [(name, random.choice(values)) for name, values in request.fields]
        query, form = list(damaged(random, request.query)), list(damaged(random, filled))
        if ("key", "site") in query:  # It names a folder to write in, which may be anywhere.
            form = [(name, f"site{value}".replace("..", "")) for name, value in form]
        for _ in range(random.choice((0, 1, 1, 1, 2)) if request.upload else 0):
            content, name = random.choice(contents), random.choice(FILE_NAMES)
            content = mutated_bytes(random, content) if random.random() < 0.4 else content
            name = odd(random, name).replace("\n", "") if random.random() < 0.2 else name
            form += [(request.upload, (io.BytesIO(content), name))]
            form += [("modified", random.choice(NUMBERS))]
        if request.method == "GET":
            query, form = query + form, []
        sent.append(f"{request.method} {request.path} {query!r:.100} {form!r:.200}")
        data = MultiDict(form)
        with client.open(
            address + request.path, method=request.method, query_string=MultiDict(query), data=data
        ) as reply:
            assert reply.status_code < 500, sent[-1]
            return request, reply.status_code

    def example(random):
        shutil.copytree(evening, league)
        with running() as (control, client, address):
            before = settled(control)
            for _ in range(REQUESTS):
                request, status = send(random, client, address)
                was, before = before, settled(control)
                if status >= 400 or request.method == "GET":
                    assert before == was, sent[-3:]

    assert fuzz(example, 2) == []
