import doctest
import shutil

import pytest

from adjudicator.library import BadInput, audit, open_league
from tests.support import ROOT


@pytest.fixture
def club(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("snail.log", "rat.log"):
        shutil.copy(ROOT / "adjudicator" / "demo" / name, name)
    run("import", "snail.log", "rat.log", "--host", "Marshal", "--league", "club")
    return open_league("club")


def test_the_manuals_examples_run(club):
    outcome = doctest.testfile(
        str(ROOT / "docs" / "programs.md"), False, encoding="utf-8", optionflags=doctest.ELLIPSIS
    )
    assert outcome.attempted and not outcome.failed


def test_it_gives_what_the_commands_print(club, run):
    def printed(*words):
        return run(*words, "--league", "club", "--json").json

    assert club.races() == printed("races")
    assert club.race(1) == printed("races", 1, "--picture", "race.png")
    assert club.standings() == printed("standings")
    assert club.standings(cup="beginner") == printed("standings", "--cup", "beginner")
    assert club.sheet("Brie") == printed("sheet", "Brie")
    assert audit("rat.log", league="club") == printed("audit", "rat.log")
    plain = run("audit", "snail.log", "--host", "Marshal", "--json").json
    assert audit("snail.log", hosts=["Marshal"]) == audit("snail.log", hosts="Marshal") == plain


def test_each_call_reads_the_league_as_it_stands(club, run):
    run("say", "season Later", "--league", "club")
    assert club.standings()["season"] == "Later"


def test_reading_makes_no_league(league):
    assert open_league(league).races() == {"races": []}
    assert not league.exists()


def test_mistakes_are_named(club):
    for mistake, words in [
        (lambda: club.standings("frog"), "not a game"),
        (lambda: club.standings(cup="egg"), "cup"),
        (lambda: club.sheet("Nobody"), "Nobody"),
        (lambda: audit("missing.log"), "no such file"),
        (lambda: open_league("rat.log"), "a league is a folder"),
    ]:
        with pytest.raises(BadInput, match=words):
            mistake()
