"""A game's event in words, including the few events that all games share."""

from adjudicator.games.game import Game
from adjudicator.games.play import Event, OutOfTheRace, RoundOpened, RoundPassed

_OUT = {"finished": "has finished", "dnf": "is out of the race", "dq": "is disqualified"}


def game_event(game: Game, event: Event) -> str:
    match event:
        case RoundOpened(_, round):
            return f"Round {round} opens."
        case RoundPassed(_, round):
            return f"Nobody owes a roll in round {round}."
        case OutOfTheRace(_, racer, status):
            return f"{racer} {_OUT[status]}. Wait for the next race."
    return game.wording.event(event)
