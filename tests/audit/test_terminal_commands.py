from tests.support import append


def test_a_correction_from_the_terminal_cites_no_line(run, league, log, chat):
    append(log, chat.opening("snail") + chat.rolls(("Wren", 12)))
    run("watch", log, "--host", "Marshal", "--once")
    run("say", "!undo")
    report = run("audit", log, "--league", league).out
    (correction,) = (line for line in report.splitlines() if "Correction" in line)
    assert correction.split()[1] == "terminal"
