import re

from adjudicator.games.game import Game
from adjudicator.games.play import Event
from adjudicator.games.rat import wording
from adjudicator.games.rat.acts import RegisterRat
from adjudicator.games.rat.careers import RatCareers
from adjudicator.games.rat.chat import DIALECT
from adjudicator.games.rat.events import SoundsLikeACup
from adjudicator.games.rat.play import RatRace
from adjudicator.games.rat.rats import CUPS, Cup, Rat
from adjudicator.games.rat.roster import ROSTER
from adjudicator.games.rat.switches import Switches
from parsers.declarations import GameAct, Open


def _remark_on_name(opening: Open, catalogue: object) -> tuple[Open, list[Event]]:
    sounds_like_one = re.search(rf"\b(?:cup\b|{'|'.join(CUPS)})", opening.name, re.IGNORECASE)
    return opening, [SoundsLikeACup("R9")] if sounds_like_one and not opening.setup else []


def _least_for_cup(owner: str, course: Cup) -> list[GameAct]:
    points = CUPS.get(course.cup, (0,))[0]
    zoomies, gumption, rotundity, guts = (1 + (index < points) for index in range(4))
    return [RegisterRat(owner, f"{owner}'s rat", zoomies, gumption, rotundity, guts)]


RAT = Game(
    name="rat",
    title="Rat racing",
    rules_version=1,
    switches=Switches,
    course=Cup,
    prepare=_remark_on_name,
    start=RatRace,
    stats=Rat,
    careers=RatCareers,
    roster=ROSTER,
    dialect=DIALECT,
    wording=wording,
    dice=(20, 4),
    hosts_die="d4",
    assume=_least_for_cup,
    team_seats=2,
    divisions=tuple(CUPS),
    prompt=wording.prompt,
)
