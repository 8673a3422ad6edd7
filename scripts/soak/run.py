"""The plan of what goes wrong, and when."""

import compileall
import random
import shutil
import time
import tomllib
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from adjudicator.net.http import TIMEOUT_SECONDS
from adjudicator.settings.file import template
from adjudicator.sources.folders import signature_of
from scripts.simulate import HOST
from scripts.soak import season
from scripts.soak.host import Decision, Host
from scripts.soak.log import Export, GameLog
from scripts.soak.process import Broken, Process
from scripts.soak.verdict import Verdict
from scripts.soak.webhook import Webhook

Life = Callable[[Process], None]
"""What happens to one watcher, up to the moment at which it is killed."""

_KILLS_PER_RACE, _KILLS_PER_FIRST_RUN = 6, 25
_SURE_KILLS = 15
_STEPS_STOPPED, _STEPS_RUNNING = 3, 6
_FULL, _ROOM = "disk is full", "has room again"


class Soak:
    def __init__(self, scratch: Path, seed: int, kills: int) -> None:
        self.tally: Counter[str] = Counter()
        self._scratch = scratch
        self._league = scratch / "league"
        self._kills = kills
        self._chance = random.Random(seed)
        races = max(3, kills // _KILLS_PER_RACE)
        self._lines, self._posts = season.log_lines(seed, races), season.thread_posts(seed, races)
        steps = kills * (_STEPS_STOPPED + _STEPS_RUNNING)
        self._log = GameLog(scratch / "logs" / "latest.log", self._lines, steps, seed, self.tally)
        self._export = Export(scratch / "exports" / "track.json", self._posts, self.tally)
        self._webhook = Webhook(seed, self.tally)
        self._host = Host(seed, self.tally)
        self._children = ExitStack()
        self._says: dict[str, Process] = {}
        self._problems: list[str] = []

    def run(self) -> list[str]:
        """Everything that is not as it should be."""
        for package in ("adjudicator", "parsers"):  # The children may not write their own.
            compileall.compile_dir(Path(__file__).parents[2] / package, quiet=2)
        with self._webhook, self._host, self._children:
            try:
                self._first_runs()
                for life in self._plan():
                    self._play(_STEPS_STOPPED, pause=0)
                    self._live(life)
                self._finish()
                verdict = Verdict(self._league, self._lines, self._posts, self.tally)
                for problem in verdict.differences(self._host.ledger, self._webhook.messages):
                    self._problems.append(problem)
            except Broken as broken:
                self._problems.append(str(broken))
        return self._problems

    def _first_runs(self) -> None:
        """A league is set up only once, so all but the last of these are thrown away."""
        self._log.write_lines(3)
        for _ in range(max(1, self._kills // _KILLS_PER_FIRST_RUN)):
            shutil.rmtree(self._league, ignore_errors=True)
            self._live(self._setting_up)
            self._live(self._recovering)

    def _plan(self) -> list[Life]:
        """Each common life at least once. A very short soak has only the first few."""
        weights = {
            self._deciding: 24,
            self._importing: 5,
            self._restoring: 4,
            self._committing: 15,
            self._running_out_of_room: 7,
            self._posting: 15,
            self._backing_up: 5,
            self._following: 8,
            self._ruling: 10,
            self._catching_up: 8,
            self._starting: 8,
            self._starting_without_room: 3,
            self._timing_out: 0.5,
        }
        left = max(0, self._kills - self.tally["kills"])
        lives = [life for life, weight in weights.items() if weight > 1][:left]
        lives += self._chance.choices(list(weights), list(weights.values()), k=left - len(lives))
        return self._chance.sample(lives, left)

    def _live(self, life: Life) -> None:
        sources, options = (self._log.path, self._export.path), ("--port", 0, "--no-browser")
        with self._start("app", *sources, *options, "--host", HOST, "--json") as watcher:
            life(watcher)
            watcher.freeze()
            self.tally["kills"] += 1
            self.tally[f"kills aimed at {life.__name__.replace('_', ' ').strip()}"] += 1
            self.tally["kills that cut a transaction"] += watcher.is_in_transaction()
            self.tally["kills that cut a request"] += bool(self._webhook.in_flight)
            self.tally["kills that cut the host short"] += not self._host.is_done()
        self._check_after(watcher)
        self._host.give_up()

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
            if self._chance.random() < 0.3:
                self._export.step(self._log.share_written)
            time.sleep(self._chance.choice((0, 0, pause / 10, pause * self._chance.random() * 2)))

    def _say(self, *, has_room: bool = True) -> None:
        command = self._host.command_for_the_terminal()
        self._says[command] = self._children.enter_context(self._start("say", command))
        if not has_room:
            self._says[command].limit_files(0)

    def _await_says(self) -> None:
        while self._says:
            command, process = self._says.popitem()
            is_taken = not process.wait() and "refused" not in "".join(process.out).lower()
            self._host.ledger.taken[Decision(command)] += is_taken
            self.tally[f"says that {'succeeded' if is_taken else 'failed'}"] += 1
            self._check_after(process)

    def _finish(self) -> None:
        """A last watcher catches up undisturbed."""
        self._await_says()
        self._log.finish()
        self._export.finish()
        self._webhook.is_failing = self._webhook.stalls_next = False
        with self._start("app", "--once", "--port", 0) as last:
            if last.wait():
                raise Broken(f"The last watcher failed: {''.join(last.err)}")
        self._check_after(last)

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

    def _deciding(self, watcher: Process) -> None:
        self._host_does(watcher, self._host.answer, self._host.correct, self._host.correct)

    def _importing(self, watcher: Process) -> None:
        self._host_does(watcher, partial(self._host.import_log, *self._log.witness()))

    def _backing_up(self, watcher: Process) -> None:
        self._await_says()
        self._host_does(watcher, self._host.back_up, self._host.correct)

    def _restoring(self, watcher: Process) -> None:
        self._await_says()
        self._host_does(watcher, self._restore, self._host.answer)

    def _restore(self) -> None:
        try:
            self._host.restore()
        finally:
            self._webhook.doubt_all("a restore")

    def _host_does(self, watcher: Process, *deeds: Callable[[], None]) -> None:
        """The kill may come in the middle of one, except in a soak that is too short for that."""
        self._await_start(watcher)
        self._host.begin(watcher.address, *deeds)
        self._play(_STEPS_RUNNING, pause=0.05)
        if self.tally["kills"] > _SURE_KILLS and self._chance.random() < 0.3:
            watcher.reaches(lambda: self._host.is_done() or watcher.is_in_transaction(), 1, pause=0)
        else:
            watcher.must("answer the host", self._host.is_done)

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
        watcher.must("start", lambda: watcher.address and watcher.times_said("Settings: "))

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
