"""What two records hold of one race counts once, and two races are never taken for one."""

import pytest

from tests.record.logs import (
    discord,
    drag_race,
    drivers,
    long_dice,
    long_race,
    minecraft,
    opening,
    phpbb,
    pits,
    roll,
    rolls,
    save,
    sprint,
    when,
)

PENALTY = "<Marshal> !penalty Wren 5 salted the track"
THREE_SNAILS = [
    *opening('snail "GP" length 2', "Wren", "Tam", "Bo"),
    *pits("Wren", "Tam", "Bo"),
    roll("Wren", 20),
    *rolls("Tam", 15, 12),
    *rolls("Bo", 11, 10),
]
WITHOUT_BO = [line for line in THREE_SNAILS if line != "<Bo> !join"]


@pytest.fixture
def hosts_log(tmp_path):
    return lambda *lines: minecraft(tmp_path / "host" / "2026-03-07-1.log", *lines)


@pytest.fixture
def tams_log(tmp_path):
    return lambda *lines: minecraft(tmp_path / "tam" / "2026-03-07-1.log", *lines, user="Tam")


@pytest.fixture
def spreadsheet(tmp_path):
    """Wren beat Tam in the GP."""
    return save(tmp_path / "results.csv", "race,place,racer\nGP,1,Wren\nGP,2,Tam\n", when("22:00"))


def test_two_logs_that_each_end_in_a_roll_that_the_other_lacks_are_of_one_race(club, tmp_path):
    start = [*opening('snail "GP"', "Wren", "Tam"), roll("Wren", 12), roll("Tam", 15)]
    club.take(minecraft(tmp_path / "a" / "latest.log", *start, roll("Wren", 11)))
    club.take(minecraft(tmp_path / "b" / "latest.log", *start, roll("Tam", 7), user="Tam"))
    assert club.results() == [("GP", [])]


def test_a_log_counts_once_under_any_name_however_often_it_is_given(club, feed, tmp_path):
    for name in ("a/2026-03-07-1.log", "b/latest.log", "c/race night.txt", "a/2026-03-07-1.log"):
        feed(minecraft(tmp_path / name, *sprint("GP", "Wren", "Tam"), PENALTY))
    assert club.results() == [("GP", ["Wren", "Tam"])]
    assert club.points() == {"Wren": 20, "Tam": 18}


def test_an_unnamed_race_is_one_on_two_clocks_that_are_seconds_apart(
    club, hosts_log, tams_log, either_order
):
    race = sprint("", "Wren", "Tam")
    for log in either_order(hosts_log(*race), tams_log(when("20:00:45"), *race)):
        club.take(log)
    assert club.finishes() == [["Wren", "Tam"]]
    assert club.points() == {"Wren": 25, "Tam": 18}


@pytest.mark.parametrize("clock", ["03-07 14:29:47", "03-08 06:00:13", "06-20 11:11:11"])
def test_enough_dice_make_two_records_one_race_whatever_their_clocks(
    clock, club, hosts_log, tmp_path, either_order
):
    race = long_race("GP", "Wren", "Tam")
    other = minecraft(tmp_path / "tam" / "old.log", when(clock), *race, user="Tam")
    for log in either_order(hosts_log(*race), other):
        club.take(log)
    assert club.results() == [("GP", ["Wren", "Tam"])]


def test_a_witness_who_missed_a_join_saw_the_same_race(club, hosts_log, tams_log):
    club.take(hosts_log(*THREE_SNAILS))
    club.take(tams_log(*WITHOUT_BO))
    assert club.results() == [("GP", ["Wren", "Tam", "Bo"])]
    assert club.points() == {"Wren": 25, "Tam": 18, "Bo": 15}


def test_a_finished_result_changes_only_with_merge(club, hosts_log, tams_log):
    club.take(tams_log(*WITHOUT_BO))
    told = club.take(fuller := hosts_log(*THREE_SNAILS))
    assert club.results() == [("GP", ["Wren", "Tam"])]
    assert "--merge" in told.out + told.err

    assert "GP has changed. It now gives Bo 3rd" in club.take(fuller, "--merge").out
    assert club.results() == [("GP", ["Wren", "Tam", "Bo"])]
    assert club.points() == {"Wren": 25, "Tam": 18, "Bo": 15}


@pytest.mark.parametrize("together", [True, False], ids=["together", "one by one"])
def test_a_whole_log_finishes_the_race_that_a_cut_off_one_began(
    together, club, hosts_log, tams_log
):
    race = sprint("GP", "Wren", "Tam")
    cut_off, whole = tams_log(when("19:59:59"), *race[:6]), hosts_log(*race)
    if together:
        club.take(whole.parent, cut_off.parent)
    else:
        club.take(cut_off)
        club.take(whole)
    assert club.results() == [("GP", ["Wren", "Tam"])]


@pytest.mark.parametrize("setup", ["snail length 4", 'snail "Guessed" length 4'])
def test_a_race_rebuilt_from_its_dice_is_the_one_in_the_hosts_log(
    setup, club, hosts_log, tams_log, either_order
):
    commands = [hosts_log(*long_race("GP", "Wren", "Tam"))]
    dice_only = [tams_log(when("20:00:08"), *long_dice("Wren", "Tam")), "--race", setup]
    for arguments in either_order(commands, dice_only):
        club.take(*arguments)
    assert club.finishes() == [["Wren", "Tam"]]
    assert club.points() == {"Wren": 25, "Tam": 18}


def test_two_heats_with_one_name_and_one_field_are_two_races(club, tmp_path, either_order):
    early = minecraft(tmp_path / "2026-03-07-1.log", when("14:00"), *sprint("Heat", "Wren", "Tam"))
    late = minecraft(tmp_path / "2026-03-07-2.log", *sprint("Heat", "Tam", "Wren"))
    for log in either_order(early, late):
        club.take(log)
    assert club.results() == [("Heat", ["Tam", "Wren"]), ("Heat", ["Wren", "Tam"])]
    assert club.points() == {"Wren": 43, "Tam": 43}


def test_races_whose_dice_differ_are_two_though_two_clocks_give_them_one_time(
    club, hosts_log, tams_log
):
    club.take(hosts_log(*long_race("Heat", "Wren", "Tam")))
    club.take(tams_log(*long_race("Heat", "Tam", "Wren")))
    assert club.results() == [("Heat", ["Tam", "Wren"]), ("Heat", ["Wren", "Tam"])]


def test_two_weeks_pastes_that_begin_alike_are_two_races(club, tmp_path, either_order):
    def paste(name, at, *dice):
        lines = ["Marshal Grey: !race snail length 2", "Wren Ash: !join", "Tam Bell: !join"]
        lines += ["Marshal Grey: !start", "Random! Wren Ash rolls a 1 (out of 3)."]
        lines += [f"Random! {who} rolls a {value} (out of {sides})." for who, value, sides in dice]
        return save(tmp_path / name, "\n".join(lines) + "\n", when(at))

    wren, tam = "Wren Ash", "Tam Bell"
    first = [(tam, 1, 3), (wren, 20, 20), (tam, 15, 20), (tam, 12, 20)]
    second = [(tam, 2, 3), (wren, 11, 20), (wren, 13, 20), (tam, 10, 20), (tam, 17, 20)]
    weeks = paste("one.txt", "03-07 21:00", *first), paste("two.txt", "03-14 21:07", *second)
    for week in either_order(*weeks):
        club.take(week, host="Marshal Grey")
    assert club.finishes() == [[wren, tam], [wren, tam]]
    assert club.points() == {wren: 50, tam: 36}


def test_threads_saved_without_their_addresses_are_kept_apart(club, tmp_path):
    for name, first_post in (("One", 101), ("Two", 201), ("Mid", 151)):
        page = tmp_path / f"{name}.html"
        club.take(phpbb(page, *sprint(name, "Wren", "Tam"), first_post=first_post))
    assert club.results() == [(name, ["Wren", "Tam"]) for name in ("Mid", "One", "Two")]
    assert club.points() == {"Wren": 75, "Tam": 54}


def test_a_race_with_no_dice_is_one_when_two_logs_heard_it_together(club, hosts_log, tams_log):
    evening = [*drivers("Tam", "Wren"), *drag_race()]
    club.take(hosts_log(*evening))
    club.take(tams_log(when("20:00:03"), *evening))
    assert club.results() == [("Run", ["Tam", "Wren"])]
    assert club.garage("Tam") == (3000, ["TamCar"])


def test_a_race_with_no_dice_is_another_when_it_is_run_a_week_later(club, hosts_log, tmp_path):
    club.take(hosts_log(*drivers("Tam", "Wren"), *drag_race()))
    club.take(minecraft(tmp_path / "2026-03-14-1.log", when("03-14 20:00:08"), *drag_race()))
    assert club.results() == [("Run", ["Tam", "Wren"])] * 2
    assert club.garage("Tam") == (4000, ["TamCar"])


def test_a_wager_is_settled_in_a_race_that_has_the_name_and_field_of_an_earlier_one(
    club, hosts_log, tmp_path
):
    club.take(hosts_log(when("14:00"), *drivers("Tam", "Wren"), *drag_race()), "--host", "Deputy")
    race = drag_race("<Tam> !wager 500 with Wren for car", "<Wren> !accept", host="Deputy")
    club.watch(minecraft(tmp_path / "deputy" / "latest.log", *race, user="Deputy"), host="Deputy")
    assert club.results() == [("Run", ["Tam", "Wren"])] * 2
    assert club.garage("Tam") == (4000, ["TamCar", "WrenCar"])
    assert club.garage("Wren") == (3200, [])
    assert [car["staked"] for car in club.sheet("Tam", "car")["cars"]] == [False, False]


def test_commands_that_two_logs_heard_outside_any_race_count_once(
    club, hosts_log, tams_log, tmp_path, either_order
):
    club.take(hosts_log(*sprint("GP", "Wren", "Tam"), *drivers("Bo")))
    later = [PENALTY, "<Marshal> !credits Bo +500 gift"]
    hosts = minecraft(tmp_path / "host" / "2026-03-07-2.log", when("22:00"), *later)
    for log in either_order(hosts, tams_log(when("22:00:01"), *later)):
        club.take(log)
    assert club.points() == {"Wren": 20, "Tam": 18}
    assert club.garage("Bo") == (2500, ["BoCar"])


def test_a_command_that_was_given_again_counts_again(club, hosts_log, tmp_path):
    club.take(hosts_log(*sprint("GP", "Wren", "Tam"), PENALTY, PENALTY))
    club.take(minecraft(tmp_path / "2026-03-14-1.log", when("03-14 20:00:18"), PENALTY))
    assert club.points() == {"Wren": 10, "Tam": 18}


def test_one_watcher_on_two_peoples_logs_counts_everything_once(club, tmp_path):
    wager = ["<Tam> !wager 300 with Wren", "<Wren> !accept"]
    evening = ["<Bo> evening all", *drivers("Tam", "Wren"), "<Tam> !buy turbo", *drag_race(*wager)]
    logs = {user: tmp_path / user / "latest.log" for user in ("Marshal", "Tam")}
    for heard in range(1, len(evening) + 1):
        for user, log in logs.items():
            minecraft(log, *evening[:heard], user=user)
        club.watch(*logs.values())
    assert club.results() == [("Run", ["Tam", "Wren"])]
    assert club.garage("Tam") == (2000 - 400 + 1000 + 300, ["TamCar"])
    assert club.garage("Wren") == (2000 + 600 - 300, ["WrenCar"])


def test_a_spreadsheets_race_is_the_stored_one_with_its_name_and_result(
    club, hosts_log, spreadsheet, either_order
):
    log = hosts_log(*sprint("GP", "Wren", "Tam"))
    for arguments in either_order([spreadsheet, "--game", "snail"], [log]):
        club.take(*arguments)
    assert club.results() == [("GP", ["Wren", "Tam"])]
    assert club.points() == {"Wren": 25, "Tam": 18}
    assert [ruling["line"] for ruling in club.rulings("GP")] == list(range(2, 11))


@pytest.mark.parametrize("race", [("GP", "Tam", "Wren"), ("Plate", "Wren", "Tam")])
def test_a_spreadsheets_race_with_another_name_or_result_is_another_race(
    race, club, hosts_log, spreadsheet
):
    club.take(spreadsheet, "--game", "snail")
    club.take(hosts_log(*sprint(*race)))
    name, *racers = race
    assert club.results() == sorted([("GP", ["Wren", "Tam"]), (name, racers)])


@pytest.mark.parametrize("options", [[], ["--merge"]], ids=["plain", "merge"])
def test_a_posts_first_version_stands_when_its_thread_is_imported_again(options, club, tmp_path):
    race = sprint("GP", "Wren", "Tam")
    club.take(discord(tmp_path / "first.json", *race))
    edited = [line.replace('"GP" length 2', '"Plate" length 9') for line in race]
    club.take(discord(tmp_path / "second.json", *edited), *options)
    assert club.results() == [("GP", ["Wren", "Tam"])]


@pytest.mark.parametrize("later", [[], sprint("Next", "Tam", "Wren")], ids=["last", "not last"])
def test_a_merge_that_leaves_a_race_unfinished_keeps_its_result(club, hosts_log, tams_log, later):
    race = long_race("GP", "Wren", "Tam")
    club.take(hosts_log(*race, *later))
    before = club.results(), club.points()
    told = club.take(tams_log(*race[:3], "<Bo> !join", *race[3:], *later), "--merge")
    assert (club.results(), club.points()) == before
    assert "GP is not over, for want of a d20 from Bo. It keeps its result" in told.out
    club.run("say", "--race", "GP", "alias Tam_7 = Tam")
    club.run("say", "--race", "GP", "rolled Bo 2 of 20")
    assert (club.results(), club.points()) == before
    club.run("say", "--race", "GP", "result Bo because it was so")
    assert ("GP", ["Bo", "Wren", "Tam"]) in club.results()


def test_an_import_says_where_a_log_has_another_value(club, hosts_log, tams_log):
    race = long_race("GP", "Wren", "Tam")
    club.take(hosts_log(*race))
    said = club.take(tams_log(*(it.replace("Tam rolled 2 ", "Tam rolled 20 ") for it in race)))
    assert "line 13 has a roll of 20 where an earlier log has 2. The earlier" in said.out + said.err
    assert club.finishes() == [["Wren", "Tam"]]


@pytest.mark.parametrize("in_chat", [[], ["<Marshal> !dq Tam in race 1"]], ids=["plain", "dq"])
@pytest.mark.parametrize("missed", ["<Bo> !join", roll("Wren", 9)], ids=["join", "roll"])
def test_a_merge_into_one_race_leaves_the_later_ones_as_they_were(
    club, feed, hosts_log, tams_log, missed, in_chat
):
    race = long_race("GP", "Wren", "Tam")
    later = [*sprint("Cup", "Tam", "Wren"), *sprint("Plate", "Wren", "Tam"), *in_chat]
    feed(own := hosts_log(*race, *later))
    club.run("say", "--race", "Cup", "dq Tam because of salt")
    before = club.races()[1:]
    at = 3 if missed.endswith("!join") else 6
    other = tams_log(*race[:at], missed, *race[at:], *later)

    audited = club.run("audit", own, other, "--only", "Cup", "--announced", "Wren, Tam dq")
    assert "Verdict: supported" in audited.out
    assert "the result of GP, which stands" in club.take(other).out
    club.take(other, "--merge")
    assert club.races()[1:] == before
    assert club.races()[0]["status"] == "finished"


def test_a_result_that_is_only_kept_supports_no_announcement(club, hosts_log, tams_log):
    race = long_race("GP", "Wren", "Tam")
    club.take(own := hosts_log(*race))
    other = tams_log(*race[:3], "<Bo> !join", *race[3:])
    told = club.run("audit", own, other, "--announced", "Wren, Tam", fails=None).out
    assert "Verdict: cannot tell" in told
    assert "By its dice the race is not over" in told
