import pytest

from tests.support import append


@pytest.fixture
def raced(run, league, log, chat):
    """The file of a league that has one race, called Cup."""
    run("import", append(log, chat.race()), "--host", "Marshal")
    return league / "league.db"


@pytest.fixture
def names(run):
    return lambda *options: [
        race["name"] for race in run("races", "--json", *options).json["races"]
    ]
