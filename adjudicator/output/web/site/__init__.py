"""The league as a static site."""

from collections.abc import Callable
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.league.league import League
from adjudicator.output.web.site.folder import FRONT_PAGE, SiteFolder, is_site, sites_in
from adjudicator.output.web.site.pages import Site
from adjudicator.store.record import Record

__all__ = ["is_site", "publish", "sites_in"]


def publish(
    record: Record, league: League, folder: Path, progress: Callable[[float], None]
) -> Path:
    """Writes the whole league as a static site, and gives its front page."""
    site, target = Site(record, league), SiteFolder(folder)
    if target.has_races and not site.history.races:
        raise BadInput(f"{folder}: this site has races, and the league has none. Check --league.")
    target.replace_with(site.files(), progress)
    return folder / FRONT_PAGE
