"""The referee of one channel: hears each message, and rules on those that are acts."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from adjudicator.games.play import Event
from adjudicator.referee import events, hosts, listener, paperwork, refusals, replay, seats, wording
from adjudicator.referee.acts import Act, Forgery, Origin, Speaker, Throw
from adjudicator.referee.league import League
from adjudicator.referee.listener import Heard
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Reason, Refused, Ruling
from adjudicator.referee.twins import twin_of
from parsers import declarations as d
from parsers.messages import Message

_DEADLINE = Speaker("deadline", at_terminal=True)
_COMMAND_MARK = re.compile(r"(?<![^\s(])!(?=[A-Za-z])")

Outcome = tuple[Act, Sequence[Event]]


class Referee:
    def __init__(self, league: League, channel: str) -> None:
        self.league = league
        self.channel = channel
        self.race = league.past.latest_race(channel)
        self._opener: Speaker | None = None

    @property
    def live_race(self) -> Race | None:
        return self.race if self.race and self.race.is_live else None

    def listen(self, message: Message) -> Heard | None:
        heard = listener.listen(message, self.league, self.race)
        if heard and self.race and self.race.status == "skipped":
            return heard if isinstance(heard.act, d.Open | paperwork.Paperwork) else None
        return heard

    def rule(self, heard: Heard, origin: Origin) -> Ruling | None:
        """Gives None for a spoken call that cannot be made now: that was only chatter."""
        speaker, act = heard.speaker, heard.act
        try:
            if heard.host_only:
                self._check_host(speaker, act)
            act, happened = self._decide(act, speaker, origin)
        except Refused as refused:
            if isinstance(act, d.Call) and act.spoken:
                return None
            return self._refuse(act, speaker.name, origin, refused)
        race = None if isinstance(act, paperwork.Paperwork | d.Ask) else self.race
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
        hosts.check(speaker, self.league.settings.reading.hosts, None if opening else self._opener)

    def _decide(self, act: Act, speaker: Speaker, origin: Origin) -> Outcome:
        race = self.race
        match act:
            case Throw() if race:
                return act, race.apply(act, speaker.name, origin)
            case Forgery():
                raise refusals.forged(act)
            case d.Malformed():
                raise refusals.malformed(act)
            case d.Ask():
                return act, [events.Accepted("G5" if act.topic == "status" else "C2")]
            case d.Open():
                return self._open(act, speaker, origin)
        if isinstance(act, paperwork.Paperwork):
            act, event = paperwork.file(act, origin, self.league, race)
            return act, [event]
        if race is None or not race.accepts(act):
            raise refusals.no_race()
        match act:
            case d.Join():
                return self._join(race, act, speaker, origin)
            case d.Undo():
                return self._undo(race, act, speaker, origin)
            case d.Start() if race.status == "open":
                terms = self.league.terms(race.game.name)
                race.terms = replace(terms, duplicate_of=twin_of(race, self.league))
            case d.AboutRacer():
                act = self._about_entrant(race, act, speaker)
        return act, race.apply(act, speaker.name, origin)

    def _open(self, act: d.Open, speaker: Speaker, origin: Origin) -> Outcome:
        if self.live_race:
            raise refusals.race_under_way(self.live_race.title)
        number, terms = self.league.last_race_number + 1, self.league.terms(act.game)
        self.race = Race(number, self.channel, act, speaker.name, origin, terms)
        self.league.last_race_number = number
        self._opener = speaker
        return act, [events.Accepted("G1")]

    def _join(self, race: Race, act: d.Join, speaker: Speaker, origin: Origin) -> Outcome:
        name = act.racer or speaker.name
        racer = listener.entrant(name, self.league, race) or name
        if race.play:
            raise refusals.entries_closed(race.title)
        changes = seats.seat(self.league, race.game, racer, act.mount, act.team)
        act = d.Join(racer, changes[-1].mount, changes[-1].team)
        happened = race.apply(act, speaker.name, origin)
        seats.take(self.league, changes)
        return act, happened

    def _undo(self, race: Race, act: d.Undo, speaker: Speaker, origin: Origin) -> Outcome:
        act = d.Undo(act.racer and self._named_entrant(race, act.racer))
        self.race, struck = replay.undo(race, act.racer)
        for ruling in struck:
            ruling.struck_by = self.league.next_ruling_id
        event = events.Struck("G8", struck[0].id, tuple(ruling.id for ruling in struck[1:]))
        return act, [event, *self.race.apply(act, speaker.name, origin)]

    def _about_entrant(self, race: Race, act: d.AboutRacer, speaker: Speaker) -> Act:
        """A command is about the speaker, unless a host names somebody."""
        own = listener.entrant(speaker.name, self.league, race) or speaker.name
        if not act.racer:
            return replace(act, racer=own)
        racer = self._named_entrant(race, act.racer)
        try:
            self._check_host(speaker, act)
        except Refused:
            if racer != own:
                raise
            return replace(act, racer=own)
        return d.Retire(racer, by_host=True) if type(act) is d.Retire else replace(act, racer=racer)

    def _named_entrant(self, race: Race, name: str) -> str:
        racer = listener.entrant(name, self.league, race)
        if racer is None:
            raise refusals.unknown_name(name, list(race.entrants), "this race", "G2")
        return racer

    def _refuse(self, act: Act, who: str, origin: Origin, refused: Refused) -> Ruling:
        race, message, hints = self.live_race, refused.message, []
        is_stranger = isinstance(act, Throw) and refused.reason == "not-entered"
        if race and is_stranger and (hint := listener.alias_hint(who, race)):
            message, hints = f"{who} is not in this race. {wording.alias_hint(hint)}", [hint]
        return self._record(act, who, origin, race, refused.rule, message, refused.reason, hints)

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
        league = self.league
        if (prefix := league.settings.reading.prefix) != "!":
            message = _COMMAND_MARK.sub(prefix, message)
        league.last_ruling_id += 1
        number = race.number if race else None
        ruling = Ruling(
            league.last_ruling_id, origin, who, act, number, rule, message, reason, tuple(happened)
        )
        league.new_rulings.append(ruling)
        if race:
            race.record.append(ruling)
            league.changed_races[race.number] = race
        return ruling
