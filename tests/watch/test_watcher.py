import io
from datetime import datetime

import pytest
from freezegun import freeze_time
from rich.console import Console

from adjudicator.errors import BadInput
from adjudicator.sources import files
from adjudicator.watch.logs import LogFollower
from adjudicator.watch.screens import BoardScreen
from tests.support import append, audited, verdicts


@pytest.fixture
def clock():
    """In another time zone than the log's, as a server's log may be."""
    with freeze_time(datetime(2026, 3, 7, 15)) as frozen:
        yield frozen


def test_a_deadline_reminds_and_then_skips_as_a_replay_does(clock, watching, log, chat):
    append(log, chat.opening("snail deadline 90s") + chat.rolls(("Wren", 12)))
    rulings = watching.start()
    clock.tick(58)
    assert (watching.look(), watching.notices) == ([], [])
    clock.tick(1)
    assert (watching.look(), watching.notices) == ([], ["[Race] 30s left to roll: Tam."])
    clock.tick(31)  # A line's time is cut to the second, so only the next is certainly late.
    assert watching.look() == []
    clock.tick(1)
    [skip] = watching.look()
    assert (skip.rule, skip.act.racer, skip.origin.at.time().isoformat()) == (
        "G12",
        "Tam",
        "20:01:34",
    )

    chat.at = datetime(2026, 3, 7, 20, 1, 40)
    append(log, chat.rolls(("Wren", 12)))
    rulings += [skip, *watching.look()]
    assert verdicts(rulings) == verdicts(audited(log).rulings)


def test_a_deadline_holds_across_a_restart(clock, watching, log, chat):
    append(log, chat.opening("snail deadline 4h"))
    watching.start()
    clock.tick(3 * 3600)
    assert watching.start() == []
    clock.tick(3602)
    assert [ruling.act.racer for ruling in watching.start()] == ["Wren", "Tam"]


def test_a_race_that_lapses_before_its_deadline_skips_nobody(clock, watching, log, chat):
    append(log, chat.opening("snail deadline 48h"))
    watching.start()
    clock.tick(49 * 3600)
    assert watching.start() == []


def test_rolls_made_in_time_while_the_watcher_was_stopped_count(clock, watching, log, chat):
    append(log, chat.opening("snail deadline 90s"))
    watching.start()
    append(log, chat.rolls(("Wren", 12), ("Tam", 12)) + chat("<Marshal> !finish"))
    clock.tick(3600)
    assert [ruling.origin.via for ruling in watching.start()] == ["chat"] * 3


def test_a_command_from_the_terminal_is_seen_and_built_on(watching, log, chat, run):
    append(log, chat.opening() + chat.rolls(("Wren", 12)))
    watching.start()
    run("say", "!skip", "Tam")
    append(log, chat.rolls(("Wren", 12)))
    assert [(ruling.line, ruling.reason) for ruling in watching.look()] == [(None, None), (6, None)]


def test_each_round_gives_a_line_to_paste_with_its_refusals(watching, log, chat):
    append(log, chat.opening() + chat.rolls(("Wren", 20), ("Wren", 20), ("Pell", 3), ("Tam", 1)))
    append(log, chat("<Tam> !standings"))
    watching.start()
    assert [item.paste for item in watching.news if item.paste][1:] == [
        "[Race] Round 1: Wren 0, Tam 0. To roll d20: Wren, Tam.",
        "[Race] Wren surges ahead. Tam wobbles. Round 2: Wren 2, Tam 0 (at risk). "
        "To roll d20: Wren, Tam. Refused: Wren (no roll was due).",
        "[Race] Season 1: no results yet.",
    ]


def test_an_unknown_wording_is_reported_and_can_be_added_while_watching(
    watching, log, chat, league
):
    append(log, chat.opening() + chat("Wren threw 14 on a d20", "Tam threw 3 on a d20"))
    watching.start()
    [notice] = watching.notices
    settings = league / "league.toml"
    advised = notice[notice.index("roll_wordings") :]
    settings.write_text(settings.read_text().replace("roll_wordings = []", advised))
    append(log, chat("Wren threw 14 on a d20"))
    assert [(r.line, r.rule) for r in watching.look()] == [(5, "S3"), (6, "S3"), (7, "S3")]


def test_a_mistake_in_the_settings_does_not_stop_a_race(watching, log, chat, league):
    watching.start()
    (league / "league.toml").write_text("rounds = 3")
    append(log, chat.opening())
    assert not any(ruling.reason for ruling in watching.look())
    assert "rounds must be" in watching.notices[0]


def test_a_server_log_with_no_results_says_so(watching, log):
    append(log, "[20:00:00] [Server thread/INFO]: Wren issued server command: /roll 20\n" * 3)
    watching.start()
    assert "not their results" in watching.notices[0]


def test_the_board_shows_the_track_who_owes_what_and_the_rulings(watching, log, chat):
    console = Console(file=io.StringIO(), width=100, height=30)
    append(log, chat.opening('snail "[bold]Cup" length 4') + chat.rolls(("Wren", 20)))
    watching.start(BoardScreen(console))
    board = console.file.getvalue()
    assert "[bold]Cup: round 1" in board
    assert "1 Wren · · ● · | 2" in board
    assert "Tam: d20 to move" in board
    assert "line 5     S3   Wren rolls 20: two spots, 0 + 2 = 2." in board
    assert "\n[Race] Wren surges ahead. Round 1: Wren 2, Tam 0. To roll d20: Tam.\n" in board


def test_a_notice_outlasts_the_board():
    console = Console(file=io.StringIO())
    with BoardScreen(console) as board:
        board.notice("Still owed")
    assert console.file.getvalue().count("Still owed") == 2


def test_players_are_told_what_they_need_before_a_check_or_a_turn(watching, log, chat):
    append(
        log,
        chat("<Marshal> !race rat", "<Wren> !join Brie", "<Tam> !join Feta", "<Marshal> !start"),
    )
    append(log, chat(*["Marshal has rolled 2 out of 4"] * 3))
    append(log, chat.rolls(*[("Wren", 20), ("Tam", 1)] * 4) + chat("<Marshal> !abandon"))
    for name, accel in (("Wren", 5), ("Tam", 7)):
        car = f"car Comet accel {accel} top 200 corner 4 grip 4 control 1"
        append(
            log, chat(*(f"<Marshal> !register {name} {what}" for what in ("driver skill 50", car)))
        )
    append(log, chat.opening("car track corner 17, curve +1"))
    watching.start()
    pastes = [item.paste for item in watching.news if item.paste]
    assert (
        "[Race] Round 4: Wren 50 (rocks), Tam 4. "
        "Wren to roll: Brie needs 14 or more on the rocks: d20 + 1 Gumption, above 14."
    ) in pastes
    assert pastes[-1] == (
        "[Race] Part 1 of 2 (corner 17): Wren 10 m, Tam 0 m. Next turn: curve 15. "
        "Wren, Tam to roll: 3+ (slow 80%, medium 67%, fast 50%)."
    )


def test_a_bystander_is_not_answered_before_the_first_race(watching, log, chat):
    append(log, chat("<Old_Pell> !start", "<Marshal> !start"))
    watching.start()
    assert [item.is_public for item in watching.news] == [False, True]


def test_a_source_that_cannot_be_read_fails_even_beside_one_that_can(run, log, chat, monkeypatch):
    monkeypatch.setattr(files, "PASTE_LIMIT", 100)
    pasted = append(log.with_name("pasted.txt"), "Mira Vale: hello there\n" * 10)
    arguments = pasted, append(log, chat.race()), "--host", "Marshal", "--once"
    assert "limited to" in run("watch", *arguments, fails=True, after_notices=True).err


def test_a_read_that_is_tried_again_still_gives_its_line_to_paste(watching, log, chat, monkeypatch):
    def locked(*_):
        raise BadInput("It is locked.")

    append(log, chat("<Marshal> !race snail", "<Wren> !join", "<Tam> !join"))
    watching.start()
    append(log, chat("<Marshal> !start"))
    with monkeypatch.context() as patch:
        patch.setattr(LogFollower, "_check_not_truncated", locked)
        assert watching.look() == []
    watching.look()
    assert "Round 1" in watching.news[-1].paste


@pytest.mark.parametrize("via", ["chat", "terminal"])
def test_an_alias_gives_one_line_of_how_the_race_now_stands(via, watching, log, chat, run):
    rolls = ("Wren_7", 12), ("Tam", 12), ("Tam", 12)
    append(log, chat.opening("snail") + chat.rolls(*rolls))
    watching.start()
    watching.news.clear()
    line = "[Race] Round 2: Tam 2, Wren 1. To roll d20: Wren."
    if via == "chat":
        append(log, "[20:05:00] [Render thread/INFO]: [CHAT] <Marshal> !alias Wren_7 = Wren\n")
    else:
        assert run("say", "!alias Wren_7 = Wren", "--json").json["paste"] == line
    watching.look()
    assert [item.paste for item in watching.news if item.paste] == [line]
