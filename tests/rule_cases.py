"""Plays the cases in fixtures/rules through the real pipeline. fixtures/README.md is the key."""

import json
import re
import tomllib
from datetime import timedelta
from typing import NamedTuple

from adjudicator.journal.entries import waited
from adjudicator.journal.journal import Journal
from adjudicator.league.league import League
from adjudicator.league.racer_sheets import sheets_of
from adjudicator.league.standings import standings
from adjudicator.output.layout import remarks
from adjudicator.output.views import view_of
from adjudicator.referee.asking import open_questions
from adjudicator.referee.referee import Referee
from adjudicator.sources.files import open_log
from adjudicator.sources.logs import LogFeed
from parsers.logs.minecraft import CLIENT
from tests.support import FIXTURES, HOSTED, Chat, append

STEPS = []
STOCK_DRIVER = {
    "skill": 10,
    "races": 100,
    "accel": 7,
    "top": 200,
    "corner": 4,
    "grip": 6,
    "control": 5,
}


class Case(NamedTuple):
    rule: str
    title: str
    lines: list[str]


def all_cases():
    for path in sorted((FIXTURES / "rules").glob("*.txt")):
        for text in re.split(r"(?m)^# ", path.read_text(encoding="utf-8"))[1:]:
            heading, *lines = filter(None, text.splitlines())
            yield Case(*heading.split(": ", 1), lines)


def step(pattern, *, answers_refusal=False):
    def register(method):
        STEPS.append((re.compile(pattern), method, answers_refusal))
        return method

    return register


class Table:
    def __init__(self, path):
        self.path, self.chat = path, Chat()
        self.journal, self.league, self.log = Journal(), League(HOSTED), None
        self.referee = Referee(self.league)
        self.ruling = self.unanswered = None

    @property
    def view(self):
        return view_of(self.league.race_in("main"), self.league)

    @property
    def open_questions(self):
        return open_questions(self.league, self.league.race_in("main"))

    def play(self, lines):
        for line in lines:
            found, method, answers = next(
                (found, method, answers)
                for pattern, method, answers in STEPS
                if (found := pattern.fullmatch(line))
            )
            assert answers or not self.unanswered, f"before {line!r}: {self.unanswered.message}"
            method(self, *found.groups())
        assert not self.unanswered, self.unanswered.message

    @step(r"set (.*)")
    def set(self, setting):
        self.league.settings |= tomllib.loads(setting)

    @step(r"game ([\w-]+): (.*)")
    def game(self, name, lines):
        data = json.dumps(tomllib.loads(lines.replace(" | ", "\n")))
        self.league.settings |= {"games": {**dict(self.league.settings.game_files), name: data}}

    @step(r"wait (\d+)")
    def wait(self, seconds):
        self.chat.at += timedelta(seconds=int(seconds) - 1)

    @step(r"chat (.*)")
    def post(self, text):
        assert not self.unanswered, self.unanswered.message
        with open_log(append(self.path, self.chat(text))) as file:
            feed = LogFeed(self.journal, file, CLIENT, self.league.settings, resumed=self.log)
            feed.read(finished=False)
        self.log, rulings = feed.log, []
        for entry in [*feed.entries, waited(self.log, self.log.clock, self.league.settings)]:
            entry.time, entry.channel, entry.log = entry.at, "main", self.log.id
            rulings += self.referee.rule(entry)
        self.ruling = next((r for r in rulings[::-1] if r.line == self.log.lines), None)
        self.unanswered = self.ruling if self.ruling and self.ruling.reason else None

    @step(r"(\w+): (.*)")
    def say(self, name, text):
        self.post(f"<{name}> {text}")

    @step(r"(\w+ rolls .*)")
    def roll(self, rolls):
        for name, values in re.findall(r"(\w+) rolls ([\d/ ]+)", rolls):
            for value, _, sides in (die.partition("/") for die in values.split()):
                self.post(f"{name} has rolled {value} out of {sides or 20}")

    @step(r"start (.*) with (.*)")
    def start(self, race, racers):
        self.say("Marshal", f"!race {race}")
        for racer, mount, team in re.findall(r"(\w+)(?: on (\w+))?(?: \((\w+)\))?", racers):
            self.say(racer, f"!join {mount}{team and f' team {team}'}")
        self.say("Marshal", "!start")

    @step(r"drivers? (\w+(?:, \w+)*)(.*)")
    def drivers(self, names, changes):
        stats = STOCK_DRIVER | dict(re.findall(r"(\w+) (\S+)", changes))
        words = [f"{key} {value}" for key, value in stats.items()]
        for name in names.split(", "):
            self.say("Marshal", f"!register {name} driver {' '.join(words[:2])}")
            self.say("Marshal", f"!register {name} car {name}mobile {' '.join(words[2:])}")

    @step(r"race won by (.*)")
    def whole_race(self, order):
        self.start("snail length 100", order.replace("out ", ""))
        for racer in re.findall(r"out (\w+)", order):
            self.say(racer, "!retire")
        groups = [re.findall(r"(?:^|= )(\w+)", g) for g in order.split(", ") if "out " not in g]
        for moving in range(1, len(groups)):
            for index, group in enumerate(groups):
                self.roll(", ".join(f"{r} rolls {12 if index < moving else 5}" for r in group))
        self.say("Marshal", "!finish")

    @step(r"refused (\S+) (\w+)", answers_refusal=True)
    def refused(self, reason, rule):
        assert (self.ruling.reason, self.ruling.rule) == (reason, rule), self.ruling.message
        self.unanswered = None

    @step(r"ignored")
    def ignored(self):
        assert self.ruling is None

    @step(r"expect ruling says (.*)")
    def ruling_says(self, text):
        assert text in self.ruling.message

    @step(r"expect record says (.*)")
    def record_says(self, text):
        assert any(text in ruling.message for ruling in self.league.race_in("main").record)

    @step(r"expect questions (.*)")
    def questions(self, expected):
        asked = (f"{it.question.number} {it.question.kind}" for it in self.open_questions)
        assert (", ".join(asked) or "none") == expected

    @step(r"expect question says (.*)")
    def question_says(self, text):
        assert text in self.open_questions[-1].message

    @step(r"expect (\w+) is told (.*)")
    def told(self, racer, text):
        assert [a.purpose for a in self.view.awaited if a.racer == racer] == [text]

    @step(r"expect (\w+)'s sheet (says|lacks) (.*)")
    def sheet(self, name, verb, text):
        sheets = sheets_of(name, self.league, [])
        words = " ".join(s.game.wording.event(it.summary) for s in sheets for it in s.careers)
        assert words
        assert (text in words) == (verb == "says"), words

    @step(r"expect round (\d+)")
    def round(self, number):
        assert self.league.race_in("main").play.round == int(number)

    @step(r"expect race (\w+)")
    def status(self, status):
        assert self.view.sheet.status == status

    @step(r"expect waiting for (.*)")
    def waiting(self, expected):
        awaited = _listed(f"{a.racer} {a.die}" for a in self.view.awaited)
        assert sorted(awaited.split(", ")) == sorted(expected.split(", "))

    @step(r"expect (?:no Safety Snail|Safety Snail at (\d+))")
    def safety_snail(self, spot):
        spots = [str(mark.distance) for mark in self.view.landmarks if mark.name == "Safety Snail"]
        assert spots == ([spot] if spot else [])

    @step(r"expect result (.*)")
    def result(self, expected):
        assert self.view.sheet.status == "finished"
        results = self.view.sheet.entrants
        assert _listed(f"{r.place or r.status} {r.racer} {r.points}" for r in results) == expected

    @step(r"expect (racers|teams) (.*)")
    def standings(self, which, expected):
        sheets = [race.sheet() for race in self.league.changes.races.values()]
        tables = standings(self.league, sheets[-1].game, self.league.season, sheets).tables
        rows = (f"{r.place} {r.name} {r.points} ({remarks(r)})" for r in getattr(tables, which))
        assert _listed(row.removesuffix(" ()") for row in rows) == expected

    @step(r"expect ([\w ]+) at (.*)")
    def position(self, racer, expected):
        lane = next(lane for lane in self.view.lanes if lane.racer == racer)
        status = [] if lane.status == "running" else [lane.status]
        assert _listed([str(lane.distance), *status, *lane.notes]) == expected


def _listed(items):
    return ", ".join(items) or "nobody"
