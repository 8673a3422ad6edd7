"""Every refusal that the games share. Each says what to do instead."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

from adjudicator.games.game import Game
from adjudicator.games.play import HOST, Due, Event, Illegal
from adjudicator.games.prose import capitalised, listed, quoted
from adjudicator.race.acts import Act, Forgery, Throw
from adjudicator.race.events import game_event
from adjudicator.race.rulings import Reason, Refused, Ruling
from parsers import messages as m
from parsers.declarations import Malformed, Rolled


def _not_allowed(rule: str, message: str) -> Refused:
    return Refused("not-allowed", rule, message)


def by_game(game: Game, why: Event, reason: Reason = "not-allowed") -> Refused:
    return Refused(reason, why.rule, game_event(game, why), why)


@contextmanager
def by_rules_of(game: Game, reason: Reason = "not-allowed") -> Iterator[None]:
    try:
        yield
    except Illegal as illegal:
        raise by_game(game, illegal.why, reason) from None


def malformed(command: Malformed) -> Refused:
    return Refused("unclear", "G1", f"{command.problem} Type it like this: {command.usage}")


def not_host(name: str) -> Refused:
    return Refused("not-host", "G1", f"{name} is not a host. Ask a host to give that command.")


def host_in_character(name: str) -> Refused:
    return Refused(
        "not-host",
        "G14",
        f"Anybody can name a character {name}. Give host commands in out-of-character chat.",
    )


def host_elsewhere(name: str) -> Refused:
    return Refused(
        "not-host",
        "G14",
        f"A host has {name}'s name in another place, and anybody could take it here. "
        "If this is the host, give --host again with this source.",
    )


class NoAccount(Refused):
    """The refusal of a line that anybody could have typed in a player's name."""

    def __init__(self, name: str) -> None:
        message = f"Anybody can name a character {name}. Say that in out-of-character chat."
        super().__init__("not-allowed", "G14", message)


def lapsed(title: str) -> Refused:
    message = f"{title} has been silent for six hours. A host can !resume it, or open another."
    return Refused("not-due", "G1", message)


def no_race() -> Refused:
    return _not_allowed("G1", "No race is open. A host opens one with !race.")


def is_over(title: str, status: str, act: Act | None = None) -> Refused:
    if status == "void":
        return _not_allowed("G19", f"{title} is void. A host can !reinstate it, or open a !race.")
    if isinstance(act, Rolled):
        return _not_allowed("G17", f"{title} is over. To put that roll in it, add: after LINE.")
    return no_race()


def no_such_race(number: int, last: int) -> Refused:
    choices = f"The races so far are numbered 1 to {last}." if last else "None has been run yet."
    return _not_allowed("G16", f"There is no race {number}. {choices}")


def race_under_way(title: str) -> Refused:
    return _not_allowed("G1", f"{title} is not over. End it with !finish or !abandon first.")


def not_started(title: str, reason: Reason = "not-allowed") -> Refused:
    return Refused(reason, "G1", f"{title} has not started. Wait for the host's !start.")


def already_started(title: str) -> Refused:
    return _not_allowed("G1", f"{title} has started already. Use !status to see who is awaited.")


def entries_closed(title: str, racer: str, can_enter: bool) -> Refused:
    advice = f"Ask a host to !enter {quoted(racer)}, or wait" if can_enter else "Wait"
    return _not_allowed("G1", f"{title} has started without {racer}. {advice} for the next race.")


def no_such_heat(name: str, latest: Sequence[str]) -> Refused:
    choices = f" The latest are {listed([quoted(it) for it in latest])}." * bool(latest)
    return Refused("unclear", "C11", f'This season has no race "{name}" of that game.{choices}')


def heat_has_no_result(title: str, status: str) -> Refused:
    return _not_allowed("C11", f"{title} is {status}, so nobody is through from it.")


def not_through(title: str, racer: str) -> Refused:
    advice = f"A host can !enter {quoted(racer)}."
    return _not_allowed("G1", f"{title} is a final, and {racer} is not through to it. {advice}")


def already_entered(racer: str) -> Refused:
    return _not_allowed("G1", f"{racer} has joined already. To change mounts, !retire and !join.")


def too_few(fewest: int) -> Refused:
    return _not_allowed("G1", f"A race needs {fewest} racers. Wait for more to !join.")


def field_full(most: int) -> Refused:
    return _not_allowed("G1", f"A race takes at most {most} racers. Wait for the next one.")


def not_entered(name: str, can_join: bool, may_be: str = "") -> Refused:
    advice = "Enter it with !join." if can_join else "They can !join the next one."
    if may_be:
        advice = f"If they are {may_be}, a host can say: !alias {quoted(may_be)} = {quoted(name)}"
    return Refused("not-entered", "G2", f"{name} is not in this race. {advice}")


def names_nobody() -> Refused:
    """What followed the command may be chatter, so it is not repeated."""
    return Refused("unclear", "G1", "What follows that command is no racer. Give it by itself.")


def briefly(name: str) -> str:
    """A name that is nobody's, as it may be repeated. A long one may have run on into chatter."""
    first, *rest = name.split(" ")
    return f"{first}…" if rest[1:] else name


def only(name: str, fitting: Sequence[str], known: Sequence[str], where: str, rule: str) -> str:
    """The one player whom a name fits. Raises Refused if there is none, or several."""
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        message = f"{name} could be {listed(fitting, 'or')}. Give more of the name."
        raise Refused("not-entered", rule, message)
    likely = get_close_matches(name, known, 1)
    advice = f"Is it meant to be {quoted(likely[0])}?" if likely else "Check the spelling."
    meant, *reason = _BEFORE_A_REASON.split(name, 1)
    if reason and any(meant.casefold() in other.casefold() for other in known):
        advice = f'To give a reason for a correction, say "{meant} because {reason[0]}".'
    raise Refused("not-entered", rule, f"Nobody called {briefly(name)} is in {where}. {advice}")


def which_table(name: str, games: Sequence[str]) -> Refused:
    tables = listed([f"in {game}" for game in games], "or")
    return _not_allowed("C6", f"{name} is in several tables. Put {tables} after the points.")


_BEFORE_A_REASON = re.compile(r"(?i),? (?:for|as|since|due to|-) |[,:] ")
_DOUBTS = {
    "": "That {value} for {racer} was typed, not rolled. Use the roll command.",
    m.PARTY_DICE: "{racer}'s {value} cannot be told from typing. Use /random, not /dice.",
    m.UNNAMED_BOT: "That {value} is from {racer}, who is not among the league's dice_bots.",
    m.FOREIGN_BOT: "That {value} is from {racer}, whose id is not a trusted dice bot's. "
    "Roll with the server's usual bot.",
    m.UNKNOWN_TAG: "That {value} is under the tag {racer}, which the roller's own chat does not "
    "carry, so it may be an operator's /say. Say something in chat, and roll again.",
    m.UNKNOWN_BOT: "That {value} is from {racer}, which is not among the league's dice_bots. "
    "Roll with the server's usual bot, or ask a host to add this one.",
    m.ECHOED: "The bot's answer does not prove what was rolled, or by whom. Roll again with its "
    "plain roll command: only the die that is due, as in 1d20, and no other words.",
    m.UNKNOWN_WORDING: "That roll is in a wording that is not known. Roll again with only the die "
    "that is due, as in 1d20, or ask a host to add the wording to the league's dice_wordings.",
    m.QUOTED: "That {value} in {racer}'s post is only quoted, so it is not a new roll.",
    m.PASTED: "That {value} in {racer}'s post is pasted chat, which only a host may post.",
    m.TAMPERED: "The forum marks {racer}'s {value} as tampered with. Roll again, in a new post.",
    m.NO_REQUEST: "The request for that {value} is edited, quoted or gone, so its die is not "
    "known. Ask for the roll again in a new post, or have a host enter it with !rolled.",
}


def forged(forgery: Forgery) -> Refused:
    message = _DOUBTS[forgery.doubt].format(value=forgery.value, racer=forgery.racer)
    reason: Reason = "unclear" if forgery.doubt in m.UNCLEAR else "forged"
    return Refused(reason, "G15" if forgery.doubt == m.NO_REQUEST else "G2", message)


def from_a_bot(name: str, is_for_hosts: bool) -> Refused:
    message = f"A bot posted that as {name}, and anybody can make one do so. Post it as yourself."
    return Refused("not-host" if is_for_hosts else "not-allowed", "G14", message)


def namesakes(name: str, racers: Sequence[str]) -> Refused:
    return Refused(
        "unclear",
        "G14",
        f"{name} could be {listed(racers, 'or')}. A host can enter it for the right one, "
        "or the game can be set to show full names.",
    )


def wrong_kind(throw: Throw, kind: str) -> Refused:
    return Refused(
        "wrong-die",
        "G2",
        f"This race takes {kind} rolls, and {throw.racer}'s is of the {throw.kind} kind. "
        "Roll again, with the command that the others use.",
    )


def wrong_die(game: Game, racer: str, dice: str, due: Due) -> Refused:
    who = "The host" if racer == HOST else racer
    return Refused("wrong-die", "G2", f"{who} rolled {dice}. Roll again: {game.wording.due(due)}.")


def out_of_order(racer: str, dice: str, sides: int) -> Refused:
    return Refused(
        "wrong-die",
        "G2",
        f"{racer}'s {dice} does not show the order that the dice fell in, which matters here. "
        f"Roll one d{sides} at a time.",
    )


def impossible_value(value: int, sides: int) -> Refused:
    return Refused(
        "wrong-die", "G2", f"A d{sides} cannot show {value}. Roll one from 1 to {sides}."
    )


def impossible_total(total: int, count: int, sides: int) -> Refused:
    advice = f"Roll a total from {count} to {count * sides}."
    return Refused("wrong-die", "G2", f"{count}d{sides} cannot come to {total}. {advice}")


def not_due(game: Game, why: Event, awaited: Sequence[str]) -> Refused:
    waiting = f" Waiting for {listed(awaited)}." if awaited else ""
    return Refused("not-due", why.rule, game_event(game, why) + waiting, why)


def round_not_called(stage: str, racer: str, in_hindsight: bool) -> Refused:
    advice = f"{racer} seems to have rolled again" if in_hindsight else "Wait for the host's !next"
    return Refused("not-due", "G5", f"{capitalised(stage)} is over. {advice}.")


def round_still_open(stage: str, awaited: Sequence[str]) -> Refused:
    whom = listed(awaited) or "somebody to be !back"
    return _not_allowed("G5", f"{capitalised(stage)} is not over. Wait for {whom}.")


def is_away(racer: str, reason: Reason = "not-due") -> Refused:
    return Refused(reason, "G10", f"{racer} is away. Say !back to race again.")


def not_away(racer: str) -> Refused:
    return _not_allowed("G10", f"{racer} is not away. Just roll when it is your turn.")


def nothing_to_undo(racer: str) -> Refused:
    what = f"{racer} has no roll to undo" if racer else "There is nothing to undo"
    return _not_allowed("G8", f"{what}. To be rid of the whole race, !abandon or !void it.")


def cannot_take_back(what: str, why: str) -> Refused:
    advice = "To strike a racer's last roll, say !undo NAME."
    return _not_allowed("G8", f"A !takeback cannot take back {what}, since {why}. {advice}")


def no_such_act(title: str, number: int, pointer: str, lines: Sequence[int]) -> Refused:
    nearest = f" The nearest are on {listed([f'line {line}' for line in lines])}." * bool(lines)
    listing = f"`adjudicator races {number}` lists them."
    return _not_allowed("G17", f"{title} has no ruling on {pointer}.{nearest} {listing}")


def no_such_deadline(title: str, entry: int, choices: Sequence[str]) -> Refused:
    advice = f"Name {listed(choices, 'or')}." if choices else "Nobody has lost a turn to one."
    return _not_allowed("G17", f"{title} has no deadline {entry} that stands. {advice}")


def is_a_deadline(entry: int) -> Refused:
    advice = f"To give the turn back, say !strike deadline {entry}"
    return _not_allowed("G17", f"Entry {entry} is a deadline that ran out. {advice}")


def which_act(line: int, choices: Sequence[str]) -> Refused:
    return _not_allowed("G17", f"Line {line} has several acts. Name {listed(choices, 'or')}.")


def already_struck(what: str) -> Refused:
    advice = "To bring it back, !strike the correction that did it."
    return _not_allowed("G17", f"The record has struck {what} already. {advice}")


def cannot_strike(what: str) -> Refused:
    return _not_allowed("G17", f"Nothing can be ruled without {what}. Use !result or !void.")


def no_dice(title: str) -> Refused:
    return _not_allowed("G17", f"{title} has a result and no dice. Correct it with !result or !dq.")


def roll_does_not_fit(refused: Ruling | None) -> Refused:
    why = refused.message if refused else "The race was over by then."
    reason = (refused and refused.reason) or "not-due"
    return Refused(reason, "G17", f"That roll would not have counted there. {why}")


def which_question(still_open: Sequence[tuple[int, str]]) -> Refused:
    if not still_open:
        return _not_allowed(
            "Q1", "No question is open in this race. For an earlier one, add: in race NUMBER."
        )
    numbers = listed([str(number) for number, _ in still_open], "or")
    return _not_allowed("Q1", f"Add the number of a question that is open: {numbers}.")


def which_racer(stranger: str, choices: Sequence[str]) -> Refused:
    return _not_allowed("Q3", f"Say who {stranger} is, with {listed(choices, 'or')}")


def answered_already(number: int) -> Refused:
    return _not_allowed("Q1", f"Question {number} has that answer already.")


def named_twice(racer: str) -> Refused:
    return _not_allowed("G18", f"{racer} is in that result twice. Name each racer once.")


def nothing_to_reinstate(title: str, racer: str, disqualified: Sequence[str]) -> Refused:
    what = f"{racer} has had no !dq in {title}" if racer else f"{title} is not void"
    advice = f"Name {listed(disqualified, 'or')}." if disqualified else "!result sets its places."
    return _not_allowed("G19", f"{what}. {advice}")


def later_race(title: str) -> Refused:
    advice = "Settle it with !rolled, !finish or !result."
    return _not_allowed("G17", f"{title} takes no dice, since a later race has opened. {advice}")


def another_games_call(word: str, game: Game) -> Refused:
    return _not_allowed("G4", f"There is no !{word} in {game.title}. Just roll when it is due.")


def no_skips(racer: str) -> Refused:
    return _not_allowed("G10", f"No turn can be missed in this game. !proxy or !retire {racer}.")


def host_rolls(racer: str) -> Refused:
    return Refused("not-due", "G2", f"The host rolls for {racer} in this race. Leave it to them.")


def not_their_team(racer: str, team: str) -> Refused:
    return _not_allowed("C3", f"{racer} is no member of {team}. Use !team to join or found one.")


def careers_clash(name: str) -> Refused:
    return _not_allowed(
        "G14", f"That would leave {name}'s career impossible. Use !register to set it instead."
    )


def team_full(team: str, members: Sequence[str]) -> Refused:
    return _not_allowed(
        "C3",
        f"{team} has no free seat: {listed(members)} hold them. Name another team or none, "
        "or ask a host to !transfer one of them.",
    )


def both_entered(name: str, other: str) -> Refused:
    return _not_allowed("G14", f"{name} and {other} are both in this race. First !retire one.")


def same_player(name: str, other: str) -> Refused:
    return _not_allowed("G14", f"{name} and {other} are one player already. Just carry on.")


def no_alias(name: str) -> Refused:
    return _not_allowed("G14", f"{name} is nobody's alias. Name the one that was added.")
