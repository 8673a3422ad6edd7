"""The games that can be raced, by name."""

from adjudicator.games.car.game import CAR
from adjudicator.games.rat.game import RAT
from adjudicator.games.snail.game import SNAIL

GAMES = {game.name: game for game in (SNAIL, RAT, CAR)}
