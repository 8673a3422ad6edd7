"""What is said about a race, a season, a ruling or a career, before it is given any markup."""

from collections.abc import Sequence

from msgspec import Struct

from adjudicator.games.game import Game
from adjudicator.games.prose import counted
from adjudicator.league.racer_sheets import Career, RacerSheet
from adjudicator.league.standings import Row, Standings
from adjudicator.output.views import Asked, RaceView
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import SPREADSHEET, Sheet

Cell = str | int | None


class Grid(Struct, frozen=True):
    """Rows of cells under a heading."""

    title: str
    heading: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def trimmed(self) -> "Grid":
        """This grid without the columns that have nothing in them."""
        used = [
            at
            for at in range(len(self.heading))
            if any(row[at] not in (None, "") for row in self.rows)
        ]
        rows = [[row[at] for at in used] for row in self.rows]
        return Grid(self.title, [self.heading[at] for at in used], rows)

    @property
    def numeric(self) -> list[bool]:
        return [
            any(isinstance(cell, int) for cell in column) for column in zip(*self.rows, strict=True)
        ]


class Layout(Struct, frozen=True):
    """A title, notes and grids, which can be written in any markup."""

    title: str
    notes: Sequence[str]
    grids: Sequence[Grid]
    subject: str = "table"
    """What its grids' titles name."""


def race_list(sheets: Sequence[Sheet]) -> Layout:
    rows = [
        (
            sheet.number,
            str(sheet.day or "")
            if sheet.channel == SPREADSHEET
            else f"{sheet.opened_at:%Y-%m-%d %H:%M}",
            sheet.game,
            sheet.terms.season,
            sheet.title,
            sheet.status,
            len(sheet.entrants),
            ", ".join(result.racer for result in sheet.entrants if result.place == 1),
        )
        for sheet in sheets
    ]
    heading = ("No.", "Opened", "Game", "Season", "Race", "Status", "Racers", "Winner")
    return Layout(counted(len(sheets), "race"), [], [Grid("Races", heading, rows)])


def race(sheet: Sheet, view: RaceView | None = None) -> Layout:
    """A race's result or entrants or, given the view of a running race, its positions."""
    opened = f", opened by {sheet.host} on {sheet.opened_at:%Y-%m-%d at %H:%M}"
    if sheet.channel == SPREADSHEET:
        opened = f", on {sheet.day}" if sheet.day else ""
    notes = [
        f"{sheet.played.title}, {sheet.course}",
        f"Race {sheet.number}, in {sheet.terms.season}{opened}",
        *filter(None, [caveat(sheet, view)]),
    ]
    if view and sheet.status == "running":
        return Layout(f"{sheet.title}: {view.stage}", notes, [positions(view)], "race")
    return Layout(f"{sheet.title}: {sheet.status}", notes, [results(sheet)], "race")


def caveat(sheet: Sheet, view: RaceView | None = None) -> str:
    """What a host has done to a race's result, if anything."""
    if sheet.status == "void":
        return "This race is void, and counts for nothing."
    is_corrected = sheet.status == "finished" and sheet.uncorrected not in ([], sheet.entrants)
    return (view and view.caveat) or "A host has corrected this result." * is_corrected


def results(sheet: Sheet) -> Grid:
    if sheet.status != "finished":
        entered = [(entrant.racer, entrant.mount, entrant.team) for entrant in sheet.entrants]
        return Grid(sheet.title, ("Entered", "Mount", "Team"), entered)
    extras = list(sheet.entrants[0].extras)
    rows = [
        (r.place or r.status, r.racer, r.mount, r.team, *map(r.extras.get, extras), r.points)
        for r in sheet.entrants
    ]
    return Grid(
        sheet.title, ("Place", "Racer", "Mount", "Team", *map(str.title, extras), "Points"), rows
    )


def positions(view: RaceView) -> Grid:
    owed = {awaited.racer: view.errand(awaited) for awaited in view.awaited}
    rows = [
        (
            lane.place,
            lane.racer,
            lane.mount,
            lane.distance,
            ", ".join(lane.labels),
            owed.get(lane.racer),
        )
        for lane in view.lanes
    ]
    return Grid(view.sheet.title, ("Place", "Racer", "Mount", "At", "Notes", "To roll"), rows)


def season(standings: Standings) -> Layout:
    grids = [
        Grid(
            f"{who}s",
            ("Place", "Move", who, "Team", "Points", "Wins", "Notes"),
            [(r.place, movement(r), r.name, r.team, r.points, r.wins, remarks(r)) for r in rows],
        )
        for who, rows in (("Racer", standings.tables.racers), ("Team", standings.tables.teams))
    ]
    return Layout(season_title(standings), [progress(standings)], grids)


def season_title(standings: Standings) -> str:
    cup = f", {standings.division} cup" if standings.division else ""
    return f"{standings.game_title}{cup}, {standings.season}"


def progress(standings: Standings) -> str:
    run, rules = standings.tables.races_run, standings.rules
    races = f"{run} of {counted(rules.races, 'race')}" if rules.races else counted(run, "race")
    dropped = f", without each racer's worst {rules.drop_worst}" if rules.drop_worst else ""
    return f"{'Final, after' if standings.has_ended else 'After'} {races}{dropped}"


def movement(row: Row) -> str:
    if row.movement is None:
        return "new"
    return f"{'▲' if row.movement > 0 else '▼'}{abs(row.movement)}" if row.movement else ""


def remarks(row: Row) -> str:
    title = {"clinched": "champion", "can win": "can still win"}.get(row.title or "")
    return ", ".join(filter(None, (title, "by countback" if row.countback else None)))


def ruling_line(ruling: Ruling, *, linked: bool = True, numbered: bool = False) -> str:
    """If `numbered`, one with no line shows the entry by which a correction can name it."""
    origin = ruling.origin
    source = f"line {ruling.line}" if ruling.line else origin.via
    if numbered and origin.via in ("terminal", "inferred"):
        source = f"entry {origin.entry}"
    elif numbered and origin.via == "deadline":
        source = f"deadline {origin.entry}"
    link = ruling.origin.link if linked else ""
    words = f"{ruling_words(ruling)}  {link}".rstrip()
    return f"{ruling.origin.at:%H:%M:%S}  {source:<9}  {ruling.rule:<3}  {words}"


def ruling_words(ruling: Ruling) -> str:
    verdict = f"Refused ({ruling.reason}): " if ruling.reason else ""
    return f"{'[Struck] ' if ruling.struck_by else ''}{verdict}{ruling.message}"


def question_line(asked: Asked, how: str) -> str:
    """`how` is what is typed before an answer."""
    number = f"{asked.question.number}{asked.in_race}"
    quote = f' "{printable(asked.quote)}"' * bool(asked.quote)
    return f"Question {number}: {asked.message}{quote} ({how}yes {number} / no {number})"


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor, or turn its line around."""
    return "".join(character if character.isprintable() else " " for character in text)


def form(sheet: RacerSheet) -> Layout:
    """A racer's titles, results and head-to-head."""
    places = [result.place for race, result in sheet.results if race.division is not None]
    tally = f"{counted(len(places), 'race')}, {counted(places.count(1), 'win')}"
    if others := len(sheet.results) - len(places):
        tally += f", and {counted(others, 'race')} outside the championship"
    titles = [
        f"{f'Team champion, with {it.team},' if it.team else 'Champion'} of {it.season}"
        + " (shared)" * it.shared
        for it in sheet.titles
    ]
    results = [
        (race.number, race.terms.season, race.title, r.place or r.status, r.mount, r.team, r.points)
        for race, r in sheet.results
    ]
    heading = "No.", "Season", "Race", "Place", "Mount", "Team", "Points"
    rivals = [(it.rival, it.ahead, it.behind, it.level) for it in sheet.head_to_head]
    grids = [
        Grid("Results", heading, results),
        Grid("Head-to-head", ("Head-to-head with", "Ahead", "Behind", "Level"), rivals),
    ]
    return Layout(f"{sheet.racer}: {sheet.game.title}", [tally, *titles], grids)


def career_lines(career: Career, game: Game) -> list[str]:
    words, summary, in_lines = game.wording, career.summary, game.sheet_lines
    heading, *details = in_lines(summary) if in_lines else [words.event(summary)]
    lines = [heading, *(f"  {detail}" for detail in details), ""]
    for entry in career.history:
        race = f"race {entry.race}" if entry.race else ""
        struck = "[Struck] " if entry.struck_by else ""
        lines.append(f"  {entry.at:%Y-%m-%d %H:%M}  {race:<8}  {struck}{words.event(entry.deed)}")
    return lines
