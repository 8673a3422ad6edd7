"""An accepted act in words."""

from collections.abc import Sequence
from typing import cast

from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import Event
from adjudicator.games.prose import counted, duration, listed, quoted
from adjudicator.race import events as e
from adjudicator.race.acts import Act, Origin, Results, Throw
from adjudicator.race.events import game_event
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from parsers import declarations as d

INFERRED = "[Inferred]"

_UNCITED = ("G5", "G6")


def describe(act: Act, who: str, origin: Origin, race: Race | None, events: Sequence[Event]) -> str:
    """A sentence for each event. Each further rule that it rests on is cited, once."""
    sentences, cited = [], [events[0].rule, *_UNCITED]
    for event in events:
        if event.quiet:
            continue
        if not isinstance(event, e.RefereeEvent):
            sentence = game_event(race.game if race else GAMES[cast(d.GameAct, act).game], event)
        elif isinstance(event, e.Adjusted) and isinstance(act, d.Adjust):
            sentence = _adjusted(act, who, event.season)
        elif isinstance(event, e.Accepted):
            sentence = _in_race(act, who, origin, race) if race else _in_league(act, who)
        elif isinstance(event, e.RoundClosed) and race and race.is_reconstructed:
            continue
        else:
            sentence = _event(event, who, race)
        if event.rule not in cited:
            cited.append(event.rule)
            sentence = f"{sentence[:-1]} ({event.rule}){sentence[-1]}"
        sentences.append(sentence)
    if origin.via == "inferred":
        sentences.insert(0, INFERRED)
    elif type(act) is d.Rolled:
        sentences.insert(0, f"[Entered by {who}]")
    elif isinstance(act, Throw) and act.proxy:
        sentences.insert(0, f"[Proxy by {act.proxy}]")
    return " ".join(sentences)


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
        case d.Open(deadline=deadline):
            per_turn = f", {duration(deadline)} a turn" if deadline else ""
            course = race.game.wording.course(race.course)
            return f"{who} opens {race.title} ({course}{per_turn}). Enter with !join."
        case d.Join(racer, mount, team):
            return f"{racer} joins{mount and f' with {mount}'}{team and f' for {team}'}."
        case d.Start():
            return f"{who} starts {race.title}, with {counted(len(race.entrants), 'racer')}."
        case d.Resume():
            return f"{who} resumes {race.title}."
        case d.Next():
            return f"{who} calls the next round."
        case d.Retire(racer, by_host):
            return f"{who} retires {racer}." if by_host else f"{racer} retires."
        case d.Disqualify(racer):
            return f"{who} disqualifies {racer}."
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
    raise AssertionError(act)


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
        case e.AwardsStand():
            return "What the race gave has been spent, so careers stay as they are."
        case e.Struck(_, target, later) if race:
            return _struck(who, race, target, later)
    raise AssertionError(event)


def _struck(who: str, race: Race, target: Ruling, later: tuple[Ruling, ...]) -> str:
    sentence = f"{who} strikes {name_of(target)}."
    if later:
        also = ", ".join(map(name_of, later))
        sentence += f" Also struck, as no longer legal: {also}."
    return f"{sentence} Waiting for {listed(list(race.owed))}." if race.owed else sentence


def name_of(ruling: Ruling) -> str:
    match ruling.act:
        case Throw(racer) as throw:
            what = f"{racer}'s {listed(list(map(str, throw.values)))}"
        case d.Rolled(racer, value):
            what = f"{racer}'s {value}"
        case d.Call(racer, word):
            what = f"{racer}'s {word} call"
        case d.AboutRacer(racer):
            what = f"the {type(ruling.act).__name__.lower()} for {racer}"
        case act:
            what = f"the !{type(act).__name__.lower()}"
    return f"{what} (line {ruling.line})" if ruling.line else what


def alias_hint(hint: e.AliasHint) -> str:
    line = f"!alias {quoted(hint.entrant)} = {quoted(hint.stranger)}"
    return f"{hint.entrant} has never rolled. If they are one player, a host can say: {line}"
