"""A host's command from the terminal, as an entry like one from chat."""

import time
from datetime import datetime, timedelta

from adjudicator.errors import BadInput
from adjudicator.games.prose import listed
from adjudicator.journal.entries import AT_THE_END, Entry, Log, Speaker
from adjudicator.journal.journal import Journal
from adjudicator.journal.naming import players_named
from adjudicator.journal.order import moment_of
from adjudicator.league.league import League
from adjudicator.race import refusals
from adjudicator.race.acts import Act, Results
from adjudicator.race.race import Race
from adjudicator.race.sheet import Sheet
from adjudicator.referee.season_acts import SeasonAct
from adjudicator.settings.model import Settings
from parsers import declarations as d
from parsers.chat.grammar import Parsed
from parsers.text import plain

UNNAMED_HOST = "The host"

_NOT_IN_A_RACE = d.Open | d.GameAct | d.Ask | SeasonAct | Results


def parse(text: str, settings: Settings) -> Act:
    return command_in(text, settings).declaration


def command_in(text: str, settings: Settings) -> Parsed:
    """A typed command. Its prefix may be left off, as shells give `!` a meaning."""
    prefix = settings.reading.prefix
    grammar, words = settings.grammar, plain(text)
    command = grammar.command(words) or grammar.command(prefix + words.removeprefix("!"))
    if command is None:
        known = ", ".join(grammar.commands)
        raise BadInput(f'"{words[:40]}" is not a command. They are: {known}.')
    if isinstance(command.declaration, d.Malformed):
        raise BadInput(refusals.malformed(command.declaration).message)
    return command


def time_in(log: Log) -> datetime:
    """The time now by a log's own clock, which may be in another time zone."""
    return log.clock + timedelta(seconds=max(0, int(time.time() - log.written_at)))


def say(
    act: Act,
    journal: Journal,
    league: League,
    host: str | None = None,
    named: Sheet | None = None,
    reason: str = "",
    on_behalf: str = "",
    channel: str = "",
) -> Entry:
    """Adds a command to the end of the journal."""
    entry = journal.add(entry_for(act, journal, league, host, named, reason, on_behalf, channel))
    journal.named_at_terminal.update(dict.fromkeys(players_named(entry)))
    return entry


def entry_for(
    act: Act,
    journal: Journal,
    league: League,
    host: str | None = None,
    named: Sheet | None = None,
    reason: str = "",
    on_behalf: str = "",
    channel: str = "",
) -> Entry:
    """A command as it would be if it were given now, for the `named` race or the likeliest."""
    host = host or next(iter(league.settings.reading.hosts), None)
    if host is None and isinstance(act, d.AboutRacer) and not act.racer:
        raise BadInput("That command is about whoever gives it. Say who you are, with --host NAME.")
    followed = journal.followed_logs()
    channel = named.channel if named else channel or _channel_for(act, journal, league)
    race = league.race_numbered(named.number) if named else league.race_in(channel)
    if named and not race:
        raise BadInput(f"{named.title} is a spreadsheet's copy of a logged race. Correct that one.")
    entry = Entry(
        at=datetime.now().replace(microsecond=0),
        via="terminal",
        speaker=Speaker(host or UNNAMED_HOST, is_host=True),
        act=act,
        settings=league.settings,
        floor=AT_THE_END,
        about=race.number if race and (named or not isinstance(act, _NOT_IN_A_RACE)) else 0,
        channel=channel,
        reason=reason,
        on_behalf=on_behalf,
    )
    # Whatever was raced before today is in another season.
    if isinstance(act, d.Season | d.EndSeason | Results):
        entry.floor = moment_of(entry.at.replace(hour=0, minute=0, second=0))
    # It takes its place after the last line read, of the log in which the race goes on.
    in_race = (
        (r.origin.log for r in race.record[::-1] if r.origin.log) if race and race.is_live else ()
    )
    logs = [*followed[::-1], *(journal.logs[log] for log in in_race)]
    if log := next((log for log in logs if log.channel == channel), None):
        entry.log, (entry.post, entry.line) = log.id, journal.end_of(log)
        entry.at = time_in(log) if log in followed or log.thread else entry.at
    return entry


def _channel_for(act: Act, journal: Journal, league: League) -> str:
    """The watched channel, unless only another has a race to act on."""
    watched = journal.watched_channel()
    if isinstance(act, d.Open):
        return watched
    if isinstance(act, d.Ask) or not isinstance(act, _NOT_IN_A_RACE):
        racing = _racing(act, journal, league)
        if len(racing) > 1:
            races = listed([f"{race.number} ({race.title})" for race in racing], "or")
            raise BadInput(f'Several races are under way. Add --race or "in race", and {races}.')
        if racing:
            return racing[0].channel
    race = league.race_in(watched)
    return watched if race and race.is_live else league.past.latest_channel() or watched


def _racing(act: Act, journal: Journal, league: League) -> list[Race]:
    """The races under way in the sources that are followed, which the act could be for."""
    sources = (journal.sources.get(path) for path in league.settings.reading.logs)
    channels = dict.fromkeys(journal.logs[s.log].channel for s in sources if s and s.log)
    racing = [race for race in map(league.race_in, channels) if race and race.is_live]
    racer = act.racer if isinstance(act, d.AboutRacer | d.Undo) else ""
    exact = [race for race in racing if racer and league.players.find(racer, race.entrants)]
    partly = [race for race in racing if racer and league.players.fitting(racer, race.entrants)]
    return exact or partly or racing
