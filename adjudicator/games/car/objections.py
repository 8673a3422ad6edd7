"""Why a garage command or an entry can be refused."""

from enum import Enum, auto

from adjudicator.games.play import Event, Illegal


class Fault(Enum):
    NO_DRIVER = auto()
    NOT_APPROVED = auto()
    DICE_OWED = auto()
    TOO_MANY_DICE = auto()
    ALREADY_A_DRIVER = auto()
    TOO_POOR = auto()
    NOT_IN_SHOP = auto()
    PART_NOT_SHARED = auto()
    BAD_SPLIT = auto()
    NAME_TAKEN = auto()
    NO_CAR = auto()
    NO_SUCH_CAR = auto()
    WHICH_CAR = auto()
    NO_SUCH_PART = auto()
    ALREADY_OWNS = auto()
    NOT_OWNER = auto()
    ALREADY_FITTED = auto()
    DAMAGED = auto()
    UNDAMAGED = auto()
    CAR_ENTERED = auto()
    CAR_ON_LOAN = auto()
    NO_DEAL = auto()
    STAKED = auto()
    ON_OFFER = auto()
    NOT_WITH_ONESELF = auto()
    WAGERS_CLOSED = auto()
    NOT_AN_ENTRANT = auto()
    NO_SUCH_STAKE = auto()
    SAME_STAKE = auto()
    IN_A_TEAM = auto()
    IN_NO_TEAM = auto()
    TEAM_EXISTS = auto()
    NO_SUCH_TEAM = auto()
    TEAM_TOO_SMALL = auto()
    NO_OFFER = auto()
    WHICH_OFFER = auto()
    TOO_MANY_OFFERS = auto()


class Objection(Event, frozen=True):
    fault: Fault
    facts: dict[str, object]


def objection(rule: str, fault: Fault, **facts: object) -> Illegal:
    return Illegal(Objection(rule, fault, facts))
