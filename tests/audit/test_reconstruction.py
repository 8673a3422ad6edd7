"""Races from logs that hold no commands."""

import shlex
from datetime import timedelta

import pytest

from adjudicator.audit.replay import Request, audit
from adjudicator.intake.batch import survey
from adjudicator.settings.model import Settings
from scripts.simulate_past import past_race
from tests.support import PIT, append, places, table

SPRINT = ("--race", "snail length 3")
WREN_WINS = [("Wren", 1), ("Tam", 2)]
CLEAN = [("Wren", 12), ("Tam", 11), ("Tam", PIT), ("Wren", PIT), ("Wren", 15), ("Tam", 4)]
CLEAN += [("Wren", 13), ("Tam", 14), ("Tam", 5), ("Tam", 17)]


def kinds(report):
    return [(f["kind"], f["who"], f["line"]) for f in report["findings"] if f["inferred"]]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("game", "missed", "calls"),
    [("snail", 0, False), ("rat", 0, False), ("car", 0, False), ("snail", 0.05, True)],
)
def test_a_simulated_race_comes_out_as_it_was_run(log, game, missed, calls, seed):
    past = past_race(game, seed, missed, calls)
    append(log, "\n".join(past.lines))
    (race,) = audit(Request(survey([log], None), Settings(), past.card)).races
    assert {result.racer: result.place for result in race.sheet().entrants} == past.results


def test_a_clean_race_needs_no_inference_and_leaves_out_a_bystander(run, log, chat):
    append(log, chat.rolls(*CLEAN[:3], ("Pell", 20), *CLEAN[3:]))
    report = run("audit", log, *SPRINT, "--json").json
    assert (places(report), kinds(report)) == ([WREN_WINS], [])


def test_a_round_call_makes_whoever_owed_a_roll_miss_the_turn(run, log, chat):
    append(log, chat("<Marshal> Round 1!") + chat.rolls(("Wren", PIT)))
    append(log, chat("<Marshal> round two") + chat.rolls(("Tam", PIT), *[("Wren", 12)] * 3))
    append(log, chat("<Marshal> Round 3, go!") + chat.rolls(*[("Tam", 12)] * 3))
    report = run("audit", log, *SPRINT, "--json").json
    assert (places(report), kinds(report)) == ([WREN_WINS], [("missed turn", "Tam", 3)])


def test_a_missed_turn_is_inferred_from_the_others_going_on(run, log, chat):
    rounds = (("Ann Bo Cy", 5), ("Ann Bo", 12), ("Ann Bo Cy", PIT), ("Ann Ann Bo Bo Cy Cy Cy", 12))
    append(log, chat.rolls(*((name, die) for names, die in rounds for name in names.split())))
    report = run("audit", log, *SPRINT, "--json").json
    assert places(report) == [[("Ann", 1), ("Bo", 1), ("Cy", 1)]]
    assert [finding[:2] for finding in kinds(report)] == [("missed turn", "Cy")]


@pytest.mark.parametrize(
    ("before", "after"), [(CLEAN[:2], CLEAN[2:]), ([("Wren", 20), ("Wren", 20)], CLEAN)]
)
def test_rolls_before_a_pause_count_if_they_fit_the_race(run, log, chat, before, after):
    append(log, chat.rolls(*before))
    chat.at += timedelta(minutes=4)
    append(log, chat.rolls(*after))
    report = run("audit", log, *SPRINT, "--json").json
    assert (places(report), kinds(report)) == ([WREN_WINS], [])


def test_the_listed_commands_audit_the_races_that_they_name(run, log, chat):
    append(log, chat.rolls(("Pell", 3)))
    for rolls in (CLEAN, [("Tam" if name == "Wren" else "Wren", value) for name, value in CLEAN]):
        chat.at += timedelta(minutes=20)
        append(log, chat.rolls(*rolls))
    found = run("audit", log.parent, "--json").json["stretches"]
    both = [WREN_WINS, [("Tam", 1), ("Wren", 2)]]
    for stretch, result in zip(found, both, strict=True):
        assert places(run(*shlex.split(stretch["command"])[1:], *SPRINT, "--json").json) == [result]
    assert places(run("audit", log, *SPRINT, "--json").json) == both
    assert places(run("audit", log, *SPRINT, "--from", "20:30", "--json").json) == both[1:]


def test_a_card_gives_aliases_and_corrections(run, log, chat, tmp_path):
    rolls = [("Wren", 20), ("Birdie", 12), *CLEAN[1:6], *CLEAN[7:]]
    append(log, chat.rolls(*rolls))
    card = tmp_path / "card.toml"
    card.write_text(
        'race = "snail length 3"\nracers = ["Wren", "Tam"]\n[aliases]\nBirdie = "Wren"\n'
        '[corrections]\n1 = "ignore"\n7 = "!rolled Wren 13 of 20"\n'
    )
    report = run("audit", log, "--card", card, "--json").json
    assert (places(report), kinds(report)) == ([WREN_WINS], [])
    assert "roll entered by a host" in [finding["kind"] for finding in report["findings"]]


@pytest.mark.parametrize(
    ("announced", "answer"),
    [("Ann = Bo", "supported"), ("Bo, Ann", "cannot tell"), ("Cy", "contradicted")],
)
def test_a_verdict_allows_for_other_readings_of_the_rolls(run, log, chat, announced, answer):
    """Ann's pit roll closes round 2, or she missed that round and it opens round 3."""
    append(log, chat.rolls(("Cy", 5), ("Ann", 12), ("Bo", 12), ("Cy", PIT), ("Bo", PIT)))
    append(log, chat.rolls(("Ann", PIT), *[("Cy", 5)] * 3, ("Bo", 20), ("Ann", 20)))
    append(log, chat.rolls(*[("Cy", 12)] * 3))
    verdict = run("audit", log, *SPRINT, "--announced", announced, "--json").json["verdict"]
    assert verdict["answer"] == answer


def test_a_car_race_that_lacks_a_roll_gets_no_verdict(run, log, tmp_path):
    past = past_race("car", 0)
    winner = next(iter(past.results))
    lost = [line for line in past.lines if f"{winner} has rolled" in line][1]
    append(log, "\n".join(line for line in past.lines if line is not lost))
    stats = "".join(f"{racer} = {words}\n" for racer, words in past.card.stats.items())
    card = tmp_path / "card.toml"
    card.write_text(f'race = "{past.card.race}"\nracers = {list(past.results)}\n[stats]\n{stats}')
    report = run("audit", log, "--card", card, "--announced", winner, "--json").json
    assert report["verdict"]["answer"] == "cannot tell"
    assert "lacks a roll" in run("import", log, "--card", card, fails=True).err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--race", "yak"), "snail"),
        ((*SPRINT, "--from", "teatime"), "no place in a log"),
        ((*SPRINT, "--from", "99"), "no rolls"),
        (("--racer", "Wren"), "--race"),
        ((*SPRINT, "--report", "latest.log"), ".html"),
    ],
)
def test_bad_options_are_named(run, log, chat, options, cause):
    append(log, chat.rolls(*CLEAN))
    assert cause in run("audit", log, *options, fails=True).err


def test_an_audited_race_joins_the_championship_once(run, log, chat):
    append(log, chat.rolls(*CLEAN))
    copy = append(log.with_name("other.log"), chat("<Pell> hello") + chat.rolls(*CLEAN))
    run("import", log, *SPRINT)
    assert "as race 1" in run("import", copy, *SPRINT).out
    assert table(run("standings", "--json").json["racers"]) == [(1, "Wren", 25), (2, "Tam", 18)]
    assert run("races", "1", "--json").json["races"][0]["rulings"][0]["via"] == "inferred"


def test_a_race_that_its_log_does_not_finish_is_not_imported(run, log, chat):
    append(log, chat.rolls(*CLEAN[:4]))
    assert "ends before" in run("import", log, *SPRINT, fails=True).err
    assert run("races", "--json").json["races"] == []
