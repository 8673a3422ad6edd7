"""A host's command from the terminal, ruled on like one from chat."""

import time

from adjudicator.errors import BadInput
from adjudicator.games.prose import listed
from adjudicator.intake.desk import Desk
from adjudicator.referee import refusals
from adjudicator.referee.acts import Act, Speaker
from adjudicator.referee.league import grammar_for
from adjudicator.referee.listener import Heard
from adjudicator.referee.paperwork import Paperwork
from adjudicator.referee.referee import Referee
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Sheet
from adjudicator.settings.model import Settings
from parsers import declarations as d
from parsers.text import plain

UNNAMED_HOST = "The host"


def parse(text: str, settings: Settings) -> Act:
    """The prefix may be left off, since shells give `!` a meaning of their own."""
    prefix = settings.reading.prefix
    grammar, words = grammar_for(prefix), plain(text)
    command = grammar.command(words) or grammar.command(prefix + words.removeprefix("!"))
    if command is None:
        known = ", ".join(grammar.commands)
        raise BadInput(f'"{words[:40]}" is not a command. They are: {known}.')
    if isinstance(command.declaration, d.Malformed):
        raise BadInput(refusals.malformed(command.declaration).message)
    return command.declaration


def referee_for(act: Act, desk: Desk, named: Sheet | None = None) -> Referee:
    """The named race's, or else the watched channel's unless only another has a race to act on."""
    if named:
        referee = desk.referee(named.channel)
        if referee.race is None or referee.race.number != named.number:
            raise BadInput(f"{named.title} cannot be changed, since a later race has opened.")
        return referee
    watched = desk.referee(desk.watched_channel())
    if not isinstance(act, d.Open | Paperwork | d.GameAct) and (racing := _racing(desk, act)):
        if len(racing) > 1:
            races = listed([f"{r.race.number} ({r.race.title})" for r in racing if r.race], "or")
            raise BadInput(f"Several races are under way. Add --race and a number: {races}.")
        return racing[0]
    if isinstance(act, d.Open) or watched.live_race:
        return watched
    return desk.referee(desk.league.past.latest_channel() or watched.channel)


def _racing(desk: Desk, act: Act) -> list[Referee]:
    """Of the channels that are being followed, those with a race that the act could be for."""
    sources = (
        desk.sources[log] for log in desk.league.settings.reading.logs if log in desk.sources
    )
    referees = map(desk.referee, dict.fromkeys(source.channel for source in sources))
    racing = {referee: race for referee in referees if (race := referee.live_race)}
    racer = act.racer if isinstance(act, d.AboutRacer | d.Undo) else ""
    theirs = [r for r, race in racing.items() if racer and desk.league.find(racer, race.entrants)]
    return theirs or list(racing)


def say(desk: Desk, referee: Referee, act: Act, host: str | None) -> Ruling:
    host = host or next(iter(desk.league.settings.reading.hosts), None)
    is_personal = isinstance(act, d.AboutRacer) and not act.racer
    if host is None and is_personal:
        raise BadInput("That command is about whoever gives it. Say who you are, with --host NAME.")
    heard = Heard(Speaker(host or UNNAMED_HOST, at_terminal=True), act)
    ruling = referee.rule(heard, desk.here(referee.channel, time.time()))
    assert ruling is not None
    if ruling.reason == "unclear":
        raise BadInput(ruling.message)
    return ruling
