"""A channel holds one race at a time (G1). These decide which channel an imported log is."""

from datetime import timedelta

from adjudicator.referee.acts import Origin
from adjudicator.referee.listener import Heard
from adjudicator.referee.race import Race
from parsers.declarations import Open

MAIN = "main"
HISTORY = "history"
"""For logs from before the league's latest race, which must not disturb today's."""

_OVERLAP = timedelta(seconds=5)


def is_another_race(race: Race | None, heard: Heard, origin: Origin) -> bool:
    """Whether a log cannot be the sequel of the one that left this race unfinished."""
    if race is None or (race.record[-1].origin.log == origin.log and race.record[-1].stands):
        return False
    heard_in = [r.origin for r in race.record if r.stands and r.origin.via == "chat"]
    if not heard_in or any(earlier.log == origin.log for earlier in heard_in):
        return False
    last = heard_in[-1]
    if origin.series and origin.series == last.series:
        return origin.at.date() < last.at.date()
    return origin.at < last.at - _OVERLAP or (
        isinstance(heard.act, Open) and heard.act == race.opening
    )
