"""A race of which the league has only the result, which a host can still correct."""

from msgspec.structs import replace

from adjudicator.games.play import Course
from adjudicator.race.acts import Origin
from adjudicator.race.race import Race
from adjudicator.race.sheet import Sheet, as_entered
from parsers import declarations as d


class ResultOnly(Race):
    """A race with no dice to go by: it is from a spreadsheet, or ended under other rules."""

    def __init__(self, stored: Sheet, times: int) -> None:
        self._stored, origin = stored, Origin("terminal", stored.opened_at)
        opening = d.Open(stored.game, stored.name, times=times)
        super().__init__(stored.number, stored.channel, opening, stored.host, origin, stored.terms)
        self.declared = self.uncorrected = stored.uncorrected or stored.entrants
        self.entrants = {it.racer: d.Join(it.racer, it.mount, it.team) for it in self.declared}
        self.status = "abandoned" if self.declared[0].status == "entered" else "finished"

    def _lay_out(self) -> Course:
        return _Division(self._stored.division)

    def afresh(self) -> Race:
        return ResultOnly(self._stored, self.opening.times)

    def sheet(self) -> Sheet:
        entrants = self.results or as_entered(self.entrants)
        changes = {"status": self.status, "entrants": entrants, "uncorrected": self.uncorrected}
        return replace(self._stored, **changes)


class _Division(Course, frozen=True):
    name: str | None

    @property
    def division(self) -> str | None:
        return self.name
