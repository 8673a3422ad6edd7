"""The page of the race in hand, and the commands that every page gives."""

from functools import partial
from urllib.parse import urlencode

from flask import Blueprint, Response, request

from adjudicator.control import setup
from adjudicator.control.forms import (
    Mistake,
    Reply,
    at_fault,
    command_of,
    control,
    filled_blanks,
    name_in,
    names_in,
    page,
)
from adjudicator.errors import BadInput
from adjudicator.games.prose import counted, in_quotes
from adjudicator.output.web.track import Track
from adjudicator.race.acts import Throw
from adjudicator.referee.listener import first_mount
from adjudicator.saying import give, what_undo_takes_back
from adjudicator.settings import file as settings_file
from adjudicator.simulation.trials import lined_up
from adjudicator.sources import terminal
from adjudicator.store.league_file import LeagueFile
from parsers.declarations import Call, Move, Proxy, Rolled, Skip, Undo

pages = Blueprint("racing", __name__)


@pages.get("/")
def race() -> str:
    return setup.first_run() if control.status().state == "new" else _race("race")


@pages.get("/now")
def now() -> Response:
    control.status()
    return control.panel.changes.answer(partial(_race, "now"))


@pages.get("/masthead")
def masthead() -> Response:
    control.status()
    return control.panel.changes.answer(partial(page, "masthead"))


@pages.get("/racer")
def racer() -> str:
    """All that can be done for one racer or, with no name, to the race itself."""
    return _race("racer", name=request.args.get("name"))


def _race(template: str, **values: object) -> str:
    source = request.args.get("source", 0, type=int)
    return page(template, panel=control.panel, source=source, Track=Track, **values)


@pages.post("/say")
def say() -> Reply:
    """Gives a form's command, with its blanks filled in."""
    opening, filled = request.form["command"], filled_blanks()
    text, race = command_of(opening, filled), request.args.get("race") or None
    seen, channel = request.headers.get("Seen", 0, type=int), request.form.get("channel", "")

    def give_in_time(file: LeagueFile) -> Reply:
        if seen and race:
            _check_no_roll_since(seen, text, race, file)
        return _give(text, race, file, channel)

    try:
        return control.attend(give_in_time)
    except _Overtaken:
        raise
    except BadInput as mistake:
        if blank := at_fault(opening, filled, _check):
            raise Mistake(blank.field, blank.label, str(mistake)) from None
        raise


@pages.post("/enter")
def enter() -> Reply:
    """Enters one racer or several. The sheet of one who is refused opens, to set them up."""
    number, problems, said = request.args.get("race", 0, type=int), {}, []
    mount, team = name_in("mount", "Mount"), name_in("team", "Team")

    def give_entry(name: str, file: LeagueFile) -> Reply:
        with file.reading() as league:
            race = league.race_numbered(number)
            own = mount or (first_mount(name, league, race) if race else "")
        parts = {"enter": name, "with": own, "team": team}
        text = " ".join(f"{word} {in_quotes(it)}" for word, it in parts.items() if it)
        return _give(text, str(number), file)

    if question := request.args.get("no", type=int):
        control.attend(partial(_give, f"no {question}", str(number)))
    for name in names_in("name", "Name"):
        try:
            said.append(control.attend(partial(give_entry, name)))
        except BadInput as refusal:
            problems[name] = str(refusal)
    if problems:
        sheet = urlencode({"race": number, "name": next(iter(problems))})
        return {"problem": " ".join(problems.values()), "sheet": f"newcomer?{sheet}"}
    return said[0] if len(said) == 1 else {"said": f"{counted(len(said), 'racer')} entered."}


@pages.get("/newcomer")
def newcomer() -> str:
    with control.reading() as file, file.reading():
        sheet = file.record.find_race(request.args.get("race", ""))
    forms = sheet.played.forms(file.settings.of_game(sheet.played)[1])
    return page("newcomer", name=request.args["name"], race=sheet.number, forms=forms)


class _Overtaken(BadInput):
    """A racer has rolled since the host looked, so that the command would be for another turn."""


def _check_no_roll_since(seen: int, text: str, race: str, file: LeagueFile) -> None:
    """`seen` is the last entry that the host can have seen."""
    with file.reading() as league:
        command = terminal.command_in(text, file.settings)
        act, in_hand = command.declaration, league.race_numbered(file.record.find_race(race).number)
        if not (in_hand and isinstance(act, Skip | Rolled | Call | Move | Proxy | Undo)):
            return
        for ruling in in_hand.record:
            roll, is_unseen = ruling.act, ruling.origin.entry > seen and ruling.stands
            racers = [command.on_behalf or act.racer]
            if is_unseen and type(roll) is Throw and league.players.find(roll.racer, racers):
                words = league.names.shown(ruling.message)
                raise _Overtaken(f"Not done, since this has just come in: {words}")


def _give(text: str, race: str | None, file: LeagueFile, channel: str = "") -> Reply:
    ruling = give(text, file, None, race, channel).ruling
    if ruling.reason:
        raise BadInput(ruling.message)
    reply = {"said": ruling.message}
    if (undoable := what_undo_takes_back(file, race)) and ruling.rule != "G8":
        reply["undo"] = undoable
    if ruling.is_correction:
        reply["whole"] = "yes"
    return reply


def _check(text: str) -> None:
    word, _, rest = text.partition(" ")
    if word == "race":
        lined_up(rest, 2, control.settings())
    else:
        terminal.parse(text, control.settings())


@pages.post("/undo")
def undo() -> Reply:
    """Takes back what the page said that it would, and never a roll that has landed since."""
    meant, race = request.form["what"], request.args.get("race") or None

    def take_back(file: LeagueFile) -> Reply:
        with file.reading():
            latest = what_undo_takes_back(file, race)
        if latest != meant:
            raise BadInput(f"{meant} is no longer the latest act. Strike it in the list instead.")
        return _give("takeback", race, file)

    return control.attend(take_back)


@pages.post("/notice")
def settle_notice() -> Reply:
    """Dismisses a notice, having first made the setting that it suggests if the host says so."""
    number, said = request.form.get("number", 0, type=int), {}
    if (notice := control.panel.notices.get(number)) and "accept" in request.args:
        settings_file.write(control.home, **settings_file.read_changes([notice.setting]))
        said = {"said": "The setting is saved, and the log is read again with it."}
    control.panel.dismiss(number)
    return said
