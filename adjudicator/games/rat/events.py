"""What can happen in a rat race, and why a roll is not due."""

from adjudicator.games.play import Event
from adjudicator.games.rat.dice import Obstacle, RatDue


class SoundsLikeACup(Event, frozen=True):
    pass


class Preparing(Event, frozen=True):
    host_rolls: bool


class ObstacleSet(Event, frozen=True):
    roll: int
    distance: int
    obstacle: Obstacle


class Rolled(Event, frozen=True):
    due: RatDue
    roll: int


class Initiative(Rolled, frozen=True):
    pass


class Advanced(Rolled, frozen=True):
    start: int


class Passed(Rolled, frozen=True):
    pass


class Failed(Rolled, frozen=True):
    failures: int
    """How many there have been in this race, by all rats."""


class Blocked(Event, frozen=True):
    rat: str
    distance: int
    obstacle: Obstacle


class Finished(Event, frozen=True):
    rat: str


class GoesLast(Event, frozen=True):
    rat: str


class OrderSet(Event, frozen=True):
    rats: tuple[str, ...]


class UpNext(Event, frozen=True):
    racer: str
    due: RatDue


class InitiativeRolled(Event, frozen=True):
    racer: str


class NotTheirTurn(Event, frozen=True):
    racer: str
