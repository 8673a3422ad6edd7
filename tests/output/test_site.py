"""Publishing: what a site's folder holds, from one run to the next."""

import json
import re

import pytest
from bs4 import BeautifulSoup

from adjudicator.games.catalogue import GAMES, game_of
from adjudicator.race.handbook import rules_of
from adjudicator.settings.model import Settings
from adjudicator.store.league_file import open_copy
from tests.support import ROOT, WatchProcess, append, eventually


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def publish(run, log, chat, site):
    """Gives the text of every file. The league has had one race."""
    run("import", append(log, chat.race()), "--host", "Marshal")

    def publish():
        run("publish", site)
        return files_in(site)

    return publish


def files_in(site):
    paths = (path for path in site.rglob("*") if path.is_file())
    return {path.relative_to(site).as_posix(): path.read_text("utf-8") for path in paths}


def configure(league, **settings):
    text = (league / "league.toml").read_text("utf-8")
    for key, value in settings.items():
        text = re.sub(f"(?m)^{key} = .*", lambda _, line=f"{key} = {value!r}": line, text)
    (league / "league.toml").write_text(text, "utf-8")


def test_addresses_outlast_a_rename_and_an_alias(run, publish):
    before = publish()
    run("say", "!rename Wren = Robin")
    run("say", "!alias Tam = Tamsin")
    after = publish()
    assert after.keys() == before.keys()
    assert not [name for name, text in after.items() if "Wren" in text]
    assert "<title>Tamsin" in "".join(after.values())


def test_any_name_has_an_address_of_its_own_on_any_file_system(run, publish, log, chat):
    names = "CON", "a/b", "a b", "a-b", "..", "é", "e", "🐌"
    entries = chat(*(f'<Marshal> !enter "{name}"' for name in names))
    race = chat("<Marshal> !race snail") + entries + chat("<Marshal> !start", "<Marshal> !finish")
    run("import", append(log, race))
    files = publish()
    assert all(re.fullmatch(r"(static/)?[a-z0-9-]+\.[a-z]+", name) for name in files)
    assert sum(name.startswith("racer-") for name in files) == len(names) + 2


def test_a_void_race_says_so_and_wins_nothing(run, publish):
    publish()
    run("say", "!void rain")
    files = publish()
    assert "This race is void" in files.pop("race-1.html")
    assert not [name for name, text in files.items() if re.search(r"Wren (wins|leads)|1 win", text)]


def test_forgetting_leaves_no_page_and_no_name_in_the_configured_site(run, publish, league, site):
    configure(league, site=str(site), name="Wren and Friends")
    before = publish()
    run("forget", "Wren", "--yes")
    after = files_in(site)
    assert len(after) == len(before)
    assert len(before.keys() - after.keys()) == 1
    assert "Wren" not in "".join(after.values())


def test_a_hosts_own_files_are_never_replaced_or_deleted(run, publish, site):
    page = next(name for name, text in publish().items() if "<title>Wren" in text)
    copy = (site / "race-1.html").read_text("utf-8")
    own = {"race-7.html": copy, "notes.txt": "Mine", page: "Mine too"}
    for name, text in own.items():
        (site / name).write_text(text, "utf-8")
    before = files_in(site)
    assert page in run("publish", site, fails=True).err
    assert files_in(site) == before
    run("forget", "Wren", "--yes")
    assert publish().items() >= own.items()


@pytest.mark.parametrize("name", ["index.html", "records.html", "published.txt", "static/site.js"])
def test_nothing_is_published_over_another_site(run, publish, site, name):
    (site / "static").mkdir(parents=True)
    append(site / name, "Mine")
    assert "some other site" in run("publish", site, fails=True).err
    assert files_in(site) == {name: "Mine"}


def test_a_manifest_cannot_lead_out_of_the_folder(publish, site, tmp_path):
    outside = append(tmp_path / "race-9.html", publish()["race-1.html"])
    append(site / "published.txt", f"../race-9.html\n{outside}\n")
    publish()
    assert outside.exists()


def test_the_files_of_a_site_from_before_the_manifest_are_cleared(publish, site):
    head = '<link rel="stylesheet" href="static/adjudicator.css">'
    links = '<a href="season-from-race-1.png"><a href="race-1.html"><a href="race-2.html">'
    old = {"index.html": head + links, "race-1.html": head, "race-2.html": head}
    old |= {
        "season-from-race-1.png": "PNG",
        "static/adjudicator.css": "a {}",
        "race-3.html": "Mine",
    }
    (site / "static").mkdir(parents=True)
    for name, text in old.items():
        append(site / name, text)
    files = publish()
    assert files.keys() & old.keys() == {"index.html", "race-1.html", "race-3.html"}
    assert "Wren wins" in files["race-1.html"]


def test_no_other_league_blanks_a_site(run, publish, site, tmp_path):
    before = publish()
    for folder in (tmp_path / "typo", tmp_path):
        assert "no league here" in run("publish", site, "--league", folder, fails=True).err
    run("say", "!season Empty", "--league", tmp_path / "empty")
    assert "Check --league" in run("publish", site, "--league", tmp_path / "empty", fails=True).err
    assert files_in(site) == before


@pytest.mark.parametrize(
    "command", ["races", "standings", "sheet Wren", "fairness", "test-post", "forget Wren --yes"]
)
def test_a_mistyped_league_is_named_and_not_made(run, tmp_path, command):
    assert "no league here" in run(*command.split(), "--league", tmp_path / "typo", fails=True).err
    assert not (tmp_path / "typo").exists()


def test_a_bystander_is_in_no_page(run, publish, log, chat):
    race = chat.opening() + chat.rolls(("Pell", 20)) + chat("<Pell> !finish", "<Marshal> !finish")
    run("import", append(log, race))
    assert "Pell" not in "".join(publish().values())


def test_a_race_links_to_the_rules_that_it_was_run_under(run, publish, league, log, chat):
    (league / "games").mkdir()
    append(league / "games" / "snail.toml", 'based_on = "snail"\n[on_track]\none_spot = 5\n')
    run("import", append(log, chat.race("Easy Cup")))
    files = publish()
    old, new = (files[re.search(r"rules-\w+.html", files[f"race-{n}.html"])[0]] for n in (1, 2))
    assert "2 to 9 leaves the snail where it is, 10 to 19 moves it one spot" in old
    assert "2 to 4 leaves the snail where it is, 5 to 19 moves it one spot" in new


def test_every_rule_in_the_manual_is_put_in_plain_words(publish, league):
    with open_copy(league, Settings()) as file:
        _, *general = rules_of(file.record.sheet(1)).values()
    explained = [*general, *(game.plain_rules(game.switches()) for game in GAMES.values())]
    pages = (ROOT / "docs" / "rules" / f"{name}.md" for name in ("general", *GAMES))
    cited = re.findall(r"(?m)^\*\*([A-Z]\d+)", "".join(it.read_text("utf-8") for it in pages))
    assert {rule for rules in explained for rule, words in rules.items() if words} == set(cited)


@pytest.mark.parametrize(
    ("safe", "risky", "three"),
    [(4, "1 to 2", "does no harm"), (6, "1 to 5", "goes by that table")],
)
def test_the_plain_words_for_a_harmless_three_are_what_is_played(safe, risky, three):
    game = game_of("snail", json.dumps({"based_on": "snail", "on_shortcut": {"safe": safe}}))
    rules = game.plain_rules(game.switches(shortcut_three="harmless"))
    assert f"{risky} puts it at risk" in rules["S19"]
    assert three in rules["S20"]


@pytest.mark.parametrize(
    ("base", "numbers", "gone"),
    [
        ("snail", {"pit_stop": {"on": False}}, "may still pit"),
        ("rat", {"obstacles_at": []}, "obst"),
    ],
)
def test_the_plain_words_leave_out_what_house_rules_switch_off(base, numbers, gone):
    game = game_of(base, json.dumps({"based_on": base} | numbers))
    assert gone not in " ".join(game.plain_rules(game.switches()).values())


def test_a_dropped_score_is_marked_and_the_title_race_ends_on_the_total(
    run, publish, league, log, chat
):
    configure(league, drop_worst=1)
    races = chat.race("B", "Tam", "Wren") + chat.race("C") + chat("<Marshal> !penalty Wren 4 late")
    run("import", append(log, races))
    (season,) = (text for name, text in publish().items() if name.startswith("season-"))
    assert season.count(">(18)<") == 2
    assert re.findall(r"<i></i><b>(\d+)</b>", season) == ["46", "43"]


def test_a_watcher_publishes_after_a_race_and_a_correction(run, publish, league, log, chat, site):
    def shows(name, words):
        return (site / name).exists() and words in (site / name).read_text("utf-8")

    configure(league, site=str(site))
    with WatchProcess(league, log):
        eventually(lambda: shows("index.html", "Wren leads"))
        append(log, chat.race("Second", "Tam", "Wren"))
        eventually(lambda: shows("index.html", "Second"))
        run("say", "--race", "1", "!dq Wren")
        eventually(lambda: shows("index.html", "Tam leads"))


def test_a_watcher_says_why_it_cannot_publish(run, publish, league, log, site):
    site.mkdir()
    append(site / "index.html", "Mine")
    configure(league, site=str(site))
    assert "some other site" in "".join(run("watch", log, "--once")[1:])


def test_a_penalty_is_shown_before_its_season_has_a_race(run, publish):
    run("say", "!season end")
    run("say", "!penalty Wren 3 a late fee")
    files = publish()
    assert [name for name, text in files.items() if "A late fee" in text]
    assert "Season 2</bdi> has no result yet" in files["index.html"]


def test_two_rivals_who_turn_out_to_be_one_player_have_one_page(run, publish):
    run("say", "!alias Tam = Wren")
    assert sum(name.startswith("racer-") for name in publish()) == 1


def titled(files, title):
    (text,) = (it for it in files.values() if f'"og:title" content="{title}"' in it)
    return BeautifulSoup(text, "html.parser")


def test_a_team_that_has_yet_to_race_has_a_page(run, publish, log, chat):
    run("import", append(log, chat('<Marshal> !transfer Tam to "Red"') + chat.race("B")))
    run("say", '!transfer Tam to "Green"')
    files = publish()
    assert set(re.findall(r'href="([\w-]+\.html)', "".join(files.values()))) <= files.keys()
    assert "Nobody has scored" in titled(files, "Green").text
    assert titled(files, "Tam").select_one(".hero .lede").text == "Green"


def test_a_racers_and_a_teams_results_add_up_to_their_points(run, publish, league, log, chat):
    """Wren's first win was with no team, and so goes to their first."""
    configure(league, drop_worst=1)
    transfer, penalty = chat('<Marshal> !transfer Wren to "Red"'), "!penalty Wren 4 late"
    run("import", append(log, transfer + chat.race("B", "Tam", "Wren") + chat.race("C")))
    run("say", penalty)
    files = publish()
    for page in (titled(files, "Wren"), titled(files, "Red")):
        assert [it.text for it in page.select(".results .points")] == "25 18 25 -18 -4".split()
        assert [it.text for it in page.select(".hero dd")] == "3 2 3 46 0".split()


@pytest.mark.parametrize(
    ("length", "title", "words"),
    [("", "Champion", "No host has ended this season"), (" races 5", "Leader", "No champion")],
)
def test_a_season_that_no_host_ended_says_so(run, publish, log, chat, length, title, words):
    seasons = f'<Marshal> !season "Season 1"{length}', "<Marshal> !season Next"
    run("import", append(log, chat(*seasons) + chat.race("B")))
    season = titled(publish(), "Snailula One, Season 1")
    assert season.select_one(".leader .kicker").text == title
    assert words in season.select_one(".contenders").text


def test_a_tie_after_the_last_race_is_not_still_to_be_won(run, publish, log, chat):
    length = chat('<Marshal> !season "Season 1" races 2')
    run("import", append(log, length + chat.race("B", "Tam", "Wren")))
    assert "Level after the last race" in publish()["index.html"]


def test_a_season_with_only_a_penalty_keeps_its_page_when_the_league_moves_on(run, publish):
    for command in ("season Gap", "penalty Wren 3 a late fee", "season Next"):
        run("say", f"!{command}")
    assert "A late fee" in titled(publish(), "Snailula One, Gap").text


def test_rulings_are_narrowed_by_whole_names_and_an_alias_is_explained(run, publish, log, chat):
    opening = chat.opening('snail "B"', ("Tam", "Tamsin", "Wren_7"))
    rolls = chat.rolls(("Tam", 5), ("Tamsin", 20), ("Wren_7", 5))
    run("import", append(log, opening + rolls + chat("<Marshal> !finish")))
    run("say", "!alias Wren_7 = Wren")
    race = titled(publish(), "B")
    (ending,) = (it for it in race.select(".rulings li") if "Tamsin wins" in it.text)
    assert ending["class"] == ["r0"]
    assert "Wren raced as Wren_7." in race.text
