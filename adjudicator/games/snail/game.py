from adjudicator.games.game import Game
from adjudicator.games.snail import wording
from adjudicator.games.snail.chat import DIALECT
from adjudicator.games.snail.circuit import lay_out
from adjudicator.games.snail.play import SnailRace
from adjudicator.games.snail.switches import Switches

SNAIL = Game(
    name="snail",
    title="Snailula One",
    rules_version=1,
    switches=Switches,
    course=lay_out,
    start=SnailRace,
    dialect=DIALECT,
    wording=wording,
    dice=(20, 3),
    free_order=True,
    duties={"S16": "skipped pit stop"},
    team_seats=2,
)
