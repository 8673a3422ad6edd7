"""What can happen in a race of any game, and the words for a game's events."""

from collections.abc import Callable
from typing import Any, ClassVar

from adjudicator.games.career import Gains
from adjudicator.games.game import Game
from adjudicator.games.play import Event, OutOfTheRace, Result, RoundOpened, RoundPassed
from adjudicator.race.acts import Throw
from adjudicator.race.rulings import Ruling


class RefereeEvent(Event, frozen=True):
    """Something that can happen in a race of any game."""


class Accepted(RefereeEvent, frozen=True):
    """The act itself says what happened."""


class Told(RefereeEvent, frozen=True):
    """Something that is already in words, as a sentence or several."""

    words: str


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


class Entered(RefereeEvent, frozen=True):
    """A roll has been put in after this ruling."""

    after: Ruling


class Reinstated(RefereeEvent, frozen=True):
    """This void or disqualification is taken back."""

    target: Ruling


class RuledAgain(RefereeEvent, frozen=True):
    """The rulings that a correction has changed."""

    revived: tuple[Ruling, ...]
    dropped: tuple[Ruling, ...]
    reworked: tuple[Ruling, ...]


class Unfinished(RefereeEvent, frozen=True):
    """A correction has left a finished race unfinished, so it keeps its result."""


class Placed(RefereeEvent, frozen=True):
    """A race's result before and after a correction. Either may be empty."""

    before: tuple[Result, ...]
    after: tuple[Result, ...]


class CareersChanged(RefereeEvent, frozen=True):
    """What a correction has done to careers, and what it should have done and could not."""

    done: Gains
    undone: Gains


class Moved(RefereeEvent, frozen=True):
    start: int
    end: int


class Answered(RefereeEvent, frozen=True):
    number: int
    is_yes: bool


class Repeated(RefereeEvent, frozen=True):
    """The roll that closed a round has been made again at once, and has counted for the next."""

    first: Throw

    quiet: ClassVar[bool] = True


_OUT = {"finished": "has finished", "dnf": "is out of the race", "dq": "is disqualified"}
_SHARED: dict[type[Event], Callable[[Any], str]] = {
    RoundOpened: lambda event: f"Round {event.round} opens.",
    RoundPassed: lambda event: f"Nobody owes a roll in round {event.round}.",
    OutOfTheRace: lambda event: f"{event.racer} {_OUT[event.status]}. Wait for the next race.",
}


def game_event(game: Game, event: Event) -> str:
    return _SHARED.get(type(event), game.wording.event)(event)
