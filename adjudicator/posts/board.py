"""A race drawn for a terminal. Everything is `Text`, so a name is never read as markup."""

import textwrap
from collections import defaultdict

from rich.cells import cell_len
from rich.text import Text

from adjudicator.posts import text
from adjudicator.posts.view import Lane, RaceView
from adjudicator.referee.rulings import Ruling

_TRACK_WIDTH = 30
_NAME_WIDTH = 22
_MARKERS = {"running": ("●", "bold cyan"), "finished": ("●", "bold green")}
_OUT = ("x", "red")


def race_lines(view: RaceView) -> list[Text]:
    sheet = view.sheet
    state = f"round {view.round}" if sheet.status == "running" else sheet.status
    heading = Text.assemble((f"{sheet.title}: {state}", "bold"), (f"  {sheet.course}", "dim"))
    if sheet.status == "running":
        return [heading, *track(view), *awaited(view)]
    return [heading, *map(Text, text.results(sheet))]


def track(view: RaceView) -> list[Text]:
    name_width = min(_NAME_WIDTH, max(cell_len(lane.racer) for lane in view.lanes))
    dice = {awaited.racer: awaited.die for awaited in view.awaited}
    lines = []
    for lane in view.lanes:
        name = Text(lane.racer, "bold" if lane.racer in dice else "")
        name.truncate(name_width, overflow="ellipsis", pad=True)
        labels = (lane.status,) * (lane.status != "running") + lane.notes
        lines.append(
            Text.assemble(
                f"{lane.place or '':>3} ",
                name,
                " ",
                _lane(view, lane),
                f" {lane.distance:>{len(str(view.length))}} ",
                (f"{dice.get(lane.racer, ''):<4}", "bold yellow"),
                ", ".join(labels),
                (", " * bool(labels and lane.details) + ", ".join(lane.details), "dim"),
            )
        )
    key = dict.fromkeys(f"{landmark.symbol} {landmark.name}" for landmark in view.landmarks)
    return [*lines, Text(" " * (name_width + 5) + "  ".join(key), "dim")] if key else lines


def _lane(view: RaceView, lane: Lane) -> Text:
    steps = min(view.length, _TRACK_WIDTH)

    def step(distance: int) -> int:
        return min(steps, max(0, distance) * steps // view.length)

    cells = [("·", "dim")] * steps + [("|", "bold")]
    for landmark in view.landmarks:
        cells[step(landmark.distance)] = (
            landmark.symbol,
            "bold yellow" if landmark.news else "blue",
        )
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
