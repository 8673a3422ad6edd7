"""The pages that set a league up: its log and hosts, a practice, and where it posts."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from flask import Blueprint, abort, request

from adjudicator.control.forms import Reply, blaming, control, lines_of, page
from adjudicator.control.watching import Plan
from adjudicator.errors import BadInput
from adjudicator.net import Disconnected, http, secrets
from adjudicator.net.secrets import BOT_TOKEN
from adjudicator.output import services
from adjudicator.settings import file as settings_file
from adjudicator.sources.folders import location
from adjudicator.store.league_file import open_league
from adjudicator.watch.choosing import owner_of, to_follow
from adjudicator.watch.handover import usual_logs
from parsers.text import typed_name

pages = Blueprint("setup", __name__)


# The log and the host


def first_run() -> str:
    return _log_page("welcome")


@pages.get("/log")
def log() -> str:
    return _log_page("log")


def _log_page(template: str) -> str:
    reading, found, plan = control.own_settings().reading, usual_logs(), control.plan
    followed = [*map(str, plan.sources)] or [*reading.logs] or [*map(str, found)][:1]
    logs = dict.fromkeys(followed, "") | {str(path): kind for path, kind in found.items()}
    owners = (owner_of(location(log)) for log in followed)
    hosts = dict.fromkeys((*reading.hosts, *plan.hosts))
    host = ", ".join(hosts) or next(filter(None, owners), "")
    missing = [it for it in followed if isinstance(at := location(it), Path) and not at.exists()]
    logs |= dict.fromkeys(missing, "Not there just now")
    return page(template, logs=logs, followed=set(followed) - set(missing), host=host)


@pages.post("/log")
def follow() -> Reply:
    with blaming("host", "Host"):
        hosts = tuple(map(typed_name, request.form.get("host", "").strip(", ").split(",")))
    with blaming("other", "Log"):
        typed = [line.strip("&\"' ") for line in lines_of("other")]
        if not (named := [location(it) for it in (*typed, *lines_of("logs")) if it != "-"]):
            raise BadInput("choose one, or give its path.")
        sources = to_follow(named, control.plan.forced, control.own_settings())
        for path in (it for it in sources if not isinstance(it, str) and not it.parent.is_dir()):
            raise BadInput(f"{path.parent} is not a folder on this computer.")
        token = request.form.get("token", "").strip("\"' ")
        with _trying(token) if token else nullcontext():
            control.restart(Plan(sources, hosts, control.plan.forced, control.plan.given))
    settings_file.write(control.home, hosts=list(hosts))  # A mistyped name must not stay a host's.
    return {"go": "./"}


@contextmanager
def _trying(token: str) -> Iterator[None]:
    """A bot's token that does not work must not take the place of one that did."""
    try:
        http.bot_headers(token)
    except Disconnected as failure:  # A poster would find that only once the log was remembered.
        raise BadInput(f"{failure}.") from None
    former = secrets.stored(control.home).get(BOT_TOKEN.name, "")
    secrets.store(control.home, {BOT_TOKEN.name: token})
    try:
        yield
    except BadInput:
        secrets.store(control.home, {BOT_TOKEN.name: former})
        with suppress(BadInput):  # The watcher has gone back already, but with the wrong token.
            control.restart()
        raise


@pages.post("/restart")
def restart() -> Reply:
    scenes = control.panel.moment.scenes if control.panel.moment else ()
    running = [it.race.sheet for it in scenes if it.race and it.race.sheet.status == "running"]
    if "practice" in request.args and running and not control.practice:
        raise BadInput(f"{running[0].title} is running, and a practice would hold it up.")
    control.restart(Plan(is_practice=True) if "practice" in request.args else None)
    return {"go": "./"}


@pages.post("/practice-roll")
def practice_roll() -> Reply:
    if practice := control.practice:
        practice.racers.roll_for_host()
    return {}


# Posting


@pages.get("/posting")
def posting() -> str:
    publishing = control.own_settings().publishing
    return page(
        "posting",
        services=services.SERVICES,
        connected=list(services.connected(control.home)),
        site=publishing.site,
        folder=publishing.folder_for(control.home),
        url=request.host_url,
    )


@pages.post("/posting")
def connect() -> Reply:
    """Nothing is kept unless the test post arrives. What is kept is never sent back."""
    if (service := request.args.get("service", "")) not in services.SERVICES:
        abort(404)
    if "remove" in request.args:
        services.disconnect(service, control.home)
        said = f"Races are no longer posted to {service}."
    else:
        asked = services.SERVICES[service]
        answers = {it.name: request.form.get(it.name, "").strip("\"' ") for it in asked}
        with (
            blaming(asked[0].name, "Not connected"),
            open_league(control.home, control.own_settings()) as file,
        ):
            services.send_trial(service, answers, file)
        secrets.store(control.home, answers)
        said = f"The test post arrived. Races are now posted to {service}."
    if not control.practice:
        control.restart()
    return {"said": said}
