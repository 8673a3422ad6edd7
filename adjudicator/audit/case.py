"""Everything that an audit finds, put together once for the text, the JSON and the report."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.audit import what_if
from adjudicator.audit.fairness import Luck, fairness
from adjudicator.audit.findings import Finding, changed_post, findings_in
from adjudicator.audit.replay import Audit, Request, audit
from adjudicator.audit.server_log import CrossCheck, read_server_logs
from adjudicator.audit.verdict import Verdict, judge
from adjudicator.errors import BadInput
from adjudicator.games.career import Deed
from adjudicator.games.prose import counted, listed
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import race_title
from adjudicator.reconstruction.card import read_announcement
from adjudicator.sources.finished import Finished
from parsers import declarations as d

if TYPE_CHECKING:  # A log with commands does not pay for loading reconstruction.
    from adjudicator.reconstruction.likely_races import LikelyRace


class Case(Struct):
    audit: Audit
    logs: list[Finished]
    races: list[Race]
    notes: list[str]
    """What a reader should know before trusting the rest."""
    findings: list[Finding]
    luck: list[Luck]
    verdict: Verdict | None = None
    differences: list[what_if.Difference] = []
    likely_races: "list[LikelyRace]" = []

    @property
    def private_notes(self) -> list[str]:
        """Not for a report that is handed on, since they quote lines that were not ruled on."""
        return list(dict.fromkeys(miss.advice for miss in self.audit.near_misses))

    def file_of(self, log: int | None) -> str | None:
        return self.audit.journal.name_of(log)

    def title_of(self, number: int) -> str:
        name = next((race.opening.name for race in self.races if race.number == number), "")
        return race_title(name, number)


def investigate(
    request: Request,
    server_logs: Sequence[Finished],
    only: str,
    progress: Callable[[float], None],
) -> Case:
    announced = read_announcement(request.card.announced) if request.card.announced else None
    found = audit(request, progress)
    league, races = found.league, _chosen(found.races, only)
    findings = [finding for race in races for finding in findings_in(race)]
    luck = fairness((ruling for race in races for ruling in race.record), league)
    case = Case(
        found, [*request.logs, *server_logs], races, list(_notes(found, races)), findings, luck
    )
    _report_changed_posts(case)
    if server_logs:
        _cross_check(case, server_logs)
    case.findings.sort(key=lambda finding: finding.seriousness)

    if announced:
        fitting = [
            r for r in races if all(league.players.fitting(name, r.entrants) for name in announced)
        ] or races
        if len(fitting) > 1:
            choices = listed([f"--only {race.number} ({race.title})" for race in fitting], "or")
            raise BadInput(f"That result could be of several races. Add {choices}.")
        for race in fitting:
            own = [finding for finding in case.findings if finding.race == race.number]
            made = found.reconstructed.get(race.number)
            case.verdict = _unreadable(found, race) or judge(race, announced, league, own, made)
    if request.overrides:
        changed = {(race.origin.log, race.origin.line): race for race in found.races}
        for race in _chosen(audit(replace(request, overrides={})).races, only):
            case.differences.append(
                what_if.compare(race, changed.get((race.origin.log, race.origin.line)))
            )
    if not request.card.race:
        logs = {ruling.origin.log for ruling in found.rulings if ruling.race}
        with_races = set(map(case.file_of, logs))
        if silent := [log for log in request.logs if log.name not in with_races]:
            from adjudicator.reconstruction.likely_races import find_likely_races

            case.likely_races = find_likely_races(silent, league, request.reading_options, progress)
    if not (races or case.likely_races):
        case.notes.append("No race was found. `adjudicator check LOG` shows what was read.")
    return _as_shown(case)


def _as_shown(case: Case) -> Case:
    """With new names for old, and placeholders for those that the league has forgotten."""
    found, shown = case.audit, case.audit.league.names.shown
    found.journal.forgotten = forgotten = found.league.past.forgotten()
    found.near_misses = forgotten.masked(found.near_misses)
    said = "notes", "findings", "luck", "verdict", "differences", "likely_races"
    return replace(case, **{part: shown(forgotten.masked(getattr(case, part))) for part in said})


def _unreadable(found: Audit, race: Race) -> Verdict | None:
    if found.misreadings:
        return Verdict("cannot tell", race.number, f"{found.misreadings[0]}.")
    silent = [racer for racer in race.entrants if racer not in race.rollers]
    if silent and any(miss.setting for miss in found.near_misses):
        why = f"The log has lines that cannot be read, and no roll by {listed(silent)}."
        return Verdict("cannot tell", race.number, why)
    return None


def _chosen(races: list[Race], only: str) -> list[Race]:
    chosen = [
        race for race in races if only.casefold() in ("", str(race.number), race.title.casefold())
    ]
    if only and not chosen:
        raise BadInput(f'These logs have no race "{only}". Leave out --only to see them all.')
    return chosen


def _report_changed_posts(case: Case) -> None:
    """Each goes with the race that had last been opened in its thread."""
    for seen in case.audit.changed_posts:
        in_thread = [race for race in case.audit.races if race.origin.log == seen.log]
        earlier = [race for race in in_thread if race.origin.line <= (seen.line or math.inf)]
        if not earlier:
            case.notes.append(seen.report)
        elif earlier[-1] in case.races:
            case.findings.append(changed_post(seen, earlier[-1]))


def _cross_check(case: Case, server_logs: Sequence[Finished]) -> None:
    logs = read_server_logs(server_logs)
    for race in case.races:
        check = CrossCheck(race, logs, case.audit.league)
        findings = check.findings()
        case.findings += findings or ()
        if findings is None:
            case.notes.append(
                f"The server's log does not line up with {race.title}, so proves nothing."
            )
        elif check.uncovered:
            rolls = counted(check.uncovered, "roll")
            case.notes.append(f"The server's log does not cover the time of {rolls}.")


def assumptions(found: Audit, race: Race) -> list[str]:
    """A career that begins with a `!join` may really have begun before these logs."""
    joins: list[Ruling] = [ruling for ruling in race.record if isinstance(ruling.act, d.Join)]
    made = found.reconstructed.get(race.number)
    deeds = (ruling.events[:1] for ruling in made.assumed) if made else (r.events for r in joins)
    return [race.game.wording.event(e) for events in deeds for e in events if isinstance(e, Deed)]


def _notes(found: Audit, races: list[Race]) -> Iterator[str]:
    league = found.league
    if races and not (league.settings.reading.hosts or found.reconstructed):
        openers = listed(list(dict.fromkeys(race.host for race in races)))
        yield f"No host was named, so whoever opened a race is taken as its host: {openers}."
    yield from dict.fromkeys(found.advice)
    for race in races:
        if made := found.reconstructed.get(race.number):
            yield from made.caveats()
        if assumed := assumptions(found, race):
            yield f"Assumed in {race.title}, with no earlier record: {' '.join(assumed)}"
    joins = (ruling for race in races if race.game.careers.is_kept for ruling in race.record)
    if any(isinstance(ruling.act, d.Join) and ruling.reason for ruling in joins):
        yield "Careers from before these logs count only with --league, or the earlier logs."
