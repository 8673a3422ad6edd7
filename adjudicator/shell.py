"""Command lines that are ready to paste into this computer's shell."""

import os
import re
import shlex
from collections.abc import Iterable

# No way of quoting these holds in both of Windows' shells.
_UNQUOTABLE = '["“”„%$`]' if os.name == "nt" else '["“”„]'


def command_line(words: Iterable[str]) -> str:
    if os.name != "nt":
        return shlex.join(words)
    # A doubled quote keeps cmd inside the quotes, where & and | are only text.
    doubled = (word.replace('"', '""') for word in words)
    return " ".join(word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"' for word in doubled)


def quotable(name: str) -> str:
    """The longest part of a name that is only text between quotes. A part will do for a command."""
    return max(re.split(_UNQUOTABLE, name), key=len).strip()
