"""A game's event in words, including the few events that all games share."""

from collections.abc import Callable
from typing import Any

from adjudicator.games.game import Game
from adjudicator.games.play import Event, OutOfTheRace, RoundOpened, RoundPassed

_OUT = {"finished": "has finished", "dnf": "is out of the race", "dq": "is disqualified"}
_SHARED: dict[type[Event], Callable[[Any], str]] = {
    RoundOpened: lambda event: f"Round {event.round} opens.",
    RoundPassed: lambda event: f"Nobody owes a roll in round {event.round}.",
    OutOfTheRace: lambda event: f"{event.racer} {_OUT[event.status]}. Wait for the next race.",
}


def game_event(game: Game, event: Event) -> str:
    return _SHARED.get(type(event), game.wording.event)(event)
