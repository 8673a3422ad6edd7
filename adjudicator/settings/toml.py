"""Reads a TOML file that a host has written, in whatever editor."""

import re
from pathlib import Path

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from adjudicator.errors import BadInput
from adjudicator.windows import patiently
from parsers.text import decode, excerpt

SIZE_LIMIT = 100_000
_ADVICE = (
    "Text goes in straight quotes, a Windows path in 'single quotes', and a list in [brackets]."
)


def parse(path: Path, advice: str = _ADVICE) -> tomlkit.TOMLDocument:
    with patiently(lambda: path.open("rb")) as file:
        data = file.read(SIZE_LIMIT + 1)
    if len(data) > SIZE_LIMIT:
        raise BadInput(f"{path}: it is over {SIZE_LIMIT // 1000} KB, too large to be read as TOML.")
    text = decode(data)
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        problem = excerpt(str(error))
        if isinstance(error, ParseError) and "already exists" not in problem:
            above = "\n".join(text.split("\n")[: error.line])
            keys = re.findall(r'(?m)^[ \t]*((?:[\w.-]|"[^"\n]{0,40}"){1,100})[ \t]*=', above)
            key = keys[-1] if keys else "a setting"
            problem = f"{key} cannot be read (line {error.line}). {advice}"
        raise BadInput(f"{path}: {problem}") from None
