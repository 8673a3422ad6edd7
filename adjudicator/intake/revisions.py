"""G15: compares posts as they are now with what was first seen. Nothing is ruled on again."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter

from adjudicator.intake.desk import Desk
from adjudicator.intake.threadbook import Change, Place, Seen
from adjudicator.referee import accounts
from adjudicator.referee.acts import Throw
from adjudicator.referee.race import Race
from parsers.declarations import Start
from parsers.messages import Named, Roll, Sighting, Speech
from parsers.threads.posts import Page, RawPost, span
from parsers.threads.reader import ThreadReader

_ID = attrgetter("id")


def review(desk: Desk, place: Place, page: Page) -> list[Seen]:
    """The posts that this page newly shows to have changed."""
    start = bisect_left(page.entries, place.first_post, key=_ID)
    entries = page.entries[start : bisect_right(page.entries, place.last_post, key=_ID)]
    (first, last), (first_covered, last_covered) = span(entries), page.covers
    lowest = max(place.first_post, min(first, first_covered))
    known = desk.threads.between(place.log, lowest, max(last, last_covered))
    present = {entry.id: entry for entry in entries if entry.id in known}
    changed = list(_added(desk, place, page, [e for e in entries if e.id not in known]))
    for seen in known.values():
        if (change := _change(seen, present.get(seen.id), page)) != seen.change:
            seen.change = change
            changed.append(seen)
    for seen in changed:
        desk.threads.note(seen)
    return changed


def _change(seen: Seen, entry: RawPost | None, page: Page) -> Change:
    if seen.change == "added":
        return "added"
    if entry is None:
        return "deleted" if page.covers[0] <= seen.id <= page.covers[1] else seen.change
    post = entry.read(page.thread)
    if post.digest != seen.digest or (post.edited and seen.change != "marked"):
        return "edited"
    # One that is back was only missing from a stale page, unless this is an old copy.
    return "" if seen.change == "deleted" and page.resume else seen.change


def _added(desk: Desk, place: Place, page: Page, unruled: Sequence[RawPost]) -> Iterable[Seen]:
    """A command always gets a ruling, and so does a roll during a race. So one that has none was
    edited in, or held for approval."""
    league, race = desk.league, desk.referee(desk.logs.logs[place.log].channel).race
    reader = ThreadReader(page.thread, league.settings.conventions)
    reader.look_for([league.grammar.command_cue, *(reader.dice_cues if race else ())])
    found = {}
    for line in reader.read(unruled):
        message, post = line.message, line.posts[0]
        if isinstance(message, Speech):
            parsed = league.grammar.command(message.text)
            is_act = bool(parsed and not parsed.command.common_word)
        else:
            is_act = isinstance(message, Roll) and bool(
                race and _is_during(race, post, desk, place)
            )
        if is_act and isinstance(message, Named) and message.author:
            who = accounts.account_of(message.author, league).player
            number = race.number if race and race.origin.at <= post.at else None
            found[post.id] = seen = Seen.of(post, place.log, who, number)
            seen.change, seen.line = "added", 0
    return found.values()


def _is_during(race: Race, post: Sighting, desk: Desk, place: Place) -> bool:
    start = next((r.origin for r in race.record if isinstance(r.act, Start) and r.stands), None)
    end = next((r.origin for r in reversed(race.record) if isinstance(r.act, Throw)), start)
    if not (start and end and start.at <= post.at and (race.is_live or post.at <= end.at)):
        return False
    # Times may be equal, so the posts that were ruled on decide.
    line = max((s.line for s in desk.threads.between(place.log, 0, post.id).values()), default=0)
    return start.line <= line and (race.is_live or line < end.line)
