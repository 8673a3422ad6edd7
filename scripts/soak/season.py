"""What is said in the soak's season: races in a game's log, and more in a Discord channel."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import cycle

from scripts.simulate import HOST, RACERS, RATS_CUPS, START, TRACKS, Simulation, Style
from scripts.simulate_posts import Post, Story

_ROLEPLAY = Style(speech="{name}: “{text}”")  # Its quotes take three bytes each, and so can tear.
_POSTERS = "Quill", "Fenna", "Dov"
_RACES_PER_THREAD_RACE = 4
# The watcher's clock runs on from the last line, so no line comes just before a turn's end.
_DEADLINE, _SILENCE = "deadline 20m", timedelta(minutes=25)


def log_lines(seed: int, races: int) -> list[bytes]:
    simulation = Simulation(seed, _ROLEPLAY)
    chance, lines = simulation.random, [simulation.header()]
    for number, game in zip(range(races), cycle(("snail", "rat", "car"))):
        course = {
            "snail": "length 8 shortcut 1-5 in 2",
            "rat": RATS_CUPS[(number // 3 + 1) % len(RATS_CUPS)],
            "car": f"track {chance.choice(TRACKS)}",
        }[game]
        opening = f'{game} "Großer Preis {number + 1}" {course} {_DEADLINE * (number % 2 == 0)}'
        for line in _race(simulation, opening, RACERS[:4] + ("Zoë",) * (game == "snail")):
            lines.append(line)
            if chance.random() < 0.3:
                lines.append(simulation.noise())
    return [f"{line}\n".encode() for line in lines]


def thread_posts(seed: int, races: int) -> list[Post]:
    """They are of about the same hours as the log's races, so that many arrive late."""
    simulation, story = Simulation(-seed), Story()
    for number in range(1, races // _RACES_PER_THREAD_RACE + 2):
        opening = f'snail "Postal Cup {number}" length 5 shortcut 1-4 in 2'
        story.retell(_race(simulation, opening, _POSTERS))
    began = datetime.combine(date.today(), START.time())
    for post in story.posts:
        post.at = began + post.number * timedelta(minutes=1)
    return story.posts


def _race(simulation: Simulation, opening: str, racers: Sequence[str]) -> Iterator[str]:
    chance, rolls_to_silence = simulation.random, simulation.random.randint(8, 16)
    for line in simulation.race(opening, racers):
        yield line
        race = simulation.latest_race
        if race.status != "running":
            continue
        if chance.random() < 0.08:
            yield simulation.say(HOST, "Next round!")
        if chance.random() < 0.15:
            yield simulation.say(chance.choice(racers), "I would take the shortcut")
        if race.clock and not (rolls_to_silence := rolls_to_silence - 1):
            simulation.at += _SILENCE
            yield from (simulation.noise() for _ in range(20))
            yield simulation.say(HOST, "!rules")
    # After a correction, the dice may no longer bring the race to its end.
    yield from (simulation.say(HOST, ending) for ending in ("!finish", "!abandon"))
