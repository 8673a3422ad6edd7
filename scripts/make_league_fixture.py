"""Stores the demo's season as the fixture for the newest format version. Run it once per version.

python -m scripts.make_league_fixture
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from adjudicator.games.catalogue import GAMES
from adjudicator.store.schema import VERSIONS
from scripts.make_demo import DEMO
from scripts.simulate import HOST
from scripts.simulate_posts import Story, discourse_topic

FIXTURE = Path(__file__).parent.parent / "fixtures" / "leagues" / VERSIONS[-1]


def adjudicator(*arguments: str) -> dict:
    command = [sys.executable, "-m", "adjudicator", *arguments, "--league", str(FIXTURE), "--json"]
    return json.loads(subprocess.check_output(command))


if __name__ == "__main__":
    FIXTURE.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)  # So that the league holds no path of this computer's.
        log = Path("season-2026-03-01.log")
        log.write_bytes(b"".join((DEMO / f"{game}.log").read_bytes() for game in GAMES))
        adjudicator("import", log.name, "--host", HOST)
        story = Story("discobot")
        story.open('snail "By Post"')
        story.roll("Wren", 14)
        story.ask("Tam", 20).edited = story.posts[1].edited = True
        Path("9.json").write_text(discourse_topic(story.posts))
        adjudicator("import", "9.json", "--host", HOST)
        os.chdir(FIXTURE)
    adjudicator("say", "!penalty Tam 2 salted the track")
    adjudicator("say", '!alias Wren_7 = "Wren Ashby"')
    questions = [
        "races",
        "races 2",
        "races Post",
        "sheet Tam",
        *(f"standings --game {game}" for game in GAMES),
    ]
    answers = {question: adjudicator(*question.split()) for question in questions}
    for backup in FIXTURE.glob("*.zip"):
        backup.unlink()
    (FIXTURE / "expected.json").write_text(json.dumps(answers, indent=1) + "\n")
