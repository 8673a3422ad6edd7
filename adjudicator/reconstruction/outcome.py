"""A reconstructed race, and how far it can be trusted."""

from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import median

from msgspec import Struct

from adjudicator.games.prose import counted, listed
from adjudicator.journal.entries import Entry
from adjudicator.journal.journal import Journal
from adjudicator.race.acts import Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.reconstruction.card import Card
from adjudicator.reconstruction.clues import Clue
from adjudicator.reconstruction.search import Chances
from parsers import declarations as d

_IDLE_ROLLS = 3
_SURE = 0.95


class Reconstructed(Struct):
    """A race that was rebuilt from its dice, with the entries that give it."""

    race: Race
    chances: Chances
    assumed: list[Ruling]
    warm_up: list[Clue]
    """The rolls that were taken to be from before the start."""
    rolls_left_over: int
    card: Card
    entries: list[Entry]
    heard: Journal
    """The clues of all the logs as they were lined up, if there were several."""

    @property
    def opening(self) -> Entry:
        return next(entry for entry in self.entries if isinstance(entry.act, d.Open))

    @property
    def twin(self) -> int:
        """The entry in another log that one of its rolls has turned out to be, if there is one."""
        twins = [entry.same_as for entry in self.entries if entry.same_as > 0]
        return twins[len(twins) // 2] if twins else 0

    @property
    def supposes_nothing(self) -> bool:
        """Whether the rolls fit the rules with no turn taken as missed, and no call as made."""
        return not any(ruling.supposes(d.Skip, d.Retire, d.Call) for ruling in self.race.record)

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
        if self.card.racers or not racers:
            return []
        often = max(_IDLE_ROLLS, median(racers.values()) / 2)
        others = Counter(ruling.who for ruling in throws if ruling.is_bystanders)
        return [name for name, count in others.items() if count >= often]

    def caveats(self) -> Iterator[str]:
        cited = [ruling.origin for ruling in self.race.record if ruling.line] or [self.race.origin]
        first, last = cited[0], cited[-1]
        lines, times = f"lines {first.line} to {last.line}", f"{first.at:%H:%M} to {last.at:%H:%M}"
        span = lines if len(self.heard.logs) < 2 else f"the rolls of {times}"
        title = self.race.title
        yield f"{title} is reconstructed from {span}. What is marked inferred is not fact."
        if early := [f"{clue.name}'s {clue.roll.value}" for clue in self.warm_up if clue.roll]:
            yield f"Left out, as inferred to be from before the start: {listed(early)}."
        if changes := [f"line {line}: {words}" for line, words in self.card.corrections.items()]:
            yield f"A race card changes what the log says, at {'; '.join(changes)}."
        if aliases := [f"{name} as {player}" for name, player in self.card.aliases.items()]:
            yield f"A race card counts {'; '.join(aliases)}."
        if (chance := max(self.chances.values())) < _SURE:
            yield f"Its rolls have other readings. This result is {chance:.0%} likely."
        if keen := listed(self.keen_bystanders):
            yield f"{keen} rolled often, but seemed not to be racing. --racer names the racers."
        if unheard := listed(self.unheard):
            yield f"The log seems to lack a roll by {unheard}. A race card can enter it."
        if self.race.is_live:
            yield "If the race was run to its end, check the course in --race."
        elif self.rolls_left_over:
            rolls = counted(self.rolls_left_over, "roll")
            yield f"Its racers make {rolls} after it ends. Check the course in --race."

    def doubts(self, claim: Mapping[str, int | None]) -> list[str]:
        """Reasons to give no verdict on a claim about some racers' places."""
        agreeing = [outcome for outcome in self.chances if claim.items() <= set(outcome)]
        chance = sum(self.chances[outcome] for outcome in agreeing)
        is_plain = (
            self.supposes_nothing and max(self.chances, key=self.chances.__getitem__) in agreeing
        )
        doubts = {
            "the racers' stats were assumed": self.assumed,
            "the rolls can be read in more than one way": 1 - _SURE < chance < _SURE
            and not is_plain,
            "somebody who was taken as a bystander may have been racing": self.keen_bystanders,
            "the log seems to lack a roll": self.unheard,
            "a racer stops rolling before the finish, so a roll may be missing": any(
                ruling.supposes(d.Retire) for ruling in self.race.record
            ),
            "racers rolled on after the finish, so the course may be wrong": (
                self.rolls_left_over > _IDLE_ROLLS
            ),
        }
        return [doubt for doubt, holds in doubts.items() if holds]
