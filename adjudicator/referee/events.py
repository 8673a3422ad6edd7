"""What can happen in a race of any game."""

from adjudicator.games.play import Event


class Accepted(Event, frozen=True):
    """The act itself says what happened."""


class RoundOpened(Event, frozen=True):
    round: int


class RoundPassed(Event, frozen=True):
    """Nobody owed a roll in it."""

    round: int


class RoundClosed(Event, frozen=True):
    """The next waits for the host's call."""

    round: int


class SkippedAway(Event, frozen=True):
    racer: str


class AllAway(Event, frozen=True):
    pass


class DeadlinesPaused(Event, frozen=True):
    expiries: int


class RaceOver(Event, frozen=True):
    winners: tuple[str, ...]


class Struck(Event, frozen=True):
    """The rulings with these ids no longer count: the one aimed at, and those that needed it."""

    target: int
    later: tuple[int, ...]


class AlreadyRecorded(Event, frozen=True):
    """Another log has put this in the league."""

    race: int | None = None


class AliasHint(Event, frozen=True):
    entrant: str
    stranger: str
