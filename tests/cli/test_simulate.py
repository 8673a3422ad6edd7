"""`adjudicator simulate`, on the standard games and on a league's own."""

import pytest

from adjudicator.games.catalogue import GAMES
from tests.support import ROOT

EXAMPLES = sorted((ROOT / "adjudicator" / "games" / "own" / "examples").glob("*.toml"))


@pytest.fixture
def simulate(run, league):
    """Gives the JSON for a race, or for a game file's text."""

    def simulate(words, *options, file=None):
        if file:
            (league / "games").mkdir(parents=True, exist_ok=True)
            (league / "games" / f"{words.split()[0]}.toml").write_text(file)
        usual = "--races", 400, "--seed", 1, "--json"
        return run("simulate", *words.split(), *usual, *options).json

    return simulate


def verdicts(report):
    return {it["name"]: it["verdict"] for it in report["influences"]}


@pytest.mark.parametrize("game", GAMES)
def test_a_standard_game_is_reported_on_and_no_league_is_made(game, run, league):
    report = run("simulate", game, "--races", 50, "--racers", 3).out
    assert report.startswith(GAMES[game].title)
    assert all(words in report for words in ("50 races of 3", "rounds", "rolls", "minutes"))
    assert "hardly" not in report
    assert not league.exists()


def test_a_league_is_left_as_it_was(run, league, log, chat):
    log.write_text(chat.race())
    run("import", log, "--host", "Marshal")
    before = {path: path.read_bytes() for path in league.rglob("*") if path.is_file()}
    run("simulate", "rat", "beginner", "--races", 20)
    assert {path: path.read_bytes() for path in league.rglob("*") if path.is_file()} == before


def test_a_seed_repeats_its_report(simulate):
    assert simulate("snail") == simulate("snail") != simulate("snail", "--seed", 2) | {"seed": 1}


def test_a_race_with_no_luck_in_it_has_exact_figures(simulate):
    file = """
        based_on = "snail"
        pit_stop.on = false
        on_track = { safe = 1, one_spot = 1, two_spots = 21 }
    """
    report = simulate("slugs length 6", "--racers", 4, "--pace", 30, file=file)
    figures = [set(report[figure].values()) for figure in ("rounds", "rolls", "minutes")]
    assert figures == [{6}, {24}, {3}]
    assert (report["not_finishing"], report["influences"], report["warnings"]) == (0, [], [])


def test_racers_who_take_turns_each_make_the_race_wait(simulate):
    report = simulate("rat", "--pace", 60)
    assert report["minutes"]["typical"] > 0.9 * report["rolls"]["typical"]


def test_a_shortcut_that_decides_the_race_is_pointed_out(simulate):
    report = simulate("snail length 12 shortcut 1-11 in 1")
    assert verdicts(report)["shortcut"] == "too_strong"
    assert "Calling !shortcut at every chance decides too much" in report["warnings"][-1]


def test_a_stat_that_decides_the_race_is_pointed_out(simulate):
    report = simulate("car track straight")
    assert verdicts(report)["+10 Top Speed"] == verdicts(report)["1 s less Accel"] == "too_strong"


def test_a_few_races_prove_nothing(simulate):
    assert set(verdicts(simulate("snail", "--races", 3)).values()) <= {"fair", "unsure"}


def test_a_course_on_which_nearly_all_crash_is_pointed_out(simulate):
    report = simulate("snail length 200", "--races", 50)
    assert report["no_finisher"] > 0.9
    assert "can hardly be finished" in report["warnings"][0]


def test_races_that_go_on_and_on_are_given_up_and_fewer_are_played(simulate):
    file = "based_on = 'snail'\ndie = 1000\non_track = {safe=1, one_spot=1000, two_spots=1001}"
    report = simulate("snail length 500", "--races", 50, file=file)
    assert report["given_up"] == report["not_finishing"] == 1
    assert report["races"] < 10
    assert "given up" in report["warnings"][0]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("snail 3 laps", "takes length, shortcut"),
        ("snail length 1", "from 2 to 1000"),
        ("car track moon", "oval"),
        ("frog", "They are: snail, rat, car"),
        ("snail --racers 1", "--racers"),
    ],
)
def test_a_race_that_cannot_be_run_is_refused(words, advice, run):
    assert advice in run("simulate", *words.split(), fails=True).err


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_every_example_game_is_played_to_its_end(example, simulate):
    report = simulate(example.stem, file=example.read_text("utf-8"))
    assert (report["races"], report["given_up"]) == (400, 0)
    assert report["not_finishing"] < 0.5


def test_the_choices_and_stats_of_a_hosts_own_game_are_weighed(simulate):
    file = """
        roll = "d4 + pace"
        finish = 40
        stats = { pace = 0 }
        choices.nap = { roll = "d2" }
    """
    assert verdicts(simulate("sled", file=file)) == {"nap": "too_weak", "+1 pace": "too_strong"}
