import logging

import pytest

from adjudicator.net import http
from adjudicator.output.services import discord, discourse, posting
from tests.output.services.stand_ins import TOKEN, DiscordStandIn, DiscourseStandIn, RconStandIn
from tests.support import append


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    monkeypatch.setattr(posting, "FIRST_WAIT", 0.02)
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.3)
    monkeypatch.setattr(discord.Discord, "pace", 0)
    monkeypatch.setattr(discourse.Discourse, "pace", 0)


@pytest.fixture
def webhook(monkeypatch):
    with DiscordStandIn() as stand_in:
        monkeypatch.setenv("ADJUDICATOR_DISCORD_WEBHOOK", stand_in.url)
        yield stand_in


@pytest.fixture
def forum(monkeypatch):
    with DiscourseStandIn() as stand_in:
        monkeypatch.setenv("ADJUDICATOR_DISCOURSE_TOPIC", f"{stand_in.root}/forum/t/races/12/3")
        monkeypatch.setenv("ADJUDICATOR_DISCOURSE_USER", "marshal")
        monkeypatch.setenv("ADJUDICATOR_DISCOURSE_KEY", TOKEN)
        yield stand_in


@pytest.fixture
def server(monkeypatch):
    with RconStandIn() as stand_in:
        monkeypatch.setenv("ADJUDICATOR_RCON_ADDRESS", stand_in.address)
        monkeypatch.setenv("ADJUDICATOR_RCON_PASSWORD", TOKEN)
        yield stand_in


@pytest.fixture
def catch_up(run, log):
    return lambda text="": run("watch", append(log, text), "--host", "Marshal", "--once")
