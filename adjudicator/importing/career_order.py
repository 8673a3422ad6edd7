"""A career is built in order, so an earlier race cannot be slipped in under a later one."""

from adjudicator.errors import BadInput
from adjudicator.games.career import Deed
from adjudicator.league.league import League
from adjudicator.referee.rulings import Ruling
from adjudicator.store.record import Record
from parsers.declarations import GameAct, Join


class CareerOrder:
    def __init__(self, record: Record, league: League) -> None:
        self._league = league
        self._times = {
            (game, league.key(racer)): at
            for game, racer, at in sorted(record.last_career_times(), key=lambda row: row[2])
        }

    def check(self, ruling: Ruling, path: str) -> None:
        if ruling.reason and ruling.rule == "G1":  # No career had a part in that refusal.
            return
        if isinstance(ruling.act, Join) and ruling.race:
            game = self._league.changed_races[ruling.race].game.name
            racers = [ruling.act.racer or ruling.who]
        elif isinstance(ruling.act, GameAct):
            game, racers = ruling.act.game, [e.racer for e in ruling.events if isinstance(e, Deed)]
        else:
            return
        for racer in racers:
            last = self._times.get((game, self._league.key(racer)))
            if last and last > ruling.origin.at:
                raise BadInput(
                    f"{path}: line {ruling.line} is from {ruling.origin.at:%Y-%m-%d %H:%M}, but "
                    f"{racer}'s {game} career has later entries, so nothing was imported. Use "
                    "`adjudicator audit` to see the result, and !bonus or !register to apply it."
                )
