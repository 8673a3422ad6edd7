"""What a moderator should look at in a race, most serious first."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta

from msgspec import Struct

from adjudicator.games.prose import counted
from adjudicator.journal.journal import SeenPost
from adjudicator.race.acts import Forgery, Origin, Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.race.wording import INFERRED
from parsers import declarations as d
from parsers.messages import NO_REQUEST, QUOTED, UNCLEAR

KINDS = (
    "roll with no command",
    "typed imitation",
    "edited post",
    "deleted post",
    "skipped duty",
    "re-roll",
    "roll out of turn",
    "wrong die",
    "unclear roll",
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
_ROLLS = (Throw, d.Rolled)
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

    @property
    def words(self) -> str:
        """For where it is marked as inferred in another way."""
        return self.message.removeprefix(f"{INFERRED} ")


def throws(race: Race) -> list[tuple[Ruling, Throw]]:
    return [(ruling, ruling.act) for ruling in race.record if isinstance(ruling.act, Throw)]


def findings_in(race: Race) -> list[Finding]:
    return [*_Inspector(race).findings(), *_in_bulk(race)]


def changed_post(seen: SeenPost, race: Race) -> Finding:
    kind = "deleted post" if seen.change in ("deleted", "missing") else "edited post"
    origin = Origin("chat", seen.at, seen.log, seen.line, link=seen.link)
    return Finding(kind, race.number, origin, seen.who, "G15", seen.report)


def unverified(race: Race) -> list[Ruling]:
    return [ruling for ruling, throw in throws(race) if ruling.stands and not throw.verified]


def _in_bulk(race: Race) -> Iterator[Finding]:
    """What would drown the rest if it were listed line by line."""
    if rolls := unverified(race):
        words = f"{counted(len(rolls), 'roll')} counted in a wording that an emote can copy."
        yield Finding("unverified rolls", race.number, rolls[0].origin, "", "G2", words)
    strays = defaultdict(list)
    for ruling, _ in throws(race):
        if ruling.reason and ruling.is_bystanders:
            strays[ruling.who].append(ruling)
    for who, rulings in strays.items():
        words = f"{who} was not in the race, and made {counted(len(rulings), 'roll')} during it."
        yield Finding("bystander's roll", race.number, rulings[0].origin, who, "G2", words)


class _Inspector:
    """Sees each ruling beside what was owed before it."""

    def __init__(self, race: Race) -> None:
        self._race = race
        self._duties = race.game.duties
        self._last_roll: Ruling | None = None
        self._opened_on = 0
        self._rolled_in: dict[str, str] = {}
        self._defaulters: set[str] = set()
        seconds = {(r.origin.log, r.origin.at.second) for r in race.record if r.line}
        by_log = Counter(log for log, _ in seconds)
        self._logs_with_seconds = {log for log, count in by_log.items() if count > 1}

    def findings(self) -> Iterator[Finding]:
        for ruling in self._race.record:
            act, stands = ruling.act, ruling.stands
            racer = act.racer if isinstance(act, d.AboutRacer) else ""
            if oddity := self._oddity(ruling, racer):
                kind, rule, words, inferred = oddity
                yield Finding(
                    kind,
                    self._race.number,
                    ruling.origin,
                    racer or ruling.who,
                    rule,
                    words,
                    inferred,
                )
            if stands and isinstance(act, _ROLLS):
                self._last_roll, self._rolled_in[racer] = ruling, ruling.moment.stage
            elif stands and isinstance(act, d.Next):
                self._opened_on = ruling.origin.line or -1

    def _oddity(self, ruling: Ruling, racer: str) -> tuple[str, str, str, bool] | None:
        """Its kind, rule and words, and whether it is inferred."""
        stage, due = ruling.moment.stage, ruling.moment.owed.get(racer)
        duty = due.rule if due and due.rule in self._duties else None
        is_supposed = ruling.origin.via == "inferred"
        if racer in self._defaulters:
            if duty:
                return None  # It is the same omission, round after round.
        elif skipped := _duty_skipped(ruling, duty):
            self._defaulters.add(racer)
            return self._duties[skipped], skipped, ruling.message, is_supposed
        if is_supposed and isinstance(ruling.act, d.Skip):
            return "missed turn", ruling.rule, f"{racer} seems to have missed {stage}.", True
        if kind := self._kind(ruling, racer, stage):
            is_guess = kind in ("re-roll", "roll out of turn") and self._race.is_reconstructed
            rule = "G9" if kind == "roll entered by a host" else ruling.rule
            return kind, rule, ruling.message, is_guess or is_supposed
        if (
            self._last_roll
            and self._last_roll.who == ruling.who
            and self._is_double(self._last_roll, ruling)
        ):
            words = f"{racer} rolled twice at once, and the second counted for {stage}."
            return "likely double roll", "G5", words, True
        return None

    def _kind(self, ruling: Ruling, racer: str, stage: str) -> str | None:
        act = ruling.act
        if isinstance(act, Throw) and ruling.reason:
            return None if ruling.is_bystanders else self._misroll(ruling, racer, stage)
        if isinstance(act, Throw):
            return "roll entered by a host" if act.proxy else None
        if isinstance(act, Forgery):
            kind = "unclear roll" if act.doubt in UNCLEAR else "typed imitation"
            return {QUOTED: "quoted roll", NO_REQUEST: "edited post"}.get(act.doubt, kind)
        if ruling.reason:
            return "refused command"
        if isinstance(act, d.Rolled):
            return "roll entered by a host"
        if ruling.supposes(d.Retire):
            return "left the race"
        if isinstance(act, d.Skip | d.Away):
            return "missed turn"
        is_put_out = isinstance(act, d.Retire) and act.by_host
        return "correction" if is_put_out or isinstance(act, _CORRECTIONS) else None

    def _misroll(self, ruling: Ruling, racer: str, stage: str) -> str:
        # Further dice of one message were rolled before the first was seen.
        is_spare = self._last_roll is not None and self._last_roll.origin == ruling.origin
        if ruling.reason == "wrong-die" or is_spare:
            return "wrong die"
        if self._race.game.free_order:
            is_again = self._rolled_in.get(racer) == stage
        else:
            is_again = self._last_roll is not None and self._last_roll.who == ruling.who
        return "re-roll" if is_again else "roll out of turn"

    def _is_double(self, last: Ruling, ruling: Ruling) -> bool:
        """The roll that closed a round, and one more from that hand before anybody could know."""
        first, second = last.act, ruling.act
        if not (ruling.stands and isinstance(first, Throw) and isinstance(second, Throw)):
            return False
        is_at_once = first.dice == second.dice and ruling.origin.at - last.origin.at <= _AT_ONCE
        is_at_once &= ruling.origin.log in self._logs_with_seconds
        was_called = self._opened_on not in (0, ruling.origin.line)
        is_free_for_all = self._race.game.free_order and len(ruling.moment.owed) > 1
        is_next_stage = ruling.moment.stage != last.moment.stage
        return is_at_once and is_next_stage and is_free_for_all and not was_called


def _duty_skipped(ruling: Ruling, duty: str | None) -> str | None:
    """`duty` is the rule of one that was due."""
    if duty and (ruling.reason == "wrong-die" or ruling.supposes(d.Retire)):
        return duty
    for event in ruling.events:
        if event.is_breach and ruling.stands:
            return event.rule
    return None
