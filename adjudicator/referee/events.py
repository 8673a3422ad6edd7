"""What can happen in a race of any game."""

from adjudicator.games.play import Event
from adjudicator.referee.rulings import Ruling


class RefereeEvent(Event, frozen=True):
    """Something that can happen in a race of any game."""


class Accepted(RefereeEvent, frozen=True):
    """The act itself says what happened."""


class RoundClosed(RefereeEvent, frozen=True):
    """The next waits for the host's call."""


class SkippedAway(RefereeEvent, frozen=True):
    racer: str


class AllAway(RefereeEvent, frozen=True):
    pass


class DeadlinesPaused(RefereeEvent, frozen=True):
    expiries: int


class RaceOver(RefereeEvent, frozen=True):
    winners: tuple[str, ...]


class Struck(RefereeEvent, frozen=True):
    """These rulings no longer count: the one aimed at, and those that needed it."""

    target: Ruling
    later: tuple[Ruling, ...]


class Adjusted(RefereeEvent, frozen=True):
    season: str


class AwardsStand(RefereeEvent, frozen=True):
    """A result has changed, and what the race gave is spent and cannot be taken back."""


class AliasHint(RefereeEvent, frozen=True):
    entrant: str
    stranger: str
