"""Follows docs/extending.md in a copy of the project."""

import re
import shlex
import shutil
import subprocess

from tests.support import ADJUDICATOR, ROOT

GUIDE = (ROOT / "docs" / "extending.md").read_text("utf-8")
BLOCKS = re.findall(r'(?ms)^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', GUIDE)


def side(diff, sign):
    return "".join(line[1:] for line in diff.splitlines(keepends=True) if line.startswith(sign))


def test_the_guide_adds_a_game_and_a_format(tmp_path):
    for package in ("adjudicator", "parsers"):
        shutil.copytree(ROOT / package, tmp_path / package)
    *changes, (_, _, console) = BLOCKS
    for language, name, text in changes:
        path = tmp_path / name
        if language == "diff":
            assert side(text, "-") in path.read_text("utf-8")
            text = path.read_text("utf-8").replace(side(text, "-"), side(text, "+"))
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")

    for command, *shown in (step.splitlines() for step in console.split("$ adjudicator ")[1:]):
        arguments = [*ADJUDICATOR, *shlex.split(command)]
        out = subprocess.check_output(arguments, cwd=tmp_path, encoding="utf-8")
        assert [line for line in shown if line not in out] == [], out
