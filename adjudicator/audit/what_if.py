"""Whether other switches would have mattered."""

from msgspec import Struct

from adjudicator.games.play import OutOfTheRace
from adjudicator.games.prose import ordinal
from adjudicator.race.acts import Origin, Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from parsers.declarations import Retire, Skip


class Difference(Struct, frozen=True):
    race: int
    message: str
    changes: list[str]
    """Racers whose place or points differ. Only if the recorded dice fit both."""
    differs_from: Origin | None = None
    stops_fitting_at: Origin | None = None


def compare(recorded: Race, changed: Race | None) -> Difference:
    if changed is None:
        words = "It would not have opened, as the race before it would not be over."
        return Difference(recorded.number, words, [], None, recorded.origin)
    before, after = _by_line(recorded), _by_line(changed)
    pairs = [(before.get(line), new) for line, new in after.items()]
    differing = [(old, new) for old, new in pairs if old is None or old.message != new.message]
    differs_from = differing[0][1].origin if differing else None
    misfits = [new for old, new in differing if _misfits(old, new)]
    supposed = {(r.origin.line, r.act) for r in _supposed(recorded)}
    misfits += (r for r in _supposed(changed) if (r.origin.line, r.act) not in supposed)
    if misfit := min(misfits, key=lambda ruling: ruling.id, default=None):
        where = misfit.origin
        words = f"The recorded dice stop fitting at line {where.line}, so no result can be told."
        there = "A roll is owed there that nobody made." if not misfit.line else misfit.message
        return Difference(recorded.number, f"{words} {there}", [], differs_from, where)
    if changed.is_live and not recorded.is_live:
        words = "The recorded dice run out before the race would be over, so no result can be told."
        return Difference(recorded.number, words, [], differs_from, recorded.record[-1].origin)

    was, would_be = _standings(recorded), _standings(changed)
    changes = [f"{r}: {new}, not {was.get(r)}" for r, new in would_be.items() if new != was.get(r)]
    same = f"The result would be the same{', though some rulings differ' * bool(differing)}."
    words = f"The result would differ. {'; '.join(changes)}." if changes else same
    return Difference(recorded.number, words, changes, differs_from)


def _misfits(old: Ruling | None, new: Ruling) -> bool:
    """A die counts under only one set of switches. One from a racer who is out is just spare."""
    if (
        not isinstance(new.act, Throw)
        or old is None
        or (old.reason is None) == (new.reason is None)
    ):
        return False
    return not (new.events and isinstance(new.events[0], OutOfTheRace))


def _supposed(race: Race) -> list[Ruling]:
    """In a race with no commands, the turns that had to be taken as missed."""
    return [ruling for ruling in race.record if ruling.supposes(Skip, Retire)]


def _by_line(race: Race) -> dict[tuple[int, int], Ruling]:
    return {(r.origin.log or 0, r.origin.line): r for r in race.record if r.line}


def _standings(race: Race) -> dict[str, str]:
    return {
        it.racer: f"{ordinal(it.place) if it.place else it.status} ({it.points} points)"
        for it in race.sheet().entrants
    }
