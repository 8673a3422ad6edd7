"""What drivers and hosts can do between races."""

from typing import ClassVar

from parsers.declarations import GameAct


class CarAct(GameAct, frozen=True):
    game: ClassVar[str] = "car"


class DeclareDriver(CarAct, frozen=True):
    iq: int
    me: int
    ma: int
    pp: int


class SkillDie(CarAct, frozen=True):
    value: int
    count: int = 1
    """How many d20 it is the sum of."""


class Approve(CarAct, frozen=True):
    driver: str


class RegisterDriver(CarAct, frozen=True):
    driver: str
    skill: int
    races: int | None = None


class RegisterCar(CarAct, frozen=True):
    driver: str
    car: str
    accel: float
    top: int
    corner: int
    grip: int
    control: int
    sdc: str = ""

    @property
    def mount(self) -> str:
        return self.car


class GiveCredits(CarAct, frozen=True):
    driver: str
    amount: int
    reason: str


class AskShop(CarAct, frozen=True):
    pass


class AskGarage(CarAct, frozen=True):
    name: str = ""


class Buy(CarAct, frozen=True):
    item: str
    name: str = ""
    partner: str = ""
    partner_pays: int | None = None


class Fit(CarAct, frozen=True):
    part: str
    car: str = ""


class Unfit(CarAct, frozen=True):
    part: str
    car: str = ""


class Fixcar(CarAct, frozen=True):
    car: str = ""


class Lend(CarAct, frozen=True):
    car: str
    borrower: str
    percent: int


class EndDeal(CarAct, frozen=True):
    car: str = ""


class Bet(CarAct, frozen=True):
    stake: int | str
    rival: str
    rival_stake: int | str | None = None


class FoundTeam(CarAct, frozen=True):
    team: str
    others: tuple[str, ...]


class JoinTeam(CarAct, frozen=True):
    team: str


class LeaveTeam(CarAct, frozen=True):
    pass


class Accept(CarAct, frozen=True):
    offer: int | None = None


class Decline(CarAct, frozen=True):
    offer: int | None = None
