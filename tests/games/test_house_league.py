"""House rules as a host meets them: files in a league's folder, and an evening's log."""

import re

import pytest

from tests.support import ROOT, places

[SLUGS] = re.findall(
    r"(?s)```toml\n(based_on.*?)```", (ROOT / "docs/own-games.md").read_text("utf-8")
)
FILES = {
    "slugs": SLUGS,
    "rat": 'based_on = "rat"\nlength = 60\nobstacles_at = [20, 45]',
    "snail": 'based_on = "snail"\ndie = 30\npit_stop.stops = 0',
    "rally": 'based_on = "car"\nracing_line.on = false\ndice.fast = 3',
}


@pytest.fixture
def evening(league, log, chat):
    """A race of each game, none of which would finish so under the standard rules."""

    def rolls(sides, *values, racers=("Wren", "Tam")):
        pairs = zip(racers * len(values), values, strict=False)
        return chat(*(f"{racer} has rolled {value} out of {sides}" for racer, value in pairs))

    (league / "games").mkdir(parents=True)
    for name, text in FILES.items():
        (league / "games" / f"{name}.toml").write_text(text)
    garage = "driver skill 50", "car Comet accel 7 top 200 corner 4 grip 4 control 1"
    log.write_text(
        chat.opening("slugs length 2")
        + rolls(20, 8, 7, 9, 20)
        + chat.opening("snail length 2")
        + rolls(30, 30, 25)
        + chat("<Marshal> !race rat", "<Wren> !join Brie", "<Tam> !join Feta", "<Marshal> !start")
        + rolls(4, 1, 1, racers=("Marshal",))
        + rolls(20, 15, 5, 20, 20)
        + rolls(20, *[20] * 12, racers=("Wren", "Wren", "Tam", "Tam", "Wren", "Tam"))
        + chat(*(f"<Marshal> !register {who} {it}" for who in ("Wren", "Tam") for it in garage))
        + chat.opening("rally track corner 1")
        + rolls(10, 5, racers=("Wren",))
        + rolls(3, 2, racers=("Tam",))
    )
    return log


WRENS, TAMS = [("Wren", 1), ("Tam", 2)], [("Tam", 1), ("Wren", 2)]


def test_an_evening_is_imported_and_audited_under_the_leagues_house_rules(evening, league, run):
    audit = run("audit", evening, "--host", "Marshal", "--league", league, "--json").json
    run("import", evening, "--host", "Marshal")
    stored = run("races", "--json").json

    assert [race["game"] for race in stored["races"]] == ["slugs", "snail", "rat", "rally"]
    assert places(stored) == places(audit) == [TAMS, WRENS, WRENS, TAMS]
    assert audit["refused"] == []


def test_results_and_careers_stand_when_the_files_are_gone(evening, league, run):
    run("import", evening, "--host", "Marshal")
    before = run("races", "--json").json, run("sheet", "Tam").out
    for file in (league / "games").iterdir():
        file.unlink()
    run("import", evening, "--host", "Marshal")
    assert (run("races", "--json").json, run("sheet", "Tam").out) == before


def test_no_race_opens_under_house_rules_that_have_a_mistake(run, league):
    (league / "games").mkdir(parents=True)
    (league / "games" / "snail.toml").write_text('based_on = "snail"\nteam_sets = 3\n')
    assert (
        "snail.toml has a mistake" in run("say", "race snail", fails=True, after_notices=True).err
    )
    assert "opens" in run("say", "race rat").out


def test_a_backup_holds_the_games(run, league, tmp_path):
    run("games", "copy", "sprint", "sled")
    run("say", "race sled")
    run("backup", tmp_path / "kept.zip")
    run("restore", tmp_path / "kept.zip", "--league", elsewhere := tmp_path / "elsewhere")
    sled = "games/sled.toml"
    assert (elsewhere / sled).read_bytes() == (league / sled).read_bytes()
