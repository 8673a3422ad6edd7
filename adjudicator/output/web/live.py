"""The spectators' pages: the race as it runs, and the stream's overlay."""

import re
from collections.abc import Sequence

from flask import Blueprint, request

from adjudicator.output.views import News, Scene, Scenes, Screen
from adjudicator.output.web import render
from adjudicator.output.web.server import Changes
from adjudicator.output.web.track import Track


class LivePage(Screen):
    """A read-only page of the race as it runs. It needs no key, so all of it is public."""

    def __init__(self) -> None:
        self._scenes: list[Scene] = []
        self._changes = Changes()
        self.pages = Blueprint("live", __name__)
        self.pages.add_url_rule("/", "page", self._render)
        self.pages.add_url_rule(
            "/now", "now", lambda: self._changes.answer(lambda: self._render("_now"))
        )

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        if (latest := scenes()) != self._scenes:
            self._scenes = latest
            self._changes.announce()

    def _render(self, part: str = "") -> str:
        version, page = self._changes.version, "overlay" if "overlay" in request.args else "live"
        scenes = [(scene, scene.race and Track(scene.race)) for scene in self._scenes]
        return render(f"{page}{part}.html", version=version, scenes=scenes, in_short=_in_short)


def _in_short(message: str) -> str:
    """A ruling without the numbers of its rules, which mean nothing to a spectator."""
    return re.sub(r" \([A-Z]\d+\)(?=[.,;:!])", "", message)
