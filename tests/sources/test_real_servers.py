"""Chat as real servers decorate it, in real clients' languages and code pages."""

import locale

import pytest

from parsers import text
from parsers.logs.minecraft_line import ROLLS
from tests.support import FIXTURES, append, places

CASES = FIXTURES / "cases" / "chat"
RESULT = [[("Pemberly", 1), ("Quillon", 2)]]
DICE = (("Pemberly", 1, 3), ("Quillon", 5, 20), ("Quillon", 6, 20), ("Pemberly", 12, 20))
VANILLA = "{name} rolled {value} (from 1 to {sides})"


def race(chat, said="<{name}> {text}", rolled=VANILLA, during=()):
    opening = (("Hollis", "!race snail"), ("Pemberly", "!join"), ("Quillon", "!join"))
    return chat(
        *(said.format(name=name, text=text) for name, text in (*opening, ("Hollis", "!start"))),
        *during,
        *(rolled.format(name=n, value=value, low=1, sides=sides) for n, value, sides in DICE),
        said.format(name="Hollis", text="!finish"),
    )


def refusals(audit):
    return [(ruling["line"], ruling["reason"]) for ruling in audit["refused"]]


@pytest.fixture
def audit(run):
    return lambda *arguments: run("audit", *arguments, "--json").json


@pytest.mark.parametrize(
    "case",
    "rank-colon angle-colon rank-arrow world-tag range-tight forge-qmarks nul-start team-prefix "
    "system-chat says gbk-colour".split(),
)
def test_a_decorated_race_needs_no_set_up(case, audit):
    found = audit(CASES / f"mc-{case}.log")
    assert (places(found), found["refused"], len(found["races"][0]["rulings"])) == (RESULT, [], 10)
    assert len(found["notes"]) == 1  # That no host was named.


def test_a_bedrock_mark_is_a_part_of_the_name(audit, log, chat):
    assert places(audit(CASES / "mc-bedrock-star.log")) == [[("*Pemberly", 1), ("Quillon", 2)]]
    append(log, race(chat, during=[f"[VIP] {mark}Hollis: !abandon" for mark in ".*~"]))
    assert refusals(audit(log, "--host", "Hollis")) == [(n, "not-host") for n in (5, 6, 7)]


@pytest.mark.parametrize(
    ("said", "rolled"),
    [
        ("[Member] {name}: {text}", VANILLA),
        ("<[Red] {name}> {text}", "[Red] " + VANILLA),
        ("<{name} [Red]> {text}", "{name} [Red] rolled {value} (from 1 to {sides})"),
        ("<(Red) {name}> {text}", "(Red) " + VANILLA),
        ("<«Red» {name}> {text}", "«Red» " + VANILLA),
        ("<● {name}> {text}", "● " + VANILLA),
        ("<[Staff] {name}> {text}", "[Staff] " + VANILLA),
        ("<★{name}> {text}", "★" + VANILLA),
        ("[Nether] [A][B] {name} » {text}", "[B] " + VANILLA),
        ("[Red] {name}: {text}", "[Dice] [Red] {name} rolled {value} (1d{sides})"),
        ("<[Red] {name}> {text}", "У [Red] {name} выпало {value} (между 1 и {sides})"),
        ("?7[?aVIP?7] ?f{name}?7: ?f{text}", "?e{name} ?frolled ?a{value} ?f(from 1 to {sides})"),
    ],
)
def test_a_named_host_is_obeyed_under_tags_and_rolls_count(said, rolled, audit, log, chat):
    found = audit(append(log, race(chat, said, rolled)), "--host", "Hollis")
    assert (places(found), found["refused"], found["notes"]) == (RESULT, [], [])


def test_a_tag_is_remembered_however_long_ago_the_racer_spoke(audit, log, chat):
    noise = ["<Pell> a long evening"] * 2000
    append(log, race(chat, "<[Red] {name}> {text}", "[Red] " + VANILLA, noise))
    assert places(audit(log)) == RESULT


def test_chatter_shows_a_racers_new_team(audit, log, chat):
    during = ("<[Red] Pemberly> hello", "<[Red] Quillon> hello")
    assert (
        places(audit(append(log, race(chat, rolled="[Red] " + VANILLA, during=during)))) == RESULT
    )


@pytest.mark.parametrize(
    "shape", ["[Quillon] {}", "[Op] {}", "[Blue Team] {}", "* [Red] {}", "* {}", "[Server] {}"]
)
def test_a_roll_in_the_shape_of_me_or_say_is_forged(shape, audit, log, chat):
    during = [shape.format("Quillon rolled 20 (from 1 to 20)")]
    found = audit(append(log, race(chat, "<[Red] {name}> {text}", during=during)))
    assert (places(found), refusals(found)) == (RESULT, [(5, "forged")])


def test_a_tag_after_a_name_cannot_open_the_bracket_of_a_typed_roll(audit, log, chat):
    during = ["Quillon (Red) » (Quillon) has rolled 3 out of 3"]
    found = audit(append(log, race(chat, "{name} (Red) » {text}", during=during)))
    assert (places(found), refusals(found)) == (RESULT, [(5, "forged")])


@pytest.mark.parametrize("operator", ["Quillon", "Pell", "Server"])
def test_an_operator_cannot_say_a_hosts_line(operator, audit, log, chat):
    during = ("<Pell> hi", f"[{operator}] Hollis: !abandon", f"[{operator}] <Hollis> !abandon")
    assert places(audit(append(log, race(chat, during=during)), "--host", "Hollis")) == RESULT


def test_a_league_can_say_that_names_are_nicknames_and_that_a_tag_is_private(audit, log, chat):
    append(log, race(chat, "[VIP] {name}: {text}"))
    assert refusals(audit(log, "--host", "Hollis", "--set", "nicknames=true"))[0] == (1, "not-host")
    found = audit(log, "--set", "private_tags=vip")
    assert (found["races"], found["refused"]) == ([], [])


@pytest.mark.parametrize("rolled", ROLLS)
def test_the_games_roll_is_read_in_each_language(rolled, audit, log, chat):
    noise = ["<Pell> hm"] * 250
    found = audit(append(log, race(chat, rolled=rolled, during=noise)))
    assert (places(found), found["races"][0]["unverified_lines"]) == (RESULT, [])


def test_a_whisper_in_another_language_joins_nobody(audit):
    found = audit(CASES / "mc-german-whisper.log")
    assert (found["races"][0]["entrants"], found["refused"]) == ([], [])


@pytest.mark.parametrize(("encoding", "rolled"), [("cp1251", 20), ("cp932", 23), ("gbk", 25)])
def test_a_log_in_a_named_code_page(encoding, rolled, audit, log, chat):
    written = race(chat, "§6[VIP] §f{name}: {text}", ROLLS[rolled], ["<Pell> hm"] * 250)
    append(log, written.encode(encoding))
    assert places(audit(log, "--encoding", encoding)) == RESULT


def test_the_code_page_is_this_computers_unless_one_is_named(audit, run, league, monkeypatch):
    case, expected = CASES / "mc-cp1251.log", [[("Ярополк", 1), ("Злата", 2)]]
    assert any("--encoding" in note for note in audit(case)["notes"])
    run("watch", case, "--once", "--host", "Hollis Grey", "--encoding", "cp1251")
    assert places(audit(case, "--league", league, "--set", "hosts=[]")) == expected
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1251")
    text.code_page.cache_clear()
    try:
        assert places(audit(case)) == expected
    finally:
        text.code_page.cache_clear()


def test_garbled_kana_draw_the_advice_to_name_a_code_page(audit, log, chat):
    append(log, race(chat).replace("Pemberly", "カタカナ").encode("cp932"))
    assert any("--encoding" in note for note in audit(log)["notes"])


@pytest.mark.parametrize("name", ["klingon", "utf-16", "rot13", "unicode_escape"])
def test_a_name_that_is_no_code_pages_is_refused(name, run):
    assert "code page" in run("check", CASES / "mc-says.log", "--encoding", name, fails=True).err


def test_nuls_of_any_length_are_no_part_of_a_log(audit, log, chat):
    first, *rest = race(chat).splitlines(keepends=True)
    append(log, "\0" * 700_000 + first + "\0" * 5000 + "".join(rest))
    assert places(audit(log)) == RESULT


def test_only_a_bare_copy_of_a_roll_is_an_imitation(run, audit, tmp_path):
    case, report = CASES / "mc-talk-about-rolls.log", tmp_path / "report.html"
    assert refusals(audit(case, "--report", report)) == [(10, "forged")]
    assert not any(word in report.read_text("utf-8") for word in ("is sus", "drinks", "last week"))


@pytest.mark.parametrize(
    "talk",
    ["wow, {}", "I think {}", "lol {}", "Wow {}", "Again {}", "{}?", "{} again", "he said '{}'"],
)
def test_talk_about_a_roll_is_chatter(talk, audit, log, chat):
    said = "<Pell> " + talk.format("Quillon has rolled 20 out of 20")
    assert audit(append(log, race(chat, during=[said])))["refused"] == []


def test_times_with_no_seconds_prove_no_double_roll(audit):
    found = audit(CASES / "irc-irssi-default.log")
    assert (places(found), [each["kind"] for each in found["findings"]]) == (RESULT, ["correction"])


def test_discourses_padding_and_quotes_are_read(audit):
    (padded,) = audit(CASES / "discourse-padded.json")["races"]
    assert [ruling["message"] for ruling in padded["rulings"][1:3]] == ["Wren joins.", "Tam joins."]
    assert padded["status"] == "running"
    (quoted,) = audit(CASES / "discourse-de-quotes.json")["races"]
    assert quoted["name"] == "Karosgrad GP"
    assert quoted["rulings"][1]["message"] == "Wren joins with Speedy for Red Shells."


def test_check_counts_only_speech_and_people(run, log, chat):
    notices = ("Pell joined the game", "Tip: use /spawn", "Reward: 5 coins", "[Shop] Sold 3 hens")
    notices += ("[Hub] Tip: use /home",) * 2
    append(log, race(chat, "[VIP] {name}: {text}", during=notices))
    (found,) = run("check", log, "--json").json["logs"]
    assert (found["messages"], found["speakers"]) == (5, ["Hollis", "Pemberly", "Quillon"])
