"""G15: compares posts as they are now with what was first seen. Nothing is ruled on again."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from adjudicator.intake.desk import Desk
from adjudicator.intake.threadbook import Change, Place, Seen
from adjudicator.referee import accounts
from parsers.messages import Speech
from parsers.threads.posts import Entry, Page, span
from parsers.threads.reader import ThreadReader

_ID = attrgetter("id")


def review(desk: Desk, place: Place, page: Page) -> list[Seen]:
    """The posts that this page newly shows to have changed."""
    start = bisect_left(page.entries, place.first_post, key=_ID)
    entries = page.entries[start : bisect_right(page.entries, place.last_post, key=_ID)]
    (first, last), (first_covered, last_covered) = span(entries), page.covers
    known = desk.threads.between(place.log, min(first, first_covered), max(last, last_covered))
    present = {entry.id: entry for entry in entries if entry.id in known}
    changed = list(_added(desk, place, page, [e for e in entries if e.id not in known]))
    for seen in known.values():
        change = _change(seen, present.get(seen.id), page)
        if change not in ("", seen.change) and seen.change not in ("added", "deleted"):
            seen.change = change
            changed.append(seen)
    for seen in changed:
        desk.threads.note(seen)
    return changed


def _change(seen: Seen, entry: Entry | None, page: Page) -> Change:
    if entry is None:
        return "deleted" if page.covers[0] <= seen.id <= page.covers[1] else ""
    post = entry.read(page.thread)
    return "edited" if post.digest != seen.digest or (post.edited and not seen.change) else ""


def _added(desk: Desk, place: Place, page: Page, unruled: Sequence[Entry]) -> Iterator[Seen]:
    """A command always gets a ruling, so one that has none was edited in, or held for approval."""
    league, log = desk.league, desk.logs.logs[place.log]
    reader = ThreadReader(page.thread, league.settings.conventions)
    reader.look_for([league.grammar.command_cue])
    race, found = desk.referee(log.channel).race, {}
    for line in reader.read(unruled):
        speech, post = line.message, line.posts[0]
        if isinstance(speech, Speech) and speech.author:
            parsed = league.grammar.command(speech.text)
            if parsed and not parsed.command.common_word:
                who = accounts.account_of(speech.author, league).player
                number = race.number if race and race.origin.at <= post.at else None
                found[post.id] = seen = Seen.of(post, log.id, who, number)
                seen.change, seen.line = "added", 0
    return iter(found.values())
