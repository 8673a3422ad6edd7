"""The time that each racer has left (G12). It runs on the log's clock, so a replay agrees."""

from collections.abc import Mapping
from datetime import datetime, timedelta

MOST_UNANSWERED = 10
"""After this many deadlines in a row with no act at all, the race waits for somebody."""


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
        if self._is_local:  # Summer time may begin during the turn.
            end = max(end, datetime.fromtimestamp(at.timestamp() + self.allowance.total_seconds()))
        self._ends = {racer: running.get(racer, end) for racer in awaited}
        self._round = round
        self._unanswered = self._unanswered | {at} if expired else set()

    def restart(self) -> None:
        self._ends = {}
