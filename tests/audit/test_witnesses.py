"""Several people's logs of one race."""

from datetime import timedelta
from random import Random

import pytest

from scripts.benchmark.accuracy import is_right
from scripts.simulate_past import past_race, witnessed
from tests.record.logs import long_dice, minecraft, opening, pits, roll, rolls, when
from tests.support import places

DICE = long_dice("Wren", "Tam")
"""Wren wins with her 19, a round before Tam finishes with a 17."""
OPENING = opening('snail "GP" length 4', "Tam", "Wren")
WREN_WINS = [[("Wren", 1), ("Tam", 2)]]


@pytest.fixture
def save(tmp_path):
    """Saves somebody's log of some lines, two seconds apart, less those that they did not hear."""

    def save(name, lines, lacks=(), at="20:00", instead=None):
        heard = [(instead or {}).get(line, line) for line in lines]
        heard = ["<Al> hm" if line in lacks else line for line in heard]
        start = when(at)
        path = tmp_path / name / f"{start:%Y-%m-%d}-1.log"
        return minecraft(path, start, "<Al> hi", *heard, user=name)

    return save


@pytest.fixture(params=["with commands", "with none"])
def kind(request):
    """A race's lines, and the options that it needs."""
    if request.param == "with commands":
        return OPENING + DICE, ("--host", "Marshal")
    return DICE, ("--race", "snail length 4")


def found(report, kind):
    return [(it["who"], it["message"]) for it in report["findings"] if it["kind"] == kind]


@pytest.mark.parametrize("clock", ["15:00:07", "23:59:50", "03-08 05:30:00"])
def test_any_number_of_logs_on_any_clocks_are_one_race(run, save, kind, clock):
    lines, options = kind
    logs = [
        save("host", lines, [roll("Wren", 16), roll("Tam", 13)]),
        save("tam", lines, [roll("Wren", 16), roll("Tam", 7)], clock),
        save("bo", lines, [roll("Wren", 11)], "21:00:30"),
    ]
    report = run("audit", *logs, *options, "--json").json
    assert places(report) == WREN_WINS
    assert len(found(report, "roll in one log only")) == 4
    assert not found(report, "re-roll")
    heard_by = [ruling["heard_by"] for ruling in report["races"][0]["rulings"]]
    assert [each for each in heard_by if len(each) in (1, 2)] == [[3], [1, 3], [1, 2], [2, 3]]
    for _ in range(2):
        run("import", *logs, *options)
        assert places(run("races", "--json").json) == WREN_WINS


def test_a_race_rebuilt_from_two_logs_gives_way_to_its_commands(run, save):
    logs = save("tam", DICE, [roll("Tam", 7)], "15:00"), save("bo", DICE, [roll("Wren", 11)])
    run("import", *logs, "--race", "snail length 4")
    run("import", save("host", OPENING + DICE), "--host", "Marshal")
    races = run("races", "--json").json
    assert ([race["name"] for race in races["races"]], places(races)) == (["GP"], WREN_WINS)


@pytest.mark.parametrize("first_is_older", [True, False])
def test_where_values_differ_the_first_log_given_stands(run, save, kind, first_is_older):
    lines, options = kind
    clocks = ("03-06 20:00", "20:00")[:: 1 if first_is_older else -1]
    hosts = save("host", lines, at=clocks[0])
    tams = save("tam", lines, at=clocks[1], instead={roll("Wren", 19): roll("Wren", 2)})
    report = run("audit", hosts, tams, *options, "--announced", "Wren", "--json").json
    ((who, message),) = found(report, "logs disagree")
    assert (places(report), who) == (WREN_WINS, "Wren")
    assert "19" in message
    assert "a 2 in log 2" in message
    assert report["verdict"]["answer"] == "cannot tell"


def test_two_peoples_files_in_one_folder_go_in_the_order_given(run, tmp_path):
    hosts = minecraft(tmp_path / "2026-03-07-2.log", *OPENING, *DICE)
    doctored = [roll("Wren", 2) if line == roll("Wren", 19) else line for line in DICE]
    tams = minecraft(tmp_path / "2026-03-07-1.log", when("15:00"), *doctored, user="Tam")
    report = run("audit", hosts, tams, "--json").json
    assert (places(report), len(found(report, "logs disagree"))) == (WREN_WINS, 1)


@pytest.mark.parametrize(
    ("lacks", "announced", "answer"),
    [
        (roll("Wren", 19), "Wren", "cannot tell"),
        (roll("Wren", 11), "Wren", "cannot tell"),
        (roll("Wren", 19), "Tam", "cannot tell"),
        (roll("Tam", 17), "Wren", "supported"),
        (roll("Tam", 17), "Tam", "contradicted"),
        (roll("Tam", 17), "Wren, Tam", "cannot tell"),
    ],
)
def test_a_verdict_cannot_turn_on_a_roll_that_the_first_log_lacks(
    run, save, lacks, announced, answer
):
    whole, partial = save("tam", OPENING + DICE, at="15:00"), save("host", OPENING + DICE, [lacks])
    verdict = run("audit", partial, whole, "--announced", announced, "--json").json["verdict"]
    assert verdict["answer"] == answer
    named = "{}'s {}".format(*lacks.split()[:3:2])
    assert (f"It turns on {named}" in verdict["message"]) == (answer == "cannot tell")
    sure = run("audit", whole, partial, "--announced", announced, "--json").json["verdict"]
    assert sure["answer"] == ("contradicted" if announced == "Tam" else "supported")


def test_a_value_that_changes_nothing_leaves_the_verdict(run, save):
    tams = save("tam", OPENING + DICE, at="15:00", instead={roll("Wren", 14): roll("Wren", 12)})
    report = run("audit", save("host", OPENING + DICE), tams, "--announced", "Wren, Tam", "--json")
    assert report.json["verdict"]["answer"] == "supported"


@pytest.mark.parametrize(
    ("at", "forged"), [(10, roll("Tam", 20)), (len(DICE), "<Marshal> !dq Wren")]
)
def test_a_line_that_was_added_to_the_second_log_wins_nothing(run, save, at, forged):
    lines = [*OPENING, *DICE[:at], forged, *DICE[at:]]
    logs = save("host", lines, [forged]), save("tam", lines, at="15:00")
    for announced in ("Wren", "Tam"):
        verdict = run("audit", *logs, "--announced", announced, "--json").json["verdict"]
        assert (verdict["answer"], len(verdict["turns_on"])) == ("cannot tell", 1)


def test_what_a_longer_copy_adds_is_not_the_first_logs_word(run, tmp_path):
    cut = minecraft(tmp_path / "host.log", *OPENING, *DICE[:-3])
    longer = minecraft(tmp_path / "copy.log", *OPENING, *DICE)
    for logs, answer in (((cut, longer), "cannot tell"), ((longer, cut), "supported")):
        assert run("audit", *logs, "--announced", "Wren").out.startswith(f"Verdict: {answer}")


def test_a_copy_of_one_of_the_hosts_files_is_no_second_witness(run, league, tmp_path):
    first = minecraft(tmp_path / "host" / "2026-03-07-1.log", *OPENING, *DICE[:6])
    second = minecraft(tmp_path / "host" / "2026-03-07-2.log", when("20:02"), *DICE[6:])
    run("import", first, second, "--host", "Marshal")
    copy = minecraft(tmp_path / "sent" / "2026-03-07-1.log", *OPENING, *DICE[:6])
    report = run("audit", copy, "--league", league, "--announced", "Wren, Tam", "--json").json
    assert report["verdict"]["answer"] == "supported"


def test_a_verdict_cites_the_file_that_has_its_line(run, save, tmp_path):
    first = minecraft(tmp_path / "host" / "2026-03-07-1.log", *OPENING, *DICE[:6])
    second = minecraft(tmp_path / "host" / "2026-03-07-2.log", when("20:00:20"), *DICE[6:])
    logs = first, second, save("tam", OPENING + DICE)
    post = run("audit", *logs, "--announced", "Tam, Wren", "--post", "text").out
    assert "of log 1 (2026-03-07-2.log)" in post


def test_a_log_that_begins_late_is_one_note_and_no_verdict(run, save):
    late = save("host", DICE[4:], at="20:00:16")
    report = run("audit", late, save("tam", OPENING + DICE), "--announced", "Wren", "--json").json
    assert not found(report, "roll in one log only")
    assert sum("the first 4 rolls" in note for note in report["notes"]) == 1
    assert (places(report), report["verdict"]["answer"]) == (WREN_WINS, "cannot tell")


def test_a_roll_that_every_log_lacks_condemns_nobody(run, tmp_path):
    past, logs = past_race("snail", 29, commands=True), (tmp_path / "a.log", tmp_path / "b.log")
    for log, lines in zip(
        logs, witnessed(past.lines, Random(29), 0.06, may_coincide=True), strict=True
    ):
        log.write_text("\n".join(lines))
    truth = ", ".join(f"{at}. {who}" if at else f"{who} dnf" for who, at in past.results.items())
    report = run("audit", *logs, "--announced", truth, "--json").json
    assert report["verdict"]["answer"] == "cannot tell"
    assert "a roll that all lack" in report["verdict"]["message"]


@pytest.mark.parametrize("gap", [0, 1, 3])
@pytest.mark.parametrize("burst", [(12, 15, 17), (12, 12, 17)])
def test_each_log_may_have_one_of_two_rolls_that_come_close_together(run, tmp_path, burst, gap):
    if gap == 0 and burst[0] == burst[1]:
        burst = (15, 12, 17)  # Nothing could tell one such roll from two.
    start = [*opening("snail length 5", "Tam", "Wren"), *pits("Wren", "Tam")]
    rest = [roll("Wren", burst[2]), *rolls("Tam", 4, 11, 6), roll("Wren", 13), roll("Tam", 7)]
    rest += [roll("Wren", 16), roll("Tam", 20), roll("Tam", 14), roll("Tam", 18)]
    at, later = when("20:01"), when("20:02")
    hosts = minecraft(tmp_path / "a.log", *start, at, roll("Wren", burst[0]), later, *rest)
    second = at + timedelta(seconds=gap), roll("Wren", burst[1])
    heard = [line if line != roll("Tam", 7) else "<Al> hm" for line in rest]
    tams = minecraft(tmp_path / "b.log", *start, *second, later, *heard, user="Tam")
    assert places(run("audit", hosts, tams, "--json").json) == WREN_WINS


def test_a_witness_who_missed_the_race_command_still_lines_up(run, tmp_path):
    heat, final = OPENING + DICE, opening("snail Final length 4", "Tam", "Wren")
    lines = [*heat, *final, *long_dice("Tam", "Wren")]
    cut = len(heat) + len(final) + 2
    logs = (
        minecraft(tmp_path / "host" / "2026-03-07-1.log", *lines[:cut]),
        minecraft(tmp_path / "tam.log", *heat, "<Al> hm", *lines[len(heat) + 1 :], user="Tam"),
    )
    assert places(run("audit", *logs, "--json").json) == [*WREN_WINS, [("Tam", 1), ("Wren", 2)]]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("has_seconds", [True, False])
@pytest.mark.parametrize(
    ("game", "commands"), [("snail", True), ("rat", True), ("car", True), ("snail", False)]
)
def test_two_logs_with_gaps_give_the_true_result(tmp_path, game, commands, has_seconds, seed):
    past = past_race(game, seed, round_calls=not commands, commands=commands)
    first, second = witnessed(past.lines, Random(seed), 0.06, may_coincide=False)
    second = second if has_seconds else [f"{line[:7]}00{line[9:]}" for line in second]
    assert is_right(tmp_path, past, [first, second])
