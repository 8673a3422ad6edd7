"""Where Minecraft's launchers keep their logs."""

from pathlib import Path

from parsers.formats import places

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
    in_data = (".minecraft", "minecraft", *_INSTANCES)
    return [
        *places.in_home(*(f"{game}/{log}" for game in _IN_HOME for log in _GAME_LOGS)),
        *places.in_data(*(f"{game}/{log}" for game in in_data for log in _GAME_LOGS)),
    ]
