"""The referee: rules on each entry of a journal in turn, and so derives the league from it."""

from msgspec.structs import replace

from adjudicator.games.play import Event, Result
from adjudicator.journal.entries import Entry
from adjudicator.journal.journal import Journal
from adjudicator.journal.order import arrange
from adjudicator.journal.passages import CloseCalls
from adjudicator.league.league import League
from adjudicator.league.players import Who
from adjudicator.race import events, refusals, wording
from adjudicator.race.acts import (
    Act,
    Confirmed,
    Correction,
    Kept,
    Mend,
    Origin,
    Results,
    Revoked,
    TakenBack,
    Throw,
)
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.referee import advice, asking, awards, finals, mending, season_acts, undoing
from adjudicator.referee.judge import PLAYED, Judge, Outcome
from adjudicator.referee.proceedings import Earlier, Proceedings
from adjudicator.referee.retrial import Retrial
from parsers import declarations as d


class Referee(Judge):
    """Rules on one league's entries, in the journal's order."""

    def __init__(
        self,
        league: League,
        earlier: Earlier | None = None,
        *,
        notes_moments: bool = True,
    ) -> None:
        super().__init__(league, {}, notes_moments=notes_moments)
        self._proceedings = Proceedings(earlier or Earlier())
        self.has_looked_past_an_end = False
        """Whether a race has been ruled on again by entries from after it had seemed to be over."""

    def rule(self, entry: Entry) -> list[Ruling]:
        """The rulings on an entry, on any turns that ran out before it, and on what it changes."""
        league, rulings = self.league, self.league.changes.rulings
        race = league.race_numbered(entry.about) if entry.about else league.race_in(entry.channel)
        entry.ruling, league.questions.position = league.next_ruling_id, entry.position
        first = len(rulings)
        ruling = self._judge(entry, race)
        made = rulings[first:]
        entry.verdict = "" if ruling is None else "refused" if ruling.reason else "counted"
        entry.race = ruling.race if ruling else None
        if race and not entry.race and _bears_on_race(entry, made):
            entry.race = race.number
        self._proceedings.add(entry)
        return made

    def aim_of(self, undo: Entry) -> undoing.Aim:
        """What a `!takeback` would take back, if it came next. Raises Refused if nothing."""
        league = self.league
        race = league.race_numbered(undo.about) if undo.about else league.race_in(undo.channel)
        return undoing.aim(undo, race, league, self._proceedings)

    def _decide(self, act: Act, who: Who, origin: Origin) -> Outcome:
        race, league = self._race, self.league
        act = act if type(act) is Throw else league.names.as_stored(act, who.name)
        if type(act) is Throw and race:
            happened = self._throw(race, act, who, origin)
        elif type(act) in PLAYED and race and race.is_live:
            act, happened = self._in_race(race, act, who, origin)
        elif self._entry.about and not race:
            raise refusals.no_such_race(self._entry.about, league.last_race_number)
        elif outcome := self._outside_races(act, who, origin):
            return outcome
        elif isinstance(act, Correction) or not (race := self._race_for(act)).is_live:
            return self._correct(self._race_for(act), act, who, origin)
        else:
            act, happened = self._in_race(race, act, who, origin)
        if not race.is_live:
            happened += awards.settle(race, origin, league, was_live=True)
        return act, happened

    def _outside_races(self, act: Act, who: Who, origin: Origin) -> Outcome | None:
        race, league = self._race, self.league
        match act:
            case d.Malformed():
                raise refusals.malformed(act)
            case d.Ask("help" | "rules"):
                return act, [events.Told("G5", advice.answer(act.topic, who, league, race))]
            case d.Ask():
                return act, [events.Accepted("G5" if act.topic == "status" else "C2")]
            case d.Answer():
                return self._answer(act, who, origin)
            case d.UndoAnything():
                return self._undo(who, origin)
            case d.Open():
                return self._open(act, who, origin)
            case d.GameAct():
                return act, awards.decide(act, who, origin, league, race)
            case Results():
                return act, season_acts.add_results(act, origin, league)
        if not isinstance(act, season_acts.SeasonAct):
            return None
        is_named = bool(self._entry.about)
        holders = season_acts.title_holders(race, league) if isinstance(act, d.Adjust) else {}
        act, happened = season_acts.decide(act, who, origin, league, race, is_named=is_named)
        happened += season_acts.new_titles(holders, race, league)
        is_in_hand = self._is_busy or (self._live_race and origin.via == "terminal")
        if race and is_in_hand and isinstance(act, d.Alias | d.Unalias):
            happened += self._rule_again(race, who, origin)
        return act, happened

    def _open(self, act: d.Open, who: Who, origin: Origin) -> Outcome:
        if (before := self._race) and self._is_busy:
            raise refusals.race_under_way(before.title)
        league, channel = self.league, self._entry.channel
        game = league.games[act.game]
        number, through = league.number_for(origin.entry), finals.qualifiers(act, league)
        with refusals.by_rules_of(game, "unclear"):
            act, remarks = game.prepare(act, league.settings.of_game(game)[1])
            self._race = Race(number, channel, act, who.name, origin, league.terms(game))
        league.take_number(number)
        league.put_race(self._race, is_new=True)
        season_acts.remember_season(league)
        asking.carry_over(league, before, self._race)
        self._openers[number] = who
        remarks += finals.enter(self._race, through, origin, league) if act.heats else ()
        return self._race.opening, [events.Accepted("G1"), *remarks]

    # Corrections and answers

    def _undo(self, who: Who, origin: Origin) -> Outcome:
        aim, league = self.aim_of(self._entry), self.league
        act, race = aim.ruling.act, aim.race
        if aim.outside is None:
            assert race
            is_sign_up = type(act) is d.Start or (type(act) is d.Join and not race.play)
            self._race, is_mend = race, is_sign_up or isinstance(act, Mend)
            if type(act) is Confirmed:
                asking.reopen(act.number, league, race, "dropped")  # So the retrial asks it again.
            return self._correct(race, d.Undo(), who, origin, aim.ruling if is_mend else None)
        holders = season_acts.title_holders(race, league)
        undoing.take_back(aim.outside, aim.ruling, league)
        happened: list[Event] = [events.Told("G8", f"{who.name} takes back {aim.words}.")]
        happened += season_acts.new_titles(holders, race, league)
        is_about_names = isinstance(act, d.Alias | d.Unalias) or (
            type(act) is d.Answer and act.is_yes
        )
        if race and is_about_names and race.record[-1].id >= aim.outside.ruling:
            happened += self._rule_again(race, who, origin)
        if isinstance(act, d.Answer):
            asking.reopen(act.number, league, race, "asked")
        return Revoked(aim.outside.id), happened

    def _correct(
        self, race: Race, act: Act, who: Who, origin: Origin, taken_back: Ruling | None = None
    ) -> Outcome:
        """Takes a host's act that may change a race that is over, and says what it changes."""
        self._check_host(who, act)
        league, was, was_live = self.league, race.results, race.is_live
        holders = season_acts.title_holders(race, league)
        if taken_back:
            act = TakenBack(0, taken_back.origin.entry)
            happened: list[Event] = [events.Struck("G8", taken_back, ())]
        else:
            act, happened = mending.resolved(act, self._entry, race, league)
        if isinstance(act, d.AboutLine):
            race, changes = self._retrial(race).run(act, self._entry)
            happened.append(changes)
        elif isinstance(act, d.Undo):
            race, struck = mending.undo(race, act.racer, league)
            happened.append(struck)
        act, more = self._in_race(race, act, who, origin)
        is_current = league.is_latest(race) and not league.seasons.has_ended(race.terms.season)
        is_undo = type(act) is d.Undo or taken_back is not None
        reopens = type(act) is d.Resume or (is_undo and is_current)
        self._adopt(race, was, who, origin, keeps_result=not reopens)
        happened += more
        happened += mending.consequences(happened[0].rule if happened else "G17", was, race)
        happened += season_acts.new_titles(holders, race, league)
        return act, [*happened, *awards.settle(race, origin, league, was_live=was_live)]

    def _rule_again(self, race: Race, who: Who, origin: Origin) -> list[Event]:
        """After an act that is no part of a race, and yet changes what its lines meant."""
        was, was_live = race.results, race.is_live
        race, changes = self._retrial(race).run(None, self._entry)
        self._adopt(race, was, who, origin, keeps_result=True)
        happened: list[Event] = [changes] if changes.revived or changes.dropped else []
        if race.results != was:
            happened += mending.consequences("G17", was, race)
            happened += awards.settle(race, origin, self.league, was_live=was_live)
        return self._told(self._entry.act, who.name, origin, race, happened)

    def _retrial(self, race: Race) -> Retrial:
        self.has_looked_past_an_end |= bool(race.uncorrected or not race.is_live)
        entries = self._proceedings.entries_of(race.number)
        return Retrial(race, entries, self.league, self._openers, notes_moments=self._notes_moments)

    def _adopt(
        self, race: Race, was: list[Result], who: Who, origin: Origin, *, keeps_result: bool
    ) -> None:
        """Puts a corrected race in the place of itself as it `was`."""
        self._race, race.uncorrected = race, race.uncorrected or was
        self.league.put_race(race)
        if was and race.is_live and keeps_result:
            race.apply(kept := Kept(tuple(was)), who.name, origin)
            self._record(kept, who.name, origin, race, "G17", wording.kept(race), None, ())

    def _answer(self, answer: d.Answer, who: Who, origin: Origin) -> Outcome:
        league, race = self.league, self._race
        question = (asked := asking.answered(answer, self._entry, league, race)).question
        earlier = mending.confirmation(race, question.number) if race else None
        if question.state == "answered" and bool(earlier) == answer.is_yes:
            raise refusals.answered_already(question.number)
        act: Act = replace(answer, number=question.number, name="")
        happened: list[Event] = []
        if race and earlier:
            act, happened = self._correct(race, d.Strike(0, earlier.origin.entry), who, origin)
        elif answer.is_yes and isinstance(meant := question.act, d.GameAct):
            deeds = awards.decide(meant, Who(question.who), origin, league, race)
            happened = self._told(meant, question.who, origin, None, deeds)
            if race and race.status == "open":  # It may be what a `!join` was refused for.
                happened += self._rule_again(race, who, origin)
        elif answer.is_yes and race and question.kind == "name":
            alias = asking.alias_for(asked, answer.name, league)
            act = d.Answer(True, question.number, alias.name if answer.name else "")
            linked, done = season_acts.decide(alias, who, origin, league, race, is_named=False)
            happened = self._told(linked, who.name, origin, None, done)
            happened += self._rule_again(race, who, origin)
        elif answer.is_yes and race:
            is_late = question.kind == "call" and asking.has_rolled_since(question, race)
            yes = Confirmed(0, question.origin.entry, question.number, question.kind, is_late)
            act, happened = self._correct(race, yes, who, origin)
        league.questions.put(replace(question, state="answered"))
        self._entry.aims = (question.origin.entry,)
        rule = asking.RULES[question.kind]
        return act, [events.Answered(rule, question.number, answer.is_yes), *happened]

    def _told(
        self, act: Act, who: str, origin: Origin, race: Race | None, happened: list[Event]
    ) -> list[Event]:
        """Events in words, to go in the ruling on another act."""
        if not happened:
            return []
        words = wording.describe(act, who, origin, race, self.league.games, happened)
        return [events.Told("G5", words)]


def _bears_on_race(entry: Entry, made: list[Ruling]) -> bool:
    """Whether an entry with no ruling in the race in hand could have one if that is corrected."""
    if any(r.origin.via == "deadline" and r.origin.entry == entry.id for r in made):
        return type(made[-1].act) is not Revoked
    return not (entry.has_counted or entry.about or entry.via == "terminal")


def rule_on(journal: Journal, league: League, calls: CloseCalls | None = None) -> League:
    """The league that a whole journal in memory gives."""
    referee = Referee(league)
    for entry in arrange(journal.entries.values(), journal.logs, journal.logs, 1, calls):
        referee.rule(entry)
    return league
