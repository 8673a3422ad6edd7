"""Gives a league a host's command that comes from no chat, and answers it."""

from msgspec import Struct

from adjudicator.errors import BadInput
from adjudicator.journal.entries import MAIN
from adjudicator.output import paste
from adjudicator.output.views import Asked, view_of
from adjudicator.race.race import Race
from adjudicator.race.rulings import Refused, Ruling
from adjudicator.race.sheet import Sheet
from adjudicator.referee.asking import open_questions
from adjudicator.referee.referee import Referee
from adjudicator.referee.undoing import Aim
from adjudicator.sources import terminal
from adjudicator.store.league_file import LeagueFile
from parsers.declarations import Ask, UndoAnything


class Said(Struct, frozen=True):
    """What came of a command."""

    ruling: Ruling
    changed: list[tuple[Ruling, str | None]]
    """The other rulings that it has changed, each with its file."""
    paste: str | None
    questions: list[tuple[Asked, str | None]]
    """Those that are still open in its race, each with its file."""


def give(
    text: str, file: LeagueFile, host: str | None, race: str | None, channel: str = ""
) -> Said:
    """`race` is a number or a name. Raises BadInput, and stores nothing, if it is unclear."""
    with file.writing() as journal:
        if channel not in ("", MAIN, *(log.channel for log in journal.followed_logs())):
            raise BadInput("Nothing has been read from that source yet, so say something there.")
        command = terminal.command_in(text, file.settings)
        wanted = race or str(command.race or "")
        named = file.record.find_race(wanted) if wanted else None
        if named and command.race not in (0, named.number):
            raise BadInput(
                f"--race names race {named.number}, and the command race {command.race}."
            )
        act, words = command.declaration, (command.reason, command.on_behalf)
        # It is tied to its race now, since an older log may yet put another before it.
        aim = _aim(file, None) if act == UndoAnything() and not named else None
        if aim and aim.race and not aim.outside:
            named = aim.race.sheet()
        entry = terminal.say(act, journal, file.league, host, named, *words, channel)
        if aim and aim.outside:
            entry.about = 0
        news = file.rule(lambda ruling: ruling if ruling.is_new else None)
        news = list(map(file.league.names.shown, news))
        *_, ruling = (ruling for ruling in news if ruling.origin.entry == entry.id)
        if ruling.reason == "unclear":
            raise BadInput(ruling.message)
        others = (other for other in news if other is not ruling and other.race)
        changed = [(other, journal.name_of(other.origin.log)) for other in others]
        league, shown = file.league, file.league.names.shown
        its_race = (
            league.race_numbered(entry.about) if entry.about else league.race_in(entry.channel)
        )
        questions = [
            (shown(Asked(it.question, it.message)), journal.name_of(it.question.origin.log))
            for it in open_questions(league, its_race)
        ]
        return Said(ruling, changed, _paste_line(ruling, its_race, file), questions)


def what_undo_takes_back(file: LeagueFile, race: str | None = None) -> str:
    """What a `!takeback` would take back now, such as "Tam's 14 (line 57)". Blank if nothing."""
    try:
        aim = _aim(file, file.record.find_race(race) if race else None)
    except BadInput:
        return ""
    return file.league.names.shown(aim.words) if aim else ""


def _aim(file: LeagueFile, named: Sheet | None) -> Aim | None:
    undo = terminal.entry_for(UndoAnything(), file.journal, file.league, named=named)
    undo.about = named.number if named else 0
    try:
        return Referee(file.league, file.journal.before()).aim_of(undo)
    except Refused:
        return None


def obey(text: str, file: LeagueFile) -> str:
    """Gives a command as it was typed, from the first host. Says what was wrong, if anything."""
    try:
        ruling = give(text, file, None, None).ruling
    except BadInput as mistake:
        return str(mistake)
    return ruling.message if ruling.reason else ""


def _paste_line(ruling: Ruling, race: Race | None, file: LeagueFile) -> str | None:
    league, is_status = file.league, ruling.act == Ask("status")
    if ruling.act in (Ask("help"), Ask("rules")):
        return paste.answer_line(ruling)
    if ruling.act == Ask("standings"):
        game = race.game.name if race else None
        standings = file.record.find_standings(league, game)
        return paste.standings_line(standings, names_game=file.record.has_several_games())
    if race and not ruling.reason and (file.last.sheets or is_status):
        return paste.race_line(view_of(race, league), prefix=file.settings.reading.prefix)
    return paste.NO_RACE if is_status else None
