"""Addresses and keys: from the environment, or else from a private file outside every league."""

import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple

from adjudicator.errors import BadInput
from adjudicator.settings.whole_file import write_whole


class Credential(NamedTuple):
    """One thing that a service needs to be told, with the words that ask for it."""

    name: str
    words: str
    is_secret: bool = False


def variable(name: str) -> str:
    return f"ADJUDICATOR_{name.upper()}"


BOT_TOKEN = Credential(
    "discord_token", "The bot's token (Developer Portal, Bot, Reset Token)", True
)
"""It is asked for when a channel is first watched. With no webhook, the bot posts too."""
WRONG_TOKEN = (
    "Discord refuses the bot's token. Reset it on the application's Bot page in the Developer "
    f"Portal, and give the new one when `watch` asks, or in {variable(BOT_TOKEN.name)}"
)


def read(league: Path) -> dict[str, str]:
    prefix = variable("")
    environment = {
        key.removeprefix(prefix).lower(): value.strip()
        for key, value in os.environ.items()
        if key.startswith(prefix)
    }
    return stored(league) | environment


def store(league: Path, changes: dict[str, str]) -> None:
    """Saves changes to a league's secrets. A blank value takes one out."""
    path = _path(league)
    if path.resolve().is_relative_to(league.resolve()):
        raise BadInput(
            f"{league}: secrets are kept in here. Move the league to a folder of its own."
        )
    values = {name: value for name, value in (stored(league) | changes).items() if value}
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(path, json.dumps(values), mode=0o600)


def stored(league: Path) -> dict[str, str]:
    path = _path(league)
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError):
        raise BadInput(f"{path}: it is damaged. Delete it, and connect again.") from None


def _path(league: Path) -> Path:
    from platformdirs import user_config_path

    name = hashlib.sha256(os.fsencode(league.resolve())).hexdigest()[:16]
    return user_config_path("adjudicator", appauthor=False) / "secrets" / f"{name}.json"
