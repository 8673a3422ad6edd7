"""The simulated disputes in fixtures/cases/dispute, and verdicts as a moderator posts them."""

import shlex

import pytest

from adjudicator import shell
from tests.support import FIXTURES, HOSTILE, PIT, append

CASES = FIXTURES / "cases" / "dispute"
HOSTS, TAMS = CASES / "host" / "2027-01-02-1.log", CASES / "tam" / "2027-01-02-2.log"
LATE_DQ = CASES / "dq-after-finish.log"
RACE = ("--race", "snail length 5")
STYLES = ("markdown", "bbcode", "text")


@pytest.fixture(autouse=True)
def posix_shell(monkeypatch):
    monkeypatch.setattr(shell, "IS_WINDOWS", False)


def verdict(run, *arguments, announced):
    return run("audit", *arguments, "--announced", announced, "--json").json["verdict"]


def of_kind(report, kind):
    return [finding for finding in report["findings"] if finding["kind"] == kind]


def test_two_peoples_logs_give_one_race(run):
    report = run("audit", HOSTS, TAMS, *RACE, "--json").json
    (race,), (again,) = report["races"], of_kind(report, "re-roll")
    assert again["message"].startswith("Wren Ashby rolled a 17 after their roll for round 2")
    (alone,) = of_kind(report, "roll in one log only")
    assert (alone["who"], alone["file"], alone["line"]) == ("Tam Kortrevich", str(TAMS), 19)
    crossings = [r["who"] for r in race["rulings"] if "crosses the line" in r["message"]]
    assert crossings[0] == "Tam Kortrevich"
    tallies = [(w["files"], w["heard"], w["lacks"], w["alone"]) for w in race["witnesses"]]
    assert tallies == [([str(HOSTS)], 31, 1, 8), ([str(TAMS)], 24, 8, 1)]
    assert sum("does not cover" in note for note in report["notes"]) == 1


def test_two_peoples_logs_are_listed_as_one_stretch(run):
    (stretch,) = run("audit", HOSTS, TAMS, "--json").json["stretches"]
    assert stretch["files"] == [str(HOSTS), str(TAMS)]


def test_a_test_roll_from_before_the_start_is_left_out(run):
    (race,) = run("audit", HOSTS, *RACE, "--json").json["races"]
    assert min(ruling["line"] for ruling in race["rulings"] if ruling["line"]) == 7


@pytest.mark.parametrize("logs", [[HOSTS], [HOSTS, TAMS]])
def test_first_names_will_do(run, logs):
    found = verdict(run, *logs, *RACE, announced="Wren, Tam")
    assert "Wren Ashby was announced with 1st place" in found["message"]
    assert (found["answer"], found["inferred"]) == ("cannot tell", True)


def test_the_order_of_the_logs_says_whose_word_is_taken(run):
    found = verdict(run, HOSTS, TAMS, *RACE, announced="Tam")
    assert found["answer"] == "cannot tell"
    assert "Tam Kortrevich's 13" in found["message"]
    assert [(place["file"], place["line"]) for place in found["turns_on"]] == [(str(TAMS), 19)]
    turns_on = verdict(run, TAMS, HOSTS, *RACE, announced="Tam")["turns_on"]
    assert {place["file"] for place in turns_on} == {str(HOSTS)}


def test_a_bystander_is_an_inference_everywhere(run, tmp_path):
    options, page = (HOSTS, TAMS, *RACE, "--announced", "Tam"), tmp_path / "report.html"
    (stray,) = of_kind(run("audit", *options, "--json").json, "bystander's roll")
    assert (stray["who"], stray["inferred"]) == ("Guard Piotr", True)
    text, post = run("audit", *options, "--report", page).out, run("audit", *options, "--post=text")
    for shown in (text, post.out, page.read_text()):
        assert "Taken for a bystander: Guard Piotr" in shown
        assert "Roll again" not in shown
    assert "Who heard what" in page.read_text()
    assert str(CASES) not in page.read_text() + post.out


@pytest.mark.parametrize(
    ("announced", "line"),
    [("Wren_7, Isolde, Tam", 55), ("2nd Isolde", 55), ("Tam", 51), ("Isolde, Tam", None)],
)
def test_the_deciding_line_allows_for_a_later_disqualification(run, announced, line):
    assert (verdict(run, LATE_DQ, announced=announced)["parts_at"] or {}).get("line") == line


def test_a_contradicted_verdict_ends_with_the_command_that_mends_the_league(run):
    found = verdict(run, LATE_DQ, announced="Wren, Isolde, Tam")
    assert found["message"].startswith("Karosgrad GP")
    assert "Wren, Isolde, Tam" in found["message"]
    assert found["message"].endswith(found["command"])
    *words, result = shlex.split(found["command"])
    assert words == ["adjudicator", "say", "--race", "Karosgrad GP"]
    assert result.startswith("result Isolde, Tam, Wren_7 dq, Bram dnf because ")
    assert verdict(run, LATE_DQ, announced="Isolde")["command"] is None


@pytest.mark.parametrize("has_commands", [True, False])
def test_the_command_has_the_leagues_own_number(run, league, log, chat, tmp_path, has_commands):
    run("import", append(tmp_path / "first.log", chat.race("Heat", "Bo", "Al")), "--host=Marshal")
    append(log, chat.opening("snail length 3") * has_commands)
    append(log, chat.rolls(("Wren", PIT), ("Tam", PIT), ("Wren", 12), ("Wren", 15), ("Wren", 19)))
    append(log, chat.rolls(("Tam", 11), ("Tam", 4), ("Tam", 17), ("Tam", 13)))
    options = () if has_commands else ("--race", "snail length 3")
    run("import", log, *options)
    out = run("audit", log, *options, "--league", league, "--announced", "Tam").out
    assert "The league has the replay's result already." in out
    assert "adjudicator say" not in out
    run("say", "undo" if has_commands else "result Tam because it was announced")
    append(log, chat.rolls(("Tam", 13)) * has_commands)
    words = shlex.split(verdict(run, log, *options, "--league", league, announced="Tam")["command"])
    assert (words[3], words[-2:]) == ("2", ["--league", str(league)])


def test_the_command_mends_the_league(run, league, log):
    lines = LATE_DQ.read_text().splitlines(keepends=True)
    run("import", append(log, "".join(lines[:-1])), "--host", "Marshal")
    found = verdict(run, LATE_DQ, announced="Wren, Isolde, Tam")
    run(*shlex.split(found["command"])[1:])
    (race,) = run("races", "--json").json["races"]
    mended = [(result["racer"], result["place"] or result["status"]) for result in race["results"]]
    assert sorted(mended) == [("Bram", "dnf"), ("Isolde", 1), ("Tam", 2), ("Wren_7", "dq")]
    assert verdict(run, log, "--league", league, announced="Isolde, Tam")["answer"] == "supported"


def field(chat, names):
    """A race in which all of them tie."""
    entries = (f'<Marshal> !enter "{name}"' for name in names)
    return chat("<Marshal> !race snail Cup", *entries, "<Marshal> !start", "<Marshal> !finish")


def test_names_stay_text_in_the_command(run, log, chat, monkeypatch):
    append(log, field(chat, ["Bo, Esq", "$(reboot) & O'Hara", "Tam out", "Wren"]))
    result = shlex.split(verdict(run, log, announced="2nd Wren")["command"])[-1]
    assert result.startswith('result "Bo, Esq" = "$(reboot) & O\'Hara" = "Tam out" = Wren because')
    run("import", log, "--host", "Marshal")
    assert run("say", result, "--json").json["accepted"]
    monkeypatch.setattr(shell, "IS_WINDOWS", True)
    command = verdict(run, log, announced="2nd Wren")["command"]
    assert ' "result ""Bo, Esq"" = ""(reboot) & O\'Hara"" = ""Tam out"" = Wren because' in command


@pytest.mark.parametrize("style", STYLES)
def test_a_post_is_only_the_verdict(run, style):
    post = run("audit", LATE_DQ, "--announced", "Wren, Isolde", "--post", style).out
    assert "Verdict: contradicted (line 55)" in post.splitlines()[0]
    assert "adjudicator say --race 'Karosgrad GP'" in post
    assert "Dice" not in post


@pytest.mark.parametrize("style", STYLES)
def test_a_post_fits_one_message_with_any_field(run, log, chat, style):
    names = [f"{'_*🐌' * 12} no{number}x" for number in range(200)]
    append(log, field(chat, names))
    post = run("audit", log, "--announced", ", ".join(names), "--post", style).out
    assert "contradicted" in post
    assert len(post.encode("utf-16-le")) // 2 <= 2000


@pytest.mark.parametrize(("style", "live"), [("markdown", "<script"), ("bbcode", "[url")])
def test_names_stay_text_in_a_post(run, log, chat, style, live):
    append(log, field(chat, HOSTILE))
    post = run("audit", log, "--announced", "2nd everyone", "--post", style).out
    assert "everyone" in post
    assert "@everyone" not in post
    assert live not in post.replace("\\<", "")


def test_a_post_needs_an_announcement(run):
    assert "--announced" in run("audit", LATE_DQ, "--post", "text", fails=True).err


@pytest.mark.parametrize(
    ("lines", "announced", "why"),
    [
        (["<Wren> hello"], "Wren", "No race was found. Nobody opened one"),
        (["Wren has rolled 9 out of 20", "Tam has rolled 4 out of 20"] * 5, "Wren", "--race"),
        (["<Marshal> !race snail", "<Wren> !join"], "Wren", "never starts"),
        (["<Marshal> !race snail", "<Wren> !join", "<Wray> !join"], "Wr", "could be Wren or Wray"),
    ],
)
def test_what_cannot_be_judged_is_said_everywhere(run, log, chat, tmp_path, lines, announced, why):
    options, page = (append(log, chat(*lines)), "--announced", announced), tmp_path / "report.html"
    text, post = run("audit", *options, "--report", page).out, run("audit", *options, "--post=text")
    for shown in (text, post.out, page.read_text()):
        assert "Verdict: cannot tell" in shown
        assert why in shown


def test_a_race_with_no_result_is_said_to_have_none(run, tmp_path):
    text = run("audit", HOSTS, TAMS, *RACE, "--report", page := tmp_path / "report.html").out
    for shown in (text, page.read_text()):
        assert "has no result, since the logs stop with 1st Tam Kortrevich, 2nd" in shown


def test_findings_speak_of_the_past_and_give_the_roll(run, log, chat):
    append(log, chat.opening() + chat.rolls(("Wren", 2), ("Wren", 18)))
    append(log, chat("Tam has rolled 50 out of 100", "<Tam> Tam has rolled 20 out of 20"))
    append(log, chat("<Tam> !finish", "<Marshal> !rolled Tam 14 of 20", "<Marshal> !undo Wren"))
    assert [finding["message"] for finding in run("audit", log, "--json").json["findings"]] == [
        "Tam typed a 20 in round 1, and did not roll it. It did not count.",
        "Wren rolled an 18 after their roll for round 1. It did not count.",
        "Tam rolled a 50 with d100 in round 1, when a d20 or a d3 was due. It did not count.",
        "Marshal entered a 14 on a d20 for Tam in round 1.",
        "Marshal struck Wren's 2 (line 5).",
        "A command of Tam's was refused in round 1: Tam is not a host.",
    ]
