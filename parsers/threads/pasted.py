"""A game's chat that was pasted into a post. Whether it counts depends on who posted it (G15)."""

import re
from collections.abc import Sequence

from parsers.context import Context, Conventions
from parsers.formats import catalogue, ffxiv_chat, ffxiv_pasted, minecraft_chat, wow
from parsers.messages import Message, Named, Roll, Unknown

WORDINGS = (*minecraft_chat.WORDINGS, *ffxiv_chat.WORDINGS, *wow.WORDINGS)

_HAS_TIME = re.compile(r".{0,30}\d:\d\d")
_MARKED_SPEECH = re.compile(r"<|\[\d\d?:\d\d")


class PastedChat:
    def __init__(self, conventions: Conventions) -> None:
        self._conventions = conventions
        self._contexts: dict[str, Context] = {}
        self.context = Context(WORDINGS, conventions)

    def read(self, lines: Sequence[str]) -> list[Named | None]:
        """Prose such as "To Enter: !join" is speech only beside something that is surely chat."""
        logged = list(map(self._from_a_log, lines))
        found = (
            message or self._as_shown(line) for message, line in zip(logged, lines, strict=True)
        )
        chat = [message if isinstance(message, Named) else None for message in found]
        is_paste = any(logged) or any(
            isinstance(message, Roll) or (message and _MARKED_SPEECH.match(line))
            for message, line in zip(chat, lines, strict=True)
        )
        return chat if is_paste else [None] * len(lines)

    def _from_a_log(self, line: str) -> Message | None:
        log_format = catalogue.recognise(line.encode()) if _HAS_TIME.match(line) else None
        if log_format is None or log_format.is_pasted:
            return None
        context = Context(log_format.wordings, self._conventions)
        message = log_format.read(line, self._contexts.setdefault(log_format.name, context))
        return None if isinstance(message, Unknown) else message

    def _as_shown(self, line: str) -> Message | None:
        if line.startswith("<@"):  # A mention is no speaker.
            return None
        in_ffxiv = ffxiv_pasted.FORMATS[0].read(line, self.context)
        if isinstance(in_ffxiv, Roll) and in_ffxiv.kind == ffxiv_chat.WORDINGS[0].kind:
            return in_ffxiv
        return minecraft_chat.read(line, self.context) or in_ffxiv
