"""The services that a league can be connected to, and what each needs to be told."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from adjudicator.delivery import secrets
from adjudicator.delivery.failures import Failure
from adjudicator.errors import BadInput
from adjudicator.posts.screen import Screen
from parsers.messages import OWN_TAG

if TYPE_CHECKING:  # A watcher that posts nowhere does not pay for loading these.
    from adjudicator.delivery.destination import Destination
    from adjudicator.delivery.rcon import Server
    from adjudicator.store.league_file import LeagueFile


class Credential(NamedTuple):
    name: str
    words: str
    is_secret: bool = False


SERVICES = {
    "discord": (
        Credential("discord_webhook", "The webhook's URL (channel settings, Integrations)", True),
    ),
    "discourse": (
        Credential("discourse_topic", "The topic's address"),
        Credential("discourse_user", "The user to post as"),
        Credential("discourse_key", "That user's API key", True),
    ),
    "rcon": (
        Credential("rcon_address", "The server's RCON address, such as localhost:25575"),
        Credential("rcon_password", "Its RCON password", True),
    ),
}
BOT = "the Discord bot"
BOT_TOKEN = Credential(
    "discord_token", "The bot's token (Developer Portal, Bot, Reset Token)", True
)
"""It is asked for when a channel is first watched. With no webhook, the bot posts too."""


def connected(folder: Path) -> dict[str, dict[str, str]]:
    """Each service that is set up, with its answers."""
    known, found = secrets.read(folder), {}
    for service, credentials in SERVICES.items():
        answers = {credential.name: known.get(credential.name, "") for credential in credentials}
        if missing := [name for name, answer in answers.items() if not answer]:
            if len(missing) < len(answers):
                raise BadInput(f"Posting to {service} also needs {secrets.variable(missing[0])}.")
        else:
            found[service] = answers
    return found


def _open(service: str, answers: dict[str, str]) -> "Destination | Server":
    if service == "discord":
        from adjudicator.delivery.discord_webhook import DiscordWebhook

        return DiscordWebhook(**answers)
    if service == BOT:
        from adjudicator.delivery.discord_bot import DiscordBot

        return DiscordBot(**answers)
    if service == "discourse":
        from adjudicator.delivery.discourse import Discourse

        return Discourse(**answers)
    from adjudicator.delivery.rcon import Server

    return Server(**answers)


def posters(league: "LeagueFile", folder: Path, notify: Callable[[str], None]) -> Iterator[Screen]:
    services = connected(folder)
    if "discord" not in services and (token := secrets.read(folder).get(BOT_TOKEN.name)):
        services[BOT] = {BOT_TOKEN.name: token}
    league.outbox.retire_all_but(services)
    for service, answers in services.items():
        from adjudicator.delivery.courier import Courier
        from adjudicator.delivery.rcon import Crier, Server

        try:
            end = _open(service, answers)
        except Failure as failure:
            raise BadInput(f"Posting to {service} cannot work: {failure}.") from None
        if isinstance(end, Server):
            yield Crier(end, notify)
        else:
            league.outbox.register(service)
            yield Courier(service, end, league, notify)


def send_trial(service: str, answers: dict[str, str], league: "LeagueFile") -> None:
    """Raises BadInput with the cause, if the post does not arrive."""
    from adjudicator.delivery.rcon import Server
    from adjudicator.delivery.sender import Sender

    try:
        with closing(_open(service, answers)) as end:
            if isinstance(end, Server):
                end.tell(f"{OWN_TAG}The adjudicator can speak here.")
            else:
                Sender(end, league.outbox).send_trial()
                league.outbox.register(service)
    except Failure as failure:
        raise BadInput(f"The test post to {service} failed: {failure}.") from None
