"""The roleplay plugin redraws chat with 20 blank messages and then up to 50 old ones."""

import re
from collections.abc import Callable
from itertools import pairwise

from parsers.formats.base import Stamp

BLANKS = 20
MOST_RESENT = 50

_REACH = MOST_RESENT * 400
_HISTORY = 2 * _REACH
_BLANK = re.compile(rb"\[CHAT\](?:[ \r]|\xc2?\xa7.|\[\d\d?:\d\d(?::\d\d)?\])*\n")


class ResendDetector:
    """Looks back from a line, so the answer does not depend on which lines were read before."""

    def __init__(
        self,
        chat_text: Callable[[bytes], str | None],
        stamp: Callable[[bytes, int], Stamp | None],
    ) -> None:
        self._chat_text = chat_text
        self._stamp = stamp
        self._searched: tuple[bytes, int, int] = b"", 0, 0
        """A block, and the stretch of it that was last found to hold no blank."""

    def _has_blank(self, data: bytes, start: int, end: int) -> bool:
        block, first, last = self._searched
        if _BLANK.search(data, last if block is data and first <= start <= last else start, end):
            return True
        self._searched = data, start, end
        return False

    def __call__(self, data: bytes, start: int, end: int) -> bool:
        reach = max(0, start - _REACH)
        if (
            not self._has_blank(data, reach, start)
            or len(_BLANK.findall(data, reach, start)) < BLANKS
        ):
            return False
        lines = data[max(0, start - _REACH - _HISTORY) : end].split(b"\n")
        chat = [
            (text, stamp.seconds)
            for line in lines
            if (stamp := self._stamp(line, 0)) and (text := self._chat_text(line)) is not None
        ]
        texts, times = [text for text, _ in chat], [time for _, time in chat]
        for first in range(len(chat) - 1, max(len(chat) - MOST_RESENT, BLANKS) - 1, -1):
            if not any(texts[first - BLANKS : first]):
                gaps = [later - time for time, later in pairwise(times[first - BLANKS :])]
                # A redraw comes as fast as its blanks did. After a pause, chat is new again.
                at_once = max(gaps[BLANKS - 1 :]) <= max(1, *gaps[: BLANKS - 1])
                history = list(filter(None, texts[:first]))
                # Early in a log, what is resent may be from the log before. Only time can tell.
                has_own_second = times[first - BLANKS] == times[-1] and not (
                    history and times[: first - BLANKS].count(times[-1])
                )
                if has_own_second and len(history) < MOST_RESENT:
                    return True
                return at_once and _repeats(texts[first:], history)
        return False


def _repeats(latest: list[str], history: list[str]) -> bool:
    latest = [text for text in latest[:-1] if text in history] + latest[-1:]
    if any(history[at : at + len(latest)] == latest for at in range(len(history))):
        return True
    # The plugin leaves out what other plugins said, and stops at the newest message.
    remaining = iter(history)
    return all(text in remaining for text in latest) and history[-1] not in latest[:-1]
