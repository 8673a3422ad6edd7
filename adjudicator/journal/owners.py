"""Whom a log calls "You", where another person's log has the same rolls under their name."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from adjudicator.journal.entries import Entry, Log, key_of
from adjudicator.journal.journal import Journal
from adjudicator.journal.passages import runs_in
from adjudicator.race.acts import Throw
from parsers.messages import YOU

_TELLING_RUN = 6
_NEAR = timedelta(days=7)
"""Pasted chat is dated by its file, which may have been saved days later."""


def name_owners(journal: Journal, logs: Iterable[Log]) -> None:
    """Gives each of these logs' entries that name, as `--me` would have."""
    for log in (log for log in logs if YOU in log.players):
        rivals = [other for other in journal.logs.values() if _may_overlap(log, other)]
        entries = journal.entries_in(log) if rivals else []
        own = _throws(entries)
        if not (yours := [entry for entry in own if entry.speaker.name == YOU]):
            continue
        named, reading = {entry.speaker.name for entry in own}, yours[0].settings.reading
        if reading.me and reading.me not in named:
            continue
        found = {it for other in rivals for it in _called(own, _throws(journal.entries_in(other)))}
        if len(found) == 1 and found.isdisjoint((*named, *reading.hosts[:1])):
            (owner,) = found
            settings = {it: it | {"me": owner} for it in {entry.settings for entry in entries}}
            for entry in (entry for entry in entries if entry.is_heard):
                entry.settings = settings[entry.settings]
                entry.key = key_of(entry)
                journal.alter(entry)


def _may_overlap(log: Log, other: Log) -> bool:
    is_kin = other is log or log.series == other.series != ""
    if is_kin or log.place != other.place or not (log.first_at and other.first_at):
        return False
    return abs(log.first_at - other.first_at) <= _NEAR


def _throws(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if type(entry.act) is Throw and entry.is_heard]


def _called(own: Sequence[Entry], other: Sequence[Entry]) -> set[str]:
    """The names that the other log has for the owner's rolls, in runs of dice that both have."""
    mine, theirs = (runs_in([hash(it.act) for it in each], _TELLING_RUN) for each in (own, other))
    starts, names = {run: at for at, run in enumerate(theirs)}, set[str]()
    for at, run in enumerate(mine):
        if (start := starts.get(run)) is not None:
            pairs = zip(
                own[at : at + _TELLING_RUN], other[start : start + _TELLING_RUN], strict=True
            )
            names |= {there.speaker.name for here, there in pairs if here.speaker.name == YOU}
    return names - {YOU}
