"""One race of any game, from sign-up to its end. An act changes it wholly or not at all."""

import copy
import pickle
from collections.abc import Mapping, Sequence
from datetime import datetime
from types import GenericAlias
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from adjudicator.games.catalogue import game_of
from adjudicator.games.play import HOST, Course, Due, Event, Illegal, OutOfTheRace, Play, Result
from adjudicator.race import events, refusals
from adjudicator.race.acts import THREAD, Act, Kept, Mend, Needless, Origin, Throw
from adjudicator.race.rulings import Refused, Ruling
from adjudicator.race.sheet import (
    LIVE,
    Order,
    RaceStatus,
    Sheet,
    Terms,
    as_entered,
    as_finished,
    as_ruled,
    in_order,
    race_title,
)
from adjudicator.race.timing import MOST_UNANSWERED, Pace, TurnClock
from parsers import declarations as d
from parsers.declarations import dice_in

FEWEST_RACERS, MOST_RACERS = 2, 200
ANY_HOST = ""

_OPENS_A_ROUND = d.Start, d.Next
_SETTLES = d.Rolled | d.Skip | d.Retire | d.Next | d.Finish | d.Abandon | d.Resume


class Race:
    """A race as its standing acts have left it, with the record of all its rulings."""

    def __init__(
        self, number: int, channel: str, opening: d.Open, host: str, origin: Origin, terms: Terms
    ) -> None:
        self.number = number
        self.channel = channel
        self.opening = opening
        self.host = host
        self.origin = origin
        self.terms = terms
        self.game = game_of(opening.game, terms.game_file)
        self.title = race_title(opening.name, number)
        self.course: Any = self._lay_out()

        self.status: RaceStatus = "open"
        self.record: list[Ruling] = []
        self.steps: list[Ruling] = []
        self.earlier: Race | None = None
        """It is this, or else its opening, and then its `steps`. So an undo replays only a few."""
        self.rollers: set[str] = set()
        """All who have rolled for themselves, whether or not it counted."""
        self.entrants = {join.racer: join for join in opening.field}
        self.rolls_enter = False
        self.play: Play | None = None
        self.away: set[str] = set()
        self.proxies: dict[str, str] = {}
        """Each racer for whom a host is about to roll, and that host."""
        self.dice_kind = ""
        self.rolled_in = 0
        """The latest round in which a roll has been made."""
        self.declared: Sequence[Result] = ()
        """The result that stands in place of the dice's: a steward's, or one that is kept."""
        self.unsettled: RaceStatus | None = None
        """While it keeps a result that its dice no longer give, the status that they do give."""
        self.uncorrected: list[Result] = []

        self.pace = Pace(is_in_game=THREAD not in channel.split())
        self.pace.hear(opening, origin)
        seconds = opening.deadline
        self.clock = TurnClock(seconds, is_local=self.pace.is_in_game) if seconds else None

    def _lay_out(self) -> Course:
        return self.game.course(**self.opening.setup)

    def put_under(self, terms: Terms) -> None:
        """Takes the terms to start under. Raises Refused if its course does not suit their game."""
        if terms.game_file != self.terms.game_file:
            game = game_of(self.opening.game, terms.game_file)
            with refusals.by_rules_of(game):
                self.game, self.course = game, game.course(**self.opening.setup)
        self.terms = terms

    def afresh(self) -> "Race":
        """The same race before any act, with no record."""
        race = Race(self.number, self.channel, self.opening, self.host, self.origin, self.terms)
        race.uncorrected = self.uncorrected
        return race

    def copy(self) -> "Race":
        """One that can be played on by itself, to see what would happen. It shares the record."""
        twin = copy.copy(self)
        twin.pace = copy.copy(self.pace)
        state = self.play, self.away, self.proxies, self.clock
        twin.play, twin.away, twin.proxies, twin.clock = pickle.loads(pickle.dumps(state))
        return twin

    def sequel(self) -> "Race":
        """A copy to play on, which can go back to this one."""
        twin = self.copy()
        twin.earlier, twin.steps = self, []
        return twin

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def is_reconstructed(self) -> bool:
        return self.origin.via == "inferred"

    @property
    def owed(self) -> Mapping[str, Due]:
        return self.play.owed if self.play and self.status == "running" else {}

    @property
    def switches(self) -> Any:
        return msgspec.convert(self.terms.switches, self.game.switches)

    @property
    def stats(self) -> dict[str, Any]:
        by_racer: Any = GenericAlias(dict, (str, self.game.stats))
        return dict(msgspec.convert(self.terms.stats, by_racer))

    @property
    def setup(self) -> str:
        """Its course in words, and what it counts for if that is not the usual."""
        opening, course = self.opening, self.game.wording.course(self.course)
        times = f", points x{opening.times}" * (opening.times > 1)
        return course + ", friendly" * opening.is_friendly + times

    @property
    def stage(self) -> str:
        return self.game.wording.stage(self.play) if self.play else ""

    @property
    def awaits_host(self) -> bool:
        """Whether a host's roll could be for somebody else, or for the race itself."""
        return bool(self.play and (self.proxies or self.play.host_rolls or HOST in self.play.owed))

    def wants(self, racer: str, dice: str) -> bool:
        due = self.owed.get(racer)
        return due is not None and dice_in(dice)[1] in due.dice

    def add_to_record(self, ruling: Ruling) -> None:
        self.record.append(ruling)
        act = ruling.act
        if type(act) is Throw and not act.proxy:
            self.rollers.add(act.racer)
        if ruling.is_step:
            self.steps.append(ruling)

    def first_late(self, now: Origin) -> tuple[str, datetime] | None:
        """A racer who was certainly out of time by `now`, and when that time ran out (G12)."""
        ends = self.turn_ends
        racer = min(ends, key=ends.__getitem__, default=None)
        return (racer, ends[racer]) if racer and self.pace.is_past(ends[racer], now) else None

    @property
    def turn_ends(self) -> Mapping[str, datetime]:
        return self.clock.ends if self.clock and self.is_live else {}

    @property
    def awaits_next(self) -> bool:
        return self.status == "running" and not self.owed and not self.all_away

    @property
    def all_away(self) -> bool:
        return bool(self.away and self.play and self.away.issuperset(self.play.running))

    def accepts(self, act: Act) -> bool:
        """Whether such an act can still belong to this race."""
        if self.status == "void":
            return isinstance(act, Mend | d.Undo)
        if self.is_live or isinstance(act, Mend | Needless | d.Undo | d.Void | d.StewardsResult):
            return True
        is_settling = self.unsettled is not None and isinstance(act, _SETTLES)
        return is_settling or (self.status == "finished" and isinstance(act, d.Disqualify))

    def apply(self, act: Act, who: str, origin: Origin) -> list[Event]:
        """Raises Refused if the act is not legal now."""
        if self.status in LIVE:
            return self._take(act, who, origin)
        if not self.accepts(act):
            raise refusals.is_over(self.title, self.status)
        if not self.unsettled or self.status == "void":
            return self._take(act, who, origin)
        self.status = self.unsettled
        try:
            return self._take(act, who, origin)
        finally:
            if self.unsettled and self.is_live:
                self.unsettled, self.status = self.status, "finished"

    def _take(self, act: Act, who: str, origin: Origin) -> list[Event]:
        if isinstance(act, d.AboutRacer) and not self._can_be_about(act):
            raise refusals.not_entered(act.racer, self.status == "open")
        play, pace = self.play, self.pace
        # A racer who is left alone has nobody to wait for.
        closing = pace.closing_roll if pace.closing_roll and play and play.running[1:] else None
        was_open = bool(self.owed)
        try:
            happened = self._throw(act) if type(act) is Throw else self._apply(act, who, origin)
        except Illegal as illegal:
            raise refusals.by_game(self.game, illegal.why) from None
        pace.hear(act, origin)
        if (play := self.play) is None:
            return happened
        if (self.away or not play.owed) and self.status == "running":
            happened += self._move_on(play, was_open, called=type(act) in _OPENS_A_ROUND)
            # The host of a drawn race makes every roll, and need not wait between them.
            is_closed = (play.round > self.rolled_in or not self.owed) and HOST not in self.owed
            if type(act) is Throw and is_closed and not pace.seems_pasted:
                pace.closing_roll = act, origin.at
            elif origin.via != "inferred":
                pace.closing_roll = None
        if self.clock:
            happened += self._time_turns(self.clock, play.round, act, origin)
        if closing and type(act) is Throw and pace.repeats(closing, act, origin.at):
            happened.append(events.Repeated("Q4", closing[0]))
        return happened

    def _time_turns(self, clock: TurnClock, round: int, act: Act, origin: Origin) -> list[Event]:
        expired = act.racer if origin.via == "deadline" and isinstance(act, d.Skip) else None
        awaited = {
            racer: due.purpose
            for racer, due in self.owed.items()
            if racer not in self.away and racer != HOST
        }
        roller = act.racer if isinstance(act, Throw | d.Rolled) else None
        clock.update(awaited, round, origin.at, roller, expired)
        has_paused = clock.paused and not clock.ends and self.is_live
        return [events.DeadlinesPaused("G12", MOST_UNANSWERED)] if has_paused else []

    def _can_be_about(self, act: d.AboutRacer) -> bool:
        if act.racer == HOST:
            return isinstance(act, Throw | d.Rolled) and HOST in self.owed
        return act.racer in self.entrants or isinstance(act, d.Join)

    def _apply(self, act: Act, who: str, origin: Origin) -> list[Event]:
        match act:
            case d.Join():
                return self._join(act)
            case d.Rolled(racer, value, sides):
                return self._roll(racer, (value,), f"d{sides}")
            case d.Call(racer, word):
                if word not in self.game.dialect.calls:
                    raise refusals.another_games_call(word, self.game)
                return self._started().call(racer, word)
            case Needless():
                return [events.Accepted("G9")]
            case d.Entrants(by_roll):
                return self._let_rolls_enter(by_roll)
            case d.Start():
                return self._start()
            case d.Move(racer, by, to):
                play = self._started()
                start = next(it.distance for it in play.positions() if it.racer == racer)
                happened = play.move(racer, end := start + by if to is None else to)
                return [events.Moved("G9", start, end), *happened]
            case d.Away() | d.Skip() if not self.game.can_skip and origin.via != "deadline":
                raise refusals.no_skips(act.racer)
            case d.Away() | d.Back():
                return self._set_away(act.racer, isinstance(act, d.Away))
        return self._correct(act, ANY_HOST if origin.via == "terminal" else who)

    def _started(self) -> Play:
        if self.play is None:
            raise refusals.not_started(self.title)
        return self.play

    # Sign-up

    def check_entry(self, join: d.Join) -> None:
        """A second `!join` may only change the team, and only before the start."""
        entry = self.entrants.get(join.racer)
        if entry and (self.play or join.mount not in ("", entry.mount) or join.team == entry.team):
            raise refusals.already_entered(join.racer)
        if not entry and len(self.entrants) == MOST_RACERS:
            raise refusals.field_full(MOST_RACERS)

    def _join(self, join: d.Join) -> list[Event]:
        self.check_entry(join)
        happened = self.play.enter(join.racer, self.stats.get(join.racer)) if self.play else []
        self.entrants = self.entrants | {join.racer: join}  # Its copies share the old one.
        return [events.Accepted("G1"), *happened]

    def _let_rolls_enter(self, by_roll: bool) -> list[Event]:
        if self.play:
            raise refusals.already_started(self.title)
        self.rolls_enter = by_roll
        return [events.Accepted("G1")]

    def _start(self) -> list[Event]:
        if self.play:
            raise refusals.already_started(self.title)
        if len(self.entrants) < FEWEST_RACERS:
            raise refusals.too_few(FEWEST_RACERS)
        self.play = self.game.start(self.course, list(self.entrants), self.switches, self.stats)
        self.status = "running"
        if (dice := self.terms.switches["dice"]) != "first":
            self.dice_kind = dice
        return [events.Accepted("G1"), *self.play.next_round()]

    # Rolls

    def _throw(self, throw: Throw) -> list[Event]:
        if self.dice_kind not in ("", throw.kind):
            raise refusals.wrong_kind(throw, self.dice_kind)
        if self.play and self.play.host_rolls and not throw.proxy and throw.racer != HOST:
            raise refusals.host_rolls(throw.racer)
        happened = self._roll(throw.racer, throw.values, throw.dice)
        self.dice_kind = throw.kind
        if throw.proxy:
            self.proxies.pop(throw.racer, None)
        return happened

    def _roll(self, racer: str, values: Sequence[int], dice: str) -> list[Event]:
        if (play := self.play) is None:
            raise refusals.not_started(self.title, "not-due")
        if racer in self.away and racer in play.running:
            raise refusals.is_away(racer)
        due, (count, sides) = play.due(racer), dice_in(dice)
        if due is None or sides not in due.dice or (count != 1 and count != due.in_a_row):
            if due and racer in play.owed:  # Or else it was optional.
                raise refusals.wrong_die(self.game, racer, dice, due)
            raise self._not_due(play, racer)
        if count > 1 and due.is_summed:
            if not count <= (total := sum(values)) <= count * sides:
                raise refusals.impossible_total(total, count, sides)
            self.rolled_in = play.round
            return play.roll_together(racer, total, count)
        if count != len(values):
            raise refusals.out_of_order(racer, dice, sides)
        for value in values:
            if not 1 <= value <= sides:
                raise refusals.impossible_value(value, sides)
        self.rolled_in = play.round
        happened = play.roll(racer, values[0], sides)
        for value in values[1:]:  # Reaching the line leaves the rest of the dice unused.
            happened += play.roll(racer, value, sides) if racer in play.owed else ()
        return happened

    def _not_due(self, play: Play, racer: str) -> Refused:
        if self.awaits_next:
            return refusals.round_not_called(self.stage, racer, self.is_reconstructed)
        return refusals.not_due(self.game, play.excuse(racer), list(self.owed))

    # Corrections

    def _set_away(self, racer: str, away: bool) -> list[Event]:
        if (racer in self.away) == away:
            raise refusals.is_away(racer, "not-allowed") if away else refusals.not_away(racer)
        self.away ^= {racer}
        return [events.Accepted("G10")]

    def _correct(self, act: Act, host: str) -> list[Event]:
        match act:
            case d.Retire(racer) if self.play is None:
                self.entrants = {r: join for r, join in self.entrants.items() if r != racer}
                self.away.discard(racer)
                return [events.Accepted("G1")]
            case d.Retire(racer, by_host):
                return [events.Accepted("G7"), *self._started().retire(racer, by_host=by_host)]
            case d.Disqualify(racer):
                return [events.Accepted("G7"), *self._disqualify(racer)]
            case d.StewardsResult(placings):
                self._declare(placings)
                self.status, self.unsettled = "finished", None
                return [events.Accepted("G18")]
            case d.Void():
                self.status = "void"
                return [events.Accepted("G19")]
            case Kept(results):
                self.declared, self.unsettled, self.status = results, self.status, "finished"
                return [events.Accepted("G17")]
            case d.Skip(racer):
                if racer not in (play := self._started()).owed:
                    raise self._not_due(play, racer)
                return [events.Accepted("G10"), *play.skip(racer)]
            case d.Proxy(racer):
                return self._proxy(racer, host)
            case d.Next():
                if not self.awaits_next:
                    self._started()
                    raise refusals.round_still_open(self.stage, list(self.owed))
                return [events.Accepted("G5")]
            case d.Finish():
                return [events.Accepted("G11"), *self._started().cut_short(), self._finish()]
            case d.Abandon():
                self._settle("abandoned")
                return [events.Accepted("G11")]
            case d.Resume():
                self._settle(self.status)
                self._restart_clock()
                return [events.Accepted("G1")]
            case d.Undo() | d.AboutLine():
                self._restart_clock()
                return []
        raise AssertionError(act)

    def _restart_clock(self) -> None:
        if self.clock:
            self.clock.restart()

    def _settle(self, status: RaceStatus) -> None:
        """Lets go of any result that it kept."""
        self.status, self.unsettled, self.declared = status, None, ()

    def _disqualify(self, racer: str) -> list[Event]:
        if not self.declared:
            return self._started().disqualify(racer)
        if any(it.racer == racer and it.status == "dq" for it in self.declared):
            raise Illegal(OutOfTheRace("G7", racer, "dq"))
        self._declare([d.Placing(racer, None, is_disqualified=True)])
        return []

    def _declare(self, placings: Sequence[d.Placing]) -> None:
        results = self.declared or as_finished(
            in_order(self._started().positions()), self.entrants, ()
        )
        # A result that is kept may be from before somebody was found to have raced.
        lacking = {it.racer for it in placings} - {it.racer for it in results}
        for racer in lacking - self.entrants.keys():
            raise refusals.not_entered(racer, can_join=False)
        results = [*results, *(it for it in as_entered(self.entrants) if it.racer in lacking)]
        out = {it.racer: it for it in placings if not it.place}
        if play := self.play:  # A game may say more of a racer with a place than of one without.
            for racer in (racer for racer in out if racer in play.racers):
                play.put_out(racer, "dq" if out[racer].is_disqualified else "dnf")
            extras = {it.racer: it.extras for it in play.positions() if it.racer in out}
            results = [replace(it, extras=extras.get(it.racer, it.extras)) for it in results]
        self.declared = as_ruled(results, placings, self._scale)

    def _proxy(self, racer: str, host: str) -> list[Event]:
        play = self._started()
        if not self.takes_part(racer):
            raise refusals.by_game(self.game, play.excuse(racer))
        self.proxies = {other: by for other, by in self.proxies.items() if by != host}
        self.proxies[racer] = host
        return [events.Accepted("G9")]

    def takes_part(self, racer: str) -> bool:
        """Whether a racer can still have a roll to make."""
        return self.play is not None and self.play.takes_part(racer)

    # Rounds

    def _move_on(self, play: Play, was_open: bool, *, called: bool) -> list[Event]:
        """Skips those who are away and opens rounds, until the race has somebody to wait for."""
        happened: list[Event] = []
        while play.is_running:
            if self.away and self.all_away:
                return [*happened, events.AllAway("G10")]
            if self.away and (absent := next((r for r in play.owed if r in self.away), None)):
                happened += [events.SkippedAway("G10", absent), *play.skip(absent)]
            elif play.owed:
                return happened
            elif called or self.terms.switches["rounds"] == "auto":
                happened += play.next_round()
            else:
                return [*happened, events.RoundClosed("G5")] if was_open else happened
        return [*happened, self._finish()]

    def _finish(self) -> Event:
        self._settle("finished")
        return events.RaceOver("G6", tuple(p.racer for place, p in self.order() if place == 1))

    # Who is where

    def order(self) -> Order:
        positions = self.play.positions() if self.play else ()
        if not self.declared:
            return in_order(positions)
        by_racer = {position.racer: position for position in positions}
        ranked = (result for result in self.declared if result.racer in by_racer)
        return [(it.place, replace(by_racer[it.racer], status=it.status)) for it in ranked]

    def sheet(self) -> Sheet:
        return Sheet(
            number=self.number,
            channel=self.channel,
            game=self.game.name,
            name=self.opening.name,
            course=self.setup,
            division=self._division,
            status=self.status,
            terms=self.terms,
            host=self.host,
            opened_at=self.origin.at,
            opening=self.record[0].id,
            entry=self.origin.entry,
            entrants=self.results or as_entered(self.entrants),
            uncorrected=self.uncorrected,
        )

    @property
    def results(self) -> list[Result]:
        """Empty unless it is finished."""
        if self.status != "finished":
            return []
        return list(self.declared) or as_finished(self.order(), self.entrants, self._scale)

    @property
    def _scale(self) -> Sequence[int]:
        scale = () if self._division is None else self.terms.switches["points"]
        return [points * self.opening.times for points in scale]

    @property
    def _division(self) -> str | None:
        return None if self.opening.is_friendly else cast(str | None, self.course.division)
