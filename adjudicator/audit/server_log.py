"""A plugin's roll follows a /roll command, which the server logs. An emote's imitation does not."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from adjudicator.audit.findings import Finding, finding_on, in_stage, the_roll, throws
from adjudicator.league.league import League
from adjudicator.race.acts import Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.sources.finished import Finished, FinishedLog
from parsers.chat import cues
from parsers.chat.speech import Conventions
from parsers.logs.reader import Line
from parsers.messages import RollRequest

_DAY = 24 * 3600
_LAG = 2
_FEWEST_MATCHES = 4


class Command(NamedTuple):
    name: str
    second: int
    """Of the day."""
    numbers: frozenset[str]

    def could_roll(self, dice: str) -> bool:
        return not self.numbers or dice.rpartition("d")[2] in self.numbers


class ServerLog(NamedTuple):
    commands: list[Command]
    seconds: float
    """From its first command to its end."""

    def covers(self, second: int) -> bool:
        return (second + _LAG - self.commands[0].second) % _DAY <= self.seconds + _LAG


def set_apart(logs: list[Finished]) -> tuple[list[Finished], list[Finished]]:
    """A server's log that is given beside a player's is there to check it."""
    servers: list[Finished] = [
        log for log in logs if isinstance(log, FinishedLog) and not log.format.all_chat
    ]
    players = [log for log in logs if log not in servers]
    return (players, servers) if players and read_server_logs(servers) else (logs, [])


def read_server_logs(logs: Sequence[Finished]) -> list[ServerLog]:
    """Those that have any /roll command."""
    found = []
    for log in (log for log in logs if isinstance(log, FinishedLog)):
        reader, lines = log.read(Conventions())
        reader.look_for([cues.word("command: /")])
        requests = [(it, it.message) for it in lines if isinstance(it.message, RollRequest)]
        if commands := [_command(request.name, line) for line, request in requests]:
            seconds = (reader.clock.now - requests[0][0].at).total_seconds()
            found.append(ServerLog(commands, seconds))
    return found


def _command(name: str, line: Line) -> Command:
    numbers = re.findall(rb"\d+", line.raw.partition(b"command: /")[2])
    return Command(name, _second(line.at), frozenset(number.decode() for number in numbers))


def _second(at: datetime) -> int:
    return at.hour * 3600 + at.minute * 60 + at.second


class CrossCheck:
    def __init__(self, race: Race, logs: Sequence[ServerLog], league: League) -> None:
        self._race = race
        self._logs = logs
        typed = defaultdict(list)
        for command in (command for log in logs for command in log.commands):
            typed[league.players.key(command.name)].append(command)
        self._rolls: dict[str, list[tuple[Ruling, str]]] = defaultdict(list)
        for ruling, throw in throws(race):
            if not (ruling.is_bystanders or throw.verified):
                self._rolls[ruling.who].append((ruling, throw.dice))
        self._typed = {name: typed[league.players.key(name)] for name in self._rolls}
        self.uncovered = 0
        """Rolls from before the server's logs begin, or after they end."""

    def findings(self) -> list[Finding] | None:
        """None if the two logs do not line up, and so are not of the same evening."""
        offsets = Counter(
            (command.second - _second(ruling.origin.at)) % _DAY
            for name, rolls in self._rolls.items()
            for ruling, _ in rolls[:50]
            for command in self._typed[name]
        )
        trials = {offset: list(self._unmatched(offset)) for offset, _ in offsets.most_common(3)}
        if not trials:
            return None
        offset = min(trials, key=lambda offset: len(trials[offset]))
        exposed = [ruling for ruling in trials[offset] if self._is_covered(ruling, offset)]
        self.uncovered = len(trials[offset]) - len(exposed)
        matched = sum(map(len, self._rolls.values())) - len(trials[offset])
        if matched < max(_FEWEST_MATCHES, sum(bool(self._typed[r.who]) for r in exposed)):
            return None
        return [self._finding(ruling) for ruling in exposed if self._is_worth_listing(ruling)]

    def _is_covered(self, ruling: Ruling, offset: int) -> bool:
        return any(log.covers(_second(ruling.origin.at) + offset) for log in self._logs)

    def _is_worth_listing(self, ruling: Ruling) -> bool:
        """One finding will do for somebody who has no command at all."""
        return bool(self._typed[ruling.who]) or ruling is self._rolls[ruling.who][0][0]

    def _finding(self, ruling: Ruling) -> Finding:
        who = ruling.who
        words = (
            f"The server's log has no such /roll from {who} then, so this was probably an emote."
            if self._typed[who]
            else f"The server's log has no /roll at all from {who}. Either every roll of theirs "
            "was faked, or their account has another name and needs an alias."
        )
        assert isinstance(ruling.act, Throw)
        shown = f"{who} was shown rolling {the_roll(ruling.act)}{in_stage(ruling)}."
        kind, message = "roll with no command", f"{shown} {words}"
        return finding_on(ruling, kind, who, "G2", message, inferred=True)

    def _unmatched(self, offset: int) -> Iterator[Ruling]:
        """Each command answers for one roll, the nearest to it first."""
        for name, rolls in self._rolls.items():
            spare = defaultdict(list)
            for command in self._typed[name]:
                spare[(command.second - offset) % _DAY].append(command)
            left = rolls
            for lag in sorted(range(-_LAG, _LAG + 1), key=abs):
                left = [
                    (ruling, dice)
                    for ruling, dice in left
                    if not _take(spare[(_second(ruling.origin.at) + lag) % _DAY], dice)
                ]
            yield from (ruling for ruling, _ in left)


def _take(commands: list[Command], dice: str) -> bool:
    fitting = next((command for command in commands if command.could_roll(dice)), None)
    if fitting:
        commands.remove(fitting)
    return fitting is not None
