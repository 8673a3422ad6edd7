"""Takes the unread lines of a log, or posts of a thread, to its channel's referee."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Protocol

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.games.prose import listed
from adjudicator.intake.desk import Desk
from adjudicator.intake.logbook import Log
from adjudicator.intake.threadbook import Seen
from adjudicator.intake.unread import NearMiss
from adjudicator.referee.acts import Origin
from adjudicator.referee.listener import Heard
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Ruling
from parsers.chat import cues
from parsers.declarations import Open
from parsers.logs.reader import Line


class Cued(Protocol):
    dice_cues: tuple[cues.Cue, ...]

    def look_for(self, wanted: Sequence[cues.Cue]) -> None: ...


class Feed(ABC):
    def __init__(self, desk: Desk, log: Log, reader: Cued) -> None:
        self._desk = desk
        self.log = log
        self._referee = desk.referee(log.channel)
        self._cued = reader
        self.refusal_limit: int | None = None
        """Set where every ruling is held in memory."""
        self._refusals = 0
        self.would_be_hosts: dict[str, None] = {}
        """Those who tried to open a race, when none was under way."""
        self.changes: list[Seen] = []
        """The posts that are newly found to be edited or deleted."""

    @abstractmethod
    def rulings(self, *, finished: bool, until: int | None = None) -> Iterator[Ruling]:
        """Reads on, to line `until` at most. Only a `finished` log may lack its last newline."""

    def advice(self) -> Iterator[str]:
        """What a host should know about the source itself, once it is read."""
        if (hosts := self._desk.league.settings.reading.hosts) and self.would_be_hosts:
            yield (
                f"{listed(list(self.would_be_hosts))} tried to open a race, but not as a host. "
                f"The league's hosts are: {', '.join(hosts)}. Another is added with --host NAME."
            )

    def near_misses(self) -> list[NearMiss]:
        """What held a command or a roll and could not be read, each with its remedy."""
        return []

    def misreading(self) -> str | None:
        """Why what was read is known to be wrong, and how to mend that."""
        return None

    def gap(self) -> str | None:
        """What is plainly missing from the middle of what is to be read."""
        return None

    @abstractmethod
    def _rule(self, heard: Heard, line: Line) -> Ruling | None: ...

    def _is_dated(self, line: Line) -> bool:
        """One whose time is not known gets the benefit of the doubt."""
        return True

    def read(self, until: int | None = None) -> None:
        """Reads a finished log, leaving its rulings with the league."""
        deque(self.rulings(finished=True, until=until), maxlen=0)

    def _hear_all(self, lines: Iterable[Line]) -> Iterator[Ruling]:
        self._cued.look_for(self._cues())
        for line in lines:
            race = self._referee.live_race
            if race and race.clock and self._is_dated(line):
                yield from self._expire(line.at, line.number - 1)
            if ruling := self._hear(line):
                if ruling.reason:
                    self._note_refusal(ruling)
                yield ruling
            if self._cues_change(race, ruling):
                self._cued.look_for(self._cues())

    def _note_refusal(self, ruling: Ruling) -> None:
        self._refusals += 1
        if self.refusal_limit and self._refusals > self.refusal_limit:
            raise BadInput(
                f"{self.log.name}: over {self.refusal_limit:,} of its lines are refused, "
                f"by line {ruling.line}. Cut the flood out of a copy, and give that."
            )
        if ruling.reason == "not-host" and isinstance(ruling.act, Open) and not ruling.race:
            self.would_be_hosts[ruling.who] = None

    def _hear(self, line: Line) -> Ruling | None:
        heard = self._referee.listen(line.message)
        return self._rule(heard, line) if heard else None

    def _expire(self, now: datetime, after_line: int) -> Iterator[Ruling]:
        place = Origin("deadline", now, self.log.id, after_line, series=self.log.series)
        return self._referee.expire(now, place)

    def _cues_change(self, race_before: Race | None, ruling: Ruling | None) -> bool:
        return self._referee.live_race is not race_before or bool(ruling and ruling.race is None)

    def _cues(self) -> Sequence[cues.Cue]:
        race, league = self._referee.live_race, self._desk.league
        wanted, wants_dice = [league.grammar.command_cue], race is not None
        for game in GAMES.values():
            careers = league.careers(game)
            wanted += league.grammar.phrases[game.name].cues if careers.awaits_speech else ()
            wants_dice |= careers.awaits_dice
        wanted += league.grammar.calls[race.game.name].cues if race else ()
        wanted += self._cued.dice_cues if wants_dice else ()
        return wanted
