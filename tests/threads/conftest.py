import json
import logging

import pytest

from adjudicator.output.services import discord, discourse
from adjudicator.sites import polling
from adjudicator.sites.platforms import DiscordChannel
from adjudicator.sites.polling import Site
from scripts.simulate_posts import ADD_ON, WAYS, saved


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    monkeypatch.setattr(polling, "GAP_SECONDS", 0)
    monkeypatch.setattr(polling, "RETRY_SECONDS", 0.01)
    for site in (Site, DiscordChannel):
        monkeypatch.setattr(site, "shortest_wait", 0.01)
    for destination in (discord.Discord, discourse.Discourse):
        monkeypatch.setattr(destination, "pace", 0)


@pytest.fixture(autouse=True)
def add_on(league):
    league.mkdir()
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in ADD_ON.items())
    (league / "league.toml").write_text("".join(lines))


@pytest.fixture
def save(tmp_path):
    def save(story, folder="saved"):
        (tmp_path / folder).mkdir(exist_ok=True)
        for name, text in saved(WAYS[story.dice], story.posts).items():
            (tmp_path / folder / name).write_text(text, "utf-8")
        return tmp_path / folder

    return save


@pytest.fixture
def audit(run, save, league):
    def audit(story, *options):
        return run(
            "audit", save(story), "--host", "Marshal", "--league", league, "--json", *options
        ).json

    return audit
