"""An audit as text or JSON."""

from collections.abc import Iterator
from functools import cache
from pathlib import PurePath

import msgspec

from adjudicator.audit.case import Case
from adjudicator.audit.fairness import Luck
from adjudicator.audit.findings import Finding, unverified
from adjudicator.games.prose import listed
from adjudicator.league.standings import standings
from adjudicator.output import documents, layout, markup
from adjudicator.output.documents import Document
from adjudicator.race.acts import Origin
from adjudicator.race.rulings import Ruling


def as_json(case: Case) -> Document:
    file_of, shown = cache(case.file_of), case.audit.league.names.shown

    def entry(ruling: Ruling) -> Document:
        document = documents.ruling(shown(ruling), file_of(ruling.origin.log))
        if not case.request.copy_league:  # Only a league's numbers are of use to a correction.
            document.pop("entry", None)
        if testimony := case.testimonies.get(ruling.race or 0):
            document["heard_by"] = [witness.number for witness in testimony.heard_by(ruling)]
        return document

    def witnesses(race: int) -> Iterator[Document]:
        if testimony := case.testimonies.get(race):
            for witness in testimony.witnesses:
                yield {"number": witness.number, "files": witness.files, **testimony.tally(witness)}

    def place(origin: Origin | None) -> Document | None:
        return documents.place(origin, file_of(origin.log)) if origin else None

    def finding(found: Finding) -> Document:
        fields = msgspec.structs.asdict(found)
        del fields["ruling"]
        return fields | (place(fields.pop("origin")) or {})

    numbers, verdict = {None, *(race.number for race in case.races)}, case.verdict
    document = {
        "races": [
            documents.race(shown(race.sheet()))
            | {
                "unverified_lines": [ruling.line for ruling in unverified(race)],
                "inferred": race.is_reconstructed,
                "witnesses": list(witnesses(race.number)),
                "rulings": list(map(entry, race.record)),
            }
            for race in case.races
        ],
        "refused": [entry(r) for r in case.audit.rulings if r.reason and r.race in numbers],
        "questions": [
            documents.question(it.question, it.message, file_of(it.question.origin.log))
            for it in case.questions
        ],
        "notes": case.notes + case.private_notes,
        "findings": list(map(finding, case.findings)),
        "fairness": msgspec.to_builtins(case.luck),
        "stretches": msgspec.to_builtins(case.likely_races),
    }
    if verdict:
        from adjudicator.audit.statement import statement

        stated = statement(case)
        document["verdict"] = {
            "answer": verdict.answer,
            "race": verdict.race and verdict.race.number,
            "name": verdict.race and verdict.race.title,
            "announced": case.request.card.announced,
            "message": " ".join(stated.lines),
            "inferred": verdict.inferred,
            "parts_at": place(verdict.parts_at),
            "turns_on": list(map(place, verdict.turns_on)),
            "command": stated.command or None,
        }
    if case.differences:
        document["what_if"] = [
            msgspec.structs.asdict(it)
            | {
                "differs_from": place(it.differs_from),
                "stops_fitting_at": place(it.stops_fitting_at),
            }
            for it in case.differences
        ]
    return document


def as_text(case: Case, *, full: bool) -> str:
    return "\n\n".join("\n".join(lines) for lines in _paragraphs(case, full) if lines)


def _paragraphs(case: Case, full: bool) -> Iterator[list[str]]:
    league, shown = case.audit.league, case.audit.league.names.shown
    if case.verdict:
        from adjudicator.audit.statement import statement

        stated = statement(case)
        yield [stated.heading, *(f"  {line}" for line in stated.lines)]
    if case.differences:
        changes = (f"  {case.title_of(it.race)}: {it.message}" for it in case.differences)
        yield [
            "All below is under the switches in --set. Against the races as they were run:",
            *changes,
        ]
    said = case.verdict.grounds if case.verdict else ()
    yield [note for note in case.notes + case.private_notes if note not in said]
    for race in case.races:
        yield [markup.plain(layout.race(shown(race.sheet())))]
        yield [f"  {case.why_no_result(race)}"] if race.is_live else []
        yield (
            markup.columns(witness_grid(case, race.number))
            if race.number in case.testimonies
            else []
        )
        yield [_finding_line(case, found) for found in case.findings if found.race == race.number]
        yield [f"  {layout.ruling_line(shown(ruling))}" for ruling in race.record if full]
    if case.questions:
        asked = (
            f"  {case.where(it.question.origin):<9}  Question {it.question.number}"
            f"{f' in {case.title_of(it.question.race)}' * bool(it.question.race)}: {it.message}"
            for it in case.questions
        )
        yield ["These questions have no answer, and so have changed nothing", *asked]
    if others := [r for r in case.audit.rulings if r.race is None and (full or r.reason)]:
        yield ["Outside any race", *(f"  {layout.ruling_line(shown(r))}" for r in others)]
    if case.luck:
        yield [markup.plain(luck_post(case.luck))] if full else _luck_summary(case.luck)
    sheets = [race.sheet() for race in case.races]
    scoring = [
        sheet for sheet in sheets if sheet.status == "finished" and sheet.division is not None
    ]
    for season in dict.fromkeys(
        (sheet.game, sheet.terms.season) for sheet in scoring if scoring[1:]
    ):
        yield [markup.plain(layout.season(standings(league, *season, sheets, is_whole=False)))]
    if case.likely_races:
        yield ["These look like races with no commands. Add the course to --race, if you know it."]
    for likely in case.likely_races:
        rolls = f"{likely.rolls} rolls: {listed(likely.racers)}"
        yield [f"{likely.time:%Y-%m-%d %H:%M}  {likely.game}, {rolls}", f"  {likely.command}"]


def witness_grid(case: Case, race: int, *, is_public: bool = False) -> layout.Grid:
    testimony, rows = case.testimonies[race], list[list[layout.Cell]]()
    for witness in testimony.witnesses:
        files = ", ".join(PurePath(file).name if is_public else file for file in witness.files)
        *counts, differs = testimony.tally(witness).values()
        rows.append([witness.number, files, *counts, differs or None])
    heading = ("Log", "File", "Heard", "Lacks", "Alone", "Differs")
    return layout.Grid("Who heard what", heading, rows)


def _finding_line(case: Case, found: Finding) -> str:
    kind = found.kind.capitalize() + " (inferred)" * found.inferred
    message = found.message
    where, link = case.where(found.origin), found.origin.link
    message += f"  {link}" * (link not in message)
    return f"  {found.origin.at:%H:%M:%S}  {where:<9}  {found.rule:<3}  {kind}: {message}"


def _luck_summary(luck: list[Luck]) -> list[str]:
    flagged = [f"Dice of {each.player}: {each.message}" for each in luck if each.flagged]
    return flagged or ["Dice: nobody's rolls are beyond what chance would give."]


def luck_post(luck: list[Luck]) -> layout.Layout:
    rows = [(e.player, e.rolls, str(e.d20_average or ""), e.twenties, e.message) for e in luck]
    grid = layout.Grid("Dice", ("Player", "Rolls", "d20 average", "20s", "Finding"), rows)
    return layout.Layout(
        "Dice", ["A fair d20 averages 10.5, and shows 20 once in 20 rolls."], [grid]
    )
