"""What race control keeps from other sites and from its own pages, and connecting Discord."""

import httpx2
import pytest

from adjudicator.control.forms import UPLOAD_LIMIT
from adjudicator.net import secrets
from scripts.simulate_posts import Story
from tests.output.services.stand_ins import TOKEN, DiscordStandIn
from tests.support import append, eventually
from tests.threads.stand_ins import Guild

PAGES = "./ now tables races players logs log posting settings games backups racer".split()
OPEN = {"command": "race snail"}


@pytest.fixture
def client():
    with httpx2.Client(trust_env=False) as client:
        yield client


def test_nothing_is_read_or_changed_without_the_key(host, client, run, log, chat):
    append(log, chat("<Marshal> !race snial"))
    host.sees("snial")
    root = host.url.partition("control/")[0]
    for wrong in (f"{root}control/guess/", f"{root}control/é/", f"{root}control/"):
        assert {client.get(wrong + page).status_code for page in PAGES} <= {403, 404, 308}
        assert client.post(f"{wrong}say", data=OPEN).status_code in (403, 404, 405, 308)
    elsewhere = {"Origin": "http://elsewhere.example"}
    assert client.post(f"{host.url}say", data=OPEN, headers=elsewhere).status_code == 403
    assert client.get(host.url, headers={"Host": "elsewhere.example"}).status_code == 400
    assert run("races", "--json").json["races"] == []

    key = host.url.split("/")[-2]
    for public in (client.get(root), client.get(f"{root}?overlay")):
        assert public.status_code == 200
        assert not any(it in public.text for it in (key, str(log), "snial"))
    headers = client.get(host.url).headers
    assert headers["Referrer-Policy"] == "no-referrer"
    assert not {"access-control-allow-origin", "set-cookie"} & set(headers)


def test_discord_is_connected_and_its_address_is_never_sent_back(host, client, log, chat, league):
    with DiscordStandIn() as webhook:
        host.go("posting")
        host.look("posting")
        host.fill("#discord", The=f"{webhook.url}x".replace("/api/", "/ipa/"))
        host.click("Connect, and send a test post", "#discord")
        host.sees("Not connected", "#discord")
        assert TOKEN not in host.page.inner_text("body")
        host.fill("#discord", The=webhook.url)
        host.click("Connect, and send a test post", "#discord")
        host.sees("Stop posting here", "#discord")
        append(log, chat.race("Spring GP"))
        eventually(lambda: "Spring GP" in str(webhook.messages))
        assert not any(TOKEN in client.get(host.url + page).text for page in PAGES)
        assert not any(TOKEN.encode() in it.read_bytes() for it in league.glob("*.*"))


@pytest.mark.parametrize("token", ["mistyped", "no token at all"])
def test_a_token_that_is_refused_leaves_the_old_one_and_the_hosts(host, client, league, log, token):
    secrets.store(league, kept := {secrets.BOT_TOKEN.name: TOKEN})
    settings = (league / "league.toml").read_text()
    with Guild({2: Story()}) as guild:
        source = guild.address() if token.isalpha() else str(log)
        form = {"other": source, "token": token, "host": "Pell"}
        reply = client.post(f"{host.url}log", data=form, timeout=60)
    assert "refuses the bot's token" in reply.json()["problem"]
    assert (secrets.stored(league), (league / "league.toml").read_text()) == (kept, settings)


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(host, tmp_path):
    with (large := tmp_path / "large.log").open("wb") as file:
        file.truncate(UPLOAD_LIMIT + 1)
    host.go("logs")
    host.page.locator("[type=file]").set_input_files(large)
    host.click("Import")
    host.sees("more than 200 MB")
