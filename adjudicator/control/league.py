"""The pages of what a league has stored: its tables and seasons, its races and its players."""

from collections import Counter
from contextlib import suppress

from flask import Blueprint, Response, request

from adjudicator.control.forms import control, page
from adjudicator.errors import BadInput
from adjudicator.league.racer_sheets import sheets_of
from adjudicator.league.standings import Standings
from adjudicator.output import layout, paste, pictures
from adjudicator.output.layout import Layout
from adjudicator.output.markup import MARKUPS
from adjudicator.output.views import Asked, view_of
from adjudicator.race.replay import legs_of
from adjudicator.referee.asking import open_questions
from adjudicator.saying import what_undo_takes_back
from adjudicator.store.league_file import LeagueFile

pages = Blueprint("league", __name__)

_RACES_PER_PAGE = 50


def _posts(laid_out: Layout, line: str) -> dict[str, str]:
    """Something to post, in each markup."""
    return {"chat": line} | {name: write(laid_out) for name, write in MARKUPS.items()}


def _standings(file: LeagueFile) -> Standings:
    game, season, cup = (request.args.get(key) or None for key in ("game", "season", "cup"))
    return file.record.find_standings(file.league, game, season, cup or "")


@pages.get("/tables")
def tables() -> str:
    with control.reading() as file, file.reading() as league:
        standings, record = _standings(file), file.record
        line = paste.standings_line(standings, names_game=record.has_several_games())
        return page(
            "tables",
            standings=standings,
            posts=_posts(layout.season(standings), line),
            games=league.games,
            seasons=list(dict.fromkeys((*record.seasons(standings.game), league.season))),
            current=league.season,
            undoable=what_undo_takes_back(file),
        )


@pages.get("/tables.png")
def tables_picture() -> Response:
    with control.reading() as file, file.reading():
        standings = _standings(file)
    return Response(pictures.season_picture(standings), mimetype="image/png")


@pages.get("/races")
def races() -> str:
    wanted, skipped = request.args.get("find", "").casefold(), request.args.get("skip", 0, type=int)
    with control.reading() as file, file.reading() as league:
        sheets = league.names.shown(file.record.sheets()[::-1])
    found = [
        sheet
        for sheet in sheets
        if any(wanted in it.casefold() for it in (sheet.title, *(r.racer for r in sheet.entrants)))
    ]
    end = max(0, skipped) + _RACES_PER_PAGE
    older = end if end < len(found) else 0
    return page("races", sheets=found[end - _RACES_PER_PAGE : end], find=wanted, older=older)


@pages.get("/past")
def past_race() -> str:
    with control.reading() as file, file.reading() as league:
        sheet, shown = file.record.find_race(request.args.get("race", "")), league.names.shown
        race = file.record.race(sheet)
        view = view_of(race, league) if race else None
        line = paste.race_line(view, prefix=file.settings.reading.prefix) if view else ""
        asked = open_questions(league, race) if race else []
        return page(
            "past",
            sheet=shown(sheet),
            view=view,
            can_resume=bool(race and league.is_latest(race)),
            rulings=shown(file.record.rulings_in(sheet.number)),
            questions=shown([Asked(it.question, it.message, guess=it.guess) for it in asked]),
            posts=_posts(layout.race(shown(sheet), view), line),
            undoable=what_undo_takes_back(file, str(sheet.number)),
        )


@pages.get("/past.png")
def race_picture() -> Response:
    with control.reading() as file, file.reading() as league:
        race = file.record.race(file.record.find_race(request.args.get("race", "")))
        if not (race and race.play):
            raise BadInput("That race has no picture.")
        view, legs = view_of(race, league), league.names.shown(legs_of(race))
    return Response(pictures.race_picture(view, legs), mimetype="image/png")


@pages.get("/missed-roll")
def missed_roll() -> str:
    with control.reading() as file, file.reading() as league:
        sheet = league.names.shown(file.record.find_race(request.args.get("race", "")))
    return page("missed_roll", sheet=sheet, entry=request.args.get("after", 0, type=int))


@pages.get("/players")
def players() -> str:
    with control.reading() as file, file.reading() as league:
        main_name, links = league.players.main_name, _links(file)
        raced = Counter(main_name(it.racer) for s in file.record.sheets() for it in s.entrants)
        rows = [
            (league.names.shown(player, "player"), links.get(player, []), raced[player])
            for player in {*raced, *links}
        ]
        rows.sort(key=lambda row: row[0].casefold())
        return page("players", players=rows, undoable=what_undo_takes_back(file))


def _links(file: LeagueFile) -> dict[str, list[str]]:
    """Every player whom the league knows, with the other names that are linked to them."""
    league, links = file.league, dict[str, list[str]]()
    for name in (it.name for it in league.names.bearers() if it.kind == "player"):
        player = league.players.main_name(name)
        links.setdefault(player, []).extend([name] * (name.casefold() != player.casefold()))
    return links


@pages.get("/player")
def player() -> str:
    name, sheets = request.args.get("name", ""), []
    with control.reading() as file, file.reading() as league:
        with suppress(BadInput):  # They have yet to finish a race.
            sheets = sheets_of(name, league, file.record.sheets())
        key, settings = league.players.key(name), file.settings
        links = (it for own, it in _links(file).items() if league.players.key(own) == key)
        return page(
            "player",
            name=league.names.shown(league.players.main_name(name), "player"),
            tables=list(dict.fromkeys(filter(None, (file.record.latest_game(), *settings.games)))),
            links=next(links, []),
            sheets=sheets,
            with_prefix=league.with_prefix,
            forms=[(it, it.forms(settings.of_game(it)[1])) for it in settings.games.values()],
            undoable=what_undo_takes_back(file),
        )
