"""A channel holds one race at a time (G1). These decide which channel an imported log is."""

from datetime import datetime, timedelta

from adjudicator.intake.desk import MAIN, Desk
from adjudicator.referee import twins
from adjudicator.referee.acts import THREADS, Act, Origin
from adjudicator.referee.race import Race
from adjudicator.referee.referee import Referee
from parsers.declarations import Open

HISTORY = "history"
"""For logs from before the league's latest race, which must not disturb today's."""

_LONGEST_LOG = timedelta(days=2)
_OVERLAP = timedelta(seconds=5)
_RESTART = timedelta(minutes=30)


class Chooser:
    """Gives each new log of a batch the channel of the log that it follows."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._latest = desk.league.past.latest_opening()
        games = (log for log in reversed(desk.followed_logs()) if log.series != THREADS)
        self._watched = self.previous = next((log.channel for log in games), MAIN)

    def channel(self, first_time: datetime, series: str) -> str:
        desk, latest = self._desk, self._latest
        if latest:
            margin = timedelta() if series and series == latest.series else _LONGEST_LOG
            if first_time < latest.at - margin:
                return f"{HISTORY} {series}".strip()
        kin = (log.channel for log in reversed(desk.logs.logs.values()) if log.series == series)
        channels = (*(kin if series else (self.previous,)), self._watched)
        channel = next(channel for channel in channels if not channel.startswith(HISTORY))
        race = desk.referee(channel).live_race
        last = _last_heard(race) if race else None
        return series if series and last and last.series not in ("", series) else channel


def is_apart(act: Act, origin: Origin, referee: Referee) -> bool:
    """Whether an act shows that its log is no sequel to what the channel has heard."""
    if isinstance(act, Open) and any(twins.possible_twins(act, origin, referee.league)):
        return True
    race = referee.live_race
    last = _last_heard(race) if race else None
    if last is None or last.log == origin.log or (origin.series and origin.series == last.series):
        return False
    return origin.at < last.at - _OVERLAP or (
        isinstance(act, Open) and origin.at > last.at + _RESTART
    )


def _last_heard(race: Race) -> Origin | None:
    for ruling in reversed(race.record):
        if ruling.reason is None and ruling.line:
            return ruling.origin
    return None
