"""Command lines that are ready to paste into this computer's shell."""

import re
import shlex
from collections.abc import Iterable

from adjudicator.windows import IS_WINDOWS


def command_line(words: Iterable[str]) -> str:
    if not IS_WINDOWS:
        return shlex.join(words)
    # A doubled quote keeps cmd inside the quotes, where & and | are only text.
    doubled = (word.replace('"', '""') for word in words)
    return " ".join(word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"' for word in doubled)


def quotable(name: str) -> str:
    """The longest part of a name that is only text between quotes. A part will do for a command."""
    expanded = "%$`" * IS_WINDOWS  # No escape for these holds in both cmd and PowerShell.
    return max(re.split(f'["“”„{expanded}]', name), key=len).strip()
