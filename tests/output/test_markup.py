import csv
import io
import re

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from PIL import Image

from adjudicator.output.pictures import runs, width_of
from tests.support import HOSTILE, append


@pytest.fixture(autouse=True)
def raced(run, log, chat):
    append(log, chat.hostile_race())
    run("import", log, "--host", "Marshal")


def cells(html):
    page = BeautifulSoup(html, "html.parser")
    tags = {tag.name for tag in page.find_all()}
    assert tags <= {"h2", "p", "em", "table", "thead", "tbody", "tr", "th", "td"}
    return [cell.text.replace("\u2060", "") for cell in page.find_all("td")]


@pytest.mark.parametrize("command", [("races", 1), ("standings",)])
class TestNamesStayText:
    def test_in_markdown(self, run, command):
        text = run(*command, "--format", "markdown").out
        assert set(HOSTILE) <= set(cells(MarkdownIt("js-default", {"html": True}).render(text)))
        assert "@everyone" not in text

    def test_in_html(self, run, command):
        assert set(HOSTILE) <= set(cells(run(*command, "--format", "html").out))

    def test_in_bbcode(self, run, command):
        text = run(*command, "--format", "bbcode").out
        assert set(re.findall(r"\[/?([^\]]*)", text)) == {"b", "i", "table", "tr", "th", "td"}

    def test_in_a_spreadsheet(self, run, command):
        rows = list(csv.DictReader(io.StringIO(run(*command, "--format", "csv").out)))
        assert {row["racer"].removeprefix("'") for row in rows} >= set(HOSTILE)
        assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())

    def test_in_a_picture(self, run, command, tmp_path):
        run(*command, "--picture", tmp_path / "out.png")
        assert Image.open(tmp_path / "out.png").width == 1200


@pytest.mark.parametrize(
    "name", ["Þórunn Łukasz", "Борис", "Ἀλέξανδρος", "李小龙さくら", "김민준", "ليلى"]
)
def test_the_fonts_have_the_worlds_names(name):
    assert "".join(piece for piece, _ in runs(name, 20, bold=True)) == name
    assert width_of(name, 20) > 0
