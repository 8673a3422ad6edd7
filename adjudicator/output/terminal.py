"""A race drawn for a terminal. Everything is `Text`, so a name is never read as markup."""

import textwrap

from rich.text import Text

from adjudicator.output import layout, markup
from adjudicator.output.views import Lane, RaceView
from adjudicator.race.rulings import Ruling

_TRACK_WIDTH = 30
_NAME_WIDTH = 26
_ROWS_FOR_A_RULING = 5
_MARKERS = {"running": ("●", "bold cyan"), "finished": ("●", "bold green")}
_OUT = ("x", "red")


def race_lines(view: RaceView) -> list[Text]:
    sheet = view.sheet
    heading = Text.assemble((f"{sheet.title}: {view.state}", "bold"), (f"  {sheet.course}", "dim"))
    if sheet.status == "running":
        return [heading, *_track(view), *_awaited(view)]
    notes = [Text(note, "yellow") for note in (layout.caveat(sheet, view), view.reminder) if note]
    return [heading, *map(Text, markup.columns(layout.results(sheet))), *notes]


def _track(view: RaceView) -> list[Text]:
    dice = {awaited.racer: awaited.die for awaited in view.awaited}
    names = [
        Text.assemble(
            (lane.racer, "bold" * (lane.racer in dice)), (lane.mount and f" ({lane.mount})", "dim")
        )
        for lane in view.lanes
    ]
    name_width = min(_NAME_WIDTH, max(name.cell_len for name in names))
    distance_width = max(len(str(lane.distance)) for lane in view.lanes)
    die_width = max(map(len, dice.values()), default=0)
    lines = []
    for lane, name in zip(view.lanes, names, strict=True):
        name.truncate(name_width, overflow="ellipsis", pad=True)
        lines.append(
            Text.assemble(
                f"{lane.place or '':>3} ",
                name,
                " ",
                _lane(view, lane),
                f" {lane.distance:>{distance_width}}{view.unit} ",
                (f"{dice.get(lane.racer, ''):<{max(3, die_width)}} ", "bold yellow"),
                ", ".join(lane.labels),
                (", " * bool(lane.labels and lane.details) + ", ".join(lane.details), "dim"),
            )
        )
    below = view.legend or view.outlook
    return [*lines, Text(" " * (name_width + 5) + below, "dim")] if below else lines


def lane_cells(view: RaceView, lane: Lane, width: int) -> list[tuple[str, str]]:
    """A character and a style for each step along a lane."""
    steps = min(view.length or width, width)
    cells = [("·", "dim")] * steps + [("|", "bold") if view.length else ("·", "dim")]
    marks = [(landmark.distance, (landmark.symbol, "bold yellow")) for landmark in view.landmarks]
    for distance, cell in (*marks, (lane.distance, _MARKERS.get(lane.status, _OUT))):
        cells[int(view.share(distance) * steps + 1e-9)] = cell
    return cells


def _lane(view: RaceView, lane: Lane) -> Text:
    cells = lane_cells(view, lane, _TRACK_WIDTH)
    gap = " " if 2 * (len(cells) - 1) <= _TRACK_WIDTH else ""
    return Text(gap).join(Text(*cell) for cell in cells)


def _awaited(view: RaceView) -> list[Text]:
    if view.awaits_next:
        return [Text("Waiting for the host to call the next round.", "yellow")]
    return [
        Text.assemble((", ".join(names), "bold yellow"), f": {purpose}")
        for purpose, names in view.awaited_by_purpose.items()
    ]


def ruling_lines(ruling: Ruling, width: int) -> Text:
    line = layout.ruling_line(ruling, linked=False)
    margin = line.index(ruling.rule) + len("S10  ")
    words = textwrap.wrap(line[margin:], max(20, width - margin - 1), max_lines=_ROWS_FOR_A_RULING)
    body = ("\n" + " " * margin).join(words)
    return Text.assemble((line[:margin], "dim"), (body, "red" if ruling.reason else ""))
