"""A reconstructed race, and how far it can be trusted."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from msgspec import Struct

from adjudicator.games.prose import counted, listed
from adjudicator.referee.acts import Throw
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Ruling
from parsers import declarations as d

_IDLE_ROLLS = 3


class Reconstructed(Struct, frozen=True):
    race: Race
    confidence: float
    """The share of the likelihood, among the readings of these rolls, that gives this result."""
    assumed: list[Ruling]
    rolls_left_over: int
    racers_were_named: bool

    @property
    def is_sure(self) -> bool:
        return self.confidence >= 0.95

    @property
    def unheard(self) -> list[str]:
        """Those who had to be supposed gone, and yet roll on: the log lacks a roll of theirs."""
        gone: set[str] = set()
        unheard: dict[str, None] = {}
        for ruling in self.race.record:
            if isinstance(ruling.act, d.Retire) and ruling.origin.via == "inferred":
                gone.add(ruling.act.racer)
            elif isinstance(ruling.act, Throw) and ruling.act.racer in gone:
                unheard[ruling.act.racer] = None
        return list(unheard)

    @property
    def keen_bystanders(self) -> list[str]:
        """Those who were left out of the race, though they roll much as its racers do."""
        dice = self.race.game.die_names
        throws = [r for r in self.race.record if isinstance(r.act, Throw) and r.act.dice in dice]
        racers = Counter(ruling.who for ruling in throws if ruling.stands)
        if self.racers_were_named or not racers:
            return []
        often = max(_IDLE_ROLLS, median(racers.values()) / 2)
        others = Counter(ruling.who for ruling in throws if ruling.is_bystanders)
        return [name for name, count in others.items() if count >= often]

    def caveats(self) -> Iterator[str]:
        lines = [ruling.line for ruling in self.race.record if ruling.line] or [0]
        yield (
            f"{self.race.title} is reconstructed from lines {lines[0]} to {lines[-1]}. "
            "What is marked inferred is not fact."
        )
        if not self.is_sure:
            yield f"Its rolls have other readings. This result is {self.confidence:.0%} likely."
        if keen := listed(self.keen_bystanders):
            yield f"{keen} rolled often, but seemed not to be racing. --racer names the racers."
        if unheard := listed(self.unheard):
            yield f"The log seems to lack a roll by {unheard}. A race card can enter it."
        if self.race.is_live:
            yield "The log ends before it does. Check the course in --race."
        elif self.rolls_left_over:
            rolls = counted(self.rolls_left_over, "roll")
            yield f"Its racers make {rolls} after it ends. Check the course in --race."

    def doubts(self) -> list[str]:
        """Reasons to give no verdict."""
        doubts = {
            "the racers' stats were assumed": self.assumed,
            "the rolls can be read in more than one way": not self.is_sure,
            "somebody who was taken as a bystander may have been racing": self.keen_bystanders,
            "the log seems to lack a roll": self.unheard,
            "racers rolled on after the finish, so the course may be wrong": (
                self.rolls_left_over > _IDLE_ROLLS
            ),
        }
        return [doubt for doubt, holds in doubts.items() if holds]
