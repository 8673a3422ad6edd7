"""Ways to drive the product, shared by the tests."""

import json
import os
import subprocess
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path

from adjudicator.audit.replay import Request, audit
from adjudicator.settings.model import Settings
from adjudicator.sources.finished import survey

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
ADJUDICATOR = [sys.executable, "-m", "adjudicator"]
HOSTILE = (
    "@everyone",
    "<script>alert(1)</script>",
    "[url=http://a.example]x[/url]",
    "=cmd()",
    "``` *a* | _b_ &amp;",
)
PIT = "pit"
HOSTED = Settings({"hosts": ["Marshal"]})


class Chat:
    """Writes client log lines, a second apart."""

    def __init__(self, start=datetime(2026, 3, 7, 20)):
        self.at = start

    def __call__(self, *texts):
        lines = []
        for text in texts:
            self.at += timedelta(seconds=1)
            lines.append(f"[{self.at:%H:%M:%S}] [Render thread/INFO]: [System] [CHAT] {text}\n")
        return "".join(lines)

    def opening(self, race='snail "Cup"', racers=("Wren", "Tam")):
        joins = (f"<{racer}> !join" for racer in racers)
        return self(f"<Marshal> !race {race}", *joins, "<Marshal> !start")

    def rolls(self, *rolls):
        """Each is a name and a d20's value, or `PIT`."""
        dice = ((name, "1 out of 3" if it == PIT else f"{it} out of 20") for name, it in rolls)
        return self(*(f"{name} has rolled {die}" for name, die in dice))

    def race(self, name="Cup", winner="Wren", loser="Tam"):
        return (
            self.opening(f'snail "{name}"', sorted((winner, loser)))
            + self.rolls((winner, 20), (loser, 5))
            + self("<Marshal> !finish")
        )

    def hostile_race(self):
        entries = (f'<Marshal> !enter "{name}" with "{name}" team "{name}"' for name in HOSTILE)
        opening = f'<Marshal> !race snail "{HOSTILE[1]}"'
        return self(opening, *entries, "<Marshal> !start", "<Marshal> !finish")


def append(path, text):
    with path.open("ab") as log:
        log.write(text if isinstance(text, bytes) else text.encode())
    return path


def audited(*paths, settings=HOSTED):
    return audit(Request(survey(paths, None), settings))


def verdicts(rulings):
    return [(ruling.line, ruling.reason, ruling.message) for ruling in rulings]


def places(document):
    return [[(r["racer"], r["place"]) for r in race["results"]] for race in document["races"]]


def table(rows):
    return [(row["place"], row["name"], row["points"]) for row in rows]


def contains(whole, part):
    """Whether a document holds all that another does. It may have more keys."""
    if isinstance(part, dict):
        return all(contains(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return whole == part


def eventually(condition, seconds=20):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return result


class WatchProcess:
    """A real `adjudicator watch --json`, or `app`."""

    def __init__(self, folder, *arguments, command="watch"):
        self._out, self._err = (folder / f"{name}-{time.time_ns()}" for name in ("out", "err"))
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.process = subprocess.Popen(
                [*ADJUDICATOR, command, "--json", *map(os.fspath, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )

    def rulings(self):
        return [json.loads(line) for line in self._out.read_text("utf-8").split("\n")[:-1]]

    def notices(self):
        return self._err.read_text("utf-8", "replace")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
