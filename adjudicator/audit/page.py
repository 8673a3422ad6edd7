"""An audit as one HTML file. Of the logs it shows only the lines that were ruled on."""

import hashlib
from collections import defaultdict
from pathlib import Path

from adjudicator.audit.case import Case
from adjudicator.audit.findings import refusals_told
from adjudicator.audit.report import luck_post, witness_grid
from adjudicator.audit.statement import statement
from adjudicator.output.views import view_of
from adjudicator.output.web import render, style
from adjudicator.race.acts import Forgery, Throw
from adjudicator.race.replay import Leg, legs_of
from adjudicator.sources.files import open_log
from parsers.text import decode, plain


def as_html(case: Case) -> str:
    league = case.audit.league
    legs = (league.names.shown(legs_of(race)) for race in case.races)
    races = [
        (view_of(r, league), own, _traces(own)) for r, own in zip(case.races, legs, strict=True)
    ]
    return render(
        "report.html",
        case=case,
        stated=case.verdict and statement(case, is_public=True),
        notes=[case.without_folders(note) for note in case.notes],
        races=races,
        sources=_source_lines(case),
        hashes=[(file.name, _sha256(file)) for log in case.logs for file in log.files],
        witnesses={race: witness_grid(case, race, is_public=True) for race in case.testimonies},
        told={ruling.id: words for race in case.races for ruling, words in refusals_told(race)},
        luck=luck_post(case.luck),
        style=style("old"),
    )


def _traces(legs: list[Leg]) -> dict[str, list[int]]:
    """Each racer's place after each stage, for as long as they had one."""
    traces = defaultdict(list)
    for leg in legs:
        for rank, (place, position) in enumerate(leg.order if leg.stage else (), 1):
            if place:
                traces[position.racer].append(rank)
    return traces


def _source_lines(case: Case) -> dict[tuple[int | None, int], str]:
    wanted = defaultdict(set)
    for ruling in (ruling for race in case.races for ruling in race.record):
        # Most of a post is prose, and a refused command may have been chatter.
        is_quotable = not ruling.reason or isinstance(ruling.act, Throw | Forgery)
        if ruling.line and is_quotable and not ruling.origin.link:
            wanted[ruling.origin.log].add(ruling.origin.line)
    sources, encoding = {}, case.audit.league.settings.reading.encoding
    given, masked = {log.name for log in case.logs}, case.audit.journal.forgotten.masked
    for log, numbers in wanted.items():
        if case.file_of(log) not in given:  # The league has these lines from another file.
            continue
        with open_log(Path(case.file_of(log) or "")) as file:
            file.stream.seek(file.top)
            for number, line in zip(range(1, max(numbers) + 1), file.stream, strict=False):
                if number in numbers:
                    sources[log, number] = masked(plain(decode(line, encoding)))
    return sources


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
