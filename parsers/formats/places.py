"""The folders in which programs keep their files on this computer."""

import os
from pathlib import Path


def data_folders() -> tuple[Path, ...]:
    home = Path.home()
    return (
        Path(os.environ.get("APPDATA") or home / "AppData/Roaming"),
        Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share"),
        Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config"),
        home / "Library/Application Support",
        *home.glob(".var/app/*/data"),  # Flatpak gives each program its own.
        *home.glob(".var/app/*/config"),
    )


def in_data(*patterns: str) -> list[Path]:
    return [path for folder in data_folders() for p in patterns for path in folder.glob(p)]


def in_home(*patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in Path.home().glob(pattern)]


def in_programs(pattern: str) -> list[Path]:
    folders = (os.environ.get("PROGRAMFILES(X86)"), os.environ.get("PROGRAMFILES"), "/Applications")
    return [path for folder in folders if folder for path in Path(folder).glob(pattern)]
