"""The referee: rules on each entry of a journal in turn, and so derives the league from it."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from adjudicator.games.career import Deed
from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import HOST, Event
from adjudicator.journal.entries import Dismissal, Entry
from adjudicator.journal.journal import Journal
from adjudicator.journal.order import arrange
from adjudicator.league.league import League
from adjudicator.league.players import Obeyed, Who
from adjudicator.race import events, refusals, replay, wording
from adjudicator.race.acts import (
    Act,
    Forgery,
    Origin,
    Results,
    Throw,
    Waited,
    without_typed_words,
)
from adjudicator.race.race import Race
from adjudicator.race.rulings import Moment, Reason, Refused, Ruling
from adjudicator.referee import awards, listener, season_acts
from adjudicator.referee.listener import Heard
from parsers import declarations as d

_DEADLINE = Who("deadline", is_host=True)
_NO_MOMENT = Moment()
_OUTSIDE_RACES = season_acts.SeasonAct | d.GameAct | d.Ask | Results

Outcome = tuple[Act, Sequence[Event]]


class Referee:
    """Rules on one league's entries, in the journal's order."""

    def __init__(self, league: League, *, notes_moments: bool = True) -> None:
        """An audit needs to know how each race stood before each act, and nothing else does."""
        self.league = league
        self._notes_moments = notes_moments
        self.late_aliases: dict[int, int] = {}
        """The aliases that were given during a race, each with the entry that opened it."""
        self.dismissals: dict[int, Dismissal] = {}
        """The refused entries whose words may have been chatter, and are not to be kept."""
        self._openers: dict[str, Who] = {}
        self._entry: Entry
        self._race: Race | None = None

    def rule(self, entry: Entry) -> list[Ruling]:
        """The rulings on any turns that ran out before an entry, and on the entry itself."""
        league, self._entry, today = self.league, entry, self.league.settings
        race = league.race_opened_by(entry.about) if entry.about else league.race_in(entry.channel)
        self._race, league.settings = race, entry.settings
        entry.ruling = league.next_ruling_id
        try:
            is_timed = race and race.clock and entry.is_dated and entry.via != "terminal"
            rulings = list(self._expire(entry)) if is_timed else []
            if ruling := self._hear(entry):
                rulings.append(ruling)
            entry.verdict = "" if ruling is None else "refused" if ruling.reason else "counted"
        finally:
            league.settings = today
        return rulings

    @property
    def _live_race(self) -> Race | None:
        return self._race if self._race and self._race.is_live else None

    def _expire(self, entry: Entry) -> Iterator[Ruling]:
        """G12: skips, in order, every turn that had certainly run out before an entry."""
        while self._race and (late := self._race.first_late(entry.origin)):
            racer, at = late
            origin = Origin("deadline", at, entry.log, entry.line - entry.is_heard, "", entry.id)
            ruling = self._rule(Heard(_DEADLINE, d.Skip(racer)), origin)
            assert ruling is not None and ruling.stands
            yield ruling

    def _hear(self, entry: Entry) -> Ruling | None:
        if type(entry.act) is Waited:
            return None
        if dismissal := entry.dismissal:
            who = self.league.players.who(entry.speaker, entry.settings, self._live_race)
            refused = Refused(dismissal.reason, dismissal.rule, dismissal.message)
            return self._refuse(entry.act, who, entry.origin, refused)
        heard = listener.listen(entry, self.league, self._live_race)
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
            message = wording.describe(act, who.name, origin, race, happened)
            rule = happened[0].rule if is_own else "G12"
            ruling = self._record(act, who.name, origin, race, rule, message, None, happened)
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
        opener = None if is_opening else self._openers.get(self._entry.channel)
        obeyed = self.league.players.check_host(who, self.league.settings, opener)
        return (obeyed,) if obeyed else ()

    @property
    def _is_busy(self) -> bool:
        """Whether the channel has a race that stops another from opening."""
        return self._live_race is not None and self._lapsed_race is None

    def _decide(self, heard: Heard, origin: Origin) -> Outcome:
        act, who, race, league = heard.act, heard.who, self._race, self.league
        if type(act) is Throw and race:
            return act, self._apply(race, act, who, origin)
        act = league.names.as_stored(act, who.name)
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
            is_named = bool(self._entry.about)
            outcome = season_acts.decide(act, who, origin, league, race, is_named=is_named)
            is_in_hand = self._is_busy or (self._live_race and origin.via == "terminal")
            if (
                isinstance(act, d.Alias | d.Unalias)
                and race
                and is_in_hand
                and not self._entry.before
            ):
                self.late_aliases[origin.entry] = race.origin.entry
            return outcome
        if race is None or not race.accepts(act):
            raise refusals.no_race()
        return self._in_race(race, act, who, origin)

    def _in_race(self, race: Race, act: Act, who: Who, origin: Origin) -> Outcome:
        league, players = self.league, self.league.players
        match act:
            case d.Join():
                name = act.racer or who.name
                racer = listener.entrant(name, league, race) or players.main_name(name)
                return awards.enter(race, replace(act, racer=racer), who.name, origin, league)
            case d.Undo():
                return self._undo(race, act, who, origin)
            case d.Start() if race.status == "open":
                race.terms = awards.starting_terms(race, origin, league)
            case d.AboutRacer():
                act = self._about_entrant(race, act, who)
        if race.is_live:
            return act, self._apply(race, act, who, origin)
        happened = race.apply(act, who.name, origin)
        return act, [*happened, *awards.settle_again(race, origin, league)]

    def _apply(self, race: Race, act: Act, who: Who, origin: Origin) -> list[Event]:
        happened = race.apply(act, who.name, origin)
        if not race.is_live:
            happened += awards.settle(race, origin, self.league)
        return happened

    def _open(self, act: d.Open, who: Who, origin: Origin) -> Outcome:
        if self._race and self._is_busy:
            raise refusals.race_under_way(self._race.title)
        league, game, channel = self.league, GAMES[act.game], self._entry.channel
        number = league.number_for(origin.entry)
        with refusals.by_rules_of(game, "unclear"):
            act, remarks = game.prepare(act, league.settings.of_game(game.name)[1])
            self._race = Race(number, channel, act, who.name, origin, league.terms(game.name))
        league.take_number(number)
        league.put_race(self._race)
        season_acts.remember_season(league)
        self._openers[channel] = who
        return act, [events.Accepted("G1"), *remarks]

    def _undo(self, race: Race, act: d.Undo, who: Who, origin: Origin) -> Outcome:
        act = d.Undo(act.racer and self._named(race, act.racer, or_host=True))
        self._race, struck = replay.undo(race, act.racer)
        try:
            awards.take_back(race, origin, self.league)
        except Refused:
            self._race = race
            raise
        self.league.put_race(rebuilt := self._race)
        for ruling in struck:
            ruling.struck_by = self.league.next_ruling_id
        event = events.Struck("G8", struck[0], tuple(struck[1:]))
        return act, [event, *self._apply(rebuilt, act, who, origin)]

    def _about_entrant(self, race: Race, act: d.AboutRacer, who: Who) -> Act:
        """A command is about the speaker, unless a host names somebody."""
        own = listener.entrant(who.name, self.league, race) or who.name
        if not act.racer:
            return replace(act, racer=own)
        hosts_die = isinstance(act, d.Rolled) and race.wants(HOST, f"d{act.sides}")
        try:
            self._check_host(who, act)
        except Refused:
            if (named := self._exactly(race, act.racer)) == own:
                return replace(act, racer=own)
            if named:
                raise
            raise refusals.names_nobody() from None
        racer = HOST if hosts_die else self._named(race, act.racer, or_host=False)
        return d.Retire(racer, by_host=True) if type(act) is d.Retire else replace(act, racer=racer)

    def _named(self, race: Race, name: str, *, or_host: bool) -> str:
        """The entrant whom a host names, by their name, their mount's, or a part of their name."""
        is_host = or_host and (name == HOST or listener.is_host(name, self.league, race))
        if is_host and not listener.entrant(name, self.league, race):
            return HOST
        if exact := self._exactly(race, name):
            return exact
        fitting = self.league.players.fitting(name, race.entrants)
        return refusals.only(name, fitting, list(race.entrants), "this race", "G2")

    def _exactly(self, race: Race, name: str) -> str | None:
        """The entrant with this name, or else with the only mount of this name."""
        riders = [e.racer for e in race.entrants.values() if e.mount.casefold() == name.casefold()]
        only_rider = riders[0] if len(riders) == 1 else None
        return listener.entrant(name, self.league, race) or only_rider

    def _refuse(self, act: Act, who: Who, origin: Origin, refused: Refused) -> Ruling:
        race, message, reason = self._live_race, refused.message, refused.reason
        why = [refused.why] if refused.why else []
        is_stranger = isinstance(act, Throw) and reason == "not-entered"
        if race and is_stranger and (hint := listener.alias_hint(who.name, race)):
            message, why = f"{who.name} is not in this race. {wording.alias_hint(hint)}", [hint]
        if origin.via == "chat" and not (
            who.is_host or listener.is_host(who.name, self.league, race)
        ):
            act, typed = without_typed_words(act), act
            if act != typed and not self._may_yet_count(typed, refused):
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


def rule_on(journal: Journal, new_league: Callable[[], League]) -> League:
    """The league that a whole journal in memory gives."""
    while True:
        referee = Referee(new_league())
        entries = arrange(journal.entries.values(), journal.logs, journal.logs, 1)
        for entry in entries:
            referee.rule(entry)
        if not journal.put_first(referee.late_aliases, entries):
            return referee.league
