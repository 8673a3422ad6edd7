"""A practice evening: a scratch league, and simulated racers who write to its log."""

import random
import re
import shutil
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from adjudicator.errors import BadInput
from adjudicator.games.play import HOST
from adjudicator.output.views import Awaited, News, RaceView, Scenes, Screen
from adjudicator.settings import game_files
from adjudicator.sources import terminal
from adjudicator.store.league_file import LeagueFile

Attend = Callable[[Callable[[LeagueFile], None]], None]

_RACERS = "Bramble", "Isolde", "Pell", "Tam", "Wren"
_SECONDS_PER_LINE = 0.7
_MISTAKES = 0.04
"""The share of rolls that are on the wrong die, so that the host sees a refusal."""


class Practice:
    """A league that is thrown away afterwards. It has the real one's games, and nothing else."""

    HOST = "Marshal"

    def __init__(self, real: Path, attend: Attend) -> None:
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder, self.log = (Path(self._scratch.name, it) for it in ("league", "latest.log"))
        (self.folder / game_files.FOLDER).mkdir(parents=True)
        for path in filter(Path.is_file, game_files.paths_in(real)):
            shutil.copy(path, self.folder / game_files.FOLDER)
        self.racers = SimulatedRacers(self.log, attend)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()


class SimulatedRacers(Screen):
    """They join whatever race is open, and make each roll that it waits for."""

    def __init__(self, log: Path, attend: Attend) -> None:
        self._log, self._attend = log, attend
        self._race: RaceView | None = None
        self._have_joined: set[tuple[int, str]] = set()
        self._is_over = threading.Event()
        self._write(f"<{Practice.HOST}> Good evening, all.")

    def __enter__(self) -> Self:
        threading.Thread(target=self._race_on, name="practice", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        self._race = scenes()[0].race

    @property
    def hosts_roll(self) -> Awaited | None:
        """The roll that the race is waiting for from the host, if any."""
        if not (race := self._race):
            return None
        is_all, own = race.sheet.played.host_rolls, (HOST, Practice.HOST)
        return next((it for it in race.awaited if is_all or it.racer in own), None)

    def roll_for_host(self) -> None:
        if awaited := self.hosts_roll:
            self._roll(Practice.HOST, _sides(awaited))

    def _race_on(self) -> None:
        while not self._is_over.wait(_SECONDS_PER_LINE):
            with suppress(BadInput, OSError):  # The practice has just ended.
                if race := self._race:
                    self._take_turn(race)

    def _take_turn(self, race: RaceView) -> None:
        number, awaited = race.sheet.number, [it for it in race.awaited if it.racer in _RACERS]
        everybody = (Practice.HOST, *_RACERS)
        absent = [racer for racer in everybody if (number, racer) not in self._have_joined]
        if race.sheet.status == "open" and absent:
            if len(absent) == len(everybody):
                self._attend(partial(_equip, number))
            self._have_joined.add((number, absent[0]))
            self._write(f"<{absent[0]}> !join")
        elif awaited and not race.sheet.played.host_rolls:
            owed = random.choice(awaited)
            self._roll(owed.racer, 99 if random.random() < _MISTAKES else _sides(owed))

    def _roll(self, racer: str, sides: int) -> None:
        self._write(f"{racer} has rolled {random.randint(1, sides)} out of {sides}")

    def _write(self, text: str) -> None:
        with self._log.open("a", encoding="utf-8") as log:
            log.write(f"[{datetime.now():%H:%M:%S}] [Render thread/INFO]: [CHAT] {text}\n")


def _sides(awaited: Awaited) -> int:
    return int(re.findall(r"d(\d+)", awaited.die)[0])


def _equip(number: int, file: LeagueFile) -> None:
    """Gives everybody a mount that is fit for a race, in a game that needs one."""
    with file.writing() as journal:
        if race := file.league.race_numbered(number):
            for racer in (*_RACERS, Practice.HOST):
                for act in race.game.assume(racer, race.course):
                    terminal.say(act, journal, file.league)
