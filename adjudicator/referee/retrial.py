"""Rules on a race again, as if its log had always been as a host says that it was (G17).

A correction takes effect when it is given, so no other race is ruled on again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile
from operator import attrgetter

from msgspec.structs import replace

from adjudicator.journal.entries import Entry
from adjudicator.league.league import League
from adjudicator.league.players import Who
from adjudicator.race import events, refusals
from adjudicator.race.acts import (
    Act,
    Confirmed,
    Correction,
    Kept,
    Mend,
    Origin,
    TakenBack,
    Throw,
    Waited,
)
from adjudicator.race.race import Race
from adjudicator.race.result_only import ResultOnly
from adjudicator.race.rulings import Refused, Ruling
from adjudicator.race.sheet import Terms
from adjudicator.referee import awards, listener, mending
from adjudicator.referee.judge import Judge, Outcome
from parsers import declarations as d
from parsers.chat.round_calls import RoundCall

_JUDGED_AGAIN = RoundCall | d.AboutRacer | d.Start | d.Next | d.Resume | d.Finish | d.Abandon


class Retrial(Judge):
    """One race's entries, judged afresh under every correction that stands."""

    def __init__(
        self,
        race: Race,
        entries: Sequence[Entry],
        league: League,
        openers: dict[int, Who],
        *,
        notes_moments: bool,
    ) -> None:
        super().__init__(league, openers, notes_moments=notes_moments)
        self._old, self._new = race, race.afresh()
        self._new.record = [ruling for ruling in race.record if mending.is_fixed(ruling, race)]
        self._replaced = [ruling for ruling in race.record if not mending.is_fixed(ruling, race)]
        self._former = mending.by_entry(self._replaced)
        self._kept = {r.origin.entry: r for r in race.record if type(r.act) is Kept and r.stands}
        has_dice = not isinstance(race, ResultOnly)
        self._entries = [e for e in entries if has_dice or e.id in self._former]
        self._first_id = league.next_ruling_id
        self._struck: set[int] = set()
        self._in_time: set[int] = set()
        """The entries before which no turn is to run out."""
        self._rolls: dict[int, list[Entry]] = defaultdict(list)
        """The rolls that hosts have entered after each entry, the latest first."""
        self._confirmed: dict[int, tuple[Confirmed, Entry]] = {}

    def run(self, mend: d.AboutLine | None, entry: Entry) -> tuple[Race, events.RuledAgain]:
        """Takes one more correction. If it raises Refused, the league is as it was."""
        questions = self.league.questions
        asked = [q for q in questions.of(self._old.number) if q.state == "asked"]
        for question in (q for q in asked if not isinstance(q.act, d.GameAct)):
            questions.put(replace(question, state="dropped"))  # Unless it is asked again.
        if mend:
            self._weigh(mend, entry)
        for earlier in self._entries[::-1]:
            ruling = self._former.get(earlier.id)
            if ruling and not ruling.reason and isinstance(ruling.act, d.AboutLine):
                self._weigh(ruling.act, earlier)
        for each in self._with_deadlines():
            yes, answer = self._confirmed.get(each.id, (None, each))
            if yes and yes.kind == "call" and each.is_spoken:
                each.is_unsure, each.subject, each.is_confirmed_late = False, (), yes.is_late
            self._take(each)
            if yes and yes.kind == "round":
                self._close_round(answer, each.origin)
            self._enter_rolls_after(each.id, each.origin)
        rulings = [ruling for ruling in self._new.record if ruling.id >= self._first_id]
        roll = mending.by_entry(rulings).get(entry.id)
        if isinstance(mend, d.RolledAfter) and not (roll and roll.reason is None):
            self.league.unrecord(self._first_id, self._old)
            for question in asked:
                questions.put(question)
            raise refusals.roll_does_not_fit(roll)
        for ruling in self._replaced:
            ruling.replaced_by = self._first_id
        self.league.changes.amended += self._replaced
        own = mend.entry if type(mend) in (d.Strike, TakenBack) and mend else 0
        return self._new, _compared(self._replaced, rulings, own)

    def _weigh(self, mend: d.AboutLine, entry: Entry) -> None:
        """The latest correction is weighed first, since it may take an earlier one back."""
        if entry.id in self._struck:
            return
        if isinstance(mend, d.RolledAfter):
            roll = d.Rolled(mend.racer, mend.value, mend.sides)
            self._rolls[mend.entry].append(replace(entry, act=roll))
        elif isinstance(mend, Confirmed) and mend.kind != "double":
            self._confirmed[mend.entry] = mend, entry
        else:
            (self._in_time if type(mend) is d.StrikeDeadline else self._struck).add(mend.entry)
        if type(mend) is TakenBack:
            self._struck.update(self._repeats(mend.entry, entry))

    def _repeats(self, first: int, undo: Entry) -> Iterator[int]:
        """A command that was given twice is taken back whole, or the second would then count."""
        later = dropwhile(lambda entry: entry.id != first, self._entries)
        own, *others = [*takewhile(lambda entry: entry.id != undo.id, later)] or [undo]
        given = attrgetter("act", "speaker", "on_behalf")
        return (it.id for it in others if given(it) == given(own) and not it.has_counted)

    def _expire(self, entry: Entry) -> None:
        if entry.id not in self._in_time:
            super()._expire(entry)
            return
        for skip in self._replaced:
            if (skip.origin.via, skip.origin.entry) == ("deadline", entry.id):
                self._repeat(skip, self._first_id)
        if self._race and self._race.clock:
            self._race.clock.restart()

    def _with_deadlines(self) -> Iterator[Entry]:
        """Copies of the entries. Once the race seemed to be over, nobody could be late."""
        played = (e for e in self._entries if e.has_counted and type(e.act) in (Throw, d.Start))
        late = {r.origin.entry for r in self._replaced if r.origin.via == "deadline"}
        last = {*late, *(entry.id for entry in played)}
        end = max((at for at, entry in enumerate(self._entries) if entry.id in last), default=0)
        for at, entry in enumerate(self._entries):
            yield replace(entry, is_dated=entry.is_dated and (at <= end or self._old.is_live))

    def _take(self, entry: Entry) -> None:
        former, is_struck = self._former.get(entry.id), entry.id in self._struck
        is_mend = isinstance(entry.act, Mend) or (former and isinstance(former.act, Mend))
        is_idle = type(entry.act) is d.UndoAnything and not entry.has_counted
        if is_struck or is_mend or is_idle or not isinstance(entry.act, _JUDGED_AGAIN | Correction):
            self._again(replace(entry, act=Waited()))
            if former:
                self._repeat(former, self._first_id if is_struck else None)
        elif not (former and type(former.act) is d.Join and self._join_again(former, entry)):
            self._again(entry)
        if self._new.is_live and not is_struck and (kept := self._kept.get(entry.id)):
            self._repeat(kept)

    def _again(self, entry: Entry) -> None:
        self._judge(entry, self._new)
        self._new = self._race or self._new

    def _decide(self, act: Act, who: Who, origin: Origin) -> Outcome:
        act = self.league.names.as_stored(act, who.name)
        race, happened = self._race_for(act), []
        if type(act) is Throw:
            return act, self._throw(race, act, who, origin)
        if isinstance(act, d.GameAct):  # A die that a career waits for today was not for that then.
            raise refusals.no_race()
        if isinstance(act, Correction) or not race.is_live:
            self._check_host(who, act)
            act = mending.with_racers(act, race, self.league)
        if isinstance(act, d.Undo):
            race, struck = mending.undo(race, act.racer, self.league)
            self._race, act, happened = race, d.Undo(act.racer), [struck]
        act, more = self._in_race(race, act, who, origin)
        return act, [*happened, *more]

    def _starting_terms(self, race: Race, origin: Origin) -> Terms:
        return awards.starting_terms(race, origin, self.league, self._old)

    def _refuse(self, act: Act, who: Who, origin: Origin, refused: Refused) -> Ruling | None:
        """What was refused outside the race stays as it was."""
        is_inside = self._live_race and not isinstance(act, d.GameAct)
        return super()._refuse(act, who, origin, refused) if is_inside else None

    def _join_again(self, former: Ruling, entry: Entry) -> bool:
        """Repeats what careers said of a `!join` at the time. False if it is to be judged anew.

        G14: while a race is under way, its racers go by the names that they now have.
        """
        join = former.act
        assert isinstance(join, d.Join)
        heard = listener.listen(entry, self.league, self._new) if self._old.is_live else None
        was = name = join.racer or former.who
        if heard and isinstance(heard.act, d.Join):
            typed = entry.on_behalf or heard.act.racer or heard.who.name
            name = self.league.players.main_name(typed)
        is_renamed = name.casefold() != was.casefold()
        if not former.stands:
            by_career = former.reason and not former.rule.startswith("G")
            return bool(by_career and self._old.play and not is_renamed) and self._repeat(former)
        if is_renamed:
            # Another's `!join` may have the old name now, and then its stats too.
            for race in () if was in self._new.entrants else (self._old, self._new):
                own = race.terms.stats.items()
                stats = {name if racer == was else racer: it for racer, it in own}
                race.terms = replace(race.terms, stats=stats)
            words = former.message.replace(was, name, 1)
            former = replace(former, act=replace(join, racer=name), message=words)
        return self._repeat(former)

    def _repeat(self, ruling: Ruling, struck_by: int | None = None) -> bool:
        """Records a ruling again as it was. False if its act is no longer legal."""
        ruling = replace(ruling, id=self.league.next_ruling_id, struck_by=struck_by, is_new=True)
        try:
            if ruling.stands and not isinstance(ruling.act, Mend):
                self._new.apply(ruling.act, ruling.who, ruling.origin)
        except Refused:
            return False
        self.league.record(ruling, self._new)
        return True

    def _enter_rolls_after(self, entry: int, place: Origin) -> None:
        for roll in self._rolls.pop(entry, ()):
            self._put_in(roll, roll.act, place)
            self._enter_rolls_after(roll.id, place)

    def _close_round(self, answer: Entry, place: Origin) -> None:
        """Q5: those who still owe a roll miss the turn."""
        play = self._new.play
        called_in = play.round if play else 0
        for _ in self._new.entrants:
            if play and play.round == called_in and (owing := self._new.owed):
                self._put_in(answer, d.Skip(next(iter(owing))), place)
        if self._new.awaits_next:
            self._put_in(answer, d.Next(), place)

    def _put_in(self, correction: Entry, act: Act, place: Origin) -> None:
        """Rules on an act as if the host of a correction had made it at another place."""
        entry = replace(correction, act=act, reason="", time=place.at, is_dated=False)
        entry.speaker = replace(entry.speaker, is_host=True)
        entry.log = entry.log if entry.is_heard else place.log
        self._again(entry)


def _compared(before: Sequence[Ruling], after: Sequence[Ruling], own: int) -> events.RuledAgain:
    """What has changed, but for the correction's `own` entry. What has not is not told again."""

    def by_act(rulings: Sequence[Ruling]) -> dict[object, Ruling]:
        """One entry may have several racers skipped."""
        return {
            (r.origin.entry, r.act if type(r.act) is d.Skip else type(r.act)): r for r in rulings
        }

    was, now = by_act(before), by_act(after)
    revived, reworked = [], []
    for act, ruling in now.items():
        old = was.get(act)
        if old and _is_as_before(ruling, old):
            ruling.message, ruling.serial, ruling.is_new = old.message, old.serial, False
        if ruling.stands and not (old and old.stands):
            revived.append(ruling)
        elif (
            old
            and old.stands
            and ruling.stands
            and ruling.is_new
            and type(ruling.act) is not d.Join
        ):
            reworked.append(ruling)
    dropped = [
        old for act, old in was.items() if old.stands and not (act in now and now[act].stands)
    ]
    listed = (
        tuple(r for r in rulings if r.origin.entry != own and type(r.act) is not Kept)
        for rulings in (revived, dropped, reworked)
    )
    return events.RuledAgain("G17", *listed)


def _is_as_before(ruling: Ruling, old: Ruling) -> bool:
    """One that ends or corrects a race went on to say what that gave, which is not given again."""
    is_an_ending = any(type(event) is events.RaceOver for event in ruling.events)
    if is_an_ending or isinstance(ruling.act, Correction | d.Abandon):
        return old.message.startswith(ruling.message)
    return old.message == ruling.message
