"""Where everything goes in the drawing of a race, and what is said around it."""

from itertools import takewhile

from msgspec import Struct

from adjudicator.games.play import RoundOpened, RoundPassed, Scenery
from adjudicator.output.views import Lane, RaceView, colours_of
from adjudicator.race.acts import Throw
from parsers.declarations import Rolled

_OUT = ("dnf", "dq")
_FIELD = 0.45
"""With no line, the most of the leader's way that the others are strung out over."""


class Runner(Struct, frozen=True):
    """One lane of the drawing."""

    lane: Lane
    colour: str
    at: float
    """How far along the road, from 0 to 1."""
    place: int | None
    """None while a place would say nothing, as on the start line."""
    is_placed: bool
    """Whether that place has been won, and is not just how things stand."""
    is_awaited: bool


class Feature(Struct, frozen=True):
    """Some scenery, from one point of the road to another."""

    scenery: Scenery
    name: str
    at: float
    until: float


class Moment(Struct, frozen=True):
    """Something that has just happened, in a few words and with no working."""

    id: int
    roll: int | None
    words: str


class Track:
    """A race as it is drawn. Each racer keeps one lane, so that only their figure moves."""

    def __init__(self, view: RaceView) -> None:
        self.view = view
        entered = (
            Lane(it.racer, it.mount, None, "running", 0, (), ()) for it in view.sheet.entrants
        )
        self._lanes = lanes = view.lanes or list(entered)
        racing = [lane.distance for lane in lanes if lane.status not in _OUT] or [0]
        self._lead, self._spread = max(racing), max(0, *racing) - min(0, *racing)
        self.runners = self._runners()

    @property
    def winners(self) -> list[str]:
        return [it.lane.racer for it in self.runners if it.is_placed and it.place == 1]

    @property
    def leader(self) -> Runner | None:
        """The one whose lane a pacer takes."""
        running = (it for it in self.runners if it.lane.status == "running")
        return max(running, key=lambda it: it.at, default=None)

    @property
    def features(self) -> list[Feature]:
        view, rounds = self.view, len(self.view.itinerary)
        marks = (
            Feature(it.scenery, it.name, self._at(it.distance), self._at(it.until or it.distance))
            for it in view.landmarks
        )
        turns = (
            Feature(scenery, scenery, done / rounds, (done + 1) / rounds)
            for done, scenery in enumerate(view.itinerary)
            if scenery
        )
        return [*turns, *marks]

    @property
    def moments(self) -> list[Moment]:
        """The latest first."""
        story, moments = self.view.sheet.played.wording.story, []
        for ruling in (ruling for ruling in reversed(self.view.latest) if ruling.stands):
            own = takewhile(lambda it: not isinstance(it, RoundOpened | RoundPassed), ruling.events)
            act, told = ruling.act, ["", *filter(None, map(story, own))][-1]
            if isinstance(act, Throw | Rolled):
                moments.append(Moment(ruling.id, act.value, told or act.racer))
            elif told:
                moments.append(Moment(ruling.id, None, told))
        return moments

    def _runners(self) -> list[Runner]:
        view, colours = self.view, colours_of(self._lanes)
        awaited, status = {it.racer for it in view.awaited}, view.sheet.status
        is_level = len({lane.place for lane in self._lanes if lane.place}) == 1
        runners = []
        for lane in sorted(self._lanes, key=lambda lane: (lane.racer.casefold(), lane.racer)):
            is_placed = status == "finished" or (status, lane.status) == ("running", "finished")
            place = lane.place if is_placed or (status == "running" and not is_level) else None
            has_stopped = lane.left_in and not view.length
            at = self._front(lane.left_in) if has_stopped else self._at(lane.distance)
            colour, is_awaited = colours[lane.racer], lane.racer in awaited
            runners.append(Runner(lane, colour, at, place, is_placed, is_awaited))
        return runners

    def _at(self, distance: int) -> float:
        """With no line, the leader is as far along as the race, and the rest trail behind."""
        view = self.view
        if view.length:
            return view.share(distance)
        is_over = any(lane.status == "finished" for lane in self._lanes)
        front = 1 if is_over else self._front(view.round) if self._spread or view.round > 1 else 0
        return front * (1 - _FIELD * min(1, max(0, self._lead - distance) / (self._spread or 1)))

    def _front(self, round: int) -> float:
        return (round - 0.5) / len(self.view.itinerary) if self.view.itinerary else 0
