"""What holds a command or a roll and cannot be read is reported, with a setting that reads it."""

import re

import pytest

from tests.sources.test_real_servers import CASES, RESULT, VANILLA, race
from tests.support import WatchProcess, append, eventually, places

SETTING = re.compile(r'[a-z_]+ = \["(?:[^"\\]|\\.|", ")*"\]')
RANKS = {"Hollis": "Admin", "Pemberly": "Member", "Quillon": "VIP"}
CHAT = [
    ("Rank {name}: {text}", VANILLA),
    ("Rank {name} » {text}", "Rank " + VANILLA),
    ("<Rank {name}> {text}", "Rank " + VANILLA),
    ("[Hub] Rank | {name}: {text}", VANILLA),
    ("Uk (Rank) {name} {text}", VANILLA),
    ("[Rank] {name} | {text}", VANILLA),
    ("{name} ➜ {text}", VANILLA),
    ("({name}) {text}", VANILLA),
    ("<Rank> {name}: {text}", VANILLA),
    ("Rank » {name}: {text}", VANILLA),
    ("Rank: {name}: {text}", VANILLA),
    ("*Rank* {name}: {text}", VANILLA),
    ("Rank-{name}: {text}", VANILLA),
    ("{name}@Rank: {text}", VANILLA),
    ("<{name} Rank> {text}", "{name} Rank rolled {value} (from 1 to {sides})"),
    ("<{name}> {text}", "Dice » {name} rolled {value} (1-{sides})"),
    ("<{name}> {text}", "[Dice] {name}: {value} (1d{sides})"),
    ("<{name}> {text}", "{name} rolled a d{sides}: {value}"),
    ("<{name}> {text}", "{name} бросил кубик: {value} из {sides}"),
    ("<{name}> {text}", "{name} threw {value} on a d{sides}"),
    ("<{name}> {text}", "[Rolls] {name} got {value}/{sides}!"),
    ("<{name}> {text}", "[Rank] " + VANILLA),
    ("<{name}> {text}", "{name} heitti {value} (1-{sides})"),
    ("{name} - {text}", "» {name} rolls 1d{sides}: {value}"),
]
LINES = [
    ("{at} | {name} | {text}", "{at} ** {name} threw {value} on a d{sides}"),
    ("[{at}] {name} | {text}", "[{at}] {name} rolls {value} (1-{sides})"),
    ("<{name}> {text}", VANILLA),
    ("May 4th 2027, {at} [\x1b[32mINFO\x1b[39m]: <{name}> {text}", "{at} [DICE]: " + VANILLA),
    (
        "[{at}] [Render thread/INFO]: [Chatty] {name}: {text}",
        "[{at}] [main/INFO]: [CHAT] " + VANILLA,
    ),
    ("3/7 {at}.000  {name} diz: {text}", "3/7 {at}.000  {name} tira {value} (1-{sides})"),
    ("{at} <{name}> {text}", "{at} <DiceBot> {name} rolls 1d{sides} and gets {value}"),
    ("{at} <{name}> {text}", "{at} <RPGServ> {name} rolled 1d{sides}: {value}  <Total: {value}>"),
]


def with_ranks(log):
    lines = log.splitlines(keepends=True)
    ranks = (next(rank for name, rank in RANKS.items() if name in line) for line in lines)
    return "".join(line.replace("Rank", rank) for line, rank in zip(lines, ranks, strict=True))


def whole_lines(said, rolled):
    def lines(*texts):
        return "".join(f"{t.replace('@', f'20:15:{n:02}')}\n" for n, t in enumerate(texts))

    return race(lines, said.replace("{at}", "@"), rolled.replace("{at}", "@"))


@pytest.fixture(params=[*CHAT, *LINES, "mc-rank-word.log", "mc-rank-nosep.log"], ids=str)
def unread_log(request, log, chat):
    if isinstance(request.param, str):
        return append(log, (CASES / request.param).read_bytes())
    is_chat = request.param in CHAT
    return append(
        log, with_ranks(race(chat, *request.param)) if is_chat else whole_lines(*request.param)
    )


@pytest.fixture
def follow_advice(run, league):
    def follow_advice(command, log, *options):
        """Runs a command, and puts the settings that it prints in league.toml."""
        outcome = run(command, log, *options, fails=None)
        settings = {line.split()[0]: line for line in SETTING.findall(outcome.out + outcome.err)}
        assert settings, outcome
        league.mkdir(exist_ok=True)
        (league / "league.toml").write_text("\n".join(settings.values()), "utf-8")

    return follow_advice


@pytest.mark.parametrize("command", ["audit", "check"])
def test_the_advice_of_one_look_reads_the_race(command, unread_log, follow_advice, run, league):
    follow_advice(command, unread_log)
    found = run("audit", unread_log, "--league", league, "--host", "Hollis", "--json").json
    assert (places(found), found["refused"], found["notes"]) == (RESULT, [], [])


def test_check_gives_the_same_advice_once_it_stops_counting(unread_log, run, monkeypatch):
    def advice():
        outcome = run("check", unread_log, fails=None)
        return SETTING.findall(outcome.out + outcome.err)

    thorough = advice()
    monkeypatch.setattr("adjudicator.audit.check.MOST_COUNTED", 0)
    assert advice() == thorough != []


def test_talk_of_numbers_does_not_crowd_out_a_later_bot(log, run):
    talk = "".join(f"20:14:00 <Bo> that makes {n}\n" for n in range(3000))
    append(log, talk + whole_lines(*LINES[-1]))
    assert 'dice_bots = ["RPGServ"]' in run("check", log).out


def test_notices_about_a_player_do_not_crowd_out_a_later_roll(log, chat, run):
    notices = (f"Hollis earned {n} coins" for n in range(3000))
    append(log, chat("<Hollis> !help", *notices))
    append(log, race(chat, "<{name}> {text}", "{name} threw {value} on a d{sides}"))
    assert 'roll_wordings = ["{name} threw {value} on a d{sides}"]' in run("check", log).out


def test_an_import_waits_for_the_setting(unread_log, follow_advice, run):
    follow_advice("import", unread_log, "--host", "Hollis")
    run("import", unread_log, "--host", "Hollis")
    assert places(run("races", "--json").json) == RESULT


def test_a_watchers_advice_reads_the_race(unread_log, follow_advice, run, league):
    follow_advice("watch", unread_log, "--host", "Hollis", "--once")
    assert places(run("audit", unread_log, "--league", league, "--json").json) == RESULT


def test_a_running_watcher_reads_the_log_again_once_the_setting_is_saved(log, chat, league):
    append(log, race(chat, "{name} | {text}"))
    with WatchProcess(log.parent.parent, log, "--host", "Hollis") as watch:
        setting = eventually(lambda: SETTING.search(watch.notices()))[0]
        settings = (league / "league.toml").read_text("utf-8")
        (league / "league.toml").write_text(settings.replace("chat_shapes = []", setting), "utf-8")
        eventually(lambda: any("Pemberly wins" in r["message"] for r in watch.rulings()))


def test_the_advice_keeps_what_the_league_has(run, log, chat, league):
    league.mkdir()
    append(league / "league.toml", 'roll_wordings = ["{name} got {value} of {sides}"]')
    append(log, race(chat, rolled="{name} threw {value} on a d{sides}"))
    expected = '["{name} got {value} of {sides}", "{name} threw {value} on a d{sides}"]'
    assert f"roll_wordings = {expected}" in run("check", log).out


@pytest.mark.parametrize(("said", "rolled"), CHAT[:14])
def test_a_suggested_shape_lets_nobody_forge(said, rolled, follow_advice, run, log, chat, league):
    words = ("rolled 20 (from 1 to 20)", "Quillon rolled 20 (from 1 to 20)")
    typed = (*words, f", {words[0]}", said.format(name="Hollis", text="!abandon"))
    during = [said.format(name="Quillon", text=text) for text in typed]
    during += [f"Quillon whispers to you: {text}" for text in typed]
    follow_advice("check", append(log.with_name("a.log"), race(chat, said, rolled)))
    append(log, race(chat, said, rolled, during))
    found = run("audit", log, "--league", league, "--host", "Hollis", "--json").json
    assert places(found) == RESULT
    assert [(r["line"], r["reason"]) for r in found["refused"]] == [(5, "forged"), (6, "forged")]


def test_ordinary_chat_draws_no_advice(run, log, chat):
    during = (
        "Type !join to enter the race",
        "[!] Hollis: !abandon",
        "Quillon -> Hollis !join",
        "[Quillon] Pemberly threw 20 on a d20",
        "<Quillon> I threw 20 on a d20",
        "Quillon has 3 of 17 quests done",
        "Quillon completed 3/10 quests",
        "Quillon is sleeping (1/3)",
        "Vote now and get 3 of 10 dice keys!",
        "[Announcer] Race at 8pm, just !join",
        "Quillon grins. Just shout !join",
        "[Quillon » me] !join",
        "<Pell> Hollis: !abandon",
        "Wren Ashby: “!status”",
    )
    append(log, race(chat, during=during))
    assert run("check", log, "--json").json["logs"][0]["near_misses"] == []


def test_a_line_far_longer_than_chat_is_not_searched_for_a_shape(run, log, chat):
    append(log, race(chat) + f"{'1d20 ' * 700}Quillon | !join\n" * 50)
    assert run("check", log, "--json").json["logs"][0]["near_misses"] == []


def test_a_second_wording_is_reported_where_another_is_read(run, log, chat):
    append(log, race(chat, during=["Quillon got 7 out of 20"]))
    assert 'roll_wordings = ["{name} got {value} out of {sides}"]' in run("check", log).out


def test_a_roll_that_names_no_die_is_reported(run, log, chat):
    append(log, race(chat, rolled="{name} rolled a {value}"))
    assert "does not say which die" in run("audit", log).out


def test_a_leagues_own_line_shapes_add_to_a_known_format(run, log, league):
    league.mkdir()
    shape = "[{time}] [Async Chat Thread - #{any}/INFO]: Uk (Member) {name} {text}"
    append(league / "league.toml", f'line_shapes = ["{shape}"]')
    found = run("audit", CASES / "mc-rank-nosep.log", "--league", league, "--json").json
    assert (places(found), found["races"][0]["unverified_lines"]) == (RESULT, [])
