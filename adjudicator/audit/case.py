"""Everything that an audit finds, put together once for the text, the JSON and the report."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.audit import what_if
from adjudicator.audit.fairness import Luck, fairness
from adjudicator.audit.findings import Finding, changed_post, findings_in, so_far
from adjudicator.audit.replay import Audit, Request, audit
from adjudicator.audit.server_log import CrossCheck, read_server_logs
from adjudicator.errors import BadInput
from adjudicator.games.career import Deed
from adjudicator.games.prose import counted, listed
from adjudicator.race.acts import Origin
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet, called, race_title
from adjudicator.reconstruction.card import read_announcement
from adjudicator.referee.asking import OpenQuestion, open_questions
from adjudicator.sources.finished import Finished
from parsers import declarations as d

if TYPE_CHECKING:  # One log with commands does not pay for loading these.
    from adjudicator.audit.verdict import Verdict
    from adjudicator.audit.witnesses import Testimony
    from adjudicator.reconstruction.likely_races import LikelyRace


class Case(Struct):
    """An audit with its findings and its verdict."""

    request: Request
    audit: Audit
    logs: list[Finished]
    races: list[Race]
    notes: list[str]
    """What a reader should know before trusting the rest."""
    findings: list[Finding]
    luck: list[Luck]
    verdict: "Verdict | None" = None
    questions: list[OpenQuestion] = []
    differences: list[what_if.Difference] = []
    as_run: list[Sheet] = []
    """Where it is under other switches, the races under their own."""
    likely_races: "list[LikelyRace]" = []
    testimonies: "dict[int, Testimony]" = {}
    """For each race that several people's logs hold."""

    @property
    def private_notes(self) -> list[str]:
        """Not for a report that is handed on, since they quote lines that were not ruled on."""
        return list(dict.fromkeys(miss.advice for miss in self.audit.near_misses))

    def file_of(self, log: int | None) -> str | None:
        return self.audit.journal.name_of(log)

    def title_of(self, number: int) -> str:
        name = next((race.opening.name for race in self.races if race.number == number), "")
        return race_title(name, number)

    def why_no_result(self, race: Race) -> str:
        if not race.is_live:
            return ""
        why = f"the logs stop with {so_far(race)}" if race.play else "it never starts in the logs"
        return f"{race.title} has no result, since {why}."

    def where(self, origin: Origin, *, is_public: bool = False) -> str:
        """What is handed on names no folder."""
        if origin.via == "terminal" or not origin.log:  # It has only the last line that was read.
            return origin.via
        file, is_alone = self.file_of(origin.log) or "", len(self.logs) == 1
        each = (w for it in self.testimonies.values() for w in it.witnesses)
        labels = (w.label_of(file) for w in each if file in w.files)
        if is_alone and not self.testimonies:
            return f"line {origin.line}"
        if is_public:
            return f"line {origin.line} of {next(labels, PurePath(file).name)}"
        return f"{file} line {origin.line}"

    def without_folders(self, text: str) -> str:
        for file in (file for log in self.logs for file in log.files):
            text = text.replace(str(file), file.name)
        return text


def investigate(
    request: Request,
    server_logs: Sequence[Finished],
    only: str,
    progress: Callable[[float], None],
) -> Case:
    announced = read_announcement(request.card.announced) if request.card.announced else None
    found = audit(request, progress)
    league, races = found.league, _chosen(found.races, only)
    is_field_known = bool(request.card.racers or not request.card.race)
    findings = [it for race in races for it in findings_in(race, is_field_known=is_field_known)]
    luck = fairness((ruling for race in races for ruling in race.record), league)
    logs, notes = [*request.logs, *server_logs], list(_notes(found, races))
    case = Case(request, found, logs, races, notes, findings, luck)
    case.questions = [it for race in (None, *races) for it in open_questions(league, race)]
    _report_changed_posts(case)
    if len(found.files) > 1:
        _hear_witnesses(case)
    if server_logs:
        _cross_check(case, server_logs)
    case.findings.sort(key=lambda finding: finding.seriousness)

    if request.overrides:
        changed = {(race.origin.log, race.origin.line): race for race in found.races}
        for race in _chosen(audit(replace(request, overrides={})).races, only):
            case.as_run.append(race.sheet())
            case.differences.append(
                what_if.compare(race, changed.get((race.origin.log, race.origin.line)))
            )
    if not request.card.race and (silent := _with_no_race(case)):
        from adjudicator.reconstruction.likely_races import find_likely_races

        case.likely_races = find_likely_races(silent, league, request.reading_options, progress)
    if not races:
        case.notes.append(why_no_race(case))
    if announced:
        from adjudicator.audit.verdict import judge

        case.verdict = judge(case, announced)
    return _as_shown(case)


def _as_shown(case: Case) -> Case:
    """With new names for old, and placeholders for those that the league has forgotten."""
    found, shown = case.audit, case.audit.league.names.shown
    found.journal.forgotten = forgotten = found.league.past.forgotten()
    found.near_misses = forgotten.masked(found.near_misses)
    said = "notes", "questions", "findings", "luck", "differences", "likely_races"
    return replace(case, **{part: shown(forgotten.masked(getattr(case, part))) for part in said})


def _hear_witnesses(case: Case) -> None:
    from adjudicator.audit.witnesses import Hearing

    found = case.audit
    lined_up = next((made.heard for made in found.reconstructed.values()), found.journal)
    hearing = Hearing(found.files, lined_up)
    for race in case.races:
        if testimony := hearing.of(race, found.journal):
            case.testimonies[race.number] = testimony
            case.findings += testimony.findings(found.inferred)
            case.notes += testimony.notes()


def _with_no_race(case: Case) -> list[Finished]:
    in_races = [ruling.origin for ruling in case.audit.rulings if ruling.race]
    ruled = {origin.entry for origin in in_races}
    twins = (entry.log for _, each in case.audit.files for entry in each if entry.same_as in ruled)
    with_races = set(map(case.file_of, {*twins, *(origin.log for origin in in_races)}))
    return [log for log in case.request.logs if log.name not in with_races]


def why_no_race(case: Case) -> str:
    rulings = case.audit.rulings
    if case.likely_races:
        why = "The logs have rolls that look like one, but no commands, so audit them with --race"
    elif any(isinstance(ruling.act, d.Open | d.Malformed) for ruling in rulings):
        why = "No command that could have opened one was accepted"
    elif case.audit.near_misses:
        why = "Lines that hold commands or rolls could not be read, as `adjudicator check` shows"
    else:
        why = "Nobody opened one or rolled as in one. `adjudicator check LOG` shows what was read"
    return f"No race was found. {why}."


def _chosen(races: list[Race], only: str) -> list[Race]:
    chosen = called(only, races) if only else races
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
            case.findings.append(changed_post(seen, earlier[-1], case.audit.journal))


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
    if not found.stored and any(isinstance(it.act, d.Join) and it.reason for it in joins):
        yield "Careers from before these logs count only with --league, or the earlier logs."
