"""What a league knows apart from its races. A later fact overrides an earlier one."""

from msgspec import Struct


class Fact(Struct, frozen=True):
    entry: int
    """The id of the ruling that made it."""


class Link(Fact, frozen=True):
    """`name` is another name of `player`'s, or nobody's if that is blank."""

    name: str
    player: str


class Account(Fact, frozen=True):
    """The player that an account on Discord or a forum is."""

    site: str
    id: str
    name: str
    player: str

    @property
    def key(self) -> str:
        return self.id or self.name


class Home(Fact, frozen=True):
    """The first world or realm that a player acted with, which tells them from a namesake."""

    name: str
    world: str


class SeasonSet(Fact, frozen=True):
    name: str
    races: int


class Profile(Fact, frozen=True):
    """A racer's mount and team, as last named in that season."""

    game: str
    season: str
    racer: str
    mount: str
    team: str


class Adjustment(Fact, frozen=True):
    game: str
    season: str
    racer: str
    team: str
    points: int
    reason: str
