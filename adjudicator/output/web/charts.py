"""Line charts of a race and of a season, for `templates/charts.html` and `static/charts.css`.

Only the lines are drawn, and they stretch to fit. Names and numbers are ordinary text beside them,
so that they keep their size on a phone, and wrap instead of being cut.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, pairwise

from msgspec import Struct

from adjudicator.output import views
from adjudicator.race.replay import Leg

WIDTH, HEIGHT = 1000, 1000
"""Of the drawing, before it is stretched."""
_LAST_ROUND = 930
"""Beyond this, each line only leads to its name."""
INKS = len(views.INKS)
_BY_ROW: Mapping[str, str] = {}


class Line(Struct, frozen=True):
    name: str
    figure: str
    """Their place, or their points."""
    ink: str
    path: str
    lead: str
    """From its end to its name."""
    out_at: tuple[float, float] | None = None
    """Where it stops short, in per cent."""


class Tick(Struct, frozen=True):
    label: int
    at: float
    """In per cent."""
    is_minor: bool = False
    """It is left out where room is short."""


class Chart(Struct, frozen=True):
    caption: str
    lines: list[Line]
    """In the order of their names, from the top."""
    across: list[Tick]
    up: list[Tick]

    @property
    def letters(self) -> int:
        return max(len(line.name) for line in self.lines)

    @property
    def is_crowded(self) -> bool:
        """Whether a phone should have the names below the lines, and not beside them."""
        return len(self.lines) > 8 or self.letters > 10


def ink(index: int) -> str:
    """The classes that give the line with this index a colour and a pattern of its own."""
    return f"ink-{index % INKS} pattern-{min(index // 10, 3)}"


def inks_near(wanted: Mapping[str, int]) -> dict[str, str]:
    """By name. Of those who want one colour, the second has it dashed, and any more get another."""
    free = [(colour, pattern) for pattern in range(4) for colour in range(INKS)]
    inks = {}
    for name, colour in wanted.items():
        own = (it for it in ((colour % INKS, 0), (colour % INKS, 1)) if it in free)
        spare = (it for it in free if it[0] not in wanted.values())
        chosen = next(chain(own, spare, free), (colour % INKS, 3))
        free = [it for it in free if it != chosen]
        inks[name] = "ink-{} pattern-{}".format(*chosen)
    return inks


def position_chart(legs: Sequence[Leg], inks: Mapping[str, str] = _BY_ROW) -> Chart | None:
    """Each racer's place after each round. None if there are not two rounds to join."""
    legs = [leg for leg in legs if leg.round]
    if len(legs) < 2:
        return None
    final = legs[-1].order
    rows = {position.racer: row for row, (_, position) in enumerate(final)}
    span, pitch = range(legs[0].round, legs[-1].round + 1), HEIGHT / len(final)
    traces: dict[str, list[tuple[int, int]]] = {racer: [] for racer in rows}
    for leg in legs:
        x, levels = _x(leg.round, span), defaultdict(list)
        for place, position in leg.order:
            if place and position.racer in rows:
                levels[place].append(position.racer)
        for place, level in levels.items():
            # Those who are level run side by side, so that no line hides another.
            gap = min(0.12, 0.7 / len(level))
            top = place - 0.5 - gap * (len(level) - 1) / 2
            for index, racer in enumerate(sorted(level, key=rows.__getitem__)):
                traces[racer].append((x, round((top + gap * index) * pitch)))

    lines = []
    for row, (place, position) in enumerate(final):
        trace, name_at = traces[position.racer], round((row + 0.5) * pitch)
        trace = trace or [(0, name_at)]
        x, y = trace[-1]
        figure = str(place) if place else position.status.upper()
        lead = _curved([(x, y), (WIDTH, name_at)]) if place else ""
        out_at = None if place else (100 * x / WIDTH, 100 * y / HEIGHT)
        own_ink = inks.get(position.racer, ink(row))
        lines.append(Line(position.racer, figure, own_ink, _curved(trace), lead, out_at))
    unit = legs[-1].stage.split()[0]
    places = [Tick(row + 1, round(100 * (row + 0.5) / len(final), 2)) for row in range(len(final))]
    return Chart(f"Places after each {unit}", lines, _round_ticks(span), places)


def title_chart(
    totals: Mapping[str, Sequence[int]], inks: Mapping[str, str] = _BY_ROW
) -> Chart | None:
    """Everybody's points after each round, given in the table's order. None before round two."""
    rounds = max(map(len, totals.values()), default=0)
    if rounds < 2:
        return None
    every = [0, *(points for own in totals.values() for points in own)]
    step = next(step for step in _steps() if (max(every) - min(every)) / step <= 7)
    least, most = min(every), max(*every, 1)
    span, pitch = range(rounds + 1), HEIGHT / len(totals)
    margin = min(pitch / 2, 60)

    def height(points: int) -> int:
        return round(margin + (HEIGHT - 2 * margin) * (most - points) / (most - least))

    lines = []
    for row, (name, own) in enumerate(totals.items()):
        path = "M" + " ".join(f"{_x(n, span)} {height(it)}" for n, it in enumerate((0, *own)))
        lead = _curved([(_LAST_ROUND, height(own[-1])), (WIDTH, round((row + 0.5) * pitch))])
        lines.append(Line(name, str(own[-1]), inks.get(name, ink(row)), path, lead))
    marks = range(least + -least % step, most + 1, step)
    up = [Tick(points, 100 * height(points) / HEIGHT) for points in marks]
    return Chart("Points after each round", lines, _round_ticks(span), up)


def _x(number: int, rounds: range) -> int:
    return _LAST_ROUND * (number - rounds.start) // (len(rounds) - 1)


def _curved(points: Sequence[tuple[int, int]]) -> str:
    path = "M{} {}h0".format(*points[0])
    for (x, y), (next_x, next_y) in pairwise(points):
        across, down = next_x - x, next_y - y
        half = across // 2
        path += f"c{half} 0 {half} {down} {across} {down}" if down else f"h{across}"
    return path


def _steps() -> Iterator[int]:
    return (digit * 10**power for power in count() for digit in (1, 2, 5))


def _round_ticks(rounds: range) -> list[Tick]:
    """As many as fit a wide page. Those that fit a phone are major."""
    major = next(step for step in _steps() if len(rounds) / step <= 7)
    minor = next(step for step in _steps() if len(rounds) / step <= 35 and major % step == 0)
    marked = (number for number in rounds if number and number % minor == 0)
    return [Tick(it, 100 * _x(it, rounds) / WIDTH, is_minor=it % major > 0) for it in marked]
