"""The deeds that change drivers, their credits and their cars, and the sheets that show them."""

from typing import ClassVar, Literal

from msgspec import Struct

from adjudicator.games.car.track import Ratings
from adjudicator.games.career import Deed, Gains
from adjudicator.games.play import Event


class Proposal(Struct, frozen=True, tag=True):
    """What an offer would do."""

    @property
    def one_is_enough(self) -> bool:
        """Whether any one of those who are asked can accept it for all."""
        return False


class Purchase(Proposal, frozen=True):
    model: str
    name: str
    ratings: Ratings
    shares: dict[str, int]
    """What each buyer pays."""


class Loan(Proposal, frozen=True):
    car: int
    name: str
    lender: str
    borrower: str
    percent: int
    """The part of the car's prizes that goes to its owners."""


class Stake(Struct, frozen=True):
    """Credits, a car or a part, which a player puts up in a wager or a trade."""

    racer: str
    name: str = ""
    credits: int = 0
    car: int = 0
    part: int = 0
    backs: str = ""
    """The entrant that it is wagered on, if that is not its owner."""

    @property
    def entrant(self) -> str:
        return self.backs or self.racer


class Wager(Proposal, frozen=True):
    race: int
    stakes: tuple[Stake, Stake]


class Trade(Proposal, frozen=True):
    """A sale or, with no price, a gift or a payment."""

    goods: Stake
    taker: str
    price: int
    bill: int
    """The repair bill that goes with a car."""


class Membership(Proposal, frozen=True):
    team: str
    newcomers: tuple[str, ...]
    founding: bool

    @property
    def one_is_enough(self) -> bool:
        return not self.founding


AnyProposal = Purchase | Loan | Wager | Trade | Membership


class GarageDeed(Deed, frozen=True):
    @property
    def others(self) -> tuple[str, ...]:
        """The players besides the racer whose history this deed is in."""
        return ()


class DriverDeclared(GarageDeed, frozen=True):
    attributes: tuple[int, ...]


class SkillRolled(GarageDeed, frozen=True, omit_defaults=True):
    value: int
    total: int
    is_last: bool
    left: int = 1
    """The dice still to roll, unless this is the last."""


class DriverApproved(GarageDeed, frozen=True):
    skill: int
    races: int


class DriverRaced(GarageDeed, frozen=True):
    place: int | None

    quiet: ClassVar[bool] = True


class Paid(GarageDeed, frozen=True):
    """Credits come to the racer, or leave them if negative. The other side gets the opposite."""

    amount: int
    purpose: str
    other: str = ""
    """Another driver, or blank for the league."""

    @property
    def others(self) -> tuple[str, ...]:
        return (self.other,)

    @property
    def gains(self) -> Gains:
        sides = {self.racer: self.amount, self.other: -self.amount}
        return {(name, "{} credits"): amount for name, amount in sides.items() if name}


class WrittenOff(Paid, frozen=True):
    is_write_off: ClassVar[bool] = True


class StakePaid(Paid, frozen=True):
    """Credits that go into, or come out of, the stakes that the league holds."""


class CarDeed(GarageDeed, frozen=True):
    car: int
    name: str
    owners: tuple[str, ...]

    @property
    def others(self) -> tuple[str, ...]:
        return self.owners


class CarAcquired(CarDeed, frozen=True):
    shares: tuple[int, ...]
    model: str
    ratings: Ratings


class CarRerated(CarDeed, frozen=True):
    ratings: Ratings


class CarWon(CarDeed, frozen=True):
    @property
    def gains(self) -> Gains:
        return _handed_over(self.name, self.racer, self.owners[0])


class CarTraded(CarWon, frozen=True):
    pass


class CarNamed(CarDeed, frozen=True):
    old_name: str


class CarDamaged(CarDeed, frozen=True):
    bill: int

    quiet: ClassVar[bool] = True

    @property
    def gains(self) -> Gains:
        return {(self.racer, "a repair bill of {}"): self.bill}


class CarRepaired(CarDeed, frozen=True):
    bill: int


class CarLent(CarDeed, frozen=True):
    percent: int


class CarReturned(CarDeed, frozen=True):
    pass


class PartDeed(GarageDeed, frozen=True):
    part: int
    name: str


class PartBought(PartDeed, frozen=True):
    changes: Ratings


class PartFitted(PartDeed, frozen=True):
    car: int
    """The car that the part goes on, or 0 when it is taken off."""
    car_name: str


class PartWon(PartDeed, frozen=True):
    loser: str

    @property
    def others(self) -> tuple[str, ...]:
        return (self.loser,)

    @property
    def gains(self) -> Gains:
        return _handed_over(f"a {self.name}", self.racer, self.loser)


class PartTraded(PartWon, frozen=True):
    pass


def _handed_over(item: str, winner: str, loser: str) -> Gains:
    return {(winner, item): 1, (loser, item): -1}


class Offered(GarageDeed, frozen=True):
    offer: int
    terms: AnyProposal
    asked: tuple[str, ...]

    @property
    def others(self) -> tuple[str, ...]:
        return self.asked


class Answered(GarageDeed, frozen=True):
    offer: int
    answer: Literal["accepts", "declines", "withdraws"]
    awaited: tuple[str, ...] = ()
    """Who must still accept. With nobody, the offer is closed."""


class WagerStruck(GarageDeed, frozen=True):
    offer: int
    wager: Wager

    @property
    def others(self) -> tuple[str, ...]:
        return tuple(stake.racer for stake in self.wager.stakes)


class WagerClosed(WagerStruck, frozen=True):
    winner: str
    """Who gets both stakes, or blank if they go back."""


class TeamJoined(GarageDeed, frozen=True):
    team: str


class TeamLeft(GarageDeed, frozen=True):
    team: str
    remaining: int


class CarSheet(Struct, frozen=True):
    name: str
    ratings: Ratings
    owners: tuple[str, ...]
    parts: tuple[str, ...]
    bill: int
    borrower: str
    staked: bool


class DriverSheet(Event, frozen=True):
    driver: str
    approved: bool
    skill: int
    races: int
    skill_in_use: int
    credits: int
    team: str
    cars: tuple[CarSheet, ...]
    spare_parts: tuple[str, ...]


class ShopList(Event, frozen=True):
    cars: tuple[tuple[str, int], ...]
    parts: tuple[tuple[str, int], ...]


class NothingBought(Event, frozen=True):
    pass


class RepairsDue(Event, frozen=True):
    bills: tuple[tuple[str, int], ...]
