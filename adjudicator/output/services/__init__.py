"""Posting to Discord, Discourse and the game: which are connected, and what each needs."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from adjudicator.errors import BadInput
from adjudicator.net import Failure, secrets
from adjudicator.net.secrets import BOT_TOKEN, Credential
from adjudicator.output.views import Screen
from parsers.messages import OWN_TAG

if TYPE_CHECKING:  # A watcher that posts nowhere does not pay for loading these.
    from adjudicator.output.services.rcon import RconServer
    from adjudicator.output.services.sending import Destination
    from adjudicator.store.league_file import LeagueFile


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


def disconnect(service: str, folder: Path) -> None:
    credentials = (*SERVICES[service], *[BOT_TOKEN] * (service == "discord"))
    secrets.store(folder, {credential.name: "" for credential in credentials})
    kept = secrets.read(folder)
    if names := [secrets.variable(each.name) for each in credentials if kept.get(each.name)]:
        raise BadInput(f"Races are still posted to {service}. Unset {', '.join(names)} too.")


def _open(service: str, answers: dict[str, str]) -> "Destination | RconServer":
    if service == "discord":
        from adjudicator.output.services.discord import DiscordWebhook

        return DiscordWebhook(**answers)
    if service == BOT:
        from adjudicator.output.services.discord import DiscordBot

        return DiscordBot(**answers)
    if service == "discourse":
        from adjudicator.output.services.discourse import Discourse

        return Discourse(**answers)
    from adjudicator.output.services.rcon import RconServer

    return RconServer(**answers)


def posters(league: "LeagueFile", folder: Path, notify: Callable[[str], None]) -> Iterator[Screen]:
    """A poster for each connected service."""
    services = connected(folder)
    if "discord" not in services and (token := secrets.read(folder).get(BOT_TOKEN.name)):
        services[BOT] = {BOT_TOKEN.name: token}
    league.outbox.retire_all_but(services)
    for service, answers in services.items():
        from adjudicator.output.services.posting import MessagePoster
        from adjudicator.output.services.rcon import ChatPoster, RconServer

        try:
            end = _open(service, answers)
        except Failure as failure:
            raise BadInput(f"Posting to {service} cannot work: {failure}.") from None
        if isinstance(end, RconServer):
            yield ChatPoster(end, notify)
        else:
            league.outbox.register(service)
            yield MessagePoster(service, end, league, notify)


def send_trial(service: str, answers: dict[str, str], league: "LeagueFile") -> None:
    """Sends a test post. Raises BadInput with the cause, if it does not arrive."""
    from adjudicator.output.services.rcon import RconServer
    from adjudicator.output.services.sending import Sender

    try:
        with closing(_open(service, answers)) as end:
            if isinstance(end, RconServer):
                end.tell(f"{OWN_TAG}The adjudicator can speak here.")
            else:
                Sender(end, league.outbox).send_trial()
                league.outbox.register(service)
    except Failure as failure:
        raise BadInput(f"The test post to {service} failed: {failure}.") from None
