"""The referee: rules on each entry of a journal in turn, and so derives the league from it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from adjudicator.games.career import Deed
from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import HOST, Event
from adjudicator.journal.entries import Dismissal, Entry
from adjudicator.journal.journal import Journal
from adjudicator.journal.order import arrange
from adjudicator.journal.passages import CloseCalls
from adjudicator.league.league import League
from adjudicator.league.players import Obeyed, Who
from adjudicator.race import events, refusals, wording
from adjudicator.race.acts import (
    Act,
    Correction,
    Forgery,
    Kept,
    Origin,
    Results,
    Throw,
    Waited,
    without_typed_words,
)
from adjudicator.race.race import Race
from adjudicator.race.rulings import Moment, Reason, Refused, Ruling
from adjudicator.referee import awards, listener, mending, season_acts
from adjudicator.referee.listener import Heard
from parsers import declarations as d

_DEADLINE = Who("deadline", is_host=True)
_NO_MOMENT = Moment()
_OUTSIDE_RACES = season_acts.SeasonAct | d.GameAct | d.Ask | Results

Outcome = tuple[Act, list[Event]]


class Referee:
    """Rules on one league's entries, in the journal's order."""

    def __init__(
        self,
        league: League,
        earlier: Callable[[int], list[Entry]] = lambda race: [],
        *,
        notes_moments: bool = True,
    ) -> None:
        """`earlier` gives a race's entries that were ruled on before this referee began.

        An audit needs to know how each race stood before each act, and nothing else does.
        """
        self.league = league
        self._earlier = earlier
        self._notes_moments = notes_moments
        self.late_aliases: dict[int, int] = {}
        """The aliases that were given during a race, each with the entry that opened it."""
        self.dismissals: dict[int, Dismissal] = {}
        """The refused entries whose words may have been chatter, and are not to be kept."""
        self._entries: dict[int, list[Entry]] = defaultdict(list)
        self._openers: dict[int, Who] = {}
        """Both are by race."""
        self._retried: Race | None = None
        """The race as it was, if this referee is only to rule on that again."""
        self._entry: Entry
        self._race: Race | None = None

    def rule(self, entry: Entry) -> list[Ruling]:
        """The rulings on an entry, on any turns that ran out before it, and on what it changes."""
        league, rulings = self.league, self.league.changes.rulings
        race = league.race_numbered(entry.about) if entry.about else league.race_in(entry.channel)
        entry.ruling, first = league.next_ruling_id, len(rulings)
        ruling = self._judge(entry, race)
        entry.verdict = "" if ruling is None else "refused" if ruling.reason else "counted"
        made = rulings[first:]
        entry.race = made[-1].race or made[0].race if made else None
        if race and not (entry.race or entry.has_counted or entry.about or entry.via == "terminal"):
            entry.race = race.number  # It may count yet, if the race turns out not to be over.
        if entry.race:
            self._entries[entry.race].append(entry)
        return made

    def _judge(self, entry: Entry, race: Race | None) -> Ruling | None:
        league, today = self.league, self.league.settings
        self._entry, self._race, league.settings = entry, race, entry.settings
        try:
            if race and race.clock and entry.is_dated and entry.via != "terminal":
                self._expire(entry)
            return self._hear(entry)
        finally:
            league.settings = today

    @property
    def _live_race(self) -> Race | None:
        return self._race if self._race and self._race.is_live else None

    def _expire(self, entry: Entry) -> None:
        """G12: skips, in order, every turn that had certainly run out before an entry."""
        while self._race and (late := self._race.first_late(entry.origin)):
            racer, at = late
            origin = Origin("deadline", at, entry.log, entry.line - entry.is_heard, "", entry.id)
            ruling = self._rule(Heard(_DEADLINE, d.Skip(racer)), origin)
            assert ruling is not None and ruling.stands

    def _hear(self, entry: Entry) -> Ruling | None:
        if type(entry.act) is Waited:
            return None
        if dismissal := entry.dismissal:
            who = self.league.players.who(entry.speaker, entry.settings, self._live_race)
            refused = Refused(dismissal.reason, dismissal.rule, dismissal.message)
            return self._refuse(entry.act, who, entry.origin, refused)
        heard = listener.listen(entry, self.league, self._live_race)
        if heard and self._retried and isinstance(heard.act, d.GameAct):
            return None  # A die that a career is waiting for today was not for that then.
        if heard and type(heard.act) is Throw and (race := self._lapsed_race):
            if heard.act.racer not in race.entrants:
                return None
            heard = replace(heard, objection=heard.objection or refusals.lapsed(race.title))
        return self._rule(heard, entry.origin) if heard else None

    @property
    def _lapsed_race(self) -> Race | None:
        race, entry = self._race, self._entry
        if race and race.has_lapsed(entry.time) and race.is_live:
            is_vouched_for = entry.speaker.is_host and entry.is_heard
            return None if is_vouched_for or race.is_reconstructed else race
        return None

    def _rule(self, heard: Heard, origin: Origin) -> Ruling | None:
        """Gives None for speech that cannot be acted on now: that was only chatter."""
        who, act, league, entry = heard.who, heard.act, self.league, self._entry
        is_own = origin.via != "deadline"
        moment = self._race.moment if self._race and self._notes_moments else _NO_MOMENT
        try:
            if heard.objection:
                raise heard.objection
            obeyed = self._check_host(who, act) if entry.is_for_hosts and is_own else ()
            act, happened = self._decide(heard, origin)
        except Refused as refused:
            if entry.is_spoken and is_own and not isinstance(refused, refusals.NoAccount):
                return None
            ruling = self._refuse(act, who, origin, refused)
        else:
            if (who.facts or heard.mentioned or obeyed) and not isinstance(act, d.Ask):
                league.note(*who.facts, *heard.mentioned, *obeyed)
            if type(entry.act) is not Throw:  # Even a die that is for a career shows no account.
                self._note_names(who, act, happened)
            is_outside = type(act) is not Throw and isinstance(act, _OUTSIDE_RACES)
            race = None if is_outside else self._race
            message = wording.describe(act, who.name, origin, race, happened, entry.reason * is_own)
            rule = happened[0].rule if is_own else "G12"
            ruling = self._record(act, who.name, origin, race, rule, message, None, happened)
        if ruling:
            ruling.moment = moment
        return ruling

    def _note_names(self, who: Who, act: Act, happened: Sequence[Event]) -> None:
        players = self.league.players
        if claim := players.seen_under_account(who):
            self.league.note(claim)
        named = [event.racer for event in happened if isinstance(event, Deed)]
        if isinstance(act, d.Join | d.GameAct):
            self.league.note(
                *players.named_by(who, [act.racer] if isinstance(act, d.Join) else named)
            )

    def _check_host(self, who: Who, act: Act) -> tuple[Obeyed, ...]:
        is_opening = isinstance(act, d.Open) and not self._is_busy
        opener = self._openers.get(self._race.number) if self._race and not is_opening else None
        obeyed = self.league.players.check_host(who, self.league.settings, opener)
        return (obeyed,) if obeyed else ()

    @property
    def _is_busy(self) -> bool:
        """Whether the channel has a race that stops another from opening."""
        return self._live_race is not None and self._lapsed_race is None

    def _decide(self, heard: Heard, origin: Origin) -> Outcome:
        act, who, race, league = heard.act, heard.who, self._race, self.league
        if type(act) is Throw and race:
            happened = race.apply(act, who.name, origin)
            return act, happened if race.is_live else [*happened, *self._settle(race, origin)]
        if self._entry.about and not race:
            raise refusals.no_such_race(self._entry.about, league.last_race_number)
        match act:
            case Forgery():
                raise refusals.forged(act)
            case d.Malformed():
                raise refusals.malformed(act)
            case d.Ask():
                return act, [events.Accepted("G5" if act.topic == "status" else "C2")]
            case d.Open():
                return self._open(act, who, origin)
            case d.GameAct():
                return act, awards.decide(act, who, origin, league, race)
            case Results():
                return act, season_acts.add_results(act, origin, league)
        if isinstance(act, season_acts.SeasonAct):
            outcome = season_acts.decide(act, who, league, race, is_named=bool(self._entry.about))
            is_in_hand = self._is_busy or (self._live_race and origin.via == "terminal")
            if (
                isinstance(act, d.Alias | d.Unalias)
                and race
                and is_in_hand
                and not self._entry.before
            ):
                self.late_aliases[origin.entry] = race.origin.entry
            return outcome
        if race is None:
            raise refusals.no_race()
        if not race.accepts(act):
            raise refusals.is_over(race.title, race.status, act)
        if isinstance(act, Correction) or not race.is_live:
            return self._correct(race, act, who, origin)
        act, happened = self._in_race(race, act, who, origin)
        return act, happened if race.is_live else [*happened, *self._settle(race, origin)]

    def _in_race(self, race: Race, act: Act, who: Who, origin: Origin) -> Outcome:
        league, players = self.league, self.league.players
        match act:
            case d.Join():
                name = act.racer or who.name
                racer = listener.entrant(name, league, race) or players.main_name(name)
                return awards.enter(race, replace(act, racer=racer), who.name, origin, league)
            case d.Start() if race.status == "open":
                race.terms = awards.starting_terms(race, origin, league, self._retried)
            case d.AboutRacer():
                act = self._about_entrant(race, act, who)
        return act, race.apply(act, who.name, origin)

    def _settle(self, race: Race, origin: Origin, *, was_live: bool = True) -> Sequence[Event]:
        if self._retried or (was_live and race.is_live):
            return ()
        return awards.settle(race, origin, self.league, was_live=was_live)

    def _correct(self, race: Race, act: Act, who: Who, origin: Origin) -> Outcome:
        """Takes a host's act that may change a race that is over, and says what it changes."""
        league, before, was_live = self.league, race.results, race.is_live
        self._check_host(who, act)
        act, happened = mending.resolved(act, race, league, is_retrial=bool(self._retried))
        if isinstance(act, d.AboutLine):
            entries = [*self._earlier(race.number), *self._entries[race.number]]
            retrial = mending.Retrial(race, entries, league, partial(self._judge_again, race))
            race, changes = retrial.run(act, self._entry)
            happened.append(changes)
        elif isinstance(act, d.Undo):
            race, struck = mending.undo(race, act.racer, league)
            happened.append(struck)
        act, more = self._in_race(race, act, who, origin)
        self._race = race
        if self._retried:
            return act, happened + more
        league.put_race(race)
        race.uncorrected = race.uncorrected or before
        reopens = type(act) is d.Resume or (type(act) is d.Undo and league.is_latest(race))
        if before and race.is_live and not reopens:
            kept = Kept(tuple(before))
            race.apply(kept, who.name, origin)
            self._record(kept, who.name, origin, race, "G17", wording.kept(race), None, ())
        happened += more
        happened += mending.consequences(happened[0].rule, before, race)
        return act, [*happened, *self._settle(race, origin, was_live=was_live)]

    def _judge_again(self, retried: Race, entry: Entry, race: Race) -> Race:
        again = Referee(self.league, notes_moments=self._notes_moments)
        again._retried, again._openers = retried, self._openers
        again._judge(entry, race)
        return again._race or race

    def _open(self, act: d.Open, who: Who, origin: Origin) -> Outcome:
        if self._race and self._is_busy:
            raise refusals.race_under_way(self._race.title)
        league, game, channel = self.league, GAMES[act.game], self._entry.channel
        number = league.number_for(origin.entry)
        with refusals.by_rules_of(game, "unclear"):
            act, remarks = game.prepare(act, league.settings.of_game(game.name)[1])
            self._race = Race(number, channel, act, who.name, origin, league.terms(game.name))
        league.take_number(number)
        league.put_race(self._race, is_new=True)
        season_acts.remember_season(league)
        self._openers[number] = who
        return act, [events.Accepted("G1"), *remarks]

    def _about_entrant(self, race: Race, act: d.AboutRacer, who: Who) -> Act:
        """A command is about the speaker, unless a host names somebody."""
        own = listener.entrant(who.name, self.league, race) or who.name
        if not act.racer:
            return replace(act, racer=own)
        hosts_die = isinstance(act, d.Rolled) and race.wants(HOST, f"d{act.sides}")
        try:
            self._check_host(who, act)
        except Refused:
            if (named := listener.exactly(act.racer, self.league, race)) == own:
                return replace(act, racer=own)
            if named:
                raise
            raise refusals.names_nobody() from None
        racer = HOST if hosts_die else listener.named(act.racer, self.league, race)
        return d.Retire(racer, by_host=True) if type(act) is d.Retire else replace(act, racer=racer)

    def _refuse(self, act: Act, who: Who, origin: Origin, refused: Refused) -> Ruling | None:
        race, message, reason = self._live_race, refused.message, refused.reason
        if self._retried and not race:
            return None
        why = [refused.why] if refused.why else []
        is_stranger = isinstance(act, Throw) and reason == "not-entered"
        if race and is_stranger and (hint := listener.alias_hint(who.name, race)):
            message, why = f"{who.name} is not in this race. {wording.alias_hint(hint)}", [hint]
        if origin.via == "chat" and not (
            who.is_host or listener.is_host(who.name, self.league, race)
        ):
            act, typed = without_typed_words(act), act
            if (act != typed or self._entry.reason) and not self._may_yet_count(typed, refused):
                self.dismissals[origin.entry] = Dismissal(reason, refused.rule, message)
        return self._record(act, who.name, origin, race, refused.rule, message, reason, why)

    def _may_yet_count(self, act: Act, refused: Refused) -> bool:
        """Whether an earlier log, which the league does not have yet, could make it legal."""
        if refused.reason == "not-host" or not isinstance(act, d.Join | d.GameAct):
            return False
        race = self._race
        if refused.rule != "G1" or not (race and race.origin.log == self._entry.log):
            return True
        return any(ruling.reason and isinstance(ruling.act, d.Open) for ruling in race.record)

    def _record(
        self,
        act: Act,
        who: str,
        origin: Origin,
        race: Race | None,
        rule: str,
        message: str,
        reason: Reason | None,
        happened: Sequence[Event],
    ) -> Ruling:
        league, number = self.league, race.number if race else None
        message, events = league.with_prefix(message), tuple(happened)
        ruling = Ruling(
            league.next_ruling_id, origin, who, act, number, rule, message, reason, events
        )
        ruling.is_imported = self._entry.is_imported
        league.record(ruling, race)
        return ruling


def rule_on(
    journal: Journal, new_league: Callable[[], League], calls: CloseCalls | None = None
) -> League:
    """The league that a whole journal in memory gives."""
    while True:
        referee = Referee(new_league())
        entries = arrange(journal.entries.values(), journal.logs, journal.logs, 1, calls)
        for entry in entries:
            referee.rule(entry)
        if not journal.put_first(referee.late_aliases, entries):
            return referee.league
