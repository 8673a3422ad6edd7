"""Cars that enter a turn together, and their contest for the racing line (P11, P12)."""

from collections.abc import Mapping

from adjudicator.games.car import events
from adjudicator.games.car.track import ZONE_METRES
from adjudicator.games.play import Event


class Zone:
    def __init__(self, members: list[str]) -> None:
        self.members = members
        self.contenders = list(members)
        self.rolls: dict[str, int] = {}
        self.winner = ""
        self.is_open = False
        """All may take the turn: the winner has, or never will."""

    def owes_roll(self, racer: str) -> bool:
        return not self.winner and racer in self.contenders and racer not in self.rolls

    def lets_through(self, racer: str) -> bool:
        return self.is_open or racer == self.winner

    def roll(self, racer: str, value: int) -> list[Event]:
        self.rolls[racer] = value
        return [events.LineRolled("P11", racer, value), *self._decide()]

    def leave(self, racer: str) -> list[Event]:
        if racer not in self.contenders:
            return []
        self.contenders.remove(racer)
        self.rolls.pop(racer, None)
        self.is_open |= not self.contenders
        return self._decide() if self.contenders else []

    def _decide(self) -> list[Event]:
        if len(self.rolls) < len(self.contenders):
            return []
        best = max(self.rolls.values())
        self.contenders = [racer for racer in self.contenders if self.rolls[racer] == best]
        self.rolls = {}
        if len(self.contenders) > 1:
            return [events.LineTied("P12", tuple(self.contenders))]
        [self.winner] = self.contenders
        return [events.LineWon("P11", self.winner)]


def zones_of(metres: Mapping[str, int]) -> list[Zone]:
    chains: list[list[str]] = []
    for racer in sorted(metres, key=lambda racer: -metres[racer]):
        if chains and metres[chains[-1][-1]] - metres[racer] <= ZONE_METRES:
            chains[-1].append(racer)
        else:
            chains.append([racer])
    return [Zone(chain) for chain in chains if len(chain) > 1]
