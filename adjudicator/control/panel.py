"""What race control shows of an evening, as the watcher tells it."""

import threading
from collections.abc import Sequence
from itertools import count

from msgspec import Struct

from adjudicator.games.game import Chore
from adjudicator.league.league import League
from adjudicator.output.views import Asked, Heard, News, RaceView, Reminder, Scene, Scenes, Screen
from adjudicator.output.web.server import Changes
from adjudicator.race.rulings import Ruling
from adjudicator.saying import what_undo_takes_back
from adjudicator.settings.model import Settings
from adjudicator.store.league_file import LeagueFile

_MOST_RULINGS, _MOST_NOTICES, _MOST_ASIDES, _MOST_HEARD, _MOST_REGULARS = 20, 20, 2, 60, 60


class Notice(Struct, frozen=True):
    """Something that the host is shown until they dismiss it."""

    message: str
    setting: str = ""
    """The line for league.toml that would mend it, if one would."""


class Moment(Struct, frozen=True):
    """The league as it stood after the watcher's last commit."""

    settings: Settings
    scenes: Sequence[Scene]
    questions: Sequence[Asked]
    rulings: Sequence[Ruling]
    """The latest first."""
    chores: Sequence[Chore]
    undoable: dict[str, str]
    """What Undo would take back. It is by race if there are several, and else under a blank."""
    regulars: dict[int, list[str]]
    """By open race, those who have raced its game before, the latest first."""


class Panel(Screen):
    """The host's screen. The watcher's thread writes it, and the server's threads read it."""

    def __init__(self) -> None:
        self.changes = Changes()
        self.moment: Moment | None = None
        self.notices: dict[int, Notice] = {}
        self.heard: dict[str, Heard] = {}
        """By name, the latest last."""
        self.asides: Sequence[str] = ()
        self.last_remark = ""
        """It is shown until the next ruling."""
        self.report = ""
        """The latest audit's, as HTML."""
        self._file: LeagueFile
        self._questions: Sequence[Asked] = ()
        self._numbers = count(1)
        self._noticing = threading.Lock()

    def attach(self, file: LeagueFile) -> None:
        self._file = file

    def detach(self) -> None:
        self.moment = None
        self.changes.announce()

    def notice(self, message: str) -> None:
        self.suggest(message, "")

    def suggest(self, message: str, setting: str) -> None:
        """A suggestion holds all that was suggested for its key before, and so replaces that."""
        new, key = Notice(message, setting), setting.partition("=")[0]
        with self._noticing:
            kept = [
                (number, old)
                for number, old in self.notices.items()
                if old != new and not (key and old.setting.startswith(key))
            ]
            self.notices = dict([*kept, (next(self._numbers), new)][-_MOST_NOTICES:])
        self.changes.announce()

    def dismiss(self, number: int) -> None:
        with self._noticing:
            self.notices = {other: it for other, it in self.notices.items() if other != number}
        self.changes.announce()

    def ask(self, questions: Sequence[Asked]) -> None:
        self._questions = questions

    def remark(self, message: str) -> None:
        self.last_remark = message
        self.changes.announce()

    def hear(self, heard: Sequence[Heard]) -> None:
        known = dict(self.heard)
        for each in heard:
            known[each.who] = each if each.roll else known.get(each.who, each)
        before, self.heard = self.heard, dict([*known.items()][-_MOST_HEARD:])
        scenes = self.moment.scenes if self.moment else ()
        is_listed = any(not it.race or it.race.sheet.status != "running" for it in scenes)
        if is_listed and self.heard != before:
            self.changes.announce()

    def forget(self) -> None:
        self.notices, self.heard, self.asides = {}, {}, ()
        self.moment, self.report, self.last_remark = None, "", ""

    def remind(self, reminder: Reminder) -> None:
        self.asides = [*self.asides, reminder.line][-_MOST_ASIDES:]
        self.changes.announce()

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        asides, self.last_remark = self.asides, "" if news else self.last_remark
        for item in news:
            if item.paste:
                asides = [*asides, item.paste][-_MOST_ASIDES:] if item.is_aside else ()
        moment = self._moment(scenes())
        if (moment, asides) != (self.moment, self.asides):
            self.moment, self.asides = moment, asides
            self.changes.announce()

    def _moment(self, scenes: list[Scene]) -> Moment:
        league, record = self._file.league, self._file.record
        shown, views = league.names.shown, [scene.race for scene in scenes if scene.race]
        entering = {view.sheet.number: view for view in views if view.sheet.status == "open"}
        known = self.moment.regulars if self.moment else {}
        rulings = record.rulings_since(record.last_serial() - _MOST_RULINGS)
        races = [str(view.sheet.number) for view in views] if len(views) > 1 else [""]
        games = {game.family: game for game in league.career_games}.values()
        return Moment(
            league.settings,
            scenes,
            shown(self._questions),
            shown([ruling for ruling in rulings[::-1] if not ruling.is_imported]),
            shown([chore for game in games for chore in game.chores(league.careers(game))]),
            {race: what_undo_takes_back(self._file, race) for race in races},
            {
                it: known[it] if it in known else _regulars(view, league)
                for it, view in entering.items()
            },
        )


def _regulars(view: RaceView, league: League) -> list[str]:
    sheets = league.sheets_of(view.sheet.game, league.season)[:-_MOST_REGULARS:-1]
    racers = [it.racer for sheet in sheets if not sheet.is_live for it in sheet.entrants]
    racers += (profile.racer for profile in league.seasons.profiles(view.sheet.game)[::-1])
    latest = list(dict.fromkeys(map(league.players.main_name, racers)))[:_MOST_REGULARS]
    return league.names.shown(latest, "player")
