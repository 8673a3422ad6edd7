"""The soak's host, who answers, corrects, imports, backs up and restores from race control."""

import random
import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from typing import NamedTuple, Self

import httpx2
from bs4 import BeautifulSoup

from scripts.simulate import RACERS
from scripts.soak.process import PATIENCE_SECONDS, Broken

_BACKUPS_IN_MIND, _RACES_IN_MIND = 3, 5


class Decision(NamedTuple):
    command: str
    race: int = 0


class Ledger(NamedTuple):
    """The decisions that the league must have, and those of which the host never heard back."""

    taken: Counter[Decision]
    in_doubt: Counter[Decision]

    def copy(self) -> "Ledger":
        return Ledger(+self.taken, +self.in_doubt)

    def or_else(self, other: "Ledger") -> "Ledger":
        """For a league that may be as either says."""
        taken = self.taken & other.taken
        return Ledger(taken, (self.taken + self.in_doubt | other.taken + other.in_doubt) - taken)


class Host:
    """They do one thing after another, in a thread of their own, while the evening goes on."""

    def __init__(self, seed: int, tally: Counter[str]) -> None:
        self.ledger = Ledger(Counter(), Counter())
        self._chance = random.Random(f"host {seed}")
        self._tally = tally
        self._marks = (f"soak {number}" for number in count(1))
        self._backups: list[tuple[str, Ledger]] = []
        self._browser = httpx2.Client(trust_env=False, timeout=PATIENCE_SECONDS)
        self._thread = ThreadPoolExecutor(1)
        self._deeds: list[Future[None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown()
        self._browser.close()

    def begin(self, address: str, *deeds: Callable[[], None]) -> None:
        self._browser.base_url = httpx2.URL(address)
        self._deeds += map(self._thread.submit, deeds)

    def is_done(self) -> bool:
        return all(deed.done() for deed in self._deeds)

    def give_up(self) -> None:
        """Comes after a kill. Raises Broken if race control had failed them before that."""
        while self._deeds:
            with suppress(httpx2.TransportError):
                self._deeds.pop().result()

    def command_for_the_terminal(self) -> str:
        racer, mark = self._chance.choice(RACERS[:4]), next(self._marks)
        commands = f"penalty {racer} 1 in snail {mark}", f"credits {racer} +5 {mark}"
        return self._chance.choice(commands)

    # Deeds

    def answer(self) -> None:
        """Answers a question, in the latest race that has one open."""
        for race in self._races()[:_RACES_IN_MIND]:
            if answers := _commands(page := self._page(f"past?race={race}"), "yes", "no"):
                self._decide("answers", Decision(self._chance.choice(answers), race), page)
                return

    def correct(self) -> None:
        """Makes a correction, in one of the latest races or in any."""
        if not (races := self._races()):
            return
        race = self._chance.choice(races[: self._chance.choice((1, 2, len(races)))])
        page, reason = self._page(f"past?race={race}"), f"because {next(self._marks)}"
        strikes, racers = _commands(page, "strike")[-12:], page.select("#result a")
        racer = self._chance.choice(racers).text if racers else RACERS[0]
        roll = f'rolled "{racer}" 14 of 20 after'
        kinds = (
            *[strikes] * 2,
            [strike.replace("strike", roll) for strike in strikes],
            *[_commands(page, "reinstate")] * 2,
            [f'dq "{racer}" {reason}'],
            [f"void {reason}", f'result "{racer}" {reason}'],
        )
        commands = self._chance.choice([kind for kind in kinds if kind])
        self._decide("corrections", Decision(self._chance.choice(commands), race), page)

    def _decide(self, kind: str, decision: Decision, page: BeautifulSoup) -> None:
        self.ledger.in_doubt[decision] += 1
        reply = self._post(f"say?race={decision.race}", data={"command": decision.command})
        self.ledger.in_doubt[decision] -= "may yet be done" not in reply.text
        self.ledger.taken[decision] += reply.is_success
        is_live = re.search(r"(open|running)\W*$", page.select("h1")[-1].text)
        where = "in a live race" if is_live else "in an old race"
        self._tally[f"{kind} {where if reply.is_success else 'that were refused'}"] += 1

    def import_log(self, name: str, log: bytes) -> None:
        reply = self._post("import", files={"files": (name, log)})
        if not reply.is_success or "--merge" in reply.text:
            raise Broken(f"A witness's log was not taken: {reply.text}")
        self._tally["witnesses' logs imported"] += 1

    def back_up(self) -> None:
        if not (name := re.search(r"\S+\.zip", (reply := self._post("backup")).text)):
            raise Broken(f"No backup was made: {reply.text}")
        self._backups.append((name[0], self.ledger.copy()))
        self._tally["backups"] += 1

    def restore(self) -> None:
        if not self._backups:
            self.back_up()
        name, then = self._chance.choice(self._backups[-_BACKUPS_IN_MIND:])
        now, self.ledger = self.ledger, self.ledger.or_else(then)
        if not (reply := self._post("restore", data={"name": name})).is_success:
            raise Broken(f"{name} was not restored: {reply.text}")
        self.ledger = then.copy()
        self._tally["restores"] += 1
        self._tally["decisions that a restore took back"] += (now.taken - then.taken).total()

    def _races(self) -> list[int]:
        """The latest first."""
        links = self._page("races").select("a[href^='past?race=']")
        return [int(str(link["href"]).partition("=")[2]) for link in links]

    def _page(self, address: str) -> BeautifulSoup:
        if not (reply := self._browser.get(address)).is_success:
            raise Broken(f"The page {address} gave status {reply.status_code}: {reply.text}")
        return BeautifulSoup(reply.text, "html.parser")

    def _post(self, address: str, **form: object) -> httpx2.Response:
        if (reply := self._browser.post(address, **form)).is_server_error:
            raise Broken(f"The form {address} gave status {reply.status_code} for {form}.")
        return reply


def _commands(page: BeautifulSoup, *words: str) -> list[str]:
    """Those of the page's buttons that begin with one of some words."""
    commands = (str(button["value"]) for button in page.select("button[name=command]"))
    return [command for command in commands if command.startswith(words)]
