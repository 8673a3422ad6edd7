import random
from collections import Counter

import pytest

from adjudicator.audit.fairness import judge
from tests.support import append

PLAYERS = 8


def is_flagged(values):
    return judge("Wren", Counter((value, 20) for value in values), PLAYERS).flagged


@pytest.mark.parametrize("rolls", [3, 20, 100])
def test_fair_dice_get_somebody_flagged_in_at_most_one_audit_in_a_hundred(rolls):
    dice = random.Random(rolls)
    audits = [
        any(is_flagged(dice.choices(range(1, 21), k=rolls)) for _ in range(PLAYERS))
        for _ in range(400)
    ]
    assert sum(audits) <= 4


def test_faking_a_twenty_on_a_quarter_of_a_hundred_rolls_is_caught_nine_times_in_ten():
    dice = random.Random(1)
    cheats = [
        [20 if dice.random() < 0.25 else dice.randint(1, 20) for _ in range(100)]
        for _ in range(400)
    ]
    assert sum(map(is_flagged, cheats)) >= 360


def test_a_season_shows_what_one_race_cannot(run, log, chat):
    append(log, "".join(chat.race(f"Cup {number}") for number in range(6)))
    run("import", log, "--host", "Marshal")

    def flagged(*race):
        luck = run("fairness", *race, "--json").json["fairness"]
        return {each["player"]: each["flagged"] for each in luck}

    assert flagged() == {"Wren": True, "Tam": False}
    assert flagged("Cup 1") == {"Wren": False, "Tam": False}
