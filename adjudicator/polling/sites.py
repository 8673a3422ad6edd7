"""Which kind of site an address is of."""

import time
from pathlib import Path

from adjudicator.delivery import discord_bot, http, secrets
from adjudicator.delivery.discourse import TOPIC, key_headers
from adjudicator.delivery.failures import Failure
from adjudicator.errors import BadInput
from adjudicator.sources.threads import SavedThread
from adjudicator.polling import discord
from adjudicator.polling.discourse import DiscourseTopic
from adjudicator.polling.forum import ForumThread
from adjudicator.polling.poller import Poller
from adjudicator.polling.site import Site
from adjudicator.settings.model import Settings
from parsers.threads.posts import Page


def is_discord(address: str) -> bool:
    try:
        url = http.address(address, "")
    except Failure:
        return False
    is_channel = bool(discord.ADDRESS.fullmatch(url.path))
    return url.host in discord_bot.HOSTS or (is_channel and discord_bot.is_on_this_computer(url))


def poller_for(address: str, settings: Settings, league: Path) -> Poller:
    try:
        return Poller(_site_at(address, settings.reading.dice_selectors, secrets.read(league)))
    except Failure as failure:
        raise BadInput(f"{address}: {failure}.") from None


def _site_at(address: str, dice: tuple[str, ...], keys: dict[str, str]) -> Site:
    url = http.address(address, "that")
    if is_discord(address):
        return discord.DiscordChannel(url, keys.get(discord_bot.TOKEN, ""))
    if TOPIC.fullmatch(url.path):
        return DiscourseTopic(url, dice, key_headers(url, keys))
    return ForumThread(url, dice)


def download(address: str, settings: Settings, league: Path) -> SavedThread:
    """The whole thread, as it is now."""
    poller, pages = poller_for(address, settings, league), list[Page]()
    poller.start([])
    while not (poller.polls or poller.is_hopeless):
        if poller.haul:
            pages += poller.haul.pages
            poller.take()
        time.sleep(0.01)
    poller.stop()
    if not poller.polls:
        raise BadInput(f"{address}: {poller.failure}.")
    return SavedThread.of(address, pages)
