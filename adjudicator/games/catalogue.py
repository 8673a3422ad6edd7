from adjudicator.games.snail.game import SNAIL

GAMES = {game.name: game for game in (SNAIL,)}
