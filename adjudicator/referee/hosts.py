"""Who may give host commands (G14). An alias is never looked at here."""

from adjudicator.referee import refusals
from adjudicator.referee.acts import Speaker
from parsers.wordings import is_account


def check(speaker: Speaker, hosts: tuple[str, ...], opener: Speaker | None) -> None:
    """Raises Refused unless the speaker is a named host or, with none named, the race's opener."""
    if speaker.at_terminal:
        return
    if hosts:
        needs_account = {host.casefold(): is_account(host) for host in hosts}
    elif opener:
        needs_account = {(opener.written or opener.name).casefold(): opener.by_account}
    else:
        return
    name = (speaker.written or speaker.name).casefold()
    if speaker.world and f"{name}-{speaker.world.casefold()}" in needs_account:
        return
    worlds = {speaker.world, opener.world} if opener and opener.name.casefold() == name else set()
    if name not in needs_account or len(worlds - {""}) > 1:
        raise refusals.not_host(speaker.name)
    if needs_account[name] and not speaker.by_account:
        raise refusals.host_in_character(speaker.name)
