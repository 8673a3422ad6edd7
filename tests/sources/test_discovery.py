"""A first run finds each source in the folder where its program writes."""

import os
import re

import pytest

from parsers.logs.catalogue import all_formats
from scripts.simulate import HOST, Simulation
from scripts.transcribe import SOURCES, transcribe
from tests.support import ROOT, append

VARIABLES = {
    "APPDATA": "Roaming",
    "PROGRAMFILES(X86)": "Program Files (x86)",
    "PROGRAMFILES": "Program Files",
}
LOGS = {
    "minecraft": (
        ".minecraft/logs/latest.log",
        "Roaming/.minecraft/logs/latest.log",
        "Roaming/.minecraft/logs/blclient/minecraft/latest.log",
        "Library/Application Support/minecraft/logs/latest.log",
        ".lunarclient/profiles/lunar/1.21/logs/latest.log",
        ".local/share/PrismLauncher/instances/Snails/minecraft/logs/latest.log",
        ".var/app/org.prismlauncher.PrismLauncher/data/PrismLauncher/instances/A/.minecraft/logs"
        "/latest.log",
        "Roaming/ModrinthApp/profiles/Snails/logs/latest.log",
        "curseforge/minecraft/Instances/Snails/logs/latest.log",
    ),
    "act": (
        "Roaming/Advanced Combat Tracker/FFXIVLogs/Network_27001_20260307.log",
        "Documents/IINACT/Network_27001_20260307.log",
        "OneDrive/Documents/IINACT/Network_27001_20260307.log",
    ),
    "gobchat": ("Roaming/Gobchat/log/chatlog_2026-03-07_20-00.log",),
    "wow": (
        "Program Files (x86)/World of Warcraft/_retail_/Logs/WoWChatLog.txt",
        "Program Files/World of Warcraft/_classic_/Logs/WoWChatLog.txt",
        "Games/battlenet/drive_c/Program Files (x86)/World of Warcraft/_retail_/Logs"
        "/WoWChatLog.txt",
    ),
    "weechat": (
        ".local/share/weechat/logs/irc.libera.#race.weechatlog",
        ".weechat/logs/irc.libera.#race.weechatlog",
    ),
    "irssi": ("irclogs/libera/#race.log",),
    "znc": (
        ".znc/moddata/log/op/libera/#race/2026-03-07.log",
        ".znc/users/op/moddata/log/libera/#race/2026-03-07.log",
        ".znc/users/op/networks/libera/moddata/log/#race/2026-03-07.log",
        "Roaming/mIRC/logs/#race.Libera.log",
        "Roaming/mIRC/logs/Libera/#race.log",
    ),
    "lounge": (".thelounge/logs/op/libera-4f3a-9c1d-0123456789ab/#race.log",),
    "hexchat": (
        ".config/hexchat/logs/Libera/#race.log",
        "Roaming/HexChat/logs/Libera/#race.log",
        ".var/app/io.github.Hexchat/config/hexchat/logs/Libera/#race.log",
    ),
}


@pytest.fixture
def write(tmp_path, monkeypatch):
    home = tmp_path / "home"
    for variable, folder in VARIABLES.items():
        monkeypatch.setenv(variable, os.fspath(home / folder))
    for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(variable)

    def write(path, lines):
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        append(home / path, "".join(f"{line}\n" for line in lines))

    return write


@pytest.mark.parametrize(("name", "path"), [(name, path) for name in LOGS for path in LOGS[name]])
def test_it_is_found_and_followed(name, path, write, run):
    lines, source = Simulation(7).season(1, 2, "snail"), SOURCES.get(name)
    write(path, transcribe(lines, source) if source else lines)
    found = run("watch", "--once", "--host", source.name(HOST) if source else HOST).err
    assert next(kind.title for kind in all_formats() if kind.name == name) in found
    assert [race["status"] for race in run("races", "--json").json["races"]] == ["finished"]


def test_neither_a_private_log_nor_an_archive_is_found(write, run):
    for path in (path for paths in LOGS.values() for path in paths if "#race" in path):
        write(path.replace("#race", "tam"), ["[20:00:00] <tam> hello"])
    write(LOGS["weechat"][0] + ".1.gz", [])
    assert "usual places" in run("watch", fails=True).err


def test_every_source_that_the_docs_mark_is_tried():
    marked = re.findall(r"\* \| `([\w-]+)`", (ROOT / "docs" / "logs.md").read_text("utf-8"))
    assert sorted(marked) == sorted(LOGS)
