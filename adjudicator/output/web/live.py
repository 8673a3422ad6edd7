"""The spectators' pages: the race as it runs, and the stream's overlay."""

from collections.abc import Sequence

from flask import Blueprint, request

from adjudicator.output.views import News, Scene, Scenes, Screen
from adjudicator.output.web import render
from adjudicator.output.web.server import Changes


class LivePage(Screen):
    """A read-only page of the race as it runs. It needs no key, so all of it is public."""

    def __init__(self) -> None:
        self._scenes: list[Scene] = []
        self._changes = Changes()
        self.pages = Blueprint("live", __name__)
        self.pages.add_url_rule("/", "page", lambda: self._render("live.html"))
        self.pages.add_url_rule(
            "/now", "now", lambda: self._changes.answer(lambda: self._render("now.html"))
        )

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        if (latest := scenes()) != self._scenes:
            self._scenes = latest
            self._changes.announce()

    def _render(self, template: str) -> str:
        version, overlay = self._changes.version, "overlay" in request.args
        return render(template, version=version, scenes=self._scenes, overlay=overlay)
