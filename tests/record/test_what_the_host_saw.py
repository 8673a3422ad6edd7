"""A witness's log brings lines that the host never saw. What the host said still means the same."""

import pytest
from freezegun import freeze_time

from tests.record.logs import drivers, minecraft, opening, pits, roll, rolls, sprint, when

SHORT = [*opening('snail "GP" length 2', "Wren", "Tam"), *pits("Wren", "Tam")]
FORK = [
    *opening('snail "GP" length 5 shortcut 1-4 in 1', "Wren", "Tam"),
    roll("Wren", 11),
    roll("Tam", 12),
]
FROM_THE_FORK = [*pits("Wren", "Tam"), *rolls("Wren", 10, 10), *rolls("Tam", 10, 10, 10, 10)]
WREN_WINS, HELD_BACK = [["Wren", "Tam"]], "which stands. To accept the change"


@pytest.fixture
def both(tmp_path):
    """The host's log and Tam's, at the same times. A line in a tuple is only in Tam's."""

    def write(*lines):
        timed = [(when(f"20:{at // 20:02}:{at % 20 * 3:02}"), it) for at, it in enumerate(lines)]
        hosts = (part for at, it in timed if type(it) is str for part in (at, it))
        tams = (part for at, it in timed for part in (at, it if type(it) is str else it[0]))
        return (
            minecraft(tmp_path / "host" / "latest.log", *hosts),
            minecraft(tmp_path / "tam" / "latest.log", *tams, user="Tam"),
        )

    return write


def told(club):
    return " ".join(it["message"] for it in club.rulings(1))


@pytest.mark.parametrize("answer", ["yes", "yes 1"])
@pytest.mark.parametrize("is_in_chat", [True, False])
def test_a_yes_stays_with_its_question(answer, is_in_chat, club, both):
    asked = *FORK, ("<Tam> shortcut Zzz",), "<Wren> shortcut Zzz"
    if not is_in_chat:
        club.watch(both(*asked)[0])
        club.run("say", answer)
    hosts, tams = both(*asked, *[f"<Marshal> !{answer}"] * is_in_chat, *FROM_THE_FORK)
    club.watch(hosts)
    assert "Was that a shortcut call from Tam?" in club.take(tams, "--merge").out
    assert "Now counted: Wren's shortcut call" in told(club)
    assert club.finishes() == WREN_WINS


def test_an_audit_reads_a_yes_by_the_first_log(run, both):
    asked = *FORK, ("<Tam> shortcut Zzz",), "<Wren> shortcut Zzz"
    logs = both(*asked, "<Marshal> !yes 1", *FROM_THE_FORK)
    found = run("audit", *logs, "--host", "Marshal", "--json").json
    assert [it["who"] for it in found["questions"]] == ["Tam"]


def test_an_answer_is_for_a_line_that_only_the_later_log_has(club, both):
    """The league may have had a racer's log before the host's."""
    for log in both(*FORK, ("<Wren> shortcut Zzz",), "<Marshal> !yes 1", *FROM_THE_FORK):
        club.take(log, "--merge")
    assert "Now counted: Wren's shortcut call" in told(club)


def test_an_answer_lapses_with_its_question(club, both):
    """With Tam's roll there was nothing to ask, and Wren's question becomes the first."""
    *start, tams_roll = FORK
    called = (tams_roll,), "<Marshal> Round 2!", "<Wren> shortcut Zzz", "<Marshal> !yes 1"
    hosts, tams = both(*start, *called, *pits("Wren", "Tam"))
    club.take(hosts)
    assert "answers yes" in told(club)
    club.take(tams)
    assert "answers yes" not in told(club)


@pytest.mark.parametrize("stranger", ["Passer", "Tam_2"])
def test_a_yes_stays_with_its_stranger(stranger, club, both):
    start = opening('snail "GP" length 2', "Wren", "Tam")
    asked = (roll(stranger, 7),), *pits("Wren", "Tam_2"), "<Marshal> !yes 1"
    for log in both(*start, *asked, roll("Wren", 20), *rolls("Tam_2", 10, 10)):
        club.take(log, "--merge")
    assert club.finishes() == [["Wren", "Tam_2"]]


def test_a_line_is_that_of_the_log_which_has_an_act_on_it(club, both, either_order):
    chatter = [("<Tam> hello",)] * 9
    struck = roll("Wren", 10), roll("Tam", 20), "<Marshal> !strike 9"
    logs = both(*chatter, *SHORT, *struck, roll("Wren", 20), *rolls("Tam", 10, 10))
    for log in either_order(*logs):
        club.take(log, "--merge")
    assert club.finishes() == WREN_WINS


@pytest.mark.parametrize("is_in_chat", [True, False])
def test_a_line_is_not_one_that_a_later_log_brings(is_in_chat, club, both):
    said = ["<Marshal> !strike 8"] * is_in_chat
    hosts, tams = both(*SHORT, (roll("Tam", 3),), roll("Wren", 5), *said)
    club.take(hosts)
    if not is_in_chat:
        club.run("say", "strike 8")
    club.take(tams)
    assert "strikes Wren's 5 (line 8)" in told(club)


def test_an_audit_says_when_a_line_has_another_act_in_each_log(run, both):
    logs = both(("<Tam> hello",), *SHORT, roll("Wren", 10), roll("Tam", 20), "<Marshal> !strike 9")
    out = " ".join(run("audit", *logs, "--host", "Marshal").out.split())
    assert "struck Tam's 20" in out
    assert "Marshal corrected line 9, which has another act in each log" in out


def test_an_old_correction_is_no_consent_to_a_new_result(club, both):
    struck = (roll("Tam", 20),), roll("Wren", 5), "<Marshal> !strike 8"
    hosts, tams = both(*SHORT, *struck, *rolls("Wren", 12, 12), *rolls("Tam", 10, 5, 10))
    club.take(hosts)
    assert HELD_BACK in club.take(tams).out
    assert club.finishes() == WREN_WINS


@pytest.mark.parametrize("command", ["finish", "retire Tam"])
def test_a_roll_keeps_its_place_before_a_command_from_the_terminal(command, club, both):
    hosts, tams = both(*SHORT, *rolls("Wren", 10, 3, 4), (roll("Tam", 20),))
    club.watch(hosts)
    with freeze_time(when("20:01")):
        club.run("say", command)
    club.take(tams, "--merge")
    assert "Tam crosses the line" in told(club)


def test_an_offer_that_the_host_missed_takes_no_acceptance_unasked(club, both):
    deals = ("<Tam> !pay Bo 900",), "<Wren> !pay Bo 100", "<Bo> !accept 1"
    hosts, tams = both(*drivers("Wren", "Tam", "Bo"), *deals)
    club.take(hosts)
    assert HELD_BACK in club.take(tams).out
    assert club.garage("Bo")[0] == 2100


def test_a_report_quotes_no_spoken_call(run, both, tmp_path):
    said = "<Tam> I'll take the shortcut. Ring me at home", "<Wren> Elm Street shortcut Zzz"
    hosts, _ = both(*FORK, *said, "<Marshal> !yes", *FROM_THE_FORK)
    run("audit", hosts, "--host", "Marshal", "--report", report := tmp_path / "report.html")
    page = report.read_text(encoding="utf-8")
    assert page.count("takes the shortcut") == 2
    assert "Ring me" not in page and "Elm Street" not in page


def test_chatter_beside_a_command_is_in_no_report_or_page(club, tmp_path):
    opened, _, _, start, *dice = sprint("GP", "Wren", "Tam")
    chat = [
        opened,
        "<Wren> ((!join)) sorry, I was at the doctor",
        "<Tam> !join",
        start,
        "<Tam> !away fetching the kids from school",
        "<Tam> !back",
        "<Marshal> !skip Wren she is ringing the hospital",
        "<Tam> !rats Wren is a known cheat",
        *dice,
    ]
    club.take(log := minecraft(tmp_path / "2026-03-07-1.log", *chat))
    club.run("publish", tmp_path / "site")
    club.run("audit", log, "--report", report := tmp_path / "report.html")

    for page in (report, tmp_path / "site" / "race-1.html"):
        words = page.read_text(encoding="utf-8")
        assert "Nobody called Wren… is in this race." in words
        assert not [it for it in ("doctor", "school", "hospital", "known cheat") if it in words]
    assert "&lt;Tam&gt; !back" in report.read_text(encoding="utf-8")
    assert b"known cheat" not in (club.folder / "league.db").read_bytes()
