import socket

import pytest

from adjudicator.net import secrets
from tests.output.services.stand_ins import TOKEN, DiscordStandIn, DiscourseStandIn


@pytest.fixture
def refusal(run, league, monkeypatch):
    def refusal(service, *answers):
        typed = iter(answers)
        monkeypatch.setattr("click.prompt", lambda *_, **__: next(typed))
        error = run("connect", service, fails=True).err
        assert not secrets._path(league).exists()
        assert TOKEN not in error
        return error

    return refusal


@pytest.fixture
def offline(monkeypatch):
    for owner, name in ((socket, "getaddrinfo"), (socket.socket, "connect")):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("it reached for the network"))


@pytest.mark.parametrize("host", ["127.0.0..1", f"{'a' * 64}.invalid", "127.0.0.1:99999"])
def test_an_impossible_host_gets_one_line(host, refusal, offline):
    assert "not a web address" in refusal("discord", f"http://{host}/api/webhooks/7/{TOKEN}")
    assert "not a web address" in refusal("discourse", f"http://{host}/t/a/1", "marshal", TOKEN)


@pytest.mark.parametrize("address", ["127.0.0..1:1", "é..é", "a\0b", ":1", "127.0.0.1:99999"])
def test_an_impossible_rcon_address_gets_one_line(address, refusal, offline):
    assert "should be like" in refusal("rcon", address, TOKEN)


@pytest.mark.parametrize("answer", [200, ("", 204), ({}, 200), ([1], 200)])
def test_an_answer_that_is_no_message_connects_nothing(answer, refusal):
    with DiscordStandIn() as page, DiscourseStandIn() as forum:
        page.faults, forum.faults = [answer], [answer]
        assert "Check the address" in refusal("discord", page.url)
        assert "Check the address" in refusal("discourse", f"{forum.root}/t/a/1", "marshal", TOKEN)


@pytest.mark.parametrize(
    "nonsense", [b"\2\0\0\0ab", b"\xff" * 8, b"\x0b\0\0\0" + b"\0" * 8 + b"\xff\0\0"]
)
def test_a_server_that_is_not_rcon_gets_one_line(nonsense, server, run):
    server.nonsense = nonsense
    assert "not RCON" in run("test-post", fails=True).err


def test_a_service_that_the_environment_sets_is_not_said_to_be_removed(run, monkeypatch):
    monkeypatch.setenv("ADJUDICATOR_RCON_PASSWORD", "s3cret")
    error = run("connect", "rcon", "--remove", fails=True).err
    assert "Unset ADJUDICATOR_RCON_PASSWORD" in error and "s3cret" not in error


def test_a_test_post_knows_of_the_bot(run, monkeypatch):
    monkeypatch.setenv("ADJUDICATOR_DISCORD_TOKEN", "s3cret")
    assert "Only the Discord bot" in run("test-post", fails=True).err
