"""The pages of a league's settings and its games, in place of editing their files."""

import re
from random import Random
from typing import Any

import msgspec
from flask import Blueprint, abort, request
from msgspec import inspect

from adjudicator.control.forms import Mistake, Reply, blaming, control, lines_of, page
from adjudicator.games.catalogue import examples
from adjudicator.settings import file as settings_file
from adjudicator.settings import game_files
from adjudicator.settings.model import SECTIONS
from adjudicator.simulation import report
from adjudicator.simulation.forecast import forecast
from adjudicator.simulation.trials import lined_up, trials
from parsers.text import decode

pages = Blueprint("rules", __name__)

_TRIAL_RACES, _TRIAL_RACERS, _TRIAL_PACE = 1000, 6, 20
_IN_BRACKETS = re.compile(r'\[(".*?")\]')
_SAVED = "Saved. A race that has started keeps its own rules."


# Settings


class _Setting(msgspec.Struct):
    """One key of league.toml, as a field of a form."""

    key: str
    help: str
    kind: inspect.Type

    @property
    def choices(self) -> dict[str, object]:
        if isinstance(self.kind, inspect.BoolType):
            return {"no": False, "yes": True}
        values = self.kind.values if isinstance(self.kind, inspect.LiteralType) else ()
        return {str(value): value for value in values}

    @property
    def has_lines(self) -> bool:
        return isinstance(self.kind, inspect.VarTupleType | inspect.DictType) and not self._numbers

    @property
    def _numbers(self) -> bool:
        item = getattr(self.kind, "item_type", None)
        return isinstance(getattr(item, "type", item), inspect.IntType)

    def as_text(self, value: Any) -> str:
        if isinstance(value, dict):
            return "\n".join(f"{name} = {words}" for name, words in value.items())
        if isinstance(value, list | tuple):
            return (", " if self._numbers else "\n").join(map(str, value))
        return next((text for text, it in self.choices.items() if it == value), str(value))

    def value_of(self, lines: list[str]) -> object:
        """What is not of the right type is left as text, for the settings' own check to name."""
        text = " ".join(lines)
        if isinstance(self.kind, inspect.DictType):
            pairs = (line.partition("=") for line in lines)
            return {name.strip(): words.strip() for name, _, words in pairs}
        if self._numbers:
            return list(map(_number, text.replace(",", " ").split()))
        if isinstance(self.kind, inspect.IntType):
            return _number(text)
        if not self.has_lines:
            return self.choices.get(text, text)
        # A comma parts two names, but may be a part of a line's shape.
        items = (it for line in lines for it in ([line] if "{" in line else line.split(",")))
        return list(filter(None, (it.strip('" ') for it in items)))


def _number(text: str) -> int | str:
    return int(text) if text.isdecimal() and len(text) < 10 else text


def _fields(kind: type[msgspec.Struct]) -> list[_Setting]:
    found = []
    for field in msgspec.structs.fields(kind):
        described = inspect.type_info(field.type)
        assert isinstance(described, inspect.Metadata) and described.extra_json_schema
        words = _IN_BRACKETS.sub(r"\1", described.extra_json_schema["description"])
        found.append(_Setting(field.name, words, described.type))
    return found


@pages.get("/settings")
def settings() -> str:
    values = control.own_settings().values
    sections = {
        title: [
            (it, it.as_text(getattr(msgspec.convert(values, kind), it.key)))
            for kind in kinds
            for it in _fields(kind)
            if it.key != "logs"
        ]
        for title, kinds in SECTIONS.items()
    }
    return page("settings", sections=sections, path=control.home / settings_file.FILE_NAME)


@pages.post("/settings")
def change_setting() -> Reply:
    every = (it for kinds in SECTIONS.values() for kind in kinds for it in _fields(kind))
    setting = next((it for it in every if it.key == request.args.get("key")), None) or abort(404)
    value = setting.value_of(lines_of("value"))
    if setting.key == "hosts" and not value:  # Anybody could then give a host's commands.
        raise Mistake("value", "Not saved", "hosts must name somebody.")
    control.home.mkdir(parents=True, exist_ok=True)
    with blaming("value", "Not saved"):
        settings_file.change(control.home, setting.key, value)
    return {"said": _SAVED}


# Games


@pages.get("/games")
def games() -> str:
    own = control.own_settings().games
    files = [it for it in game_files.read(control.home) if it.path.is_file()]
    return page(
        "games",
        summaries={name: game_files.summary(it) for name, it in own.items()},
        files=[(file, decode(file.path.read_bytes())) for file in files],
        examples=examples(),
    )


@pages.post("/games")
def copy_game() -> Reply:
    with blaming("name", "Name"):
        path = game_files.copy(request.form["example"], request.form["name"].strip(), control.home)
    return {"said": f"{path.name} is ready to race, or to change below."}


@pages.post("/game")
def rewrite_game() -> Reply:
    own = (path for path in game_files.paths_in(control.home) if path.name == request.args["file"])
    with blaming("text", "Not saved"):
        game_files.rewrite(next(own, None) or abort(404), request.form["text"].replace("\r", ""))
    return {"said": _SAVED}


@pages.post("/simulate")
def simulate() -> Reply:
    setup = f"{request.form['game']} {request.form['setup']}"
    with blaming("setup", "Set-up"):
        race = lined_up(setup, _TRIAL_RACERS, control.own_settings())
    played = trials(race, _TRIAL_RACES, Random(seed := 1), lambda _: None)
    words = report.text(forecast(race, played, seed, _TRIAL_PACE), race.game.title)
    return {"html": page("outcome", text=words)}
