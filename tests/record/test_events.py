"""Friendlies, multiplied points and finals, as a league stores and mends them."""

from tests.record.logs import minecraft, pits, roll, rolls, sprint

HEATS = [
    *sprint("Heat 1", "Wren", "Tam", options="friendly"),
    *sprint("Heat 2", "Bo", "Kit", options="friendly"),
]
FINAL = '<Marshal> !race snail Final length 2 top 1 of "Heat 1", "Heat 2" points x2'
DICE = ["<Marshal> !start", *pits("Bo", "Wren"), roll("Bo", 20), *rolls("Wren", 15, 12)]


def table(club):
    rows = club.run("standings", "--json").json["racers"]
    return [(row["name"], row["points"], row["wins"]) for row in rows]


def test_only_the_final_scores_even_if_the_watcher_stops_after_its_opening(club, tmp_path):
    club.watch(log := minecraft(tmp_path / "latest.log", *HEATS, FINAL))
    club.watch(minecraft(log, *HEATS, FINAL, *DICE))
    assert table(club) == [("Bo", 50, 1), ("Wren", 36, 0)]
    assert club.races()[2]["course"].endswith("points x2")


def test_a_final_keeps_its_field_and_its_points_through_corrections(club, tmp_path):
    club.take(minecraft(tmp_path / "latest.log", *HEATS, FINAL, *DICE))
    club.run("say", "--race", 1, "dq Wren")
    for command in ("dq Bo", "reinstate Bo", "rename Bo = Robin"):
        club.run("say", "--race", 3, command)
    assert table(club) == [("Robin", 50, 1), ("Wren", 36, 0)]


def test_a_rat_with_a_point_to_spend_joins_the_final_once_it_has(club):
    heat = 'race rat "Heat" beginner', "enter Wren with Brie", "enter Tam with Feta", "start"
    for command in (*heat, "result Wren, Tam because it is a test", "for Wren allocate guts"):
        club.run("say", command)
    opened = club.run("say", 'race rat "Final" beginner top 2 of "Heat"').out
    assert "Entered from the heats: Wren" in opened and "Tam is through" in opened
    club.run("say", "for Tam allocate guts")
    club.run("say", "--host", "Tam", "join")
    assert club.races()[1]["entrants"] == ["Wren", "Tam"]


def test_a_friendly_is_no_win_on_a_racers_sheet(club, tmp_path):
    club.take(minecraft(tmp_path / "latest.log", *HEATS, FINAL, *DICE))
    assert "1 race, 0 wins, and 1 race outside the championship" in club.run("sheet", "Wren").out
