"""Sound input for the fuzzer to damage, and a way to read a simulated thread."""

import re
from functools import cache

from adjudicator.settings.model import grammar_for
from parsers.chat.speech import Conventions
from parsers.threads import catalogue
from parsers.threads.reader import ThreadReader
from scripts.simulate import HOST, RACERS, START, Simulation, Style
from scripts.simulate_posts import ADD_ON, WAYS, saved
from tests.support import FIXTURES

GAMES = ("snail", "rat", "car")
NAMES = (HOST, *RACERS[:3], "Pell")
VANILLA = Style(roll="{name} rolled {value} (from 1 to {sides})")


@cache
def race(game: str) -> list[str]:
    """A short race, as a Minecraft client logs it."""
    setup = {"snail": "length 4 deadline 2d", "rat": "beginner", "car": "track straight, corner +2"}
    return list(Simulation(1, VANILLA).race(f'{game} "Cup" {setup[game]}', RACERS[:2]))


@cache
def commands() -> dict[str, list[str]]:
    """By their first word: each command's usage, and all that is said in the rule cases."""
    said: dict[str, list[str]] = {}
    for word, forms in grammar_for("!").commands.items():
        said[f"!{word}"] = [f"!{word} {re.sub(r'[][]', '', form.usage)}" for form in forms]
    for path in sorted((FIXTURES / "rules").glob("*.txt")):
        for text in re.findall(r"(?m)^\w+: (.*)", path.read_text("utf-8")):
            word = text.split()[0]
            said.setdefault(word if word in said else "speech", []).append(text)
    return said


def command(random) -> str:
    text = random.choice(random.choice(list(commands().values())))
    return re.sub(r"\b(?:NAME|Wren|Tam|Bo)\b", lambda _: random.choice(NAMES), text)


def heard(story):
    """The messages in a thread of one page, once it is saved and read again."""
    ((name, text),) = saved(WAYS[story.dice], story.posts).items()
    page = catalogue.read(text.encode(), name, ADD_ON["dice_selectors"], START)
    conventions = Conventions(dice_wordings=tuple(ADD_ON["dice_wordings"]))
    return [line.message for line in ThreadReader(page.thread, conventions).read(page.entries)]
