from contextlib import ExitStack

import pytest

from adjudicator.output.views import Screen
from adjudicator.settings import file as settings_file
from adjudicator.store.league_file import open_league
from adjudicator.watch.followers import following
from adjudicator.watch.watcher import Watcher
from tests.support import append


class Watching(Screen):
    """A watcher that looks only when told to, and all that it has shown."""

    def __init__(self, league, logs):
        self.league, self.logs = league, logs
        self.news, self.notices = [], []
        self.questions, self.scenes = [], list
        self.stack = ExitStack()
        league.mkdir()
        settings_file.write(league, hosts=["Marshal"])

    def start(self, screen=None):
        self.stack.close()
        settings = settings_file.read(self.league)
        league_file = self.stack.enter_context(open_league(self.league, settings))
        screen = screen or self
        followers = self.stack.enter_context(
            following(self.logs, self.league, settings, screen.notice)
        )
        self.watcher = Watcher(league_file, self.league, followers, screen)
        return self.look()

    def look(self):
        """The new rulings."""
        seen = len(self.news)
        self.watcher.look()
        return [item.ruling for item in self.news[seen:]]

    def show(self, news, scenes):
        self.news += news
        self.scenes = scenes

    def ask(self, questions):
        self.questions = questions

    def lines_after(self, text=""):
        """The paste lines that some more of the log gives."""
        self.news.clear()
        append(self.logs[0], text)
        self.look()
        return [item.paste for item in self.news if item.paste]

    def notice(self, message):
        self.notices.append(message)


@pytest.fixture
def watching(league, log):
    watching = Watching(league, [log])
    yield watching
    watching.stack.close()
