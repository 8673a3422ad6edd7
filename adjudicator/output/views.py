"""The view of a race, and the screens to which a watcher hands it."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from datetime import datetime
from itertools import islice
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.play import Due, Figure, Landmark, Pose, Scenery
from adjudicator.league.league import League
from adjudicator.league.questions import Question
from adjudicator.league.standings import Standings
from adjudicator.output.short_names import short_names
from adjudicator.race.acts import Forgery
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet
from adjudicator.referee.listener import entrant, is_host
from parsers.declarations import GameAct, Join, Malformed, StewardsResult
from parsers.messages import QUOTED

LATEST_RULINGS = 6
INKS = """
    #ff7a59 #62a8ff #4fd592 #c495ff #ffd24d #ff85c2 #4fe0ec #e6e9f2 #b9e04c #c99566
    #8c92ff #ffa53d #2fb5a5 #f2557a #a8d8ff #c4bd6a #e76bf0 #7fe86b #929cb3 #ffbdb0
""".split()
"""Racers' colours, on a dark ground."""
INKS_ON_WHITE = """
    #d9361a #1763d6 #0f8a4d #8a3fd1 #b98300 #d92c8a #0a97a8 #2b3140 #7a9a0a #8a4f24
    #24358f #dd6b00 #0b6660 #9c1238 #3b93d9 #66651a #b65cc4 #3d9e2c #737c91 #c9685e
""".split()


class Lane(Struct, frozen=True):
    """Where one racer stands."""

    racer: str
    mount: str
    place: int | None
    status: str
    distance: int
    notes: tuple[str, ...]
    details: tuple[str, ...]
    pose: Pose = ""
    left_in: int = 0
    """The round in which they were put out, if they were."""

    @property
    def labels(self) -> tuple[str, ...]:
        return self.notes if self.status == "running" else (self.status, *self.notes)


class Awaited(Struct, frozen=True):
    """A roll that the race is waiting for."""

    racer: str
    die: str
    purpose: str
    """The die, what it is for, and what it takes."""
    prompt: str
    """Short words for chat, if the racer needs any."""
    until: datetime | None


class RaceView(Struct, frozen=True):
    """A race at one moment, with all that any screen or service shows of it."""

    sheet: Sheet
    stage: str
    length: int | None
    """None where there is no line to draw, and distances are only against each other."""
    unit: str
    lanes: list[Lane]
    """From the front."""
    landmarks: list[Landmark]
    outlook: str
    """What lies ahead, while anything does."""
    awaited: list[Awaited]
    awaits_next: bool
    reminder: str
    """What racers should do, now that the race is over."""
    latest: list[Ruling]
    caveat: str
    """Why its result is not what its dice gave, if it is not."""
    rolls_enter: bool = False
    is_unsettled: bool = False
    """It keeps a result that its dice no longer give."""
    short_names: dict[str, str] = {}
    figure: Figure = "runner"
    round: int = 0
    itinerary: list[Scenery | None] = []
    """What each round is run over, where there is no line."""

    @property
    def state(self) -> str:
        return self.stage if self.sheet.status == "running" else self.sheet.status

    @property
    def span(self) -> tuple[int, int]:
        distances = [lane.distance for lane in self.lanes] or [0]
        return (0, self.length) if self.length else (min(distances), max(distances))

    def share(self, distance: int) -> float:
        """How far along a drawing of the course a distance is, from 0 to 1."""
        start, end = self.span
        return min(1, max(0, (distance - start) / (end - start))) if end > start else 1

    @property
    def legend(self) -> str:
        """What each landmark's symbol stands for."""
        return "  ".join(dict.fromkeys(f"{mark.symbol} {mark.name}" for mark in self.landmarks))

    @property
    def awaited_by_purpose(self) -> dict[str, list[str]]:
        racers = defaultdict(list)
        for awaited in self.awaited:
            racers[self.errand(awaited)].append(awaited.racer)
        return racers

    def errand(self, awaited: Awaited) -> str:
        if awaited.until is None:
            return awaited.purpose
        shape = "%a %d %b %H:%M UTC" if self.sheet.is_in_thread else "%a %H:%M:%S"
        return f"{awaited.purpose}, by {awaited.until:{shape}}"


def is_public(ruling: Ruling, race: Race | None, league: League) -> bool:
    """True if a ruling may be posted. A bystander's may not, unless to enter or for a career."""
    if ruling.reason and ruling.origin.via == "terminal":  # It was answered where it was given.
        return False
    if ruling.is_bystanders or (isinstance(ruling.act, Forgery) and ruling.act.doubt == QUOTED):
        return False
    if ruling.reason is None or (race and entrant(ruling.who, league, race)):
        return True
    match ruling.act:
        case Forgery():
            return False
        case Join() | GameAct():
            return True
        case Malformed(word="join") if race and race.status == "open":
            return True
    return ruling.origin.via != "chat" or is_host(ruling.who, league, race)


def view_of(race: Race, league: League) -> RaceView:
    game, play, ends = race.game, race.play, race.turn_ends
    lanes = [
        Lane(
            p.racer,
            race.entrants[p.racer].mount,
            None if race.status == "void" else place,
            p.status,
            p.distance,
            ("away", *p.notes) if p.racer in race.away else p.notes,
            p.details,
            p.pose,
            play.racers[p.racer].left_in if play else 0,
        )
        for place, p in race.order()
    ]
    awaited = [
        Awaited(racer, _die(due), game.wording.due(due), game.prompt(due), ends.get(racer))
        for racer, due in race.owed.items()
    ]
    public = (ruling for ruling in reversed(race.record) if is_public(ruling, race, league))
    latest = [copy(ruling) for ruling in islice(public, LATEST_RULINGS)][::-1]
    has_awards = game.careers.is_kept and not race.is_live
    reminder = league.careers(game).reminder(list(race.entrants)) if has_awards else None
    view = RaceView(
        race.sheet(),
        race.stage,
        play.length if play else None,
        game.unit,
        lanes,
        play.landmarks() if play else [],
        game.wording.outlook(play) if play and race.is_live else "",
        awaited,
        race.awaits_next,
        league.with_prefix(game.wording.event(reminder)) if reminder else "",
        latest,
        _caveat(race),
        rolls_enter=race.rolls_enter,
        is_unsettled=race.unsettled is not None,
        figure=game.figure,
        round=play.round if play else 0,
        itinerary=play.itinerary() if play else [],
    )
    view = league.names.shown(view)
    lanes = [replace(it, mount=it.mount.removeprefix(f"{it.racer}'s ")) for it in view.lanes]
    return replace(view, lanes=lanes, short_names=short_names(race, league))


def _caveat(race: Race) -> str:
    if race.status != "finished" or not race.declared:
        return ""
    if race.unsettled:
        return "This result is kept until a host settles the race."
    is_ruled = any(it.stands and isinstance(it.act, StewardsResult) for it in race.record)
    return "The stewards have set this result." * is_ruled


def _die(due: Due) -> str:
    """The usual die or, where none is usual, all that are offered."""
    if due.is_summed and due.in_a_row > 1:
        return f"{due.in_a_row}d{due.dice[0]}"
    return "/".join(f"d{sides}" for sides in (due.dice if len(due.dice) > 2 else due.dice[:1]))


def colours_of(lanes: Sequence[Lane]) -> dict[str, str]:
    """A colour for each racer. It goes by name, so that it holds for the whole race."""
    racers = sorted(lane.racer for lane in lanes)
    return {racer: INKS[index % len(INKS)] for index, racer in enumerate(racers)}


class News(Struct, frozen=True):
    """A ruling that has just been made, with its paste line if it has one."""

    ruling: Ruling
    file: str | None
    paste: str | None = None
    is_public: bool = True
    is_aside: bool = False
    """Its line is for somebody, or of an older race, so no later line takes its place."""
    is_retried: bool = False
    """It only comes of a correction, which follows it and says what has changed."""


class Asked(Struct, frozen=True):
    """An open question, for the host alone."""

    question: Question
    message: str
    quote: str = ""
    """What was said, if this watcher heard it."""
    in_race: str = ""
    """How its answer has to end, where several races are watched."""
    guess: str = ""
    """Whom a plain yes takes a stranger to be."""


class Heard(Struct, frozen=True):
    """A sign that somebody is in chat, for the host alone. It has none of their words."""

    who: str
    roll: str = ""
    """Such as "14 on a d20"."""


class Reminder(Struct, frozen=True):
    """A warning to the racers whose time is running out."""

    channel: str
    title: str
    racers: Sequence[str]
    until: datetime
    line: str


class Scene(Struct, frozen=True):
    """How one channel stands: its race, its paste line and its tables."""

    channel: str
    heading: str
    race: RaceView | None
    paste: str
    standings: Standings

    @property
    def source(self) -> str:
        """The last part of its source's path or address."""
        return re.split(r"[\\/]", self.heading.rpartition("  (")[0].rstrip("/"))[-1]


Scenes = Callable[[], list[Scene]]


class Screen:
    """Anything that shows or posts a watcher's news. None may keep the watcher waiting."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def notice(self, message: str) -> None:
        """For the host alone. It may come from any thread."""

    def ask(self, questions: Sequence[Asked]) -> None:
        """All that are open, for the host alone. It comes just before `show`."""

    def suggest(self, message: str, setting: str) -> None:
        """A notice of lines that were not read, with the line for league.toml that reads them."""
        self.notice(message)

    def remark(self, message: str) -> None:
        """A notice that all is well, which the host need do nothing about."""
        self.notice(message)

    def hear(self, heard: Sequence[Heard]) -> None:
        """Those who have just spoken or rolled."""

    def forget(self) -> None:
        """Drops whatever it still shows from before a player was forgotten."""

    def remind(self, reminder: Reminder) -> None:
        self.notice(reminder.line)

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        """Called after each commit."""
