"""Stores the demo's season as the fixture for the newest format version. Run it once per version.

python -m scripts.make_league_fixture
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from adjudicator.games.catalogue import GAMES
from adjudicator.settings import game_files
from adjudicator.store.schema import VERSIONS
from scripts.make_demo import DEMO
from scripts.simulate import HOST
from scripts.simulate_posts import Story, discourse_topic

FIXTURE = Path(__file__).parent.parent / "fixtures" / "leagues" / VERSIONS[-1]
EVENING = FIXTURE.parents[1] / "cases" / "evening" / "snails.log"
COMMANDS = (
    *("register Tam chocobo pace 2", 'race chocobo "Heat" friendly', "enter Tam", "enter Bram"),
    *("start", "rolled Tam 14 of 20", "finish", 'race chocobo "Final" top 2 of "Heat" points x2'),
    *("start", "result Bram, Tam because the stewards say so", "dq Tam in race 1"),
    *("reinstate Tam in race 1", "void it was a test in race 3", "rename Bram = Bramble"),
    *("bonus Tam 3 by mistake", "takeback", "race snail", "entrants roll", "abandon"),
)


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
        evening = shutil.copy(EVENING, "evening-2026-04-01.log")
        adjudicator("import", evening, "--host", HOST)
        game_files.copy("chocobo", "chocobo", FIXTURE)
        for command in COMMANDS:
            assert adjudicator("say", command)["accepted"], command
        shutil.rmtree(FIXTURE / game_files.FOLDER)  # The league's file alone has to do.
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
        "races 1",
        "races 2",
        "races Harvest",
        "races Final",
        "races Post",
        "sheet Tam",
        *(f"standings --game {game}" for game in (*GAMES, "chocobo")),
    ]
    answers = {question: adjudicator(*question.split()) for question in questions}
    for backup in FIXTURE.glob("*.zip"):
        backup.unlink()
    (FIXTURE / "expected.json").write_text(json.dumps(answers, indent=1) + "\n")
