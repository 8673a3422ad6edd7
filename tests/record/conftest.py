"""These tests know the product only by its command line."""

import pytest


class Club:
    """One league, and the commands that feed it and read it."""

    def __init__(self, run, folder):
        self._run, self.folder = run, folder

    def run(self, *arguments, **expecting):
        return self._run(*arguments, "--league", self.folder, **expecting)

    def take(self, *arguments, host="Marshal", **expecting):
        """Imports. With `host=None`, it names no host."""
        return self.run("import", *arguments, *(("--host", host) if host else ()), **expecting)

    def watch(self, *sources, host="Marshal"):
        return self.run("watch", *sources, "--once", "--host", host)

    def races(self):
        return self.run("races", "--json").json["races"]

    def results(self):
        """Each race's name and its racers, best first, sorted. One not finished has no racers."""
        return sorted(
            (race["name"], [result["racer"] for result in race["results"]]) for race in self.races()
        )

    def finishes(self):
        """As `results`, without the races' names."""
        return sorted(racers for _, racers in self.results())

    def seasons(self):
        return {race["name"]: race["season"] for race in self.races()}

    def rulings(self, race):
        """Those that were accepted."""
        return self.run("races", race, "--json").json["races"][0]["rulings"]

    def table(self, game="snail", *options):
        rows = self.run("standings", "--game", game, *options, "--json").json["racers"]
        return [(row["name"], row["points"]) for row in rows]

    def points(self, game="snail", *options):
        return dict(self.table(game, *options))

    def sheet(self, name, game):
        sheets = self.run("sheet", name, "--json").json["sheets"]
        (sheet,) = (each for each in sheets if each["game"] == game)
        return sheet

    def garage(self, name):
        """A driver's credits, and the names of their cars."""
        sheet = self.sheet(name, "car")
        return sheet["credits"], sorted(car["name"] for car in sheet["cars"])


@pytest.fixture
def club(run, league):
    return Club(run, league)


@pytest.fixture
def other_club(run, tmp_path):
    return Club(run, tmp_path / "other league")


@pytest.fixture(params=["take", "watch"])
def feed(request, club):
    """Gives the league a log: by `import` in one run of the test, and by `watch` in another."""
    return getattr(club, request.param)


@pytest.fixture(params=[list, reversed], ids=["in order", "reversed"])
def either_order(request):
    return lambda *things: request.param(things)
