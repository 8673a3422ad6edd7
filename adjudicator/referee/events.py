"""What can happen in a race of any game."""

from adjudicator.games.play import Event


class RefereeEvent(Event, frozen=True):
    pass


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
    """The rulings with these ids no longer count: the one aimed at, and those that needed it."""

    target: int
    later: tuple[int, ...]


class AlreadyRecorded(RefereeEvent, frozen=True):
    """Another log has put this in the league."""

    race: int | None = None


class AliasHint(RefereeEvent, frozen=True):
    entrant: str
    stranger: str
