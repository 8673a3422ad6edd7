"""When the referee asks the host, in what words, and for how long it matters (Q1-Q5)."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.play import Illegal
from adjudicator.games.prose import listed, quoted
from adjudicator.journal.entries import Entry
from adjudicator.league.league import League
from adjudicator.league.players import Who
from adjudicator.league.questions import Kind, Question, State
from adjudicator.race import refusals
from adjudicator.race.acts import Act, Origin, Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Refused, Ruling
from adjudicator.referee import awards, listener
from parsers import declarations as d
from parsers.chat.round_calls import NEXT, RoundCall
from parsers.messages import YOU

RULES = {"call": "Q2", "name": "Q3", "double": "Q4", "round": "Q5"}


class OpenQuestion(Struct, frozen=True):
    """A question that still matters, as the host is to see it now."""

    question: Question
    message: str
    guess: str = ""
    """Whom a stranger is, if there is evidence of that."""


# Asking


def _ask(
    league: League, race: Race | None, kind: Kind, origin: Origin, who: str, **more: Any
) -> None:
    more = {"race": race.number if race else 0, "since": league.next_ruling_id} | more
    league.questions.ask(Question(kind=kind, origin=origin, who=who, **more))


def about_speech(act: Act, who: Who, origin: Origin, league: League, race: Race | None) -> None:
    """Asks about words that may be a call or a host's call for a round, if that could be now."""
    if isinstance(act, d.GameAct):
        if _could(act, who, origin, league, race):
            deeds = len(league.career_book(league.games[act.game]).entries)
            _ask(league, race, "call", origin, who.name, act=act, since=deeds)
    elif not (race and race.play):
        return
    elif isinstance(act, RoundCall):
        owed = tuple(racer for racer in race.owed if racer in race.entrants)
        # Until somebody has rolled in it, "Next round!" only announces the round that is open.
        is_next = act.number in (NEXT, race.play.round + 1) and race.rolled_in == race.play.round
        if is_next and owed and race.play.round and race.game.can_skip:
            _ask(league, race, "round", origin, who.name, round=race.play.round, racers=owed)
    elif isinstance(act, d.Call) and (racer := listener.entrant(who.name, league, race)):
        try:
            race.copy().apply(call := replace(act, racer=racer), who.name, origin)
        except Refused:
            return
        _ask(league, race, "call", origin, racer, act=call)


def _could(act: d.GameAct, who: Who, origin: Origin, league: League, race: Race | None) -> bool:
    game = league.games[act.game]
    try:
        league.careers(game).decide(act, awards.circumstances(who.name, origin, league, game, race))
    except Illegal:
        return False
    return who.by_account or not league.players.has_account(who.name)


def about_double(act: d.AboutRacer, origin: Origin, league: League, race: Race) -> None:
    _ask(league, race, "double", origin, act.racer, act=act)


def about_stranger(act: Act, who: Who, entry: Entry, league: League, race: Race) -> str:
    """Asks whether somebody who is not in a race is one of its racers. Gives any guess."""
    if entry.speaker.name == YOU and not entry.settings.reading.me:
        return ""  # It is the log's owner who is in doubt, and no alias would mend that.
    named = listener.entrant(entry.speaker.bracket, league, race)
    racers = [named] if named else listener.alike(who.name, race.entrants)
    if not named and isinstance(act, Throw) and not (race.play and race.play.host_rolls):
        silent = [r for r in race.entrants if r not in race.rollers and race.takes_part(r)]
        racers += silent if any(race.wants(racer, act.dice) for racer in silent) else ()
    if racers := list(dict.fromkeys(racers)):
        _ask(league, race, "name", entry.origin, who.name, racers=tuple(racers))
    return _guess(who.name, racers)


def about_newcomer(join: d.Join, who: Who, origin: Origin, league: League, race: Race) -> None:
    """Asks whether one who is new here is the player who has that name in another place."""
    namesake, _, place = join.racer.rpartition(" (")
    if who.facts and place and namesake and join.racer == who.name != who.written:
        _ask(league, race, "name", origin, who.name, act=join, racers=(namesake,))


def _guess(stranger: str, racers: Sequence[str]) -> str:
    likely = listener.alike(stranger, racers) or racers
    return likely[0] if len(likely) == 1 else ""


def carry_over(league: League, before: Race | None, race: Race) -> None:
    """A question about a career outlasts the race after which it was asked."""
    for question in league.questions.of(before.number if before else 0):
        if isinstance(question.act, d.GameAct) and _is_undecided(question, league):
            league.questions.put(replace(question, state="dropped"))
            league.questions.put(replace(question, race=race.number))


# Those that still matter


def open_questions(league: League, race: Race | None) -> list[OpenQuestion]:
    """Those of a race, or with None those from before the first."""
    asked = (q for q in league.questions.of(race.number if race else 0) if q.state == "asked")
    return [found for question in asked for found in _if_open(question, league, race)]


def _if_open(question: Question, league: League, race: Race | None) -> Iterator[OpenQuestion]:
    who, act = question.who, question.act
    if isinstance(act, d.GameAct):
        if _is_undecided(question, league):
            yield OpenQuestion(question, f"Did {who} mean to {act.in_words}?")
        return
    if not race or race.status in ("void", "abandoned"):
        return
    since = [ruling for ruling in race.record if ruling.id >= question.since]
    match question.kind, act:
        case "call", d.Call(racer, word) if not _is_called(act, since):
            yield OpenQuestion(question, f"Was that a {word} call from {racer}?")
        case "double", Throw() if _stands(question, since):
            words = f"{who} rolled again at once, and the {act.value} counted for the next round."
            yield OpenQuestion(question, f"{words} Was that a double roll, to be struck?")
        case "double", d.Skip() | d.Rolled() | d.Proxy() if _stands(question, since):
            did = "skipped" if isinstance(act, d.Skip) else "rolled for"
            what = f"entered {act.value} for" if isinstance(act, d.Rolled) else did
            words = f"A host {what} {who}, whose last roll is not in every log."
            yield OpenQuestion(question, f"{words} Was that for the same turn, to be struck?")
        case "round", _ if _is_owed_or_cost_a_roll(question, since):
            words = f"The next round was called while {listed(question.racers)} owed a roll"
            yield OpenQuestion(question, f"{words} for round {question.round}. Is the turn missed?")
        case "name", _ if racers := _could_be(question, since, league):
            guess = _guess(who, racers)
            which = "" if guess else f" To say which: !yes {question.number} NAME"
            whom = listed([guess] if guess else racers, "or")
            is_new = "is new here" if isinstance(act, d.Join) else "is not in the race"
            words = league.with_prefix(f"{who} {is_new}. Is that {whom}?{which}")
            yield OpenQuestion(question, words, guess)


def _is_undecided(question: Question, league: League) -> bool:
    assert isinstance(question.act, d.GameAct)
    key, book = league.players.key, league.career_book(league.games[question.act.game])
    later = (
        key(e.deed.racer) for e in book.entries[question.since :] if not (e.race or e.struck_by)
    )
    return question.state == "asked" and key(question.who) not in later


def _acts_of(racer: str, rulings: Sequence[Ruling]) -> Iterator[Act]:
    acts = (ruling.act for ruling in rulings if ruling.stands)
    return (act for act in acts if isinstance(act, d.AboutRacer) and act.racer == racer)


def _is_called(call: d.Call, since: Sequence[Ruling]) -> bool:
    """Whether the racer has made that call plainly before moving on, or has left the race."""
    own = list(_acts_of(call.racer, since))
    has_left = any(isinstance(act, d.Retire | d.Disqualify) for act in own)
    first = next((act for act in own if act == call or isinstance(act, Throw | d.Rolled)), None)
    return has_left or first == call


def _stands(question: Question, since: Sequence[Ruling]) -> bool:
    return any(r.stands and r.origin.entry == question.origin.entry for r in since)


def _is_owed_or_cost_a_roll(question: Question, since: Sequence[Ruling]) -> bool:
    """Whether a roll is still owed, or another's was refused while it was."""
    owing = set(question.racers)
    for ruling in since:
        act = ruling.act
        if owing and ruling.reason == "not-due" and isinstance(act, Throw):
            return True
        if ruling.stands and isinstance(act, d.AboutRacer) and not isinstance(act, d.Call):
            owing.discard(act.racer)
    return bool(owing)


def _could_be(question: Question, since: Sequence[Ruling], league: League) -> list[str]:
    """Whom a stranger may still be. One who has since rolled for themselves is somebody else."""
    if league.players.find(question.who, question.racers):
        return []
    rolled = (r.act for r in since if isinstance(r.act, Throw) and not r.act.proxy)
    withdrawn = (r.act for r in since if r.stands and isinstance(r.act, d.Retire))
    others = {league.players.key(act.racer) for act in (*rolled, *withdrawn)}
    return [racer for racer in question.racers if league.players.key(racer) not in others]


# Answering


def answered(answer: d.Answer, entry: Entry, league: League, race: Race | None) -> OpenQuestion:
    """The question that an answer is for. One about the dice may be answered anew by its number."""
    still_open = open_questions(league, race)
    for meant in _readings(answer, entry, league.questions.of(race.number if race else 0)):
        if len(fitting := [it for it in still_open if it.question in meant]) == 1:
            return fitting[0]
        for question in meant if race and answer.number else ():
            is_of_dice = question.kind != "name" and not isinstance(question.act, d.GameAct)
            if question.state == "answered" and is_of_dice:
                return OpenQuestion(question, "")
    raise refusals.which_question([(it.question.number, it.message) for it in still_open])


def _readings(answer: d.Answer, entry: Entry, asked: list[Question]) -> Iterator[list[Question]]:
    """What an answer can be for, the likelier first. Another log may add questions, or end some."""
    if entry.aims:
        yield [question for question in asked if question.origin.entry in entry.aims]
        return
    unseen = sorted(it.number for it in asked if entry.came_without(it.origin.entry))
    seen = (question for question in asked if question.number not in unseen)
    yield [it for it in seen if answer.number in (0, it.number - bisect(unseen, it.number))]
    if entry.is_heard:  # The log that came later may be the host's.
        yield [question for question in asked if answer.number in (0, question.number)]


def reopen(number: int, league: League, race: Race | None, state: State) -> None:
    """Forgets that a question was answered."""
    for question in league.questions.of(race.number if race else 0):
        if question.number == number:
            league.questions.put(replace(question, state=state))


def alias_for(asked: OpenQuestion, typed: str, league: League) -> d.Alias:
    """A stranger is shown by the name that they roll under, and a newcomer by their old one."""
    question = asked.question
    fitting = league.players.fitting(typed, question.racers) if typed else []
    if not (racer := fitting[0] if len(fitting) == 1 else "" if typed else asked.guess):
        choices = [f"!yes {question.number} {quoted(racer)}" for racer in question.racers]
        raise refusals.which_racer(question.who, choices)
    names = racer, question.who
    return d.Alias(*(names[::-1] if isinstance(question.act, d.Join) else names))


def has_rolled_since(question: Question, race: Race) -> bool:
    since = [ruling for ruling in race.record if ruling.id >= question.since]
    return any(isinstance(act, Throw | d.Rolled) for act in _acts_of(question.who, since))
