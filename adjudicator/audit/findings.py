"""What a moderator should look at in a race, most serious first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import timedelta

from msgspec import Struct

from adjudicator.games.play import Due
from adjudicator.games.prose import counted
from adjudicator.intake.threadbook import Seen
from adjudicator.referee.acts import Forgery, Origin, Throw
from adjudicator.referee.race import Race
from adjudicator.referee.replay import replay
from adjudicator.referee.rulings import Ruling
from parsers import declarations as d
from parsers.messages import NO_REQUEST, QUOTED

KINDS = (
    "roll with no command",
    "typed imitation",
    "edited post",
    "deleted post",
    "skipped duty",
    "re-roll",
    "roll out of turn",
    "wrong die",
    "likely double roll",
    "left the race",
    "missed turn",
    "roll entered by a host",
    "correction",
    "refused command",
    "unverified rolls",
    "quoted roll",
    "bystander's roll",
)
_AT_ONCE = timedelta(seconds=1)
_CORRECTIONS = (d.Undo, d.Disqualify, d.Finish, d.Abandon)


class Finding(Struct, frozen=True):
    kind: str
    race: int
    origin: Origin
    who: str
    rule: str
    message: str
    inferred: bool = False
    """The log suggests it, and does not show it."""

    @property
    def seriousness(self) -> int:
        """Lower is worse. A kind that is not listed is a game's own duty."""
        return KINDS.index(self.kind if self.kind in KINDS else "skipped duty")


def throws(race: Race) -> list[tuple[Ruling, Throw]]:
    return [(ruling, ruling.act) for ruling in race.record if isinstance(ruling.act, Throw)]


def findings_in(race: Race) -> list[Finding]:
    inspector = _Inspector(race)
    replay(race.number, race.channel, race.terms, race.record, after_each=inspector.inspect)
    return [*inspector.found, *_in_bulk(race)]


def changed_post(seen: Seen, race: Race) -> Finding:
    kind = "deleted post" if seen.change == "deleted" else "edited post"
    origin = Origin("chat", seen.at, seen.log, seen.line, link=seen.link)
    return Finding(kind, race.number, origin, seen.who, "G15", seen.report)


def _in_bulk(race: Race) -> Iterator[Finding]:
    """What would drown the rest if it were listed line by line."""
    if unverified := [r for r, throw in throws(race) if r.stands and not throw.verified]:
        words = f"{counted(len(unverified), 'roll')} counted in a wording that an emote can copy."
        yield Finding("unverified rolls", race.number, unverified[0].origin, "", "G2", words)
    strays = defaultdict(list)
    for ruling, _ in throws(race):
        if ruling.is_bystanders:
            strays[ruling.who].append(ruling)
    for who, rulings in strays.items():
        words = f"{who} was not in the race, and made {counted(len(rulings), 'roll')} during it."
        yield Finding("bystander's roll", race.number, rulings[0].origin, who, "G2", words)


class _Inspector:
    """Sees each ruling beside what was owed before it."""

    def __init__(self, race: Race) -> None:
        self._race = race
        self.found: list[Finding] = []
        self._owed: Mapping[str, Due] = {}
        self._last_roll: tuple[Ruling, str] | None = None
        self._opened_on = 0
        self._rolled_in: dict[str, str] = {}
        self._defaulters: set[str] = set()

    def inspect(self, ruling: Ruling, stage: str, replayed: Race) -> None:
        racer = ruling.act.racer if isinstance(ruling.act, d.AboutRacer) else ""
        for kind, rule, message, inferred in self._oddities(ruling, racer, stage, replayed):
            who = racer or ruling.who
            self.found.append(
                Finding(kind, self._race.number, ruling.origin, who, rule, message, inferred)
            )
        if ruling.stands and isinstance(ruling.act, Throw | d.Rolled):
            self._last_roll, self._rolled_in[racer] = (ruling, stage), stage
        elif ruling.stands and isinstance(ruling.act, d.Next):
            self._opened_on = ruling.origin.line or -1
        if self._race.game.duties:
            self._owed = dict(replayed.owed)

    def _oddities(
        self, ruling: Ruling, racer: str, stage: str, replayed: Race
    ) -> Iterator[tuple[str, str, str, bool]]:
        """Each one's kind, rule and words, and whether it is inferred."""
        duties, due = self._race.game.duties, self._owed.get(racer)
        is_supposed = ruling.origin.via == "inferred"
        if duty := self._duty_skipped(ruling, racer, replayed):
            self._defaulters.add(racer)
            yield duties[duty], duty, ruling.message, is_supposed
        elif racer in self._defaulters and due and due.rule in duties:
            return  # It is the same omission, round after round.
        elif ruling.supposes(d.Skip):
            yield "missed turn", ruling.rule, f"{racer} seems to have missed {stage}.", True
        elif kind := self._kind(ruling, racer, stage):
            is_guess = kind in ("re-roll", "roll out of turn") and self._race.is_reconstructed
            rule = "G9" if kind == "roll entered by a host" else ruling.rule
            yield kind, rule, ruling.message, is_guess or is_supposed
        elif self._is_double(ruling, racer, stage):
            words = f"{racer} rolled twice at once, and the second counted for {stage}."
            yield "likely double roll", "G5", words, True

    def _duty_skipped(self, ruling: Ruling, racer: str, replayed: Race) -> str | None:
        duties, due = self._race.game.duties, self._owed.get(racer)
        if racer in self._defaulters or not duties:
            return None
        if ruling.reason == "wrong-die" or ruling.supposes(d.Retire):
            return due.rule if due and due.rule in duties else None
        broken = [event.rule for event in ruling.events if event.rule in duties]
        return broken[0] if broken and ruling.stands and not replayed.takes_part(racer) else None

    def _kind(self, ruling: Ruling, racer: str, stage: str) -> str | None:
        act = ruling.act
        if isinstance(act, Forgery):
            return {QUOTED: "quoted roll", NO_REQUEST: "edited post"}.get(
                act.doubt, "typed imitation"
            )
        if isinstance(act, Throw) and ruling.reason:
            return None if ruling.is_bystanders else self._misroll(ruling, racer, stage)
        if ruling.reason:
            return "refused command"
        if isinstance(act, d.Rolled) or (isinstance(act, Throw) and act.proxy):
            return "roll entered by a host"
        if ruling.supposes(d.Retire):
            return "left the race"
        if isinstance(act, d.Skip | d.Away):
            return "missed turn"
        is_put_out = isinstance(act, d.Retire) and act.by_host
        return "correction" if is_put_out or isinstance(act, _CORRECTIONS) else None

    def _misroll(self, ruling: Ruling, racer: str, stage: str) -> str:
        if ruling.reason == "wrong-die":
            return "wrong die"
        if self._race.game.free_order:
            is_again = self._rolled_in.get(racer) == stage
        else:
            is_again = self._last_roll is not None and self._last_roll[0].who == ruling.who
        return "re-roll" if is_again else "roll out of turn"

    def _is_double(self, ruling: Ruling, racer: str, stage: str) -> bool:
        """The roll that closed a round, and one more from that hand before anybody could know."""
        if not (self._last_roll and ruling.stands and isinstance(ruling.act, Throw)):
            return False
        last, last_stage = self._last_roll
        if not (isinstance(last.act, Throw) and last.act.dice == ruling.act.dice):
            return False
        is_same_hand = last.who == ruling.who and ruling.origin.at - last.origin.at <= _AT_ONCE
        was_called = self._opened_on not in (0, ruling.origin.line)
        is_free_for_all = self._race.game.free_order and len(self._owed) > 1
        return is_same_hand and stage != last_stage and is_free_for_all and not was_called
