"""Simulated races among noise, in every format."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice
from pathlib import Path

from scripts import simulate_noise, simulate_posts, transcribe
from scripts.simulate import HOST, RACERS, SMALL_TALK, Simulation, Style
from scripts.simulate_noise import NOISY_SOURCES, OWN_SHAPES, OWN_WORDING
from scripts.simulate_posts import ADD_ON, WAYS, Story

_ROLEPLAY = Style(
    speech="§7{name}: §f“{text}”",
    host_speech="§8[LOOC] {name}: {text}",
    roll="§b{name} §fhas rolled a §6{value} §fout of §6{sides}.",
)
_RANKED = Style(
    speech="§7[§aMember§7] §f{name}§7: §f{text}",
    host_speech="§7[§cAdmin§7] §f{name}§7: §f{text}",
    roll="[Member] {name} rolled {value} (from 1 to {sides})",
    host_roll="[Admin] {name} rolled {value} (from 1 to {sides})",
)
_SERVER = Style(
    line="[{at:%H:%M:%S}] [Server thread/INFO]: {text}",
    roll="{name} rolled {value} (from 1 to {sides})",
    note="[{at:%H:%M:%S}] [Server thread/WARN]: {text}",
)
_MINECRAFT_CHAT = r"\[(\d\d:\d\d:\d\d)\] \[[^\]]*\]: (?:\[System\] )?\[CHAT\] (.*)"
_COMBAT = "21|{}|10FF{:04X}|Mira Vale|1D6B|Heavy Swing|4000{:04X}|Striking Dummy|710003|{}|{:016x}"
SETTINGS = {**ADD_ON, "roll_wordings": [OWN_WORDING], "line_shapes": OWN_SHAPES}


@dataclass(frozen=True)
class TextLog:
    chat: str
    """The regex that a bare loop matches to each line."""
    style: Style | None = None
    noisy_source: str = ""
    combat_share: float = 0
    settings: tuple[str, ...] = ()

    @property
    def source(self) -> transcribe.Source | None:
        return NOISY_SOURCES.get(self.noisy_source)

    @property
    def host(self) -> str:
        return self.source.name(HOST) if self.source else HOST


def _rewritten(name: str) -> TextLog:
    """Each field runs up to the next mark that no time or name holds, so nothing backtracks."""
    first, *between, _ = re.split(r"\{[^{}]*\}", NOISY_SOURCES[name].speech)
    ends = (part.lstrip(" -:0123456789") or part for part in between)
    fields = "".join(f"([^{re.escape(end[0])}]*){re.escape(end)}" for end in ends)
    return TextLog(f"{re.escape(first)}{fields}(.*)", noisy_source=name)


_ACT = TextLog(r"00\|([^|]*)\|(\w{4})\|([^|]*)\|(.*)\|", noisy_source="act")
TEXT_LOGS = {
    "minecraft": TextLog(_MINECRAFT_CHAT),
    "minecraft, roleplay": TextLog(_MINECRAFT_CHAT, _ROLEPLAY),
    "minecraft, ranks": TextLog(_MINECRAFT_CHAT, _RANKED),
    "minecraft-server": TextLog(r"\[(\d\d:\d\d:\d\d)\] \[[^\]]*\]: <(\w+)> (.*)", _SERVER),
    **{name: _rewritten(name) for name in NOISY_SOURCES if " " not in name},
    "act": _ACT,
    "act, 90% combat": replace(_ACT, combat_share=0.9),
    "custom": replace(_rewritten("custom"), settings=("roll_wordings", "line_shapes")),
}
FORMATS = (*TEXT_LOGS, "ffxiv-game", *WAYS)


def write_log(
    path: Path,
    log: TextLog,
    seed: int,
    megabytes: float,
    races: int = 20,
    game: str = "snail",
    *,
    spread: bool = False,
) -> None:
    """The noise is between the races and three lines to an act, or else `spread` evenly."""
    simulation = Simulation(seed, log.style)
    if log.source:
        templates = simulate_noise.noise(log.noisy_source, simulation.random)
        chatter = (template.format(at=simulation.at) for template in templates)
    else:
        chatter = iter(simulation.noise, None)

    def rewrite(lines: Iterable[str]) -> list[str]:
        start = simulation.at
        if log.source is None:
            return list(lines)
        return list(transcribe.transcribe(lines, replace(log.source, header=""), start))

    def noise(lines: int) -> str:
        chat = islice(chatter, round(lines * (1 - log.combat_share)))
        combat = _combat(simulation, round(lines * log.combat_share))
        return "".join(f"{line}\n" for line in (*chat, *combat))

    with path.open("w", encoding="utf-8") as file:

        def fill(until: float) -> None:
            while (room := until - file.tell()) > 0:
                simulation.at += timedelta(seconds=1)
                block = noise(200 if room > 20_000 else 10)
                file.write(block * max(1, min(20, int(room / max(1, len(block))))))

        header = log.source.header if log.source else simulation.header()
        print(header.format(at=simulation.at, name=log.host), file=file, end="\n" * bool(header))
        for number in range(1, races + 1):
            share = megabytes * 1e6 / races
            for act in simulation.race(simulation.opening(game, number), RACERS[:6]):
                file.writelines(f"{line}\n" for line in rewrite([act]))
                file.write(noise(3))
                fill(min(number * share, file.tell() + share / 170) if spread else 0)
            fill(number * share)


def _combat(simulation: Simulation, lines: int) -> Iterator[str]:
    random, at = simulation.random, f"{simulation.at:%Y-%m-%dT%H:%M:%S}.0000000-05:00"
    for number in range(lines):
        numbers = "|".join(str(random.randrange(10 ** random.randrange(5))) for _ in range(25))
        yield _COMBAT.format(at, number, number, numbers, random.getrandbits(64))


def story(dice: str, seed: int, posts: int, races: int, game: str = "snail") -> Story:
    """The races, and chatter up to so many posts."""
    simulation, told = Simulation(seed), Story(dice)
    for number in range(1, races + 1):
        told.retell(simulation.race(simulation.opening(game, number), RACERS[:6]))
        while len(told.posts) < number * posts / races:
            told.say(simulation.random.choice(RACERS), simulation.random.choice(SMALL_TALK))
    return told


def write_evenings(
    folder: Path, name: str, seed: int, game: str, evenings: int
) -> tuple[Path, str]:
    """Each is 3 races, in 1 MB of log, 0.1 MB of pastes or 1,000 posts. Also gives the host."""
    folder.mkdir()
    if name in WAYS:
        posts = story(name, seed, 1000 * evenings, 3 * evenings, game).posts
        for file, text in simulate_posts.saved(WAYS[name], posts).items():
            (folder / file).write_text(text, "utf-8")
        return folder, HOST
    log, path = TEXT_LOGS.get(name, _ACT), folder / "chat.txt"
    write_log(path, log, seed, evenings / (10 if name == "pasted" else 1), 3 * evenings, game)
    if name == "ffxiv-game":
        lines = path.read_text("utf-8").splitlines()
        path.unlink()
        for at in range(0, len(lines), 1000):
            (folder / f"{at // 1000:08x}.log").write_bytes(
                transcribe.packed(lines[at : at + 1000], at)
            )
    return (folder if name == "ffxiv-game" else path), log.host


def write_league(folder: Path, name: str) -> Path:
    """One with the settings that a format needs, and no races."""
    keys = ADD_ON if name in WAYS else TEXT_LOGS.get(name, _ACT).settings
    folder.mkdir()
    (folder / "league.toml").write_text("".join(f"{k} = {json.dumps(SETTINGS[k])}\n" for k in keys))
    return folder


def write_season(path: Path, seed: int, races: int, game: str = "snail") -> int:
    """With no noise. Gives the number of acts."""
    simulation = Simulation(seed)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in simulation.season(races, game=game))
    return simulation.referee.league.last_ruling_id
