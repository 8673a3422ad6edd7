"""Where Minecraft's launchers keep their logs."""

import os
from pathlib import Path

_GAME_LOGS = ("logs/latest.log", "logs/blclient/minecraft/latest.log")
_INSTANCES = (
    "PrismLauncher/instances/*/minecraft",
    "PrismLauncher/instances/*/.minecraft",
    "ModrinthApp/profiles/*",
)
_IN_HOME = (
    ".minecraft",
    ".lunarclient/profiles/*",
    ".lunarclient/profiles/*/*",
    ".lunarclient/offline/*",
    ".lunarclient/offline/*/*",
    "curseforge/minecraft/Instances/*",
)


def usual_logs() -> list[Path]:
    home = Path.home()
    data_folders = (
        Path(os.environ.get("APPDATA") or home / "AppData/Roaming"),
        Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share"),
        home / "Library/Application Support",
    )
    places = [(home, game) for game in _IN_HOME]
    places += [(f, game) for f in data_folders for game in (".minecraft", "minecraft", *_INSTANCES)]
    return [
        path
        for folder, game in places
        for log in _GAME_LOGS
        for path in folder.glob(f"{game}/{log}")
    ]
