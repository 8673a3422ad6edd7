from adjudicator.games.car import garage_wording, wording
from adjudicator.games.car.acts import RegisterCar, RegisterDriver
from adjudicator.games.car.careers import CarCareers
from adjudicator.games.car.catalogue import Catalogue, with_track
from adjudicator.games.car.chat import DIALECT
from adjudicator.games.car.play import CarRace
from adjudicator.games.car.ratings import Starter
from adjudicator.games.car.switches import Switches
from adjudicator.games.car.track import lay_out
from adjudicator.games.game import Game
from parsers.declarations import GameAct


def _stock_rookie(driver: str, course: object) -> list[GameAct]:
    return [RegisterDriver(driver, 63), RegisterCar(driver, f"{driver}'s coupe", 7, 205, 4, 4, 9)]


CAR = Game(
    name="car",
    title="Palladium street racing",
    rules_version=1,
    switches=Switches,
    catalogue=Catalogue,
    course=lay_out,
    prepare=with_track,
    start=CarRace,
    stats=Starter,
    careers=CarCareers,
    dialect=DIALECT,
    wording=wording,
    sheet_lines=garage_wording.sheet_lines,
    dice=(20, 10, 6, 4),
    assume=_stock_rookie,
    team_seats=None,
    can_skip=False,
    prompt=wording.prompt,
    unit=" m",
)
