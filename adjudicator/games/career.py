"""Careers: what lasts from race to race. Each is the sum of its deeds."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from msgspec import Struct

from adjudicator.games.play import Event, RacerEvent, Result
from parsers.declarations import GameAct, Join

Gains = dict[tuple[str, str], int]
"""How much each player gains or loses of each thing, whose words have a blank for the amount."""


class Deed(RacerEvent, frozen=True):
    """An event that is stored, since it changes a career."""

    is_write_off: ClassVar[bool] = False
    """Whether it makes good what a correction could not take back."""

    @property
    def gains(self) -> Gains:
        """What it is worth, if it is one of a race's awards."""
        return {}


class Entries(Struct, frozen=True):
    """A race of this game, as careers see it."""

    number: int
    course: Any
    started: bool
    mounts: Mapping[str, str]
    """The name of each racer's mount."""
    done: Collection[str] = ()
    """The racers who are no longer running."""


class Circumstances(Struct, frozen=True):
    """Who is acting on a career, under which settings, and which of the game's races are live."""

    player: str
    switches: Any
    catalogue: Any
    race: Entries | None
    """The live race in the channel where they act."""
    elsewhere: Sequence[Entries] = ()
    """The game's other live races, whose mounts are locked here too."""
    rulebook: Any = None

    @property
    def races(self) -> Sequence[Entries]:
        return (self.race, *self.elsewhere) if self.race else self.elsewhere


class Ending(Struct, frozen=True):
    """A race that is over, for careers to settle."""

    race: Entries
    switches: Any
    stats: Mapping[str, Any]
    results: Sequence[Result]
    """The racers' results, or none if the race was abandoned or is void."""


class Dossier(Struct, frozen=True):
    """One career, for showing."""

    summary: Event
    covers: Callable[[Deed], bool]
    """Picks the deeds of its history."""


class StatCard(Struct, frozen=True):
    """A racer or a mount as they are now, for the league's site."""

    name: str
    kind: str
    figures: Mapping[str, float]
    remarks: Sequence[str] = ()


class Careers:
    """All of a league's careers in one game. As it stands, this suits a game that has none.

    Only `learn` changes anything. The others return events, of which the deeds are then learnt.
    Any of them raises Illegal to refuse.
    """

    is_kept = False
    """Whether races bear on them, so that they decide entries and teams, and give awards."""

    def __init__(self, key: Callable[[str], str]) -> None:
        self.key = key
        """Gives the same for all of one player's names."""

    def learn(self, deed: Deed) -> None:
        """Raises Illegal if it is about a thing that a correction has moved. Debts are allowed."""

    def write_offs(self) -> list[Deed]:
        """The deeds that would clear every debt, of credits or of points."""
        return []

    def decide(self, act: GameAct, now: Circumstances) -> list[Event]:
        raise NotImplementedError

    def enter(self, join: Join, last_mount: str, now: Circumstances) -> tuple[str, list[Event]]:
        """The mount that a player enters with."""
        raise NotImplementedError

    def line_up(self, race: Entries, now: Circumstances) -> dict[str, Any]:
        """Each racer's stats, which are stored with the race."""
        return {}

    def settle(self, ending: Ending) -> list[Deed]:
        """A race's awards. They are the same however long after its end they are asked for."""
        return []

    def lots(self, awards: Sequence[Deed]) -> Iterable[Hashable]:
        """For each award, the thing that it is about, if later deeds could depend on that."""
        return (None for _ in awards)

    def reminder(self, racers: Sequence[str]) -> Event | None:
        """What these racers should do before their next race."""
        return None

    @property
    def awaits_speech(self) -> bool:
        """Whether somebody could now make one of the dialect's spoken acts."""
        return False

    @property
    def awaits_dice(self) -> bool:
        return False

    def claim(self, player: str, value: int, dice: str) -> GameAct | None:
        """What a roll that no race is waiting for is to this player's career, if anything."""
        return None

    def team_of(self, player: str) -> str | None:
        """A player's team, or None where teams are no part of a career and a racer names one."""
        return None

    def mounts(self, player: str) -> list[str]:
        """The names of a player's mounts."""
        return []

    def dormant_teams(self) -> list[str]:
        """The teams that are too small to score now."""
        return []

    def dossiers(self, name: str) -> list[Dossier]:
        """The careers of the player or the mount with this name."""
        return []
