"""What a moderator should look at in a race, most serious first."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from adjudicator.games.play import OutOfTheRace
from adjudicator.games.prose import counted, listed, ordinal
from adjudicator.journal.journal import Journal, SeenPost
from adjudicator.race.acts import Forgery, Mend, Origin, Throw
from adjudicator.race.events import Repeated, Struck
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Order
from adjudicator.race.wording import CONFIRMED_LATE, name_of
from parsers import declarations as d
from parsers.declarations import dice_in
from parsers.messages import NO_REQUEST, QUOTED, UNCLEAR

KINDS = {
    "roll with no command": "A real roll follows a /roll, and the server saw none for these.",
    "logs disagree": "Two people's logs give one roll different values.",
    "typed imitation": "Chat was worded like a roll, but no die was rolled.",
    "edited post": "A post was changed. What was first seen is what counts.",
    "deleted post": "A post has gone. What was first seen still counts.",
    "roll in one log only": "A game's chat has a range, so an honest log can lack a roll.",
    "skipped duty": "The rules required something of a racer, and it was not done.",
    "re-roll": "A racer's first valid roll is final, so a further one changes nothing.",
    "roll out of turn": "A roll counts only while one is due from that racer.",
    "wrong die": "A roll counts only if it is made with the die that is due.",
    "unclear roll": "What a dice bot printed does not prove a roll. Nobody is blamed for it.",
    "likely double roll": "Two rolls came so close together that one may have been a slip.",
    "call confirmed late": "A host agreed that something said was a call, once the roll was known.",
    "left the race": "A racer's rolls stop before the finish.",
    "missed turn": "A turn went by with no roll from that racer.",
    "roll entered by a host": "These rest on the host's word, or on the host's dice.",
    "correction": "A host stepped in, as hosts may.",
    "refused command": "The command was not allowed just then, and changed nothing.",
    "unverified rolls": "This is a weakness of the server's dice, and says nothing of any racer.",
    "quoted roll": "A roll that is quoted from another post counts for nothing.",
    "bystander's roll": "Rolls by somebody who is not racing count for nothing.",
}
"""The most serious first, each with what it means to somebody who is named in one."""
_ORDER = list(KINDS)
_ROLLS = (Throw, d.Rolled)
_CORRECTIONS = (
    d.Undo | d.Disqualify | d.Finish | d.Abandon | d.StewardsResult | d.Void | d.Move | Mend
)


class Finding(Struct, frozen=True):
    kind: str
    race: int
    origin: Origin
    who: str
    rule: str
    message: str
    inferred: bool = False
    """The log suggests it, and does not show it."""
    ruling: int | None = None
    """The id of the ruling that it is about. A post may have changed that was never ruled on."""

    @property
    def listed_as(self) -> str:
        """A kind that is not listed is a game's own duty."""
        return self.kind if self.kind in KINDS else "skipped duty"

    @property
    def seriousness(self) -> int:
        """Lower is worse."""
        return _ORDER.index(self.listed_as)


def finding_on(
    ruling: Ruling, kind: str, who: str, rule: str, message: str, inferred: bool = False
) -> Finding:
    assert ruling.race
    return Finding(kind, ruling.race, ruling.origin, who, rule, message, inferred, ruling.id)


def throws(race: Race) -> list[tuple[Ruling, Throw]]:
    return [(ruling, ruling.act) for ruling in race.record if isinstance(ruling.act, Throw)]


def findings_in(race: Race, *, is_field_known: bool = True) -> list[Finding]:
    return [*_Inspector(race).findings(), *_in_bulk(race, is_field_known)]


def refusals_told(race: Race) -> Iterator[tuple[Ruling, str]]:
    """Each refusal in the words of a finding."""
    inspector = _Inspector(race)
    return ((r, inspector.told(r, racer)) for r, racer in inspector.rulings() if r.reason)


def changed_post(seen: SeenPost, race: Race, journal: Journal) -> Finding:
    kind = "deleted post" if seen.change in ("deleted", "missing") else "edited post"
    origin = Origin("chat", seen.at, seen.log, seen.line, link=seen.link)
    posts = journal.posts_between(journal.logs[seen.log], seen.acted_in, seen.acted_in)
    link = posts.get(seen.acted_in, seen).link
    ruling = next((it.id for it in race.record if link and it.origin.link == link), None)
    return Finding(kind, race.number, origin, seen.who, "G15", seen.report, ruling=ruling)


def unverified(race: Race) -> list[Ruling]:
    return [ruling for ruling, throw in throws(race) if ruling.stands and not throw.verified]


def _in_bulk(race: Race, is_field_known: bool) -> Iterator[Finding]:
    """What would drown the rest if it were listed line by line."""
    if rolls := unverified(race):
        words = f"{counted(len(rolls), 'roll')} counted in a wording that an emote can copy."
        yield finding_on(rolls[0], "unverified rolls", "", "G2", words)
    strays = defaultdict(list)
    for ruling, throw in throws(race):
        if ruling.is_bystanders:
            strays[ruling.who].append((ruling, str(throw.value)))
    role = "was not in the race" if is_field_known else "was taken for a bystander"
    for who, made in strays.items():
        words = f"{who} {role}, and rolled {listed([value for _, value in made])}."
        yield finding_on(made[0][0], "bystander's roll", who, "G2", words, not is_field_known)


def so_far(race: Race) -> str:
    """The result in words, with any racers who were still running."""
    out = [
        f"{ordinal(at)} {it.racer}" if at else f"{it.racer} {it.status}" for at, it in stopped(race)
    ]
    running = race.play.running if race.play and race.is_live else []
    return ", ".join([*out, *([f"{listed(running)} still running"] if running else [])])


def stopped(race: Race) -> Order:
    """Those who are no longer running."""
    return [it for it in race.order() if it[1].status != "running" or not race.is_live]


def the_roll(act: Throw | Forgery | d.Rolled) -> str:
    return f"{'an' if re.fullmatch('8.?|11|18', str(act.value)) else 'a'} {act.value}"


def in_stage(ruling: Ruling) -> str:
    return f" in {ruling.moment.stage}" if ruling.moment.stage else ""


def first_sentence(ruling: Ruling, race: Race) -> str:
    """What a ruling says of the act itself, without the advice or the consequences."""
    dotted = (name for name in (ruling.who, race.title, *race.entrants) if "." in name)
    names = "".join(f"{re.escape(name)}|" for name in dotted)  # "Dr. Slime" ends no sentence.
    found = re.match(rf"(?:{names}[^.]|\.(?! ))*+\.?", ruling.message)
    return found[0] if found else ""


def _decision(ruling: Ruling, racer: str) -> str:
    """What a host or a deadline did to the race."""
    who, when = ruling.who, in_stage(ruling)
    match ruling.act:
        case Throw() as roll:
            return f"{who} rolled {the_roll(roll)} for {racer}{when}, as their proxy."
        case d.Rolled() as roll:
            return f"{who} entered {the_roll(roll)} on a d{roll.sides} for {racer}{when}."
        case d.Skip() if ruling.origin.via == "inferred":
            return f"{racer} seems to have missed {ruling.moment.stage}."
        case d.Skip() if ruling.origin.via == "deadline":
            return f"{racer} ran out of time{when}."
        case d.Skip():
            return f"{who} skipped {racer}'s turn{when}."
        case d.Away():
            return f"{racer} went away{when}."
        case d.Retire() if ruling.origin.via == "inferred":
            return f"{racer} seems to have left{when}, or else a roll of theirs is in no log."
        case d.Retire():
            return f"{who} retired {racer}{when}."
        case d.Disqualify():
            return f"{who} disqualified {racer}."
        case d.StewardsResult():
            return f"{who} set the result, in place of the dice's."
        case d.Void():
            return f"{who} declared the race void."
        case d.Finish():
            return f"{who} ended the race{when}, and those still running were placed by distance."
        case d.Abandon():
            return f"{who} abandoned the race{when}."
    if isinstance(struck := next(iter(ruling.events), None), Struck):
        return f"{who} struck {listed(list(map(name_of, (struck.target, *struck.later))))}."
    return ruling.message


class _Inspector:
    """Sees each ruling beside what was owed before it."""

    def __init__(self, race: Race) -> None:
        self._race = race
        self._duties = race.game.duties
        self._last_roll: Ruling | None = None
        self._rolled_in: dict[str, str] = {}
        self._defaulters: set[str] = set()
        self._last_counted = {throw.racer: r.id for r, throw in throws(race) if r.stands}
        self._finishers = {p.racer for _, p in race.order() if p.status == "finished"}

    def findings(self) -> Iterator[Finding]:
        for ruling, racer in self.rulings():
            if oddity := self._oddity(ruling, racer):
                yield finding_on(ruling, oddity[0], racer or ruling.who, *oddity[1:])

    def rulings(self) -> Iterator[tuple[Ruling, str]]:
        """Each with the racer that it is about, and before it is taken note of."""
        for ruling in self._race.record:
            act = ruling.act
            racer = act.racer if isinstance(act, d.AboutRacer) else ""
            yield ruling, racer
            if not ruling.reason and isinstance(act, _ROLLS):  # It may be struck only later.
                self._last_roll, self._rolled_in[racer] = ruling, ruling.moment.stage

    def _oddity(self, ruling: Ruling, racer: str) -> tuple[str, str, str, bool] | None:
        """Its kind, rule and words, and whether it is inferred."""
        stage, due = ruling.moment.stage, ruling.moment.due
        duty = due.rule if due and due.rule in self._duties else None
        # With no commands, even the round that a roll was made in is an inference.
        is_guess = ruling.origin.via == "inferred" or (
            self._race.is_reconstructed and isinstance(ruling.act, Throw)
        )
        if racer in self._defaulters:
            if duty:
                return None  # It is the same omission, round after round.
        elif skipped := _duty_skipped(ruling, duty):
            self._defaulters.add(racer)
            words = f"{self.told(ruling, racer)} That was a {self._duties[skipped]}."
            return self._duties[skipped], skipped, words, is_guess
        if ruling.message.startswith(CONFIRMED_LATE):
            words = f"{racer}'s call counted only because a host confirmed it, after the roll."
            return "call confirmed late", "Q2", words, False
        if kind := self._kind(ruling, racer, stage):
            rule = "G9" if kind == "roll entered by a host" else ruling.rule
            return kind, rule, self.told(ruling, racer), is_guess
        again = next((event for event in ruling.events if isinstance(event, Repeated)), None)
        if again and ruling.stands and isinstance(ruling.act, Throw):
            both = listed([the_roll(again.first), the_roll(ruling.act)])
            words = f"{racer} rolled {both} at once. The second counted for {stage}."
            return "likely double roll", "G5", words, True
        return None

    def told(self, ruling: Ruling, racer: str) -> str:
        """What happened, in the past tense and with no advice."""
        act, who, when = ruling.act, ruling.who, in_stage(ruling)
        if isinstance(act, Throw) and (ruling.reason or not act.proxy):
            rolled = f"{who} rolled {the_roll(act)}"
            if not ruling.reason:
                return f"{rolled}{when}, and was put out of the race."
            return f"{rolled}{self._fault(ruling, act)}. It did not count."
        if isinstance(act, Forgery) and not act.doubt:
            return f"{racer} typed {the_roll(act)}{when}, and did not roll it. It did not count."
        if ruling.reason:
            what = (
                "What looked like a roll" if isinstance(act, Forgery) else f"A command of {who}'s"
            )
            return f"{what} was refused{when}: {first_sentence(ruling, self._race)}"
        return _decision(ruling, racer)

    def _fault(self, ruling: Ruling, throw: Throw) -> str:
        stage, due = ruling.moment.stage, ruling.moment.due
        if ruling.is_bystanders:
            return " as a bystander"
        if not stage:
            return " before the start"
        if due and dice_in(throw.dice)[1] not in due.dice:
            dice = listed([f"a d{sides}" for sides in due.dice], "or")
            return f" with {throw.dice} in {stage}, when {dice} was due"
        if self._is_out(ruling, throw.racer):
            return " after their race was over"
        if ruling.reason == "not-due" and self._misroll(ruling, throw.racer, stage) == "re-roll":
            return f" after their roll for {stage}"
        if ruling.reason == "not-due":
            return f" in {stage}, when no roll of theirs was due"
        return f" in {stage}: {first_sentence(ruling, self._race).removesuffix('.')}"

    def _is_out(self, ruling: Ruling, racer: str) -> bool:
        """Whether they have finished or gone. Between two rounds, the refusal does not say."""
        said = any(isinstance(event, OutOfTheRace) for event in ruling.events)
        is_last = self._last_counted.get(racer, ruling.id) < ruling.id
        return said or (is_last and not ruling.moment.is_mid_round and racer in self._finishers)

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
        if self._is_out(ruling, racer):
            return "roll out of turn"
        if self._race.game.free_order:
            is_again = self._rolled_in.get(racer) == stage
        else:
            is_again = self._last_roll is not None and self._last_roll.who == ruling.who
        return "re-roll" if is_again else "roll out of turn"


def _duty_skipped(ruling: Ruling, duty: str | None) -> str | None:
    """`duty` is the rule of one that was due."""
    if duty and (ruling.reason == "wrong-die" or ruling.supposes(d.Retire)):
        return duty
    for event in ruling.events:
        if event.is_breach and ruling.stands:
            return event.rule
    return None
