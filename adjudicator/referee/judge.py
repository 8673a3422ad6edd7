"""Judges one entry in one race: whose act it is, whether they may, and what it does there."""

from collections.abc import Sequence

from msgspec.structs import replace

from adjudicator.games.career import Deed
from adjudicator.games.play import HOST, Event
from adjudicator.games.prose import addressed
from adjudicator.journal.entries import Dismissal, Entry
from adjudicator.league.league import League
from adjudicator.league.players import Obeyed, Who
from adjudicator.race import events, refusals, wording
from adjudicator.race.acts import (
    Act,
    Forgery,
    Origin,
    Results,
    Revoked,
    Throw,
    Waited,
    without_typed_words,
)
from adjudicator.race.race import Race
from adjudicator.race.rulings import Moment, Reason, Refused, Ruling
from adjudicator.race.sheet import Terms
from adjudicator.referee import asking, awards, listener, stand_ins
from adjudicator.referee.listener import Heard
from adjudicator.referee.season_acts import SeasonAct
from parsers import declarations as d

_DEADLINE = Who("deadline", is_host=True)
OUTSIDE_RACES = SeasonAct | d.GameAct | d.Ask | d.Answer | Results | Revoked
PLAYED = frozenset((Throw, d.Join, d.Start, d.Call))
"""The acts that are only ever part of a race. They are most acts, and need no sorting."""

_ForATurn = d.Rolled | d.Skip | d.Proxy
Outcome = tuple[Act, list[Event]]


class Judge:
    """What a first ruling and a retrial have in common. Each says how an act is decided."""

    def __init__(self, league: League, openers: dict[int, Who], *, notes_moments: bool) -> None:
        """An audit needs to know how each race stood before each act, and nothing else does."""
        self.league = league
        self._openers = openers
        """Who opened each race."""
        self._notes_moments = notes_moments
        self.dismissals: dict[int, Dismissal] = {}
        """The refused entries whose words may have been chatter, and are not to be kept."""
        self._entry: Entry
        self._race: Race | None = None

    def _decide(self, act: Act, who: Who, origin: Origin) -> Outcome:
        """The act with its names worked out, and what it has done. Raises Refused."""
        raise NotImplementedError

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

    @property
    def _lapsed_race(self) -> Race | None:
        race, entry = self._race, self._entry
        if race and race.pace.has_lapsed(entry.time) and race.is_live:
            is_vouched_for = entry.speaker.is_host and entry.is_heard
            return None if is_vouched_for or race.is_reconstructed else race
        return None

    @property
    def _is_busy(self) -> bool:
        """Whether the channel has a race that stops another from opening."""
        return self._live_race is not None and self._lapsed_race is None

    def _expire(self, entry: Entry) -> None:
        """G12: skips, in order, every turn that had certainly run out before an entry."""
        games = self.league.games
        while self._race and (late := self._race.first_late(entry.origin)):
            racer, at = late
            origin = Origin("deadline", at, entry.log, entry.line - entry.is_heard, "", entry.id)
            act, happened = self._decide(d.Skip(racer), _DEADLINE, origin)
            message = wording.describe(act, _DEADLINE.name, origin, self._race, games, happened)
            self._record(act, _DEADLINE.name, origin, self._race, "G12", message, None, happened)

    def _hear(self, entry: Entry) -> Ruling | None:
        if type(entry.act) is Waited:
            return None
        if dismissal := entry.dismissal:
            who = self.league.players.who(entry.speaker, entry.settings, self._live_race)
            refused = Refused(dismissal.reason, dismissal.rule, dismissal.message)
            return self._refuse(entry.act, who, entry.origin, refused)
        heard = listener.listen(entry, self.league, self._live_race)
        if heard is None:
            return None
        if heard.is_unsure:
            if (isinstance(heard.act, d.GameAct) or self._is_busy) and not heard.objection:
                asking.about_speech(heard.act, heard.who, entry.origin, self.league, self._race)
            return None
        if type(heard.act) is Throw and (race := self._lapsed_race):
            if heard.act.racer not in race.entrants:
                return None
            heard = replace(heard, objection=heard.objection or refusals.lapsed(race.title))
        return self._rule(heard, entry)

    def _rule(self, heard: Heard, entry: Entry) -> Ruling | None:
        who, act, league, origin = heard.who, heard.act, self.league, entry.origin
        before = self._race if self._notes_moments else None
        stage, owed = (before.stage, {**before.owed}) if before else ("", {})
        try:
            if heard.objection:
                raise heard.objection
            obeyed, actor = self._check_host(who, act) if entry.is_for_hosts else (), who
            if typed := entry.on_behalf:
                actor = listener.player_for(typed, act, who.place, league, self._live_race)
            act, happened = self._decide(act, actor, origin)
        except Refused as refused:
            ruling = self._refuse(act, who, origin, refused)
        else:
            if (who.facts or heard.mentioned or obeyed) and not isinstance(act, d.Ask):
                league.note(*who.facts, *heard.mentioned, *obeyed)
            if type(entry.act) is not Throw:  # Even a die that is for a career shows no account.
                self._note_names(who, act, happened)
            elif type(act) is d.Join:
                self._note_names(replace(who, by_account=False), act, happened)
            is_outside = type(act) not in PLAYED and isinstance(act, OUTSIDE_RACES)
            race, name = None if is_outside else self._race, actor.name
            message = wording.describe(
                act, name, origin, race, league.games, happened, entry.reason
            )
            if typed or entry.is_confirmed_late:
                mark = wording.entered_by(who.name) if typed else wording.CONFIRMED_LATE
                message = f"{mark} {message}"
            ruling = self._record(
                act, name, origin, race, happened[0].rule, message, None, happened
            )
        if ruling and before:
            due = owed.get(act.racer) if isinstance(act, d.AboutRacer) else None
            ruling.moment = Moment(stage, due, bool(owed))
        return ruling

    def _note_names(self, who: Who, act: Act, happened: Sequence[Event]) -> None:
        league = self.league
        if claim := league.players.seen_under_account(who):
            league.note(claim)
        if type(act) is d.Join:
            league.note(*league.players.named_by(who, [act.racer]))
        elif isinstance(act, d.GameAct):
            named = (event.racer for event in happened if isinstance(event, Deed))
            league.note(*league.players.named_by(who, named))

    def _check_host(self, who: Who, act: Act) -> tuple[Obeyed, ...]:
        is_opening = isinstance(act, d.Open) and not self._is_busy
        opener = self._openers.get(self._race.number) if self._race and not is_opening else None
        obeyed = self.league.players.check_host(who, self.league.settings, opener)
        return (obeyed,) if obeyed else ()

    # Acts in a race

    def _race_for(self, act: Act) -> Race:
        """The race in hand. Raises Refused if the act can be no part of it."""
        if isinstance(act, Forgery):
            raise refusals.forged(act)
        if self._race is None:
            raise refusals.no_race()
        if not self._race.accepts(act):
            raise refusals.is_over(self._race.title, self._race.status, act)
        return self._race

    def _throw(self, race: Race, throw: Throw, who: Who, origin: Origin) -> list[Event]:
        happened = race.apply(throw, who.name, origin)
        if type(happened[-1]) is events.Repeated and not race.is_reconstructed:
            asking.about_double(throw, origin, self.league, race)
        return happened

    def _in_race(self, race: Race, act: Act, who: Who, origin: Origin) -> Outcome:
        match act:
            case d.Join():
                return self._join(race, act, who, origin)
            case d.Start() if race.status == "open":
                race.put_under(self._starting_terms(race, origin))
            case d.AboutRacer():
                act = self._about_entrant(race, act, who)
                if isinstance(act, _ForATurn) and origin.via in ("chat", "terminal"):
                    return self._stand_in(race, act, who, origin)
        return act, race.apply(act, who.name, origin)

    def _stand_in(self, race: Race, act: _ForATurn, who: Who, origin: Origin) -> Outcome:
        if needless := stand_ins.needless(act, self._entry, race):
            return needless, race.apply(needless, who.name, origin)
        happened = race.apply(act, who.name, origin)
        if stand_ins.missed_turn(act.racer, self._entry, race):
            asking.about_double(act, origin, self.league, race)
        return act, happened

    def _starting_terms(self, race: Race, origin: Origin) -> Terms:
        return awards.starting_terms(race, origin, self.league, None)

    def _join(self, race: Race, join: d.Join, who: Who, origin: Origin) -> Outcome:
        league, name = self.league, join.racer or who.name
        racer = listener.entrant(name, league, race) or league.players.main_name(name)
        if not (join.racer or self._entry.on_behalf or racer in race.entrants):
            if race.play:
                raise refusals.entries_closed(race.title, racer, race.play.takes_latecomers)
            if race.opening.heats and not league.players.find(racer, race.opening.racers):
                raise refusals.not_through(race.title, racer)
        join, happened = awards.enter(race, replace(join, racer=racer), who.name, origin, league)
        asking.about_newcomer(join, who, origin, league, race)
        return join, happened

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

    # Rulings

    def _refuse(self, act: Act, who: Who, origin: Origin, refused: Refused) -> Ruling | None:
        race, entry, league = self._live_race, self._entry, self.league
        message, reason = refused.message, refused.reason
        is_stranger = race and reason == "not-entered" and not entry.is_for_hosts
        if race and is_stranger and (guess := asking.about_stranger(act, who, entry, league, race)):
            message = refusals.not_entered(who.name, can_join=False, may_be=guess).message
        is_hosts = who.is_host or listener.is_host(who.name, league, race)
        if is_players := origin.via == "chat" and not is_hosts:
            act, typed = without_typed_words(act), act
            has_words = act != typed or entry.reason or entry.on_behalf
            if has_words and not self._may_yet_count(typed, refused):
                self.dismissals[origin.entry] = Dismissal(reason, refused.rule, message)
        racer = (act.racer if isinstance(act, d.AboutRacer) else "") or who.name * is_players
        if racer not in ("", HOST) and (is_players or reason != "not-entered"):
            message = addressed(message, racer)
        why = [refused.why] if refused.why else []
        return self._record(act, who.name, origin, race, refused.rule, message, reason, why)

    def _may_yet_count(self, act: Act, refused: Refused) -> bool:
        """Whether an earlier log, which the league does not have yet, could make it legal."""
        if refused.reason == "not-host" or not isinstance(act, d.Join | d.GameAct):
            return False
        if isinstance(act, d.GameAct) and act.asks_about:  # The answer would change nothing.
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
        ruling.is_imported, ruling.is_padded = self._entry.is_imported, self._entry.is_padded
        league.record(ruling, race)
        return ruling
