"""A plugin's roll follows a /roll command, which the server logs. An emote's imitation does not."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from adjudicator.audit.findings import Finding, throws
from adjudicator.intake.batch import FinishedLog
from adjudicator.intake.files import open_log
from adjudicator.referee.league import League
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Ruling
from parsers import cues
from parsers.messages import RollRequest
from parsers.reader import Reader

_DAY = 24 * 3600
_LAG = 2
_LEAST_MATCHED = 0.5


def set_apart(logs: list[FinishedLog]) -> tuple[list[FinishedLog], list[FinishedLog]]:
    """A server's log that is given beside a player's is there to check it."""
    servers = [log for log in logs if not log.format.all_chat and len(logs) > 1]
    players = [log for log in logs if log not in servers]
    return (players, servers) if players and roll_commands(servers) else (logs, [])


def roll_commands(logs: Sequence[FinishedLog]) -> list[tuple[str, int]]:
    """Who typed each, and at what second of the day."""
    commands: list[tuple[str, int]] = []
    for log in logs:
        reader = Reader(log.format, (), log.first_time)
        reader.cues = (cues.word("command: /"),)
        with open_log(log.path) as file:
            commands += [
                (line.message.name, _second(line.at))
                for block in file.blocks()
                for line in reader.read(block)
                if isinstance(line.message, RollRequest)
            ]
    return commands


def _second(at: datetime) -> int:
    return at.hour * 3600 + at.minute * 60 + at.second


class CrossCheck:
    def __init__(self, race: Race, commands: Sequence[tuple[str, int]], league: League) -> None:
        self._race = race
        typed = defaultdict(list)
        for name, second in commands:
            typed[league.key(name)].append(second)
        self._rolls = defaultdict(list)
        for ruling, throw in throws(race):
            if not (ruling.is_bystanders or throw.verified):
                self._rolls[ruling.who].append(ruling)
        self._typed = {name: typed.get(league.key(name), []) for name in self._rolls}
        self.unknown = [name for name, seconds in self._typed.items() if not seconds]
        """Those with no command at all, who may only have another name there."""

    def findings(self) -> list[Finding] | None:
        """None if the two logs do not line up, and so are not of the same evening."""
        offsets = Counter(
            (second - _second(ruling.origin.at)) % _DAY
            for name, rulings in self._rolls.items()
            for ruling in rulings[:50]
            for second in self._typed[name]
        )
        trials = [list(self._unmatched(offset)) for offset, _ in offsets.most_common(3)]
        checked = sum(len(rulings) for name, rulings in self._rolls.items() if self._typed[name])
        unmatched = min(trials, key=len, default=None)
        if unmatched is None or len(unmatched) > checked * (1 - _LEAST_MATCHED):
            return None
        words = "The server's log has no /roll from {} then, so this line was probably an emote. {}"
        return [
            Finding(
                "roll with no command",
                self._race.number,
                r.origin,
                r.who,
                "G2",
                words.format(r.who, r.message),
                True,
            )
            for r in unmatched
        ]

    def _unmatched(self, offset: int) -> Iterator[Ruling]:
        """Each command answers for one roll, the nearest to it first."""
        for name, rulings in self._rolls.items():
            spare = Counter((second - offset) % _DAY for second in self._typed[name])
            left = rulings if spare else []
            for lag in sorted(range(-_LAG, _LAG + 1), key=abs):
                left = [r for r in left if not _take(spare, (_second(r.origin.at) + lag) % _DAY)]
            yield from left


def _take(spare: Counter[int], second: int) -> bool:
    found = spare[second] > 0
    spare[second] -= found
    return found
