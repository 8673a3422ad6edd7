"""The referee of one channel: hears each message, and rules on those that are acts."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import HOST, Event
from adjudicator.referee import (
    accounts,
    events,
    hosts,
    listener,
    paperwork,
    refusals,
    replay,
    steward,
    twins,
    wording,
)
from adjudicator.referee.acts import Act, Forgery, Origin, Speaker, Throw, without_typed_words
from adjudicator.referee.facts import Home
from adjudicator.referee.league import League
from adjudicator.referee.listener import Heard
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Moment, Reason, Refused, Ruling
from adjudicator.referee.sheet import LIVE
from parsers import declarations as d
from parsers.messages import Message

_DEADLINE = Speaker("deadline", at_terminal=True)
_NO_MOMENT = Moment()
_OUTSIDE_RACES = paperwork.Paperwork | d.GameAct | d.Ask

Outcome = tuple[Act, Sequence[Event]]


class Referee:
    def __init__(self, league: League, channel: str) -> None:
        self.league = league
        self.channel = channel
        self.race = league.past.latest_race(channel)
        self._opener: Speaker | None = None

    @property
    def live_race(self) -> Race | None:
        return self.race if self.race and self.race.status in LIVE else None

    def listen(self, message: Message) -> Heard | None:
        heard = accounts.listen(message, self.league, self.live_race)
        if heard and self.race and self.race.status == "skipped":
            return heard if isinstance(heard.act, d.Open | _OUTSIDE_RACES) else None
        return heard

    def rule(self, heard: Heard, origin: Origin) -> Ruling | None:
        """Gives None for speech that cannot be acted on now: that was only chatter."""
        moment = self.race.moment if self.race else _NO_MOMENT
        if ruling := self._rule(heard, origin):
            ruling.moment = moment
        return ruling

    def _rule(self, heard: Heard, origin: Origin) -> Ruling | None:
        speaker, act = heard.speaker, heard.act
        try:
            if heard.objection:
                raise heard.objection
            if heard.host_only:
                self._check_host(speaker, act)
            act, happened = self._decide(heard, origin)
        except Refused as refused:
            return None if heard.spoken else self._refuse(act, speaker.name, origin, refused)
        for account in heard.accounts:
            accounts.take(self.league, account)
        if speaker.world and not (self.league.world_of(speaker.name) or isinstance(act, d.Ask)):
            self.league.note(Home(self.league.next_ruling_id, speaker.name, speaker.world))
        race = None if isinstance(act, _OUTSIDE_RACES) else self.race
        message = wording.describe(act, speaker.name, origin, race, happened)
        rule = "G12" if origin.via == "deadline" else happened[0].rule
        return self._record(act, speaker.name, origin, race, rule, message, None, happened)

    def expire(self, now: datetime, place: Origin) -> Iterator[Ruling]:
        """G12: skips, in order, every turn that had run out by `now`."""
        while self.race and (ends := self.race.turn_ends):
            racer = min(ends, key=ends.__getitem__)
            if ends[racer] > now:
                return
            origin = replace(place, via="deadline", at=ends[racer], digest=0)
            ruling = self.rule(Heard(_DEADLINE, d.Skip(racer)), origin)
            assert ruling is not None and ruling.stands
            yield ruling

    def _check_host(self, speaker: Speaker, act: Act) -> None:
        opening = isinstance(act, d.Open) and not self.live_race
        opener = None if opening else self._opener
        hosts.check(speaker, self.league, opener)

    def _decide(self, heard: Heard, origin: Origin) -> Outcome:
        act, speaker, race, league = heard.act, heard.speaker, self.race, self.league
        match act:
            case Throw() if race:
                return act, self._apply(race, act, speaker, origin)
            case Forgery():
                raise refusals.forged(act)
            case d.Malformed():
                raise refusals.malformed(act)
            case d.Ask():
                return act, [events.Accepted("G5" if act.topic == "status" else "C2")]
            case d.Open():
                return self._open(act, speaker, origin, heard.duplicate_of)
            case d.GameAct() | d.Adjust() if heard.second_witness and twins.is_repeat(
                act, speaker.name, origin, league
            ):
                return act, [events.AlreadyRecorded("G1")]
            case d.GameAct():
                return act, steward.decide(act, speaker.name, origin, league, race)
        if isinstance(act, paperwork.Paperwork):
            return paperwork.file(act, league, race)
        if race is None or not race.accepts(act):
            raise refusals.no_race()
        return self._in_race(race, act, speaker, origin)

    def _in_race(self, race: Race, act: Act, speaker: Speaker, origin: Origin) -> Outcome:
        league = self.league
        match act:
            case d.Join():
                name = act.racer or speaker.name
                act = replace(act, racer=listener.entrant(name, league, race) or name)
                return steward.enter(race, act, speaker.name, origin, league)
            case d.Undo():
                return self._undo(race, act, speaker, origin)
            case d.Start() if race.status == "open":
                terms = steward.starting_terms(race, league)
                race.terms = replace(terms, duplicate_of=twins.twin_of(race, league))
            case d.AboutRacer():
                act = self._about_entrant(race, act, speaker)
        if race.is_live:
            return act, self._apply(race, act, speaker, origin)
        # On a copy, since the careers may yet refuse it.
        corrected = race.copy()
        happened = corrected.apply(act, speaker.name, origin)
        happened += steward.settle_again(corrected, origin, league)
        self.race = corrected
        return act, happened

    def _apply(self, race: Race, act: Act, speaker: Speaker, origin: Origin) -> list[Event]:
        happened = race.apply(act, speaker.name, origin)
        if race.status in ("finished", "abandoned"):
            happened += steward.settle(race, origin, self.league)
        return happened

    def _open(self, act: d.Open, speaker: Speaker, origin: Origin, twin: int | None) -> Outcome:
        if self.live_race:
            raise refusals.race_under_way(self.live_race.title)
        league, game = self.league, GAMES[act.game]
        number = league.last_race_number + 1
        terms = replace(league.terms(game.name), duplicate_of=twin)
        with refusals.by_rules_of(game, "unclear"):
            act, remarks = game.prepare(act, league.settings.of_game(game.name)[1])
            self.race = Race(number, self.channel, act, speaker.name, origin, terms)
        league.last_race_number = number
        self._opener = speaker
        if twin:
            return act, [events.AlreadyRecorded("G1", twin)]
        return act, [events.Accepted("G1"), *remarks]

    def _undo(self, race: Race, act: d.Undo, speaker: Speaker, origin: Origin) -> Outcome:
        act = d.Undo(act.racer and self._named(race, act.racer, or_host=True))
        rebuilt, struck = replay.undo(race, act.racer)
        if given := self.league.career_book(race.game).given_by(race.number):
            steward.amend(race, origin, self.league, given)
        self.race = rebuilt
        for ruling in struck:
            ruling.struck_by = self.league.next_ruling_id
        event = events.Struck("G8", struck[0].id, tuple(ruling.id for ruling in struck[1:]))
        return act, [event, *self._apply(rebuilt, act, speaker, origin)]

    def _about_entrant(self, race: Race, act: d.AboutRacer, speaker: Speaker) -> Act:
        """A command is about the speaker, unless a host names somebody."""
        own = listener.entrant(speaker.name, self.league, race) or speaker.name
        if not act.racer:
            return replace(act, racer=own)
        hosts_die = isinstance(act, d.Rolled) and race.wants(HOST, f"d{act.sides}")
        try:
            self._check_host(speaker, act)
        except Refused:
            if (named := self._find(race, act.racer)) == own:
                return replace(act, racer=own)
            if named:
                raise
            raise refusals.names_nobody() from None
        racer = HOST if hosts_die else self._named(race, act.racer, or_host=False)
        return d.Retire(racer, by_host=True) if type(act) is d.Retire else replace(act, racer=racer)

    def _named(self, race: Race, name: str, *, or_host: bool) -> str:
        is_host = or_host and (name == HOST or listener.is_host(name, self.league, race))
        if is_host and not listener.entrant(name, self.league, race):
            return HOST
        if racer := self._find(race, name):
            return racer
        raise refusals.unknown_name(name, list(race.entrants), "this race", "G2")

    def _find(self, race: Race, name: str) -> str | None:
        """The entrant with this name, or else with the only mount of this name."""
        riders = [e.racer for e in race.entrants.values() if e.mount.casefold() == name.casefold()]
        only_rider = riders[0] if len(riders) == 1 else None
        return listener.entrant(name, self.league, race) or only_rider

    def _refuse(self, act: Act, who: str, origin: Origin, refused: Refused) -> Ruling:
        race, message = self.live_race, refused.message
        why = [refused.why] if refused.why else []
        is_stranger = isinstance(act, Throw) and refused.reason == "not-entered"
        if race and is_stranger and (hint := listener.alias_hint(who, race)):
            message, why = f"{who} is not in this race. {wording.alias_hint(hint)}", [hint]
        if origin.via == "chat" and not listener.is_host(who, self.league, race):
            act = without_typed_words(act)
        return self._record(act, who, origin, race, refused.rule, message, refused.reason, why)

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
        message = self.league.with_prefix(message)
        entry, number = self.league.next_ruling_id, race.number if race else None
        ruling = Ruling(entry, origin, who, act, number, rule, message, reason, tuple(happened))
        self.league.record(ruling, race)
        return ruling
