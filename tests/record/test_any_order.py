"""However a season's logs arrive, the league is the same.

It tries seeds 0, 1, 2 and so on. FUZZ_SCALE=100 tries a hundred times as many.

No set of these logs gives a finished race another result than the whole season does, since
that would rightly need `--merge`. The notes on `Season` say how that is made sure of.
"""

import gzip
import os
from datetime import timedelta
from random import Random

import pytest

from tests.record.logs import long_race, minecraft, opening, pits, roll, save, when

SEEDS = range(max(1, round(3 * float(os.environ.get("FUZZ_SCALE", 1)))))
RATS = {"Wren": "Brie", "Tam": "Feta", "Bo": "Gouda"}
CHATTER = ("good luck all", "so slow", "brb, kettle", "who is next?", "that was close", "o/")
LENGTH = 5
RELOG = object()


class Season:
    """Five weekly evenings of chat, and the races that they hold."""

    def __init__(self, chance):
        self.chance, self.races, self.season = chance, [], "Spring"
        first = ["<Marshal> !season Spring", *self.rat_race("Cheddar Cup", "beginner")]
        middle = [self.heats(), self.relogged(), self.unfinished()]
        chance.shuffle(middle)
        self.season = "Autumn"
        last = ["<Marshal> !season Autumn", *self.allocations()]
        last += [*self.rat_race("Stilton Cup", "intermediate"), *self.snail_race("Finale")]
        self.evenings = [first, *middle, last]

    def expect(self, name, places):
        self.races.append((self.season, name, sorted(places.items())))

    def snail_dice(self, racers):
        """The dice, and each racer's place. With no 1 or 20, every step is needed to finish."""
        lines, spots, finishes = pits(*racers), dict.fromkeys(racers, 0), {}
        for turn in range(1000):
            for racer in self.chance.sample(racers, len(racers)):
                for _ in range(0 if racer in finishes else 1 if turn else 3):
                    lines.append(roll(racer, value := self.chance.randint(2, 19)))
                    spots[racer] += value >= 10
                    if spots[racer] == LENGTH:
                        finishes[racer] = (turn, -value)
            if len(finishes) == len(racers):
                break
        ranks = sorted(finishes.values())
        return lines, {racer: ranks.index(finish) + 1 for racer, finish in finishes.items()}

    def snail_race(self, name, racers=tuple(RATS)):
        dice, places = self.snail_dice(racers)
        self.expect(name, places)
        return opening(f'snail "{name}" length {LENGTH}', *racers) + dice

    def rat_race(self, name, cup):
        """Two rounds, with rolls so far apart that no bonus changes the order."""
        lines = [f'<Marshal> !race rat "{name}" {cup}']
        lines += [f"<{owner}> !join {rat}" for owner, rat in RATS.items()]
        lines += ["<Marshal> !start"]
        lines += [roll("Marshal", self.chance.randint(1, 4), 4) for _ in range(3)]
        order = self.chance.sample(list(RATS), 3)
        for _ in ("initiative", "round 1", "round 2"):
            for owner, least in zip(order, (17, 9, 1), strict=True):
                lines.append(roll(owner, least + self.chance.randrange(4)))
        self.expect(name, {owner: place for place, owner in enumerate(order, 1)})
        return [*lines, "<Marshal> !finish"]

    def allocations(self):
        """They come just before the race that needs them, so no log has it with only some."""
        attributes = ("zoomies", "gumption", "rotundity", "guts")
        return [f"<{owner}> !allocate {self.chance.choice(attributes)}" for owner in RATS]

    def heats(self):
        first, second = (self.snail_race("Heat", ("Wren", "Tam")) for _ in range(2))
        return [*first, RELOG, *second]

    def relogged(self):
        """The first archive ends on a step, so the race cannot finish from a part of it."""
        race = self.snail_race("Grand Prix")
        steps = [at for at, line in enumerate(race[:-1], 1) if _is_step(line)]
        cut = self.chance.choice(steps)
        penalty = "<Marshal> !penalty Wren 5 in snail salted the track"
        return [*race[:cut], RELOG, *race[cut:], penalty]

    def unfinished(self):
        cup = [*self.allocations(), *self.rat_race("Edam Cup", "beginner")]
        dice, _ = self.snail_dice(tuple(RATS))
        self.expect("Washout", {})
        begun = dice[: self.chance.randrange(1, len(dice))]
        return [*cup, *opening(f'snail "Washout" length {LENGTH}', *RATS), *begun]


def _is_step(line):
    return line.endswith("to 20)") and int(line.split()[2]) >= 10


def write_logs(season, chance, folder):
    """The host's archives, and all the other records of the same evenings."""

    def write(path, chat, user, offset=timedelta()):
        """Each listener hears other chatter between the same lines."""
        lines = [chat[0][0] + offset - timedelta(seconds=chance.randint(5, 40)), f"<{user}> hello"]
        for at, line in chat:
            lines += [at + offset, line]
            if chance.random() < 0.2:
                lines.append(f"<{chance.choice(('Al', 'Isolde', user))}> {chance.choice(CHATTER)}")
        return minecraft(path, *lines, user=user)

    archives, others = [], []
    for week, evening in enumerate(season.evenings):
        at, parts = when("14:00") + timedelta(weeks=week), [[]]
        day = f"{at:%Y-%m-%d}"
        for line in evening:
            at += timedelta(seconds=180 if line is RELOG else chance.randint(3, 12))
            if line is RELOG:
                parts.append([])
            else:
                parts[-1].append((at, line))
        for number, part in enumerate(parts, 1):
            archives.append(write(folder / "host" / f"{day}-{number}.log", part, "Marshal"))
        for witness in chance.sample(list(RATS), chance.choice((0, 1, 1, 2))):
            offset = timedelta(hours=chance.randint(-9, 8), seconds=chance.randint(-99, 99))
            heard = [line for part in parts for line in part]
            if chance.random() < 0.3:  # They left early, but with dice enough to tell the race by.
                heard = heard[: chance.randint(min(20, len(heard)), len(heard))]
            others.append(write(folder / witness / f"{day}-1.log", heard, witness, offset))

    for number, kind in enumerate(("renamed", "gzipped", "cut at a line", "cut within a line") * 2):
        original = chance.choice(archives)
        text = original.read_text()
        if kind.startswith("cut"):
            end = text.index("\n", chance.randrange(len(text) // 8, len(text)))
            text = text[: end + 1 if kind == "cut at a line" else end - chance.randint(1, 20)]
        name = chance.choice((original.name, "latest.log", "race night.txt"))
        copy = save(folder / f"copy {number}" / name, text, when("14:00"))
        if kind == "gzipped":
            copy = copy.rename(copy.with_name(f"{original.name}.gz"))
            copy.write_bytes(gzip.compress(text.encode()))
        os.utime(copy, (original.stat().st_mtime,) * 2)
        others.append(copy)
    return archives, others


def without(document, *keys):
    return {key: value for key, value in document.items() if key not in keys}


def whole_league(club):
    """All of it but the races' numbers, and the times, which are those of the log that is cited."""
    races = [without(race, "number", "opened_at") for race in club.races()]
    league = {"races": sorted(races, key=lambda r: (r["name"], str(r["results"])))}
    for game in ("snail", "rat"):
        for season in ("Spring", "Autumn"):
            options = ("--game", game, "--season", season, "--json")
            league[game, season] = club.run("standings", *options).json
    league["current season"] = club.run("standings", "--json").json["season"]
    for rat in RATS.values():
        sheet = club.sheet(rat, "rat")
        history = [without(entry, "time", "race") for entry in sheet["history"]]
        league[rat] = {**sheet, "history": history}
    return league


def assert_is_the_season(league, season):
    def places(race):
        return sorted((result["racer"], result["place"]) for result in race["results"])

    races = [(race["season"], race["name"], places(race)) for race in league["races"]]
    assert sorted(races) == sorted(season.races)
    snail_races = [
        dict(result) for _, name, result in season.races if name in ("Heat", "Grand Prix")
    ]
    earned = sum((25, 18, 15)[result["Wren"] - 1] for result in snail_races)
    points = {row["name"]: row["points"] for row in league["snail", "Spring"]["racers"]}
    assert points["Wren"] == earned - 5
    assert [league[rat]["rat"]["plus"] for rat in RATS.values()] == [3, 3, 3]
    assert league["current season"] == "Autumn"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_season_gives_one_league_however_its_logs_arrive(seed, club, other_club, tmp_path):
    chance = Random(seed)
    season = Season(chance)
    archives, others = write_logs(season, chance, tmp_path)
    other_club.take(*archives)
    expected = whole_league(other_club)
    assert_is_the_season(expected, season)

    waiting = archives + others
    waiting += chance.choices(waiting, k=5)
    chance.shuffle(waiting)
    steps = []
    while waiting:
        if chance.random() < 0.4 and waiting[-1].suffix != ".gz":
            give, logs = club.watch, [waiting.pop()]
        else:
            give, logs = club.take, [waiting.pop() for _ in waiting[: chance.choice((1, 1, 3))]]
        steps.append(f"{give.__name__}: {', '.join(str(log) for log in logs)}")
        give(*logs)
    assert whole_league(club) == expected, "\n".join(steps)


def test_a_race_that_ran_on_across_a_missing_file_keeps_its_number_to_itself(club, tmp_path):
    first, second = long_race("First", "Wren", "Tam"), long_race("Second", "Tam", "Wren")
    one, two, three = (
        minecraft(tmp_path / "logs" / f"2026-03-07-{number}.log", when(f"20:{number}0"), *lines)
        for number, lines in enumerate((first[:6], first[6:] + second[:6], second[6:9]), 1)
    )
    for log in (one, three, two):
        club.take(log)
    assert club.results() == [("First", ["Wren", "Tam"]), ("Second", [])]


def test_a_stray_roll_does_not_join_a_race_that_another_log_has_whole(club, tmp_path):
    first, second = long_race("First", "Wren", "Tam"), long_race("Second", "Tam", "Wren")
    one = minecraft(tmp_path / "copy.log", *first[:6])
    two = minecraft(tmp_path / "own" / "2026-03-07-2.log", when("20:01"), *first[6:], *second)
    stray = minecraft(
        tmp_path / "Bo's" / "2026-03-07-1.log", when("20:01:37"), roll("Wren", 1), user="Bo"
    )
    for log in (one, stray, two):
        club.take(log)
    assert club.results() == [("First", ["Wren", "Tam"]), ("Second", ["Tam", "Wren"])]


@pytest.mark.parametrize("merge", [(), ("--merge",)])
def test_a_witness_on_an_earlier_clock_keeps_an_evenings_files_in_order(club, tmp_path, merge):
    """A command from the terminal holds back the lines after it, and so the next file's too."""
    race, later = long_race("Cup", "Wren", "Tam"), long_race("Plate", "Tam", "Wren")
    logs = tmp_path / "logs"
    club.watch(minecraft(logs / "latest.log", *race[:6]))
    club.run("say", "!penalty Tam 1 littering")
    club.watch(minecraft(logs / "latest.log", *race[:11]))
    (logs / "latest.log").rename(logs / "2026-03-07-1.log")
    club.watch(minecraft(logs / "latest.log", when("20:02"), *race[11:], when("20:05"), *later))
    heard = when("15:05"), *later
    witness = minecraft(tmp_path / "Bo" / "2026-03-07-1.log", *heard, user="Bo")
    club.take(witness, *merge)
    assert club.results() == [("Cup", ["Wren", "Tam"]), ("Plate", ["Tam", "Wren"])]


@pytest.mark.parametrize("earlier", ["03-07 23:00", "03-07 09:00"])
def test_a_witnesss_sign_up_is_not_also_that_of_the_day_before(club, tmp_path, earlier):
    """The host's file with only joins in it fits any week's, but for the clocks."""
    first, second = long_race("Cup", "Wren", "Tam"), long_race("Plate", "Tam", "Wren")
    at, logs = when(earlier), tmp_path / "logs"
    for number, part in enumerate((first[:1], first[1:4], first[4:])):
        minecraft(logs / f"2026-03-07-{number + 1}.log", at + timedelta(minutes=2 * number), *part)
    minecraft(logs / "2026-03-08-1.log", when("03-08 01:00"), *second)
    club.take(logs)
    witness = minecraft(
        tmp_path / "Bo" / "2026-03-08-1.log", when("03-08 03:00"), *second, user="Bo"
    )
    club.take(witness, "--merge")
    assert club.results() == [("Cup", ["Wren", "Tam"]), ("Plate", ["Tam", "Wren"])]
