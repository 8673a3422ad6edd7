"""Races from logs that hold no commands."""

import shlex
from datetime import timedelta

import pytest

from adjudicator.audit.replay import Request, audit
from adjudicator.reconstruction.search import Search
from adjudicator.settings.model import Settings
from adjudicator.sources.finished import survey
from parsers.chat.round_calls import NEXT, RoundCall, StartCall, read_call
from scripts.simulate_past import past_race
from tests.support import PIT, append, places, table

SPRINT = ("--race", "snail length 3")
WREN_WINS = [("Wren", 1), ("Tam", 2)]
CLEAN = [("Wren", 12), ("Tam", 11), ("Tam", PIT), ("Wren", PIT), ("Wren", 15), ("Tam", 4)]
CLEAN += [("Wren", 13), ("Tam", 14), ("Tam", 5), ("Tam", 17)]


def kinds(report):
    return [(f["kind"], f["who"], f["line"]) for f in report["findings"] if f["inferred"]]


# In the last two, bystanders roll much as racers do.
@pytest.mark.parametrize("seed", [0, 1, 811048, 3251233])
@pytest.mark.parametrize(
    ("game", "missed", "calls"),
    [("snail", 0, False), ("rat", 0, False), ("car", 0, False), ("snail", 0.05, True)],
)
def test_a_simulated_race_comes_out_as_it_was_run(log, game, missed, calls, seed):
    past = past_race(game, seed, missed, calls)
    append(log, "\n".join(past.lines))
    (race,) = audit(Request(survey([log], None), Settings(), past.card)).races
    assert {result.racer: result.place for result in race.sheet().entrants} == past.results


@pytest.mark.parametrize(
    ("game", "size", "seed"), [("snail", 40, 2), ("rat", 40, 2), ("car", 40, 0), ("car", 0, 409)]
)
def test_the_racers_are_found_in_a_few_searches(log, game, size, seed, monkeypatch):
    searches, search = [], Search.run
    monkeypatch.setattr(Search, "run", lambda *given: searches.append(1) or search(*given))
    past = past_race(game, seed, size=size)
    append(log, "\n".join(past.lines))
    (race,) = audit(Request(survey([log], None), Settings(), past.card)).races
    assert {result.racer: result.place for result in race.sheet().entrants} == past.results
    assert len(searches) < 20


def test_a_clean_race_needs_no_inference_and_leaves_out_a_bystander(run, log, chat):
    append(log, chat.rolls(*CLEAN[:3], ("Pell", 20), *CLEAN[3:]))
    report = run("audit", log, *SPRINT, "--json").json
    assert (places(report), kinds(report)) == ([WREN_WINS], [("bystander's roll", "Pell", 4)])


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
        words = shlex.split(stretch["command"].replace("\\", "/"))  # No escape, on Windows.
        assert places(run(*words[1:], *SPRINT, "--json").json) == [result]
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
    assert "line 1: ignore" in " ".join(report["notes"])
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
        ((*SPRINT, "--racer", "Wren"), "every racer"),
        ((*SPRINT, "--racer", "Wren", "--racer", "Tom"), "Tom makes no roll"),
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
    assert (
        "as race 1" in run("import", log, *SPRINT, "--from", "2", "--racer=Wren", "--racer=Tam").out
    )
    assert table(run("standings", "--json").json["racers"]) == [(1, "Wren", 25), (2, "Tam", 18)]
    assert run("races", "1", "--json").json["races"][0]["rulings"][0]["via"] == "inferred"


def test_a_race_that_two_logs_hold_counts_once(run, log, chat):
    append(log, chat.rolls(*CLEAN))
    copy = append(log.with_name("other.log"), chat("<Pell> hello") + chat.rolls(*CLEAN))
    assert places(run("audit", log, copy, *SPRINT, "--json").json) == [WREN_WINS]


def test_a_race_that_its_log_does_not_finish_is_not_imported(run, log, chat):
    append(log, chat.rolls(*CLEAN[:4]))
    assert "ends before" in run("import", log, *SPRINT, fails=True).err
    assert run("races", "--json").json["races"] == []


def test_races_at_one_hour_on_two_days_are_told_apart_by_their_dice(run, log, chat):
    swapped = [("Tam" if name == "Wren" else "Wren", value) for name, value in CLEAN]
    for day, rolls in enumerate((CLEAN, swapped, CLEAN), 1):
        chat.at = chat.at.replace(second=0)
        append(log.with_name(f"2026-03-0{day}-1.log"), chat.rolls(*rolls))
    report = run("audit", log.parent, *SPRINT, "--json").json
    assert places(report) == [WREN_WINS, [("Tam", 1), ("Wren", 2)]]


def test_a_result_in_doubt_is_imported_only_as_it_was_announced(run, log, chat):
    append(log, chat.rolls(("Bo", 12), *CLEAN))
    options = (*SPRINT, "--racer=Wren", "--racer=Tam", "--racer=Bo")
    assert "--announced" in run("import", log, *options, fails=True).err
    assert "not what was" in run("import", log, *options, "--announced", "Tam", fails=True).err
    run("import", log, *options, "--announced", "Wren, Tam, Bo dnf")
    assert places(run("races", "--json").json) == [[*WREN_WINS, ("Bo", None)]]


def test_a_racers_imitation_is_a_finding(run, log, chat):
    append(log, chat.rolls(*CLEAN[:2]) + chat("<Tam> Tam has rolled 20 out of 20"))
    report = run("audit", append(log, chat.rolls(*CLEAN[2:])), *SPRINT, "--json").json
    assert (places(report), report["findings"][0]["kind"]) == ([WREN_WINS], "typed imitation")


def test_rolls_before_the_host_says_go_are_a_warm_up(run, log, chat):
    append(log, chat.rolls(("Wren", 2), ("Tam", 20)) + chat("<Marshal> Ready, set, GO!"))
    report = run("audit", append(log, chat.rolls(*CLEAN)), *SPRINT, "--json").json
    assert (places(report), kinds(report)) == ([WREN_WINS], [])


@pytest.mark.parametrize("numbers", [(1, 3, 3, 4), (1, 3, 4, 5), (1, 2, 2, 3)])
def test_a_host_may_lose_count_of_the_rounds(run, log, chat, numbers):
    for number, rolls in zip(numbers, (CLEAN[:2], CLEAN[2:4], CLEAN[4:9], CLEAN[9:]), strict=True):
        append(log, chat(f"<Marshal> Round {number}!") + chat.rolls(*rolls))
    report = run("audit", log, *SPRINT, "--json").json
    assert (places(report), kinds(report)) == ([WREN_WINS], [])


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Alright, round 4!", 4),
        ("--- Round #4 ---", 4),
        ("Round 4, roll your d20s", 4),
        ("Round twenty-one!", 21),
        ("Tam is in the pit. Round 5!", 5),
        ("“And they're off! First round, roll!”", 1),
        ("r4", 4),
        ("ok folks R12 go", 12),
        ("rd 3", 3),
        ("Round: 7", 7),
        ("wren leads round two everyone", 2),
        ("That was round 3. On to the 4th round, all!", 4),
        ("Can anybody catch her? Third round!", 3),
        ("Wren and Tam lead on two! Next round!", NEXT),
        ("Wren on four, Tam on three! Roll again, all!", NEXT),
        ("Bo bursts in round 5. ok next round everyone", NEXT),
        ("round 4 was a disaster", None),
        ("Bo bursts in round 5", None),
        ("end of round 3", None),
        ("I lost it in the third round", None),
        ("Bo bursts next round", None),
        ("one round to go", None),
        ("the rest of you, race on!", None),
        ("is it round 4?", None),
    ],
)
def test_round_calls_are_read_as_hosts_word_them(text, number):
    assert read_call(text) == (number and RoundCall(number))


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("AND THEY’RE OFF!!", StartCall(True)),
        ("Lights out and away we go", StartCall(True)),
        ("3... 2... 1... GO!", StartCall(False)),
        ("they're off to the tavern", None),
        ("go, Wren!", None),
    ],
)
def test_the_start_is_read_as_hosts_word_it(text, call):
    assert read_call(text) == call


@pytest.mark.parametrize("start", ["They're off!", "Get ready. First round, roll!", "r1"])
def test_a_whole_round_of_test_rolls_is_left_out(run, log, chat, start):
    append(log, chat.rolls(("Wren", 2), ("Tam", 20)) + chat(f"Marshal Grey: “{start}”"))
    report = run("audit", append(log, chat.rolls(*CLEAN)), *SPRINT, "--json").json
    assert (places(report), kinds(report)) == ([WREN_WINS], [])
    assert "Wren's 2 and Tam's 20" in " ".join(report["notes"])


def test_a_start_that_is_cheered_after_the_first_round_leaves_nothing_out(run, log, chat):
    append(log, chat.rolls(*CLEAN[:2]) + chat("<Marshal> They're off!", "<Marshal> Round 2"))
    append(log, chat.rolls(*CLEAN[2:4]) + chat("<Marshal> Round 3") + chat.rolls(*CLEAN[4:]))
    report = run("audit", log, *SPRINT, "--json").json
    assert (places(report), kinds(report)) == ([WREN_WINS], [])


@pytest.mark.parametrize("host", [(), ("--host", "Marshal"), ("--host", "xX_Grey_Xx")])
def test_calls_with_no_number_count_under_a_hosts_character(run, log, chat, host):
    append(log, chat("Marshal Grey: “They're off!”") + chat.rolls(("Wren", PIT)))
    append(log, chat("Marshal Grey: “Tam dawdles. Next round!”") + chat.rolls(("Tam", PIT)))
    append(log, chat("<Tam> next round") + chat.rolls(*[("Wren", 12)] * 3))
    append(log, chat("Marshal Grey: “Roll again, all!”") + chat.rolls(*[("Tam", 12)] * 3))
    report = run("audit", log, *SPRINT, *host, "--json").json
    assert (places(report), kinds(report)) == ([WREN_WINS], [("missed turn", "Tam", 3)])


def test_a_card_may_disqualify_at_the_finish_but_not_correct_another_line(run, log, chat, tmp_path):
    append(log, chat.rolls(*CLEAN))
    card = tmp_path / "card.toml"
    card.write_text('[corrections]\n10 = "!dq Wren"')
    report = run("audit", log, *SPRINT, "--card", card, "--json").json
    assert places(report) == [[("Tam", 1), ("Wren", None)]]
    card.write_text('[corrections]\n99 = "!dq Wren"')
    assert "line 99" in run("audit", log, *SPRINT, "--card", card, fails=True).err


def test_another_switch_does_not_invent_missed_turns(run, log, chat):
    """Wren crashes after a 3 on the shortcut. Under the other switch, she would owe rolls."""
    append(log, chat.rolls(("Wren", 12), ("Tam", PIT)) + chat("<Wren> I take the shortcut"))
    append(log, chat.rolls(("Wren", 3), ("Tam", 20), ("Tam", 12), ("Tam", 5), ("Wren", 5)))
    append(log, chat.rolls(("Tam", 5), ("Wren", 15), ("Tam", 5), ("Tam", 5), ("Tam", 20)))
    options = ("--race", "snail length 5 shortcut 1-4 in 2", "--set", "shortcut_three=harmless")
    (difference,) = run("audit", log, *options, "--json").json["what_if"]
    assert (difference["changes"], bool(difference["stops_fitting_at"])) == ([], True)
