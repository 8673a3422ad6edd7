import json
import re

import pytest

from tests.rule_cases import Table, all_cases
from tests.support import FIXTURES, ROOT, contains

CASES = list(all_cases())
OF_THREADS = {"G15"}
"""No game's log can show these, so their cases are in tests/threads."""


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.rule} {case.title}")
def test_rule_case(case, log):
    assert any(line.startswith(("expect", "refused")) for line in case.lines)
    Table(log).play(case.lines)


def test_every_rule_has_a_case_and_every_case_a_rule():
    pages = "".join(page.read_text("utf-8") for page in (ROOT / "docs" / "rules").glob("*.md"))
    assert (
        set(re.findall(r"(?m)^\*\*([A-Z]\d+)\*\* \((?:book|reading|house)\)\. ", pages))
        == {case.rule for case in CASES} | OF_THREADS
    )


@pytest.mark.parametrize("log", sorted((FIXTURES / "logs").glob("*.log")), ids=lambda log: log.name)
def test_example_log_gives_its_true_results_and_refusals(log, run):
    expected = json.loads(log.with_suffix(".expected.json").read_text())
    report = run("audit", log, "--host", expected["host"], "--json").json

    assert contains(report["races"], expected["races"])
    assert [refusal["line"] for refusal in report["refused"]] == expected["refused_lines"]
