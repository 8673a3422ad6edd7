"""The plan of what goes wrong, and when."""

import compileall
import random
import shutil
import time
import tomllib
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from adjudicator.net.http import TIMEOUT_SECONDS
from adjudicator.settings.file import template
from adjudicator.sources.folders import signature_of
from scripts.simulate import HOST, RACERS
from scripts.soak.log import GameLog, season
from scripts.soak.process import Broken, Process
from scripts.soak.verdict import Verdict
from scripts.soak.webhook import Webhook

Life = Callable[[Process], None]
"""What happens to one watcher, up to the moment at which it is killed."""

_KILLS_PER_RACE, _KILLS_PER_FIRST_RUN = 6, 25
_STEPS_STOPPED, _STEPS_RUNNING = 3, 6
_FULL, _ROOM = "disk is full", "has room again"


class Soak:
    def __init__(self, scratch: Path, seed: int, kills: int) -> None:
        self.tally: Counter[str] = Counter()
        self._scratch = scratch
        self._league = scratch / "league"
        self._kills = kills
        self._chance = random.Random(seed)
        self._lines = season(seed, max(3, kills // _KILLS_PER_RACE))
        steps = kills * (_STEPS_STOPPED + _STEPS_RUNNING)
        self._log = GameLog(scratch / "logs" / "latest.log", self._lines, steps, seed, self.tally)
        self._webhook = Webhook(seed, self.tally)
        self._children = ExitStack()
        self._says: dict[str, Process] = {}
        self._problems: list[str] = []

    def run(self) -> list[str]:
        """Everything that is not as it should be."""
        for package in ("adjudicator", "parsers"):  # The children may not write their own.
            compileall.compile_dir(Path(__file__).parent.parent / package, quiet=2)
        with self._webhook, self._children:
            try:
                self._first_runs()
                for life in self._plan():
                    self._play(_STEPS_STOPPED, pause=0)
                    self._live(life)
                says = self._finish()
            except Broken as broken:
                return [*self._problems, str(broken)]
        verdict = Verdict(self._scratch, self._lines, self.tally)
        return [*self._problems, *verdict.differences(says, self._webhook.messages)]

    def _first_runs(self) -> None:
        """A league is set up only once, so all but the last of these are thrown away."""
        self._log.write_lines(3)
        for _ in range(max(1, self._kills // _KILLS_PER_FIRST_RUN)):
            shutil.rmtree(self._league, ignore_errors=True)
            self._live(self._setting_up)
            self._live(self._recovering)

    def _plan(self) -> list[Life]:
        """Each common life at least once, however short the soak."""
        weights = {
            self._starting: 8,
            self._catching_up: 12,
            self._following: 15,
            self._ruling: 12,
            self._committing: 20,
            self._posting: 20,
            self._running_out_of_room: 9,
            self._starting_without_room: 3,
            self._timing_out: 0.5,
        }
        left = max(0, self._kills - self.tally["kills"])
        lives = [life for life, weight in weights.items() if weight > 1][:left]
        lives += self._chance.choices(list(weights), list(weights.values()), k=left - len(lives))
        return self._chance.sample(lives, left)

    def _live(self, life: Life) -> None:
        with self._start("watch", self._log.path, "--host", HOST, "--json") as watcher:
            life(watcher)
            watcher.freeze()
            self.tally["kills"] += 1
            self.tally[f"kills aimed at {life.__name__.replace('_', ' ').strip()}"] += 1
            self.tally["kills that cut a transaction"] += watcher.is_in_transaction()
            self.tally["kills that cut a request"] += bool(self._webhook.in_flight)
        self._check_after(watcher)

    def _start(self, *arguments: object) -> Process:
        return Process(self._scratch, self._webhook.url, *arguments)

    def _check_after(self, process: Process) -> None:
        if process.times_said("Traceback"):
            self._problems.append("".join(process.err))
        settings = self._league / "league.toml"
        if settings.exists() and not _is_whole(settings):
            raise Broken("league.toml was left half written.")

    def _play(self, steps: int, pause: float = 0.02) -> None:
        for _ in range(steps):
            self._log.step()
            time.sleep(self._chance.choice((0, 0, pause / 10, pause * self._chance.random() * 2)))

    def _say(self, *, has_room: bool = True) -> None:
        """Neither command changes who is due, so the season's later rolls still fit."""
        racer, mark = self._chance.choice(RACERS[:4]), f"soak {len(self._says) + 1}"
        command = self._chance.choice((f"!penalty {racer} 1 {mark}", f"!credits {racer} +5 {mark}"))
        self._says[command] = self._children.enter_context(self._start("say", command))
        if not has_room:
            self._says[command].limit_files(0)

    def _finish(self) -> dict[str, bool]:
        """Whether each `say` reported success, once a last watcher has caught up undisturbed."""
        says = {command: not process.wait() for command, process in self._says.items()}
        self.tally["says that succeeded"] = sum(says.values())
        self.tally["says that failed"] = len(says) - sum(says.values())
        self._log.finish()
        self._webhook.is_failing = self._webhook.stalls_next = False
        with self._start("watch", "--once") as last:
            if last.wait():
                raise Broken(f"The last watcher failed: {''.join(last.err)}")
        for process in (last, *self._says.values()):
            self._check_after(process)
        return says

    # Lives

    def _setting_up(self, watcher: Process) -> None:
        landmark = self._chance.choice(("", "league.toml", "league.db", "league.db", "watch.lock"))
        watcher.must("set the league up", (self._league / landmark).exists)
        time.sleep(self._chance.uniform(0, 0.02))

    def _recovering(self, watcher: Process) -> None:
        self._log.write_lines(1)
        watcher.must("rule after a cut first run", lambda: watcher.out)

    def _starting(self, _: Process) -> None:
        time.sleep(self._chance.uniform(0, 0.5))

    def _catching_up(self, watcher: Process) -> None:
        self._await_start(watcher)
        self._play(_STEPS_RUNNING, pause=0.005)

    def _following(self, watcher: Process) -> None:
        self._say()
        self._await_start(watcher)
        self._play(_STEPS_RUNNING, pause=0.1)

    def _ruling(self, watcher: Process) -> None:
        self._play_until(watcher, watcher.is_in_transaction)

    def _committing(self, watcher: Process) -> None:
        self._await_start(watcher)
        self._play(_STEPS_RUNNING // 2)
        self._play_until(watcher, (self._league / "league.db-journal").exists)

    def _posting(self, watcher: Process) -> None:
        self._await_start(watcher)
        self._play(_STEPS_RUNNING)
        last = self._webhook.requests + self._chance.randint(1, 2)
        watcher.reaches(lambda: self._webhook.requests >= last, 1)
        time.sleep(self._chance.uniform(0, 0.03))

    def _timing_out(self, watcher: Process) -> None:
        self._webhook.stalls_next = True
        self._following(watcher)
        time.sleep(TIMEOUT_SECONDS + 2)

    def _running_out_of_room(self, watcher: Process) -> None:
        """The disk fills part of the way through a commit, and often with a post in flight."""
        self._await_start(watcher)
        requests = self._webhook.requests
        watcher.reaches(lambda: self._webhook.requests > requests, self._chance.choice((0, 0.5)))
        watcher.limit_files(self._chance.randrange(signature_of(self._league / "league.db")[0]))
        self._play(2)
        self._go_without_room(watcher)

    def _starting_without_room(self, watcher: Process) -> None:
        self._go_without_room(watcher)

    def _go_without_room(self, watcher: Process) -> None:
        watcher.limit_files(0)
        self.tally["full disks"] += 1
        self._say(has_room=False)
        watcher.must("say that the disk is full", lambda: self._knows_disk_is_full(watcher))
        told = watcher.times_said(_FULL)
        self._play(_STEPS_RUNNING)
        time.sleep(self._chance.uniform(0, 1))
        if watcher.times_said(_FULL) > told:
            self._problems.append(f"A full disk was reported again: {''.join(watcher.err)}")
        if self._chance.random() < 0.7:
            watcher.limit_files(None)
            watcher.must("carry on", lambda: watcher.times_said(_ROOM) >= told)
            self.tally["full disks outlived"] += 1

    def _knows_disk_is_full(self, watcher: Process) -> bool:
        """It cannot know until it has something to write."""
        if watcher.reaches(lambda: watcher.times_said(_FULL) > watcher.times_said(_ROOM), 0.3):
            return True
        self._log.step()
        return False

    def _await_start(self, watcher: Process) -> None:
        watcher.must("start", lambda: watcher.times_said("Settings: "))

    def _play_until(self, watcher: Process, moment: Callable[[], bool]) -> None:
        self._await_start(watcher)
        for _ in range(_STEPS_RUNNING):
            self._log.step()
            if watcher.reaches(moment, 0.1, pause=0):
                return


def _is_whole(settings: Path) -> bool:
    try:
        return tomllib.loads(settings.read_text()).keys() == tomllib.loads(template()).keys()
    except ValueError:
        return False
