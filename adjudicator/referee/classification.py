"""Who is placed where in a race, and what that scores."""

from collections.abc import Mapping, Sequence

from adjudicator.championship.places import placed, points_for
from adjudicator.games.play import Position, Result
from parsers.declarations import Join

Order = list[tuple[int | None, Position]]


def order(positions: Sequence[Position]) -> Order:
    """Finishers, then those still running by distance (G11), then those with no place (G7)."""
    out = [position for position in positions if position.status in ("dnf", "dq")]
    ranked = (((p.status == "running", p.rank), p) for p in positions if p not in out)
    return [*placed(ranked), *((None, position) for position in out)]


def entries(entrants: Mapping[str, Join]) -> list[Result]:
    return [Result(e.racer, None, "entered", 0, e.mount, e.team) for e in entrants.values()]


def results(final: Order, entrants: Mapping[str, Join], scale: Sequence[int]) -> list[Result]:
    found = []
    for place, position in final:
        entry, points = entrants[position.racer], points_for(place, scale)
        status = "finished" if place else position.status
        found.append(
            Result(entry.racer, place, status, points, entry.mount, entry.team, position.extras)
        )
    return found
