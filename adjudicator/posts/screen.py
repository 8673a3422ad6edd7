"""What a watcher hands to everything that shows or posts its news."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Self

from msgspec import Struct

from adjudicator.posts.view import RaceView
from adjudicator.referee.rulings import Ruling
from adjudicator.league.standings import Standings


class News(Struct, frozen=True):
    ruling: Ruling
    file: str | None
    paste: str | None = None
    is_public: bool = True


class Reminder(Struct, frozen=True):
    """For players whose time is running out."""

    channel: str
    title: str
    racers: Sequence[str]
    until: datetime
    line: str


class Scene(Struct, frozen=True):
    """How one channel stands."""

    heading: str
    race: RaceView | None
    paste: str
    standings: Standings


Scenes = Callable[[], list[Scene]]


class Screen:
    """As it stands, it shows nothing. None may keep the watcher waiting."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def notice(self, message: str) -> None:
        """For the host alone. It may come from any thread."""

    def remind(self, reminder: Reminder) -> None:
        self.notice(reminder.line)

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        """Called after each commit."""
