"""An audit as one HTML file. Of the logs it shows only the lines that were ruled on."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from msgspec import Struct

from adjudicator.audit.case import Case
from adjudicator.audit.findings import KINDS, Finding, refusals_told
from adjudicator.audit.report import witness_grid
from adjudicator.audit.statement import statement
from adjudicator.games.prose import counted, listed, ordinal
from adjudicator.output.layout import Grid
from adjudicator.output.views import RaceView, view_of
from adjudicator.output.web import render, style
from adjudicator.output.web.charts import Chart, position_chart
from adjudicator.race.acts import Forgery, Throw
from adjudicator.race.handbook import CITED, rules_of
from adjudicator.race.race import Race
from adjudicator.race.replay import Leg, legs_of
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet
from adjudicator.sources.files import open_log
from parsers.declarations import Call
from parsers.text import decode, plain

_POINTS = "C1"


class Claim(Struct, frozen=True):
    """One racer's place as it was announced, beside the one that the replay gives."""

    racer: str
    announced: str
    replayed: str
    differs: bool


class Rules(Struct):
    """The rules of some races, in plain words. Of those not its game's own, only the cited."""

    title: str
    every: dict[str, str]
    wanted: set[str]
    races: list[int]

    @property
    def shown(self) -> dict[str, str]:
        return {rule: words for rule, words in self.every.items() if words and rule in self.wanted}


class Chapter(Struct, frozen=True):
    """All that the report says of one race."""

    view: RaceView
    is_reconstructed: bool
    why_no_result: str
    chart: Chart | None
    witnesses: Grid | None
    findings: list[list[Finding]]
    """By kind, the most serious first."""
    legs: list[Leg]
    told: dict[int, str]
    """By id, the refusals in the past tense, without the advice that chat was given."""


def as_html(case: Case) -> str:
    flagged = defaultdict(list)
    for finding in (it for it in case.findings if it.who):  # The others single out no ruling.
        flagged[finding.ruling].append(finding)
    return render(
        "report.html",
        case=case,
        stated=case.verdict and statement(case, is_public=True),
        claims=list(_claims(case)),
        deciding=list(_deciding(case)),
        supposed=_supposed(case),
        notes=[case.without_folders(note) for note in case.notes],
        chapters=[_chapter(case, race) for race in case.races],
        rulebooks=_rulebooks(case),
        meanings=KINDS,
        counted=counted,
        listed=listed,
        flagged=flagged,
        sources=_source_lines(case),
        hashes=[(file.name, _sha256(file)) for log in case.logs for file in log.files],
        style=style("report"),
    )


def _chapter(case: Case, race: Race) -> Chapter:
    league = case.audit.league
    sign_up, *rounds = legs_of(race) or [Leg("", [], [])]
    sign_up.rulings.insert(0, race.record[0])
    legs = league.names.shown([sign_up, *rounds])
    own = [finding for finding in case.findings if finding.race == race.number]
    own.sort(key=attrgetter("seriousness", "kind"))
    has_witnesses = race.number in case.testimonies
    return Chapter(
        view_of(race, league),
        race.is_reconstructed,
        league.names.shown(case.why_no_result(race)),
        position_chart(legs),
        witness_grid(case, race.number, is_public=True) if has_witnesses else None,
        [list(alike) for _, alike in groupby(own, attrgetter("kind"))],
        legs,
        {ruling.id: league.names.shown(words) for ruling, words in refusals_told(race)},
    )


def _claims(case: Case) -> Iterator[Claim]:
    def in_words(place: float) -> str:
        return ordinal(int(place)) if math.isfinite(place) else "No place"

    verdict, shown = case.verdict, case.audit.league.names.shown
    for racer, place in verdict.announced.items() if verdict else ():
        found = verdict and verdict.replayed.get(racer)
        replayed = in_words(found) if found else "Still running"
        yield Claim(shown(racer, "player"), in_words(place), replayed, found not in (None, place))


def _deciding(case: Case) -> Iterator[Ruling]:
    """The rulings that the verdict rests on."""
    if (verdict := case.verdict) and verdict.race:
        by_origin = {ruling.origin: ruling for ruling in verdict.race.record}
        origins = dict.fromkeys(filter(None, (*verdict.turns_on, verdict.parts_at)))
        yield from (case.audit.league.names.shown(by_origin[origin]) for origin in origins)


def _in_words(sheet: Sheet) -> dict[str, str]:
    return {rule: words for part in rules_of(sheet).values() for rule, words in part.items()}


def _supposed(case: Case) -> list[str]:
    """The rules that the audit was asked to suppose, in place of those that were raced under."""
    as_run = {words for sheet in case.as_run for words in _in_words(sheet).values()}
    now = (words for race in case.races if as_run for words in _in_words(race.sheet()).values())
    return list(dict.fromkeys(words for words in now if words and words not in as_run))


def _rulebooks(case: Case) -> list[Rules]:
    """Races that had the same rules share them."""
    books: list[Rules] = []
    for race in case.races:
        every = _in_words(sheet := race.sheet())
        if not (book := next((book for book in books if book.every == every), None)):
            title, own = next(iter(rules_of(sheet).items()))
            books.append(book := Rules(title, every, {*own, _POINTS}, []))
        book.races.append(race.number)
        book.wanted.update(it.rule for it in case.findings if it.race == race.number)
        for ruling in race.record:
            book.wanted.update([ruling.rule], CITED.findall(ruling.message))
    return books


def _source_lines(case: Case) -> dict[tuple[int | None, int], str]:
    wanted = defaultdict(set)
    for ruling in (ruling for race in case.races for ruling in race.record):
        # Most of a post or a spoken call is prose, and a refused command may have been chatter.
        is_command = not (ruling.reason or ruling.is_padded or isinstance(ruling.act, Call))
        is_quotable = is_command or isinstance(ruling.act, Throw | Forgery)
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
