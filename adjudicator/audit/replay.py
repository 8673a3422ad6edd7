"""Replays logs in an empty league in memory."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from adjudicator.sources import batch
from adjudicator.sources.finished import Finished
from adjudicator.sources.desk import Desk
from adjudicator.sources.logbook import LogBook
from adjudicator.sources.threadbook import Seen
from adjudicator.sources.unread import NearMiss
from adjudicator.reconstruction.card import Card
from adjudicator.league.league import League, Past
from adjudicator.referee.race import Race
from adjudicator.settings.model import Settings

if TYPE_CHECKING:  # A plain audit does not pay for loading these.
    from adjudicator.reconstruction.outcome import Reconstructed
    from adjudicator.store.record import Record


class Request(Struct, frozen=True):
    logs: list[Finished]
    settings: Settings
    card: Card = Card()
    record: "Record | None" = None
    overrides: dict[str, Any] = {}
    """Switches that win over the league's, and over those stored with a race."""
    reading_options: tuple[str, ...] = ()
    """Those of the command line that a further audit of these logs would need again."""


class Audit(Struct):
    desk: Desk
    races: list[Race] = []
    near_misses: list[NearMiss] = []
    advice: list[str] = []
    misreadings: list[str] = []
    changed_posts: list[Seen] = []
    reconstructed: "dict[int, Reconstructed]" = {}


def audit(request: Request, progress: Callable[[float], None] = lambda _: None) -> Audit:
    desk = Desk(League(request.settings | request.overrides, Past()), LogBook())
    found, precedent = Audit(desk), None
    if request.record:
        from adjudicator.audit.precedent import Precedent

        precedent = Precedent(request.record, request.settings, request.overrides)
    if request.card.race:
        from adjudicator.reconstruction.director import reconstruct

        if precedent:
            precedent.recall(desk, before=None)
        made, repeats = reconstruct(desk, request.logs, request.card, progress)
        found.advice += (f"These logs hold race {n} twice, and it counts once." for n in repeats)
        found.reconstructed = {each.race.number: each for each in made}
    else:
        logs = list(map(precedent.as_first_seen, request.logs)) if precedent else request.logs
        for feed in batch.feeds(desk, logs, progress):
            if gap := feed.gap():
                found.advice.append(
                    f"{feed.log.name}: the thread lacks {gap}, so this may be wrong."
                )
            for line, intervene in precedent.interventions(feed, desk) if precedent else ():
                feed.read(until=line)
                intervene()
            feed.read()
            found.near_misses += feed.near_misses()
            found.advice += feed.advice()
            found.misreadings += filter(None, [feed.misreading()])
            found.changed_posts += feed.changes
    found.races = [race for race in desk.league.changed_races.values() if race.status != "skipped"]
    return found
