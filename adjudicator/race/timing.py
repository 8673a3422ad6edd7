"""Time in a race: turns that run out, long silences, and a roll that comes twice at once."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from msgspec import Struct

from adjudicator.race.acts import SILENCE, Act, Origin, Throw
from parsers import declarations as d

MOST_UNANSWERED = 10
"""After this many deadlines in a row with no act at all, the race waits for somebody."""

_WAKES = Throw, d.Start, d.Resume
_SECOND, _MINUTE = timedelta(seconds=1), timedelta(minutes=1)
_MOST_IN_A_SECOND = 3


class TurnClock:
    """When each awaited racer's turn runs out."""

    def __init__(self, seconds: int, *, is_local: bool) -> None:
        self.allowance = timedelta(seconds=seconds)
        self._is_local = is_local
        self._ends: dict[str, datetime] = {}
        self._awaited: Mapping[str, str] = {}
        self._round = 0
        self._unanswered: set[datetime] = set()

    @property
    def paused(self) -> bool:
        return len(self._unanswered) >= MOST_UNANSWERED

    @property
    def ends(self) -> dict[str, datetime]:
        if self.paused:
            return {racer: end for racer, end in self._ends.items() if end in self._unanswered}
        return self._ends

    def update(
        self,
        awaited: Mapping[str, str],
        round: int,
        at: datetime,
        roller: str | None,
        expired: str | None,
    ) -> None:
        """`awaited` says what each roll is for. A roll that leads to another kind gets new time."""
        running = {} if round != self._round or (self.paused and not expired) else self._ends
        running.pop(expired or "", None)
        if roller and awaited.get(roller) != self._awaited.get(roller):
            running.pop(roller, None)
        self._awaited = awaited
        end = at + self.allowance
        # Summer time may begin during the turn. Windows cannot tell for a file that is dated 1970.
        if self._is_local and at.year > 1970:
            end = max(end, datetime.fromtimestamp(at.timestamp() + self.allowance.total_seconds()))
        self._ends = {racer: running.get(racer, end) for racer in awaited}
        self._round = round
        self._unanswered = self._unanswered | {at} if expired else set()

    def restart(self) -> None:
        self._ends = {}


class Pace(Struct, gc=False):
    """What the times of a race's acts have shown so far."""

    is_in_game: bool
    """Only a game's log can fall silent. A thread may wait for days."""
    last_heard: Origin | None = None
    was_silent: bool = False
    has_seconds: bool = False
    heard_together: int = 0
    """How many acts in a row have had the latest time."""
    closing_roll: tuple[Throw, datetime] | None = None
    """The roll that has just closed a round, and when."""

    def hear(self, act: Act, origin: Origin) -> None:
        if type(act) in _WAKES:
            self.was_silent, self.last_heard = False, None
        elif origin.via == "chat":
            self.was_silent = self.has_lapsed(origin.at)
        if origin.via == "chat":
            last, self.last_heard = self.last_heard, origin
            self.heard_together = self.heard_together + 1 if last and last.at == origin.at else 1
            self.has_seconds = self.has_seconds or origin.at.second > 0

    @property
    def seems_pasted(self) -> bool:
        """Chat that was pasted all has one time, so nothing in it is at once."""
        return self.heard_together > _MOST_IN_A_SECOND

    def has_lapsed(self, now: datetime) -> bool:
        """Whether the race has been silent for so long that it waits for a `!resume` (G1)."""
        last = self.last_heard
        return self.is_in_game and (self.was_silent or bool(last and now - last.at > SILENCE))

    def is_past(self, end: datetime, now: Origin) -> bool:
        """Whether a turn had certainly run out by `now`, with the race still awake (G12)."""
        # Only the log that it was in can show that the silence was the racer's.
        is_same_log = self.last_heard is not None and self.last_heard.log == now.log
        if self.has_lapsed(end if is_same_log else now.at):
            return False
        has_seconds = self.has_seconds or (now.via == "chat" and now.at.second > 0)
        return now.at >= end + (_SECOND if has_seconds else _MINUTE)

    def repeats(self, closing: tuple[Throw, datetime], throw: Throw, at: datetime) -> bool:
        """Q4: whether a closing roll has come again before anybody could see the next round."""
        first, closed_at = closing
        is_at_once, is_same = at - closed_at <= _SECOND, first.racer == throw.racer
        if self.closing_roll is closing and (is_same or not is_at_once):
            self.closing_roll = None
        return is_at_once and is_same and first.dice == throw.dice and self.has_seconds
