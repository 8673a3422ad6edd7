"""The lines to paste, the questions and the notices that a watcher gives."""

import io

import pytest
from rich.console import Console

from adjudicator.watch.screens import BoardScreen
from tests.support import append

SHORTCUT = 'snail "Cup" length 8 shortcut 2-6 in 2'
UNSURE = "maybe the shortcut, I think"


@pytest.fixture
def at_shortcut(watching, log, chat):
    append(log, chat.opening(SHORTCUT) + chat.rolls(("Wren", 20), ("Tam", 12)))
    watching.start()
    return watching


def test_a_refusal_is_dropped_once_it_is_put_right(at_shortcut, chat):
    at_shortcut.lines_after(chat("Wren has rolled 5 out of 6", "Tam has rolled 5 out of 6"))
    assert at_shortcut.scenes()[0].paste.count("rolled d6") == 2
    at_shortcut.lines_after(chat.rolls(("Wren", 12)))
    assert at_shortcut.scenes()[0].paste.partition("Refused: ")[2].startswith("Tam rolled d6")
    [line] = at_shortcut.lines_after(chat.rolls(("Tam", 12)))
    assert "Refused" not in line


@pytest.mark.parametrize(
    ("said", "start"),
    [
        ("<Tam> I take the shortcut", "[Race] No shortcut starts on spot 1, where Tam is"),
        ("<Pell> !join", "[Race] Cup has started without Pell"),
        ("<Tam> what do I roll?", "[Race] Tam, roll now"),
        ("<Tam> !help", "[Race] Tam, roll now"),
        ("<Tam> !rules", "[Race] Snail"),
    ],
)
def test_somebody_who_is_waiting_is_answered_at_once(said, start, at_shortcut, chat):
    [line] = at_shortcut.lines_after(chat(said))
    assert line.startswith(start)


@pytest.mark.parametrize("via", ["chat", "terminal"])
@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("!void a test in race 1", "[Race] Old is void."),
        ("!strike 5 in race 1", "[Race] Old result: 1. "),
        ("!undo in race 1", "This result is kept until a host settles the race."),
        ("!result Tam, Wren because we say in race 1", "The stewards have set this result."),
    ],
)
def test_an_old_races_correction_gets_one_line(via, command, line, watching, log, chat, run):
    append(log, chat.race("Old") + chat.opening())
    watching.start()
    if via == "terminal":
        run("say", command)
    [given] = watching.lines_after(chat(f"<Marshal> {command}") * (via == "chat"))
    assert line in given


def test_a_late_answer_gives_one_line_and_one_ruling_on_the_board(at_shortcut, chat):
    at_shortcut.lines_after(chat(f"<Wren> {UNSURE}") + chat.rolls(*[("Wren", 12), ("Tam", 5)] * 2))
    assert [asked.quote for asked in at_shortcut.questions] == [UNSURE]
    assert len(at_shortcut.lines_after(chat("<Marshal> !yes 1"))) == 1
    assert [item.is_retried for item in at_shortcut.news][-2:] == [True, False]
    assert at_shortcut.questions == []


def test_the_board_quotes_the_telling_part_of_a_long_post(watching, log, chat):
    console = Console(file=io.StringIO(), width=400, height=30)
    filler = "The crowd roars on. " * 60
    append(log, chat.opening(SHORTCUT) + chat.rolls(("Wren", 20), ("Tam", 12)))
    append(log, chat(f"<Wren> {filler}\x1b[2J\u202e. {UNSURE}. {filler}"))
    watching.start(BoardScreen(console))
    [line] = (line for line in console.file.getvalue().split("\n") if "Question 1" in line)
    assert UNSURE in line
    assert line.isprintable()
    assert len(line) < 240


def test_without_the_board_a_question_is_one_notice(run, log, chat, league):
    append(log, chat.opening(SHORTCUT) + chat.rolls(("Wren", 20), ("Tam", 12)))
    watched = run(
        "watch", append(log, chat(f"<Wren> {UNSURE}")), "--host", "Marshal", "--once", "--json"
    )
    assert watched.err.count(f'"{UNSURE}" (adjudicator say yes 1 / no 1)') == 1
    assert UNSURE not in watched.out
    assert not any(UNSURE.encode() in path.read_bytes() for path in league.glob("*.*"))

    assert "Question 1: Was that a shortcut call from Wren?" in run("say", "status").out
    audited = run("audit", log, "--host", "Marshal", "--json").json["questions"]
    assert run("say", "status", "--json").json["questions"] == audited
    assert run("say", "no", "--json").json["questions"] == []


def test_a_test_roll_is_acknowledged_without_nagging(watching, log, chat):
    append(log, chat("<Pell> hello"))
    watching.start()
    for name in ("Ann", "Ann", "Bo", "Cy", "Di", "Ed", "Marshal", "Marshal"):
        watching.lines_after(chat.rolls((name, 7)))
        assert watching.news == []
    assert [notice.split()[1] for notice in watching.notices] == ["Ann", "Bo", "Cy", "Marshal"]


def test_no_roll_is_taken_for_a_test_once_a_race_has_been_heard(watching, log, chat):
    append(log, chat("<Pell> hello"))
    watching.start()
    watching.lines_after(chat.race())
    watching.lines_after(chat.rolls(("Marshal", 7)))
    assert watching.notices == []
