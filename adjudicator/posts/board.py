"""A race drawn for a terminal. Everything is `Text`, so a name is never read as markup."""

import textwrap
from collections import defaultdict

from rich.text import Text

from adjudicator.posts import text
from adjudicator.posts.view import Lane, RaceView
from adjudicator.referee.rulings import Ruling

_TRACK_WIDTH = 30
_NAME_WIDTH = 26
_MARKERS = {"running": ("●", "bold cyan"), "finished": ("●", "bold green")}
_OUT = ("x", "red")


def race_lines(view: RaceView) -> list[Text]:
    sheet = view.sheet
    state = view.stage if sheet.status == "running" else sheet.status
    heading = Text.assemble((f"{sheet.title}: {state}", "bold"), (f"  {sheet.course}", "dim"))
    if sheet.status == "running":
        return [heading, *track(view), *awaited(view)]
    reminder = [Text(view.reminder, "yellow")] if view.reminder else []
    return [heading, *map(Text, text.results(sheet)), *reminder]


def track(view: RaceView) -> list[Text]:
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
        labels = (lane.status,) * (lane.status != "running") + lane.notes
        lines.append(
            Text.assemble(
                f"{lane.place or '':>3} ",
                name,
                " ",
                _lane(view, lane),
                f" {lane.distance:>{distance_width}}{view.unit} ",
                (f"{dice.get(lane.racer, ''):<{max(3, die_width)}} ", "bold yellow"),
                ", ".join(labels),
                (", " * bool(labels and lane.details) + ", ".join(lane.details), "dim"),
            )
        )
    key = dict.fromkeys(f"{landmark.symbol} {landmark.name}" for landmark in view.landmarks)
    below = "  ".join(key) or view.outlook
    return [*lines, Text(" " * (name_width + 5) + below, "dim")] if below else lines


def _lane(view: RaceView, lane: Lane) -> Text:
    distances = [other.distance for other in view.lanes]
    start, end = (0, view.length) if view.length else (min(distances), max(distances))
    steps = min(view.length or _TRACK_WIDTH, _TRACK_WIDTH)

    def step(distance: int) -> int:
        return min(steps, (distance - start) * steps // (end - start)) if end > start else steps

    cells = [("·", "dim")] * steps + [("|", "bold") if view.length else ("·", "dim")]
    for landmark in view.landmarks:
        cells[step(landmark.distance)] = (landmark.symbol, "bold yellow")
    cells[step(lane.distance)] = _MARKERS.get(lane.status, _OUT)
    gap = " " if 2 * steps <= _TRACK_WIDTH else ""
    return Text(gap).join(Text(*cell) for cell in cells)


def awaited(view: RaceView) -> list[Text]:
    if view.awaits_next:
        return [Text("Waiting for the host to call the next round.", "yellow")]
    racers = defaultdict(list)
    for owed in view.awaited:
        racers[owed.purpose + (f", by {owed.until:%H:%M:%S}" if owed.until else "")].append(
            owed.racer
        )
    return [
        Text.assemble((", ".join(names), "bold yellow"), f": {purpose}")
        for purpose, names in racers.items()
    ]


def ruling_lines(ruling: Ruling, width: int) -> Text:
    line = text.ruling_line(ruling)
    margin = line.index(ruling.rule) + len("S10  ")
    words = textwrap.wrap(line[margin:], max(20, width - margin - 1))
    body = ("\n" + " " * margin).join(words)
    return Text.assemble((line[:margin], "dim"), (body, "red" if ruling.reason else ""))
