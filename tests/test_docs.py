import re

import pytest

from scripts.make_reference import PAGE, reference
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_reference_is_up_to_date():
    assert PAGE.read_text("utf-8") == reference(), "run: python -m scripts.make_reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_source_file_that_is_named_exists(page):
    names = re.findall(r"`(\w+/[\w/]+\.py)`", page.read_text("utf-8"))
    folders = (ROOT, ROOT / "adjudicator")
    assert [name for name in names if not any((each / name).exists() for each in folders)] == []
