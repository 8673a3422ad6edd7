"""An accepted act in words."""

from collections.abc import Mapping, Sequence
from typing import cast

from adjudicator.games.career import Gains
from adjudicator.games.game import Game
from adjudicator.games.play import Event, Result
from adjudicator.games.prose import counted, duration, listed, ordinal
from adjudicator.race import events as e
from adjudicator.race.acts import Act, Confirmed, Forgery, Kept, Needless, Origin, Results, Throw
from adjudicator.race.events import game_event
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from parsers import declarations as d

INFERRED, CONFIRMED_LATE = "[Inferred]", "[Confirmed after the roll]"

_UNCITED = ("G5", "G6", "G17")
_WORDS = {
    d.Open: "race",
    d.Disqualify: "dq",
    d.StewardsResult: "result",
    d.EndSeason: "season end",
    Confirmed: "yes",
    Forgery: "typed roll",
    Needless: "stand-in",
}


def describe(
    act: Act,
    who: str,
    origin: Origin,
    race: Race | None,
    games: Mapping[str, Game],
    events: Sequence[Event],
    reason: str = "",
) -> str:
    """A sentence for each event. Each further rule that it rests on is cited, once."""
    sentences, cited = [], [events[0].rule, *_UNCITED]
    for event in events:
        if event.quiet:
            continue
        if not isinstance(event, e.RefereeEvent):
            sentence = game_event(race.game if race else games[cast(d.GameAct, act).game], event)
        elif type(event) is e.Accepted:
            sentence = _in_race(act, who, origin, race) if race else _in_league(act, who)
        elif isinstance(event, e.Adjusted) and isinstance(act, d.Adjust):
            sentence = _adjusted(act, who, event.season)
        elif isinstance(event, e.Moved) and isinstance(act, d.Move):
            sentence = f"{who} moves {act.racer} from {event.start} to {event.end}."
        elif isinstance(event, e.RoundClosed) and race and race.is_reconstructed:
            continue
        else:
            sentence = _event(event, who, race)
        if event.rule not in cited:
            cited.append(event.rule)
            sentence = f"{sentence[:-1]} ({event.rule}){sentence[-1]}"
        sentences.append(sentence)
    if reason:
        sentences.insert(1, f"Reason: {reason}{'.' * (reason[-1] not in '.!?')}")
    if origin.via == "inferred":
        sentences.insert(0, INFERRED)
    elif type(act) is d.Rolled:
        sentences.insert(0, entered_by(who))
    elif type(act) is Throw and act.proxy:
        sentences.insert(0, f"[Proxy by {act.proxy}]")
    return " ".join(sentences)


def entered_by(host: str) -> str:
    return f"[Entered by {host}]"


def _supposed(act: d.Next | d.Retire | d.Skip) -> str:
    if isinstance(act, d.Next):
        return "The race goes on."
    if isinstance(act, d.Skip):
        return f"{act.racer} seems to have missed a turn."
    return f"{act.racer} seems to have left the race, or a roll of theirs is not in the log."


def _in_race(act: Act, who: str, origin: Origin, race: Race) -> str:
    if origin.via == "inferred" and isinstance(act, d.Next | d.Retire | d.Skip):
        return _supposed(act)
    match act:
        case d.Join(racer, mount, team):
            joins = f"{racer} joins{mount and f' with {mount}'}{team and f' for {team}'}"
            return f"{joins}{', late, and starts from the line' * bool(race.play)}."
        case d.Open(deadline=deadline, heats=heats):
            per_turn = f", {duration(deadline)} a turn" if deadline else ""
            opens = f"{who} opens {race.title} ({race.setup}{per_turn})."
            return opens if heats else f"{opens} Enter with !join."
        case d.Start():
            return f"{who} starts {race.title}, with {counted(len(race.entrants), 'racer')}."
        case d.Entrants(by_roll):
            return f"{'Roll any die' if by_roll else 'Say !join'} to enter {race.title}."
        case d.Resume():
            return f"{who} resumes {race.title}."
        case d.Next():
            return f"{who} calls the next round."
        case d.Retire(racer, by_host):
            return f"{who} retires {racer}." if by_host else f"{racer} retires."
        case d.Skip(racer) if origin.via == "deadline":
            return f"{racer} is out of time{', and misses the turn' * race.game.can_skip}."
        case d.Skip(racer):
            return f"{who} skips {racer}'s turn."
        case d.Proxy(racer):
            return f"{who}'s next roll counts for {racer}."
        case d.Away(racer):
            return f"{racer} is away, and misses every turn until !back."
        case d.Back(racer):
            return f"{racer} is back."
        case d.Finish():
            return f"{who} ends the race, and those still running are placed by distance."
        case d.Abandon():
            return f"{who} abandons {race.title}, with no result."
    return _corrected(act, who, race)


def _in_league(act: Act, who: str) -> str:
    match act:
        case d.Ask(topic):
            return f"{who} asks for the {topic}."
        case d.Season(name, races):
            length = f", of {counted(races, 'race')}" if races else ""
            return f'{who} sets the season to "{name}"{length}.'
        case Results(_, name):
            return f"{who} adds the result of {name}, from a spreadsheet."
        case d.Transfer(racer, team):
            return f"From their next !join, {racer} races for {team or 'no team'}."
        case d.Alias(name, other):
            return f"{who} links two names: {name} is {other}."
        case d.Unalias(name):
            return f"{name} is a player of their own again."
    raise AssertionError(act)


def _adjusted(act: d.Adjust, who: str, season: str) -> str:
    amount = counted(abs(act.points), "point")
    change = f"takes {amount} from" if act.points < 0 else f"gives {amount} to"
    return f"{who} {change} {act.racer} in the {act.table} table of {season}: {act.reason}."


def _event(event: Event, who: str, race: Race | None) -> str:
    match event:
        case e.Told(_, words):
            return words
        case e.Answered(_, number, is_yes):
            return f"{who} answers {'yes' if is_yes else 'no'} to question {number}."
        case e.RoundClosed():
            return "The race waits for the host's !next."
        case e.SkippedAway(_, racer):
            return f"{racer} misses the turn."
        case e.AllAway():
            return "Everybody is away, so the race waits."
        case e.DeadlinesPaused(_, expiries):
            return f"Nobody has acted for {expiries} deadlines, so the race waits."
        case e.RaceOver(_, winners):
            verb = "share the win" if len(winners) > 1 else "wins"
            return f"The race is over: {listed(winners) or 'nobody'} {verb}."
        case e.CareersChanged(_, done, undone):
            return _careers(done, undone)
        case e.Placed(_, before, after):
            return placed(before, after)
        case e.RuledAgain(_, revived, dropped, reworked):
            return _ruled_again(revived, dropped, reworked)
    assert race
    match event:
        case e.Struck(_, target, later):
            return _struck(who, race, target, later)
        case e.Entered(_, place):
            return f"{who} enters a roll in {race.title}, after {name_of(place)}."
        case e.Reinstated(_, target):
            whom = f"{target.act.racer} in " if isinstance(target.act, d.Disqualify) else ""
            return f"{who} reinstates {whom}{race.title}."
        case e.Unfinished():
            return _unfinished(race)
    raise AssertionError(event)


# Corrections


def _corrected(act: Act, who: str, race: Race) -> str:
    match act:
        case d.Disqualify(racer):
            return f"{who} disqualifies {racer}{f' from {race.title}' * (not race.is_live)}."
        case d.StewardsResult():
            return f"{who} sets the result of {race.title}."
        case d.Void():
            return f"{who} declares {race.title} void."
        case Needless(racer, roll):
            found = name_of(next(it for it in race.record[::-1] if it.origin.entry == roll))
            return (
                f"{who} had not seen {found}, which counts in place of their stand-in for {racer}."
            )
        case Kept():
            return _unfinished(race)
    raise AssertionError(act)


def kept(race: Race) -> str:
    return f"{race.title} keeps its result until a host settles it."


def _unfinished(race: Race) -> str:
    owed = race.play.owed if race.play else {}
    dice = [f"a d{due.dice[0]} from {racer}" for racer, due in owed.items()]
    wanted = listed(dice) or ("a !next" if race.play else "a !start")
    return (
        f"By its dice {race.title} is not over, for want of {wanted}. "
        "It keeps its result until a host settles it, with !rolled, !finish or !result."
    )


def _ruled_again(*changed: Sequence[Ruling]) -> str:
    labels = "Now counted", "No longer counted", "Worked out again"
    sentences = (
        f"{label}: {listed(list(dict.fromkeys(map(name_of, rulings))))}."
        for label, rulings in zip(labels, changed, strict=True)
        if rulings
    )
    return " ".join(sentences) or "No other ruling changes."


def placed(before: Sequence[Result], after: Sequence[Result]) -> str:
    was, now = ({it.racer: _standing(it) for it in results} for results in (before, after))
    lost = [f"{racer} {it}" for racer, it in was.items() if racer not in now]
    moved = [
        f"{racer} {it}{f' in place of {was[racer]}' if racer in was else ''}"
        for racer, it in now.items()
        if it != was.get(racer)
    ]
    changes = [f"It now gives {listed(moved)}."] if moved else []
    changes += [f"It no longer gives {listed(lost)}."] if lost else []
    return " ".join(changes) or "The places and points are the same."


def _standing(result: Result) -> str:
    place = ordinal(result.place) if result.place else result.status
    return f"{place} ({counted(result.points, 'point')})"


def _careers(done: Gains, undone: Gains) -> str:
    def worded(gains: Gains, up: str, down: str) -> str:
        return listed(
            [
                f"{whose} {up if amount > 0 else down} {what.replace('{}', str(abs(amount)))}"
                for (whose, what), amount in gains.items()
            ]
        )

    sentences = [f"Careers change: {worded(done, 'gains', 'loses')}."] if done else []
    if undone:
        kept = worded(undone, "goes without", "keeps")
        sentences.append(f"What has been spent or used since cannot be taken back: {kept}.")
    return " ".join(sentences)


def _struck(who: str, race: Race, target: Ruling, later: tuple[Ruling, ...]) -> str:
    sentence = f"{who} strikes {name_of(target)}{f' from {race.title}' * (not race.is_live)}."
    if later:
        also = ", ".join(map(name_of, later))
        sentence += f" Also struck, as no longer legal: {also}."
    return f"{sentence} Waiting for {listed(list(race.owed))}." if race.owed else sentence


def name_of(ruling: Ruling) -> str:
    """An act, as in "Tam's 14 (line 57)"."""
    match ruling.act:
        case Throw(racer) as throw:
            what = f"{racer}'s {listed(list(map(str, throw.values)))}"
        case d.Rolled(racer, value) | d.RolledAfter(racer=racer, value=value):
            what = f"{racer}'s {value}"
        case d.Call(racer, word):
            what = f"{racer}'s {word} call"
        case d.Strike():
            what = "the correction"
        case d.Adjust(racer, points):
            what = f"the {'penalty' if points < 0 else 'bonus'} for {racer}"
        case d.Answer(is_yes, number):
            what = f"the {'yes' if is_yes else 'no'} to question {number}"
        case d.GameAct():
            what = f"the change to a {ruling.act.game} career"
        case d.AboutRacer(racer) | d.Transfer(racer):
            what = f"the {_word_for(ruling.act)} for {racer}"
        case act:
            what = f"the !{_word_for(act)}"
    return f"{what} (line {ruling.line})" if ruling.line else what


def _word_for(act: Act) -> str:
    return _WORDS.get(type(act), type(act).__name__.lower())
