"""Who may give host commands (G14). An alias is never looked at here."""

from adjudicator.referee import namesakes, refusals
from adjudicator.referee.acts import Speaker
from adjudicator.referee.league import League
from parsers.chat.wordings import is_account


def check(speaker: Speaker, league: League, opener: Speaker | None) -> None:
    """Raises Refused unless the speaker is a named host or, with none named, the race's opener."""
    if speaker.at_terminal:
        return
    if hosts := league.settings.reading.hosts:
        needs_account = {namesakes.without_world(h).casefold(): is_account(h) for h in hosts}
    elif opener:
        needs_account = {(opener.written or opener.name).casefold(): opener.by_account}
    else:
        return
    name = (speaker.written or speaker.name).casefold()
    if speaker.world and f"{name}-{speaker.world.casefold()}" in needs_account:
        return
    player = namesakes.without_world(speaker.name)
    if name not in needs_account:
        raise refusals.not_host(speaker.name)
    if not namesakes.could_be(player, speaker.world, league):
        raise refusals.not_host(namesakes.with_world(player, speaker.world))
    if needs_account[name] and not speaker.by_account:
        raise refusals.host_in_character(speaker.name)
