"""Addresses and keys: from the environment, or else from a private file outside every league."""

import hashlib
import json
import os
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.settings.whole_file import write_whole


def variable(name: str) -> str:
    return f"ADJUDICATOR_{name.upper()}"


def read(league: Path) -> dict[str, str]:
    prefix = variable("")
    environment = {
        key.removeprefix(prefix).lower(): value.strip()
        for key, value in os.environ.items()
        if key.startswith(prefix)
    }
    return _stored(league) | environment


def store(league: Path, changes: dict[str, str]) -> None:
    """A blank value takes one out."""
    path = _path(league)
    if path.resolve().is_relative_to(league.resolve()):
        raise BadInput(
            f"{league}: secrets are kept in here. Move the league to a folder of its own."
        )
    values = {name: value for name, value in (_stored(league) | changes).items() if value}
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(path, json.dumps(values), mode=0o600)


def _stored(league: Path) -> dict[str, str]:
    path = _path(league)
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError):
        raise BadInput(f"{path}: it is damaged. Delete it, and connect again.") from None


def _path(league: Path) -> Path:
    from platformdirs import user_config_path

    name = hashlib.sha256(os.fsencode(league.resolve())).hexdigest()[:16]
    return user_config_path("adjudicator", appauthor=False) / "secrets" / f"{name}.json"
