"""Replays logs in an empty league in memory."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from adjudicator.intake import batch
from adjudicator.intake.batch import FinishedLog
from adjudicator.intake.desk import Desk
from adjudicator.intake.logbook import LogBook
from adjudicator.referee.league import League, Past
from adjudicator.referee.race import Race
from adjudicator.settings.model import Settings

if TYPE_CHECKING:  # Only an audit with a league pays for loading the store.
    from adjudicator.audit.precedent import Precedent


class Audit(Struct, frozen=True):
    desk: Desk
    races: list[Race]
    templates: list[str]
    """For the wordings of rolls that could not be read."""


def audit(
    logs: list[FinishedLog],
    settings: Settings,
    precedent: "Precedent | None",
    progress: Callable[[float], None],
) -> Audit:
    desk = Desk(League(settings, Past()), LogBook())
    templates = []
    for file, feed in batch.feeds(desk, logs, progress):
        for line, intervene in precedent.interventions(file, desk, feed.log) if precedent else ():
            feed.read(until=line)
            intervene()
        feed.read()
        templates += feed.templates
    races = desk.league.changed_races.values()
    return Audit(desk, [race for race in races if race.status != "skipped"], templates)
