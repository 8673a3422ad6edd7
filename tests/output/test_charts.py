"""The position chart and the title race."""

from adjudicator.games.play import Position
from adjudicator.output.web.charts import position_chart, title_chart
from adjudicator.race.replay import Leg
from adjudicator.race.sheet import in_order


def leg(number, **distances):
    """A racer with no distance is out."""
    field = [
        Position(racer, "dnf" if at is None else "running", at or 0, (-(at or 0),))
        for racer, at in distances.items()
    ]
    return Leg(f"round {number}", [], in_order(field), number)


def test_a_dead_heat_ends_level_and_shares_its_place():
    wren, tam, bo = position_chart([leg(1, Wren=1, Tam=2, Bo=0), leg(2, Wren=3, Tam=3, Bo=0)]).lines
    assert [line.figure for line in (wren, tam, bo)] == ["1", "1", "3"]
    first, second, third = (int(it.lead.split()[1].partition("h")[0]) for it in (wren, tam, bo))
    assert 0 < second - first < (third - first) / 10


def test_a_line_stops_where_its_racer_went_out_and_rounds_keep_their_numbers():
    chart = position_chart([leg(1, Wren=1, Bo=2), leg(2, Wren=2, Bo=None), leg(4, Wren=3, Bo=None)])
    assert [(it.figure, it.out_at) for it in chart.lines] == [("1", None), ("DNF", (0, 25))]
    assert [tick.label for tick in chart.across] == [1, 2, 3, 4]


def test_twenty_lines_differ_and_points_are_marked_in_round_numbers():
    chart = title_chart({f"Racer {n}": [-5, 117 - n] for n in range(20)})
    assert len({line.ink.split()[0] for line in chart.lines}) == 20
    assert [tick.label for tick in chart.up] == [0, 20, 40, 60, 80, 100]


def test_one_round_makes_no_chart():
    assert position_chart([leg(1, Wren=1, Tam=2)]) is title_chart({"Wren": [25]}) is None
