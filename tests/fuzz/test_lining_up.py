"""Other people's logs of one evening: on other clocks, cut short, with gaps, and doctored."""

import re
from datetime import datetime, timedelta

import pytest

from scripts.simulate import HOST, RACERS, START, Simulation
from tests.fuzz import samples
from tests.fuzz.mutation import mutated_lines
from tests.support import places


def evening(random):
    simulation = Simulation(random.getrandbits(32), samples.VANILLA)
    return list(simulation.season(2, random.randint(2, 4), random.choice(samples.GAMES)))[1:]


def overheard(random, lines):
    """They come late and leave early, but stay for enough dice to tell the evening by."""
    start = random.choice((0, random.randrange(len(lines))))
    start = max(0, min(start, len(lines) - 40))
    heard, loss = lines[start : start + random.randint(40, 400)], random.choice((0, 0, 0.03))
    return [line for line in heard if random.random() >= loss]


def doctored(random, lines):
    lines = mutated_lines(random, lines)
    for _ in range(random.randint(0, 4)):
        at, other = random.randrange(len(lines)), random.randrange(len(lines))
        lines[at] = re.sub(r"rolled \d+", f"rolled {random.randint(1, 3)}", lines[at])
        if random.random() < 0.3:
            lines[other:other] = lines[at : at + random.choice((1, 5, 30))]
    return lines


@pytest.fixture
def save(tmp_path):
    def save(random, user, lines):
        """Each line reaches a witness up to a second late."""
        offset = timedelta(hours=random.randint(-9, 3), seconds=random.randint(-99, 99))
        offset, last = offset * (user != HOST), datetime.min
        text = f"[{START + offset:%H:%M:%S}] [Render thread/INFO]: Setting user: {user}\n"
        for line in lines:
            if stamp := re.match(r"\[([01]\d|2[0-3]):([0-5]\d):([0-5]\d)\]", line):
                at = datetime(2026, 3, 7, *map(int, stamp.groups())) + offset
                last = max(last, at + timedelta(seconds=random.random() < 0.3 and user != HOST))
                line = f"[{last:%H:%M:%S}]{line[10:]}"
            text += f"{line}\n"
        (path := tmp_path / user / "2026-03-07-1.log").parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return save


def test_honest_witnesses_change_nothing_whenever_they_arrive(fuzz, run, save):
    def example(random):
        lines = evening(random)
        logs = [save(random, HOST, lines)]
        expected = places(run("audit", *logs, "--host", HOST, "--json").json)
        logs += [save(random, user, overheard(random, lines)) for user in RACERS[:2]]
        assert places(run("audit", *logs, "--host", HOST, "--json").json) == expected
        for log in random.sample(logs, len(logs)):
            run("import", log, "--host", HOST, "--merge", fails=None)
        assert sorted(places(run("races", "--json").json), key=str) == sorted(expected, key=str)

    assert fuzz(example, 4) == []


def test_a_doctored_log_never_changes_a_result_by_itself(fuzz, attempt, run, save):
    def example(random):
        lines = evening(random)
        run("import", own := save(random, HOST, lines), "--host", HOST)
        expected = places(run("races", "--json").json)
        other = save(random, "Tam", doctored(random, overheard(random, lines)))
        attempt("audit", own, other, "--host", HOST, "--full")
        attempt("import", other)
        stored = places(run("races", "--json").json)
        assert [race for race in expected if race not in stored] == []
        attempt("import", other, "--merge")
        run("standings")

    assert fuzz(example, 4) == []
