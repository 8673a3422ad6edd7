"""Writes simulated Minecraft logs, for the demo, the tests and the benchmark.

    python -m scripts.simulate --seed 1 --races 3 > latest.log

The players ask the real referee what they owe, so no rule is written here.
"""

import argparse
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count

from adjudicator.games.catalogue import GAMES
from adjudicator.games.rat.rulebook import ATTRIBUTES, STANDARD
from adjudicator.journal.entries import entries_of
from adjudicator.league.league import League
from adjudicator.race.race import Race
from adjudicator.referee.referee import Referee
from adjudicator.settings.model import Settings
from parsers.chat.speech import ChatContext
from parsers.logs.minecraft import CLIENT

START = datetime(2026, 3, 7, 20)
HOST = "Marshal"
BYSTANDER = "Old_Pell"
RACERS = ("Wren_7", "Tam", "Isolde", "Bram", "Katya", "Osric", "Nell", "Dov", "Fenna", "Quill")
TEAMS = ("Red Shells", "Slime Trail", "Garden Guild", "Fast Food", "Escargo")
CHATTER = (
    "good luck all",
    "come on, come on!",
    "should I pit?",
    "not pitting yet",
    "that was fast",
    "who's next?",
    "my heart is in the pit of my stomach",
    "selling lettuce by the north gate, three coins a head, ask for the tall one",
)
SMALL_TALK = (
    "lol",
    "anyone selling iron? paying well!",
    "Good evening, traveller. The tavern is just past the well, on your left.",
    "brb, dinner",
    "has anybody seen the blacksmith today",
    "The council meets at dawn, and you had better be there with the papers!",
    "gg",
    "how do I get to the capital from the southern docks?",
    "Welcome back!",
)
NOTES = (
    "Loaded 1287 advancements",
    "Reloading ResourceManager: vanilla, fabric, file/FaithfulShells.zip",
    "Created: 1024x512x4 minecraft:textures/atlas/blocks.png-atlas",
    "[System] [CHAT] Nell joined the game",
    "[System] [CHAT] Tam whispers to you: meet me at the docks",
)
RATS = ("Brie", "Feta", "Edam", "Gouda", "Stilton", "Comte", "Colby", "Paneer", "Havarti", "Tilsit")
RATS_CUPS = ("champion", "beginner", "beginner", "intermediate", "intermediate")
TRACKS = ("hill", "oval", "street")
CALLS = {
    "snail": ("!pit", "box box", "!stay", "!shortcut", "I take the shortcut"),
    "rat": (),
    "car": ("!slow", "I take it medium", "Fast!", "taking this one fast"),
}


@dataclass
class Style:
    """How a server prints things."""

    line: str = "[{at:%H:%M:%S}] [Render thread/INFO]: [System] [CHAT] {text}"
    speech: str = "<{name}> {text}"
    host_speech: str = "<{name}> {text}"
    roll: str = "{name} has rolled {value} out of {sides}"
    host_roll: str = ""
    note: str = "[{at:%H:%M:%S}] [Render thread/INFO]: {text}"


class Simulation:
    def __init__(self, seed: int, style: Style | None = None, mishaps: float = 0.08) -> None:
        self.random = random.Random(seed)
        self.style = style or Style()
        self.mishaps = mishaps
        self.at = START
        self.referee = Referee(League(Settings().with_hosts((HOST,))))
        self._context = ChatContext(CLIENT.wordings)
        self._entries = count(1)

    @property
    def latest_race(self) -> Race:
        return self.referee.league.race_in("")

    def header(self) -> str:
        return self.style.note.format(at=self.at, text=f"Setting user: {HOST}")

    def season(self, races: int, racers: int = 6, game: str = "snail") -> Iterator[str]:
        yield self.header()
        for number in range(1, races + 1):
            yield from self.race(self.opening(game, number), RACERS[:racers])

    def opening(self, game: str, number: int) -> str:
        setups = {"rat": RATS_CUPS[number % 5], "car": f"track {TRACKS[number % 3]}"}
        return f'{game} "Grand Prix {number}" {setups.get(game, "")}'.strip()

    def race(self, opening: str, racers: Sequence[str]) -> Iterator[str]:
        game = opening.split()[0]
        yield self.say(HOST, f"!race {opening}")
        for racer in racers:
            yield from getattr(self, f"_enter_{game}")(racer)
        yield self.say(HOST, "!start")
        while (race := self.latest_race).is_live:
            racer = self.random.choice(list(race.owed))
            if racer not in race.entrants:
                yield self.roll(HOST, self.die(race, racer))
            elif self.random.random() < self.mishaps:
                yield from self._mishap(race, racer)
            elif self.random.random() < 0.1:
                yield self.say(racer, self.random.choice(CALLS[race.game.name] + CHATTER))
            else:
                yield self.roll(racer, self.die(race, racer))

    def _enter_snail(self, racer: str) -> Iterator[str]:
        team = f' team "{TEAMS[RACERS.index(racer) // 2]}"' if racer in RACERS else ""
        yield self.say(racer, f"!join{team}")

    def _enter_rat(self, racer: str) -> Iterator[str]:
        name = RATS[RACERS.index(racer)]
        rat = self.referee.league.careers(GAMES["rat"]).rat(racer, name)
        if rat and STANDARD.career.cup_for(rat.plus) != self.latest_race.course.cup:
            yield self.say(racer, f"!cheese {name}")
        elif rat and rat.unspent:
            yield self.say(racer, f"put my point in {self.random.choice(ATTRIBUTES).title()}")
        yield self.say(racer, f"!join {name}")

    def _enter_car(self, racer: str) -> Iterator[str]:
        garage = self.referee.league.careers(GAMES["car"]).garage
        if not (cars := garage.cars_of(racer)):
            iq, me, ma, pp = (self.random.randint(8, 15) for _ in range(4))
            yield self.say(racer, f"!driver iq {iq} me {me} ma {ma} pp {pp}")
            yield from (self.roll(racer, 20) for _ in range(2))
            yield self.say(HOST, f"!approve {racer}")
            yield self.say(racer, f"!buy {self.random.choice(('hatch', 'coupe', 'muscle'))}")
        elif cars[0].bill:
            if garage.credits[racer.casefold()] < cars[0].bill:
                yield self.say(HOST, f"!credits {racer} +1000 a sponsor")
            yield self.say(racer, "!fixcar")
        yield self.say(racer, "!join")

    def noise(self) -> str:
        """A line that has nothing to do with a race, and takes no time."""
        name, kind = self.random.choice(RACERS), self.random.random()
        if kind < 0.3:
            return self.style.note.format(at=self.at, text=self.random.choice(NOTES))
        said = self.random.choice(SMALL_TALK if kind < 0.97 else (*CHATTER, "!weather"))
        text = self.style.speech.format(name=name, text=said)
        return self.style.line.format(at=self.at, text=text)

    def say(self, name: str, text: str) -> str:
        speech = self.style.host_speech if name == HOST else self.style.speech
        return self.post(speech.format(name=name, text=text))

    def roll(self, name: str, sides: int) -> str:
        value = self.random.randint(1, sides)
        wording = (name == HOST and self.style.host_roll) or self.style.roll
        return self.post(wording.format(name=name, value=value, sides=sides))

    def die(self, race: Race, racer: str) -> int:
        usual, *others = race.owed[racer].dice
        daring = 0.6 if race.game.name == "car" else 0.12
        return self.random.choice(others) if others and self.random.random() < daring else usual

    def _mishap(self, race: Race, racer: str) -> Iterator[str]:
        sides = race.owed[racer].dice[0]
        match self.random.randrange(8):
            case 0:
                yield self.roll(BYSTANDER, 20)
            case 1:
                yield self.roll(racer, 100)
            case 2:
                yield self.say(racer, self.style.roll.format(name=racer, value=sides, sides=sides))
            case 3:
                yield self.say(racer, "!finish")
            case 4:
                yield self.say(HOST, "!undo")
            case 5:
                yield self.say(HOST, f"!rolled {racer} {self.random.randint(1, sides)} of {sides}")
            case 6:
                yield self.say(HOST, f"!proxy {racer}")
                yield self.roll(HOST, sides)
            case 7:
                yield self.roll(self.random.choice(list(race.entrants)), 20)

    def post(self, text: str) -> str:
        self.at += timedelta(seconds=self.random.randint(0, 5))
        message = CLIENT.read(Style.line.format(at=self.at, text=text), self._context)
        for entry in entries_of(message, self.at, "game", self.referee.league.settings):
            entry.id, entry.time = next(self._entries), self.at
            self.referee.rule(entry)
        return self.style.line.format(at=self.at, text=text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--races", type=int, default=3)
    parser.add_argument("--racers", type=int, default=6, choices=range(2, len(RACERS) + 1))
    parser.add_argument("--game", default="snail", choices=GAMES)
    asked = parser.parse_args()
    sys.stdout.writelines(
        f"{line}\n" for line in Simulation(asked.seed).season(asked.races, asked.racers, asked.game)
    )
