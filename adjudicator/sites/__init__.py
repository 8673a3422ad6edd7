"""Reading Discord channels and forum threads at their web addresses."""

import time
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.net import Failure, http, secrets
from adjudicator.settings.model import Settings
from adjudicator.sites import platforms
from adjudicator.sites.polling import Poller, Site
from adjudicator.sources.threads import SavedThread
from parsers.threads.posts import Page


def is_discord(address: str) -> bool:
    try:
        url = http.address(address, "")
    except Failure:
        return False
    is_channel = bool(platforms.DISCORD_CHANNEL.fullmatch(url.path))
    return url.host in platforms.DISCORD_HOSTS or (is_channel and http.is_on_this_computer(url))


def poller_for(address: str, settings: Settings, league: Path) -> Poller:
    try:
        return Poller(_site_at(address, settings.reading.dice_selectors, secrets.read(league)))
    except Failure as failure:
        raise BadInput(f"{address}: {failure}.") from None


def _site_at(address: str, dice: tuple[str, ...], keys: dict[str, str]) -> Site:
    url = http.address(address, "that")
    if is_discord(address):
        return platforms.DiscordChannel(url, keys.get(secrets.BOT_TOKEN.name, ""))
    if http.DISCOURSE_TOPIC.fullmatch(url.path):
        return platforms.DiscourseTopic(url, dice, platforms.key_headers(url, keys))
    return platforms.ForumThread(url, dice)


def download(address: str, settings: Settings, league: Path) -> SavedThread:
    """The whole thread, as it is now."""
    poller, pages = poller_for(address, settings, league), list[Page]()
    poller.start([])
    while not (poller.polls or poller.is_hopeless):
        if poller.pages_read:
            pages += poller.pages_read.pages
            poller.take()
        time.sleep(0.01)
    poller.stop()
    if not poller.polls:
        raise BadInput(f"{address}: {poller.failure}.")
    return SavedThread.of(address, pages)
